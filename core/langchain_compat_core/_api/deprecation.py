"""Marking an API as on its way out. This library marks none of its own."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar

from langchain_compat_core._api.notices import flag_raised, name_and_kind, with_notice

_P = ParamSpec("_P")
_T = TypeVar("_T")
_suppressed = ContextVar("deprecations_suppressed", default=False)


class LangChainDeprecationWarning(DeprecationWarning):
    """A deprecated API was used."""


class LangChainPendingDeprecationWarning(PendingDeprecationWarning):
    """An API that will be deprecated was used."""


def warn_deprecated(
    since: str,
    *,
    message: str = "",
    name: str = "",
    alternative: str = "",
    alternative_import: str = "",
    pending: bool = False,
    obj_type: str = "",
    addendum: str = "",
    removal: str = "",
    package: str = "",
    stacklevel: int = 4,
) -> None:
    """Warn with `message`, or with one made from the other arguments."""
    if _suppressed.get():
        return
    if not message:
        subject = f"The {obj_type} `{name}`" if obj_type else f"`{name}`"
        fate = f"was deprecated in {package or 'LangChain'} {since}"
        fate += f" and will be removed in {removal}" if removal else ""
        advice = f" Use {alternative_import or alternative} instead." if alternative_import or alternative else ""
        message = f"{subject} {'will be deprecated in a future version' if pending else fate}.{advice} {addendum}"
    category = LangChainPendingDeprecationWarning if pending else LangChainDeprecationWarning
    warnings.warn(message.strip(), category, stacklevel=stacklevel)


def deprecated(
    since: str,
    *,
    message: str = "",
    name: str = "",
    alternative: str = "",
    alternative_import: str = "",
    pending: bool = False,
    obj_type: str = "",
    addendum: str = "",
    removal: str = "",
    package: str = "",
) -> Callable[[_T], _T]:
    """Make a function, property or class warn when it is first used."""

    def mark(target: Any) -> Any:
        own_name, kind = name_and_kind(target)
        notify = partial(
            warn_deprecated,
            since,
            message=message,
            name=name or own_name,
            alternative=alternative,
            alternative_import=alternative_import,
            pending=pending,
            obj_type=obj_type or kind,
            addendum=addendum,
            removal=removal,
            package=package,
            stacklevel=3,
        )
        return with_notice(target, notify)

    return mark


def rename_parameter(*, since: str, removal: str, old: str, new: str) -> Callable[[Callable[_P, _T]], Callable[_P, _T]]:
    """Let a function take a keyword by its old name, with a warning."""

    def mark(function: Callable[_P, _T]) -> Callable[_P, _T]:
        @wraps(function)
        def call(*args: _P.args, **kwargs: _P.kwargs) -> _T:
            if old in kwargs:
                if new in kwargs:
                    raise TypeError(f"{function.__name__}() got multiple values for argument {new!r}")
                warn_deprecated(
                    since, name=old, obj_type="parameter", removal=removal, alternative=f"`{new}`", stacklevel=3
                )
                kwargs[new] = kwargs.pop(old)
            return function(*args, **kwargs)

        return call

    return mark


def suppress_langchain_deprecation_warning() -> AbstractContextManager[None]:
    """Silence these warnings inside a `with` block, in this thread or task."""
    return flag_raised(_suppressed)


def surface_langchain_deprecation_warnings() -> None:
    """Show these warnings, which Python hides by default."""
    warnings.filterwarnings("default", category=LangChainPendingDeprecationWarning)
    warnings.filterwarnings("default", category=LangChainDeprecationWarning)
