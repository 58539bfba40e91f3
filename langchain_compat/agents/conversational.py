"""The agent that holds a conversation through a completion model."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pydantic import Field
from typing_extensions import Self

from langchain_compat._seam import (
    AgentAction,
    BaseCallbackManager,
    BaseTool,
    OutputParserException,
    PromptTemplate,
    written_before,
)
from langchain_compat.agents.agent import ThinkingAgent
from langchain_compat.agents.agent_types import AgentType
from langchain_compat.agents.base import AgentOutputParser, AnyTextParser, OneDecision, final_answer
from langchain_compat.agents.wording import default_instructions, listed_names, listed_tools, texts_or_defaults
from langchain_compat.protocols import AnyModel


class ConvoOutputParser(AgentOutputParser):
    """Reads `Action:` and `Action Input:` lines, or an answer that follows `ai_prefix` and a colon."""

    ai_prefix: str = "AI"
    format_instructions: str = Field(default_factory=lambda: default_instructions("conversational"))

    @property
    def _type(self) -> str:
        return "conversational"

    def get_format_instructions(self) -> str:
        return self.format_instructions

    def parse(self, text: str) -> OneDecision:
        _, answers, answer = text.rpartition(f"{self.ai_prefix}:")
        if answers:
            return final_answer(answer.strip(), text)
        tool, acts, tool_input = text.partition("Action: ")[2].partition("Action Input: ")
        if written_before("input_of_several_lines"):
            acts, tool_input = acts * ("\n" not in tool.rstrip("\n")), tool_input.partition("\n")[0]
        if not acts:
            raise OutputParserException(f"Could not parse LLM output: `{text}`", llm_output=text)
        return AgentAction(tool.strip(), tool_input.strip(" ").strip('"'), text)


class ConversationalAgent(ThinkingAgent):
    """May answer without a tool. Its prompt takes `chat_history` as text."""

    ai_prefix: str = "AI"
    output_parser: AnyTextParser = Field(default_factory=ConvoOutputParser)

    def model_post_init(self, context: object, /) -> None:
        super().model_post_init(context)
        # A saved agent has no parser, and one that looks for another prefix would never find the answer.
        only_prefix = self.model_fields_set & {"ai_prefix", "output_parser"} == {"ai_prefix"}
        if only_prefix and isinstance(self.output_parser, ConvoOutputParser):
            self.output_parser.ai_prefix = self.ai_prefix

    @property
    def _agent_type(self) -> str:
        return AgentType.CONVERSATIONAL_REACT_DESCRIPTION

    @classmethod
    def _get_default_output_parser(cls, ai_prefix: str = "AI", **kwargs: Any) -> AnyTextParser:
        return ConvoOutputParser(ai_prefix=ai_prefix)

    @classmethod
    def create_prompt(
        cls,
        tools: Sequence[BaseTool],
        prefix: str | None = None,
        suffix: str | None = None,
        format_instructions: str | None = None,
        ai_prefix: str = "AI",
        human_prefix: str = "Human",
        input_variables: list[str] | None = None,
    ) -> PromptTemplate:
        texts = _texts(prefix, suffix, format_instructions)
        instructions = texts["format_instructions"].format(
            tool_names=listed_names(tools), ai_prefix=ai_prefix, human_prefix=human_prefix
        )
        return PromptTemplate(
            template="\n\n".join([texts["prefix"], listed_tools(tools, "> "), instructions, texts["suffix"]]),
            input_variables=input_variables or ["input", "chat_history", "agent_scratchpad"],
        )

    @classmethod
    def from_llm_and_tools(
        cls,
        llm: AnyModel,
        tools: Sequence[BaseTool],
        callback_manager: BaseCallbackManager | None = None,
        output_parser: AnyTextParser | None = None,
        prefix: str | None = None,
        suffix: str | None = None,
        format_instructions: str | None = None,
        ai_prefix: str = "AI",
        human_prefix: str = "Human",
        input_variables: list[str] | None = None,
        **kwargs: Any,
    ) -> Self:
        cls._validate_tools(tools)
        texts = _texts(prefix, suffix, format_instructions)
        prompt = cls.create_prompt(
            tools, ai_prefix=ai_prefix, human_prefix=human_prefix, input_variables=input_variables, **texts
        )
        parser = output_parser or cls._get_default_output_parser(ai_prefix=ai_prefix)
        return cls._assemble(llm, tools, prompt, callback_manager, parser, {"ai_prefix": ai_prefix, **kwargs})


def _texts(prefix: str | None, suffix: str | None, instructions: str | None) -> dict[str, Any]:
    return texts_or_defaults("conversational", prefix=prefix, suffix=suffix, format_instructions=instructions)
