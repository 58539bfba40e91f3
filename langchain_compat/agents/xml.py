"""The agent that speaks XML, for Claude's early models."""

from __future__ import annotations

from typing import Any

from pydantic import InstanceOf

from langchain_compat._seam import (
    ASYNC,
    IO,
    SYNC,
    AIMessagePromptTemplate,
    BaseTool,
    Callbacks,
    ChatPromptTemplate,
    default_text,
    run_sync,
)
from langchain_compat.agents.base import BaseSingleActionAgent, TakenSteps
from langchain_compat.agents.output_parsers.xml import XMLAgentOutputParser
from langchain_compat.agents.scratchpad import format_xml
from langchain_compat.agents.wording import listed_tools
from langchain_compat.chains.base import call_chain
from langchain_compat.chains.llm import LLMChain


class XMLAgent(BaseSingleActionAgent):
    """Give it an `LLMChain` made of `get_default_prompt()` and `get_default_output_parser()`."""

    tools: list[InstanceOf[BaseTool]]
    llm_chain: InstanceOf[LLMChain]

    @staticmethod
    def get_default_prompt() -> ChatPromptTemplate:
        instructions = ChatPromptTemplate.from_template(default_text("langchain.agents.xml.prompt:agent_instructions"))
        return instructions + AIMessagePromptTemplate.from_template("{intermediate_steps}")

    @staticmethod
    def get_default_output_parser() -> XMLAgentOutputParser:
        return XMLAgentOutputParser()

    @property
    def input_keys(self) -> list[str]:
        return ["input"]

    def plan(self, intermediate_steps: TakenSteps, callbacks: Callbacks = None, **kwargs: Any) -> Any:
        return run_sync(self._decide(SYNC, intermediate_steps, callbacks, kwargs["input"]))

    async def aplan(self, intermediate_steps: TakenSteps, callbacks: Callbacks = None, **kwargs: Any) -> Any:
        return await self._decide(ASYNC, intermediate_steps, callbacks, kwargs["input"])

    async def _decide(self, io: IO, steps: TakenSteps, callbacks: Callbacks, question: str) -> Any:
        inputs = {
            "intermediate_steps": format_xml(steps),
            "tools": listed_tools(self.tools) + "\n",
            "question": question,
            "stop": ["</tool_input>", "</final_answer>"],
        }
        return (await call_chain(io, self.llm_chain, inputs, callbacks))[self.llm_chain.output_key]
