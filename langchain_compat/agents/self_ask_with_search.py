"""The agent that splits a question into smaller ones, and searches for the answer to each."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pydantic import Field

from langchain_compat._seam import BaseTool, Tool, default_prompt
from langchain_compat.agents.agent import Agent, require_tools_named, validate_tools_single_input
from langchain_compat.agents.agent_types import AgentType
from langchain_compat.agents.base import AnyTextParser
from langchain_compat.agents.executor import AgentExecutor
from langchain_compat.agents.output_parsers.plain_text import SELF_ASK_TOOL, SelfAskOutputParser
from langchain_compat.protocols import AnyModel, AnyPrompt


class SelfAskWithSearchAgent(Agent):
    """Needs exactly one tool, named `Intermediate Answer`."""

    output_parser: AnyTextParser = Field(default_factory=SelfAskOutputParser)

    @property
    def _agent_type(self) -> str:
        return AgentType.SELF_ASK_WITH_SEARCH

    @property
    def observation_prefix(self) -> str:
        return "Intermediate answer: "

    @property
    def llm_prefix(self) -> str:
        return ""

    @classmethod
    def _get_default_output_parser(cls, **kwargs: Any) -> AnyTextParser:
        return SelfAskOutputParser()

    @classmethod
    def create_prompt(cls, tools: Sequence[BaseTool]) -> AnyPrompt:
        prompt: AnyPrompt = default_prompt("langchain.agents.self_ask_with_search.prompt:PROMPT")
        return prompt

    @classmethod
    def _validate_tools(cls, tools: Sequence[BaseTool]) -> None:
        validate_tools_single_input(cls.__name__, tools)
        require_tools_named(tools, SELF_ASK_TOOL)


class SelfAskWithSearchChain(AgentExecutor):
    """An executor of a `SelfAskWithSearchAgent`, over anything whose `run` searches."""

    def __init__(self, llm: AnyModel, search_chain: Any, **kwargs: Any) -> None:
        tools = [Tool(SELF_ASK_TOOL, search_chain.run, "Search", coroutine=getattr(search_chain, "arun", None))]
        super().__init__(agent=SelfAskWithSearchAgent.from_llm_and_tools(llm, tools), tools=tools, **kwargs)
