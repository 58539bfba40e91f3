"""A tool that searches documents."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from langchain_compat_core._support.io import ASYNC, IO, SYNC, run_sync
from langchain_compat_core._support.old_api.defaults import default_text
from langchain_compat_core._support.old_api.older_tools import older_retriever_tool
from langchain_compat_core._support.pydantic1.model import CompatModel
from langchain_compat_core.callbacks.scope import Callbacks
from langchain_compat_core.tools.structured import StructuredTool

if TYPE_CHECKING:
    from langchain_compat_core.prompts.base import BasePromptTemplate
    from langchain_compat_core.retrievers import BaseRetriever


class RetrieverInput(CompatModel):
    """The one argument of a retriever tool."""

    query: str = Field(description=default_text("langchain_core.tools.retriever:RetrieverInput#1"))


@older_retriever_tool
def create_retriever_tool(
    retriever: BaseRetriever,
    name: str,
    description: str,
    *,
    document_prompt: BasePromptTemplate[str] | None = None,
    document_separator: str = "\n\n",
    response_format: Literal["content", "content_and_artifact"] = "content",
) -> StructuredTool:
    """Make a tool that answers with the text of the documents found, which are also its artifact."""

    async def search(io: IO, query: str, callbacks: Callbacks) -> Any:
        documents = await io.invoke(retriever, query, {"callbacks": callbacks})
        if document_prompt is None:
            texts = [document.page_content for document in documents]
        else:
            from langchain_compat_core.prompts import base

            texts = [await io.call(base, "format_document", document, document_prompt) for document in documents]
        content = document_separator.join(texts)
        return (content, documents) if response_format == "content_and_artifact" else content

    def func(query: str, callbacks: Callbacks = None) -> Any:
        return run_sync(search(SYNC, query, callbacks))

    async def coroutine(query: str, callbacks: Callbacks = None) -> Any:
        return await search(ASYNC, query, callbacks)

    return StructuredTool(
        name=name,
        description=description,
        func=func,
        coroutine=coroutine,
        args_schema=RetrieverInput,
        response_format=response_format,
    )
