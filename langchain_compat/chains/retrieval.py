"""Retrieval as pipes, which take `input` and optionally `chat_history`."""

from __future__ import annotations

from typing import Any

from langchain_compat._seam import (
    BaseRetriever,
    Runnable,
    RunnableBranch,
    RunnablePassthrough,
    RunnableSequence,
    StrOutputParser,
)
from langchain_compat.chains.base import Values
from langchain_compat.protocols import AnyModel, AnyPrompt


def create_retrieval_chain(
    retriever: Runnable[Any, Any], combine_docs_chain: Runnable[Values, Any]
) -> Runnable[Any, Any]:
    """Add `context` and `answer` to the inputs. A plain retriever gets `input`; any other Runnable, the whole dict."""
    search: Runnable[Any, Any] = (
        RunnableSequence(_input, retriever) if isinstance(retriever, BaseRetriever) else retriever
    )
    with_context = RunnablePassthrough.assign(context=search.with_config(run_name="retrieve_documents"))
    return with_context.assign(answer=combine_docs_chain).with_config(run_name="retrieval_chain")


def create_history_aware_retriever(
    llm: AnyModel, retriever: Runnable[Any, Any], prompt: AnyPrompt
) -> Runnable[Any, Any]:
    """Search for `input` itself at first, and for the model's rewording of it once there is a history."""
    if "input" not in prompt.input_variables:
        raise ValueError(f"Expected `input` to be a prompt variable, but got {prompt.input_variables}")
    branch: Runnable[Any, Any] = RunnableBranch(
        (_is_first_turn, RunnableSequence(_input, retriever)),
        RunnableSequence(prompt, llm, StrOutputParser(), retriever),
    )
    return branch.with_config(run_name="chat_retriever_chain")


def _input(inputs: Values) -> Any:
    return inputs["input"]


def _is_first_turn(inputs: Values) -> bool:
    return not inputs.get("chat_history")
