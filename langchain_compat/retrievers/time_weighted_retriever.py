"""Preferring what was used lately."""

from __future__ import annotations

import datetime
from copy import deepcopy
from typing import Any

from pydantic import Field

from langchain_compat._seam import ASYNC, IO, SYNC, Document, VectorStore, run_sync
from langchain_compat.retrievers.composed import ComposedRetriever


class TimeWeightedVectorStoreRetriever(ComposedRetriever):
    """Scores a document by its relevance, plus `(1 - decay_rate) ** hours` since it was last returned."""

    vectorstore: VectorStore
    search_kwargs: dict[str, Any] = Field(default_factory=lambda: {"k": 100})
    memory_stream: list[Document] = Field(default_factory=list)
    decay_rate: float = 0.01
    k: int = 4
    other_score_keys: list[str] = Field(default_factory=list)
    default_salience: float | None = None

    def add_documents(self, documents: list[Document], **kwargs: Any) -> list[str]:
        """Store copies of documents, stamped with `current_time` or with now."""
        return run_sync(self._add(SYNC, documents, kwargs))

    async def aadd_documents(self, documents: list[Document], **kwargs: Any) -> list[str]:
        return await self._add(ASYNC, documents, kwargs)

    def get_salient_docs(self, query: str) -> dict[int, tuple[Document, float]]:
        """Return the relevant documents with their relevance, by their place in `memory_stream`."""
        return run_sync(self._salient(SYNC, query))

    async def aget_salient_docs(self, query: str) -> dict[int, tuple[Document, float]]:
        return await self._salient(ASYNC, query)

    async def _add(self, io: IO, documents: list[Document], options: dict[str, Any]) -> list[str]:
        # `datetime.datetime` is looked up on each call, because `mock_now` replaces it.
        now = options.get("current_time") or datetime.datetime.now()
        copies = [deepcopy(document) for document in documents]
        for place, document in enumerate(copies, len(self.memory_stream)):
            document.metadata.setdefault("last_accessed_at", now)
            document.metadata.setdefault("created_at", now)
            document.metadata["buffer_idx"] = place
        self.memory_stream.extend(copies)
        ids: list[str] = await io.call(self.vectorstore, "add_documents", copies, **options)
        return ids

    async def _salient(self, io: IO, query: str) -> dict[int, tuple[Document, float]]:
        hits = await io.call(self.vectorstore, "similarity_search_with_relevance_scores", query, **self.search_kwargs)
        places = [(hit.metadata["buffer_idx"], score) for hit, score in hits if "buffer_idx" in hit.metadata]
        return {place: (self.memory_stream[place], score) for place, score in places}

    async def _retrieve(self, io: IO, query: str, run_manager: Any, options: dict[str, Any]) -> list[Document]:
        latest = {each.metadata["buffer_idx"]: (each, self.default_salience) for each in self.memory_stream[-self.k :]}
        return self._get_rescored_docs(latest | await io.call(self, "get_salient_docs", query))

    def _get_rescored_docs(self, docs_and_scores: dict[Any, tuple[Document, float | None]]) -> list[Document]:
        now = datetime.datetime.now()
        ranked = sorted(docs_and_scores.values(), key=lambda pair: -self._get_combined_score(pair[0], pair[1], now))
        chosen = [self.memory_stream[document.metadata["buffer_idx"]] for document, _ in ranked[: self.k]]
        for document in chosen:
            document.metadata["last_accessed_at"] = now
        return chosen

    def _get_combined_score(
        self, document: Document, vector_relevance: float | None, current_time: datetime.datetime
    ) -> float:
        hours = _get_hours_passed(current_time, self._document_get_date("last_accessed_at", document))
        bonus = sum(document.metadata.get(key, 0) for key in self.other_score_keys)
        return float((1 - self.decay_rate) ** hours + bonus + (vector_relevance or 0))

    def _document_get_date(self, field: str, document: Document) -> datetime.datetime:
        when = document.metadata.get(field) or datetime.datetime.now()
        return datetime.datetime.fromtimestamp(when) if isinstance(when, int | float) else when


def _get_hours_passed(time: datetime.datetime, ref_time: datetime.datetime) -> float:
    return (time.timestamp() - ref_time.timestamp()) / 3600  # Either may have a time zone.
