"""What a user's function tells about itself, through its annotations, source and bytecode."""

from __future__ import annotations

import ast
import dis
import inspect
import textwrap
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from operator import itemgetter
from types import CodeType
from typing import Any, get_args, get_origin, get_type_hints

from langchain_compat_core.runnables.base import Runnable

_Function = Callable[..., Any]
_visited: ContextVar[tuple[int, ...]] = ContextVar("visited_lambdas", default=())


def annotated_input(function: _Function) -> Any:
    with suppress(TypeError, ValueError):
        for name, parameter in inspect.signature(function).parameters.items():
            return _resolved(function, name, parameter.annotation)
    return Any


def annotated_output(function: _Function) -> Any:
    with suppress(TypeError, ValueError):
        return _resolved(function, "return", inspect.signature(function).return_annotation)
    return Any


def _resolved(function: _Function, name: str, annotation: Any) -> Any:
    if isinstance(annotation, str):
        with suppress(NameError, KeyError, SyntaxError):
            return get_type_hints(function)[name]
        return Any  # It names something that only a type checker can see.
    return Any if annotation is inspect.Signature.empty else annotation


def chunk_type(annotation: Any, otherwise: Any) -> Any:
    """Return the `T` of `Iterator[T]` and its kin."""
    if get_origin(annotation) in (Iterator, AsyncIterator, Generator, AsyncGenerator):
        return (get_args(annotation) or (Any,))[0]
    return otherwise


def _parsed(function: _Function) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(function)))))
    except (OSError, SyntaxError, TypeError):
        return []


def get_lambda_source(func: _Function) -> str | None:
    """Return a function's name, or the text of a lambda that is alone on its lines."""
    if isinstance(func, itemgetter):
        return repr(func).removeprefix("operator.")
    name: str | None = getattr(func, "__name__", None)
    if name != "<lambda>":
        return name
    lambdas = [node for node in _parsed(func) if isinstance(node, ast.Lambda)]
    return ast.unparse(lambdas[0]) if len(lambdas) == 1 else None


def get_function_first_arg_dict_keys(func: _Function) -> list[str] | None:
    """Return the keys that a function reads as `argument["key"]` or `argument.get("key")`."""
    nodes, keys = _parsed(func), set()
    argument = next(iter(inspect.signature(func).parameters), None) if nodes else None
    for node in nodes:
        match node:
            case ast.Subscript(ast.Name(name), ast.Constant(str(key)), ast.Load()) | ast.Call(
                ast.Attribute(ast.Name(name), "get"), [ast.Constant(str(key)), *_]
            ) if name == argument:
                keys.add(key)
    return sorted(keys) or None


def runnables_used_by(function: _Function) -> list[Runnable[Any, Any]]:
    """Return the Runnables that a function reaches through a global or an enclosing name, and attributes of it."""
    function = inspect.unwrap(function)
    if not hasattr(function, "__code__"):
        return []
    scope = dict(function.__globals__)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # A cell that is not yet filled.
            scope[name] = cell.cell_contents
    found: dict[int, Runnable[Any, Any]] = {}
    value: Any = None
    for instruction in _instructions(function.__code__):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
            value = scope.get(instruction.argval)
        elif instruction.opname in ("LOAD_ATTR", "LOAD_METHOD") and value is not None:
            value = inspect.getattr_static(value, instruction.argval, None)  # Describing must run no property.
        elif instruction.opname != "EXTENDED_ARG":
            value = None
        owner = value.__self__ if inspect.ismethod(value) else value
        if isinstance(owner, Runnable):
            found[id(owner)], value = owner, None
    return list(found.values())


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


@contextmanager
def visiting_deps(runnable: Any) -> Iterator[list[Runnable[Any, Any]]]:
    """Give the `deps` of a lambda, or none if it is already being described: a function may refer to its own chain."""
    visited = _visited.get()
    token = _visited.set((*visited, id(runnable)))
    try:
        yield [] if id(runnable) in visited else runnable.deps
    finally:
        _visited.reset(token)
