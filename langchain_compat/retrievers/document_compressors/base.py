"""Compressors in a row, and the base of ours."""

from __future__ import annotations

import inspect
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from pydantic import InstanceOf

from langchain_compat._seam import (
    ASYNC,
    IO,
    SYNC,
    BaseDocumentCompressor,
    BaseDocumentTransformer,
    CompatModel,
    Document,
    accepts,
    overrides,
    overrides_only_sync,
    run_sync,
)


class ComposedCompressor(BaseDocumentCompressor, CompatModel):
    """A subclass writes `_compress`, which serves sync and async calls."""

    @abstractmethod
    async def _compress(self, io: IO, documents: Sequence[Document], query: str, callbacks: Any) -> list[Document]: ...

    def compress_documents(self, documents: Sequence[Document], query: str, callbacks: Any = None) -> list[Document]:
        return run_sync(self._compress(SYNC, documents, query, callbacks))

    async def acompress_documents(
        self, documents: Sequence[Document], query: str, callbacks: Any = None
    ) -> list[Document]:
        if overrides_only_sync(self, ComposedCompressor, "compress_documents"):
            return await ASYNC.blocking(self.compress_documents, documents, query, callbacks)
        return await self._compress(ASYNC, documents, query, callbacks)


class DocumentCompressorPipeline(ComposedCompressor):
    """Passes documents through compressors and transformers, such as splitters, in turn."""

    transformers: list[InstanceOf[BaseDocumentTransformer] | InstanceOf[BaseDocumentCompressor]]

    async def _compress(self, io: IO, documents: Sequence[Document], query: str, callbacks: Any) -> list[Document]:
        for step in self.transformers:
            if isinstance(step, BaseDocumentCompressor):
                documents = await compress_with(io, step, documents, query, callbacks)
            else:
                documents = await io.call(step, "transform_documents", documents)
        return list(documents)


async def compress_with(
    io: IO, compressor: BaseDocumentCompressor, documents: Sequence[Document], query: str, callbacks: Any
) -> list[Document]:
    """Call a compressor, which may be from before they took `callbacks`."""
    own_async = io.is_async and overrides(compressor, BaseDocumentCompressor, "acompress_documents")
    compress: Any = compressor.acompress_documents if own_async else compressor.compress_documents
    wanted = accepts(compress, "callbacks") or inspect.getfullargspec(compress).varkw
    extra = {"callbacks": callbacks} if wanted else {}
    work = compress(documents, query, **extra) if own_async else io.blocking(compress, documents, query, **extra)
    return list(await work)
