"""New code in an old file. A draft holds what one rewrite would do; only the drafts that are accepted become edits.

New code quotes the user's expressions by a marker, which is filled in last. So rewrites can nest in any order.
"""

from __future__ import annotations

import ast
import itertools
import keyword
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from textwrap import dedent
from typing import Any

from langchain_compat._commands.export.code import TAB, Code, Piped, flat, laid_out
from langchain_compat._commands.migrate.cells import Cell, Edit, parse
from langchain_compat._commands.migrate.findings import Finding, Level
from langchain_compat._commands.migrate.lcel.files import Files
from langchain_compat._commands.migrate.lcel.placing import (
    ABOVE,
    BELOW,
    CellEdits,
    is_function,
    margin_of,
    rest_of_line,
)
from langchain_compat._commands.migrate.names import is_langchain
from langchain_compat._commands.migrate.statements import indent_of
from langchain_compat._commands.migrate.usage import Import, Usage

_ATOMS = (ast.Name, ast.Attribute, ast.Call, ast.Subscript, ast.Constant, ast.List, ast.Dict, ast.JoinedStr)
_SOMETIMES = (ast.Lambda, ast.IfExp, ast.BoolOp, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class StaysError(Exception):
    """Why a chain must be left as it is, and the place that shows it."""

    def __init__(self, node: Any, reason: str) -> None:
        super().__init__(reason)
        self.node = node.alias if isinstance(node, Import) else node


class Editor:
    """What the drafts of a project share: the new names, and the markers."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self.order = itertools.count()
        self._quoted: dict[ast.AST, int] = {}
        self._names: set[tuple[Usage, ast.AST | None, str]] = set()
        self._shared: dict[tuple[Usage, str], str] = {}

    def quote(self, node: ast.expr, *, operand: bool = False) -> str:
        """The user's expression, for use in new code. An `operand` is safe next to `.` or `|`."""
        if isinstance(node, ast.Name):
            return node.id
        source = self.files.usage(node).cell(node).source(node)
        number = self._quoted.setdefault(node, len(self._quoted))
        marker = f"\0{number}\0".ljust(len(source.splitlines()[0]), "\0")
        loose = (operand and not isinstance(node, _ATOMS)) or isinstance(node, ast.NamedExpr | ast.Yield)
        return f"({marker})" if loose or not _stands_alone(source) else marker

    def fresh(self, near: ast.AST, wish: str, *, top: bool = False) -> str:
        usage = self.files.usage(near)
        scope = None if top else self.files.variables(near).scope(near)
        names = (name for name in spellings(wish) if not usage.is_taken(name))
        name = next(it for it in names if self._names.isdisjoint([(usage, scope, it), (usage, None, it)]))
        self._names.add((usage, scope, name))
        return name

    def shared(self, near: ast.AST, wish: str, content: str) -> str:
        """The name of a constant or function that a file gets once."""
        key = self.files.usage(near), content
        if key not in self._shared:
            self._shared[key] = self.fresh(near, wish, top=True)
        return self._shared[key]

    def edits(self, drafts: Sequence[Draft]) -> dict[Usage, list[Edit]]:
        quoted = list(self._quoted)
        cells: dict[Cell, CellEdits] = {}
        for draft in drafts:
            for node, text in draft.replacements.items():
                usage = self.files.usage(node)
                cells.setdefault(usage.cell(node), CellEdits(usage, usage.cell(node), quoted)).replace(node, text)
        for node, text in self._insertions(drafts):
            usage = self.files.usage(node)
            cells.setdefault(usage.cell(node), CellEdits(usage, usage.cell(node), quoted)).before[node].append(text)
        found: dict[Usage, list[Edit]] = defaultdict(list)
        for cell in cells.values():
            found[cell.usage] += cell.edits()
        return found

    def _insertions(self, drafts: Sequence[Draft]) -> Iterator[tuple[ast.stmt, str]]:
        """Imports, then definitions, each before the first that needs it; then the statements of each rewrite."""
        imports: dict[ast.stmt, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for (module, name), statement in self._earliest([it for draft in drafts for it in draft.imports]):
            imports[_import_anchor(self.files.usage(statement), statement, module)][module].add(name)
        for anchor, modules in imports.items():
            for module in sorted(modules, key=lambda it: (is_langchain(it), modules[it] != {it}, it)):
                below = BELOW * (_is_standard(anchor) and not is_langchain(module))
                if module in modules[module]:
                    yield anchor, f"{below}import {module}"
                if names := ", ".join(sorted(modules[module] - {module})):
                    yield anchor, f"{below}from {module} import {names}"
        definitions = self._earliest([it for draft in drafts for it in draft.definitions])
        for text, statement in sorted(definitions, key=lambda pair: is_function(pair[0])):
            yield _after_imports(self.files.usage(statement), statement), ABOVE + text
        yield from ((statement, text) for _, statement, text in sorted(it for draft in drafts for it in draft.steps))

    def _earliest(self, needs: list[tuple[Any, ast.AST]]) -> Iterator[tuple[Any, ast.stmt]]:
        first: dict[tuple[Usage, Any], ast.stmt] = {}
        for what, node in sorted(
            needs, key=lambda need: self.files.variables(need[1]).start(_top(self.files, need[1]))
        ):
            first.setdefault((self.files.usage(node), what), _top(self.files, node))
        return ((what, statement) for (_, what), statement in first.items())


class Draft:
    def __init__(self, editor: Editor) -> None:
        self.editor, self._files = editor, editor.files
        self.replacements: dict[Any, str] = {}
        self.imports: list[tuple[tuple[str, str], ast.AST]] = []
        self.definitions: list[tuple[str, ast.AST]] = []
        self.steps: list[tuple[tuple[Any, ...], ast.stmt, str]] = []
        self.notes: list[Finding] = []
        self.names: set[str] = set()
        """Those that the new code takes from around it, which no new local may hide."""

    def replace(self, node: ast.expr, code: Code) -> None:
        usage = self._files.usage(node)
        cell, parent = usage.cell(node), usage.parents[node]
        if not cell.can_edit(node):
            raise StaysError(node, "it is inside a magic or an f-string, which cannot be edited safely")
        tight = isinstance(parent, ast.Attribute | ast.BinOp | ast.Subscript) or usage.call_of(node)
        if self._files.enclosing(node, ast.JoinedStr):
            text = _inside_f_string(usage, node, flat(code))
        else:
            before = cell.text[cell.offset(node.lineno) : cell.span(node)[0]]
            depth = len(margin_of(before).expandtabs(len(TAB))) // len(TAB)
            text = laid_out(code, depth, len(before.lstrip())).replace("\n" + TAB * depth, "\n")
        self.replacements[node] = f"({text})" if tight and isinstance(code, Piped) and "\n" not in text else text

    def remove(self, statement: ast.Assign) -> None:
        self.replacements[self.statement_of(statement.value)] = ""

    def statement_of(self, node: ast.expr) -> ast.stmt:
        """The statement before which code may go that must run just before an expression does."""
        usage = self._files.usage(node)
        parent = next(it for it, _ in usage.ancestors(node) if isinstance(it, (ast.stmt, *_SOMETIMES)))
        if not isinstance(parent, ast.Assign | ast.AnnAssign | ast.Return | ast.Expr):
            raise StaysError(node, "it is made inside a larger expression; give it a statement of its own")
        cell = usage.cell(node)
        if indent_of(cell, parent) is None or parent.lineno in cell.magic_lines or rest_of_line(cell, parent) is None:
            raise StaysError(node, "it shares its line with other code; give it a line of its own")
        if isinstance(self._files.variables(node).scope(node), ast.ClassDef):
            raise StaysError(node, "it is made in the body of a class, where a function would become a method")
        return parent

    def add_step(self, near: ast.expr, text: str) -> None:
        order = near.end_lineno, near.end_col_offset, next(self.editor.order)  # A call's arguments are made first.
        self.steps.append((order, self.statement_of(near), text))

    def imported(self, near: ast.AST, module: str, name: str) -> str:
        usage, start = self._files.usage(near), self._files.variables(near).start
        self.names.add(name)
        bound = usage.globals_named(name)
        same = [
            it
            for it in usage.imports_named(name)
            if (it.name or it.module) == name and _same_package(it.module, module)
        ]
        if usage.binds(name) and (not same or not all(it in same for it in bound)):
            raise StaysError(near, f"the new code needs {module}.{name}, and this file has its own {name}")
        at_top = (it for it in same if isinstance(usage.parents[it.statement], ast.Module))
        if not any(start(it.statement) < start(near) for it in at_top):
            self.imports.append(((module, name), near))
        return name

    def constant(self, near: ast.AST, wish: str, code: Code) -> str:
        name = self.editor.shared(near, wish, flat(code))
        self.definitions.append((f"{name} = {laid_out(code, 0, len(name) + 3)}", near))
        self.names.add(name)
        return name

    def helper(self, near: ast.AST, source: str) -> str:
        """Define a function at the top level of the file, once."""
        text = dedent(source).strip()
        wish = text.partition("def ")[2].partition("(")[0]
        name = self.editor.shared(near, wish, text)
        self.definitions.append((re.sub(rf"(?<![\w.]){wish}\(", f"{name}(", text), near))
        self.names.add(name)
        return name

    def note(self, node: ast.expr, message: str) -> None:
        self.notes.append(self._files.usage(node).finding(node, Level.NOTE, "differs", message))


def spellings(wish: str) -> Iterator[str]:
    """Valid names for a wish, best first."""
    word = re.sub(r"\W|^(?=\d)|^$", "_", wish, flags=re.ASCII)
    word += "_" * keyword.iskeyword(word)
    return itertools.chain([word], (f"{word}_{number}" for number in itertools.count(2)))


def _stands_alone(source: str) -> bool:
    """An expression that goes over several lines may owe that to the brackets around it."""
    if len(source.splitlines()) == 1:
        return True
    try:
        return len(parse(source).body) == 1
    except SyntaxError:
        return False


def _inside_f_string(usage: Usage, node: ast.expr, text: str) -> str:
    """Before Python 3.12, the code in an f-string can hold neither its quote nor a backslash."""
    cell = usage.cell(node)
    strings = [it for it, _ in usage.ancestors(node) if isinstance(it, ast.JoinedStr)]
    quote = cell.source(strings[-1])[-1]
    text = text.replace('"', "'") if quote == '"' else text
    if len(strings) > 1 or quote in text or "\\" in text or re.match(r"\s*=[^=]", cell.text[cell.span(node)[1] :]):
        raise StaysError(node, "it is called inside an f-string; assign the answer to a variable first")
    return f"({text})" if text.startswith("{") else text


def _same_package(one: str, other: str) -> bool:
    if one in (other, "typing"):
        return True
    return is_langchain(one) and is_langchain(other) and other != "langchain.agents"


def _top(files: Files, node: ast.AST) -> Any:
    return list(files.usage(node).ancestors(node))[-1][1]


def _after_imports(usage: Usage, user: ast.stmt) -> ast.stmt:
    """In a module, constants and helpers follow the imports. In a notebook they go where they are first used."""
    body = usage.cell(user).tree.body
    imports = [index for index in range(body.index(user)) if isinstance(body[index], ast.Import | ast.ImportFrom)]
    if usage.source.is_notebook or not imports or body[imports[-1] + 1].col_offset:
        return user
    return body[imports[-1] + 1]


def _import_anchor(usage: Usage, user: ast.stmt, module: str) -> ast.stmt:
    """LangChain's imports go beside the old ones, and the standard library's after the program's own."""
    earlier = itertools.takewhile(
        lambda it: it is not user, (statement for cell in usage.source.cells for statement in cell.tree.body)
    )
    imports: list[ast.stmt] = [
        it
        for it in earlier
        if isinstance(it, ast.Import | ast.ImportFrom)
        and getattr(it, "module", None) != "__future__"
        and indent_of(usage.cell(it), it) is not None
        and it.lineno not in usage.cell(it).magic_lines
    ]
    old = [it for it in imports if is_langchain(module) and is_langchain(getattr(it, "module", None) or "")]
    old.sort(key=lambda it: getattr(it, "module", "").startswith("langchain_core"))  # Those that move are sorted anew.
    standard = [] if is_langchain(module) else list(itertools.takewhile(_is_standard, imports))[-1:]
    return (old or standard or imports or [user])[0]


def _is_standard(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return False
    module = statement.module if isinstance(statement, ast.ImportFrom) else statement.names[0].name
    return (module or "").partition(".")[0] in sys.stdlib_module_names
