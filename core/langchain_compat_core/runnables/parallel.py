"""A dict of Runnables: all get the same input, at the same time."""

from __future__ import annotations

from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing
from functools import partial
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, SkipValidation

from langchain_compat_core._support.io import IO, Body
from langchain_compat_core.runnables.base import Input, Runnable, coerce_to_runnable
from langchain_compat_core.runnables.chunks import AddableDict
from langchain_compat_core.runnables.config import RunnableConfig
from langchain_compat_core.runnables.fanout import fan_out
from langchain_compat_core.runnables.kind import BuiltInRunnable, TransformedOnIO
from langchain_compat_core.runnables.traced import child_config, invoke_child, native_stream, run_traced

if TYPE_CHECKING:
    from langchain_compat_core.runnables.graph import Graph


class RunnableParallel(BuiltInRunnable[Input, dict[str, Any]], TransformedOnIO[Input, dict[str, Any]]):
    """Returns a dict with each step's output under its key. Each chunk of its stream has one key."""

    steps__: SkipValidation[Mapping[str, Runnable[Any, Any]]]

    def __init__(self, steps__: Mapping[str, Any] | None = None, **kwargs: Any) -> None:
        steps = {key: coerce_to_runnable(step) for key, step in {**(steps__ or {}), **kwargs}.items()}
        super().__init__(steps__=steps)

    @property
    def steps(self) -> Mapping[str, Runnable[Any, Any]]:
        """The name of `steps__` in 0.0.x."""
        return self.steps__

    def _parts(self) -> Sequence[Runnable[Any, Any]]:
        return list(self.steps__.values())

    def get_name(self, suffix: str | None = None, *, name: str | None = None) -> str:
        name = name or self.name or f"RunnableParallel<{','.join(map(str, self.steps__))}>"
        return super().get_name(suffix, name=name)

    def __repr__(self) -> str:
        entries = (
            f"  {key}: {step!r}".replace("\n", "\n" + " " * len(f"  {key}: ")) for key, step in self.steps__.items()
        )
        return "{\n" + ",\n".join(entries) + "\n}"

    @property
    def InputType(self) -> Any:
        return next((step.InputType for step in self._parts()), Any)

    def get_input_schema(self, config: RunnableConfig | None = None) -> type[BaseModel]:
        from langchain_compat_core.runnables.shapes import merged_input_schema

        return merged_input_schema(self.get_name("Input"), self._parts(), config) or super().get_input_schema(config)

    def get_output_schema(self, config: RunnableConfig | None = None) -> type[BaseModel]:
        from langchain_compat_core.runnables.shapes import schema_of_fields

        fields = {key: (step.OutputType, ...) for key, step in self.steps__.items()}
        return schema_of_fields(self.get_name("Output"), fields)

    def get_graph(self, config: RunnableConfig | None = None) -> Graph:
        from langchain_compat_core.runnables.graph import graph_in_parallel

        return graph_in_parallel(self, self._parts(), config)

    def _invoke_on(
        self, io: IO, input: Any, config: RunnableConfig | None, kwargs: dict[str, Any]
    ) -> Body[dict[str, Any]]:
        async def body(run: Any, config: RunnableConfig) -> dict[str, Any]:
            steps = dict(self.steps__)
            outputs = await io.map(
                lambda key: invoke_child(io, steps[key], input, config, run, f"map:key:{key}", {}),
                list(steps),
                config.get("max_concurrency"),
            )
            return dict(zip(steps, outputs, strict=True))

        return run_traced(io, self, body, input, config)

    def _transform_on(self, io: IO, chunks: Any, run: Any, config: RunnableConfig, kwargs: dict[str, Any]) -> Any:
        def open_branch(key: str, given: Any) -> Any:
            return io.method(self.steps__[key], "transform")(given, child_config(config, run, f"map:key:{key}"))

        async def only_branch(key: str) -> AsyncGenerator[AddableDict, None]:
            async with aclosing(io.iterate(open_branch(key, chunks))) as outputs:
                async for output in outputs:
                    yield AddableDict({key: output})

        if len(self.steps__) == 1:
            return native_stream(io, only_branch(*self.steps__))
        branches = {key: partial(open_branch, key) for key in self.steps__}
        return fan_out(io, chunks, branches, config.get("max_concurrency"), lambda key, one: AddableDict({key: one}))


RunnableMap = RunnableParallel
