"""The tracers behind `with_listeners` and `with_alisteners`."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any
from uuid import UUID

from langchain_compat_core.runnables.config import RunnableConfig, call_func_with_variable_args
from langchain_compat_core.tracers.base import AsyncBaseTracer, BaseTracer
from langchain_compat_core.tracers.schemas import Run

Listener = Callable[..., None]
AsyncListener = Callable[..., Awaitable[None]]


class _RootListeners:
    """Calls the listeners for the first run that it sees, and not for the runs inside that."""

    def __init__(self, *, config: RunnableConfig, on_start: Any, on_end: Any, on_error: Any) -> None:
        super().__init__(_schema_format="original+chat")  # type: ignore[call-arg]
        self.config = config
        self.root_id: UUID | None = None
        self._on_start, self._on_end, self._on_error = on_start, on_end, on_error

    def _persist_run(self, run: Run) -> None:
        pass

    def _on_run_create(self, run: Run) -> Any:
        self.root_id = self.root_id or run.id
        return self._notify(self._on_start, run)

    def _on_run_update(self, run: Run) -> Any:
        return self._notify(self._on_end if run.error is None else self._on_error, run)

    def _notify(self, listener: Any, run: Run) -> Any:
        if listener is None or run.id != self.root_id:
            return None
        return call_func_with_variable_args(listener, run, self.config)


class RootListenersTracer(_RootListeners, BaseTracer):
    pass


class AsyncRootListenersTracer(_RootListeners, AsyncBaseTracer):
    pass


def listening(kind: Any, on_start: Any, on_end: Any, on_error: Any) -> Callable[[RunnableConfig], RunnableConfig]:
    """Return a config factory that gives each call a tracer of its own."""
    return partial(_with_tracer, kind, on_start=on_start, on_end=on_end, on_error=on_error)


def _with_tracer(kind: Any, config: RunnableConfig, **listeners: Any) -> RunnableConfig:
    return {"callbacks": [kind(config=config, **listeners)]}
