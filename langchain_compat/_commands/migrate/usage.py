"""One walk over a file, and what it lets us ask: what a name is bound to, and where an import is used."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

from langchain_compat._commands.migrate.cells import Cell, Located
from langchain_compat._commands.migrate.findings import Finding, Level, Place
from langchain_compat._commands.migrate.names import Name, is_langchain, resolve
from langchain_compat._commands.migrate.sources import Source
from langchain_compat_mapping import paths

Node = TypeVar("Node", bound=ast.AST)
Function = ast.FunctionDef | ast.AsyncFunctionDef
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_LEAVES = frozenset(
    """arg asname attr conversion ctx id is_async is_lazy kwd_attrs level module name op ops rest simple str
    type_comment type_ignores""".split()
)
_CATCHES_IMPORTS = {"ImportError", "ModuleNotFoundError"}


@dataclass(eq=False)
class Import:
    """One name that an import statement binds. A star import is one of these, and so is each name used from it."""

    statement: ast.Import | ast.ImportFrom
    alias: ast.alias
    module: str
    name: str | None
    local: str
    uses: list[ast.Name] = field(default_factory=list)

    @property
    def dotted(self) -> str:
        """What the local name stands for: `import a.b` binds `a`."""
        if self.name:
            return self.module + "." * (not self.module.endswith(".")) + self.name
        return self.module if self.alias.asname else self.local


Binding = Import | ast.AST
"""An import, an assigned value, a definition or a parameter; or else the target itself, whose value is unknown."""


class Usage:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.parents: dict[ast.AST, ast.AST] = {}
        self._nodes: dict[type, list[Any]] = defaultdict(list)
        self._cells: dict[ast.AST, Cell] = {cell.tree: cell for cell in source.cells}
        self._stores: dict[str, list[tuple[ast.AST, Binding]]] = defaultdict(list)
        self._scoped: dict[str, dict[ast.AST | None, list[Binding]]] = {}
        self._walk()
        self.loads: dict[str, list[ast.Name]] = defaultdict(list)
        self.attributes: dict[str, list[ast.Attribute]] = defaultdict(list)
        self._index_names()
        self.imports = list(self._read_imports())
        self.stars = [imported for imported in self.imports if imported.name == "*"]
        self._imported = {imported.local for imported in self.imports}
        for imported in self.imports:
            self._stores[imported.local].append((imported.statement, imported))
        for local in {it.local for it in self.imports if it.module.startswith(("langchain", "openai", "pydantic"))}:
            for node in self.loads.get(local, ()):
                for imported in self.imports_of(node):
                    imported.uses.append(node)

    def all(self, kind: type[Node]) -> list[Node]:
        """Every node of a kind, outermost first."""
        return self._nodes[kind]

    def ancestors(self, node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
        """Each enclosing node, innermost first, with its child on the way there."""
        while (parent := self.parents.get(node)) is not None:
            yield parent, node
            node = parent

    def cell(self, node: ast.AST) -> Cell:
        return next(self._cells[parent] for parent, _ in self.ancestors(node) if parent in self._cells)

    def place(self, node: Located) -> Place:
        return Place(str(self.source.path), self.cell(node).number, node.lineno)

    def finding(self, node: Located, level: Level, code: str, message: str) -> Finding:
        return Finding(self.place(node), level, code, message)

    def bindings(self, node: ast.Name) -> list[Binding]:
        """Everything that is ever assigned to a name in the scope where it is found."""
        if node.id not in self._stores:
            return []
        table = self._by_scope(node.id)
        for depth, scope in enumerate(self.scopes(node) if len(table) > (None in table) else ()):
            if scope in table and not (depth and isinstance(scope, ast.ClassDef)):
                return table[scope]
        return table.get(None, [])

    def globals_named(self, name: str) -> list[Binding]:
        return self._by_scope(name).get(None, []) if name in self._stores else []

    def global_names(self) -> Iterator[str]:
        return filter(self.globals_named, self._stores)

    def imports_named(self, name: str) -> list[Import]:
        return [binding for _, binding in self._stores.get(name, ()) if isinstance(binding, Import)]

    def imports_of(self, node: ast.Name) -> list[Import]:
        bindings = self.bindings(node) if node.id in self._imported else ()
        return [binding for binding in bindings if isinstance(binding, Import)]

    def dotted(self, node: ast.AST) -> list[str]:
        """Spell an expression such as `lc.llms.OpenAI` in full, once for each import that it may start from."""
        tail = ""
        while isinstance(node, ast.Attribute):
            tail = f".{node.attr}{tail}"
            node = node.value
        if not isinstance(node, ast.Name) or node.id not in self._imported:
            return []
        return list(dict.fromkeys(imported.dotted + tail for imported in self.imports_of(node)))

    def names(self, node: ast.AST) -> list[Name]:
        return [name for dotted in self.dotted(node) if (name := resolve(dotted))]

    def whole(self, node: ast.expr) -> ast.expr:
        """From `a`, the whole of `a.b.c`."""
        parent = self.parents[node]
        return self.whole(parent) if isinstance(parent, ast.Attribute) else node

    def references(self, imported: Import) -> Iterator[tuple[ast.expr, Name]]:
        """Each expression that names something of LangChain's through an import."""
        for use in imported.uses:
            chain: list[ast.expr] = [use]
            dotted = imported.dotted
            while isinstance(parent := self.parents[chain[-1]], ast.Attribute):
                chain.append(parent)
                dotted += f".{parent.attr}"
            if (name := resolve(dotted)) and len(name.rest) < len(chain):
                yield chain[-1 - len(name.rest)], name

    def call_of(self, node: ast.AST) -> ast.Call | None:
        parent = self.parents.get(node)
        return parent if isinstance(parent, ast.Call) and parent.func is node else None

    def constant(self, node: ast.expr) -> object:
        """The value of a literal, or of a name that is only ever given one. `...` if it is not known."""
        values: list[Any] = self.bindings(node) if isinstance(node, ast.Name) else [node]
        return values[0].value if len(values) == 1 and isinstance(values[0], ast.Constant) else ...

    def is_guarded(self, node: ast.AST) -> bool:
        """Whether the program expects that an import may fail."""
        for parent, child in self.ancestors(node):
            if isinstance(parent, _SCOPES):
                break
            if isinstance(parent, ast.Try) and child in parent.body:
                caught = (name for it in parent.handlers if it.type for name in ast.walk(it.type))
                if any(isinstance(name, ast.Name) and name.id in _CATCHES_IMPORTS for name in caught):
                    return True
        return False

    def in_annotation(self, node: ast.AST) -> bool:
        types = ("annotation", "returns")
        return any(child is getattr(parent, it, None) for parent, child in self.ancestors(node) for it in types)

    def binds(self, name: str) -> bool:
        return name in self._stores

    def is_taken(self, name: str) -> bool:
        return self.binds(name) or name in self.loads

    def _walk(self) -> None:
        """`ast.walk` with parents, at a third of its cost: most of a scan's time is spent here."""
        queue: list[Any] = list(self._cells)
        parents, nodes = self.parents, self._nodes
        for node in queue:
            kind: type = type(node)
            nodes[kind].append(node)
            for name in _branches(kind):
                value = getattr(node, name)
                if type(value) is list:
                    for child in value:
                        if child is not None:
                            parents[child] = node
                            queue.append(child)
                elif value is not None:
                    parents[value] = node
                    queue.append(value)

    def _index_names(self) -> None:
        for name in self.all(ast.Name):
            if isinstance(name.ctx, ast.Load):
                self.loads[name.id].append(name)
            else:
                self._stores[name.id].append((name, self.assigned_to(name)))
        for attribute in self.all(ast.Attribute):
            self.attributes[attribute.attr].append(attribute)
        for parameter in self.all(ast.arg):
            self._stores[parameter.arg].append((parameter, parameter))
        for kind in (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.ExceptHandler, ast.MatchAs):
            for node in self._nodes[kind]:
                self._stores[node.name].append((node, node))

    def assigned_to(self, target: ast.expr) -> ast.expr:
        """The value that a target is given, or the target itself if that cannot be told."""
        parent = self.parents[target]
        if isinstance(parent, ast.Tuple) and (values := self.assigned_to(parent)) is not parent:
            items = values.elts if isinstance(values, ast.Tuple) else []
            if len(items) == len(parent.elts) and not any(type(it) is ast.Starred for it in (*parent.elts, *items)):
                return items[parent.elts.index(target)]
        return (parent.value or target) if isinstance(parent, ast.Assign | ast.AnnAssign | ast.NamedExpr) else target

    def _read_imports(self) -> Iterator[Import]:
        for alias in self.all(ast.alias):
            statement = self.parents[alias]
            if isinstance(statement, ast.Import):
                yield Import(statement, alias, alias.name, None, alias.asname or paths.package_of(alias.name))
            elif isinstance(statement, ast.ImportFrom):
                module = "." * statement.level + (statement.module or "")
                yield Import(statement, alias, module, alias.name, alias.asname or alias.name)
                if alias.name == "*" and is_langchain(module):
                    used = sorted(self.loads.keys() & paths.names_in(module, starred=True))
                    yield from (Import(statement, alias, module, name, name) for name in used)

    def scopes(self, node: ast.AST) -> Iterator[ast.AST]:
        """A definition's decorators, bases and defaults belong to the scope around it."""
        for parent, child in self.ancestors(node):
            if isinstance(parent, _SCOPES) and (
                isinstance(child, ast.stmt) or child is parent.body or isinstance(node, ast.arg)
            ):
                yield parent

    def _by_scope(self, name: str) -> dict[ast.AST | None, list[Binding]]:
        if name in self._scoped:
            return self._scoped[name]
        table = self._scoped[name] = {}
        shared = {next(self.scopes(node), None) for node in self.all(ast.Global) if name in node.names}
        seen = set()
        for node, binding in self._stores.get(name, ()):
            scope = next(self.scopes(node), None)
            if isinstance(binding, Import) and binding.name:  # A notebook may repeat an import in every cell.
                if (scope, binding.dotted) in seen:
                    continue
                seen.add((scope, binding.dotted))
            table.setdefault(None if scope in shared else scope, []).append(binding)
        for declaration in self.all(ast.Nonlocal):
            for bindings in table.values() if name in declaration.names else ():
                bindings.append(declaration)
        return table


@cache
def _branches(kind: type[ast.AST]) -> tuple[str, ...]:
    """The fields of a kind of node that hold other nodes, apart from operators."""
    if kind in (ast.Constant, ast.Global, ast.Nonlocal, ast.MatchSingleton):
        return ()
    named = kind.__name__ == "TypeAlias"  # Its `name` alone is a node.
    return tuple(name for name in kind._fields if name not in _LEAVES or (named and name == "name"))


def last_word(node: ast.AST) -> str:
    """`c` of `a.b.c`, of `a["c"]`, and of `c`."""
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
        return str(node.slice.value)
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def keywords_of(call: ast.Call) -> dict[str, ast.keyword]:
    """Unpacked keywords are listed as `**`."""
    return {keyword.arg or "**": keyword for keyword in call.keywords}
