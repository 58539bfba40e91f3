"""The agent that packs several actions into one function call."""

from __future__ import annotations

from langchain_compat._seam import AgentAction, AgentActionMessageLog, BaseMessage, OutputParserException, default_text
from langchain_compat.agents.base import BaseMultiActionAgent, ManyDecisions
from langchain_compat.agents.openai_functions_agent import FunctionCallingPlanner
from langchain_compat.agents.output_parsers.tools import (
    action_fields,
    answer_in_message,
    arguments_of_call,
    function_call_in,
)
from langchain_compat.chains.base import Values


class OpenAIMultiFunctionsAgent(FunctionCallingPlanner, BaseMultiActionAgent):
    """Offers the one function `tool_selection`, whose argument is a list of actions."""

    @property
    def functions(self) -> list[Values]:
        purpose = default_text(
            "langchain.agents.openai_functions_multi_agent.base:OpenAIMultiFunctionsAgent.functions#4"
        )
        naming = default_text(
            "langchain.agents.openai_functions_multi_agent.base:OpenAIMultiFunctionsAgent.functions#31"
        )
        name = {"title": "action_name", "enum": self.get_allowed_tools(), "type": "string", "description": naming}
        choices = [{"title": tool.name, "type": "object", "properties": tool.args} for tool in self.tools]
        call = _object({"title": "tool_call"}, action_name=name, action={"title": "Action", "anyOf": choices})
        actions = {"title": "actions", "type": "array", "items": call}
        parameters = _object({"title": "tool_selection", "description": purpose}, actions=actions)
        return [{"name": "tool_selection", "description": purpose, "parameters": parameters}]

    def _decision_in(self, message: BaseMessage) -> ManyDecisions:
        return _parse_ai_message(message)


def _object(heading: Values, **properties: Values) -> Values:
    return {**heading, "type": "object", "properties": properties, "required": list(properties)}


def _parse_ai_message(message: BaseMessage) -> ManyDecisions:
    if not (call := function_call_in(message)):
        return answer_in_message(message)
    try:
        return [_action(message, dict(chosen)) for chosen in arguments_of_call(call)["actions"]]
    except (TypeError, KeyError) as error:
        raise OutputParserException(
            f"Could not parse tool input: {call} because the `arguments` JSON does not contain `actions` key."
        ) from error


def _action(message: BaseMessage, chosen: Values) -> AgentAction:
    name = chosen.pop("action_name")
    # Models often put the arguments beside the name, and not under `action`.
    return AgentActionMessageLog(**action_fields(message, name, chosen.get("action", chosen)))
