"""Turns the new code of one cell into edits: indented and spaced, with its markers filled in and no comment lost."""

from __future__ import annotations

import ast
import contextlib
import io
import itertools
import re
import tokenize
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from langchain_compat._commands.export.code import TAB
from langchain_compat._commands.migrate.cells import Cell, Edit
from langchain_compat._commands.migrate.usage import Usage

_MARKER = re.compile("\0(\\d+)\0+")
BELOW = "\2"  # Starts a line that follows its statement.
ABOVE = "\1"  # Starts a text that goes above a statement's comments, which speak of that statement.


class CellEdits:
    def __init__(self, usage: Usage, cell: Cell, quoted: list[Any]) -> None:
        self.usage, self._cell, self._quoted = usage, cell, quoted
        self.before: dict[ast.stmt, list[str]] = defaultdict(list)
        self._replacements: dict[ast.AST, str] = {}
        self._inside: dict[ast.AST, list[Any]] = defaultdict(list)
        self._comments: dict[ast.stmt, list[str]] = defaultdict(list)
        self._spaced: set[int] = set()
        """The last lines of statements that became functions, and have their blank lines below them."""

    def replace(self, node: ast.AST, text: str) -> None:
        if node not in self._replacements:
            for parent, _ in self.usage.ancestors(node):
                self._inside[parent].append(node)
        self._replacements[node] = text

    def edits(self) -> list[Edit]:
        outermost = self._outermost(self._cell.tree)
        for statement in (it for it in outermost if isinstance(it, ast.stmt)):
            self.before[statement].append(self._replacements[statement])
        edits = [self._cell.replace(it, self._filled(it)) for it in outermost if isinstance(it, ast.expr)]
        blocks = {it: [self._fill(text, it) for text in texts] for it, texts in self.before.items()}
        for node in outermost:
            statement = next(it for it in (node, *dict(self.usage.ancestors(node))) if isinstance(it, ast.stmt))
            new = "\n".join([*blocks.get(statement, ()), "" if node is statement else self._filled(node)])
            if lost := [it for it in self._comments_in(node) if it not in new]:
                blocks[statement] = [*lost, *blocks.get(statement, ())]
        return [*edits, *(edit for it in sorted(blocks, key=self._cell.span) for edit in self._placed(it, blocks[it]))]

    def _outermost(self, top: ast.AST) -> list[Any]:
        def is_covered(node: ast.AST) -> bool:
            above = itertools.takewhile(lambda pair: pair[0] is not top, self.usage.ancestors(node))
            return any(parent in self._replacements for parent, _ in above)

        return [node for node in self._inside[top] if not is_covered(node)]

    def _filled(self, node: ast.expr) -> str:
        if node in self._replacements:
            return self._fill(self._replacements[node], node)
        pieces, (at, end) = [], self._cell.span(node)
        for inner in sorted(self._outermost(node), key=self._cell.span):
            pieces += [self._cell.text[at : self._cell.span(inner)[0]], self._filled(inner)]
            at = self._cell.span(inner)[1]
        return "".join(pieces) + self._cell.text[at:end]

    def _fill(self, text: str, near: ast.expr | ast.stmt) -> str:
        margin = self._margin(near)
        if "\t" in margin:
            text = re.sub(f"(?m)^({TAB})+", lambda match: "\t" * (len(match[0]) // len(TAB)), text)
        text = re.sub(r"\n(?!\n)", f"\n{margin}", text).replace("\n", self._cell.newline)
        return _MARKER.sub(lambda match: self._filled(self._quoted[int(match[1])]), text)

    def _margin(self, node: ast.expr | ast.stmt) -> str:
        return margin_of(self._cell.text[self._cell.offset(node.lineno) : self._cell.span(node)[0]])

    def _comments_in(self, node: ast.expr | ast.stmt) -> list[str]:
        source = self._cell.source(node) + ((isinstance(node, ast.stmt) and rest_of_line(self._cell, node)) or "")
        found = []
        with contextlib.suppress(tokenize.TokenError):
            tokens = tokenize.generate_tokens(io.StringIO(f"({source}\n)", None).readline) if "#" in source else ()
            found += [token.string for token in tokens if token.type == tokenize.COMMENT]
        return found

    def _placed(self, statement: ast.stmt, texts: list[str]) -> Iterator[Edit]:
        """Put lines before a statement, or in its place, with the blank lines that functions want around them."""
        cell, margin = self._cell, self._margin(statement)
        line = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
        first = line
        while first > 1 and self._line(first - 1).startswith(margin + "#") and not self._ends_a_statement(first - 1):
            first -= 1
        for text in (text for text in texts if text.startswith(BELOW)):
            below = cell.offset((statement.end_lineno or line) + 1)
            is_ended = cell.text[:below].endswith(("\n", "\r"))  # The last line of a cell is not.
            yield cell.insert(below, text[1:] + cell.newline if is_ended else cell.newline + text[1:])
        texts = [text for text in texts if not text.startswith(BELOW)]
        imports = list(itertools.takewhile(_is_import, texts))
        above = [text[1:] for text in texts if text.startswith(ABOVE)]
        own = [text for text in texts[len(imports) :] if not text.startswith(ABOVE)]
        gap = 1 if margin else 2
        if above:
            wanted = gap if is_function(above[-1]) or isinstance(statement, _DEFINITIONS) else 1
            text = self._block([*imports, *above], margin, first) + cell.newline * wanted
            yield cell.insert(cell.offset(first), text)
        if not (own := list(filter(None, own if above else [*imports, *own]))):
            if statement in self._replacements:
                yield Edit(cell, cell.offset(line), cell.offset((statement.end_lineno or line) + 1), "")
            return
        text, end = self._block(own, margin, None if above or first < line else line), cell.offset(line)
        if statement in self._replacements:
            last = statement.end_lineno or line
            following = [self._line(last + number) for number in range(1, gap + 1)]
            blank = len(list(itertools.takewhile(lambda it: not it.strip(), following)))
            end, text = cell.offset(last + 1), text + cell.newline * (gap - blank) * is_function(own[-1])
            self._spaced.update([last] * is_function(own[-1]))
        elif is_function(own[-1]):
            text += cell.newline * gap
        yield Edit(cell, cell.offset(line), end, text)

    def _block(self, texts: list[str], margin: str, line: int | None) -> str:
        gap, newline, pieces = 1 if margin else 2, self._cell.newline, []
        if line and line > 1 and not margin and texts[0][:1].isupper() and self._line(line - 1).strip():
            pieces.append(newline)  # Before the first constant.
        elif line and is_function(texts[0]):
            earlier = [self._line(number) for number in range(line - 1, max(line - 1 - gap, 0), -1)]
            blank = len(list(itertools.takewhile(lambda it: not it.strip(), earlier)))
            opens = blank == len(earlier) or earlier[0].rstrip().endswith(":") or line - 1 - blank in self._spaced
            pieces.append("" if opens else newline * (gap - blank))
        for previous, text in itertools.pairwise(["#", *texts]):
            ends_group = not _is_import(text) or previous[:14] != "from langchain" == text[:14]
            pieces.append(newline * (_is_import(previous) and ends_group and not is_function(text)))
            apart = not previous.startswith("#") and (is_function(previous) or is_function(text))
            pieces.append(newline * gap * apart + margin + text + newline)
        return "".join(pieces)

    def _line(self, number: int) -> str:
        return self._cell.line(number)

    def _ends_a_statement(self, number: int) -> bool:
        """A line that begins with `#` may be the last of a long string."""
        return self._line(number).rstrip().rstrip(")").endswith(('"""', "'''")) or number in self._cell.magic_lines


_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def _is_import(text: str) -> bool:
    return text.startswith(("from ", "import "))


def is_function(text: str) -> bool:
    return text.startswith(("def ", "async def ", "class ", "@"))


def margin_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def rest_of_line(cell: Cell, statement: ast.stmt) -> str | None:
    """What follows a statement on its line. None if that is more than a comment."""
    rest = cell.text[cell.span(statement)[1] : cell.offset((statement.end_lineno or 0) + 1)]
    return rest if rest.strip()[:1] in ("", "#") else None
