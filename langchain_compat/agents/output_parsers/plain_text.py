"""Decisions that a model writes as labelled lines of text."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pydantic import Field

from langchain_compat._seam import AgentAction, OutputParserException, default_text, written_before
from langchain_compat.agents.base import AgentOutputParser, OneDecision, final_answer
from langchain_compat.agents.wording import default_instructions

FINAL_ANSWER_ACTION = "Final Answer:"
FINAL_ANSWER_AND_PARSABLE_ACTION_ERROR_MESSAGE = (
    "Parsing LLM output produced both a final answer and a parse-able action:"
)
SELF_ASK_TOOL = "Intermediate Answer"

# Searched one after the other, since a single pattern for both takes quadratic time on a model that repeats itself.
_ACTION = re.compile(r"Action\s*(?:\d+\s*)?:")
_ACTION_INPUT = re.compile(r"Action\s*(?:\d+\s*)?Input\s*(?:\d+\s*)?:\s*")


class ReActSingleInputOutputParser(AgentOutputParser):
    """Reads `Action:` and `Action Input:` lines, or `Final Answer:`."""

    @property
    def _type(self) -> str:
        return "react-single-input"

    def get_format_instructions(self) -> str:
        return default_instructions("mrkl")

    def parse(self, text: str) -> OneDecision:
        missing_action = "langchain.agents.output_parsers.react_single_input:MISSING_ACTION_AFTER_THOUGHT_ERROR_MESSAGE"
        return _read(text, _labels(text), missing_action)


class MRKLOutputParser(AgentOutputParser):
    """As `ReActSingleInputOutputParser`, but an answer wins over an action that the model dreams up after it."""

    format_instructions: str = Field(default_factory=lambda: default_instructions("mrkl"))

    @property
    def _type(self) -> str:
        return "mrkl"

    def get_format_instructions(self) -> str:
        return self.format_instructions

    def parse(self, text: str) -> OneDecision:
        action, argument = labels = _labels(text)
        found = text.find(FINAL_ANSWER_ACTION, 0, action.start()) if action and argument else -1
        if found >= 0 and not written_before("answer_before_action_wins"):
            start = found + len(FINAL_ANSWER_ACTION)
            end = text.find("\n\n", start)  # Where there is none, every release drops the last character.
            return final_answer(text[start:end].strip(), text[:end])
        missing_action = "langchain.agents.mrkl.output_parser:MISSING_ACTION_AFTER_THOUGHT_ERROR_MESSAGE"
        return _read(text, labels, missing_action, keeps_quotes_after="SELECT ")


def both_answer_and_action() -> str:
    """The start of an error that the model may be shown."""
    message = FINAL_ANSWER_AND_PARSABLE_ACTION_ERROR_MESSAGE
    return message.removesuffix(":") if written_before("two_colons_in_both_error") else message


def _labels(text: str) -> tuple[re.Match[str] | None, re.Match[str] | None]:
    action = _ACTION.search(text)
    return action, action and _ACTION_INPUT.search(text, action.end())


def _read(
    text: str,
    labels: tuple[re.Match[str] | None, re.Match[str] | None],
    missing_action: str,
    keeps_quotes_after: str | tuple[()] = (),
) -> OneDecision:
    action, argument = labels
    _, answers, answer = text.rpartition(FINAL_ANSWER_ACTION)
    if action and argument:
        if answers:
            raise OutputParserException(f"{both_answer_and_action()}: {text}", llm_output=text)
        tool_input = text[argument.end() :].strip(" ")
        if not tool_input.startswith(keeps_quotes_after):
            tool_input = tool_input.strip('"')
        return AgentAction(text[action.end() : argument.start()].strip(), tool_input, text)
    if answers:
        return final_answer(answer.strip(), text)
    advice = None
    if not action:
        advice = default_text(missing_action)
    elif not _ACTION_INPUT.search(text):
        advice = default_text("langchain.agents.mrkl.output_parser:MISSING_ACTION_INPUT_AFTER_ACTION_ERROR_MESSAGE")
    raise OutputParserException(
        f"Could not parse LLM output: `{text}`", observation=advice, llm_output=text, send_to_llm=advice is not None
    )


class ReActOutputParser(AgentOutputParser):
    """Reads a last line such as `Action: Search[Peru]` or `Action: Finish[Lima]`."""

    @property
    def _type(self) -> str:
        return "react"

    def parse(self, text: str) -> OneDecision:
        line = text.strip().rpartition("\n")[2]
        if not line.startswith("Action: "):
            raise OutputParserException(f"Could not parse LLM Output: {text}", llm_output=text)
        directive = line.removeprefix("Action: ")
        tool, _, rest = directive.partition("[")
        tool_input, closed, _ = rest.partition("]")
        if not closed:
            raise OutputParserException(f"Could not parse action directive: {directive}", llm_output=text)
        return final_answer(tool_input, text) if tool == "Finish" else AgentAction(tool, tool_input, text)


class SelfAskOutputParser(AgentOutputParser):
    """Reads a last line that is a follow-up question, or the final answer."""

    followups: Sequence[str] = ("Follow up:", "Followup:")
    finish_string: str = "So the final answer is: "

    @property
    def _type(self) -> str:
        return "self_ask"

    def parse(self, text: str) -> OneDecision:
        line = text.rpartition("\n")[2]
        if any(marker in line for marker in self.followups):
            return AgentAction(SELF_ASK_TOOL, text.rpartition(":")[2].strip(), text)
        if self.finish_string not in line:
            raise OutputParserException(f"Could not parse output: {text}", llm_output=text)
        return final_answer(line[len(self.finish_string) :], text)
