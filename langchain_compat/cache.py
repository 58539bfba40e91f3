"""Caches of model answers in SQL tables, in the layout of the old releases."""

from __future__ import annotations

import hashlib
import json
import os
import re
import sqlite3
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from typing import Any

from langchain_compat import _seam
from langchain_compat._seam import (
    LC_ESCAPE,
    BaseCache,
    Generation,
    dumps,
    has_digests,
    is_lc_node,
    is_spelt_in_clear,
    require,
    strictly_since,
)
from langchain_compat.standin.containment import offline_key

_CACHEABLE = frozenset(
    kind + form
    for kind in (
        *("Generation", "ChatGeneration", "AIMessage", "ChatMessage"),
        *("FunctionMessage", "HumanMessage", "SystemMessage", "ToolMessage"),
    )
    for form in ("", "Chunk")
)
_SQLITE_TABLE = """CREATE TABLE IF NOT EXISTS full_llm_cache (
    prompt VARCHAR NOT NULL, llm VARCHAR NOT NULL, idx INTEGER NOT NULL, response VARCHAR,
    PRIMARY KEY (prompt, llm, idx)
)"""
_BUSY_SECONDS = 60
_UNCONVERTED_DEFAULTS = re.compile(r"(\('(?:frequency|presence)_penalty', 0|\('top_p', 1)\.0\)")


def _generation_in(response: str) -> Generation:
    """Read a row: a serialized generation, or the bare text that the first releases stored."""
    try:
        revived = _revive(json.loads(response))
    except (ValueError, TypeError, LookupError):
        revived = None
    return revived if isinstance(revived, Generation) else Generation(text=response)


def _revive(value: Any) -> Any:
    """Build generations and messages, and nothing else that a row may name."""
    if isinstance(value, list):
        return [_revive(item) for item in value]
    if not isinstance(value, dict):
        return value
    if value.keys() == {LC_ESCAPE}:
        return value[LC_ESCAPE]
    if is_lc_node(value, "not_implemented"):
        return None
    if is_lc_node(value, "constructor") and value["id"][-1] in _CACHEABLE:
        return getattr(_seam, value["id"][-1])(**_revive(value["kwargs"]))
    return {key: _revive(item) for key, item in value.items()}


def _spellings(llm_string: str) -> list[str]:
    """A model's key, and what earlier releases called the same OpenAI completion model."""
    if not llm_string.startswith(("[('_type', 'openai'),", "[('_type', 'azure'),")):
        return [llm_string]
    with_integers = _UNCONVERTED_DEFAULTS.sub(r"\1)", llm_string)
    with_timeout = with_integers.replace("('stop', ", "('request_timeout', None), ('stop', ", 1)  # On openai 0.x.
    older = {"defaults_as_floats": with_integers, "params_without_timeout": with_timeout}
    return list(dict.fromkeys([llm_string, *(key for change, key in older.items() if not strictly_since(change))]))


class SQLAlchemyCache(BaseCache):
    """Keeps answers in any database that SQLAlchemy reaches. `cache_schema` is a mapped class like `FullLLMCache`."""

    _default_schema = "FullLLMCache"

    def __init__(self, engine: Any, cache_schema: Any = None) -> None:
        from langchain_compat import cache_schemas

        self.engine = engine
        self.cache_schema = cache_schema or getattr(cache_schemas, self._default_schema)
        self.cache_schema.__table__.create(engine, checkfirst=True)

    def _key(self, prompt: str, llm_string: str) -> dict[str, str]:
        return {"prompt": prompt, "llm": llm_string}

    def _row(self, **columns: Any) -> Any:
        return self.cache_schema(**columns)

    @contextmanager
    def _session(self) -> Iterator[Any]:
        from sqlalchemy.orm import Session

        with Session(self.engine) as session, session.begin():
            yield session

    def lookup(self, prompt: str, llm_string: str) -> Sequence[Generation] | None:
        for spelling in dict.fromkeys([*_spellings(llm_string), offline_key(llm_string)]):
            if responses := self._responses(prompt, spelling):
                return [_generation_in(response) for response in responses]
        return self._adopt_row_in_clear(prompt, llm_string) if has_digests(llm_string) else None

    def _adopt_row_in_clear(self, prompt: str, llm_string: str) -> Sequence[Generation] | None:
        """Earlier keys spelt a model's secrets out. Such a row is stored again without them."""
        for stored in self._models_asked(prompt):
            if any(is_spelt_in_clear(spelling, stored) for spelling in _spellings(llm_string)):
                answers = [_generation_in(response) for response in self._responses(prompt, stored)]
                with suppress(Exception):  # A cache that may only be read still answers.
                    self.update(prompt, llm_string, answers)
                    self.update(prompt, stored, [])
                return answers or None
        return None

    def _models_asked(self, prompt: str) -> set[str]:
        key = {name: value for name, value in self._key(prompt, "").items() if name != "llm"}
        with self._session() as session:
            return {row.llm for row in session.query(self.cache_schema.llm).filter_by(**key)}

    def _responses(self, prompt: str, llm_string: str) -> list[str]:
        with self._session() as session:
            rows = session.query(self.cache_schema).filter_by(**self._key(prompt, llm_string))
            return [row.response for row in rows.order_by(self.cache_schema.idx)]

    def update(self, prompt: str, llm_string: str, return_val: Sequence[Generation]) -> None:
        from sqlalchemy.exc import IntegrityError

        key = self._key(prompt, offline_key(llm_string))
        rows = [self._row(**key, idx=index, response=dumps(answer)) for index, answer in enumerate(return_val)]
        try:
            with self._session() as session:
                session.query(self.cache_schema).filter_by(**key).delete()
                session.add_all(rows)
        except IntegrityError:
            if self.lookup(prompt, llm_string) is None:  # Otherwise another writer was first, with an answer as good.
                raise

    def clear(self, **kwargs: Any) -> None:
        with self._session() as session:
            session.query(self.cache_schema).delete()


class SQLAlchemyMd5Cache(SQLAlchemyCache):
    """Indexes prompts by their digest, for databases that limit the length of a key."""

    _default_schema = "FullMd5LLMCache"

    @staticmethod
    def get_md5(input_string: str) -> str:
        return hashlib.md5(input_string.encode(), usedforsecurity=False).hexdigest()

    def _key(self, prompt: str, llm_string: str) -> dict[str, str]:
        return {**super()._key(prompt, llm_string), "prompt_md5": self.get_md5(prompt)}

    def _row(self, **columns: Any) -> Any:
        return super()._row(id=str(uuid.uuid4()), **columns)


class SQLiteCache(SQLAlchemyCache):
    """Keeps answers in a SQLite file, which threads and processes may share. It does not need SQLAlchemy."""

    def __init__(self, database_path: str | os.PathLike[str] = ".langchain.db") -> None:
        path = os.fspath(database_path)
        in_memory = path in ("", ":memory:")
        self.database_path = ":memory:" if in_memory else os.path.abspath(path)
        # A file is opened for each call, so the cache pickles and leaves nothing open; memory has to stay open.
        self._memory = (sqlite3.connect(":memory:", check_same_thread=False), threading.Lock()) if in_memory else None
        try:
            with self._transaction():
                pass
        except sqlite3.DatabaseError as error:
            raise type(error)(f"{path}: {error}; give SQLiteCache a SQLite file in a folder that exists.") from None

    def __del__(self) -> None:
        if memory := getattr(self, "_memory", None):
            memory[0].close()

    @cached_property
    def engine(self) -> Any:
        """The same file through SQLAlchemy, for programs that look inside."""
        return require("sqlalchemy", "SQLiteCache.engine").create_engine(f"sqlite:///{self.database_path}")

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        guard: Any
        if self._memory:
            database, guard = self._memory
        else:
            database = sqlite3.connect(self.database_path, timeout=_BUSY_SECONDS)
            guard = closing(database)
        with guard, database:
            database.execute(_SQLITE_TABLE)  # Each time, since people delete the file to empty the cache.
            yield database

    def _models_asked(self, prompt: str) -> set[str]:
        with self._transaction() as database:
            return {llm for (llm,) in database.execute("SELECT llm FROM full_llm_cache WHERE prompt = ?", (prompt,))}

    def _responses(self, prompt: str, llm_string: str) -> list[str]:
        with self._transaction() as database:
            query = "SELECT response FROM full_llm_cache WHERE prompt = ? AND llm = ? ORDER BY idx"
            return [response for (response,) in database.execute(query, (prompt, llm_string))]

    def update(self, prompt: str, llm_string: str, return_val: Sequence[Generation]) -> None:
        llm_string = offline_key(llm_string)
        rows = [(prompt, llm_string, index, dumps(answer)) for index, answer in enumerate(return_val)]
        with self._transaction() as database:
            database.execute("PRAGMA secure_delete = ON")  # The old key may have held a secret.
            database.execute("DELETE FROM full_llm_cache WHERE prompt = ? AND llm = ?", (prompt, llm_string))
            database.executemany("INSERT INTO full_llm_cache (prompt, llm, idx, response) VALUES (?, ?, ?, ?)", rows)

    def clear(self, **kwargs: Any) -> None:
        with self._transaction() as database:
            database.execute("DELETE FROM full_llm_cache")
