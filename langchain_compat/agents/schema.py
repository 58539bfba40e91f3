"""A chat prompt that writes its own scratchpad."""

from __future__ import annotations

from typing import Any

from langchain_compat._seam import BaseMessage, ChatPromptTemplate, CompatModel
from langchain_compat.agents.base import TakenSteps
from langchain_compat.agents.scratchpad import format_log_to_str
from langchain_compat.agents.wording import as_previous_work


class AgentScratchPadChatPromptTemplate(ChatPromptTemplate, CompatModel):
    """Takes `intermediate_steps`, and gives its messages `agent_scratchpad`."""

    @classmethod
    def is_lc_serializable(cls) -> bool:
        return False

    def _construct_agent_scratchpad(self, intermediate_steps: TakenSteps) -> str:
        return as_previous_work(format_log_to_str(intermediate_steps))

    def format_messages(self, **kwargs: Any) -> list[BaseMessage]:
        return super().format_messages(**self._with_scratchpad(kwargs))

    async def aformat_messages(self, **kwargs: Any) -> list[BaseMessage]:
        return await super().aformat_messages(**self._with_scratchpad(kwargs))

    def _with_scratchpad(self, values: dict[str, Any]) -> dict[str, Any]:
        return {**values, "agent_scratchpad": self._construct_agent_scratchpad(values["intermediate_steps"])}
