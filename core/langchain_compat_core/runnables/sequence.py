"""`a | b | c`: each step's output is the next one's input."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack
from typing import Any

from pydantic import InstanceOf

from langchain_compat_core._support.io import ASYNC, IO, SYNC, aclose_stream, run_sync
from langchain_compat_core.runnables.base import (
    Configs,
    Input,
    Output,
    Runnable,
    RunnableSerializable,
    coerce_to_runnable,
)
from langchain_compat_core.runnables.config import RunnableConfig
from langchain_compat_core.runnables.traced import batch_traced, call_in_config, child_config, run_traced


class RunnableSequence(RunnableSerializable[Input, Output]):
    """Steps that run in order. A stream flows through all of them chunk by chunk."""

    first: InstanceOf[Runnable[Any, Any]]
    middle: list[InstanceOf[Runnable[Any, Any]]] = []
    last: InstanceOf[Runnable[Any, Any]]

    def __init__(
        self, *steps: Any, name: str | None = None, first: Any = None, middle: Any = None, last: Any = None
    ) -> None:
        flat: list[Runnable[Any, Any]] = []
        for step in steps or [part for part in (first, *(middle or ()), last) if part is not None]:
            if steps and isinstance(step, RunnableSequence):
                flat += step.steps
            else:
                flat.append(coerce_to_runnable(step))
        if len(flat) < 2:
            raise ValueError(f"RunnableSequence must have at least 2 steps, got {len(flat)}")
        super().__init__(first=flat[0], middle=flat[1:-1], last=flat[-1], name=name)  # type: ignore[call-arg]

    @classmethod
    def is_lc_serializable(cls) -> bool:
        return True

    @classmethod
    def get_lc_namespace(cls) -> list[str]:
        return ["langchain", "schema", "runnable"]

    @property
    def steps(self) -> list[Runnable[Any, Any]]:
        return [self.first, *self.middle, self.last]

    def __repr__(self) -> str:
        return "\n| ".join(repr(step).replace("\n", "\n  ") for step in self.steps)

    def __or__(self, other: Any) -> RunnableSerializable[Input, Any]:
        return RunnableSequence(self, other, name=self.name)

    def __ror__(self, other: Any) -> RunnableSerializable[Any, Output]:
        return RunnableSequence(other, self, name=self.name)

    def invoke(self, input: Input, config: RunnableConfig | None = None, **kwargs: Any) -> Output:
        return run_sync(self._invoke(SYNC, input, config, kwargs))

    async def ainvoke(self, input: Input, config: RunnableConfig | None = None, **kwargs: Any) -> Output:
        return await self._invoke(ASYNC, input, config, kwargs)

    async def _invoke(self, io: IO, input: Input, config: RunnableConfig | None, kwargs: dict[str, Any]) -> Output:
        async def body(run: Any, config: RunnableConfig) -> Any:
            value, extra = input, kwargs
            for number, step in enumerate(self.steps, 1):
                child = child_config(config, run, f"seq:step:{number}")
                value = await call_in_config(io, child, io.method(step, "invoke"), value, child, **extra)
                extra = {}
            return value

        output: Output = await run_traced(io, self, body, input, config)
        return output

    async def _invoke_all(
        self, io: IO, inputs: Any, config: Configs, return_exceptions: bool, kwargs: dict[str, Any]
    ) -> list[Output]:
        """Batch step by step, so that a model which takes many prompts in one request gets them together."""

        async def body(runs: list[Any], configs: list[RunnableConfig]) -> list[Any]:
            values, alive, extra = list(inputs), list(range(len(inputs))), kwargs
            for number, step in enumerate(self.steps, 1):
                children = [child_config(configs[i], runs[i], f"seq:step:{number}") for i in alive]
                given = [values[i] for i in alive]
                outputs = await io.call(step, "batch", given, children, return_exceptions=return_exceptions, **extra)
                for index, output in zip(alive, outputs, strict=True):
                    values[index] = output
                if return_exceptions:
                    alive = [i for i in alive if not isinstance(values[i], Exception)]
                extra = {}
            return values

        return await batch_traced(io, self, body, inputs, config, return_exceptions)

    def stream(self, input: Input, config: RunnableConfig | None = None, **kwargs: Any) -> Iterator[Output]:
        return self.transform(iter([input]), config, **kwargs)

    def astream(self, input: Input, config: RunnableConfig | None = None, **kwargs: Any) -> AsyncIterator[Output]:
        return self.atransform(SYNC.iterate([input]), config, **kwargs)

    def transform(
        self, input: Iterator[Input], config: RunnableConfig | None = None, **kwargs: Any
    ) -> Iterator[Output]:
        return self._transform_stream_with_config(input, self._transform, config, **kwargs)

    def atransform(
        self, input: AsyncIterator[Input], config: RunnableConfig | None = None, **kwargs: Any
    ) -> AsyncIterator[Output]:
        return self._atransform_stream_with_config(input, self._atransform, config, **kwargs)

    def _transform(self, chunks: Any, run_manager: Any, config: RunnableConfig, **kwargs: Any) -> Any:
        return self._connect(SYNC, chunks, run_manager, config, kwargs)[-1]

    async def _atransform(self, chunks: Any, run_manager: Any, config: RunnableConfig, **kwargs: Any) -> Any:
        stages = self._connect(ASYNC, chunks, run_manager, config, kwargs)
        async with AsyncExitStack() as stack:
            for stage in stages:  # An async generator is not closed by dropping it.
                stack.push_async_callback(aclose_stream, stage)
            async for chunk in stages[-1]:
                yield chunk

    def _connect(self, io: IO, chunks: Any, run: Any, config: RunnableConfig, kwargs: dict[str, Any]) -> list[Any]:
        stages = []
        for number, step in enumerate(self.steps, 1):
            chunks = io.method(step, "transform")(chunks, child_config(config, run, f"seq:step:{number}"), **kwargs)
            stages.append(chunks)
            kwargs = {}
        return stages
