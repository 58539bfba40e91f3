"""Chains that answer from the documents that they are given, and name the `source` of those they used."""

from __future__ import annotations

from typing import Any

from langchain_compat._seam import default_prompt
from langchain_compat.chains.combine_documents import builders
from langchain_compat.chains.combine_documents.base import BaseCombineDocumentsChain
from langchain_compat.protocols import AnyModel


def load_qa_with_sources_chain(
    llm: AnyModel, chain_type: str = "stuff", verbose: bool | None = None, **kwargs: Any
) -> BaseCombineDocumentsChain:
    """Build a chain that takes `input_documents` and a `question`."""
    kinds = {
        "stuff": _load_stuff_chain,
        "map_reduce": _load_map_reduce_chain,
        "refine": _load_refine_chain,
        "map_rerank": _load_map_rerank_chain,
    }
    return builders.build_by_type(kinds, chain_type, llm, {"verbose": verbose, **kwargs})


def _load_stuff_chain(llm: AnyModel, **kwargs: Any) -> BaseCombineDocumentsChain:
    settings = builders.with_defaults(
        kwargs,
        prompt=default_prompt("langchain.chains.qa_with_sources.stuff_prompt:PROMPT"),
        document_prompt=default_prompt("langchain.chains.qa_with_sources.stuff_prompt:EXAMPLE_PROMPT"),
        document_variable_name="summaries",
    )
    return builders.build_stuff(llm, ("verbose",), **settings)


def _load_map_reduce_chain(llm: AnyModel, **kwargs: Any) -> BaseCombineDocumentsChain:
    settings = builders.with_defaults(
        kwargs,
        question_prompt=default_prompt("langchain.chains.qa_with_sources.map_reduce_prompt:QUESTION_PROMPT"),
        combine_prompt=default_prompt("langchain.chains.qa_with_sources.map_reduce_prompt:COMBINE_PROMPT"),
        document_prompt=default_prompt("langchain.chains.qa_with_sources.map_reduce_prompt:EXAMPLE_PROMPT"),
        combine_document_variable_name="summaries",
        map_reduce_document_variable_name="context",
    )
    return builders.build_map_reduce(llm, ("verbose",), **settings)


def _load_refine_chain(llm: AnyModel, **kwargs: Any) -> BaseCombineDocumentsChain:
    settings = builders.with_defaults(
        kwargs,
        question_prompt=default_prompt("langchain.chains.qa_with_sources.refine_prompts:DEFAULT_TEXT_QA_PROMPT"),
        refine_prompt=default_prompt("langchain.chains.qa_with_sources.refine_prompts:DEFAULT_REFINE_PROMPT"),
        document_prompt=default_prompt("langchain.chains.qa_with_sources.refine_prompts:EXAMPLE_PROMPT"),
        document_variable_name="context_str",
    )
    return builders.build_refine(llm, ("verbose",), **settings)


def _load_map_rerank_chain(llm: AnyModel, verbose: bool | None = False, **kwargs: Any) -> BaseCombineDocumentsChain:
    prompt = default_prompt("langchain.chains.question_answering.map_rerank_prompt:PROMPT")
    return builders.build_map_rerank(llm, {"verbose": verbose}, **builders.with_defaults(kwargs, prompt=prompt))
