"""Marking an API as liable to change."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

from langchain_compat_core._api.notices import flag_raised, name_and_kind, with_notice

_T = TypeVar("_T")
_suppressed = ContextVar("beta_warnings_suppressed", default=False)


class LangChainBetaWarning(DeprecationWarning):
    """An API that may still change was used."""


def warn_beta(*, message: str = "", name: str = "", obj_type: str = "", addendum: str = "") -> None:
    """Warn with `message`, or with one made from the other arguments."""
    if not _suppressed.get():
        subject = f"The {obj_type} `{name}`" if obj_type else f"`{name}`"
        message = message or f"{subject} is in beta. Its API may change. {addendum}".strip()
        warnings.warn(message, LangChainBetaWarning, stacklevel=3)


def beta(*, message: str = "", name: str = "", obj_type: str = "", addendum: str = "") -> Callable[[_T], _T]:
    """Make a function, property or class warn when it is first used."""

    def mark(target: Any) -> Any:
        own_name, kind = name_and_kind(target)
        notify = partial(
            warn_beta, message=message, name=name or own_name, obj_type=obj_type or kind, addendum=addendum
        )
        return with_notice(target, notify)

    return mark


def suppress_langchain_beta_warning() -> AbstractContextManager[None]:
    """Silence these warnings inside a `with` block, in this thread or task."""
    return flag_raised(_suppressed)


def surface_langchain_beta_warnings() -> None:
    """Show these warnings, which Python hides by default."""
    warnings.filterwarnings("default", category=LangChainBetaWarning)
