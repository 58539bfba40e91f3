"""Searching with a question that a model has tidied."""

from __future__ import annotations

import logging
from typing import Any

from typing_extensions import Self

from langchain_compat._seam import IO, Document, StrOutputParser, default_prompt
from langchain_compat.protocols import AnyModel, AnyRetriever
from langchain_compat.retrievers.composed import ComposedRetriever

logger = logging.getLogger("langchain.retrievers.re_phraser")  # Programs turn it on by this name.


class RePhraseQueryRetriever(ComposedRetriever):
    """Has a model turn the question into a search, and runs that."""

    retriever: AnyRetriever
    llm_chain: AnyModel

    @classmethod
    def from_llm(cls, retriever: AnyRetriever, llm: Any, prompt: Any = None) -> Self:
        prompt = prompt or default_prompt("langchain.retrievers.re_phraser:DEFAULT_QUERY_PROMPT")
        return cls(retriever=retriever, llm_chain=prompt | llm | StrOutputParser())

    async def _retrieve(self, io: IO, query: str, run_manager: Any, options: dict[str, Any]) -> list[Document]:
        reply = await io.invoke(self.llm_chain, query, {"callbacks": run_manager.get_child()})
        search = reply[getattr(self.llm_chain, "output_key", "text")] if isinstance(reply, dict) else reply
        logger.info("Re-phrased question: %s", search)
        return list(await io.invoke(self.retriever, search, {"callbacks": run_manager.get_child()}))
