"""What `Tool` and `StructuredTool` share: they wrap a function, a coroutine function, or both."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated, Any

from pydantic import PlainSerializer

from langchain_compat_core._support.io import ASYNC, IO, SYNC
from langchain_compat_core.runnables.config import RunnableConfig, ensure_config
from langchain_compat_core.tools.base import BaseTool, silent_tool_run
from langchain_compat_core.tools.injection import ToolParameters, tool_parameters

_AS_TEXT = PlainSerializer(str, when_used="json-unless-none")


class FunctionBackedTool(BaseTool):
    """The function may declare `callbacks`, or a parameter of type `RunnableConfig`, to be given them."""

    description: str = ""
    func: Annotated[Callable[..., Any] | None, _AS_TEXT] = None
    coroutine: Annotated[Callable[..., Awaitable[Any]] | None, _AS_TEXT] = None

    def _run(self, *args: Any, config: RunnableConfig | None = None, run_manager: Any = None, **kwargs: Any) -> Any:
        function, wanted = self._function(SYNC, run_manager, config)
        return function(*args, **{**kwargs, **wanted})

    async def _arun(
        self, *args: Any, config: RunnableConfig | None = None, run_manager: Any = None, **kwargs: Any
    ) -> Any:
        if self.coroutine:
            function, wanted = self._function(ASYNC, run_manager, config)
            return await function(*args, **{**kwargs, **wanted})
        function, wanted = super()._prepare(SYNC, run_manager and run_manager.get_sync(), config)
        return await ASYNC.blocking(function, *args, **{**kwargs, **wanted})

    def _prepare(self, io: IO, run: Any, config: Any) -> tuple[Callable[..., Any], dict[str, Any]]:
        # Going straight to the function is quicker, and lets it have an ordinary argument called `config`.
        if getattr(self._run, "__func__", None) is _RUN and getattr(self._arun, "__func__", None) is _ARUN:
            return self._function(io, run, config)
        return super()._prepare(io, run, config)

    def _function(self, io: IO, run: Any, config: Any) -> tuple[Callable[..., Any], dict[str, Any]]:
        if io.is_async and not self.coroutine:
            blocking, wanted = self._function(SYNC, run and run.get_sync(), config)
            return partial(ASYNC.blocking, blocking), wanted
        if (function := self.coroutine if io.is_async else self.func) is None:
            raise NotImplementedError(f"{type(self).__name__} does not support sync invocation.")
        parameters, wanted = tool_parameters(function), {}
        if "callbacks" in parameters.names:
            wanted["callbacks"] = (run or silent_tool_run(io)).get_child()
        if parameters.config:
            wanted[parameters.config] = config or ensure_config()
        return function, wanted

    def _parameters(self) -> ToolParameters:
        return tool_parameters(self.func or self.coroutine or self._run)


_RUN, _ARUN = FunctionBackedTool._run, FunctionBackedTool._arun
