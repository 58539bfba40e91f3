"""What a user's function accepts or overrides, worked out once per function."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any


def accepts(function: Callable[..., Any], parameter: str) -> bool:
    """Say whether a function declares a parameter by name; `**kwargs` does not count."""
    plain = getattr(function, "__func__", function)
    # A decorator's `__wrapped__` or `__signature__` lives in `__dict__`, and only `inspect` follows those.
    if type(plain) is FunctionType and not plain.__dict__:
        return parameter in _declared(plain.__code__)
    try:
        return parameter in inspect.signature(function).parameters
    except (TypeError, ValueError):
        return False


@lru_cache(maxsize=4096)
def _declared(code: CodeType) -> tuple[str, ...]:
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]


def overrides(instance: object, base: type, name: str) -> bool:
    """Say whether the class of `instance` replaces a method of `base`."""
    return getattr(type(instance), name) is not getattr(base, name)
