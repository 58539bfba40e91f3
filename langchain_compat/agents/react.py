"""The agents of the ReAct paper, which learn their fixed tools from examples."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pydantic import Field

from langchain_compat._seam import BaseTool, Document, Tool, default_prompt, default_text
from langchain_compat.agents.agent import ThinkingAgent, require_tools_named, validate_tools_single_input
from langchain_compat.agents.agent_types import AgentType
from langchain_compat.agents.base import AnyTextParser
from langchain_compat.agents.executor import AgentExecutor
from langchain_compat.agents.output_parsers.plain_text import ReActOutputParser
from langchain_compat.protocols import AnyModel, AnyPrompt


class ReActDocstoreAgent(ThinkingAgent):
    """Answers from a document store, with the tools `Search` and `Lookup`."""

    output_parser: AnyTextParser = Field(default_factory=ReActOutputParser)

    @property
    def _agent_type(self) -> str:
        return AgentType.REACT_DOCSTORE

    @property
    def _stop(self) -> list[str]:
        return ["\nObservation:"]

    @classmethod
    def _get_default_output_parser(cls, **kwargs: Any) -> AnyTextParser:
        return ReActOutputParser()

    @classmethod
    def create_prompt(cls, tools: Sequence[BaseTool]) -> AnyPrompt:
        prompt: AnyPrompt = default_prompt("langchain.agents.react.wiki_prompt:WIKI_PROMPT")
        return prompt

    @classmethod
    def _validate_tools(cls, tools: Sequence[BaseTool]) -> None:
        super()._validate_tools(tools)
        require_tools_named(tools, "Lookup", "Search")


class ReActTextWorldAgent(ReActDocstoreAgent):
    """Plays a text game, with the tool `Play`."""

    @classmethod
    def create_prompt(cls, tools: Sequence[BaseTool]) -> AnyPrompt:
        prompt: AnyPrompt = default_prompt("langchain.agents.react.textworld_prompt:TEXTWORLD_PROMPT")
        return prompt

    @classmethod
    def _validate_tools(cls, tools: Sequence[BaseTool]) -> None:
        validate_tools_single_input(cls.__name__, tools)
        require_tools_named(tools, "Play")


class DocstoreExplorer:
    """Opens a document with `search`, and then steps through its matching paragraphs with `lookup`."""

    def __init__(self, docstore: Any) -> None:
        self.docstore = docstore
        self.document: Document | None = None
        self.lookup_str = ""
        self.lookup_index = 0

    def search(self, term: str) -> str:
        """Return the first paragraph of the document, or what the store says when it has none."""
        found = self.docstore.search(term)
        self.document = found if isinstance(found, Document) else None
        return found if self.document is None else self._summary

    def lookup(self, term: str) -> str:
        """Return the next paragraph of the open document that mentions a term."""
        paragraphs, term = self._paragraphs, term.lower()
        self.lookup_index = self.lookup_index + 1 if term == self.lookup_str else 0
        self.lookup_str = term
        hits = [paragraph for paragraph in paragraphs if term in paragraph.lower()]
        if self.lookup_index >= len(hits):
            return "No More Results" if hits else "No Results"
        return f"(Result {self.lookup_index + 1}/{len(hits)}) {hits[self.lookup_index]}"

    @property
    def _summary(self) -> str:
        return self._paragraphs[0]

    @property
    def _paragraphs(self) -> list[str]:
        if self.document is None:
            raise ValueError("Cannot lookup without a successful search first")
        return self.document.page_content.split("\n\n")


class ReActChain(AgentExecutor):
    """An executor of a `ReActDocstoreAgent` over one store."""

    def __init__(self, llm: AnyModel, docstore: Any, **kwargs: Any) -> None:
        explorer = DocstoreExplorer(docstore)
        tools = [
            Tool("Search", explorer.search, default_text("langchain.agents.react.base:ReActChain.__init__#2")),
            Tool("Lookup", explorer.lookup, default_text("langchain.agents.react.base:ReActChain.__init__#4")),
        ]
        super().__init__(agent=ReActDocstoreAgent.from_llm_and_tools(llm, tools), tools=tools, **kwargs)
