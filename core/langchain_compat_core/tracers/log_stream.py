"""`astream_log`: the state of a call, as a stream of JSON patches."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Sequence
from contextlib import aclosing
from pprint import pformat
from typing import Any
from uuid import UUID

from typing_extensions import NotRequired, TypedDict

from langchain_compat_core.runnables.chunks import join_chunks
from langchain_compat_core.runnables.config import RunnableConfig
from langchain_compat_core.tracers.base import BaseTracer
from langchain_compat_core.tracers.json_patch import apply_json_patch, json_patch_between, pointer_part
from langchain_compat_core.tracers.schemas import Run
from langchain_compat_core.tracers.watching import Mailbox, RunFilter, watch_stream, with_handler


class LogEntry(TypedDict):
    """One run inside the call."""

    id: str
    name: str
    type: str
    tags: list[str]
    metadata: dict[str, Any]
    start_time: str
    streamed_output_str: list[str]
    streamed_output: list[Any]
    inputs: NotRequired[Any]
    final_output: Any
    end_time: str | None


class RunState(TypedDict):
    """The whole call. A name that repeats in `logs` is numbered: `name`, `name:2`."""

    id: str
    name: str
    type: str
    streamed_output: list[Any]
    final_output: Any
    logs: dict[str, LogEntry]


class RunLogPatch:
    """Changes to the state. Patches add up to a `RunLog`."""

    __hash__ = None  # type: ignore[assignment]

    def __init__(self, *ops: dict[str, Any]) -> None:
        self.ops = list(ops)

    def __add__(self, other: RunLogPatch) -> RunLog:
        if type(other) is not RunLogPatch:
            return NotImplemented
        before = self.state if isinstance(self, RunLog) else apply_json_patch(None, self.ops)
        return RunLog(*self.ops, *other.ops, state=apply_json_patch(before, other.ops))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RunLogPatch) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"RunLogPatch({pformat(self.ops)[1:-1]})"


class RunLog(RunLogPatch):
    """The patches so far, and the state that they add up to."""

    def __init__(self, *ops: dict[str, Any], state: Any) -> None:
        super().__init__(*ops)
        self.state: RunState = state

    def __repr__(self) -> str:
        return f"RunLog({pformat(self.state)})"


class LogStreamCallbackHandler(BaseTracer):
    """A tracer to read with `async for`, as patches. With `auto_close` they end when the outermost run does."""

    run_inline = True

    def __init__(
        self, *, auto_close: bool = True, _schema_format: str = "streaming_events", **filters: Sequence[str] | None
    ) -> None:
        super().__init__(_schema_format=_schema_format)
        self.auto_close = auto_close
        self.root_id: UUID | None = None
        self.mailbox = Mailbox()
        self._wanted = RunFilter(**filters)
        self._paths: dict[UUID, str] = {}
        self._names = Counter[str]()
        self._lock = threading.Lock()

    def __aiter__(self) -> AsyncIterator[RunLogPatch]:
        return self.mailbox.read()

    def send(self, *ops: dict[str, Any]) -> bool:
        self.mailbox.post(RunLogPatch(*ops))
        return True

    def include_run(self, run: Run) -> bool:
        return run.id != self.root_id and self._wanted.passes(run.name, run.run_type, run.tags or ())

    def _add(self, run_id: UUID, values: dict[str, Any]) -> None:
        if path := self._paths.get(run_id):
            self.send(*({"op": "add", "path": f"{path}/{key}", "value": value} for key, value in values.items()))

    async def tap_output_aiter(self, run_id: UUID, output: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for chunk in output:
            self._add(run_id, {"streamed_output/-": chunk})
            yield chunk

    def tap_output_iter(self, run_id: UUID, output: Iterator[Any]) -> Iterator[Any]:
        for chunk in output:
            self._add(run_id, {"streamed_output/-": chunk})
            yield chunk

    def _persist_run(self, run: Run) -> None:
        pass

    def _recorded(self, message: Any) -> Any:
        return message

    def _shown(self, run: Run, values: Any, key: str) -> Any:
        """Return a run's inputs or outputs, without the dict around them where the format leaves that out."""
        if self._schema_format == "streaming_events":
            is_bare = run.run_type not in ("llm", "chat_model", "retriever")
        else:
            is_bare = run.run_type == "prompt"
        return values.get(key, values) if is_bare and values else values

    def _inputs(self, run: Run) -> dict[str, Any]:
        return {"inputs": self._shown(run, run.inputs, "input")} if self._schema_format == "streaming_events" else {}

    def _on_run_create(self, run: Run) -> None:
        head: dict[str, Any]
        head = {"id": str(run.id), "name": run.name, "type": run.run_type, "streamed_output": [], "final_output": None}
        if self.root_id is None:
            self.root_id = run.id
            self.send({"op": "replace", "path": "", "value": {**head, "logs": {}}})
        elif self.include_run(run):
            with self._lock:
                count = self._names[run.name] = self._names[run.name] + 1
            self._paths[run.id] = f"/logs/{pointer_part(run.name if count == 1 else f'{run.name}:{count}')}"
            times = {"start_time": run.start_time.isoformat(timespec="milliseconds"), "end_time": None}
            entry = {**head, "tags": run.tags, "metadata": run.metadata, "streamed_output_str": [], **times}
            self.send({"op": "add", "path": self._paths[run.id], "value": {**entry, **self._inputs(run)}})

    def _on_run_update(self, run: Run) -> None:
        ended = run.end_time and run.end_time.isoformat(timespec="milliseconds")
        output = self._shown(run, run.outputs, "output")
        self._add(run.id, {**self._inputs(run), "final_output": output, "end_time": ended})
        if self.auto_close and run.id == self.root_id:
            self.mailbox.close()

    def _on_llm_new_token(self, run: Run, token: Any, chunk: Any) -> None:
        self._add(run.id, {"streamed_output_str/-": token, "streamed_output/-": getattr(chunk, "message", token)})


async def stream_run_log(
    runnable: Any,
    input: Any,
    config: RunnableConfig | None,
    diff: bool,
    lists_chunks: bool,
    wanted: RunFilter,
    kwargs: dict[str, Any],
) -> AsyncGenerator[RunLogPatch, None]:
    tracer = LogStreamCallbackHandler(auto_close=False, _schema_format="original", **wanted._asdict())
    total = None

    def on_chunk(chunk: Any) -> None:
        nonlocal total
        before, total = total, chunk if total is None else join_chunks([total, chunk])
        listed = [{"op": "add", "path": "/streamed_output/-", "value": chunk}] if lists_chunks else []
        tracer.send(*listed, *json_patch_between(before, total, "/final_output"))

    log = RunLog(state=None)
    chunks = runnable.astream(input, with_handler(config, tracer), **kwargs)
    async with aclosing(watch_stream(chunks, on_chunk, tracer.mailbox)) as patches:
        async for patch in patches:
            yield patch if diff else (log := log + patch)
