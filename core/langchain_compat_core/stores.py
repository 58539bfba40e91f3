"""Key-value stores that work in batches."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterator, Sequence
from typing import Any, Generic, TypeVar

from langchain_compat_core._support.io import ASYNC, iterate_in_thread
from langchain_compat_core.exceptions import LangChainException

K = TypeVar("K")
V = TypeVar("V")


class BaseStore(ABC, Generic[K, V]):
    """Keeps values by key."""

    @abstractmethod
    def mget(self, keys: Sequence[K]) -> list[V | None]:
        """Return the value of each key, or `None` where there is none."""

    @abstractmethod
    def mset(self, key_value_pairs: Sequence[tuple[K, V]]) -> None:
        """Add or replace values."""

    @abstractmethod
    def mdelete(self, keys: Sequence[K]) -> None:
        """Remove keys, whether or not they are there."""

    @abstractmethod
    def yield_keys(self, *, prefix: str | None = None) -> Iterator[K] | Iterator[str]:
        """Give all keys, or those with a prefix."""

    async def amget(self, keys: Sequence[K]) -> list[V | None]:
        return await ASYNC.blocking(self.mget, keys)

    async def amset(self, key_value_pairs: Sequence[tuple[K, V]]) -> None:
        await ASYNC.blocking(self.mset, key_value_pairs)

    async def amdelete(self, keys: Sequence[K]) -> None:
        await ASYNC.blocking(self.mdelete, keys)

    async def ayield_keys(self, *, prefix: str | None = None) -> AsyncIterator[K] | AsyncIterator[str]:
        keys: Iterator[Any] = iter(await ASYNC.blocking(self.yield_keys, prefix=prefix))
        async for key in iterate_in_thread(keys):
            yield key


ByteStore = BaseStore[str, bytes]


class InMemoryBaseStore(BaseStore[str, V], Generic[V]):
    """A store in a dict."""

    def __init__(self) -> None:
        self.store: dict[str, V] = {}

    def mget(self, keys: Sequence[str]) -> list[V | None]:
        return list(map(self.store.get, keys))

    def mset(self, key_value_pairs: Sequence[tuple[str, V]]) -> None:
        self.store.update(key_value_pairs)

    def mdelete(self, keys: Sequence[str]) -> None:
        for key in keys:
            self.store.pop(key, None)

    def yield_keys(self, prefix: str | None = None) -> Iterator[str]:
        yield from [key for key in self.store if not prefix or key.startswith(prefix)]

    async def amget(self, keys: Sequence[str]) -> list[V | None]:
        return self.mget(keys)

    async def amset(self, key_value_pairs: Sequence[tuple[str, V]]) -> None:
        self.mset(key_value_pairs)

    async def amdelete(self, keys: Sequence[str]) -> None:
        self.mdelete(keys)

    async def ayield_keys(self, prefix: str | None = None) -> AsyncIterator[str]:
        for key in self.yield_keys(prefix=prefix):
            yield key


class InMemoryStore(InMemoryBaseStore[Any]):
    """Keeps any values in a dict."""


class InMemoryByteStore(InMemoryBaseStore[bytes]):
    """Keeps bytes in a dict."""


class InvalidKeyException(LangChainException):
    """A store cannot take this key."""
