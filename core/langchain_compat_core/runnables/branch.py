"""Choosing a Runnable by conditions."""

from __future__ import annotations

from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing
from typing import Any

from pydantic import BaseModel, SkipValidation

from langchain_compat_core._support.io import IO, Body
from langchain_compat_core.runnables.base import Input, Output, Runnable, coerce_to_runnable
from langchain_compat_core.runnables.config import RunnableConfig
from langchain_compat_core.runnables.kind import BuiltInRunnable, StreamedOnIO
from langchain_compat_core.runnables.traced import answer_traced, child_config, invoke_child, run_traced


class RunnableBranch(BuiltInRunnable[Input, Output], StreamedOnIO[Input, Output]):
    """Takes (condition, Runnable) pairs and then a default, and runs the first whose condition holds."""

    branches: SkipValidation[Sequence[tuple[Runnable[Any, Any], Runnable[Any, Any]]]]
    default: SkipValidation[Runnable[Any, Any]]

    def __init__(self, *branches: Any, **fields: Any) -> None:
        if not branches and "default" in fields:  # As a saved file has them.
            branches = (*fields.pop("branches", ()), fields.pop("default"))
        if len(branches) < 2:
            raise ValueError("RunnableBranch requires at least two branches")
        *pairs, default = branches
        if not isinstance(default, (Runnable, Mapping)) and not callable(default):
            raise TypeError("RunnableBranch default must be Runnable, callable or mapping.")
        for pair in pairs:
            if not isinstance(pair, (tuple, list)):
                raise TypeError(f"RunnableBranch branches must be tuples or lists, not {type(pair)}")
            if len(pair) != 2:
                raise ValueError(f"RunnableBranch branches must be tuples or lists of length 2, not {len(pair)}")
        fields["branches"] = [(coerce_to_runnable(test), coerce_to_runnable(then)) for test, then in pairs]
        super().__init__(**{**fields, "default": coerce_to_runnable(default)})

    def _parts(self) -> Sequence[Runnable[Any, Any]]:
        return [self.default, *(then for _, then in self.branches), *(test for test, _ in self.branches)]

    def get_input_schema(self, config: RunnableConfig | None = None) -> type[BaseModel]:
        for part in self._parts():
            if "type" in part.get_input_jsonschema(config):
                return part.get_input_schema(config)
        return super().get_input_schema(config)

    async def _choose(self, io: IO, input: Any, run: Any, config: RunnableConfig) -> tuple[Runnable[Any, Any], str]:
        for number, (test, then) in enumerate(self.branches, 1):
            if await invoke_child(io, test, input, config, run, f"condition:{number}", {}):
                return then, f"branch:{number}"
        return self.default, "branch:default"

    def _invoke_on(self, io: IO, input: Any, config: RunnableConfig | None, kwargs: dict[str, Any]) -> Body[Output]:
        async def body(run: Any, config: RunnableConfig) -> Any:
            chosen, tag = await self._choose(io, input, run, config)
            return await invoke_child(io, chosen, input, config, run, tag, kwargs)

        return run_traced(io, self, body, input, config)

    def _stream_on(
        self, io: IO, input: Any, config: RunnableConfig | None, kwargs: dict[str, Any]
    ) -> AsyncGenerator[Output, None]:
        async def body(run: Any, config: RunnableConfig) -> AsyncGenerator[Output, None]:
            chosen, tag = await self._choose(io, input, run, config)
            async with aclosing(io.stream(chosen, "stream", input, child_config(config, run, tag), **kwargs)) as chunks:
                async for chunk in chunks:
                    yield chunk

        return answer_traced(io, self, body, input, config)
