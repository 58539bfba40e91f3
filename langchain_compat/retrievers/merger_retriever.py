"""Interleaving the results of several retrievers."""

from __future__ import annotations

from itertools import zip_longest
from typing import Any

from langchain_compat._seam import ASYNC, IO, SYNC, Document, run_sync
from langchain_compat.protocols import AnyRetriever
from langchain_compat.retrievers.composed import ComposedRetriever, invoke_each


class MergerRetriever(ComposedRetriever):
    """Returns each retriever's first document, then each one's second, and so on."""

    retrievers: list[AnyRetriever]

    def merge_documents(self, query: str, run_manager: Any) -> list[Document]:
        return run_sync(self._interleave(SYNC, query, run_manager))

    async def amerge_documents(self, query: str, run_manager: Any) -> list[Document]:
        return await self._interleave(ASYNC, query, run_manager)

    async def _retrieve(self, io: IO, query: str, run_manager: Any, options: dict[str, Any]) -> list[Document]:
        return list(await io.call(self, "merge_documents", query, run_manager))

    async def _interleave(self, io: IO, query: str, run_manager: Any) -> list[Document]:
        calls = [
            (retriever, query, {"callbacks": run_manager.get_child(f"retriever_{number}")})
            for number, retriever in enumerate(self.retrievers, 1)
        ]
        ranks = zip_longest(*await invoke_each(io, calls))
        return [document for rank in ranks for document in rank if document is not None]
