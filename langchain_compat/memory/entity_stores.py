"""Where an entity memory keeps its summaries."""

from __future__ import annotations

import os
import re
import threading
import weakref
from abc import ABC, abstractmethod
from itertools import islice
from typing import Any

from pydantic import PrivateAttr
from typing_extensions import Self

from langchain_compat._seam import CompatModel
from langchain_compat.memory.chat_message_histories.redis import DEFAULT_REDIS_URL, connect_to_redis

_DAY = 24 * 60 * 60


class BaseEntityStore(CompatModel, ABC):
    """Maps the name of an entity to its summary."""

    @abstractmethod
    def get(self, key: str, default: str | None = None) -> str | None: ...

    @abstractmethod
    def set(self, key: str, value: str | None) -> None: ...

    @abstractmethod
    def delete(self, key: str) -> None: ...

    @abstractmethod
    def exists(self, key: str) -> bool: ...

    @abstractmethod
    def clear(self) -> None: ...


class InMemoryEntityStore(BaseEntityStore):
    """Keeps summaries in the dict `store`."""

    store: dict[str, str | None] = {}

    def get(self, key: str, default: str | None = None) -> str | None:
        return self.store.get(key, default)

    def set(self, key: str, value: str | None) -> None:
        self.store[key] = value

    def delete(self, key: str) -> None:
        del self.store[key]

    def exists(self, key: str) -> bool:
        return key in self.store

    def clear(self) -> None:
        self.store.clear()


class SQLiteEntityStore(BaseEntityStore):
    """Keeps summaries in a SQLite file, in one table for each session. Threads may share it."""

    session_id: str = "default"
    table_name: str = "memory_store"
    conn: Any = None

    _db_file: str = PrivateAttr()
    _lock: Any = PrivateAttr()

    def __init__(
        self,
        session_id: str = "default",
        db_file: str | os.PathLike[str] = "entities.db",
        table_name: str = "memory_store",
        **kwargs: Any,
    ) -> None:
        super().__init__(**{"session_id": session_id, "table_name": table_name, **kwargs})
        self._db_file = os.fspath(db_file)
        self._connect()

    def _connect(self) -> None:
        import sqlite3

        self._lock = threading.Lock()
        self.conn = sqlite3.connect(self._db_file, timeout=60, check_same_thread=False)
        weakref.finalize(self._lock, self.conn.close)  # Copies share the lock, so it lives as long as any of them.
        self._run("CREATE TABLE IF NOT EXISTS {} (key TEXT PRIMARY KEY, value TEXT)")

    @property
    def full_table_name(self) -> str:
        return f"{self.table_name}_{self.session_id}"

    def _run(self, statement: str, *values: str) -> Any:
        table = '"' + self.full_table_name.replace('"', '""') + '"'
        with self._lock, self.conn:
            return self.conn.execute(statement.format(table), values).fetchone()

    def get(self, key: str, default: str | None = None) -> str | None:
        row = self._run("SELECT value FROM {} WHERE key = ?", key)
        return row[0] if row else default

    def set(self, key: str, value: str | None) -> None:
        if value:
            self._run("INSERT OR REPLACE INTO {} (key, value) VALUES (?, ?)", key, value)
        else:
            self.delete(key)

    def delete(self, key: str) -> None:
        self._run("DELETE FROM {} WHERE key = ?", key)

    def exists(self, key: str) -> bool:
        return self._run("SELECT 1 FROM {} WHERE key = ?", key) is not None

    def clear(self) -> None:
        self._run("DELETE FROM {}")

    def __getstate__(self) -> dict[Any, Any]:
        file = self._run("PRAGMA database_list")[2]
        if not file:
            raise TypeError("A SQLiteEntityStore in memory cannot be pickled; give it a db_file.")
        state = super().__getstate__()
        private = {**state["__pydantic_private__"], "_db_file": file}
        del private["_lock"]
        return {**state, "__dict__": {**vars(self), "conn": None}, "__pydantic_private__": private}

    def __setstate__(self, state: dict[Any, Any]) -> None:
        super().__setstate__(state)
        self._connect()

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Self:
        return self.__copy__()


class RedisEntityStore(BaseEntityStore):
    """Keeps summaries in Redis. Each lasts `ttl` seconds from when it is set, and `recall_ttl` from when it is read."""

    redis_client: Any = None
    session_id: str = "default"
    key_prefix: str = "memory_store"
    ttl: int | None = _DAY
    recall_ttl: int | None = 3 * _DAY

    _url: str = PrivateAttr()

    def __init__(
        self,
        session_id: str = "default",
        url: str = DEFAULT_REDIS_URL,
        key_prefix: str = "memory_store",
        ttl: int | None = _DAY,
        recall_ttl: int | None = 3 * _DAY,
        **kwargs: Any,
    ) -> None:
        fields = {"session_id": session_id, "key_prefix": key_prefix, "ttl": ttl, "recall_ttl": recall_ttl or ttl}
        super().__init__(**fields, **kwargs)
        self._url = url
        if self.redis_client is None:
            self.redis_client = connect_to_redis(url, decode_responses=True)

    @property
    def full_key_prefix(self) -> str:
        return f"{self.key_prefix}:{self.session_id}"

    def get(self, key: str, default: str | None = None) -> str | None:
        return self.redis_client.getex(f"{self.full_key_prefix}:{key}", ex=self.recall_ttl) or default or ""

    def set(self, key: str, value: str | None) -> None:
        if value:
            self.redis_client.set(f"{self.full_key_prefix}:{key}", value, ex=self.ttl)
        else:
            self.delete(key)

    def delete(self, key: str) -> None:
        self.redis_client.delete(f"{self.full_key_prefix}:{key}")

    def exists(self, key: str) -> bool:
        return bool(self.redis_client.exists(f"{self.full_key_prefix}:{key}"))

    def clear(self) -> None:
        literal = re.sub(r"[\\*?\[\]]", r"\\\g<0>", self.full_key_prefix)  # A session id is not a pattern.
        keys = self.redis_client.scan_iter(f"{literal}:*")
        while batch := list(islice(keys, 500)):
            self.redis_client.delete(*batch)

    def __getstate__(self) -> dict[Any, Any]:
        return {**super().__getstate__(), "__dict__": {**vars(self), "redis_client": None}}

    def __setstate__(self, state: dict[Any, Any]) -> None:
        super().__setstate__(state)
        self.redis_client = connect_to_redis(self._url, decode_responses=True)

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Self:
        return self.__copy__()
