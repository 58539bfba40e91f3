"""What an agent decides at each step: to use a tool, or to finish."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import SkipValidation
from typing_extensions import Self

from langchain_compat_core.load.serializable import Serializable
from langchain_compat_core.messages.ai import AIMessage
from langchain_compat_core.messages.base import BaseMessage
from langchain_compat_core.messages.human import HumanMessage
from langchain_compat_core.messages.utils import message_class_of, message_from_fields
from langchain_compat_core.utils._models import AnyKindOf


class AgentAction(Serializable):
    """A decision to use a tool. `log` is the model's text that led to it."""

    tool: str
    # 0.0.240 had a plain dataclass here, so parsers pass lists and `None` too.
    tool_input: SkipValidation[str | dict[Any, Any]]
    log: str
    type: Literal["AgentAction"] = "AgentAction"

    def __init__(self, tool: str, tool_input: str | dict[Any, Any], log: str, **kwargs: Any) -> None:
        given = str(tool_input) if isinstance(tool_input, (int, float)) else tool_input  # As pydantic 1 did.
        kwargs.update(tool=tool, tool_input=given, log=log)
        super().__init__(**kwargs)

    def __setstate__(self, state: dict[Any, Any]) -> None:
        if "__dict__" in state:
            super().__setstate__(state)
        else:  # The dataclass was pickled as its bare fields.
            super().__init__(**state)

    @classmethod
    def is_lc_serializable(cls) -> bool:
        return True

    @classmethod
    def get_lc_namespace(cls) -> list[str]:
        return ["langchain", "schema", "agent"]

    @property
    def messages(self) -> Sequence[BaseMessage]:
        """What the model said."""
        return _convert_agent_action_to_messages(self)


class AgentActionMessageLog(AgentAction):
    """An action that keeps the chat model's own messages."""

    message_log: Annotated[Sequence[BaseMessage], AnyKindOf(BaseMessage, message_from_fields, lists=1)]
    type: Literal["AgentActionMessageLog"] = "AgentActionMessageLog"  # type: ignore[assignment]


class AgentStep(Serializable):
    """An action, and what its tool returned."""

    action: AgentAction
    observation: Any = None

    @property
    def messages(self) -> Sequence[BaseMessage]:
        """The tool's answer, as the model will see it."""
        return _convert_agent_observation_to_messages(self.action, self.observation)


class AgentFinish(Serializable):
    """A decision to stop, with the agent's outputs."""

    return_values: dict[Any, Any]
    log: str
    type: Literal["AgentFinish"] = "AgentFinish"

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        finish = super().__new__(cls)
        if len(args) == 2 and cls is AgentFinish:  # A pickle of the named tuple of 0.0.240 calls nothing but this.
            AgentFinish.__init__(finish, *args)
        return finish

    def __init__(self, return_values: dict[Any, Any], log: str, **kwargs: Any) -> None:
        kwargs.update(return_values=return_values, log=log)
        super().__init__(**kwargs)

    def __getitem__(self, position: int) -> Any:
        """Read a field by position: this was a named tuple in 0.0.240."""
        return (self.return_values, self.log)[position]

    @classmethod
    def is_lc_serializable(cls) -> bool:
        return True

    @classmethod
    def get_lc_namespace(cls) -> list[str]:
        return ["langchain", "schema", "agent"]

    @property
    def messages(self) -> Sequence[BaseMessage]:
        """What the model said."""
        return [AIMessage(self.log)]


def _convert_agent_action_to_messages(agent_action: AgentAction) -> Sequence[BaseMessage]:
    if isinstance(agent_action, AgentActionMessageLog):
        return agent_action.message_log
    return [AIMessage(agent_action.log)]


def _convert_agent_observation_to_messages(agent_action: AgentAction, observation: Any) -> Sequence[BaseMessage]:
    if isinstance(agent_action, AgentActionMessageLog):
        return [_create_function_message(agent_action, observation)]
    return [HumanMessage(_observation_text(observation))]


def _create_function_message(agent_action: AgentAction, observation: Any) -> BaseMessage:
    return message_class_of("function")(_observation_text(observation), name=agent_action.tool)


def _observation_text(observation: Any) -> str:
    from langchain_compat_core.utils.strings import json_or_str

    return observation if isinstance(observation, str) else json_or_str(observation)
