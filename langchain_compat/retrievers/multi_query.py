"""Searching with several wordings of a question."""

from __future__ import annotations

import logging
from collections import defaultdict
from typing import Any

from typing_extensions import Self

from langchain_compat._seam import (
    ASYNC,
    IO,
    SYNC,
    BaseOutputParser,
    CompatModel,
    Document,
    default_prompt,
    run_sync,
    written_before,
)
from langchain_compat.protocols import AnyModel, AnyRetriever
from langchain_compat.retrievers.composed import ComposedRetriever, invoke_each

logger = logging.getLogger("langchain.retrievers.multi_query")  # Programs turn it on by this name.


class LineList(CompatModel):
    """What parsers of queries returned before 0.1."""

    lines: list[str]


class LineListOutputParser(BaseOutputParser[list[str]], CompatModel):
    """Takes each line that is not empty."""

    def parse(self, text: str) -> list[str]:
        return [line for line in text.strip().split("\n") if line or written_before("blank_queries_dropped")]


class MultiQueryRetriever(ComposedRetriever):
    """Has a model reword the question, and returns whatever any wording finds."""

    retriever: AnyRetriever
    llm_chain: AnyModel
    verbose: bool = True
    parser_key: str = "lines"
    include_original: bool = False

    @classmethod
    def from_llm(
        cls,
        retriever: AnyRetriever,
        llm: Any,
        prompt: Any = None,
        parser_key: str | None = None,
        include_original: bool = False,
    ) -> Self:
        prompt = prompt or default_prompt("langchain.retrievers.multi_query:DEFAULT_QUERY_PROMPT")
        return cls(
            retriever=retriever, llm_chain=prompt | llm | LineListOutputParser(), include_original=include_original
        )

    def generate_queries(self, question: str, run_manager: Any) -> list[str]:
        return run_sync(self._reword(SYNC, question, run_manager))

    async def agenerate_queries(self, question: str, run_manager: Any) -> list[str]:
        return await self._reword(ASYNC, question, run_manager)

    def retrieve_documents(self, queries: list[str], run_manager: Any) -> list[Document]:
        return run_sync(self._search_all(SYNC, queries, run_manager))

    async def aretrieve_documents(self, queries: list[str], run_manager: Any) -> list[Document]:
        return await self._search_all(ASYNC, queries, run_manager)

    def unique_union(self, documents: list[Document]) -> list[Document]:
        """Keep the first of equal documents."""
        by_text: defaultdict[str, list[Document]] = defaultdict(list)
        unique = []
        for document in documents:
            if document not in (same_text := by_text[document.page_content]):
                same_text.append(document)
                unique.append(document)
        return unique

    async def _retrieve(self, io: IO, query: str, run_manager: Any, options: dict[str, Any]) -> list[Document]:
        queries = await io.call(self, "generate_queries", query, run_manager)
        queries = [*queries, query] if self.include_original else queries
        return self.unique_union(await io.call(self, "retrieve_documents", queries, run_manager))

    async def _reword(self, io: IO, question: str, run_manager: Any) -> list[str]:
        reply = await io.invoke(self.llm_chain, {"question": question}, {"callbacks": run_manager.get_child()})
        if isinstance(reply, dict):
            reply = reply[getattr(self.llm_chain, "output_key", "text")]
        lines = getattr(reply, self.parser_key, reply)
        # A chain with no parser gives one text, and a search for each of its letters helps nobody.
        queries = LineListOutputParser().parse(lines) if isinstance(lines, str) else list(lines)
        if self.verbose:
            logger.info("Generated queries: %s", queries)
        return queries

    async def _search_all(self, io: IO, queries: list[str], run_manager: Any) -> list[Document]:
        calls = [(self.retriever, query, {"callbacks": run_manager.get_child()}) for query in queries]
        return [document for found in await invoke_each(io, calls) for document in found]
