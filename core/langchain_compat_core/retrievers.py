"""A retriever is a Runnable from a query to documents."""

from __future__ import annotations

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from typing_extensions import TypedDict

from langchain_compat_core._support.io import ASYNC, IO, SYNC, run_sync
from langchain_compat_core._support.old_api.changes import written_before
from langchain_compat_core._support.old_api.listeners import anyone_hears
from langchain_compat_core._support.old_api.retrievers import OldRetrieverCalls, adopt_old_overrides
from langchain_compat_core._support.old_api.signatures import accepts
from langchain_compat_core._support.patching import PATCHED
from langchain_compat_core.callbacks.manager import AsyncCallbackManager, CallbackManager
from langchain_compat_core.documents.base import Document
from langchain_compat_core.runnables.base import Runnable, RunnableSerializable
from langchain_compat_core.runnables.config import RunnableConfig, ensure_config

if TYPE_CHECKING:
    from langchain_compat_core.callbacks.manager import (
        AsyncCallbackManagerForRetrieverRun,
        CallbackManagerForRetrieverRun,
    )

RetrieverInput = str
RetrieverOutput = list[Document]
RetrieverLike = Runnable[RetrieverInput, RetrieverOutput]
RetrieverOutputLike = Runnable[Any, RetrieverOutput]


class LangSmithRetrieverParams(TypedDict, total=False):
    """What a retriever adds to the metadata of its runs."""

    ls_retriever_name: str
    ls_vector_store_provider: str | None
    ls_embedding_provider: str | None
    ls_embedding_model: str | None


class BaseRetriever(RunnableSerializable[RetrieverInput, RetrieverOutput], OldRetrieverCalls, ABC):
    """Finds the documents for a query. A subclass writes `_get_relevant_documents`, with or without `run_manager`."""

    tags: list[str] | None = None
    metadata: dict[str, Any] | None = None

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        adopt_old_overrides(cls)

    @abstractmethod
    def _get_relevant_documents(self, query: str, *, run_manager: CallbackManagerForRetrieverRun) -> list[Document]:
        """Return the documents, best first."""

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: AsyncCallbackManagerForRetrieverRun, **kwargs: Any
    ) -> list[Document]:
        hook = self._get_relevant_documents
        return await ASYNC.blocking(hook, query, **_arguments_for(hook, run_manager.get_sync(), kwargs))

    def invoke(self, input: str, config: RunnableConfig | None = None, **kwargs: Any) -> list[Document]:
        return run_sync(self._run_retriever(SYNC, input, config, kwargs))

    async def ainvoke(self, input: str, config: RunnableConfig | None = None, **kwargs: Any) -> list[Document]:
        return await self._run_retriever(ASYNC, input, config, kwargs)

    def _get_ls_params(self, **_kwargs: Any) -> LangSmithRetrieverParams:
        name = self.get_name()
        short = name.removeprefix("Retriever") if name.startswith("Retriever") else name.removesuffix("Retriever")
        return {"ls_retriever_name": short.lower()}

    async def _run_retriever(
        self, io: IO, query: str, config: RunnableConfig | None, kwargs: dict[str, Any]
    ) -> list[Document]:
        config = ensure_config(config)
        run_id = kwargs.pop("run_id", None) or config.get("run_id")
        manager = (AsyncCallbackManager if io.is_async else CallbackManager).configure(
            config.get("callbacks"),
            verbose=kwargs.get("verbose", False),
            inheritable_tags=config.get("tags"),
            local_tags=self.tags,
            inheritable_metadata={**(config.get("metadata") or {}), **self._get_ls_params(**kwargs)},
            local_metadata=self.metadata,
        )
        serialized = self._described() if PATCHED or anyone_hears(manager.handlers, "on_retriever_start") else None
        name = config.get("run_name") or (
            None if serialized and written_before("retriever_with_name") else self.get_name()
        )
        run = await io.wait(manager.on_retriever_start(serialized, query, name=name, run_id=run_id))
        hook = io.method(self, "_get_relevant_documents")
        try:
            documents: list[Document] = await io.wait(hook(query, **_arguments_for(hook, run, kwargs)))
        except BaseException as error:
            await io.wait(run.on_retriever_error(error))
            raise
        await io.wait(run.on_retriever_end(documents))
        return documents


def _arguments_for(hook: Callable[..., Any], run_manager: object, options: dict[str, Any]) -> dict[str, Any]:
    """A hook gets the run manager if it names it, and the caller's options if it has any other parameter."""
    if options and inspect.signature(hook).parameters.keys() <= {"query", "run_manager"}:
        options = {}
    return {**options, "run_manager": run_manager} if accepts(hook, "run_manager") else options
