"""The Ollama classes that langchain-community had. langchain-ollama ignores several of their arguments."""

from __future__ import annotations

from typing import Any

import langchain_ollama
from pydantic import BaseModel, model_validator

from langchain_compat._seam import Embeddings
from langchain_compat.hook.patches.vendor_models import ollama_stop


class _OldArguments(BaseModel):
    model: str = "llama2"
    headers: dict[str, str] | None = None
    timeout: float | None = None
    auth: Any = None

    @model_validator(mode="before")
    @classmethod
    def _pass_to_client(cls, values: dict[str, Any]) -> dict[str, Any]:
        old = {name: values[name] for name in ("headers", "timeout", "auth") if values.get(name) is not None}
        return {**values, "client_kwargs": {**old, **(values.get("client_kwargs") or {})}}


class ChatOllama(_OldArguments, langchain_ollama.ChatOllama):  # type: ignore[misc]
    """`system` and `template` are not sent: Ollama's chat route has no such fields."""

    system: str | None = None
    template: str | None = None

    def _chat_params(self, messages: list[Any], stop: list[str] | None = None, **kwargs: Any) -> Any:
        return super()._chat_params(messages, ollama_stop(self, stop), **kwargs)


class Ollama(_OldArguments, langchain_ollama.OllamaLLM):  # type: ignore[misc]
    system: str | None = None
    template: str | None = None
    raw: bool | None = None

    def _generate_params(self, prompt: str, stop: list[str] | None = None, **kwargs: Any) -> Any:
        old = {"system": self.system, "template": self.template, "raw": self.raw}
        return super()._generate_params(prompt, ollama_stop(self, stop), **{**old, **kwargs})


class OllamaEmbeddings(_OldArguments, langchain_ollama.OllamaEmbeddings):  # type: ignore[misc]
    """Stored indexes were made with these prefixes, and by the older route, which does not normalize its vectors."""

    embed_instruction: str = "passage: "
    query_instruction: str = "query: "
    show_progress: bool = False
    model_kwargs: dict[str, Any] | None = None

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [self._embed(self.embed_instruction + text) for text in texts]

    def embed_query(self, text: str) -> list[float]:
        return self._embed(self.query_instruction + text)

    aembed_documents = Embeddings.aembed_documents
    aembed_query = Embeddings.aembed_query

    def _embed(self, text: str) -> list[float]:
        return list(self._client.embeddings(self.model, text, options=self._default_params)["embedding"])
