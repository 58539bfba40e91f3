"""Memories that are made of others. `ReadOnlySharedMemory` becomes the one inside it, and `CombinedMemory` a list."""

from __future__ import annotations

import ast
from dataclasses import dataclass

from langchain_compat._commands.export.code import Code, list_of
from langchain_compat._commands.migrate.lcel.construction import Construction
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.plan import Body, Plan, Values
from langchain_compat._commands.migrate.lcel.rewrites.memory import Memory, remembering


@dataclass(frozen=True)
class MadeOfOthers(Memory):
    parts: tuple[Memory, ...] = ()

    def rewrite_member(self, made: Construction, holder: str, attribute: ast.Attribute) -> bool:
        return False


class ReadOnly(MadeOfOthers):
    @property
    def wish(self) -> str:
        return self.parts[0].wish

    @property
    def annotation(self) -> str:
        return self.parts[0].annotation

    def read(self, body: Body, holder: str, given: Values) -> Code:
        return self.parts[0].read(body, holder, given)

    def write(self, body: Body, holder: str, given: Values, outputs: Values) -> None:
        pass


class Combined(MadeOfOthers):
    def attach(self, made: Construction, plan: Plan, node: ast.expr) -> Plan:
        holder = made.keep(node, "memories")
        for place, part in enumerate(self.parts):
            plan = remembering(made, plan, made.bind(part.wish, f"{holder}[{place}]"), part)
        made.memory = None
        return plan


def read_only(made: Construction) -> Memory:
    node = made.arguments().need("memory")
    inner = _part(made, node)
    made.draft.replace(made.call, made.quote(node, operand=True))
    return ReadOnly(key=inner.key, as_messages=inner.as_messages, parts=(inner,))


def combined(made: Construction) -> Memory:
    nodes = made.arguments().items("memories")
    made.draft.replace(made.call, list_of(map(made.quote, nodes)))
    return Combined(parts=tuple(_part(made, it) for it in nodes))


def _part(made: Construction, node: ast.expr) -> Memory:
    if type(part := made.part(node, Memory)).attach is not Memory.attach:
        raise StaysError(node, "a memory with several variables is rewritten only where a chain is given it")
    return part
