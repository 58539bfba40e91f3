"""Sharing and batching iterators."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from typing import Any, Generic, TypeVar

from langchain_compat_core._support.io import close_stream

T = TypeVar("T")


class NoLock(nullcontext[None]):
    """Stands in for a lock where only one thread reads."""


def tee_peer(
    iterator: Iterator[T], buffer: deque[T], peers: list[deque[T]], lock: AbstractContextManager[Any]
) -> Generator[T, None, None]:
    """Read one branch of a `Tee`. The last branch to end closes the source."""
    try:
        while True:
            if not buffer:
                with lock:
                    # Another branch may have filled the buffer while this one waited.
                    for item in islice(iterator, 0 if buffer else 1):
                        for peer in peers:
                            peer.append(item)
            if not buffer:
                return
            yield buffer.popleft()
    finally:
        with lock:
            peers[:] = [peer for peer in peers if peer is not buffer]
            if not peers:
                close_stream(iterator)


class Tee(Generic[T]):
    """Splits an iterator into `n` that each give every item. With a `lock`, each may be read by its own thread."""

    def __init__(self, iterable: Iterator[T], n: int = 2, *, lock: AbstractContextManager[Any] | None = None) -> None:
        self._source = iter(iterable)
        buffers: list[deque[T]] = [deque() for _ in range(n)]
        self._branches = tuple(tee_peer(self._source, buffer, buffers, lock or NoLock()) for buffer in buffers)

    def __len__(self) -> int:
        return len(self._branches)

    def __getitem__(self, item: int | slice) -> Any:
        return self._branches[item]

    def __iter__(self) -> Iterator[Iterator[T]]:
        return iter(self._branches)

    def __enter__(self) -> Tee[T]:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        for branch in self._branches:
            branch.close()
        close_stream(self._source)  # A branch that never started has not let go of it.


safetee = Tee


def check_batch_size(size: int | None) -> None:
    if size is not None and size <= 0:
        raise ValueError(f"Batch size must be a positive integer, got {size}.")


def batch_iterate(size: int | None, iterable: Iterable[T]) -> Iterator[list[T]]:
    """Yield lists of `size` items, the last perhaps shorter. `None` gives a single list."""
    check_batch_size(size)
    items = iter(iterable)
    while batch := list(islice(items, size)):
        yield batch
