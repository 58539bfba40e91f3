"""The indexing record in SQLite or PostgreSQL, in the table that LangChain made."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

from langchain_compat._seam import RecordManager, require

T = TypeVar("T")

_CLOCKS = {
    "sqlite": "SELECT (julianday('now') - 2440587.5) * 86400.0",
    "postgresql": "SELECT EXTRACT (EPOCH FROM CURRENT_TIMESTAMP)",
}


class SQLRecordManager(RecordManager):
    """Keeps the record in a database, by that database's clock. The async methods need an async engine."""

    def __init__(
        self,
        namespace: str,
        *,
        engine: Any = None,
        db_url: Any = None,
        engine_kwargs: dict[str, Any] | None = None,
        async_mode: bool = False,
    ) -> None:
        super().__init__(namespace)
        if (engine is None) == (db_url is None):
            raise ValueError("Must specify either db_url or engine" + ("" if engine is None else ", not both"))
        if engine is None:
            create = _sql("ext.asyncio").create_async_engine if async_mode else _sql().create_engine
            engine = create(db_url, **engine_kwargs or {})
        self.engine = engine
        self.dialect: str = engine.dialect.name
        self._last_write: float | None = None

    def create_schema(self) -> None:
        self._run(_table().metadata.create_all)

    async def acreate_schema(self) -> None:
        await self._arun(_table().metadata.create_all)

    def get_time(self) -> float:
        return self._run(self._next_tick)

    async def aget_time(self) -> float:
        return await self._arun(self._next_tick)

    def update(
        self, keys: Sequence[str], *, group_ids: Sequence[str | None] | None = None, time_at_least: float | None = None
    ) -> None:
        self._run(self._upsert, keys, group_ids, time_at_least)

    async def aupdate(
        self, keys: Sequence[str], *, group_ids: Sequence[str | None] | None = None, time_at_least: float | None = None
    ) -> None:
        await self._arun(self._upsert, keys, group_ids, time_at_least)

    def exists(self, keys: Sequence[str]) -> list[bool]:
        return self._run(self._known, keys)

    async def aexists(self, keys: Sequence[str]) -> list[bool]:
        return await self._arun(self._known, keys)

    def list_keys(
        self,
        *,
        before: float | None = None,
        after: float | None = None,
        group_ids: Sequence[str] | None = None,
        limit: int | None = None,
    ) -> list[str]:
        return self._run(self._matching, before, after, group_ids, limit)

    async def alist_keys(
        self,
        *,
        before: float | None = None,
        after: float | None = None,
        group_ids: Sequence[str] | None = None,
        limit: int | None = None,
    ) -> list[str]:
        return await self._arun(self._matching, before, after, group_ids, limit)

    def delete_keys(self, keys: Sequence[str]) -> None:
        self._run(self._delete, keys)

    async def adelete_keys(self, keys: Sequence[str]) -> None:
        await self._arun(self._delete, keys)

    def _run(self, work: Callable[..., T], *args: Any) -> T:
        if hasattr(self.engine, "sync_engine"):
            raise AssertionError("This method is not supported for async engines.")
        with self.engine.begin() as connection:
            return work(connection, *args)

    async def _arun(self, work: Callable[..., T], *args: Any) -> T:
        if not hasattr(self.engine, "sync_engine"):
            raise AssertionError("This method is not supported for sync engines. Pass async_mode=True.")
        async with self.engine.begin() as connection:
            result: T = await connection.run_sync(work, *args)
            return result

    def _now(self, connection: Any) -> float:
        if self.dialect not in _CLOCKS:
            raise NotImplementedError(f"Not implemented for dialect {self.dialect}; use SQLite or PostgreSQL.")
        return float(connection.exec_driver_sql(_CLOCKS[self.dialect]).scalar())

    def _next_tick(self, connection: Any) -> float:
        # SQLite counts milliseconds. A run that began within that of the last write would clean up nothing.
        while (now := self._now(connection)) == self._last_write and self.dialect == "sqlite":
            pass
        return now

    def _upsert(
        self, connection: Any, keys: Sequence[str], groups: Sequence[str | None] | None, earliest: float | None
    ) -> None:
        groups = [None] * len(keys) if groups is None else groups
        if len(groups) != len(keys):
            raise ValueError(f"Number of keys ({len(keys)}) does not match number of group_ids ({len(groups)})")
        self._last_write = now = self._now(connection)
        if earliest and now < earliest:
            raise AssertionError(f"Time sync issue: {now} < {earliest}")
        insert = _sql(f"dialects.{self.dialect}").insert(_table())
        changes = {name: insert.excluded[name] for name in ("updated_at", "group_id")}
        rows = [
            {"uuid": str(uuid.uuid4()), "key": key, "namespace": self.namespace, "group_id": group, "updated_at": now}
            for key, group in zip(keys, groups, strict=True)
        ]
        if rows:
            connection.execute(insert.on_conflict_do_update(index_elements=["key", "namespace"], set_=changes), rows)

    def _known(self, connection: Any, keys: Sequence[str]) -> list[bool]:
        found = set(connection.execute(self._own_keys().where(_table().c.key.in_(keys))).scalars())
        return [key in found for key in keys]

    def _matching(
        self,
        connection: Any,
        before: float | None,
        after: float | None,
        groups: Sequence[str] | None,
        limit: int | None,
    ) -> list[str]:
        columns, query = _table().c, self._own_keys().limit(limit or None)
        if before:
            query = query.where(columns.updated_at < before)
        if after:
            query = query.where(columns.updated_at > after)
        if groups:
            query = query.where(columns.group_id.in_(groups))
        return list(connection.execute(query).scalars())

    def _delete(self, connection: Any, keys: Sequence[str]) -> None:
        table = _table()
        connection.execute(table.delete().where(table.c.namespace == self.namespace, table.c.key.in_(keys)))

    def _own_keys(self) -> Any:
        return _sql().select(_table().c.key).where(_table().c.namespace == self.namespace)


def _sql(part: str = "") -> Any:
    return require(f"sqlalchemy.{part}".rstrip("."), "SQLRecordManager", "SQLAlchemy")


@cache
def _table() -> Any:
    sql = _sql()
    return sql.Table(
        "upsertion_record",
        sql.MetaData(),
        sql.Column("uuid", sql.String, primary_key=True, index=True),
        sql.Column("key", sql.String, index=True),
        sql.Column("namespace", sql.String, index=True, nullable=False),
        sql.Column("group_id", sql.String, index=True),
        sql.Column("updated_at", sql.Float, index=True),
        sql.UniqueConstraint("key", "namespace", name="uix_key_namespace"),
        sql.Index("ix_key_namespace", "key", "namespace"),
    )
