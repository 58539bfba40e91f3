"""Ordered, bounded fan-out that leaves no thread or task behind."""

from __future__ import annotations

import os
import threading
from collections.abc import Awaitable, Callable, Sequence
from contextvars import copy_context
from typing import Any, TypeVar

T = TypeVar("T")
Item = TypeVar("Item")

DEFAULT_THREADS = min(32, (os.cpu_count() or 1) + 4)  # As ThreadPoolExecutor, which LangChain uses.
_HEAD_START = 0.0005  # Seconds that the caller works alone.


def map_in_threads(function: Callable[[Item], T], items: Sequence[Item], limit: int | None = None) -> list[T]:
    """Apply a function to all items, at most `limit` at a time, each in a copy of the caller's context.

    The caller works too, and a worker starts another only while items are waiting, so quick work
    costs few threads. After a failure no new item starts, and the error of the earliest item is raised.
    """
    context = copy_context()
    results: list[Any] = [None] * len(items)
    errors: dict[int, BaseException] = {}
    waiting = list(reversed(range(len(items))))
    threads: list[threading.Thread] = []
    caller_is_busy = threading.Lock()

    def work(spare: int, helper: Callable[[int], None] | None = None) -> None:
        while not errors:
            try:
                index = waiting.pop()
            except IndexError:
                return
            try:
                if spare and waiting:
                    thread = threading.Thread(target=helper or work, args=(spare - 1,))
                    thread.start()
                    threads.append(thread)
                    spare = 0
                results[index] = context.copy().run(function, items[index])
            except BaseException as error:
                errors[index] = error

    def first_helper(spare: int) -> None:
        # A new thread gets the interpreter at once. Unless it gives way, it starts the next, however quick the work.
        if not caller_is_busy.acquire(timeout=_HEAD_START):
            work(spare)

    try:
        with caller_is_busy:
            work((limit or DEFAULT_THREADS) - 1, first_helper)
        # A thread is listed before the one that started it ends, so none is missed.
        while threads:
            threads.pop().join()
    finally:
        waiting.clear()
    if errors:
        raise errors[min(errors)]
    return results


async def map_in_tasks(
    function: Callable[[Item], Awaitable[T]], items: Sequence[Item], limit: int | None = None
) -> list[T]:
    """Await a function on all items, at most `limit` at a time. A failure cancels the others."""
    import asyncio

    slots = asyncio.Semaphore(limit or len(items))

    async def work(item: Item) -> T:
        async with slots:
            return await function(item)

    tasks = [asyncio.create_task(work(item)) for item in items]
    try:
        return await asyncio.gather(*tasks)
    except BaseException:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        raise
