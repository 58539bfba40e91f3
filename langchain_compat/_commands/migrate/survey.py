"""The findings of `scan`."""

from __future__ import annotations

import difflib
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from langchain_compat._commands.migrate.blockers import removed_apis
from langchain_compat._commands.migrate.cells import Located
from langchain_compat._commands.migrate.findings import Finding, Level, Place, in_order
from langchain_compat._commands.migrate.imported import names_used
from langchain_compat._commands.migrate.models import Mention, mentions_in, retired_models
from langchain_compat._commands.migrate.names import (
    CLASSIC,
    Name,
    is_installed,
    is_langchain,
    is_module,
    owner_of,
)
from langchain_compat._commands.migrate.packages import OPENAI, install_command, missing_for, missing_package
from langchain_compat._commands.migrate.project import Project
from langchain_compat._commands.migrate.refusals import refused_calls
from langchain_compat._commands.migrate.unknown_release import release_findings
from langchain_compat._commands.migrate.usage import Usage
from langchain_compat.hook.locate import Kind
from langchain_compat_mapping import paths
from langchain_compat_mapping.integrations import DIFFERENCES
from langchain_compat_mapping.moves import PARTNER_PACKAGES

VERSION = 1


@dataclass
class Survey:
    files: int = 0
    findings: list[Finding] = field(default_factory=list)
    working: dict[str, list[Place]] = field(default_factory=lambda: defaultdict(list))
    """The names that work under the hook with nothing more installed, and where they are used."""
    requirements: set[str] = field(default_factory=set)
    read: int = 0
    models: list[Mention] = field(default_factory=list)

    def count(self, level: Level) -> int:
        return sum(finding.level is level for finding in self.findings)

    @property
    def is_fine(self) -> bool:
        """Having read nothing is no clean bill."""
        return self.read > 0 and not self.count(Level.BLOCKER)

    def as_json(self) -> dict[str, Any]:
        return {
            "format": "langchain-compat scan",
            "version": VERSION,
            "files": self.files,
            "works": [
                {"name": name, "places": [place._asdict() for place in places]}
                for name, places in sorted(self.working.items())
            ],
            "packages": sorted(self.requirements),
            "install": install_command(self.requirements),
            "findings": [finding.as_json() for finding in self.findings],
        }

    def add(self, project: Project, usage: Usage) -> None:
        self.read += bool(usage.source.cells or not usage.source.problems)
        self.findings += [*usage.source.problems, *removed_apis(usage), *refused_calls(usage), *release_findings(usage)]
        self.models += mentions_in(usage)
        self.findings += [usage.finding(it.node, Level.LEGACY, it.code, it.advice) for it in project.habits(usage)]
        for node, name in names_used(usage):
            if obstacle := obstacle_to(name):
                level = Level.WARNING if usage.is_guarded(node) else Level.BLOCKER
                self.findings.append(usage.finding(node, level, *obstacle))
                continue
            if difference := name.kind is Kind.INTEGRATION and DIFFERENCES.get(name.name):
                self.findings.append(
                    usage.finding(node, Level.WARNING, "differs", f"{name.name} differs: {difference}")
                )
            if missing := missing_for(name):
                self._need(usage, node, name.name, missing)
            elif not difference:
                self.working[str(name)].append(usage.place(node))
        for imported in usage.imports:
            package = paths.package_of(imported.module)
            if (package in PARTNER_PACKAGES or package == "openai") and (missing := missing_package(package)):
                self._need(usage, imported.alias, imported.local, [OPENAI] if package == "openai" else missing)

    def _need(self, usage: Usage, node: Located, name: str, missing: list[str]) -> None:
        message = f"{name} needs {' and '.join(missing)}"
        if usage.is_guarded(node):
            message += ", but the program can do without this import"
        else:
            self.requirements.update(missing)
        self.findings.append(usage.finding(node, Level.INSTALL, "missing-package", message))


def survey(project: Project) -> Survey:
    result = Survey(len(project.files), list(project.problems))
    for usage in project:
        result.add(project, usage)
    result.findings = in_order([*result.findings, *retired_models(result.models)])
    return result


def obstacle_to(name: Name) -> tuple[str, str] | None:
    """Say, with a code, why a name cannot work, if no supported package would help."""
    if name.kind is Kind.UNKNOWN:
        return "unknown-name", f"no LangChain release from 0.0.240 on has {name}; {_suggestion(name)}"
    if name.kind not in (Kind.INTEGRATION, Kind.NOT_IMPLEMENTED):
        return None
    owner = owner_of(name.location)
    if owner is None:
        return "removed-name", f"{name} was removed from LangChain, and langchain-compat lacks it; replace it"
    if paths.package_of(owner.module) == CLASSIC and not is_installed(CLASSIC):
        fix = "replace it, or run: pip install langchain-classic"
        return "not-implemented", f"langchain-compat does not implement {name}; {fix}"
    return None


def _suggestion(name: Name) -> str:
    if homes := [symbol.origin for symbol in paths.symbols_named(name.name) if is_langchain(symbol.origin)]:
        return f"import it from {homes[0]}"
    known = [*paths.names_in(name.module), *paths.submodules(name.module)] if is_module(name.module) else []
    close = difflib.get_close_matches(name.name, known, n=1, cutoff=0.8)
    return f"did you mean {close[0]}?" if close else "correct or replace it"
