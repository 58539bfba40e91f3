"""Feeding one stream to several branches at once, and merging what they yield.

A branch makes its next chunk only when the reader asks for more, and all workers have ended when the merged stream has.
"""

from __future__ import annotations

import sys
import threading
from collections import deque
from collections.abc import AsyncGenerator, Callable, Iterator, Mapping
from contextlib import aclosing, suppress
from contextvars import copy_context
from typing import Any

from langchain_compat_core._support.io import ASYNC, IO, close_stream

_Branches = Mapping[Any, Callable[[Any], Any]]
_END: Any = object()


def fan_out(io: IO, source: Any, branches: _Branches, limit: int | None, wrap: Callable[[Any, Any], Any]) -> Any:
    """Return the stream of `wrap(key, chunk)` for the chunks of all branches, of which `limit` are open at a time."""
    workers = min(limit or len(branches), len(branches))
    return (_in_tasks if io.is_async else _in_threads)(_Tee(source, branches), workers, wrap)


class _Tee:
    """Gives each branch every chunk of the source, and its error too: none may mistake a failure for the end."""

    def __init__(self, source: Any, branches: _Branches) -> None:
        self.source = source
        self.backlogs: list[deque[Any]] = [deque() for _ in branches]
        self.unopened = deque(zip(branches.items(), self.backlogs, strict=True))
        self.error: BaseException | None = None

    def take_branches(self) -> Iterator[Any]:
        with suppress(IndexError):
            while True:
                yield self.unopened.popleft()

    def read(self, backlog: deque[Any], lock: threading.Lock) -> Iterator[Any]:
        while True:
            if not backlog:
                with lock:
                    if self._needs_chunk(backlog):
                        try:
                            self._share(next(self.source, _END))
                        except BaseException as error:
                            self.error = error
                            raise
            if (chunk := backlog.popleft()) is _END:
                return
            yield chunk

    async def aread(self, backlog: deque[Any], lock: Any) -> AsyncGenerator[Any, None]:
        while True:
            if not backlog:
                async with lock:
                    if self._needs_chunk(backlog):
                        try:
                            self._share(await anext(self.source, _END))
                        except BaseException as error:
                            self.error = error
                            raise
            if (chunk := backlog.popleft()) is _END:
                return
            yield chunk

    def _needs_chunk(self, backlog: deque[Any]) -> bool:
        if not backlog and self.error is not None:
            raise self.error
        return not backlog

    def _share(self, chunk: Any) -> None:
        for backlog in self.backlogs:
            backlog.append(chunk)


def _in_threads(tee: _Tee, count: int, wrap: Callable[[Any, Any], Any]) -> Iterator[Any]:
    from concurrent.futures import CancelledError
    from queue import SimpleQueue

    ready: SimpleQueue[Any] = SimpleQueue()
    lock = threading.Lock()

    def work(go_on: SimpleQueue[bool]) -> None:
        try:
            for (key, branch), backlog in tee.take_branches():
                chunks = branch(tee.read(backlog, lock))
                try:
                    for chunk in chunks:
                        ready.put((wrap(key, chunk), go_on))
                        if not go_on.get():
                            break
                finally:
                    close_stream(chunks)
        except BaseException as error:
            ready.put((error, None))
        else:
            ready.put((None, None))

    workers: dict[threading.Thread, SimpleQueue[bool]] = {}
    try:
        for _ in range(count):
            signal: SimpleQueue[bool] = SimpleQueue()
            # A daemon, so that a program which keeps a half-read stream can still exit.
            thread = threading.Thread(target=copy_context().run, args=(work, signal), daemon=True)
            thread.start()
            workers[thread] = signal
        while count:
            item, go_on = ready.get()
            if go_on is not None:
                yield item
                go_on.put(True)
            elif item is not None:
                raise item
            else:
                count -= 1
    finally:
        tee.unopened.clear()
        tee.error = CancelledError()
        for signal in workers.values():
            signal.put(False)
        for thread in workers:
            # The garbage collector may close this stream from any thread, or when threads no longer run.
            if thread is not threading.current_thread() and not sys.is_finalizing():
                thread.join()


async def _in_tasks(tee: _Tee, count: int, wrap: Callable[[Any, Any], Any]) -> AsyncGenerator[Any, None]:
    import asyncio

    ready: asyncio.Queue[Any] = asyncio.Queue()
    lock = asyncio.Lock()

    async def work() -> None:
        go_on = asyncio.Event()
        for (key, branch), backlog in tee.take_branches():
            async with aclosing(tee.aread(backlog, lock)) as given, aclosing(ASYNC.iterate(branch(given))) as chunks:
                async for chunk in chunks:
                    ready.put_nowait((wrap(key, chunk), go_on))
                    await go_on.wait()
                    go_on.clear()

    tasks = [asyncio.create_task(work()) for _ in range(count)]
    for task in tasks:
        task.add_done_callback(lambda done: ready.put_nowait((done, None)))
    try:
        while count:
            item, go_on = await ready.get()
            if go_on is not None:
                yield item
                go_on.set()
            else:
                item.result()
                count -= 1
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
