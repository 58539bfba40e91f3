"""The methods that build a new Runnable around an existing one. Each kind is imported when it is first used."""

from __future__ import annotations

from abc import ABC
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    from langchain_compat_core.runnables.base import Runnable, RunnableSerializable
    from langchain_compat_core.runnables.config import RunnableConfig
    from langchain_compat_core.runnables.fallbacks import RunnableWithFallbacks
    from langchain_compat_core.runnables.retry import ExponentialJitterParams
    from langchain_compat_core.tools.base import BaseTool

_In = TypeVar("_In")
_Out = TypeVar("_Out")
_Listener = Callable[..., Any] | None


class Composable(ABC, Generic[_In, _Out]):
    def __or__(self, other: Any) -> RunnableSerializable[_In, Any]:
        return self.pipe(other)

    def __ror__(self, other: Any) -> RunnableSerializable[Any, _Out]:
        from langchain_compat_core.runnables.sequence import RunnableSequence

        return RunnableSequence(other, self)

    def pipe(self, *others: Any, name: str | None = None) -> RunnableSerializable[_In, Any]:
        """Feed this Runnable's output through the others, in order."""
        from langchain_compat_core.runnables.sequence import RunnableSequence

        return RunnableSequence(self, *others, name=name)

    def pick(self, keys: str | list[str]) -> RunnableSerializable[Any, Any]:
        """Keep one value, or a list of keys, of the dict that this Runnable returns."""
        from langchain_compat_core.runnables.passthrough import RunnablePick

        return self | RunnablePick(keys)

    def assign(self, **kwargs: Any) -> RunnableSerializable[Any, Any]:
        """Add keys to the dict that this Runnable returns, each computed from that dict."""
        from langchain_compat_core.runnables.passthrough import RunnableAssign

        return self | RunnableAssign(kwargs)

    def map(self: Any) -> Runnable[Sequence[_In], list[_Out]]:
        """Take a list, and apply this Runnable to each of its items."""
        from langchain_compat_core.runnables.each import RunnableEach

        return RunnableEach(bound=self)

    def _binding(self: Any, **given: Any) -> Runnable[_In, _Out]:
        from langchain_compat_core.runnables.binding import RunnableBinding

        return RunnableBinding(bound=self, **given)

    def bind(self, **kwargs: Any) -> Runnable[_In, _Out]:
        """Add keyword arguments to every call."""
        return self._binding(kwargs=kwargs)

    def with_config(self, config: RunnableConfig | None = None, **kwargs: Any) -> Runnable[_In, _Out]:
        """Add config to every call."""
        return self._binding(config={**(config or {}), **kwargs})

    def with_types(self, *, input_type: Any = None, output_type: Any = None) -> Runnable[_In, _Out]:
        """State the types that the schemas show. Calls are not checked against them."""
        return self._binding(custom_input_type=input_type, custom_output_type=output_type)

    def _with_config_factory(self, factory: Callable[[RunnableConfig], RunnableConfig]) -> Runnable[_In, _Out]:
        return self._binding(config_factories=[factory])

    def with_listeners(
        self, *, on_start: _Listener = None, on_end: _Listener = None, on_error: _Listener = None
    ) -> Runnable[_In, _Out]:
        """Call these with this Runnable's `Run`, and with the `config` if they declare it."""
        from langchain_compat_core.tracers.root_listeners import RootListenersTracer, listening

        return self._with_config_factory(listening(RootListenersTracer, on_start, on_end, on_error))

    def with_alisteners(
        self, *, on_start: _Listener = None, on_end: _Listener = None, on_error: _Listener = None
    ) -> Runnable[_In, _Out]:
        """Like `with_listeners`, for async functions."""
        from langchain_compat_core.tracers.root_listeners import AsyncRootListenersTracer, listening

        return self._with_config_factory(listening(AsyncRootListenersTracer, on_start, on_end, on_error))

    def with_retry(
        self: Any,
        *,
        retry_if_exception_type: tuple[type[BaseException], ...] | Callable[[BaseException], bool] = (Exception,),
        wait_exponential_jitter: bool = True,
        exponential_jitter_params: ExponentialJitterParams | None = None,
        stop_after_attempt: int = 3,
    ) -> Runnable[_In, _Out]:
        """Try a failed `invoke` or `batch` again."""
        from langchain_compat_core.runnables.retry import RunnableRetry

        return RunnableRetry(
            bound=self,
            retry_exception_types=retry_if_exception_type,
            wait_exponential_jitter=wait_exponential_jitter,
            exponential_jitter_params=exponential_jitter_params,
            max_attempt_number=stop_after_attempt,
        )

    def with_fallbacks(
        self: Any,
        fallbacks: Sequence[Runnable[_In, _Out]],
        *,
        exceptions_to_handle: tuple[type[BaseException], ...] = (Exception,),
        exception_key: str | None = None,
    ) -> RunnableWithFallbacks[_In, _Out]:
        """Try these in turn when this Runnable fails."""
        from langchain_compat_core.runnables.fallbacks import RunnableWithFallbacks

        return RunnableWithFallbacks(
            runnable=self, fallbacks=fallbacks, exceptions_to_handle=exceptions_to_handle, exception_key=exception_key
        )

    def as_tool(
        self: Any,
        args_schema: Any = None,
        *,
        name: str | None = None,
        description: str | None = None,
        arg_types: dict[str, type] | None = None,
    ) -> BaseTool:
        """Offer this Runnable to a model as a tool."""
        from langchain_compat_core.tools.convert import convert_runnable_to_tool

        return convert_runnable_to_tool(self, args_schema, name=name, description=description, arg_types=arg_types)
