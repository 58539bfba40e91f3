"""Editing import statements. Only the words that must change do, unless one statement has to become several."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from langchain_compat._commands.migrate.cells import Cell, Edit

_WIDTH = 100
_FROM = re.compile(r"from[\s\\]+(.+?)[\s\\]+import\b", re.DOTALL)
_COMMENT = re.compile(r"[ \t]*#[^\r\n]*")
_PRAGMA = re.compile(r"[ \t]*#\s*(noqa|type:|pylint:|pyright:)[^\r\n]*")


class Clause(NamedTuple):
    """`from module import name as local`, or without a module `import name as local`."""

    module: str | None
    name: str
    local: str | None = None

    def __str__(self) -> str:
        return f"{self.name} as {self.local}" if self.local else self.name


def rewrite_imports(
    cell: Cell,
    statements: Sequence[ast.Import | ast.ImportFrom],
    changes: Mapping[ast.alias, Sequence[Clause]],
    *,
    merge: bool,
) -> Iterator[Edit]:
    """With `merge`, statements that follow one another with no comment become one for each module, in order,
    if any of them changes.
    """
    runs: list[list[ast.ImportFrom]] = []
    for statement in sorted(statements, key=cell.span):
        if not (merge and isinstance(statement, ast.ImportFrom) and _is_plain(cell, statement)):
            yield from _rewrite(cell, statement, changes)
        elif runs and (runs[-1][-1].end_lineno, runs[-1][-1].col_offset) == (
            statement.lineno - 1,
            statement.col_offset,
        ):
            runs[-1].append(statement)
        else:
            runs.append([statement])
    for run in runs:
        before = {alias: Clause(it.module, alias.name, alias.asname) for it in run for alias in it.names}
        after = [clause for alias, old in before.items() for clause in changes.get(alias, [old])]
        if after == list(before.values()):  # Their order is the user's affair, or that of an earlier pass.
            continue
        clauses = dict.fromkeys(after)
        if len({it.local or it.name for it in clauses}) < len(clauses):  # The last import of a name wins.
            yield from (edit for statement in run for edit in _rewrite(cell, statement, changes))
            continue
        indent = indent_of(cell, run[0]) or ""
        lines = list(_merged(clauses, indent)) or ["pass"] * (bool(indent) and _is_among_imports(cell, run[0]))
        end = cell.offset((run[-1].end_lineno or 0) + 1)
        yield Edit(cell, cell.offset(run[0].lineno), end, "".join(indent + line + cell.newline for line in lines))


def _is_among_imports(cell: Cell, statement: ast.stmt) -> bool:
    """Whether its block has nothing but imports, and so may end up empty."""
    blocks = (getattr(node, field, ()) for node in ast.walk(cell.tree) for field in ("body", "orelse", "finalbody"))
    block = next(it for it in blocks if isinstance(it, list) and statement in it)
    return all(isinstance(it, ast.Import | ast.ImportFrom) for it in block)


def _is_plain(cell: Cell, statement: ast.ImportFrom) -> bool:
    text = cell.text[cell.offset(statement.lineno) : cell.offset((statement.end_lineno or 0) + 1)]
    return indent_of(cell, statement) is not None and not re.search("[#;*]", text)


def _merged(clauses: Iterable[Clause], indent: str) -> Iterator[str]:
    modules = defaultdict(list)
    for clause in sorted(
        clauses, key=lambda it: (it.module or "", not it.name.isupper(), it.name[0].islower(), it.name.lower())
    ):
        modules[clause.module].append(str(clause))
    for module, names in modules.items():
        line = (f"from {module} import " if module else "import ") + ", ".join(names)
        if len(indent + line) <= _WIDTH or not module:
            yield line
        else:
            yield from (f"from {module} import (", *(f"    {name}," for name in names), ")")


def _rewrite(
    cell: Cell, statement: ast.Import | ast.ImportFrom, changes: Mapping[ast.alias, Sequence[Clause]]
) -> list[Edit]:
    module = statement.module if isinstance(statement, ast.ImportFrom) else None
    old = {alias: Clause(module, alias.name, alias.asname) for alias in statement.names}
    groups: dict[str | None, list[tuple[ast.alias, Clause]]] = defaultdict(list)
    for alias in statement.names:
        for clause in changes.get(alias, [old[alias]]):
            groups[clause.module].append((alias, clause))
    if not groups:
        return [_removal(cell, statement)]
    (first, members), *others = groups.items()
    if others or len(members) != len(old) or (first is None) != (module is None):
        return [cell.replace(statement, _separator(cell, statement).join(_split(cell, statement, groups)))]
    edits = [cell.replace(alias, str(clause)) for alias, clause in members if clause[1:] != old[alias][1:]]
    if first and first != module and (header := _FROM.match(cell.text, cell.span(statement)[0])):
        edits.append(Edit(cell, *header.span(1), first))
    return edits


def _removal(cell: Cell, statement: ast.stmt) -> Edit:
    """Take out a statement's lines, but keep its comments."""
    start, end = cell.offset(statement.lineno), cell.offset((statement.end_lineno or 0) + 1)
    rest = cell.text[cell.span(statement)[1] : end].strip()
    if statement.col_offset or rest[:1] not in ("", "#"):
        return cell.replace(statement, "pass")
    comments = (it.strip() for it in _COMMENT.findall(cell.text, start, end) if not _PRAGMA.match(it))
    return Edit(cell, start, end, "".join(comment + cell.newline for comment in comments))


def insert_before(cell: Cell, statement: ast.stmt, lines: Sequence[str]) -> Edit:
    """Put statements before one at the top level."""
    if statement.col_offset:
        return cell.insert(cell.span(statement)[0], "".join(f"{line}; " for line in lines if line))
    top = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
    return cell.insert(cell.offset(top), "".join(line + cell.newline for line in lines))


def indent_of(cell: Cell, statement: ast.stmt) -> str | None:
    """None if the statement does not begin its line, as after `;` or `if x:`."""
    line = cell.offset(statement.lineno)
    before = cell.text[line : cell.span(statement)[0]]
    continued = cell.text.endswith("\\" + cell.newline, 0, line)
    return None if before.strip() or continued else before


def _separator(cell: Cell, statement: ast.stmt) -> str:
    indent = indent_of(cell, statement)
    if indent is None:
        return "; "
    # A `noqa` spoke for all the names, so each new line needs it.
    pragma = _PRAGMA.match(cell.text, cell.span(statement)[1])
    return (pragma[0] if pragma else "") + cell.newline + indent


def _split(
    cell: Cell, statement: ast.Import | ast.ImportFrom, groups: Mapping[str | None, list[tuple[ast.alias, Clause]]]
) -> Iterator[str]:
    source, indent = cell.source(statement), indent_of(cell, statement) or ""
    tall = source.endswith(")") and statement.lineno != statement.end_lineno
    inner = indent + ("\t" if "\t" in indent else "    ")
    opening, above, beside = _comments(cell, statement)
    kept = {alias for members in groups.values() for alias, _ in members}
    for alias in (it for it in statement.names if it not in kept):  # Its comments outlive a name that goes.
        above[None] += filter(None, [*above.pop(alias, ()), beside.pop(alias, "").strip()])
    for number, (module, members) in enumerate(groups.items(), 1):
        start = f"from {module} import " if module else "import "
        if not (tall and module):
            yield start + ", ".join(dict.fromkeys(str(clause) for _, clause in members))
            continue
        lines = [f"{start}({opening if number == 1 or _PRAGMA.match(opening) else ''}"]
        for alias, clause in members:
            lines += [
                *(inner + comment for comment in above.pop(alias, ())),
                f"{inner}{clause},{beside.pop(alias, '')}",
            ]
        lines += [inner + comment for comment in above[None]] if number == len(groups) else []
        yield cell.newline.join([*lines, f"{indent})"])


def _comments(
    cell: Cell, statement: ast.Import | ast.ImportFrom
) -> tuple[str, dict[ast.alias | None, list[str]], dict[ast.alias, str]]:
    """The comment after the bracket, those above each name (or above the closing bracket), and those beside each."""
    opening = ""
    above: dict[ast.alias | None, list[str]] = defaultdict(list)
    beside: dict[ast.alias, str] = defaultdict(str)
    starts = [(cell.span(alias)[0], alias) for alias in statement.names]
    for comment in _COMMENT.finditer(cell.text, *cell.span(statement)):  # An import holds no strings.
        earlier = [alias for start, alias in starts if start < comment.start()]
        if cell.text[comment.start() - 1] in "\r\n":
            above[next(iter(statement.names[len(earlier) :]), None)].append(comment[0].lstrip())
        elif earlier:
            beside[earlier[-1]] += comment[0]
        else:
            opening = comment[0]
    return opening, above, beside
