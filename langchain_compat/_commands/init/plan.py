"""The changes to a project's dependency files and settings. Nothing is written before `write`."""

from __future__ import annotations

import errno
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import tomlkit
from packaging.requirements import Requirement

from langchain_compat._commands.init.declared import Declared, rewriter_of
from langchain_compat._commands.init.files import TextFile
from langchain_compat._commands.init.formats.common import Foreign, is_langchain, name_of
from langchain_compat._commands.init.formats.requirements import without_hashes
from langchain_compat._commands.init.formats.toml import table_at
from langchain_compat._commands.init.policy import OURS, Policy, our_requirements, with_floors
from langchain_compat._commands.init.resolver import Resolver, ResolverError
from langchain_compat._commands.init.source import our_source
from langchain_compat._commands.migrate.findings import Finding, Level, Place
from langchain_compat._commands.report.patch import show_patch
from langchain_compat._commands.report.reporter import Reporter
from langchain_compat._project.project import SETTINGS_FILE, TABLE, UserProject
from langchain_compat._seam import write_atomically
from langchain_compat_mapping.companions import Version, current_beside, dotted

NO_DEPS_FILE = "no-deps.txt"
_NO_DEPS_HEADER = f"# These need an old LangChain. Install them last: pip install --no-deps -r {NO_DEPS_FILE}\n"
_ON_THE_REAL_CORE = ("langchain", "langchain-classic", "langchain-core", "langchain-openai", "langchain-text-splitters")
_INDEX_OPTION = re.compile(r"(?m)^(?:-[if]\b|--(?:(?:extra-)?index-url|find-links|no-index)).*")


class Plan:
    def __init__(self, project: UserProject) -> None:
        self.project = project
        self.root = Path(project.root or project.folder)
        self.findings: list[Finding] = []
        self.checked: set[str] = set()
        """The names that the package index was asked about."""
        self.declared = Declared(self.root)
        self._files = dict(self.declared.files)
        for path, reason in self.declared.unreadable.items():
            self.note(path, Level.SKIPPED, "unreadable", f"left alone: {reason}; mend it, and run this again")

    @property
    def changed(self) -> list[TextFile]:
        """The settings come first: once the pins are gone, only they know the release."""
        changed = (file for file in self._files.values() if file.is_changed)
        return sorted(changed, key=lambda file: file.path.name not in (SETTINGS_FILE, "pyproject.toml"))

    def us(self, source: str | None = None) -> list[Requirement]:
        """Return a requirement for us, unless the files have an address for us and no other is given."""
        ours = [each for each in self.declared.requirements if name_of(each) == OURS]
        if not source and ours and all(each.url or isinstance(each, Foreign) for each in ours):
            return []
        if (found := our_source(source)) is None:
            message = f"{OURS} is not on PyPI, and where this copy came from is unknown; add it with init --source URL"
            self.note(self.root, Level.WARNING, "no-source", message)
            return []
        found.extras = {extra for each in ours for extra in each.extras}
        return [found]

    def require(self, needed: Iterable[Requirement], *, remove: Iterable[str] = (), resolve: bool = False) -> None:
        """Remove the old LangChain, lift the pins that conflict, and add what is needed and not yet there.

        With `resolve`, the package index is asked about the remaining pins.
        """
        declared = self.declared
        policy = Policy(needed, declared.requirements)
        policy.dropped.update(remove)
        for home in declared.homes if resolve else ():
            self._resolve(home, policy)
        for file in declared.by_file:
            present = {name_of(each) for each in declared.installed_by(file)}
            missing = [each for name, each in policy.needed.items() if name not in present]
            file.edit(rewriter_of(file)(file.text, policy, missing if file in declared.homes else ()))
        for home in (home for home in declared.homes if home.is_changed):
            self._drop_hashes(home)

    def keep_release(self, versions: dict[str, Version], *, strict: bool) -> None:
        """Put the release in the settings, with each package that differs from what was current beside it."""
        if release := versions.get("langchain"):
            self.set("release", dotted(release))
            self.set("strict", strict)
            usual = current_beside(release)
            own = {name.replace("_", "-"): dotted(it) for name, it in versions.items() if it != usual.get(name)}
            self.set("written-for", own or None)

    def set(self, name: str, value: Any) -> None:
        """Give a setting a value in the project's file, or remove it with None."""
        shared = self.root / "pyproject.toml"
        usual = shared if shared in self.declared.files else self.root / SETTINGS_FILE
        file = self._file(Path(self.project.settings_file or usual))
        document = tomlkit.parse(file.text)
        is_bare = file.path.name == SETTINGS_FILE and "tool" not in document
        table = document if is_bare else table_at(document, "tool", TABLE)
        key = next((key for key in table if key.replace("_", "-") == name), name)
        if table.get(key) == value:
            return
        if isinstance(value, dict):
            value, entries = tomlkit.inline_table(), value
            value.update(entries)
        if value is None:
            del table[key]
        else:
            table[key] = value
        file.text = tomlkit.dumps(document)

    def write(self) -> None:
        for file in self.changed:
            if file.path.exists() and not os.access(file.path, os.W_OK):
                raise PermissionError(errno.EACCES, "the file is read-only, so nothing was written", str(file.path))
            if TextFile(file.path).data != file.data:
                raise OSError(errno.EBUSY, "the file changed meanwhile, so nothing was written", str(file.path))
        for file in self.changed:
            write_atomically(file.path, file.encoded())

    def show(self, reporter: Reporter, *, written: bool) -> None:
        for file in self.changed:
            if written:
                reporter.finding(os.path.relpath(file.path), "written")
            else:
                show_patch(os.path.relpath(file.path), file.old, file.text, "utf-8")

    def note(self, path: Path, level: Level, code: str, message: str) -> None:
        self.findings.append(Finding(Place(os.path.relpath(path)), level, code, message))

    def _file(self, path: Path) -> TextFile:
        if path not in self._files:
            self._files[path] = TextFile(path)
        return self._files[path]

    def _resolve(self, home: TextFile, policy: Policy) -> None:
        declared = [each for file in self.declared.with_includes(home) for each in self.declared.by_file[file]]
        changed = (policy(each) for each in declared if not isinstance(each, Foreign))
        # To learn what is at an address, uv would have to fetch it.
        candidates = [each for each in changed if each and (each.url or "file:").startswith("file:")]
        wanted = [each for each in dict.fromkeys((*policy.needed.values(), *candidates)) if name_of(each) != OURS]
        fixed = [
            *our_requirements(),
            *(each for each in wanted if is_langchain(each) and name_of(each) in policy.needed),
        ]
        resolver = Resolver(home.path.parent, _INDEX_OPTION.findall(home.text))
        try:
            verdict = resolver.judge(fixed, wanted)
        except ResolverError as error:
            self.note(home.path, Level.NOTE, "unchecked", f"the other pins were not checked: {error}")
            return
        self.checked.update(map(name_of, wanted))
        policy.lifted.update(map(name_of, verdict.conflicting))
        for library, others in verdict.libraries.items():
            self._set_apart(library, others, policy)
        if names := ", ".join(sorted({each.name for each in verdict.unchecked})):
            message = f"not checked, since wheels alone do not install them: {names}"
            self.note(home.path, Level.NOTE, "unchecked", message)

    def _set_apart(self, library: Requirement, its_needs: Iterable[str], policy: Policy) -> None:
        if name_of(library) in policy.dropped:
            return
        policy.dropped.add(name_of(library))
        policy.needed = {name_of(each): each for each in with_floors(its_needs)} | policy.needed
        policy.needed.pop(name_of(library), None)
        file = self._file(self.root / NO_DEPS_FILE)
        file.text = f"{(file.text or _NO_DEPS_HEADER).rstrip()}\n{library}\n"
        message = f"{library.name} needs an old LangChain, so it is installed without its dependencies"
        self.note(file.path, Level.NOTE, "old-library", message)

    def _drop_hashes(self, home: TextFile) -> None:
        for file in self.declared.with_includes(home):
            if (text := without_hashes(file.text)) != file.text:
                file.text = text
                message = "the hashes go, since pip wants one for every line or for none; compile the file again"
                self.note(file.path, Level.WARNING, "hashes", message)


def follow_migration(project: UserProject, needed: Iterable[str], *, needs_us: bool) -> Plan:
    """Plan the dependency files of migrated code. While it needs us, the settings take over its release."""
    plan = Plan(project)
    ours = plan.us() if needs_us else []
    requirements = [Requirement(text) for text in needed]
    plan.require([*ours, *requirements], remove=() if needs_us else [OURS])
    has_todays_code = any(name_of(each) in _ON_THE_REAL_CORE for each in requirements)
    if needs_us:
        plan.keep_release(project.release.versions, strict=project.is_strict and not has_todays_code)
    if project.settings.get("core") == "own" and has_todays_code:
        plan.set("core", None)
    return plan
