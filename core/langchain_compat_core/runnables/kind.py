"""What the built-in kinds of Runnable share, so that each writes its work once for sync and async."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from langchain_compat_core._support.io import ASYNC, IO, SYNC, Body, iterate_sync, run_sync
from langchain_compat_core.runnables.base import Configs, Input, Output, Runnable, RunnableSerializable
from langchain_compat_core.runnables.config import RunnableConfig

if TYPE_CHECKING:
    from langchain_compat_core.runnables.utils import ConfigurableFieldSpec


class BuiltInRunnable(RunnableSerializable[Input, Output]):
    """A kind that is saved under LangChain's historic id."""

    @classmethod
    def is_lc_serializable(cls) -> bool:
        return True

    @classmethod
    def get_lc_namespace(cls) -> list[str]:
        return ["langchain", "schema", "runnable"]

    def _parts(self) -> Sequence[Runnable[Any, Any]]:
        """Return the Runnables inside this one."""
        return ()

    @property
    def config_specs(self) -> list[ConfigurableFieldSpec]:
        from langchain_compat_core.runnables.utils import get_unique_config_specs

        return get_unique_config_specs(spec for part in self._parts() for spec in part.config_specs)


class InvokedOnIO(Runnable[Input, Output]):
    """Makes `invoke` and `ainvoke` from `_invoke_on`."""

    @abstractmethod
    def _invoke_on(self, io: IO, input: Any, config: RunnableConfig | None, kwargs: dict[str, Any]) -> Body[Output]: ...

    def invoke(self, input: Input, config: RunnableConfig | None = None, **kwargs: Any) -> Output:
        return run_sync(self._invoke_on(SYNC, input, config, kwargs))

    async def ainvoke(self, input: Input, config: RunnableConfig | None = None, **kwargs: Any) -> Output:
        return await self._invoke_on(ASYNC, input, config, kwargs)


class StreamedOnIO(InvokedOnIO[Input, Output]):
    """For a kind that needs its whole input before it streams."""

    @abstractmethod
    def _stream_on(
        self, io: IO, input: Any, config: RunnableConfig | None, kwargs: dict[str, Any]
    ) -> AsyncGenerator[Output, None]: ...

    def stream(self, input: Input, config: RunnableConfig | None = None, **kwargs: Any) -> Iterator[Output]:
        return iterate_sync(self._stream_on(SYNC, input, config, kwargs))

    def astream(self, input: Input, config: RunnableConfig | None = None, **kwargs: Any) -> AsyncIterator[Output]:
        return self._stream_on(ASYNC, input, config, kwargs)


class TransformedOnIO(InvokedOnIO[Input, Output]):
    """For a kind that takes a stream and gives a stream."""

    @abstractmethod
    def _transform_on(self, io: IO, chunks: Any, run: Any, config: RunnableConfig, kwargs: dict[str, Any]) -> Any:
        """Return the output, inside the run. Like `chunks`, it is a sync or an async stream according to `io`."""

    def _transformer(self, io: IO, kwargs: dict[str, Any]) -> Callable[..., Any]:
        return lambda chunks, run_manager, config: self._transform_on(io, chunks, run_manager, config, kwargs)

    def stream(self, input: Input, config: RunnableConfig | None = None, **kwargs: Any) -> Iterator[Output]:
        return self.transform(iter([input]), config, **kwargs)

    def astream(self, input: Input, config: RunnableConfig | None = None, **kwargs: Any) -> AsyncIterator[Output]:
        return self.atransform(SYNC.iterate([input]), config, **kwargs)

    def transform(
        self, input: Iterator[Input], config: RunnableConfig | None = None, **kwargs: Any
    ) -> Iterator[Output]:
        return self._transform_stream_with_config(input, self._transformer(SYNC, kwargs), config)

    def atransform(
        self, input: AsyncIterator[Input], config: RunnableConfig | None = None, **kwargs: Any
    ) -> AsyncIterator[Output]:
        return self._atransform_stream_with_config(input, self._transformer(ASYNC, kwargs), config)


class DelegatingRunnable(BuiltInRunnable[Input, Output]):
    """A kind with no run of its own: each call goes on to another Runnable."""

    @abstractmethod
    def _forward(self, method: str, input: Any, config: RunnableConfig | None, kwargs: dict[str, Any]) -> Any:
        """Call the method of that name on the other Runnable."""

    def invoke(self, input: Input, config: RunnableConfig | None = None, **kwargs: Any) -> Output:
        output: Output = self._forward("invoke", input, config, kwargs)
        return output

    async def ainvoke(self, input: Input, config: RunnableConfig | None = None, **kwargs: Any) -> Output:
        output: Output = await self._forward("ainvoke", input, config, kwargs)
        return output

    def stream(self, input: Input, config: RunnableConfig | None = None, **kwargs: Any) -> Iterator[Output]:
        yield from self._forward("stream", input, config, kwargs)

    def astream(self, input: Input, config: RunnableConfig | None = None, **kwargs: Any) -> AsyncIterator[Output]:
        return aiter(self._forward("astream", input, config, kwargs))  # type: ignore[no-any-return]

    def transform(
        self, input: Iterator[Input], config: RunnableConfig | None = None, **kwargs: Any
    ) -> Iterator[Output]:
        yield from self._forward("transform", input, config, kwargs)

    def atransform(
        self, input: AsyncIterator[Input], config: RunnableConfig | None = None, **kwargs: Any
    ) -> AsyncIterator[Output]:
        return aiter(self._forward("atransform", input, config, kwargs))  # type: ignore[no-any-return]


def forwarded_attribute(wrapper: RunnableSerializable[Any, Any], field: str, name: str) -> Any:
    """Serve a wrapper's `__getattr__` from the Runnable in one of its fields."""
    # Copying and unpickling look for special methods on an object that has no fields yet.
    if name.startswith("__") or field not in vars(wrapper):
        raise AttributeError(f"{type(wrapper).__name__!r} object has no attribute {name!r}")
    for own in (wrapper.__pydantic_private__, wrapper.__pydantic_extra__):
        if own and name in own:
            return own[name]
    return getattr(vars(wrapper)[field], name)


def one_config_each(config: Configs, count: int) -> Sequence[RunnableConfig | None]:
    """Spread a batch's config without completing it, so that a `run_id` is still used only once."""
    if isinstance(config, Sequence):
        return config
    later: Any = config and {key: value for key, value in config.items() if key != "run_id"}
    return [config, *[later] * (count - 1)][:count]
