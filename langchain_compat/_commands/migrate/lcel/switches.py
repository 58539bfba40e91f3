"""Where a project turns on LangChain's global verbose or debug output, which names the old chains."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from langchain_compat._commands.migrate.lcel.callers import read_caller
from langchain_compat._commands.migrate.lcel.editing import Draft, Editor, StaysError
from langchain_compat._commands.migrate.lcel.flow import Flow
from langchain_compat._commands.migrate.usage import Usage


class Switch(NamedTuple):
    node: ast.expr
    name: str
    is_on: bool


def switches_in(usage: Usage) -> Iterator[Switch]:
    for name in ("verbose", "debug"):
        for node in usage.attributes.get(name, ()):
            if isinstance(node.ctx, ast.Store) and usage.names(node):
                yield Switch(node, name, bool(usage.constant(usage.assigned_to(node))))
        for word in (*usage.loads.get(f"set_{name}", ()), *usage.attributes.get(f"set_{name}", ())):
            if (call := usage.call_of(word)) and usage.names(word):
                yield Switch(call, name, not call.args or bool(usage.constant(call.args[0])))


def as_calls(editor: Editor, usage: Usage) -> Iterator[Draft]:
    """`langchain.debug = True` becomes `set_debug(True)`. Today's LangChain has no such attribute."""
    for node, name, _ in switches_in(usage):
        match usage.parents[node]:
            case ast.Assign(targets=[_], value=value) if usage.dotted(node) == [f"langchain.{name}"]:
                with contextlib.suppress(StaysError):
                    draft = Draft(editor)
                    setter = draft.imported(node, "langchain_core.globals", f"set_{name}")
                    draft.replacements[draft.statement_of(value)] = f"{setter}({editor.quote(value)})"
                    yield draft


def is_off_around(flow: Flow, switch: Switch, made: ast.Call) -> bool:
    """Whether a notebook or script turns the output off before it makes a chain, or on after its last call."""
    usage, variables = flow.usage(switch.node), flow.variables(switch.node)
    uses, trail = flow.uses(made)
    if not _is_at_the_top(usage, switch.node) or not all(
        isinstance(it, ast.expr) and flow.usage(it) is usage and variables.scope(it) is None for it in trail
    ):
        return False
    start, places = variables.start(switch.node), [variables.start(it) for it in trail]
    ends = (it.node for it in switches_in(usage) if it.name == switch.name and not it.is_on)
    if any(start < variables.start(it) < min(places) for it in ends if _is_at_the_top(usage, it)):
        return True
    return all(read_caller(flow, it) for it in uses) and max(places) < start


def is_on_throughout(flow: Flow, switch: Switch, made: ast.Call) -> bool:
    """Whether a file turns the output on for good before it makes a chain."""
    usage, start = flow.usage(switch.node), flow.variables(made).start
    if usage is not flow.usage(made) or not _is_at_the_top(usage, switch.node) or start(made) < start(switch.node):
        return False
    others = (it for each in flow.programs_with(usage) for it in switches_in(each) if it.name == switch.name)
    given = (getattr(it.node, "args", None) or [flow.usage(it.node).assigned_to(it.node)] for it in others)
    return all(flow.constant(values[0]) is True for values in given)


def _is_at_the_top(usage: Usage, node: ast.expr) -> bool:
    return isinstance(usage.parents[usage.parents[node]], ast.Module)
