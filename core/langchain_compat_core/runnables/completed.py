"""A batch whose outputs come in the order in which they are ready."""

from __future__ import annotations

from collections.abc import AsyncGenerator, Iterator, Sequence
from concurrent import futures
from typing import Any

from langchain_compat_core._support.io import ASYNC, SYNC, run_sync
from langchain_compat_core.runnables.base import Configs, Runnable
from langchain_compat_core.runnables.config import get_config_list
from langchain_compat_core.runnables.executors import ContextThreadPoolExecutor


def as_completed(
    runnable: Runnable[Any, Any], inputs: Sequence[Any], config: Configs, return_exceptions: bool, kwargs: Any
) -> Iterator[tuple[int, Any]]:
    if not inputs:
        return
    configs = get_config_list(config, len(inputs))

    def attempt(index: int) -> tuple[int, Any]:
        return index, run_sync(runnable._attempt(SYNC, inputs[index], configs[index], return_exceptions, kwargs))

    pool = ContextThreadPoolExecutor(configs[0].get("max_concurrency"))
    try:
        for done in futures.as_completed([pool.submit(attempt, index) for index in range(len(inputs))]):
            yield done.result()
    finally:
        pool.shutdown(cancel_futures=True)


async def aas_completed(
    runnable: Runnable[Any, Any], inputs: Sequence[Any], config: Configs, return_exceptions: bool, kwargs: Any
) -> AsyncGenerator[tuple[int, Any], None]:
    import asyncio

    if not inputs:
        return
    configs = get_config_list(config, len(inputs))
    slots = asyncio.Semaphore(configs[0].get("max_concurrency") or len(inputs))

    async def attempt(index: int) -> tuple[int, Any]:
        async with slots:
            return index, await runnable._attempt(ASYNC, inputs[index], configs[index], return_exceptions, kwargs)

    tasks = [asyncio.create_task(attempt(index)) for index in range(len(inputs))]
    try:
        for done in asyncio.as_completed(tasks):
            yield await done
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
