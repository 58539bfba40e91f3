"""Asks whether the project's release has a change. `scripts/known_changes.py` lists the names.

With no release known both answers are False, so ask the one whose True departs from the usual behaviour. An answer
takes a few microseconds: on a path that every call takes, ask only once the difference would show.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, Protocol, TypeVar, cast

from langchain_compat_core._support.old_api.written_for import written_for
from langchain_compat_core._support.settings import ProjectSource
from langchain_compat_mapping.changes import predates

_F = TypeVar("_F", bound=Callable[..., Any])


class Decorator(Protocol):
    def __call__(self, today: _F, /) -> _F: ...


def written_before(change: str) -> bool:
    return predates(change, written_for) is True


def written_since(change: str) -> bool:
    return predates(change, written_for) is False


def strictly_before(change: str) -> bool:
    """Ask this, or `strictly_since`, before refusing or ignoring something that works with no release known."""
    return written_before(change) and _is_strict()


def strictly_since(change: str) -> bool:
    return written_since(change) and _is_strict()


def _is_strict() -> bool:
    project = ProjectSource.find()
    return project is not None and project.is_strict


def used_before(change: str) -> Callable[[Callable[..., Any]], Decorator]:
    """Turn an older behaviour into a decorator, which our core and the hook put on today's function alike.

    For a release before the change, the older function is called instead, with today's as its first argument.
    """

    def make(older: Callable[..., Any]) -> Decorator:
        def decorate(today: _F, /) -> _F:
            @wraps(today)
            def either(*args: Any, **kwargs: Any) -> Any:
                return older(today, *args, **kwargs) if written_before(change) else today(*args, **kwargs)

            return cast("_F", either)

        return decorate

    return make
