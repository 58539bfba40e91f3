"""Asking a person before a tool runs."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import Any

from langchain_compat._seam import ASYNC, AsyncCallbackHandler, BaseCallbackHandler


class HumanRejectedException(Exception):
    """The person said no, and the tool did not run."""


def _ask_at_terminal(tool_input: str) -> bool:
    return input(f"Run the tool with this input? Only 'y' or 'yes' allows it.\n\n{tool_input}\n").lower() in (
        "y",
        "yes",
    )


async def _ask_in_thread(tool_input: str) -> bool:
    return bool(await ASYNC.blocking(_ask_at_terminal, tool_input))


class _Approval:
    raise_error = True

    def __init__(self, approve: Callable[[Any], Any], should_check: Callable[[dict[str, Any]], bool] | None) -> None:
        self._approve, self._should_check = approve, should_check

    def _needs_approval(self, tool: dict[str, Any]) -> bool:
        return self._should_check is None or self._should_check(tool)

    def _enforce(self, approved: bool, tool: dict[str, Any], tool_input: str) -> None:
        if not approved:
            raise HumanRejectedException(f"Inputs {tool_input} to tool {tool} were rejected.")


class HumanApprovalCallbackHandler(_Approval, BaseCallbackHandler):
    """Stops each tool that `should_check` picks, unless `approve` accepts its input."""

    def __init__(
        self,
        approve: Callable[[Any], bool] = _ask_at_terminal,
        should_check: Callable[[dict[str, Any]], bool] | None = None,
    ) -> None:
        super().__init__(approve, should_check)

    def on_tool_start(self, serialized: dict[str, Any], input_str: str, **kwargs: Any) -> None:
        if self._needs_approval(serialized):
            self._enforce(self._approve(input_str), serialized, input_str)


class AsyncHumanApprovalCallbackHandler(_Approval, AsyncCallbackHandler):
    def __init__(
        self,
        approve: Callable[[Any], Awaitable[bool]] = _ask_in_thread,
        should_check: Callable[[dict[str, Any]], bool] | None = None,
    ) -> None:
        super().__init__(approve, should_check)

    async def on_tool_start(self, serialized: dict[str, Any], input_str: str, **kwargs: Any) -> None:
        if self._needs_approval(serialized):
            self._enforce(await self._approve(input_str), serialized, input_str)
