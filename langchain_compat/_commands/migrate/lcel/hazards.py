"""What elsewhere in a project could make a rewrite wrong, although no value leads there."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.flow import Flow
from langchain_compat._commands.migrate.lcel.members import session_key
from langchain_compat._commands.migrate.lcel.switches import Switch, is_off_around, is_on_throughout, switches_in
from langchain_compat._commands.migrate.usage import Import, Usage, last_word

_BY_NAME = ("patch", "object", "multiple", "setattr", "getattr", "spy")
# These refuse a subclass of `str`, or write its class down.
_STRICT_WRITERS = frozenset("dill joblib marshal msgpack pickle ruamel shelve toml tomli_w xmlrpc yaml".split())
_PARSE_ERRORS = re.compile("An output parsing error|Could not parse LLM")


class Hazards:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow

    def switches_on(self, call: ast.Call) -> list[Switch]:
        """The global verbose or debug output that may be on while a chain runs."""
        flow = self._flow
        near = (it for it in self._switches if flow.usage(it.node) in flow.programs_with(flow.usage(call)))
        return [it for it in near if not is_off_around(flow, it, call)]

    def is_silenced(self, call: ast.Call) -> bool:
        """While debug output was on, `verbose` printed nothing."""
        return any(it.name == "debug" and is_on_throughout(self._flow, it, call) for it in self.switches_on(call))

    def check(self, call: ast.Call, kind: str, trail: list[Any]) -> None:
        """Raise if something may reach a chain, or what it is made of, in a way that cannot be followed."""
        flow = self._flow
        held = {word for node in trail for word in self._words(node)}
        makers = (it for argument in ast.walk(call) if isinstance(argument, ast.expr) for it in flow.origins(argument))
        made_of = {last_word(it.func) for it in makers if isinstance(it, ast.Call)} if self._named else set()
        for word in sorted({*kind.split(".")[:1], "Chain", *held, *(it for it in made_of if it[:1].isupper())}):
            if word in self._named:
                raise StaysError(self._named[word], f"{word} is patched, tested for or looked up by name here")
        usages = {flow.usage(node) for node in trail}
        targets = [it for node in trail for it in getattr(flow.parents.get(node), "targets", ())]
        places = [it for it in (*trail, *targets) if isinstance(it, ast.Attribute | ast.Subscript)]
        self._check_unread(
            call, held, None if places or flow.is_imported(flow.usage(call)) else _module_name(flow.usage(call))
        )
        for node in flow.members.computed:
            if flow.usage(node) in usages and any(flow.members.may_reach(node, it) for it in places):
                raise StaysError(node, "attributes are read by a computed name here, and it is kept in one")
        for usage in usages:
            for use in (it for word in ("globals", "locals", "vars") for it in usage.loads.get(word, ())):
                scopes = (flow.variables(it).scope(it) for it in trail if isinstance(it, ast.Name))
                names = usage.call_of(use)
                if names is None or isinstance(flow.parents[names], ast.Compare):  # As in `"x" in locals()`.
                    continue
                if (None if use.id == "globals" else flow.variables(use).scope(use)) in scopes:
                    raise StaysError(use, f"{use.id}() may reach it")

    def check_parse_errors(self, agent: ast.Call, *, is_reworded: bool) -> None:
        """A rewritten agent raises a plain `ValueError` in the parser's words, which an executor may have reworded."""
        for usage in self._flow.programs_with(self._flow.usage(agent)):
            if is_reworded:
                texts = (it for it in usage.all(ast.Constant) if isinstance(it.value, str))
                found = [it for it in texts if _PARSE_ERRORS.match(str(it.value))]
            else:
                caught = (it for handler in usage.all(ast.ExceptHandler) for it in ast.walk(handler.type or handler))
                found = [it for it in caught if last_word(it) == "OutputParserException"]  # type: ignore[misc]
            if found:
                raise StaysError(found[0], "its parsing errors are told by a class or a text that would change")

    def mentions(self, near: ast.AST, *names: str) -> bool:
        """Whether the program around a node uses anything of these names."""
        files = self._flow.programs_with(self._flow.usage(near))
        return any(name in usage.loads or name in usage.attributes for usage in files for name in names)

    def writes_key(self, near: ast.AST, keys: tuple[str, ...]) -> bool:
        """Whether a file puts any of these keys into some dict."""
        usage = self._flow.usage(near)
        written = [key for display in usage.all(ast.Dict) for key in display.keys]
        written += [it.slice for it in usage.all(ast.Subscript) if isinstance(it.ctx, ast.Store)]
        return any(isinstance(it, ast.Constant) and it.value in keys for it in written)

    def needs_plain_text(self, near: ast.AST) -> bool:
        """`StrOutputParser` gives a subclass of `str`, which some code can tell from the real thing."""
        return self._beside(near, self._strict_readers) is not None

    def needs_own_thread(self, near: ast.AST) -> bool:
        """`RunnablePassthrough.assign` works in other threads, from which a handler cannot write to Streamlit."""
        files = self._flow.programs_with(self._flow.usage(near)) if self._handlers else ()
        shows = any(it.module.startswith("streamlit") for usage in files for it in usage.imports)
        return shows and self._beside(near, self._handlers) is not None

    @cached_property
    def _handlers(self) -> dict[Usage, Any]:
        given = (it for it in self._flow.all(ast.keyword) if it.arg in ("callbacks", "callback_manager", "config"))
        return {self._flow.usage(it): it for it in given}

    def _beside(self, near: ast.AST, found: dict[Usage, Any]) -> Any:
        """The first of some findings that is in the same program as a node."""
        files = self._flow.programs_with(self._flow.usage(near)) if found else ()
        return next((node for usage, node in found.items() if usage in files), None)

    @cached_property
    def _strict_readers(self) -> dict[Usage, Any]:
        return {
            usage: usage
            for usage in self._flow.usages
            if any(it.module.partition(".")[0] in _STRICT_WRITERS for it in usage.imports)
            or any(map(usage.call_of, usage.loads.get("type", ())))
        }

    def _words(self, node: Any) -> Iterator[str]:
        if isinstance(node, Import):
            yield node.local
            return
        parent = self._flow.parents.get(node)
        if isinstance(parent, ast.Assign):
            yield from filter(None, map(last_word, parent.targets))
        elif isinstance(parent, ast.Return):
            yield self._flow.variables(node).scope(node).name  # type: ignore[union-attr]
        if word := session_key(self._flow, node) or last_word(node):
            yield word

    @cached_property
    def _named(self) -> dict[str, ast.AST]:
        """The words that `mock.patch`, `getattr`, `isinstance` and their like are given."""
        found: dict[str, ast.AST] = {}
        for call in self._flow.all(ast.Call):
            if last_word(call.func) in _BY_NAME:
                for argument in call.args[:2]:
                    text = argument.value if isinstance(argument, ast.Constant) else None
                    words = text.split(".") if isinstance(text, str) else self._classes(argument)
                    found |= dict.fromkeys(words, call)
            elif last_word(call.func) == "isinstance" and len(call.args) == 2:
                found |= dict.fromkeys(
                    (word for it in ast.walk(call.args[1]) for word in self._chain_classes(it)), call
                )
        for target in (it for it in self._flow.all(ast.Attribute) if isinstance(it.ctx, ast.Store)):
            usage = self._flow.usage(target)
            found |= dict.fromkeys(self._chain_classes(target.value), target)
            if any(self._flow.modules(usage, dotted) for dotted in usage.dotted(target.value)):
                found[target.attr] = target
        return found

    def _classes(self, node: ast.AST) -> list[str]:
        return [name.name for name in self._flow.usage(node).names(node)] if isinstance(node, ast.expr) else []

    def _chain_classes(self, node: ast.AST) -> list[str]:
        names = self._flow.usage(node).names(node) if isinstance(node, ast.Name | ast.Attribute) else []
        return [name.name for name in names if re.search(r"\.(chains|agents|memory)\b", name.origin)]

    @cached_property
    def _switches(self) -> list[Switch]:
        return [it for usage in self._flow.usages for it in switches_in(usage) if it.is_on]

    def _check_unread(self, call: ast.Call, held: set[str], module: str | None) -> None:
        """Look through the cells and modules that did not parse. A chain may be only in variables of one `module`."""
        others = (pair for pair in self._unread_modules if module is None or module in pair[1])
        for place, text in (*self._flow.usage(call).source.unread, *others):
            if mentioned := [word for word in sorted(held) if re.search(rf"\b{re.escape(word)}\b", text)]:
                raise StaysError(call, f"{place} could not be read, and may use {mentioned[0]}")

    @cached_property
    def _unread_modules(self) -> list[tuple[str, str]]:
        return [pair for usage in self._flow.usages if not usage.source.is_notebook for pair in usage.source.unread]


def _module_name(usage: Usage) -> str:
    path = usage.source.path.absolute()
    return path.parent.name if path.stem == "__init__" else path.stem
