"""The record of what has been indexed, and the interface of an index that is not a vector store."""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from typing_extensions import TypedDict

from langchain_compat_core._support.io import ASYNC
from langchain_compat_core.documents.base import Document
from langchain_compat_core.retrievers import BaseRetriever


class RecordManager(ABC):
    """Remembers, for each key in a namespace, its source (the group) and when it was last seen."""

    def __init__(self, namespace: str) -> None:
        self.namespace = namespace

    @abstractmethod
    def create_schema(self) -> None:
        """Prepare the storage, unless it is ready."""

    @abstractmethod
    def get_time(self) -> float:
        """Return the time by the storage's own clock, in seconds."""

    @abstractmethod
    def update(
        self, keys: Sequence[str], *, group_ids: Sequence[str | None] | None = None, time_at_least: float | None = None
    ) -> None:
        """Note that these keys were seen now. It is an error if the clock shows less than `time_at_least`."""

    @abstractmethod
    def exists(self, keys: Sequence[str]) -> list[bool]:
        """Say of each key whether it is recorded."""

    @abstractmethod
    def list_keys(
        self,
        *,
        before: float | None = None,
        after: float | None = None,
        group_ids: Sequence[str] | None = None,
        limit: int | None = None,
    ) -> list[str]:
        """Return the keys that meet all the conditions given."""

    @abstractmethod
    def delete_keys(self, keys: Sequence[str]) -> None:
        """Forget keys."""

    # The first record managers had no async methods, so these are not abstract.

    async def acreate_schema(self) -> None:
        await ASYNC.blocking(self.create_schema)

    async def aget_time(self) -> float:
        return await ASYNC.blocking(self.get_time)

    async def aupdate(
        self, keys: Sequence[str], *, group_ids: Sequence[str | None] | None = None, time_at_least: float | None = None
    ) -> None:
        await ASYNC.blocking(self.update, keys, group_ids=group_ids, time_at_least=time_at_least)

    async def aexists(self, keys: Sequence[str]) -> list[bool]:
        return await ASYNC.blocking(self.exists, keys)

    async def alist_keys(
        self,
        *,
        before: float | None = None,
        after: float | None = None,
        group_ids: Sequence[str] | None = None,
        limit: int | None = None,
    ) -> list[str]:
        return await ASYNC.blocking(self.list_keys, before=before, after=after, group_ids=group_ids, limit=limit)

    async def adelete_keys(self, keys: Sequence[str]) -> None:
        await ASYNC.blocking(self.delete_keys, keys)


class InMemoryRecordManager(RecordManager):
    """Keeps the record in a dict."""

    def __init__(self, namespace: str) -> None:
        super().__init__(namespace)
        self.records: dict[str, dict[str, Any]] = {}

    def create_schema(self) -> None:
        pass

    def get_time(self) -> float:
        return time.time()

    def update(
        self, keys: Sequence[str], *, group_ids: Sequence[str | None] | None = None, time_at_least: float | None = None
    ) -> None:
        if group_ids and len(group_ids) != len(keys):
            raise ValueError("Length of keys must match length of group_ids")
        now = self.get_time()
        if time_at_least and now < time_at_least:
            raise ValueError("time_at_least must be in the past")
        for key, group in zip(keys, group_ids or [None] * len(keys), strict=True):
            self.records[key] = {"group_id": group, "updated_at": now}

    def exists(self, keys: Sequence[str]) -> list[bool]:
        return [key in self.records for key in keys]

    def list_keys(
        self,
        *,
        before: float | None = None,
        after: float | None = None,
        group_ids: Sequence[str] | None = None,
        limit: int | None = None,
    ) -> list[str]:
        groups = set(group_ids or ())
        keys = [
            key
            for key, record in list(self.records.items())
            if (not groups or record["group_id"] in groups)
            and (not before or record["updated_at"] < before)
            and (not after or record["updated_at"] > after)
        ]
        return keys[: limit or None]

    def delete_keys(self, keys: Sequence[str]) -> None:
        for key in keys:
            self.records.pop(key, None)


class UpsertResponse(TypedDict):
    """The ids that were written, and those that were not."""

    succeeded: list[str]
    failed: list[str]


class DeleteResponse(TypedDict, total=False):
    """As much as an index can tell of a deletion."""

    num_deleted: int
    succeeded: Sequence[str]
    failed: Sequence[str]
    num_failed: int


class DocumentIndex(BaseRetriever):
    """A retriever whose documents can be written, read and removed by id."""

    @abstractmethod
    def upsert(self, items: Sequence[Document], /, **kwargs: Any) -> UpsertResponse:
        """Add or replace documents. One without an id is given one."""

    @abstractmethod
    def delete(self, ids: list[str] | None = None, **kwargs: Any) -> DeleteResponse:
        """Remove documents."""

    @abstractmethod
    def get(self, ids: Sequence[str], /, **kwargs: Any) -> list[Document]:
        """Return those of the documents that exist."""

    async def aupsert(self, items: Sequence[Document], /, **kwargs: Any) -> UpsertResponse:
        return await ASYNC.blocking(self.upsert, items, **kwargs)

    async def adelete(self, ids: list[str] | None = None, **kwargs: Any) -> DeleteResponse:
        return await ASYNC.blocking(self.delete, ids, **kwargs)

    async def aget(self, ids: Sequence[str], /, **kwargs: Any) -> list[Document]:
        return await ASYNC.blocking(self.get, ids, **kwargs)
