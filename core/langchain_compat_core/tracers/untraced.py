"""LangSmith's switches, so that a program that traces still runs. Nothing is sent anywhere."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NoReturn

from langchain_compat_core.callbacks.base import BaseCallbackHandler

_WAY_OUT = "Install langchain-core 1.x to trace to LangSmith, or use collect_runs() to keep the runs in memory."

tracing_callback_var: Any = None
tracing_v2_callback_var: ContextVar[Any] = ContextVar("tracing_callback_v2", default=None)


class _NoTracer(BaseCallbackHandler):
    latest_run = None

    def get_run_url(self) -> NoReturn:
        raise ValueError(f"No traced run found. {_WAY_OUT}")

    def wait_for_futures(self) -> None: ...


@contextmanager
def tracing_v2_enabled(
    project_name: str | None = None,
    *,
    example_id: object = None,
    tags: list[str] | None = None,
    client: object = None,
    address: object = None,
) -> Iterator[_NoTracer]:
    """Run the block untraced, and warn of that."""
    warnings.warn(f"These runs are not traced: langchain-compat has no LangSmith client. {_WAY_OUT}", stacklevel=3)
    yield _NoTracer()


def wait_for_all_tracers() -> None:
    """Return at once: no run is waiting to be sent."""
