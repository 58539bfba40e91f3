"""All the files of a run, and the few facts that one file needs to know about the others."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from langchain_compat._commands.migrate.discovery import find_files
from langchain_compat._commands.migrate.findings import Finding
from langchain_compat._commands.migrate.habits import Habit
from langchain_compat._commands.migrate.names import is_langchain_or_partner
from langchain_compat._commands.migrate.old_calls import imitated_methods, old_calls, old_openai_calls
from langchain_compat._commands.migrate.roles import Role, Roles
from langchain_compat._commands.migrate.sources import Source, skipped
from langchain_compat._commands.migrate.subclasses import class_habits, real_model_bases
from langchain_compat._commands.migrate.usage import Usage

_RELEVANT = re.compile(
    rb"langchain|get_relevant_documents|openai|OpenAI|OPENAI|max_tokens|persist\(|^\xff\xfe|^\xfe\xff"
)


class Project:
    """Only the files that speak of LangChain or OpenAI are held in memory. The others are read as they come up."""

    def __init__(self, paths: Sequence[Path], held: Mapping[Path, Usage] | None = None) -> None:
        """`held` has all the files as they are to be seen, if they have been read already."""
        self.problems: list[Finding] = []
        self._held = held or {}
        self.files = list(self._held) or find_files(
            paths, lambda it: self.problems.append(skipped(str(it.filename), it))
        )
        self.relevant = {path: self._read(path) for path in self.files if self._is_relevant(path)}

    def __iter__(self) -> Iterator[Usage]:
        return (self.relevant.get(path) or self._read(path) for path in self.files)

    def habits(self, usage: Usage) -> list[Habit]:
        calls = old_calls(usage, Roles(usage, self._roles), self._imitated) if self._users else ()
        return [*calls, *old_openai_calls(usage), *class_habits(usage, self._real_models)]

    @cached_property
    def _users(self) -> list[Usage]:
        return [it for it in self.relevant.values() if any(is_langchain_or_partner(each.module) for each in it.imports)]

    @cached_property
    def _roles(self) -> dict[str, Role]:
        return {word: role for usage in self._users for word, role in Roles(usage, {}).exported().items()}

    @cached_property
    def _imitated(self) -> set[str]:
        return {name for usage in self.relevant.values() for name in imitated_methods(usage)}

    @cached_property
    def _real_models(self) -> dict[str, bool]:
        classes = ((usage, it) for usage in self._users for it in usage.all(ast.ClassDef))
        return {it.name: True for usage, it in classes if real_model_bases(usage, it, {})}

    def _read(self, path: Path) -> Usage:
        return self._held.get(path) or Usage(Source(path))

    def _is_relevant(self, path: Path) -> bool:
        try:
            return _RELEVANT.search(self._held[path].source.data if self._held else path.read_bytes()) is not None
        except OSError:
            return False  # It is reported when its turn comes.
