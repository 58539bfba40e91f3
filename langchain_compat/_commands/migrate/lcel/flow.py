"""Where a value comes from, and where it goes: through variables, imports, attributes, calls, tuples and dicts.

Both answers err on the safe side. What cannot be followed ends the search, and is returned as it stands.
"""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from langchain_compat._commands.migrate.lcel.files import Files
from langchain_compat._commands.migrate.lcel.members import Members, is_property, is_session, session_key
from langchain_compat._commands.migrate.lcel.search import Found, Searches
from langchain_compat._commands.migrate.usage import Binding, Function, Import, Usage, keywords_of, last_word

# Decorators that hand arguments and results on untouched.
_PLAIN = frozenset(
    "cache cache_resource classmethod experimental_singleton lru_cache override retry spinner staticmethod".split()
)
_HOOKS = frozenset({"on_chat_start", "on_chat_resume", "on_settings_update"})  # Chainlit drops what they return.


class Contents(NamedTuple):
    """What is put into a dict, and what reads from it. Each has its key."""

    writes: list[tuple[ast.expr | None, ast.expr]]
    reads: list[tuple[ast.expr, ast.expr]]
    others: list[ast.expr]


class Flow(Files):
    def __init__(self, usages: Iterable[Usage]) -> None:
        super().__init__(usages)
        self._searches = Searches()
        self._read_by: dict[tuple[str, Usage | None], dict[Binding, list[Any]]] = {}
        self._called: dict[Function, tuple[list[ast.Call], bool]] = {}

    def origins(self, node: Binding, *, briefly: bool = False) -> list[Any]:
        """The expressions and definitions that may have made the value of an expression."""
        return self._searches.run(node, self._before, briefly=briefly).ends or [node]

    def uses(self, node: Binding) -> Found:
        """The expressions at which a value is put to use, or goes out of sight."""
        return self._searches.run(node, self._after)

    def constant(self, node: ast.expr) -> Any:
        """The one literal that an expression can be, or else `...`."""
        values = [it.value if isinstance(it, ast.Constant) else ... for it in self.origins(node)]
        return values[0] if all(value == values[0] for value in values) else ...

    def may_be_none(self, node: ast.expr) -> bool:
        return any(isinstance(it, ast.Constant) and it.value is None for it in self.origins(node))

    def contents(self, display: ast.Dict | ast.Call) -> Contents:
        given = zip(display.keys, display.values, strict=True) if isinstance(display, ast.Dict) else ()
        found = Contents(list(given), [], [])
        for end in self.uses(display).ends:
            parent = self.parents[end]
            call = self.call_of(parent)
            if isinstance(parent, ast.Subscript) and parent.value is end:
                if isinstance(parent.ctx, ast.Load):
                    found.reads.append((parent.slice, parent))
                elif isinstance(parent.ctx, ast.Store):
                    found.writes.append((parent.slice, self.usage(end).assigned_to(parent)))
            elif call and last_word(parent) in ("get", "pop", "setdefault") and call.args:
                found.reads.append((call.args[0], call))
                found.writes.extend((call.args[0], it) for it in call.args[1:] if last_word(parent) == "setdefault")
            elif not (_looks_at_keys(parent, end) or last_word(parent) in ("clear", "keys")):
                found.others.append(end)
        return found

    def call_of(self, node: ast.AST) -> ast.Call | None:
        parent = self.parents.get(node)
        return parent if isinstance(parent, ast.Call) and parent.func is node else None

    def returned(self, function: Function) -> list[ast.expr]:
        return self._returns.get(function, [])

    @cached_property
    def members(self) -> Members:
        return Members(self)

    @cached_property
    def _globals(self) -> set[str]:
        """The names that some module of the project has."""
        return {name for usage in self.usages for name in usage.global_names()}

    @cached_property
    def _returns(self) -> dict[ast.AST | None, list[ast.expr]]:
        found = defaultdict(list)
        for statement in self.all(ast.Return):
            if statement.value:
                found[self.variables(statement).scope(statement)].append(statement.value)
        return found

    def _before(self, node: Binding) -> list[Any]:
        """One step back. A node that is its own source is as far as can be seen."""
        match node:
            case Import(name=str(name)):
                modules = self.modules(self.usage(node), node.module)
                return [it for module in modules for it in self.exported(module, name)] or [node]
            case ast.Name(ctx=ast.Load()):
                return [*self.variables(node).reaching(node), *self.starred(self.usage(node), node.id)] or [node]
            case ast.Name():
                return self._unpacked(node)
            case ast.Attribute(ctx=ast.Load()):
                return self._member(node, node.value, node.attr)
            case ast.Subscript(ctx=ast.Load()):
                return self._item(node, node.value, node.slice)
            case ast.Call(func=ast.Attribute(attr="get" | "pop" | "setdefault", value=holder), args=[key, *default]):
                return [*self._item(node, holder, key), *default]
            case ast.Call():
                functions = self.origins(node.func)
                plain = all(_is_plain(it) and self.returned(it) for it in functions)
                return [value for it in functions for value in self.returned(it)] if plain else [node]
            case ast.arg():
                return self._passed_to(node)
            case ast.IfExp():
                return [node.body, node.orelse]
            case ast.BoolOp():
                return node.values
            case ast.Await() | ast.NamedExpr():
                return [node.value]
        return [node]

    def _member(self, read: ast.expr, holder: ast.expr, word: str) -> list[Any]:
        if word in self._globals and (modules := self._modules_in(holder)):
            return [it for module in modules for it in self.exported(module, word)] or [read]
        stored, complete = self.members.stored(holder, word)
        values = [value for it in stored for value in (self.returned(it) if is_property(it) else [it])]
        return values if complete and values else [*values, read]

    def _modules_in(self, holder: ast.expr) -> list[Usage]:
        """The project's own modules that an expression may be."""
        found = []
        for value in [holder] if self.usage(holder).dotted(holder) else self.origins(holder, briefly=True):
            usage = self.usage(value)
            names = [value.dotted] if isinstance(value, Import) else usage.dotted(value)
            if isinstance(value, ast.Call) and last_word(value.func) == "import_module" and value.args:
                if not isinstance(name := self.constant(value.args[0]), str):
                    return self.usages
                names = [name]
            found += [module for name in names for module in self.modules(usage, name)]
        return found

    def _item(self, read: ast.expr, holder: ast.expr, key: ast.expr) -> list[Any]:
        if word := session_key(self, read):
            return self._member(read, holder, word)
        found: list[Any] = []
        for display in self.origins(holder):
            if not _makes_a_dict(display):
                return [read]
            writes, _, others = self.contents(display)
            found += [value if other else read for other, value in writes if _may_equal(key, other)]
            found += [read] * bool(others)
        return found or [read]

    def _unpacked(self, target: ast.Name) -> list[Any]:
        targets = self.parents[target]
        if isinstance(targets, ast.Tuple) and isinstance(statement := self.parents[targets], ast.Assign):
            displays = self.origins(statement.value)
            if all(_line_up(it, targets) for it in displays):
                return [it.elts[targets.elts.index(target)] for it in displays]
        return [target]

    def _passed_to(self, parameter: ast.arg) -> list[Any]:
        function: Any = self.parents[self.parents[parameter]]
        calls, complete = self._calls(function) if _is_plain(function) else ([], False)
        spec, found = function.args, []
        defaults = dict(zip(reversed([*spec.posonlyargs, *spec.args]), reversed(spec.defaults), strict=False))
        defaults |= {name: value for name, value in zip(spec.kwonlyargs, spec.kw_defaults, strict=True) if value}
        for call in calls:
            given = self._bind(call, function)
            found.append(parameter if given is None else given.get(parameter) or defaults.get(parameter, parameter))
        return found if complete and found else [*found, parameter]

    def _calls(self, function: Function) -> tuple[list[ast.Call], bool]:
        """The calls of a function, and whether there can be no others."""
        if function not in self._called:
            self._called[function] = self._find_calls(function)
        return self._called[function]

    def _find_calls(self, function: Function) -> tuple[list[ast.Call], bool]:
        owner = self.parents[function]
        if function.name == "__init__" and isinstance(owner, ast.ClassDef):
            ends = self.uses(owner).ends
            ends = [it for it in ends if not self.usage(it).in_annotation(it)]
            hidden = any(isinstance(it, ast.Call) and last_word(it.func) in ("cls", "type") for it in ast.walk(owner))
        else:
            ends, hidden = self.uses(function).ends, function.name.startswith("__") and function.name.endswith("__")
        calls = [call for end in ends if (call := self.call_of(end))]
        return calls, len(calls) == len(ends) and not hidden

    def _bind(self, call: ast.Call, function: Function) -> dict[ast.arg, ast.expr] | None:
        self._searches.spend(1)
        keywords, spec = keywords_of(call), function.args
        if "**" in keywords or any(isinstance(it, ast.Starred) for it in call.args):
            return None
        positional = [*spec.posonlyargs, *spec.args]
        decorators = set(map(last_word, function.decorator_list))
        if isinstance(self.parents[function], ast.ClassDef) and "staticmethod" not in decorators:
            holders = self.origins(call.func.value) if isinstance(call.func, ast.Attribute) else []
            if not decorators and any(isinstance(it, ast.ClassDef) for it in holders):
                return None
            positional = positional[1:]
        named = {it: keywords[it.arg].value for it in (*positional, *spec.kwonlyargs) if it.arg in keywords}
        return dict(zip(positional, call.args, strict=False)) | named

    def _after(self, node: Any) -> list[Any]:
        """One step on. A node that leads to itself is an end."""
        match node:
            case Import():
                return self._readers(node.local, node)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                return self._readers(node.name, node)
            case ast.arg(arg=name) | ast.Name(id=name, ctx=ast.Store()):
                return self._readers(name, node)
        match parent := self.parents[node]:
            case ast.Assign():
                return [read for target in parent.targets for read in self._stored_in(target, node)]
            case ast.AnnAssign() if parent.annotation is not node:
                return self._stored_in(parent.target, node)
            case ast.NamedExpr():
                return [parent, *self._stored_in(parent.target, node)]
            case ast.Return():
                return self._returned_to(node)
            case ast.IfExp() if parent.test is not node:
                return [parent]
            case ast.BoolOp() | ast.Await():
                return [parent]
            case ast.Tuple():
                return list(self._through_tuple(parent, node))
            case ast.Dict() if node in parent.values:
                return self._through_dict(parent, parent.keys[parent.values.index(node)], node)
            case ast.Call(args=[_, value]) if value is node and (word := session_key(self, parent, "set")):
                return self._member_readers(word, node)
            case ast.Call(func=ast.Attribute(attr="setdefault", value=holder), args=[key, value]) if value is node:
                return self._put_into(holder, key, node)
            case ast.Call() if parent.func is not node:
                return self._received(parent, node)
            case ast.keyword() if isinstance(call := self.parents[parent], ast.Call):
                return self._received(call, node)
        return [node]

    def _stored_in(self, target: ast.expr, value: ast.expr) -> list[Any]:
        if isinstance(target, ast.Name):
            return self._readers(target.id, value)
        if isinstance(target, ast.Attribute):
            return self._member_readers(target.attr, value) + [value] * (not self.members.is_private(target))
        if word := session_key(self, target):
            return self._member_readers(word, value)
        if isinstance(target, ast.Subscript) and not is_session(self, target.value):
            return self._put_into(target.value, target.slice, value)
        return [value]

    def _put_into(self, holder: ast.expr, key: ast.expr, value: ast.expr) -> list[Any]:
        displays = self.origins(holder)
        if not all(map(_makes_a_dict, displays)):
            return [value]
        return [read for it in displays for read in self._through_dict(it, key, value)]

    def _returned_to(self, value: ast.expr) -> list[Any]:
        function: Any = self.variables(value).scope(value)
        if is_property(function):
            return self._member_readers(function.name, value)
        if _HOOKS.intersection(map(last_word, function.decorator_list)) and not self.uses(function).ends:
            return []
        calls, complete = self._calls(function) if _is_plain(function) else ([], False)
        return calls if complete and calls else [*calls, value]

    def _through_tuple(self, display: ast.Tuple, item: ast.expr) -> Iterator[Any]:
        for end in self.uses(display).ends:
            match self.parents[end]:
                case ast.Assign(targets=[ast.Tuple() as targets]) if _line_up(display, targets):
                    target = targets.elts[display.elts.index(item)]
                    if end is display:
                        yield from self._stored_in(target, item)
                    else:
                        yield target if isinstance(target, ast.Name) else item
                case _:
                    yield item

    def _through_dict(self, display: ast.Dict, key: ast.expr | None, value: ast.expr) -> list[Any]:
        _, reads, others = self.contents(display)
        return [read for other, read in reads if _may_equal(other, key)] + [value] * bool(others or key is None)

    def _received(self, call: ast.Call, argument: ast.expr) -> list[Any]:
        found: list[Any] = []
        for callee in self.origins(call.func):
            if isinstance(callee, ast.ClassDef):
                callee = next((it for it in callee.body if isinstance(it, Function) and it.name == "__init__"), None)
            given = (self._bind(call, callee) if _is_plain(callee) else None) or {}
            found.append(next((name for name, value in given.items() if value is argument), argument))
        return found

    def _readers(self, word: str, binding: Binding) -> list[Any]:
        """What may read a variable or definition. Only the function that has a local one can."""
        usage = self.usage(binding)
        node = binding.statement if isinstance(binding, Import) else binding
        in_function = isinstance(binding, ast.arg) or isinstance(self.variables(node).scope(node), Function)
        is_local = in_function and binding not in usage.globals_named(word)
        return [*self._turned(word, usage).get(binding, ()), *(() if is_local else self._member_readers(word, binding))]

    def _member_readers(self, word: str, binding: Binding) -> list[Any]:
        return self._turned(word, None).get(binding, [])

    def _turned(self, word: str, usage: Usage | None) -> dict[Binding, list[Any]]:
        """The step back, turned round: for the variables of a file, or else for attributes and imports."""
        if (word, usage) not in self._read_by:
            table = defaultdict(list)
            for read in usage.loads.get(word, ()) if usage else self.members.spelled(word):
                self._searches.spend(self._searches.is_brief)
                for source in self._before(read):
                    table[source].append(read)
            self._read_by[word, usage] = table
        return self._read_by[word, usage]


def _is_plain(function: object) -> bool:
    return isinstance(function, Function) and all(
        last_word(getattr(it, "func", it)) in _PLAIN for it in function.decorator_list
    )


def _makes_a_dict(node: ast.AST) -> bool:
    match node:
        case ast.Dict() | ast.Call(func=ast.Name(id="dict"), args=[], keywords=[]):
            return True
    return False


def _line_up(display: object, targets: ast.Tuple) -> bool:
    if not isinstance(display, ast.Tuple) or len(display.elts) != len(targets.elts):
        return False
    return not any(isinstance(it, ast.Starred) for it in (*display.elts, *targets.elts))


def _may_equal(one: ast.expr | None, other: ast.expr | None) -> bool:
    return not (isinstance(one, ast.Constant) and isinstance(other, ast.Constant)) or one.value == other.value


def _looks_at_keys(parent: ast.AST, holder: ast.expr) -> bool:
    if isinstance(parent, ast.Compare):
        return parent.comparators == [holder] and isinstance(parent.ops[0], ast.In | ast.NotIn)
    if isinstance(parent, ast.Call):
        return isinstance(parent.func, ast.Name) and parent.func.id in ("bool", "len", "list", "set", "sorted")
    return isinstance(parent, ast.For | ast.comprehension | ast.If | ast.UnaryOp)
