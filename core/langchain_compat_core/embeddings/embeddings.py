"""The interface of an embedding model."""

from __future__ import annotations

from abc import ABC, abstractmethod

from langchain_compat_core._support.io import ASYNC


class Embeddings(ABC):
    """Maps texts to vectors that lie close together when the texts mean much the same."""

    @abstractmethod
    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        """Return a vector for each text that is to be stored."""

    @abstractmethod
    def embed_query(self, text: str) -> list[float]:
        """Return the vector to search with."""

    async def aembed_documents(self, texts: list[str]) -> list[list[float]]:
        return await ASYNC.blocking(self.embed_documents, texts)

    async def aembed_query(self, text: str) -> list[float]:
        return await ASYNC.blocking(self.embed_query, text)
