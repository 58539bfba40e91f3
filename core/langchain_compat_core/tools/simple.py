"""A tool that takes one text."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import Any

from typing_extensions import Self

from langchain_compat_core.tools.base import ArgsSchema, ToolException
from langchain_compat_core.tools.function import FunctionBackedTool


class Tool(FunctionBackedTool):
    """Wraps a function of one argument."""

    def __init__(self, name: str, func: Callable[..., Any] | None, description: str, **kwargs: Any) -> None:
        kwargs.update(name=name, func=func, description=description)
        super().__init__(**kwargs)

    @classmethod
    def from_function(
        cls,
        func: Callable[..., Any] | None,
        name: str,
        description: str,
        return_direct: bool = False,
        args_schema: ArgsSchema | None = None,
        coroutine: Callable[..., Awaitable[Any]] | None = None,
        **kwargs: Any,
    ) -> Self:
        if func is None and coroutine is None:
            raise ValueError("Function and/or coroutine must be provided")
        kwargs.update(coroutine=coroutine, return_direct=return_direct, args_schema=args_schema)
        return cls(name=name, func=func, description=description, **kwargs)

    @property
    def args(self) -> dict[str, Any]:
        return {"tool_input": {"type": "string"}} if self.args_schema is None else super().args

    def _to_args_and_kwargs(
        self, tool_input: str | dict[str, Any], tool_call_id: Any = ...
    ) -> tuple[tuple[Any, ...], dict[str, Any]]:
        args, kwargs = super()._to_args_and_kwargs(tool_input, tool_call_id)
        values = (*args, *kwargs.values())
        if len(values) != 1:
            raise ToolException(
                f"Too many arguments to single-input tool {self.name}.\n"
                f"                Consider using StructuredTool instead. Args: {list(values)}"
            )
        return values, {}
