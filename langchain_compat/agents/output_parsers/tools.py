"""Decisions that a chat model makes by calling functions or tools."""

from __future__ import annotations

import json
from typing import Any

from langchain_compat._seam import (
    AgentAction,
    AgentActionMessageLog,
    AgentFinish,
    AIMessage,
    BaseMessage,
    ChatGeneration,
    Generation,
    OutputParserException,
    written_before,
)
from langchain_compat.agents.base import (
    AgentOutputParser,
    ManyDecisions,
    MultiActionAgentOutputParser,
    OneDecision,
    final_answer,
)


class ToolAgentAction(AgentActionMessageLog):
    """An action that answers to one of the tool calls of a message."""

    tool_call_id: str | None


class _FunctionsAgentAction(AgentActionMessageLog):
    """What 0.0.240 called an action with messages. Programs that write their own functions agent import it."""


class OpenAIFunctionsAgentOutputParser(AgentOutputParser):
    """Reads a message's function call. A message without one is the final answer."""

    @property
    def _type(self) -> str:
        return "openai-functions-agent"

    @staticmethod
    def parse_ai_message(message: BaseMessage) -> OneDecision:
        if not (call := function_call_in(message)):
            return answer_in_message(message)
        return AgentActionMessageLog(**action_fields(message, call["name"], arguments_of_call(call)))

    _parse_ai_message = parse_ai_message  # Its name up to 0.2.

    def parse_result(self, result: list[Generation], *, partial: bool = False) -> OneDecision:
        return self.parse_ai_message(_message_of(result))

    def parse(self, text: str) -> OneDecision:
        raise ValueError("Can only parse messages")


_parse_ai_message = OpenAIFunctionsAgentOutputParser.parse_ai_message  # 0.0.240 had it as a function.


class ToolsAgentOutputParser(MultiActionAgentOutputParser):
    """Reads a message's tool calls. A message without any is the final answer."""

    @property
    def _type(self) -> str:
        return "tools-agent-output-parser"

    def parse_result(self, result: list[Generation], *, partial: bool = False) -> ManyDecisions:
        return parse_ai_message_to_tool_action(_message_of(result))

    def parse(self, text: str) -> ManyDecisions:
        raise ValueError("Can only parse messages")


class OpenAIToolsAgentOutputParser(ToolsAgentOutputParser):
    @property
    def _type(self) -> str:
        return "openai-tools-agent-output-parser"


def parse_ai_message_to_tool_action(message: BaseMessage) -> ManyDecisions:
    """Return an action for each tool call of a message, or its text as the final answer."""
    message = _from_model(message)
    calls = [(call["name"], call["args"], call["id"]) for call in message.tool_calls] or [
        (call["function"]["name"], arguments_of_call(call["function"]), call["id"])
        for call in message.additional_kwargs.get("tool_calls") or ()
    ]
    if not calls and message.invalid_tool_calls:
        raise _not_json(message.invalid_tool_calls[0])
    actions: list[AgentAction] = [
        ToolAgentAction(**action_fields(message, name, arguments), tool_call_id=call_id)
        for name, arguments, call_id in calls
    ]
    return actions or answer_in_message(message)


def parse_ai_message_to_openai_tool_action(message: BaseMessage) -> ManyDecisions:
    return parse_ai_message_to_tool_action(message)


def function_call_in(message: BaseMessage) -> Any:
    return _from_model(message).additional_kwargs.get("function_call")


def arguments_of_call(call: dict[str, Any]) -> Any:
    try:
        return json.loads((call.get("arguments") or "").strip() or "{}", strict=False)
    except json.JSONDecodeError as error:
        raise _not_json(call) from error


def action_fields(message: BaseMessage, tool: str, arguments: object) -> dict[str, Any]:
    # A tool that takes one bare text is offered to the model with the argument `__arg1`.
    tool_input = arguments.get("__arg1", arguments) if isinstance(arguments, dict) else arguments
    remark = f"responded: {message.content}" if message.content else ""
    if remark and written_before("remark_filled_in"):
        remark = "responded: {content}"
    log = f"\nInvoking: `{tool}` with `{tool_input}`\n{remark}\n\n"
    return {"tool": tool, "tool_input": tool_input, "log": log, "message_log": [message]}


def answer_in_message(message: BaseMessage) -> AgentFinish:
    return final_answer(message.content, str(message.content))


def _not_json(call: Any) -> OutputParserException:
    return OutputParserException(f"Could not parse tool input: {call} because the `arguments` is not valid JSON.")


def _from_model(message: BaseMessage) -> AIMessage:
    if not isinstance(message, AIMessage):
        raise TypeError(f"Expected an AI message got {type(message)}")
    return message


def _message_of(result: list[Generation]) -> BaseMessage:
    if not isinstance(result[0], ChatGeneration):
        raise ValueError("This output parser only works on ChatGeneration output")
    return result[0].message
