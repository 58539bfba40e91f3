"""A retriever whose search and filter are written by a model."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from typing import Any

from pydantic import ConfigDict, Field, model_validator
from typing_extensions import Self

from langchain_compat._seam import IO, Document, StructuredQuery, VectorStore, Visitor
from langchain_compat.chains.query_constructor.base import AttributeInfo, load_query_constructor_runnable
from langchain_compat.protocols import AnyModel
from langchain_compat.retrievers.composed import ComposedRetriever
from langchain_compat.retrievers.self_query.translators import _get_builtin_translator

logger = logging.getLogger("langchain.retrievers.self_query.base")  # Programs turn it on by this name.


class SelfQueryRetriever(ComposedRetriever):
    """Turns a question into a structured query, translates that for the store, and searches."""

    model_config = ConfigDict(populate_by_name=True)

    vectorstore: VectorStore
    query_constructor: AnyModel = Field(alias="llm_chain")
    search_type: str = "similarity"
    search_kwargs: dict[str, Any] = Field(default_factory=dict)
    structured_query_translator: Visitor
    verbose: bool = False
    use_original_query: bool = False

    @model_validator(mode="before")
    @classmethod
    def validate_translator(cls, values: Any) -> Any:
        if isinstance(values, dict) and "vectorstore" in values and not values.get("structured_query_translator"):
            return {**values, "structured_query_translator": _get_builtin_translator(values["vectorstore"])}
        return values

    @classmethod
    def from_llm(
        cls,
        llm: Any,
        vectorstore: VectorStore,
        document_contents: str,
        metadata_field_info: Sequence[AttributeInfo | dict[str, Any]],
        structured_query_translator: Visitor | None = None,
        chain_kwargs: dict[str, Any] | None = None,
        enable_limit: bool = False,
        use_original_query: bool = False,
        **kwargs: Any,
    ) -> Self:
        translator = structured_query_translator or _get_builtin_translator(vectorstore)
        limits = {name: getattr(translator, name) for name in ("allowed_comparators", "allowed_operators")}
        options = {name: allowed for name, allowed in limits.items() if allowed is not None} | (chain_kwargs or {})
        constructor = load_query_constructor_runnable(
            llm, document_contents, metadata_field_info, enable_limit=enable_limit, **options
        )
        return cls(
            llm_chain=constructor.with_config(run_name="query_constructor"),
            vectorstore=vectorstore,
            structured_query_translator=translator,
            use_original_query=use_original_query,
            **kwargs,
        )

    @property
    def llm_chain(self) -> AnyModel:
        return self.query_constructor

    async def _retrieve(self, io: IO, query: str, run_manager: Any, options: dict[str, Any]) -> list[Document]:
        chain: Any = self.query_constructor
        structured = await io.invoke(chain, {"query": query}, {"callbacks": run_manager.get_child()})
        if isinstance(structured, dict):  # An LLMChain, whose parser 0.0.240 kept on its prompt.
            structured = structured[chain.output_key]
            structured = chain.prompt.output_parser.parse(structured) if isinstance(structured, str) else structured
        if self.verbose:
            logger.info("Generated Query: %s", structured)
        return list(await io.call(self, "_get_docs_with_query", *self._prepare_query(query, structured)))

    def _prepare_query(self, query: str, structured_query: StructuredQuery) -> tuple[str, dict[str, Any]]:
        text, options = self.structured_query_translator.visit_structured_query(structured_query)
        limit = {} if structured_query.limit is None else {"k": structured_query.limit}
        return query if self.use_original_query else text, {**self.search_kwargs, **options, **limit}

    def _get_docs_with_query(self, query: str, search_kwargs: dict[str, Any]) -> list[Document]:
        return self.vectorstore.search(query, self.search_type, **search_kwargs)

    async def _aget_docs_with_query(self, query: str, search_kwargs: dict[str, Any]) -> list[Document]:
        return await self.vectorstore.asearch(query, self.search_type, **search_kwargs)
