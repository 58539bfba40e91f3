"""Reranking by showing a model all the documents at once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pydantic import Field, create_model
from typing_extensions import Self

from langchain_compat._seam import IO, Document, RunnableLambda, RunnablePassthrough, default_prompt, default_text
from langchain_compat.protocols import AnyModel
from langchain_compat.retrievers.document_compressors.base import ComposedCompressor


class LLMListwiseRerank(ComposedCompressor):
    """Keeps the first `top_n` of the order that `reranker` gives for `documents` and a `query`."""

    reranker: AnyModel
    top_n: int = 3

    @classmethod
    def from_llm(cls, llm: Any, *, prompt: Any = None, **kwargs: Any) -> Self:
        """Rerank with a model that has `with_structured_output`."""
        meaning = default_text("langchain.retrievers.document_compressors.listwise_rerank:LLMListwiseRerank.from_llm#3")
        task = default_text(
            "langchain.retrievers.document_compressors.listwise_rerank:LLMListwiseRerank.from_llm.RankDocuments.__doc__"
        )
        schema = create_model(
            "RankDocuments", __doc__=task, ranked_document_ids=(list[int], Field(description=meaning))
        )
        prompt = prompt or default_prompt("langchain.retrievers.document_compressors.listwise_rerank:_DEFAULT_PROMPT")
        ranking = RunnableLambda(_numbered) | prompt | llm.with_structured_output(schema)
        return cls(reranker=RunnablePassthrough.assign(ranking=ranking) | RunnableLambda(_in_ranked_order), **kwargs)

    async def _compress(self, io: IO, documents: Sequence[Document], query: str, callbacks: Any) -> list[Document]:
        ranked = await io.invoke(self.reranker, {"documents": documents, "query": query}, {"callbacks": callbacks})
        return list(ranked[: self.top_n])


def _numbered(inputs: dict[str, Any]) -> dict[str, str]:
    entry = default_text("langchain.retrievers.document_compressors.listwise_rerank:_get_prompt_input#3")
    no_ids = default_text("langchain.retrievers.document_compressors.listwise_rerank:_get_prompt_input#4")
    ids = default_text("langchain.retrievers.document_compressors.listwise_rerank:_get_prompt_input#5")
    summary = default_text("langchain.retrievers.document_compressors.listwise_rerank:_get_prompt_input#6")
    entries = [entry.format(index=n, page_content=each.page_content) for n, each in enumerate(inputs["documents"])]
    ending = summary.format(document_range=ids.format(len(entries) - 1) if entries else no_ids)
    return {"query": inputs["query"], "context": "".join(entries) + ending}


def _in_ranked_order(result: dict[str, Any]) -> list[Document]:
    documents = result["documents"]
    # A model may repeat a number, or make one up.
    places = dict.fromkeys(result["ranking"].ranked_document_ids)
    return [documents[place] for place in places if 0 <= place < len(documents)]
