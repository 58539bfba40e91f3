"""Which assignments a variable may have its value from. Scripts and notebooks use one name for many chains."""

from __future__ import annotations

import ast
from bisect import bisect_right
from typing import Any

from langchain_compat._commands.migrate.usage import Binding, Function, Import, Usage

LOOPS = (ast.For, ast.AsyncFor, ast.While, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
Position = tuple[int, int, int]


class Variables:
    """The variables of one file. A notebook is taken to run from top to bottom."""

    def __init__(self, usage: Usage) -> None:
        self._usage = usage
        self._sorted: dict[tuple[int, object], tuple[list[Position], list[Binding], list[Binding]]] = {}

    def reaching(self, read: ast.Name) -> list[Binding]:
        places, own, foreign = self._writes(read)
        around = {parent for parent, _ in self._usage.ancestors(read)}
        before = bisect_right(places, self.start(read))
        found = []
        for index in reversed(range(before)):
            found.append(own[index])
            if self._always_precedes(own[index], read):
                around -= {parent for parent, _ in self._usage.ancestors(_node(own[index]))}
                break
        # A loop brings later assignments round, unless it also repeats the one that was just found.
        if ends := [self._end(loop) for loop in around if isinstance(loop, LOOPS)]:
            found += own[before : bisect_right(places, max(ends))]
        return [*found, *foreign] or own

    def may_change(self, read: ast.Name) -> bool:
        """Whether the variable may be given another value after it is read here."""
        places, own, foreign = self._writes(read)
        if any(isinstance(self._usage.parents[_node(it)], ast.Delete) for it in self._usage.bindings(read)):
            return True
        if foreign:
            return bool(own) or len(foreign) > 1 or self._repeats(foreign[0]) or self._is_global(foreign[0], read.id)
        loops = self.loops(read)
        return not places or places[-1] > self.start(loops[-1] if loops else read)

    def scope(self, node: ast.AST) -> ast.AST | None:
        return next(self._usage.scopes(node), None)

    def loops(self, node: ast.AST) -> list[Any]:
        """The loops around a node in its own scope, innermost first."""
        scope, found = self.scope(node), []
        for parent, _ in self._usage.ancestors(node):
            if parent is scope:
                break
            found += [parent] * isinstance(parent, LOOPS)
        return found

    def start(self, node: Any) -> Position:
        return self._usage.cell(node).number or 0, node.lineno, node.col_offset

    def _end(self, node: Any) -> Position:
        return self._usage.cell(node).number or 0, node.end_lineno, node.end_col_offset

    def _repeats(self, binding: Binding) -> bool:
        return bool(self.loops(_node(binding)))

    def _is_global(self, binding: Binding, name: str) -> bool:
        scope = self.scope(_node(binding))
        return any(name in it.names and self.scope(it) is scope for it in self._usage.all(ast.Global))

    def _writes(self, read: ast.Name) -> tuple[list[Position], list[Binding], list[Binding]]:
        """Where the read's own scope assigns to it, in order; those assignments; and the ones of other scopes."""
        bindings, scope = self._usage.bindings(read), self.scope(read)
        key = id(bindings) if bindings else 0, scope
        if key not in self._sorted:
            own: list[Binding] = []
            foreign: list[Binding] = []
            for binding in filter(self._gives_a_value, bindings):
                (own if self.scope(_node(binding)) is scope else foreign).append(binding)
            own.sort(key=self._takes_effect)
            self._sorted[key] = list(map(self._takes_effect, own)), own, foreign
        return self._sorted[key]

    def _gives_a_value(self, binding: Binding) -> bool:
        parent = self._usage.parents[_node(binding)]
        return not (isinstance(parent, ast.Delete) or (isinstance(parent, ast.AnnAssign) and parent.value is None))

    def _takes_effect(self, binding: Binding) -> Position:
        return self._end(self._statement(binding) or binding)

    def _statement(self, binding: Binding) -> ast.AST | None:
        """The statement that makes an assignment, if it does so whenever it runs."""
        node = _node(binding)
        if isinstance(node, Function | ast.ClassDef | ast.Import | ast.ImportFrom):
            return node
        parent = self._usage.parents[node]
        while isinstance(parent, ast.Tuple):
            parent = self._usage.parents[parent]
        return parent if isinstance(parent, ast.Assign | ast.AnnAssign | ast.AugAssign) else None

    def _always_precedes(self, binding: Binding, read: ast.Name) -> bool:
        if (statement := self._statement(binding)) is None:
            return False
        route = dict(self._usage.ancestors(read))
        for parent, child in self._usage.ancestors(statement):
            if isinstance(parent, ast.Module):
                return True
            if parent in route:
                blocks = (getattr(parent, field, ()) for field in ("body", "orelse", "finalbody"))
                return any(child in block and route[parent] in block for block in blocks)
            if not isinstance(parent, ast.With | ast.AsyncWith):
                break
        return False


def _node(binding: Binding) -> ast.AST:
    return binding.statement if isinstance(binding, Import) else binding
