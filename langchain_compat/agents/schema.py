"""A chat prompt that writes its own scratchpad."""

from __future__ import annotations

from typing import Any

from langchain_compat._seam import ChatPromptTemplate, CompatModel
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

    def _merge_partial_and_user_variables(self, **kwargs: Any) -> dict[str, Any]:
        kwargs["agent_scratchpad"] = self._construct_agent_scratchpad(kwargs.pop("intermediate_steps"))
        return super()._merge_partial_and_user_variables(**kwargs)
