"""All the files of a project as one syntax forest, and the imports that lead from one to another."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from langchain_compat._commands.migrate.lcel.variables import Variables
from langchain_compat._commands.migrate.usage import Binding, Import, Usage

Node = TypeVar("Node", bound=ast.AST)
Item = TypeVar("Item")
# With these, a program runs files that it does not import.
_LOADERS = """Page __import__ exec exec_module from_file import_module import_string load_module mount_chainlit
    navigation run_module run_path switch_page""".split()


class Files:
    def __init__(self, usages: Iterable[Usage]) -> None:
        self.usages = list(usages)
        self.parents: dict[ast.AST, ast.AST] = {}
        self._roots: dict[ast.AST, Usage] = {}
        self._variables = {usage: Variables(usage) for usage in self.usages}
        self._paths = {usage: usage.source.path.absolute() for usage in self.usages}
        self._modules: dict[str, list[tuple[Path, Usage]]] = defaultdict(list)
        self._found: dict[tuple[Path, str], list[Usage]] = {}
        self._programs: dict[Usage, set[Usage]] = {}
        self._sessions: dict[Usage, set[Usage]] = {}
        for usage, path in self._paths.items():
            self.parents |= usage.parents
            self._roots |= {cell.tree: usage for cell in usage.source.cells}
            module = path.parent if path.stem == "__init__" else path.with_suffix("")
            if not usage.source.is_notebook:
                self._modules[module.name].append((module, usage))

    def all(self, kind: type[Node]) -> Iterator[Node]:
        return (node for usage in self.usages for node in usage.all(kind))

    def usage(self, binding: Binding) -> Usage:
        node = binding.statement if isinstance(binding, Import) else binding
        while node not in self._roots:
            node = self.parents[node]
        return self._roots[node]

    def variables(self, node: ast.AST) -> Variables:
        return self._variables[self.usage(node)]

    def enclosing(self, node: ast.AST, kind: type[Node]) -> Node | None:
        return next((parent for parent, _ in self.usage(node).ancestors(node) if isinstance(parent, kind)), None)

    def block_of(self, statement: ast.stmt) -> list[ast.stmt]:
        blocks = (getattr(self.parents[statement], field, []) for field in ("body", "orelse", "finalbody"))
        return next(it for it in blocks if statement in it)

    def modules(self, importer: Usage, dotted: str) -> list[Usage]:
        """The files that an import may mean: the one beside or above the importer, or else any whose path ends so."""
        key = self._paths[importer].parent, dotted
        if key not in self._found:
            self._found[key] = self._search(*key)
        return self._found[key]

    def programs_with(self, usage: Usage) -> set[Usage]:
        """The files that may run in one process with this one: those that import it, and all that they import."""
        if usage not in self._programs:
            imports, importers = self._graph
            self._programs[usage] = reachable(reachable({usage}, importers), imports)
        return self._programs[usage]

    def sessions_with(self, usage: Usage) -> set[Usage]:
        """The files that may share a web app's session with this one. Streamlit runs those in `pages` by itself."""
        if usage not in self._sessions:
            folders = {self._paths[it].parent for it in self.programs_with(usage)}
            homes = {it.parent for it in folders if it.name.lower() == "pages"}
            found = self._sessions[usage] = set(self.usages if self._loads_files else self.programs_with(usage))
            for other, path in self._paths.items():
                is_page = path.parent.name.lower() == "pages" and path.parent.parent in folders | homes
                if is_page or path.parent in homes:
                    found |= self.programs_with(other)
        return self._sessions[usage]

    def has_package(self, name: str) -> bool:
        return any(name == path.stem or name in path.parts for path in self._paths.values())

    def is_imported(self, usage: Usage) -> bool:
        return bool(self._graph[1][usage])

    def exported(self, module: Usage, name: str, seen: frozenset[Usage] = frozenset()) -> list[Binding]:
        """What `from module import name` may give."""
        return [*module.globals_named(name), *self.starred(module, name, seen)]

    def starred(self, usage: Usage, name: str, seen: frozenset[Usage] = frozenset()) -> list[Binding]:
        modules = (module for star in usage.stars for module in self.modules(usage, star.module) if module not in seen)
        return [binding for module in modules for binding in self.exported(module, name, seen | {usage})]

    @cached_property
    def _loads_files(self) -> bool:
        return any(word in usage.loads or word in usage.attributes for usage in self.usages for word in _LOADERS)

    @cached_property
    def _graph(self) -> tuple[dict[Usage, set[Usage]], dict[Usage, set[Usage]]]:
        imports: dict[Usage, set[Usage]] = defaultdict(set)
        importers: dict[Usage, set[Usage]] = defaultdict(set)
        for usage in self.usages:
            for dotted in {name for it in usage.imports for name in (it.module, it.dotted)}:
                for module in self.modules(usage, dotted):
                    imports[usage].add(module)
                    importers[module].add(usage)
        return imports, importers

    def _search(self, folder: Path, dotted: str) -> list[Usage]:
        parts = tuple(filter(None, dotted.split(".")))
        if level := len(dotted) - len(dotted.lstrip(".")):
            wanted = (folder, *folder.parents)[:level][-1].joinpath(*parts)
            return [usage for path, usage in self._modules[wanted.name] if path == wanted]
        alike = [(path, usage) for path, usage in self._modules[parts[-1]] if path.parts[-len(parts) :] == parts]
        for base in (folder, *folder.parents) if len(alike) > 1 else ():
            if near := [usage for path, usage in alike if path == base.joinpath(*parts)]:
                return near
        return [usage for _, usage in alike]


def reachable(start: set[Item], edges: dict[Item, set[Item]]) -> set[Item]:
    found, newest = set(start), start
    while newest := {it for item in newest for it in edges[item]} - found:
        found |= newest
    return found
