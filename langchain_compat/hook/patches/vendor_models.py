"""The defaults that other vendors' models had in the project's release. OpenAI's are in `older_openai.py`."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import wraps
from typing import Any

from langchain_compat import _seam


def older_arguments(model: str, given: Collection[str]) -> dict[str, Any]:
    """The defaults that a class of this name had, of the fields that are not `given`."""
    found: dict[str, Any] = {}
    if model == "ChatAnthropic" and _seam.written_for("langchain") and "max_tokens_to_sample" not in given:
        found["max_tokens"] = 1024
    if model == "ChatLiteLLM":
        found |= {"max_tokens": 256} if _seam.written_before("litellm_without_limit") else {}
        found |= {"temperature": 1, "n": 1} if _seam.written_before("litellm_without_temperature") else {}
    return {field: value for field, value in found.items() if field not in given}


def _change_fields(model: Any, change: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
    own = model.__init__

    @wraps(own)
    def __init__(self: Any, /, *args: Any, **fields: Any) -> None:
        own(self, *args, **change(fields))

    model.__init__ = __init__


def patch_anthropic(model: Any) -> None:
    """`models` can name a successor to a model that Anthropic retired."""

    def change(fields: dict[str, Any]) -> dict[str, Any]:
        successors = dict(entry.rpartition("=")[::2] for entry in _seam.setting("models") or () if "=" in entry)
        renamed = {key: successors.get(fields[key], fields[key]) for key in fields.keys() & {"model", "model_name"}}
        return fields | older_arguments("ChatAnthropic", fields) | renamed

    _change_fields(model, change)


def patch_litellm(model: Any) -> None:
    _change_fields(model, lambda fields: fields | older_arguments("ChatLiteLLM", fields))


def ollama_stop(model: Any, stop: list[str] | None) -> list[str] | None:
    return [] if stop is None and model.stop is None and _seam.written_before("ollama_keeps_own_stops") else stop


def patch_ollama(model: Any) -> None:
    for name in ("_create_generate_stream", "_acreate_generate_stream"):
        setattr(model, name, _with_ollama_stop(getattr(model, name)))


def _with_ollama_stop(own: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(own)
    def stream(self: Any, prompt: str, stop: list[str] | None = None, *args: Any, **options: Any) -> Any:
        return own(self, prompt, ollama_stop(self, stop), *args, **options)

    return stream
