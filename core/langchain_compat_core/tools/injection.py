"""The arguments of a tool that the program supplies, and the model never sees."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import SimpleNamespace
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints
from weakref import WeakKeyDictionary

from langchain_compat_core.runnables.config import RunnableConfig

FILTERED_ARGS = ("run_manager", "callbacks")

_UNEVALUATED: dict[str, Any] = {}
if sys.version_info >= (3, 14):  # Where reading a signature would fail on a name that only type checkers know.
    from annotationlib import Format

    _UNEVALUATED["annotation_format"] = Format.FORWARDREF


class InjectedToolArg:
    """Marks a parameter, as `Annotated[T, InjectedToolArg]`, to be left out of what the model is told."""


class InjectedToolCallId(InjectedToolArg):
    """Marks a parameter that gets the id of the tool call being answered."""


class _DirectlyInjectedToolArg:
    """The base of types that are injected with no `Annotated` mark, such as LangGraph's `ToolRuntime`."""


def _is_injected_arg_type(type_: Any, injected_type: type[InjectedToolArg] | None = None) -> bool:
    def is_a(thing: Any, kind: type) -> bool:
        return kind in getattr(thing, "__mro__", ()) or isinstance(thing, kind)

    if injected_type is None and is_a(get_origin(type_) or type_, _DirectlyInjectedToolArg):
        return True
    if any(is_a(mark, injected_type or InjectedToolArg) for mark in getattr(type_, "__metadata__", ())):
        return True
    return _optional_of(type_) is not type_ and _is_injected_arg_type(_optional_of(type_), injected_type)


def _optional_of(annotation: Any) -> Any:
    """Return the `T` of `T | None`, or else the annotation itself."""
    arguments = get_args(annotation)
    return arguments[0] if len(arguments) == 2 and arguments[1] is type(None) else annotation


def typed_parameters(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    """Return a callable's parameters with their annotations evaluated. One that cannot be stays a string."""
    try:
        parameters = inspect.signature(function, **_UNEVALUATED).parameters
    except (TypeError, ValueError):  # Some built-in functions have no signature.
        return {}
    source: Any = inspect.unwrap(function)
    while isinstance(source, partial):
        source = inspect.unwrap(source.func)
    if not inspect.isroutine(source):
        source = source.__init__ if isinstance(source, type) else source.__call__  # type: ignore[misc]
    namespace = getattr(source, "__globals__", {})

    def evaluated(parameter: inspect.Parameter) -> inspect.Parameter:
        if parameter.annotation is parameter.empty:
            return parameter.replace(annotation=Any)
        holder = SimpleNamespace(__annotations__={"value": parameter.annotation})
        with suppress(NameError, AttributeError, SyntaxError, TypeError):
            return parameter.replace(annotation=get_type_hints(holder, namespace, include_extras=True)["value"])
        return parameter

    return {name: evaluated(parameter) for name, parameter in parameters.items()}


class ToolParameters(NamedTuple):
    """What a tool's function asks for."""

    names: frozenset[str]
    variadic: frozenset[str]
    takes_any_keyword: bool
    config: str | None
    injected: frozenset[str]
    call_ids: frozenset[str]


_known: WeakKeyDictionary[Any, ToolParameters] = WeakKeyDictionary()


def tool_parameters(function: Callable[..., Any]) -> ToolParameters:
    """Read a function's signature, once."""
    key = getattr(function, "__func__", function)
    try:
        return _known[key]
    except KeyError:
        return _known.setdefault(key, _read_parameters(function))
    except TypeError:  # Unhashable, as a chain is, or not weakly referable, as `str.upper` is.
        method = type(function).__call__
        return tool_parameters(method) if inspect.isfunction(method) else _read_parameters(function)


def _read_parameters(function: Callable[..., Any]) -> ToolParameters:
    parameters = typed_parameters(function)
    hints = {name: parameter.annotation for name, parameter in parameters.items()}
    return ToolParameters(
        names=frozenset(parameters),
        variadic=frozenset(
            name for name, one in parameters.items() if one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD)
        ),
        takes_any_keyword=any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()),
        config=next((name for name, hint in hints.items() if _is_config(hint)), None),
        injected=frozenset(name for name, hint in hints.items() if _is_injected_arg_type(hint)),
        call_ids=frozenset(name for name, hint in hints.items() if _is_injected_arg_type(hint, InjectedToolCallId)),
    )


def _is_config(hint: Any) -> bool:
    hint = _optional_of(hint)
    return (hint.__origin__ if hasattr(hint, "__metadata__") else hint) in (RunnableConfig, "RunnableConfig")


def _get_runnable_config_param(func: Callable[..., Any]) -> str | None:
    return tool_parameters(func).config
