"""Decisions that a model writes as JSON with `action` and `action_input`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from pydantic import Field
from typing_extensions import Self

from langchain_compat._seam import (
    AgentAction,
    OutputParserException,
    parse_json_markdown,
    strictly_before,
    written_before,
)
from langchain_compat.agents.base import AgentOutputParser, AnyTextParser, OneDecision, final_answer
from langchain_compat.agents.output_parsers.plain_text import FINAL_ANSWER_ACTION
from langchain_compat.agents.wording import default_instructions
from langchain_compat.protocols import AnyModel

_ANY_FENCE = re.compile(r"```(?:json)?\n?(.*?)```", re.DOTALL)
_FENCE_ON_ITS_LINE = re.compile(r"```(?:json)?\n(.*?)```", re.DOTALL)


@contextmanager
def reading_reply(text: str) -> Iterator[None]:
    """Report whatever is wrong with a reply as the one error that the executor can hand back to the model."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise OutputParserException(f"Could not parse LLM output: {text}", llm_output=text) from error


def decision_in_blob(blob: Mapping[str, Any], text: str) -> OneDecision:
    if isinstance(blob, list):  # Some models ignore the instruction to give one action.
        blob = blob[0]
    if blob["action"] == "Final Answer":
        return final_answer(blob["action_input"], text)
    return _action(blob, text)


def _action(blob: Mapping[str, Any], text: str) -> AgentAction:
    tool_input = blob.get("action_input")
    return AgentAction(blob["action"], {} if tool_input is None else tool_input, text)


def _answer_or_fenced_action(pattern: re.Pattern[str], text: str) -> OneDecision:
    _, answers, answer = text.rpartition(FINAL_ANSWER_ACTION)
    if answers:
        return final_answer(answer.strip(), text)
    with reading_reply(text):
        if (found := pattern.search(text)) is None:
            raise ValueError("action not found")
        return _action(json.loads(found[1].strip()), text)


class JSONAgentOutputParser(AgentOutputParser):
    """Reads JSON, fenced or bare. The action `Final Answer` ends the run."""

    @property
    def _type(self) -> str:
        return "json-agent"

    def parse(self, text: str) -> OneDecision:
        with reading_reply(text):
            return decision_in_blob(parse_json_markdown(text), text)


class ReActJsonSingleInputOutputParser(AgentOutputParser):
    """Reads `Final Answer:`, or else an action as fenced JSON."""

    pattern: re.Pattern[str] = Field(
        default_factory=lambda: _FENCE_ON_ITS_LINE if strictly_before("react_fence_inline") else _ANY_FENCE
    )

    @property
    def _type(self) -> str:
        return "react-json-single-input"

    def get_format_instructions(self) -> str:
        return default_instructions("chat")

    def parse(self, text: str) -> OneDecision:
        return _answer_or_fenced_action(self.pattern, text)


class ChatOutputParser(AgentOutputParser):
    """Reads `Final Answer:`, or else an action as fenced JSON that starts on a line of its own."""

    format_instructions: str = Field(default_factory=lambda: default_instructions("chat"))
    pattern: re.Pattern[str] = _FENCE_ON_ITS_LINE

    @property
    def _type(self) -> str:
        return "chat"

    def get_format_instructions(self) -> str:
        return self.format_instructions

    def parse(self, text: str) -> OneDecision:
        return _answer_or_fenced_action(self.pattern, text)


def structured_fence() -> str:
    """The pattern by which the structured chat agent finds its JSON."""
    if written_before("fence_may_name_json"):
        return r"```(.*?)```?"
    return r"```(?:json)?\n(.*?)```" if written_before("fence_on_one_line") else r"```(?:json\s+)?(\W.*?)```"


class StructuredChatOutputParser(AgentOutputParser):
    """Reads fenced JSON. A reply without any is the final answer."""

    format_instructions: str = Field(default_factory=lambda: default_instructions("structured_chat"))
    pattern: re.Pattern[str] = Field(default_factory=lambda: re.compile(structured_fence(), re.DOTALL))

    @property
    def _type(self) -> str:
        return "structured_chat"

    def get_format_instructions(self) -> str:
        return self.format_instructions

    def parse(self, text: str) -> OneDecision:
        if (found := self.pattern.search(text)) is None:
            return final_answer(text, text)
        with reading_reply(text):
            return decision_in_blob(json.loads(found[1].strip(), strict=False), text)


class StructuredChatOutputParserWithRetries(AgentOutputParser):
    """As `StructuredChatOutputParser`, and given a model, asks it to mend a reply that cannot be read."""

    base_parser: AnyTextParser = Field(default_factory=StructuredChatOutputParser)
    output_fixing_parser: AnyTextParser | None = None

    @classmethod
    def from_llm(cls, llm: AnyModel | None = None, base_parser: Any = None) -> Self:
        from langchain_compat.output_parsers.retry import OutputFixingParser

        parser = base_parser or StructuredChatOutputParser()
        fixing: Any = None if llm is None else OutputFixingParser.from_llm(llm=llm, parser=parser)
        return cls(base_parser=parser, output_fixing_parser=fixing)

    @property
    def _type(self) -> str:
        return "structured_chat_with_retries"

    def get_format_instructions(self) -> str:
        return default_instructions("structured_chat")

    def parse(self, text: str) -> OneDecision:
        with reading_reply(text):
            decision: OneDecision = (self.output_fixing_parser or self.base_parser).parse(text)
            return decision
