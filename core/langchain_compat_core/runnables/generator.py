"""A generator function as a Runnable."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable, Iterator
from inspect import isgeneratorfunction
from typing import Any

from langchain_compat_core._support.io import SYNC
from langchain_compat_core.runnables.base import Input, Output, Runnable
from langchain_compat_core.runnables.chunks import aadd, add
from langchain_compat_core.runnables.config import RunnableConfig
from langchain_compat_core.runnables.utils import is_async_generator


class RunnableGenerator(Runnable[Input, Output]):
    """Calls a generator function on the stream of input, so that chunks go on as soon as they arrive."""

    __hash__ = None  # type: ignore[assignment]
    _transform: Callable[..., Any] | None = None
    _atransform: Callable[..., Any] | None = None

    def __init__(
        self, transform: Callable[..., Any], atransform: Callable[..., Any] | None = None, *, name: str | None = None
    ) -> None:
        if is_async_generator(transform):
            self._atransform = transform
        elif isgeneratorfunction(transform):
            self._transform, self._atransform = transform, atransform
        else:
            raise TypeError(f"Expected a generator function type for `transform`. Instead got {type(transform)}")
        self.name = name or getattr(transform, "__name__", "RunnableGenerator")

    @property
    def _function(self) -> Any:
        return self._transform or self._atransform

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RunnableGenerator) and bool(self._function == other._function)

    def __repr__(self) -> str:
        return f"RunnableGenerator({self.name})"

    @property
    def InputType(self) -> Any:
        from langchain_compat_core.runnables.source import annotated_input, chunk_type

        return chunk_type(annotated_input(self._function), Any)

    @property
    def OutputType(self) -> Any:
        from langchain_compat_core.runnables.source import annotated_output, chunk_type

        return chunk_type(annotated_output(self._function), Any)

    def invoke(self, input: Input, config: RunnableConfig | None = None, **kwargs: Any) -> Output:
        output: Output = add(self.stream(input, config, **kwargs))
        return output

    async def ainvoke(self, input: Input, config: RunnableConfig | None = None, **kwargs: Any) -> Output:
        output: Output = await aadd(self.astream(input, config, **kwargs))
        return output

    def stream(self, input: Input, config: RunnableConfig | None = None, **kwargs: Any) -> Iterator[Output]:
        return self.transform(iter([input]), config, **kwargs)

    def astream(self, input: Input, config: RunnableConfig | None = None, **kwargs: Any) -> AsyncIterator[Output]:
        return self.atransform(SYNC.iterate([input]), config, **kwargs)

    def transform(
        self, input: Iterator[Input], config: RunnableConfig | None = None, **kwargs: Any
    ) -> Iterator[Output]:
        if self._transform is None:
            raise NotImplementedError(f"{self!r} only supports async methods.")
        return self._transform_stream_with_config(input, self._transform, config, **kwargs)

    def atransform(
        self, input: AsyncIterator[Input], config: RunnableConfig | None = None, **kwargs: Any
    ) -> AsyncIterator[Output]:
        if self._atransform is None:
            raise NotImplementedError(f"{self!r} only supports sync methods.")
        return self._atransform_stream_with_config(input, self._atransform, config, **kwargs)
