"""What verbose mode prints."""

from __future__ import annotations

from typing import Any

from langchain_compat_core._support.old_api.changes import written_since
from langchain_compat_core._support.old_api.older_texts import older_chain_heading
from langchain_compat_core.callbacks.base import BaseCallbackHandler
from langchain_compat_core.utils.input import get_bolded_text, print_text


class TranscriptHandler(BaseCallbackHandler):
    """Words the events of a run; `_write` decides where they go.

    A log file must not be a `StdOutCallbackHandler`, or verbose mode would take it for the console.
    """

    color: str | None = None  # For subclasses whose `__init__` does not call ours.

    def _write(self, text: str, color: str | None = None, end: str = "") -> None:
        print_text(text, color=color, end=end)

    def _marker(self, text: str) -> str:
        return get_bolded_text(text)

    @older_chain_heading
    def on_chain_start(self, serialized: dict[str, Any] | None, inputs: Any, **kwargs: Any) -> None:
        known = serialized or {}
        name = kwargs.get("name") or known.get("name") or known.get("id", ["<unknown>"])[-1]
        self._write("\n\n" + self._marker(f"> Entering new {name} chain..."), end="\n")

    def on_chain_end(self, outputs: Any, **kwargs: Any) -> None:
        self._write("\n" + self._marker("> Finished chain."), end="\n")

    def on_agent_action(self, action: Any, color: str | None = None, **kwargs: Any) -> Any:
        self._write(action.log, color or self.color)

    def on_agent_finish(self, finish: Any, color: str | None = None, **kwargs: Any) -> None:
        self._write(finish.log, color or self.color, "\n")

    def on_tool_end(
        self,
        output: Any,
        color: str | None = None,
        observation_prefix: str | None = None,
        llm_prefix: str | None = None,
        **kwargs: Any,
    ) -> None:
        if observation_prefix is not None:
            self._write(f"\n{observation_prefix}")
        self._write(str(output), color or self.color)
        if llm_prefix is not None:
            self._write(f"\n{llm_prefix}")

    def on_text(self, text: str, color: str | None = None, end: str = "", **kwargs: Any) -> None:
        self._write(text, color or self.color, end)


class StdOutCallbackHandler(TranscriptHandler):
    """Prints each chain's start and end, its prompts, and an agent's steps."""

    def on_chain_start(self, serialized: dict[str, Any] | None, inputs: Any, **kwargs: Any) -> None:
        if kwargs.get("name", "") is None and written_since("stdout_handler_reads_name"):
            kwargs["name"] = "None"  # It printed whatever name it got.
        super().on_chain_start(serialized, inputs, **kwargs)

    def __init__(self, color: str | None = None) -> None:
        self.color = color
