"""Trying other Runnables when one fails."""

from __future__ import annotations

from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator, Sequence
from contextlib import aclosing
from functools import wraps
from inspect import ismethod
from typing import Any

from pydantic import BaseModel, InstanceOf

from langchain_compat_core._support.io import IO, Body
from langchain_compat_core.runnables.base import Configs, Input, Output, Runnable
from langchain_compat_core.runnables.config import RunnableConfig
from langchain_compat_core.runnables.kind import BuiltInRunnable, StreamedOnIO, forwarded_attribute
from langchain_compat_core.runnables.traced import answer_traced, batch_traced, child_config, invoke_child, run_traced

_NOTHING = object()


class RunnableWithFallbacks(BuiltInRunnable[Input, Output], StreamedOnIO[Input, Output]):
    """Tries `runnable` and then each fallback. If all fail, the first error is raised.

    A stream falls back only until its first chunk. A method of `runnable` that returns a Runnable, such as
    `bind_tools`, is applied to the fallbacks too.
    """

    runnable: InstanceOf[Runnable[Any, Any]]
    fallbacks: Sequence[InstanceOf[Runnable[Any, Any]]]
    exceptions_to_handle: tuple[type[BaseException], ...] = (Exception,)
    exception_key: str | None = None
    """The key of the input, which must be a dict, under which a fallback gets the error before it."""

    @property
    def runnables(self) -> Iterator[Runnable[Input, Output]]:
        return iter(self._parts())

    def _parts(self) -> Sequence[Runnable[Any, Any]]:
        return [self.runnable, *self.fallbacks]

    @property
    def InputType(self) -> Any:
        return self.runnable.InputType

    @property
    def OutputType(self) -> Any:
        return self.runnable.OutputType

    def get_input_schema(self, config: RunnableConfig | None = None) -> type[BaseModel]:
        return self.runnable.get_input_schema(config)

    def get_output_schema(self, config: RunnableConfig | None = None) -> type[BaseModel]:
        return self.runnable.get_output_schema(config)

    def __getattr__(self, name: str) -> Any:
        attribute = forwarded_attribute(self, "runnable", name)
        if not ismethod(attribute) and not hasattr(attribute, "__wrapped__"):
            return attribute

        @wraps(attribute)
        def on_all(*args: Any, **kwargs: Any) -> Any:
            result = attribute(*args, **kwargs)
            if not isinstance(result, Runnable):
                return result
            fallbacks = [getattr(fallback, name)(*args, **kwargs) for fallback in self.fallbacks]
            return self.model_copy(update={"runnable": result, "fallbacks": fallbacks})

        return on_all

    def _check(self, input: Any) -> None:
        if self.exception_key is not None and not isinstance(input, dict):
            raise ValueError(
                "If 'exception_key' is specified then input must be a dictionary. "
                f"However found a type of {type(input)} for input"
            )

    def _after(self, error: Any, input: Any) -> Any:
        return input if error is None or self.exception_key is None else {**input, self.exception_key: error}

    async def _first_success(self, attempt: Callable[[Runnable[Any, Any], Any], Awaitable[Any]], input: Any) -> Any:
        errors: list[BaseException] = []
        for runnable in self.runnables:
            try:
                return await attempt(runnable, self._after(errors[-1] if errors else None, input))
            except self.exceptions_to_handle as error:
                errors.append(error)
        raise errors[0]

    def _invoke_on(self, io: IO, input: Any, config: RunnableConfig | None, kwargs: dict[str, Any]) -> Body[Output]:
        def body(run: Any, config: RunnableConfig) -> Awaitable[Any]:
            return self._first_success(
                lambda one, given: invoke_child(io, one, given, config, run, None, kwargs), input
            )

        self._check(input)
        return run_traced(io, self, body, input, config)

    def _stream_on(
        self, io: IO, input: Any, config: RunnableConfig | None, kwargs: dict[str, Any]
    ) -> AsyncGenerator[Output, None]:
        async def body(run: Any, config: RunnableConfig) -> AsyncGenerator[Output, None]:
            async def begin(runnable: Runnable[Any, Any], given: Any) -> tuple[Any, Any]:
                chunks = io.stream(runnable, "stream", given, child_config(config, run), **kwargs)
                return await anext(chunks, _NOTHING), chunks

            self._check(input)
            first, rest = await self._first_success(begin, input)
            async with aclosing(rest):
                if first is not _NOTHING:
                    yield first
                async for chunk in rest:
                    yield chunk

        return answer_traced(io, self, body, input, config)

    async def _invoke_all(
        self, io: IO, inputs: Sequence[Input], config: Configs, return_exceptions: bool, kwargs: dict[str, Any]
    ) -> list[Output]:
        async def body(runs: list[Any], configs: list[RunnableConfig]) -> list[Any]:
            outputs: list[Any] = [None] * len(inputs)
            pending = list(range(len(inputs)))
            for runnable in self.runnables:
                given = [self._after(outputs[i], inputs[i]) for i in pending]
                children = [child_config(configs[i], runs[i]) for i in pending]
                results = await io.call(runnable, "batch", given, children, return_exceptions=True, **kwargs)
                for index, result in zip(pending, results, strict=True):
                    outputs[index] = result
                if not (pending := [i for i in pending if isinstance(outputs[i], self.exceptions_to_handle)]):
                    break
            return outputs

        for input in inputs:
            self._check(input)
        return await batch_traced(io, self, body, list(inputs), config, return_exceptions)
