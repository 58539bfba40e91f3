"""Chains that answer a question from the documents that they are given."""

from __future__ import annotations

from typing import Any

from langchain_compat._seam import BaseCallbackManager, Callbacks, default_prompt, written_before
from langchain_compat.chains.combine_documents import builders
from langchain_compat.chains.combine_documents.base import BaseCombineDocumentsChain
from langchain_compat.protocols import AnyModel

_SHARED = ("verbose", "callbacks", "callback_manager")


def load_qa_chain(
    llm: AnyModel,
    chain_type: str = "stuff",
    verbose: bool | None = None,
    callback_manager: BaseCallbackManager | None = None,
    **kwargs: Any,
) -> BaseCombineDocumentsChain:
    """Build a chain that answers `question` from `input_documents`.

    Args:
        llm: The model. The default prompts suit its kind, text or chat.
        chain_type: "stuff" asks once, with all documents. "map_reduce", "refine" and "map_rerank" ask for each.
        **kwargs: Prompts for that type, such as `prompt`, and fields of the chain, such as `memory`.

    Example:
        >>> load_qa_chain(llm).run(input_documents=documents, question="What is a fig like?")
        'Sweet.'
    """
    kinds = {
        "stuff": _load_stuff_chain,
        "map_reduce": _load_map_reduce_chain,
        "refine": _load_refine_chain,
        "map_rerank": _load_map_rerank_chain,
    }
    return builders.build_by_type(
        kinds, chain_type, llm, {"verbose": verbose, "callback_manager": callback_manager, **kwargs}
    )


def _load_stuff_chain(llm: AnyModel, **kwargs: Any) -> BaseCombineDocumentsChain:
    prompt = _for(llm, "langchain.chains.question_answering.stuff_prompt:PROMPT_SELECTOR")
    settings = builders.with_defaults(kwargs, prompt=prompt, document_variable_name="context")
    return _as_released(builders.build_stuff(llm, _SHARED, **settings))


def _load_map_reduce_chain(llm: AnyModel, **kwargs: Any) -> BaseCombineDocumentsChain:
    settings = builders.with_defaults(
        kwargs,
        question_prompt=_for(llm, "langchain.chains.question_answering.map_reduce_prompt:QUESTION_PROMPT_SELECTOR"),
        combine_prompt=_for(llm, "langchain.chains.question_answering.map_reduce_prompt:COMBINE_PROMPT_SELECTOR"),
        combine_document_variable_name="summaries",
        map_reduce_document_variable_name="context",
    )
    return builders.build_map_reduce(llm, _SHARED, quiet_collapse=False, **settings)


def _load_refine_chain(llm: AnyModel, **kwargs: Any) -> BaseCombineDocumentsChain:
    settings = builders.with_defaults(
        kwargs,
        question_prompt=_for(llm, "langchain.chains.question_answering.refine_prompts:QUESTION_PROMPT_SELECTOR"),
        refine_prompt=_for(llm, "langchain.chains.question_answering.refine_prompts:REFINE_PROMPT_SELECTOR"),
        document_variable_name="context_str",
    )
    return _as_released(builders.build_refine(llm, _SHARED, **settings))


def _load_map_rerank_chain(llm: AnyModel, callbacks: Callbacks = None, **kwargs: Any) -> BaseCombineDocumentsChain:
    inner = {"callbacks": callbacks, **{name: kwargs[name] for name in _SHARED if name in kwargs}}
    prompt = default_prompt("langchain.chains.question_answering.map_rerank_prompt:PROMPT")
    return builders.build_map_rerank(llm, inner, **builders.with_defaults(kwargs, prompt=prompt))


def _as_released(chain: BaseCombineDocumentsChain) -> BaseCombineDocumentsChain:
    if chain.callbacks and chain.callback_manager is None and written_before("qa_chains_with_callbacks"):
        chain.callbacks = None  # Only its parts got them.
    return chain


def _for(llm: AnyModel, selector: str) -> Any:
    return default_prompt(selector).get_prompt(llm)
