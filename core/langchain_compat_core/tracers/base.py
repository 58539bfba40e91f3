"""Tracers: handlers that build a `Run` for each call, and pass it to the `_on_…` methods that a subclass overrides."""

from __future__ import annotations

import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import wraps
from inspect import isawaitable
from typing import Any
from uuid import UUID

from typing_extensions import Self

from langchain_compat_core._support.io import run_sync
from langchain_compat_core.callbacks.base import AsyncCallbackHandler, BaseCallbackHandler
from langchain_compat_core.exceptions import TracerException
from langchain_compat_core.load.dump import dumpd
from langchain_compat_core.tracers.schemas import Run, name_of_run, utc_now

_MODELS = {"llm", "chat_model"}
_HOOKS = [
    *(f"_on_{kind}_{moment}" for kind in ("llm", "chain", "tool", "retriever") for moment in ("start", "end", "error")),
    *("_on_chat_model_start", "_on_llm_new_token", "_on_run_create", "_on_run_update"),
]


class _TracerCore(ABC):
    """Each event, written once as a coroutine. It suspends only where a subclass's own method does."""

    log_missing_parent = True

    def __init__(
        self,
        *,
        _schema_format: str = "original",
        run_map: dict[str, Run] | None = None,
        order_map: dict[UUID, tuple[Any, str]] | None = None,
        **kwargs: Any,
    ) -> None:
        kwargs.pop("_external_run_ids", None)  # Runs that LangSmith started.
        super().__init__(**kwargs)
        self._schema_format = _schema_format
        self.run_map: dict[str, Run] = {} if run_map is None else run_map
        """The runs in progress, by id."""
        self.order_map = {} if order_map is None else order_map
        """Their trace ids and dotted orders."""

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: Any = None) -> Self:
        return self

    @abstractmethod
    def _persist_run(self, run: Run) -> Any:
        """Keep an outermost run that has ended."""

    async def _tell(self, hook: str, *args: Any) -> None:
        if isawaitable(result := getattr(self, hook)(*args)):
            await result

    async def _start_trace(self, run: Run) -> None:
        run.trace_id, run.dotted_order = run.id, f"{run.start_time:%Y%m%dT%H%M%S%fZ}{run.id}"
        if parent := self.run_map.get(str(run.parent_run_id)):
            run.trace_id, run.dotted_order = parent.trace_id, f"{parent.dotted_order}.{run.dotted_order}"
            parent.child_execution_order += 1
            run.execution_order = run.child_execution_order = parent.child_execution_order
            parent.child_runs.append(run)
        else:
            run.parent_run_id = None  # This tracer joined below the top, so its tree starts here.
        self.run_map[str(run.id)] = run
        self.order_map[run.id] = run.trace_id, run.dotted_order
        await self._tell("_on_run_create", run)

    async def _end_trace(self, run: Run) -> None:
        try:
            if run.parent_run_id is None:
                await self._tell("_persist_run", run)
            elif parent := self.run_map.get(str(run.parent_run_id)):
                parent.child_execution_order = max(parent.child_execution_order, run.child_execution_order)
        finally:
            del self.run_map[str(run.id)]
            self.order_map.pop(run.id, None)
        await self._tell("_on_run_update", run)

    def _get_run(self, run_id: UUID, run_type: str | set[str] | None = None) -> Run:
        if (run := self.run_map.get(str(run_id))) is None:
            raise TracerException(f"No indexed run ID {run_id}.")
        expected = {run_type} if isinstance(run_type, str) else run_type
        if expected and run.run_type not in expected:
            raise TracerException(f"Found {run.run_type} run at ID {run_id}, but expected {expected} run.")
        return run

    async def _begin(self, kind: str, serialized: Any, inputs: Any, details: dict[str, Any]) -> Run:
        extra = dict(details)
        if not extra.get("metadata"):
            extra.pop("metadata", None)
        run = Run(
            id=extra.pop("run_id"),
            parent_run_id=extra.pop("parent_run_id", None),
            name=name_of_run(extra.pop("name", None), serialized),
            run_type=extra.pop("run_type", None) or kind,
            tags=extra.pop("tags", None) or [],
            serialized=serialized,
            inputs=inputs,
            extra=extra,
        )
        run.events.append({"name": "start", "time": run.start_time})
        await self._tell("_start_trace", run)
        await self._tell(f"_on_{kind}_start", run)
        return run

    async def _finish(self, kind: str, run: Run, outputs: Any = None, error: BaseException | None = None) -> Run:
        moment = "end" if error is None else "error"
        if error is not None:
            run.error = (repr(error) + "\n\n".join(traceback.format_exception(error))).strip()
        if outputs is not None:
            run.outputs = {**(run.outputs or {}), **outputs}
        run.end_time = utc_now()
        run.events.append({"name": moment, "time": run.end_time})
        await self._tell("_end_trace", run)
        await self._tell(f"_on_{kind}_{moment}", run)
        return run

    def _keyed(self, key: str, value: Any) -> Any:
        return value if isinstance(value, dict) and self._schema_format != "streaming_events" else {key: value}

    def _recorded(self, message: Any) -> Any:
        return dumpd(message)

    def _model_outputs(self, response: Any) -> dict[str, Any]:
        outputs: dict[str, Any] = response.model_dump()
        for generations, entries in zip(response.generations, outputs["generations"], strict=True):
            for generation, entry in zip(generations, entries, strict=True):
                if hasattr(generation, "message"):
                    entry.update(type=generation.type, message=self._recorded(generation.message))
        return outputs

    def _chain_run(self, run_id: UUID, inputs: Any) -> Run:
        run = self._get_run(run_id)
        if inputs is not None:  # A stream knows its input only at its end.
            run.inputs = self._keyed("input", inputs)
        return run

    async def on_llm_start(self, serialized: Any, prompts: list[str], **kwargs: Any) -> Run:
        return await self._begin("llm", serialized, {"prompts": prompts}, kwargs)

    async def on_chat_model_start(self, serialized: Any, messages: list[list[Any]], **kwargs: Any) -> Run:
        if self._schema_format == "original":
            raise NotImplementedError("In this format a chat model is traced through on_llm_start.")
        inputs = {"messages": [[self._recorded(message) for message in batch] for batch in messages]}
        return await self._begin("chat_model", serialized, inputs, kwargs)

    async def on_llm_new_token(self, token: Any, *, chunk: Any = None, run_id: UUID, **kwargs: Any) -> Run:
        run = self._get_run(run_id, _MODELS)
        details = {"token": token, "chunk": chunk} if chunk else {"token": token}
        run.events.append({"name": "new_token", "time": utc_now(), "kwargs": details})
        await self._tell("_on_llm_new_token", run, token, chunk)
        return run

    async def on_retry(self, retry_state: Any, *, run_id: UUID, **kwargs: Any) -> Run:
        run, outcome = self._get_run(run_id), retry_state.outcome
        details = {"slept": retry_state.idle_for, "attempt": retry_state.attempt_number, "outcome": "N/A"}
        if outcome is not None and outcome.failed:
            error = outcome.exception()
            details.update(outcome="failed", exception=str(error), exception_type=type(error).__name__)
        elif outcome is not None:
            details.update(outcome="success", result=str(outcome.result()))
        run.events.append({"name": "retry", "time": utc_now(), "kwargs": details})
        return run

    async def on_llm_end(self, response: Any, *, run_id: UUID, **kwargs: Any) -> Run:
        return await self._finish("llm", self._get_run(run_id, _MODELS), self._model_outputs(response))

    async def on_llm_error(self, error: BaseException, *, run_id: UUID, response: Any = None, **kwargs: Any) -> Run:
        outputs = None if response is None else self._model_outputs(response)
        return await self._finish("llm", self._get_run(run_id, _MODELS), outputs, error)

    async def on_chain_start(self, serialized: Any, inputs: Any, **kwargs: Any) -> Run:
        return await self._begin("chain", serialized, self._keyed("input", inputs), kwargs)

    async def on_chain_end(self, outputs: Any, *, run_id: UUID, inputs: Any = None, **kwargs: Any) -> Run:
        return await self._finish("chain", self._chain_run(run_id, inputs), self._keyed("output", outputs))

    async def on_chain_error(self, error: BaseException, *, run_id: UUID, inputs: Any = None, **kwargs: Any) -> Run:
        return await self._finish("chain", self._chain_run(run_id, inputs), error=error)

    async def on_tool_start(self, serialized: Any, input_str: str, *, inputs: Any = None, **kwargs: Any) -> Run:
        given = inputs if isinstance(inputs, dict) else input_str
        return await self._begin("tool", serialized, self._keyed("input", given), kwargs)

    async def on_tool_end(self, output: Any, *, run_id: UUID, **kwargs: Any) -> Run:
        return await self._finish("tool", self._get_run(run_id, "tool"), {"output": output})

    async def on_tool_error(self, error: BaseException, *, run_id: UUID, **kwargs: Any) -> Run:
        return await self._finish("tool", self._get_run(run_id, "tool"), error=error)

    async def on_retriever_start(self, serialized: Any, query: str, **kwargs: Any) -> Run:
        kwargs["name"] = kwargs.get("name") or "Retriever"
        return await self._begin("retriever", serialized, {"query": query}, kwargs)

    async def on_retriever_end(self, documents: Any, *, run_id: UUID, **kwargs: Any) -> Run:
        return await self._finish("retriever", self._get_run(run_id, "retriever"), {"documents": documents})

    async def on_retriever_error(self, error: BaseException, *, run_id: UUID, **kwargs: Any) -> Run:
        return await self._finish("retriever", self._get_run(run_id, "retriever"), error=error)


class AsyncBaseTracer(_TracerCore, AsyncCallbackHandler):
    """A tracer whose methods are coroutines. The hooks are those of `BaseTracer`."""


class BaseTracer(_TracerCore, BaseCallbackHandler):
    """Override `_persist_run`, and any of these hooks, which each get the `Run`.

    `_on_run_create` and `_on_run_update` come at the start and the end of every run. `_on_<kind>_start`, `_end` and
    `_error` follow them, for the kinds `llm`, `chain`, `tool` and `retriever`. `_on_llm_new_token` also gets the token
    and the chunk.
    """


def _blocking(body: Callable[..., Any]) -> Callable[..., Any]:
    return wraps(body)(lambda *args, **kwargs: run_sync(body(*args, **kwargs)))


def _ignore(self: Any, *args: Any) -> None: ...


async def _aignore(self: Any, *args: Any) -> None: ...


for _name in _HOOKS:
    setattr(BaseTracer, _name, _ignore)
    setattr(AsyncBaseTracer, _name, _aignore)
for _name in ("_start_trace", "_end_trace", *(name for name in vars(_TracerCore) if name.startswith("on_"))):
    setattr(BaseTracer, _name, _blocking(getattr(_TracerCore, _name)))
