"""Which callback handlers can tell an old chain from the code that replaces it.

A pipe starts and ends more steps than a chain did, and has no `on_text`. Events of models and tools stay the same.
"""

from __future__ import annotations

import ast
import re
from enum import Enum
from functools import cached_property
from typing import Any

from langchain_compat._commands.migrate.lcel.callers import Caller
from langchain_compat._commands.migrate.lcel.construction import Construction
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.flow import Flow
from langchain_compat._commands.migrate.usage import Function, keywords_of, last_word


class Hears(Enum):
    AGENTS = "agents"
    THOUGHTS = "thoughts"
    """Streamlit's, which a rewritten agent still tells of its end."""
    CHAINS = "chains"
    STEPS = "steps"
    """A tracer, which shows whatever steps there are."""


_METHODS = {r"on_agent_\w+": Hears.AGENTS, r"on_chain_\w+|on_text": Hears.CHAINS}
_CLASSES = {
    r"(StdOut|File|Wandb|Mlflow)CallbackHandler": Hears.CHAINS,
    r"StreamlitCallbackHandler": Hears.THOUGHTS,
    r"((Async)?Langchain|Console)CallbackHandler|LangChainTracer": Hears.STEPS,
}
_ONLY_MODELS = re.compile(
    r"(Base|Async|AsyncIterator|AsyncFinalIterator|(Final)?StreamingStdOut|OpenAI)CallbackHandler"
)


class Handlers:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow

    def check_given(self, made: Construction, caller: Caller) -> None:
        """A call's handlers hear all that it does. Where they cannot be seen, they may be any in the program."""
        given = caller.config if isinstance(caller.config, ast.expr) else (caller.config or {}).get("callbacks")
        listeners = _listeners(self._flow, given) if given else {}
        if listeners is None:
            files = self._flow.programs_with(self._flow.usage(caller.call))
            listeners = {node: hears for node, hears in self._all.items() if self._flow.usage(node) in files}
        for node, hears in listeners.items():
            if hears is Hears.STEPS:
                made.draft.note(caller.call, "its handler now shows the steps of the new code, not one chain")
            elif hears is Hears.CHAINS or (_is_an_agent(made) and hears is Hears.AGENTS):
                raise StaysError(node, "it is given callbacks, and a handler would hear of other chains")

    def hear_only_models(self, config: ast.expr) -> bool:
        return _listeners(self._flow, config) == {}

    def check_own(self, made: Construction, given: ast.expr) -> None:
        """A constructor's handlers heard only that chain begin and end, never its model. Many were given in vain."""
        listeners = _listeners(self._flow, given)
        in_vain = () if _is_an_agent(made) else (Hears.AGENTS, Hears.THOUGHTS)
        if listeners is None or any(it not in in_vain for it in listeners.values()):
            raise StaysError(given, "callbacks= has no counterpart in the code that would be written")
        made.draft.note(
            given, "these handlers were never called, and are dropped; give them to the model to get tokens"
        )

    @cached_property
    def _all(self) -> dict[ast.AST, Hears]:
        methods = (*self._flow.all(ast.FunctionDef), *self._flow.all(ast.AsyncFunctionDef))
        classes = (
            *(it.func for it in self._flow.all(ast.Call)),
            *(base for it in self._flow.all(ast.ClassDef) for base in it.bases),
        )
        return {node: hears for node in (*methods, *classes) if (hears := _what_it_hears(node))}


def _is_an_agent(made: Construction) -> bool:
    return "agent" in made.kind.lower()


def _what_it_hears(node: ast.AST) -> Hears | None:
    """Of a handler's method, or of a name for one of LangChain's or Chainlit's classes."""
    if isinstance(node, Function):
        is_empty = all(
            isinstance(it, ast.Pass) or isinstance(getattr(it, "value", None), ast.Constant) for it in node.body
        )
        table, word = {} if is_empty else _METHODS, node.name
    else:
        table, word = _CLASSES, last_word(node)
    return next((hears for pattern, hears in table.items() if re.fullmatch(pattern, word)), None)


def _listeners(flow: Flow, given: ast.expr) -> dict[ast.AST, Hears] | None:
    """What in a list of handlers, a manager or a config listens to more than models. None if it cannot all be seen."""
    found: dict[ast.AST, Hears] = {}
    seen: list[Any] = [given]
    for node in seen:
        if hears := _what_it_hears(node):
            found[node] = hears
        elif (parts := _parts(flow, node)) is None:
            return None
        else:
            seen += [it for it in parts if it not in seen]
    return found


def _parts(flow: Flow, node: Any) -> list[Any] | None:
    """One step from a collection of handlers towards their classes and methods."""
    match node:
        case ast.Constant() | ast.FunctionDef() | ast.AsyncFunctionDef():
            return []
        case ast.ClassDef():
            return [*node.bases, *(it for it in node.body if isinstance(it, Function))]
        case ast.List() | ast.Tuple():
            return None if _may_grow(flow, node) else list(node.elts)
        case ast.Dict():
            writes = flow.contents(node).writes
            return [value for key, value in writes if key is None or flow.constant(key) in ("callbacks", ...)]
        case ast.Call(func=maker, args=[]) if last_word(maker) == "RunnableConfig":
            return [it.value for key, it in keywords_of(node).items() if key in ("callbacks", "**")]
        case ast.Call(func=maker) if last_word(maker).endswith("CallbackManager"):
            given = [*node.args, *(it.value for it in keywords_of(node).values())]
            return None if _may_grow(flow, node) else given
    if _ONLY_MODELS.fullmatch(last_word(node)):
        return []
    if (origins := flow.origins(node)) != [node]:
        return origins
    return [node.func] if isinstance(node, ast.Call) else None


def _may_grow(flow: Flow, collection: ast.expr) -> bool:
    return any(isinstance(flow.parents[it], ast.Attribute | ast.AugAssign) for it in flow.uses(collection).ends)
