"""Finds each chain of a project, tries its rewrite, and keeps only those of which every part and caller succeeded."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any

from langchain_compat._commands.migrate.cells import Edit
from langchain_compat._commands.migrate.findings import Finding, Level, Place
from langchain_compat._commands.migrate.lcel.callers import read_caller
from langchain_compat._commands.migrate.lcel.calling import reshape
from langchain_compat._commands.migrate.lcel.construction import Construction
from langchain_compat._commands.migrate.lcel.defaults import written_out
from langchain_compat._commands.migrate.lcel.editing import Editor, StaysError
from langchain_compat._commands.migrate.lcel.flow import Flow
from langchain_compat._commands.migrate.lcel.hazards import Hazards
from langchain_compat._commands.migrate.lcel.kinds import constructions, is_legacy
from langchain_compat._commands.migrate.lcel.plan import Plan
from langchain_compat._commands.migrate.lcel.rewrites.memory import Memory, rewrite_use
from langchain_compat._commands.migrate.lcel.table import CREATE_AN_LLM_CHAIN, REWRITES, reason_to_stay
from langchain_compat._commands.migrate.usage import Function, Usage, last_word

_READ_ONLY = ("template", "format", "search_type", "vectorstore")
_INNER_CHAINS = ("combine_documents_chain", "combine_docs_chain")


class Rewriting:
    """`others` are the files of the project that were not asked for. They are read for callers, and never changed."""

    def __init__(self, usages: Collection[Usage], others: Collection[Usage] = ()) -> None:
        self.flow = Flow([*usages, *others])
        self.editor, self.hazards = Editor(self.flow), Hazards(self.flow)
        self._made = {call: Construction(self, call, kind) for it in usages for call, kind in constructions(it)}
        self._links: dict[Construction, set[Construction]] = defaultdict(set)
        self._handed_on: dict[Construction, list[ast.expr]] = defaultdict(list)
        self._begun: set[Construction] = set()
        for made in self._made.values():
            self._attempt(made)
        self._check_together(set(others))
        self._spread_failures()
        self._defaults = [draft for usage in usages for draft in written_out(self.editor, usage)]

    @property
    def rewritten(self) -> list[Construction]:
        return [made for made in self._made.values() if not made.stays]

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
        if not made.kind.startswith("create_") or made.kind in CREATE_AN_LLM_CHAIN:
            made.callers = [caller for end in ends if (caller := read_caller(self.flow, end))]
            made.is_only_called = len(made.callers) == len(ends)
        result = REWRITES[made.kind](made)
        for options in made.options:
            for name, node in options.left.items():
                raise StaysError(node, f"{name}= has no counterpart in the code that would be written")
        if isinstance(result, Plan):
            result = self._rewrite_callers(made, result, ends)
            self._annotate(made, trail, "Runnable" if result.parameters is None else "Callable")
        elif isinstance(result, Memory):
            if not ends or any(isinstance(it, ast.BoolOp) for it in trail):
                raise StaysError(
                    made.call, "it is unused here, or tested with `and` or `or`, which an empty list fails"
                )
            for end in ends:
                if _is_harmless(self.flow, end, tests_truth=False) or rewrite_use(made, result, end):
                    self.share(made, end)
                else:
                    self._handed_on[made].append(end)
            self._annotate(made, trail, result.annotation)
        return result

    def _rewrite_callers(self, made: Construction, plan: Plan, ends: list[Any]) -> Any:
        callers, functions = {caller.receiver: caller for caller in made.callers}, []
        for end in ends:
            parent = self.flow.parents[end]
            if end in callers:
                pass
            elif self._is_a_tools_function(parent):
                functions.append(end)
            elif isinstance(parent, ast.Attribute) and parent.attr == "memory" and made.memory:
                self._reach_memory(made, parent)
                continue
            elif self._reach_piece(made, end) or _is_harmless(self.flow, end, tests_truth=True):
                continue
            else:
                self._handed_on[made].append(end)
                continue
            self.share(made, end)
        if not (callers or functions or self._handed_on[made] or self.flow.usage(made.call).source.is_notebook):
            raise StaysError(made.call, "nothing in the project calls it, so its callers must be elsewhere")
        shape = reshape(made, plan, made.callers, is_part=bool(functions or self._handed_on[made]))
        for end in functions:
            if not isinstance(shape.returns, str) or len(plan.inputs) != 1 or not (shape.parameters or plan.takes_bare):
                raise StaysError(end, "its `run` is a tool's function, which must take one text and give one")
            receiver = made.quote(end, operand=True)
            made.draft.replace(self.flow.parents[end], receiver if shape.parameters else f"{receiver}.invoke")  # type: ignore[arg-type]
        return shape

    def _reach_memory(self, made: Construction, node: ast.Attribute) -> None:
        """`chain.memory` becomes the memory's own name, where that can be seen."""
        assert made.memory
        name, memory = made.memory
        if not (self._is_in_sight(made, node.value) and rewrite_use(made, memory, node)):
            raise StaysError(node, "its memory is reached through it; keep the memory in a variable, and use that")
        made.draft.replace(node, name)

    def _reach_piece(self, made: Construction, use: ast.expr) -> bool:
        """`chain.llm_chain.prompt.template` becomes `PROMPT.template`. Only reading is safe: a chain held a copy."""
        steps: list[Any] = [use]
        while (
            isinstance(step := self.flow.parents[steps[-1]], ast.Attribute | ast.Subscript) and step.value is steps[-1]
        ):
            steps.append(step)
        only_reads = last_word(steps[-1]) in _READ_ONLY and isinstance(getattr(steps[-1], "ctx", None), ast.Load)
        words = [last_word(it) for it in steps[1:]]
        for count in range(1, len(words)) if only_reads and self._is_in_sight(made, use) else ():
            piece = made.pieces.get(".".join(it for it in words[:count] if it not in _INNER_CHAINS))
            if isinstance(piece, str | ast.Name):
                made.draft.replace(steps[count], piece if isinstance(piece, str) else made.keep(piece, "prompt"))
                return True
        return False

    def _is_in_sight(self, made: Construction, use: ast.expr) -> bool:
        """Whether a use can only be this chain, and can see the names that were at hand where that was made."""
        variables = self.flow.variables(made.call)
        is_near = self.flow.usage(use) is self.flow.usage(made.call) and isinstance(use, ast.Name)
        return is_near and variables.scope(use) is variables.scope(made.call) and self.flow.origins(use) == [made.call]

    def _is_a_tools_function(self, node: ast.AST) -> bool:
        keyword = self.flow.parents.get(node)
        if last_word(node) != "run" or not isinstance(keyword, ast.keyword) or keyword.arg != "func":
            return False
        call: Any = self.flow.parents[keyword]
        plain = not any(it.arg == "args_schema" for it in call.keywords)
        return plain and any(name.name == "Tool" for name in self.flow.usage(call).names(call.func))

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


def _is_harmless(flow: Flow, end: ast.expr, *, tests_truth: bool) -> bool:
    """Whether a use only asks if there is a value at all."""
    match flow.parents[end]:
        case ast.Compare(ops=[ast.Is() | ast.IsNot() | ast.Eq() | ast.NotEq()], comparators=[ast.Constant(value=None)]):
            return True
        case ast.If() | ast.While() | ast.IfExp() | ast.Assert() | ast.UnaryOp(op=ast.Not()):
            return tests_truth
        case ast.Expr():
            return not flow.usage(end).source.is_notebook
    return False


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
