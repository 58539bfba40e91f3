"""Choosing a Runnable by a key in the input."""

from __future__ import annotations

from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing
from typing import Any

from pydantic import SkipValidation
from typing_extensions import TypedDict

from langchain_compat_core._support.io import IO
from langchain_compat_core.runnables.base import Configs, Output, Runnable, coerce_to_runnable
from langchain_compat_core.runnables.config import RunnableConfig
from langchain_compat_core.runnables.kind import BuiltInRunnable, StreamedOnIO


class RouterInput(TypedDict):
    key: str
    input: Any


class RouterRunnable(BuiltInRunnable[RouterInput, Output], StreamedOnIO[RouterInput, Output]):
    """Takes `{"key": …, "input": …}`, and runs the Runnable of that key on that input."""

    runnables: SkipValidation[Mapping[str, Runnable[Any, Any]]]

    def __init__(self, runnables: Mapping[str, Any], **fields: Any) -> None:
        super().__init__(**{**fields, "runnables": {key: coerce_to_runnable(one) for key, one in runnables.items()}})

    def _parts(self) -> Sequence[Runnable[Any, Any]]:
        return list(self.runnables.values())

    def _route(self, input: RouterInput) -> Runnable[Any, Any]:
        if input["key"] not in self.runnables:
            raise ValueError(f"No runnable associated with key '{input['key']}'")
        return self.runnables[input["key"]]

    async def _invoke_on(self, io: IO, input: Any, config: RunnableConfig | None, kwargs: dict[str, Any]) -> Any:
        return await io.invoke(self._route(input), input["input"], config, **kwargs)

    async def _invoke_all(
        self, io: IO, inputs: Sequence[RouterInput], config: Configs, return_exceptions: bool, kwargs: dict[str, Any]
    ) -> list[Output]:
        if unknown := [input["key"] for input in inputs if input["key"] not in self.runnables]:
            raise ValueError(f"One or more keys do not have a corresponding runnable: {unknown}")
        return await super()._invoke_all(io, inputs, config, return_exceptions, kwargs)

    async def _stream_on(
        self, io: IO, input: Any, config: RunnableConfig | None, kwargs: dict[str, Any]
    ) -> AsyncGenerator[Output, None]:
        async with aclosing(io.stream(self._route(input), "stream", input["input"], config, **kwargs)) as chunks:
            async for chunk in chunks:
                yield chunk
