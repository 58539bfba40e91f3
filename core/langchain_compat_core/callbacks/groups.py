"""Showing several calls as the children of one run, without composing them."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any
from uuid import UUID

from langchain_compat_core.callbacks.manager import AsyncCallbackManager, CallbackManager
from langchain_compat_core.callbacks.scope import BaseCallbackManager


class _Group(BaseCallbackManager):
    """The `callbacks` for the calls in a group. It can end the group's run early, with outputs."""

    def __init__(
        self,
        handlers: list[Any],
        inheritable_handlers: list[Any] | None = None,
        parent_run_id: UUID | None = None,
        *,
        parent_run_manager: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(handlers, inheritable_handlers, parent_run_id, **kwargs)
        self.parent_run_manager = parent_run_manager
        self.ended = False

    def on_chain_end(self, outputs: Any, **kwargs: Any) -> Any:
        self.ended = True
        return self.parent_run_manager.on_chain_end(outputs, **kwargs)

    def on_chain_error(self, error: BaseException, **kwargs: Any) -> Any:
        self.ended = True
        return self.parent_run_manager.on_chain_error(error, **kwargs)


class CallbackManagerForChainGroup(_Group, CallbackManager):
    pass


class AsyncCallbackManagerForChainGroup(_Group, AsyncCallbackManager):
    pass


def _group_in(kind: Any, run: Any) -> Any:
    group = kind._below(run, None)
    group.parent_run_manager, group.ended = run, False
    return group


@contextmanager
def trace_as_chain_group(
    group_name: str,
    callback_manager: CallbackManager | None = None,
    *,
    inputs: dict[str, Any] | None = None,
    project_name: str | None = None,
    example_id: str | UUID | None = None,
    run_id: UUID | None = None,
    tags: list[str] | None = None,
    metadata: dict[str, Any] | None = None,
    address: object = None,
) -> Iterator[CallbackManagerForChainGroup]:
    """Give the `callbacks` that put a call in the group. The project, example and address are for LangSmith."""
    manager = CallbackManager.configure(callback_manager, inheritable_tags=tags, inheritable_metadata=metadata)
    run = manager.on_chain_start({"name": group_name}, inputs or {}, run_id, name=group_name)
    group = _group_in(CallbackManagerForChainGroup, run)
    try:
        yield group
    except BaseException as error:
        if not group.ended:
            group.on_chain_error(error)
        raise
    if not group.ended:
        group.on_chain_end({})


@asynccontextmanager
async def atrace_as_chain_group(
    group_name: str,
    callback_manager: AsyncCallbackManager | None = None,
    *,
    inputs: dict[str, Any] | None = None,
    project_name: str | None = None,
    example_id: str | UUID | None = None,
    run_id: UUID | None = None,
    tags: list[str] | None = None,
    metadata: dict[str, Any] | None = None,
    address: object = None,
) -> AsyncIterator[AsyncCallbackManagerForChainGroup]:
    manager = AsyncCallbackManager.configure(callback_manager, inheritable_tags=tags, inheritable_metadata=metadata)
    run = await manager.on_chain_start({"name": group_name}, inputs or {}, run_id, name=group_name)
    group = _group_in(AsyncCallbackManagerForChainGroup, run)
    try:
        yield group
    except BaseException as error:
        if not group.ended:
            await group.on_chain_error(error)
        raise
    if not group.ended:
        await group.on_chain_end({})
