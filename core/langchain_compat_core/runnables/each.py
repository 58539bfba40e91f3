"""One Runnable, applied to each item of a list."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, InstanceOf

from langchain_compat_core._support.io import IO, Body
from langchain_compat_core.runnables.base import Input, Output, Runnable
from langchain_compat_core.runnables.config import RunnableConfig
from langchain_compat_core.runnables.kind import BuiltInRunnable, InvokedOnIO
from langchain_compat_core.runnables.shapes import schema_of_type
from langchain_compat_core.runnables.traced import call_in_config, child_config, run_traced

if TYPE_CHECKING:
    from langchain_compat_core.runnables.graph import Graph


class RunnableEachBase(BuiltInRunnable[Sequence[Input], list[Output]], InvokedOnIO[Sequence[Input], list[Output]]):
    """Batches `bound` over the list that it is given."""

    bound: InstanceOf[Runnable[Any, Any]]

    def _parts(self) -> Sequence[Runnable[Any, Any]]:
        return [self.bound]

    @property
    def InputType(self) -> Any:
        return _list_of(self.bound.InputType)

    @property
    def OutputType(self) -> Any:
        return _list_of(self.bound.OutputType)

    def get_input_schema(self, config: RunnableConfig | None = None) -> type[BaseModel]:
        return schema_of_type(self.get_name("Input"), (_list_of(self.bound.get_input_schema(config)), None))

    def get_output_schema(self, config: RunnableConfig | None = None) -> type[BaseModel]:
        return schema_of_type(self.get_name("Output"), _list_of(self.bound.get_output_schema(config)))

    def get_graph(self, config: RunnableConfig | None = None) -> Graph:
        return self.bound.get_graph(config)

    def _invoke_on(
        self, io: IO, input: Any, config: RunnableConfig | None, kwargs: dict[str, Any]
    ) -> Body[list[Output]]:
        def body(run: Any, config: RunnableConfig) -> Any:
            child, items = child_config(config, run), list(input)
            return call_in_config(io, child, io.method(self.bound, "batch"), items, [child] * len(items), **kwargs)

        return run_traced(io, self, body, input, config)


class RunnableEach(RunnableEachBase[Input, Output]):
    """What `map` returns. Arguments, config and listeners that are bound to it apply to each item's call."""

    def get_name(self, suffix: str | None = None, *, name: str | None = None) -> str:
        return super().get_name(suffix, name=name or self.name or f"RunnableEach<{self.bound.get_name()}>")

    def bind(self, **kwargs: Any) -> RunnableEach[Input, Output]:
        return RunnableEach(bound=self.bound.bind(**kwargs))

    def with_config(self, config: RunnableConfig | None = None, **kwargs: Any) -> RunnableEach[Input, Output]:
        return RunnableEach(bound=self.bound.with_config(config, **kwargs))

    def _with_config_factory(self, factory: Callable[[RunnableConfig], RunnableConfig]) -> RunnableEach[Input, Output]:
        return RunnableEach(bound=self.bound._with_config_factory(factory))


def _list_of(item: Any) -> Any:
    return list[item]
