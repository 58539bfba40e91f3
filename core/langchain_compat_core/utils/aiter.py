"""Sharing and batching async iterators."""

from __future__ import annotations

from collections import deque
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Awaitable, Iterator
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Any, Generic, TypeVar

from langchain_compat_core._support.io import aclose_stream
from langchain_compat_core.utils.iter import check_batch_size

T = TypeVar("T")
_NOTHING: Any = object()


class NoLock(nullcontext[None]):
    """Stands in for a lock where only one task reads."""


def py_anext(iterator: AsyncIterator[T], default: Any = _NOTHING) -> Awaitable[Any]:
    """The built-in `anext`, under the name that it had for Python 3.9."""
    return anext(iterator) if default is _NOTHING else anext(iterator, default)


async def tee_peer(
    iterator: AsyncIterator[T], buffer: deque[T], peers: list[deque[T]], lock: AbstractAsyncContextManager[Any]
) -> AsyncGenerator[T, None]:
    """Read one branch of a `Tee`. The last branch to end closes the source."""
    try:
        while True:
            if not buffer:
                async with lock:
                    # Another branch may have filled the buffer while this one waited.
                    if not buffer and (item := await anext(iterator, _NOTHING)) is not _NOTHING:
                        for peer in peers:
                            peer.append(item)
            if not buffer:
                return
            yield buffer.popleft()
    finally:
        async with lock:
            peers[:] = [peer for peer in peers if peer is not buffer]
            if not peers:
                await aclose_stream(iterator)


class Tee(Generic[T]):
    """Splits an async iterator into `n` that each give every item. With a `lock`, each may have its own task."""

    def __init__(
        self, iterable: AsyncIterator[T], n: int = 2, *, lock: AbstractAsyncContextManager[Any] | None = None
    ) -> None:
        self._source = aiter(iterable)
        buffers: list[deque[T]] = [deque() for _ in range(n)]
        self._branches = tuple(tee_peer(self._source, buffer, buffers, lock or NoLock()) for buffer in buffers)

    def __len__(self) -> int:
        return len(self._branches)

    def __getitem__(self, item: int | slice) -> Any:
        return self._branches[item]

    def __iter__(self) -> Iterator[AsyncIterator[T]]:
        return iter(self._branches)

    async def __aenter__(self) -> Tee[T]:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        for branch in self._branches:
            await branch.aclose()
        await aclose_stream(self._source)  # A branch that never started has not let go of it.


atee = Tee


class aclosing(AbstractAsyncContextManager[Any]):
    """Like `contextlib.aclosing`, but also takes an iterator that has no `aclose`."""

    def __init__(self, thing: AsyncIterator[Any]) -> None:
        self.thing = thing

    async def __aenter__(self) -> AsyncIterator[Any]:
        return self.thing

    async def __aexit__(self, *error: object) -> None:
        await aclose_stream(self.thing)


async def abatch_iterate(size: int | None, iterable: AsyncIterable[T]) -> AsyncIterator[list[T]]:
    """Yield lists of `size` items, the last perhaps shorter. `None` gives a single list."""
    check_batch_size(size)
    batch: list[T] = []
    async for item in iterable:
        batch.append(item)
        if len(batch) == size:
            yield batch
            batch = []
    if batch:
        yield batch
