"""What `astream_events` and `astream_log` share: a call runs in a task, while the reader gets what a handler posts."""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing, suppress
from typing import Any, NamedTuple

from langchain_compat_core._support.io import ASYNC
from langchain_compat_core.callbacks.scope import BaseCallbackManager
from langchain_compat_core.runnables.config import RunnableConfig, ensure_config


class RunFilter(NamedTuple):
    """A run passes if any given `include_` matches it, or none is given, and no `exclude_` does."""

    include_names: Sequence[str] | None = None
    include_types: Sequence[str] | None = None
    include_tags: Sequence[str] | None = None
    exclude_names: Sequence[str] | None = None
    exclude_types: Sequence[str] | None = None
    exclude_tags: Sequence[str] | None = None

    def passes(self, name: str, run_type: str, tags: Sequence[str]) -> bool:
        def matches(names: Any, types: Any, listed: Any) -> bool:
            return name in (names or ()) or run_type in (types or ()) or any(tag in (listed or ()) for tag in tags)

        return (self[:3] == (None, None, None) or matches(*self[:3])) and not matches(*self[3:])


class Mailbox:
    """A queue that any thread may post to, and one task reads."""

    def __init__(self) -> None:
        self._items: deque[Any] = deque()
        self._closed = False
        self._wake: Callable[[], Any] | None = None

    def post(self, item: Any) -> None:
        self._items.append(item)
        self._wake_reader()

    def close(self) -> None:
        self._closed = True
        self._wake_reader()

    def _wake_reader(self) -> None:
        if (wake := self._wake) is not None:
            with suppress(RuntimeError):  # A thread may outlive the reader's loop.
                wake()

    async def read(self) -> AsyncGenerator[Any, None]:
        loop, arrived = asyncio.get_running_loop(), asyncio.Event()
        while True:
            while self._items:
                yield self._items.popleft()
            if self._closed and not self._items:
                return
            arrived.clear()
            self._wake = lambda: loop.call_soon_threadsafe(arrived.set)
            if not self._items and not self._closed:
                await arrived.wait()
            self._wake = None


def with_handler(config: RunnableConfig | None, handler: Any) -> RunnableConfig:
    config = ensure_config(config)
    callbacks = config["callbacks"]
    if isinstance(callbacks, BaseCallbackManager):
        config["callbacks"] = callbacks.copy()
        config["callbacks"].add_handler(handler)
    else:
        config["callbacks"] = [*(callbacks or ()), handler]
    return config


async def watch_stream(chunks: Any, on_chunk: Callable[[Any], Any], mailbox: Mailbox) -> AsyncGenerator[Any, None]:
    """Read `chunks` in a task, and yield what is posted meanwhile. The task ends with this stream."""

    async def consume() -> None:
        async with aclosing(ASYNC.iterate(chunks)) as stream:
            async for chunk in stream:
                on_chunk(chunk)
                await asyncio.sleep(0)  # The reader's turn, even if the stream itself never waits.

    task = asyncio.create_task(consume())
    task.add_done_callback(lambda _: mailbox.close())
    try:
        async with aclosing(mailbox.read()) as items:
            async for item in items:
                yield item
        task.result()
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
