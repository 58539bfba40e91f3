"""What a user's function accepts or overrides, worked out once per function."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from types import CodeType, FunctionType, MethodType
from typing import Any

from langchain_compat_core._support.io import async_twin

_parameters: dict[int, tuple[CodeType, tuple[str, ...]]] = {}  # By id, since hashing a code object reads all of it.
_MOST_REMEMBERED = 4096


def accepts(function: Callable[..., Any], parameter: str) -> bool:
    """Say whether a function declares a parameter by name; `**kwargs` does not count."""
    plain = function.__func__ if type(function) is MethodType else function
    # A decorator's `__wrapped__` or `__signature__` lives in `__dict__`, and only `inspect` follows those.
    if type(plain) is FunctionType and not plain.__dict__:
        code = plain.__code__
        return parameter in (_parameters.get(id(code)) or _remember(code))[1]
    try:
        return parameter in inspect.signature(function).parameters
    except (TypeError, ValueError):
        return False


def _remember(code: CodeType) -> tuple[CodeType, tuple[str, ...]]:
    if len(_parameters) >= _MOST_REMEMBERED:
        _parameters.clear()
    # Holding the code keeps its id from being reused.
    entry = _parameters[id(code)] = code, code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return entry


def overrides(instance: object, base: type, name: str) -> bool:
    """Say whether the class of `instance` replaces a method of `base`."""
    return getattr(type(instance), name) is not getattr(base, name)


def overrides_only_sync(instance: object, base: type, name: str) -> bool:
    """Say whether a method is replaced and its async twin is not, so that async calls must go through the method."""
    if getattr(type(instance), name) is getattr(base, name):
        return False
    return not overrides(instance, base, async_twin(name))
