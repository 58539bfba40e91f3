"""The base of retrievers whose sync and async search is one body."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from langchain_compat._seam import ASYNC, IO, SYNC, BaseRetriever, CompatModel, Document, overrides_only_sync, run_sync


class ComposedRetriever(BaseRetriever, CompatModel):
    """A subclass writes `_retrieve`. Programs still override the usual two hooks."""

    @abstractmethod
    async def _retrieve(self, io: IO, query: str, run_manager: Any, options: dict[str, Any]) -> list[Document]: ...

    def _get_relevant_documents(self, query: str, *, run_manager: Any, **kwargs: Any) -> list[Document]:
        return run_sync(self._retrieve(SYNC, query, run_manager, kwargs))

    async def _aget_relevant_documents(self, query: str, *, run_manager: Any, **kwargs: Any) -> list[Document]:
        if overrides_only_sync(self, ComposedRetriever, "_get_relevant_documents"):
            run = run_manager.get_sync()
            return await ASYNC.blocking(self._get_relevant_documents, query, run_manager=run, **kwargs)
        return await self._retrieve(ASYNC, query, run_manager, kwargs)


async def invoke_each(io: IO, calls: Sequence[tuple[Any, Any, Any]]) -> list[Any]:
    """Make each call of (runnable, input, config): together if async, else in turn, as a store may allow one thread."""

    async def invoke(call: tuple[Any, Any, Any]) -> Any:
        return await io.invoke(*call)

    return await io.map(invoke, calls) if io.is_async else [await invoke(call) for call in calls]
