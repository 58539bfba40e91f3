"""Which translator reads the answers of which provider."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any

from langchain_compat_core.messages.ai import AIMessage, AIMessageChunk

_Translator = dict[str, Callable[..., list[Any]]]


def _built_in(module: str) -> _Translator:
    """Return a translator that imports its module when first used."""

    def deferred(name: str) -> Callable[..., list[Any]]:
        return lambda message: getattr(import_module(f"{__package__}.{module}"), name)(message)

    return {name: deferred(name) for name in ("translate_content", "translate_content_chunk")}


PROVIDER_TRANSLATORS: dict[str, _Translator] = {
    **{
        name: _built_in(name) for name in ("anthropic", "bedrock", "bedrock_converse", "google_genai", "groq", "openai")
    },
    "google_vertexai": _built_in("google_genai"),
}


def register_translator(
    provider: str,
    translate_content: Callable[[AIMessage], list[Any]],
    translate_content_chunk: Callable[[AIMessageChunk], list[Any]],
) -> None:
    """Set how to read the answers whose `model_provider` is `provider`. `NotImplementedError` declines one."""
    PROVIDER_TRANSLATORS[provider] = {
        "translate_content": translate_content,
        "translate_content_chunk": translate_content_chunk,
    }


def get_translator(provider: str) -> _Translator | None:
    return PROVIDER_TRANSLATORS.get(provider) or PROVIDER_TRANSLATORS.get(provider.replace("-", "_"))
