"""A retriever followed by a compressor."""

from __future__ import annotations

from typing import Any

from langchain_compat._seam import IO, BaseDocumentCompressor, Document
from langchain_compat.protocols import AnyRetriever
from langchain_compat.retrievers.composed import ComposedRetriever
from langchain_compat.retrievers.document_compressors.base import compress_with


class ContextualCompressionRetriever(ComposedRetriever):
    """Returns what the compressor keeps of the documents that the retriever finds."""

    base_compressor: BaseDocumentCompressor
    base_retriever: AnyRetriever

    async def _retrieve(self, io: IO, query: str, run_manager: Any, options: dict[str, Any]) -> list[Document]:
        found = await io.invoke(self.base_retriever, query, {"callbacks": run_manager.get_child()}, **options)
        return await compress_with(io, self.base_compressor, found, query, run_manager.get_child()) if found else []
