"""Threads that see the caller's context variables."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import partial
from typing import Any, ParamSpec, TypeVar

from langchain_compat_core._support.io import call_without_stop
from langchain_compat_core.runnables.config import RunnableConfig

_P = ParamSpec("_P")
_T = TypeVar("_T")


class ContextThreadPoolExecutor(ThreadPoolExecutor):
    """A pool whose every job runs in a copy of the context that submitted it."""

    def submit(self, func: Callable[_P, _T], /, *args: _P.args, **kwargs: _P.kwargs) -> Future[_T]:
        return super().submit(copy_context().run, partial(func, *args, **kwargs))


@contextmanager
def get_executor_for_config(config: RunnableConfig | None) -> Iterator[Executor]:
    with ContextThreadPoolExecutor(max_workers=(config or {}).get("max_concurrency")) as executor:
        yield executor


async def run_in_executor(
    executor_or_config: Executor | RunnableConfig | None, func: Callable[..., _T], *args: Any, **kwargs: Any
) -> _T:
    """Await a blocking function on the given executor, or else on the loop's own."""
    import asyncio

    executor = executor_or_config if isinstance(executor_or_config, Executor) else None
    job = partial(call_without_stop, func, *args, **kwargs)
    if executor is None or isinstance(executor, ThreadPoolExecutor):  # A context cannot go to another process.
        job = partial(copy_context().run, job)
    return await asyncio.get_running_loop().run_in_executor(executor, job)
