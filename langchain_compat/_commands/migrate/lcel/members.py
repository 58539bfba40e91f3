"""What a project stores in attributes, in the session of Streamlit or Chainlit, and in a web app's state."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from langchain_compat._commands.migrate.lcel.kin import Kin
from langchain_compat._commands.migrate.lcel.kinds import is_legacy
from langchain_compat._commands.migrate.usage import Binding, Function, Import, last_word

if TYPE_CHECKING:
    from langchain_compat._commands.migrate.lcel.flow import Flow

_SESSIONS = ("session_state", "user_session")
_APP_STATES = {("app", "state"), ("app", "config"), ("current_app", "config")}  # Of FastAPI and Flask.
# Who owns an attribute, where that is not one class.
_SESSION, _ANYONE = "session", "anyone"


class Members:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._stores: dict[str, dict[object, list[Any]]] = defaultdict(lambda: defaultdict(list))
        self._reads: dict[str, list[Binding]] = defaultdict(list)
        self._starring = [usage for usage in flow.usages if usage.stars]
        self._kin = Kin(list(flow.all(ast.ClassDef)))
        self.computed: dict[ast.expr, ast.expr] = {}
        """Where an attribute is read by a name that is only known at run time, and from what."""
        for usage in flow.usages:
            for imported in usage.imports:
                self._reads[imported.name or ""].append(imported)
            nodes: list[ast.Attribute | ast.Subscript] = [*usage.all(ast.Attribute), *usage.all(ast.Subscript)]
            for node in nodes:
                self._index(node)
        for call in flow.all(ast.Call):
            self._index_call(call)
        for definition in flow.all(ast.ClassDef):
            for word, value in _declared(definition):
                self._stores[word][definition].append(value)

    def spelled(self, word: str) -> list[Binding]:
        """Every attribute, session key and import of that name that is read, and what may come from a star import."""
        return [*self._reads[word], *(read for usage in self._starring for read in usage.loads.get(word, ()))]

    def stored(self, holder: ast.expr, word: str) -> tuple[list[Any], bool]:
        """What may be in an attribute, and whether nothing else can."""
        if word not in self._stores:
            return [], False
        table, owners = self._stores[word], self._owners(holder)
        if _ANYONE in owners:
            return [value for values in table.values() for value in values], False
        if _SESSION in owners:
            files = self._flow.sessions_with(self._flow.usage(holder))
            near = [it for it in table.get(_SESSION, ()) if self._flow.usage(it) in files]
            table = {owner: values for owner, values in {**table, _SESSION: near}.items() if values}
        found = [[it for it in table if it is _ANYONE or it in self._kin.of(owner)] for owner in owners]
        return [value for owner in table if any(owner in it for it in found) for value in table[owner]], all(found)

    def is_private(self, target: ast.Attribute) -> bool:
        """Whether only the project reads what it stores there, and no library whose object or base class it is."""
        if self._evident_owner(target.value) is _SESSION:
            return True
        owners = self._owners(target.value)
        classes = [it for owner in owners for it in self._kin.of(owner) if type(it) is ast.ClassDef]
        own = {"ABC", "Generic", "object", *(it.name for it in classes)}
        if all(last_word(base) in own for it in classes for base in it.bases):
            return bool(classes)
        inherited = (name for it in classes for base in it.bases for name in self._flow.usage(it).names(base))
        return bool(self._reads[target.attr]) and not any(inherited)

    def may_reach(self, read: ast.expr, place: ast.Attribute | ast.Subscript) -> bool:
        """Whether one of the `computed` reads may find what is kept in a place."""
        holders = self._flow.origins(self.computed[read])
        reads_session = any(is_session(self._flow, it) for it in (self.computed[read], *holders))
        if is_session(self._flow, place.value):
            return reads_session
        if is_session(self._flow, self.computed[read]):
            return isinstance(place, ast.Subscript)
        usage = self._flow.usage(read)
        packages = [it.partition(".")[0] for it in usage.dotted(self.computed[read])]
        return not packages or any(not it or self._flow.has_package(it) for it in packages)

    def is_on_a_class(self, value: ast.AST) -> bool:
        """Whether a value is stored in a class itself, where a function would become a method."""
        statement = self._flow.parents.get(value)
        if not isinstance(statement, ast.Assign | ast.AnnAssign):
            return False
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        holders = (it.value for it in targets if isinstance(it, ast.Attribute))
        return isinstance(self._flow.variables(value).scope(value), ast.ClassDef) or any(map(self.is_class, holders))

    def is_class(self, node: ast.expr) -> bool:
        if last_word(getattr(node, "func", node)) in ("cls", "__class__", "type"):
            return True
        return any(isinstance(it, ast.ClassDef) for it in self._flow.origins(node))

    def _index(self, node: ast.Attribute | ast.Subscript) -> None:
        word = node.attr if isinstance(node, ast.Attribute) else session_key(self._flow, node)
        if isinstance(node.ctx, ast.Store) and word:
            self._stores[word][self._evident_owner(node.value)].append(self._flow.usage(node).assigned_to(node))
        elif isinstance(node.ctx, ast.Load) and word:
            self._reads[word].append(node)
        if word == "__dict__" or (not word and isinstance(node.ctx, ast.Load) and is_session(self._flow, node.value)):
            self.computed[node] = node.value

    def _index_call(self, call: ast.Call) -> None:
        if word := session_key(self._flow, call):
            self._reads[word].append(call)
        elif (word := session_key(self._flow, call, "set")) and len(call.args) == 2:
            self._stores[word][_SESSION].append(call.args[1])
        elif isinstance(call.func, ast.Attribute) and is_session(self._flow, call.func.value):
            if call.func.attr in ("get", "items", "pop", "setdefault", "to_dict", "update", "values"):
                self.computed[call] = call.func.value
        elif last_word(call.func) in ("getattr", "setattr") and any(
            type(it) is not ast.Constant for it in call.args[1:2]
        ):
            self.computed[call] = call.args[0]

    def _evident_owner(self, holder: ast.expr) -> object:
        if is_session(self._flow, holder):
            return _SESSION
        if isinstance(holder, ast.Name) and holder.id in ("self", "cls"):
            return self._flow.enclosing(holder, ast.ClassDef) or _ANYONE
        return _ANYONE

    def _owners(self, holder: ast.expr) -> set[object]:
        if (owner := self._evident_owner(holder)) is not _ANYONE:
            return {owner}
        owners: set[object] = set()
        for origin in self._flow.origins(holder, briefly=True):
            if isinstance(origin, Import) and origin.name is None:
                owners.add(origin)  # A library's module, as in `itertools.chain`.
            elif isinstance(origin, ast.Call) and any(map(is_legacy, self._flow.usage(origin).names(origin.func))):
                owners.add(origin)  # The `.memory` of a chain is not that of any class in the project.
            elif not isinstance(origin, ast.Constant):
                makers = self._flow.origins(origin.func, briefly=True) if isinstance(origin, ast.Call) else [origin]
                owners.update(it if isinstance(it, ast.ClassDef) else _ANYONE for it in makers)
        return owners or {_ANYONE}


def is_session(flow: Flow, holder: ast.expr) -> bool:
    if isinstance(holder, ast.Attribute) and (last_word(holder.value), holder.attr) in _APP_STATES:
        return True
    values = flow.usage(holder).bindings(holder) if isinstance(holder, ast.Name) else []
    names = (it.name if isinstance(it, Import) else last_word(it) for it in (holder, *values[:3]))
    return any(name in _SESSIONS for name in names)


def session_key(flow: Flow, node: ast.AST, method: str = "get") -> str:
    """`k` of `session["k"]` and of `session.get("k")`, or else nothing."""
    match node:
        case ast.Subscript(value=holder, slice=key):
            pass
        case ast.Call(func=ast.Attribute(value=holder, attr=attr), args=[key, *_]) if attr == method:
            pass
        case _:
            return ""
    word = (
        flow.usage(key).constant(key) if isinstance(key, ast.Constant | ast.Name) and is_session(flow, holder) else ""
    )
    return word if isinstance(word, str) else ""


def is_property(node: object) -> bool:
    decorators = node.decorator_list if isinstance(node, Function) else []
    return [last_word(it) for it in decorators] in (["property"], ["cached_property"])


def _declared(definition: ast.ClassDef) -> Iterator[tuple[str, ast.AST]]:
    for member in definition.body:
        if isinstance(member, Function | ast.ClassDef):
            yield member.name, member
        elif isinstance(member, ast.Assign | ast.AnnAssign):
            for target in member.targets if isinstance(member, ast.Assign) else [member.target]:
                if member.value:
                    yield last_word(target), member.value
                if definition.bases or definition.decorator_list:  # It may be a field, which the constructor sets.
                    yield last_word(target), member
