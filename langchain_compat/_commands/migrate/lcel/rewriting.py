"""Finds each chain of a project, tries its rewrite, and keeps only those of which every part and caller succeeded."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any

from langchain_compat._commands.migrate.cells import Edit
from langchain_compat._commands.migrate.findings import Finding, Level, Place
from langchain_compat._commands.migrate.keeping import Keeper
from langchain_compat._commands.migrate.lcel.callers import Caller, read_caller
from langchain_compat._commands.migrate.lcel.calling import reshape
from langchain_compat._commands.migrate.lcel.composing import composed_into, rewrite_step
from langchain_compat._commands.migrate.lcel.construction import Construction
from langchain_compat._commands.migrate.lcel.defaults import written_out
from langchain_compat._commands.migrate.lcel.editing import Editor, StaysError
from langchain_compat._commands.migrate.lcel.flow import Flow
from langchain_compat._commands.migrate.lcel.handlers import Handlers
from langchain_compat._commands.migrate.lcel.hazards import Hazards
from langchain_compat._commands.migrate.lcel.kinds import constructions, is_legacy
from langchain_compat._commands.migrate.lcel.plan import Plan
from langchain_compat._commands.migrate.lcel.rewrites.memory import Memory, rewrite_use
from langchain_compat._commands.migrate.lcel.switches import as_calls
from langchain_compat._commands.migrate.lcel.table import CREATE_A_CHAIN, REWRITES, reason_to_stay
from langchain_compat._commands.migrate.lcel.uses import (
    is_harmless,
    is_out_of_reach,
    rewrite_attribute,
    rewrite_tool_function,
    take_settings,
    tool_function,
)
from langchain_compat._commands.migrate.project import Project
from langchain_compat._commands.migrate.usage import Function, Usage, last_word


class Rewriting:
    """`others` are the files of the project that were not asked for. They are read for callers, and never changed."""

    def __init__(self, usages: Collection[Usage], others: Collection[Usage] = ()) -> None:
        self.flow, self._named = Flow([*usages, *others]), usages
        self.editor, self.hazards, self.handlers = Editor(self.flow), Hazards(self.flow), Handlers(self.flow)
        self._made = {call: Construction(self, call, kind) for it in usages for call, kind in constructions(it)}
        self._links: dict[Construction, set[Construction]] = defaultdict(set)
        self._handed_on: dict[Construction, list[ast.expr]] = defaultdict(list)
        self._begun: set[Construction] = set()
        for made in self._made.values():
            self._attempt(made)
        self._check_together(set(others))
        self._spread_failures()
        self._defaults = [draft for usage in usages for draft in written_out(self.editor, usage)]
        self._defaults += [draft for usage in usages for draft in as_calls(self.editor, usage)]

    @property
    def rewritten(self) -> list[Construction]:
        return [made for made in self._made.values() if not made.stays]

    @cached_property
    def keeper(self) -> Keeper:
        """Says which models will stay on our classes when the imports are moved."""
        return Keeper(Project([], {usage.source.path: usage for usage in self._named}))

    def edits(self) -> dict[Usage, list[Edit]]:
        return self.editor.edits([*self._defaults, *(made.draft for made in self.rewritten)])

    def findings(self) -> Iterator[tuple[Finding, Place | None]]:
        """Each with the place of its cause, if that is elsewhere."""
        for made in self._made.values():
            if made.stays:
                finding = self.flow.usage(made.call).finding(
                    made.call, Level.LEFT, "stays", f"{made.kind} stays: {made.stays}"
                )
                cause = self.flow.usage(made.stays.node).place(made.stays.node)
                yield finding, None if cause == finding.place else cause
            else:
                yield from ((note, None) for note in made.draft.notes)

    def makers(self, node: ast.expr) -> list[Construction]:
        """The constructions that an expression may hold. It must not hold anything else, except None."""
        origins = [it for it in self.flow.origins(node) if getattr(it, "value", ...) is not None]
        if not origins or not all(it in self._made and node in self.flow.uses(it).ends for it in origins):
            raise StaysError(node, f"`{last_word(node) or 'this'}` may also be something that is not rewritten")
        return [self._made[it] for it in origins]

    def construction_at(self, call: ast.Call) -> Construction:
        if call not in self._made:
            raise StaysError(call, "it is given to something that is not rewritten")
        return self._made[call]

    def outer_callers(self, made: Construction) -> list[Caller]:
        """The callers of the chains that this one is a part of, at any depth. Their way of calling reaches it."""
        chains, found = [made], []
        for chain in chains:
            for end in self.flow.uses(chain.call).ends:
                calls = (it for it, _ in self.flow.usage(end).ancestors(end) if isinstance(it, ast.Call))
                if caller := read_caller(self.flow, end):
                    found += [caller] * (chain is not made)
                elif (outer := self._made.get(next(calls, made.call))) and outer not in chains:
                    chains.append(outer)
        return found

    def result_of(self, made: Construction) -> Any:
        self._attempt(made)
        if made.result is None:
            raise StaysError(made.call, f"its {made.kind} stays")
        return made.result

    def _attempt(self, made: Construction) -> None:
        if made in self._begun:
            return
        self._begun.add(made)
        try:
            made.result = self._rewrite(made)
        except StaysError as error:
            made.stays = error
        except RecursionError:
            made.stays = StaysError(made.call, "it is passed on too often to be followed")
        for part in (part for parts in made.parts.values() for part in parts):
            self._link(made, part)

    def _rewrite(self, made: Construction) -> Any:
        if made.kind not in REWRITES:
            raise StaysError(made.call, reason_to_stay(made.kind))
        ends, trail = self.flow.uses(made.call)
        self.hazards.check(made.call, made.kind, trail)
        accounted = take_settings(made)
        ends = [it for it in ends if it not in accounted]
        if not made.kind.startswith("create_") or made.kind in CREATE_A_CHAIN:
            made.callers = [caller for end in ends if (caller := read_caller(self.flow, end))]
            made.is_only_called = len(made.callers) == len(ends)
        result = REWRITES[made.kind](made)
        for left in (*(it.left for it in made.options), made.settings, made.inner_settings):
            for name, node in left.items():
                if name not in ("callbacks", "callback_manager"):
                    raise StaysError(node, f"{name}= has no counterpart in the code that would be written")
                self.handlers.check_own(made, node)
        self._check_switches(made)
        if isinstance(result, Plan):
            result = self._rewrite_callers(made, result, ends)
            self._annotate(made, trail, "Runnable" if result.parameters is None else "Callable")
        elif isinstance(result, Memory):
            if not (ends or is_out_of_reach(made)):
                raise StaysError(made.call, "nothing in the project uses it, so its users must be elsewhere")
            if any(isinstance(it, ast.BoolOp) for it in trail):
                raise StaysError(made.call, "it is tested with `and` or `or`, which an empty list fails")
            for end in ends:
                if is_harmless(self.flow, end, tests_truth=False) or rewrite_use(made, result, end):
                    self.share(made, end)
                else:
                    self._handed_on[made].append(end)
            self._annotate(made, trail, result.annotation)
        return result

    def _check_switches(self, made: Construction) -> None:
        """Debug output is a trace of whatever steps there are. While it was on, `verbose` printed nothing."""
        is_loud = any(self.flow.constant(it.given["verbose"]) for it in made.options if "verbose" in it.given)
        for switch in self.hazards.switches_on(made.call):
            if is_loud or switch.name == "verbose":
                raise StaysError(switch.node, "LangChain's global verbose or debug output would change; turn it off")
            made.draft.note(switch.node, "the debug output now shows the steps of the new code, not the old chains")

    def _rewrite_callers(self, made: Construction, plan: Plan, ends: list[Any]) -> Any:
        callers, tools, steps = {caller.receiver for caller in made.callers}, {}, []
        for end in ends:
            if end in callers:
                self.share(made, end)
            elif function := tool_function(self.flow, end):
                tools[end] = function
                self.share(made, end)
            elif composed_into(self.flow, end):
                steps.append(end)
                self.share(made, end)
            elif not (rewrite_attribute(made, plan, end) or is_harmless(self.flow, end, tests_truth=True)):
                self._handed_on[made].append(end)
        is_part = bool(tools or steps or self._handed_on[made])
        if not (callers or is_part or is_out_of_reach(made)):
            raise StaysError(made.call, "nothing in the project calls it, so its callers must be elsewhere")
        shape = reshape(
            made, plan, made.callers, is_part=is_part, is_coroutine="arun" in map(last_word, tools.values())
        )
        for end, function in tools.items():
            rewrite_tool_function(made, shape, end, function)
        for step in steps:
            rewrite_step(made, shape, step)
        return shape

    def share(self, made: Construction, use: ast.expr) -> None:
        """All that one expression may hold is rewritten together."""
        for other in self.makers(use):
            self._link(made, other)

    def _link(self, one: Construction, other: Construction) -> None:
        self._links[one].add(other)
        self._links[other].add(one)

    def _annotate(self, made: Construction, trail: list[Any], new: str) -> None:
        for annotation in filter(None, (it for node in trail for it in _annotations(self.flow, node))):
            usage = self.flow.usage(annotation)
            if self.flow.parents[annotation] in made.draft.replacements:
                continue
            for part in ast.walk(annotation):
                if isinstance(part, ast.Constant) and str(part.value).endswith(("Chain", "QA", "Memory", "Executor")):
                    raise StaysError(part, "its type is written in quotes; take them away")
                whole = isinstance(part, ast.Name | ast.Attribute) and usage.whole(part) is part
                if whole and any(map(is_legacy, usage.names(part))):
                    made.draft.replace(part, made.imported(new, part) if new != "list" else new)  # type: ignore[arg-type]

    def _check_together(self, others: set[Usage]) -> None:
        taken = {node for made in self._made.values() for node in made.parts}
        writers: dict[ast.AST, Construction] = {}
        for made in self.rewritten:
            for end in self._handed_on[made]:
                if end not in taken:
                    made.stays = StaysError(end, self._describe(end))
            for node, text in made.draft.replacements.items():
                first = writers.setdefault(node, made)
                if self.flow.usage(node) in others:
                    made.stays = StaysError(node, "it is used in a file that you did not name; name the whole project")
                elif first.draft.replacements[node] != text:
                    first.stays = made.stays = StaysError(node, "chains that need different calls are called here")

    def _describe(self, end: ast.expr) -> str:
        match parent := self.flow.parents[end]:
            case ast.Attribute(attr=attribute):
                return f"its .{attribute} is used, which the new code would not have"
            case ast.Return():
                return "it is returned to callers that cannot all be seen"
            case ast.Expr():
                return "the notebook shows it; delete that line"
        taker = next(
            (it for it, _ in self.flow.usage(end).ancestors(end) if isinstance(it, ast.Call | ast.stmt)), parent
        )
        if isinstance(taker, ast.Call) and taker in self._made:
            return f"it is part of a {self._made[taker].kind} that stays"
        name = last_word(taker.func) if isinstance(taker, ast.Call) else ""
        return (
            f"it is handed to {name}, which expects the old object" if name else "it goes where it cannot be followed"
        )

    def _spread_failures(self) -> None:
        failed = [made for made in self._made.values() if made.stays]
        for made in failed:
            for other in sorted(self._links[made], key=lambda it: self.flow.variables(it.call).start(it.call)):
                if not other.stays:
                    other.stays = StaysError(made.call, f"it is used together with a {made.kind} that stays")
                    failed.append(other)


def _annotations(flow: Flow, node: Any) -> Iterator[ast.expr | None]:
    """The types that the program declares for a place that a value passes."""
    yield getattr(node, "annotation", None)
    parent = flow.parents.get(node)
    if isinstance(parent, ast.AnnAssign):
        yield parent.annotation
    elif isinstance(parent, ast.Return) and isinstance(function := flow.variables(node).scope(node), Function):
        yield function.returns
    if isinstance(node, ast.Attribute) and (owner := flow.enclosing(node, ast.ClassDef)):
        yield from (
            it.annotation for it in owner.body if type(it) is ast.AnnAssign and last_word(it.target) == node.attr
        )
