"""Compressors that ask a model about each document."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from pydantic import Field
from typing_extensions import Self

from langchain_compat._seam import (
    IO,
    BaseOutputParser,
    CompatModel,
    Document,
    PromptTemplate,
    StrOutputParser,
    default_text,
)
from langchain_compat.protocols import AnyModel
from langchain_compat.retrievers.composed import invoke_each
from langchain_compat.retrievers.document_compressors.base import ComposedCompressor


def default_get_input(query: str, doc: Document) -> dict[str, Any]:
    """Fill the default prompts' two variables."""
    return {"question": query, "context": doc.page_content}


class NoOutputParser(BaseOutputParser[str], CompatModel):
    """Reads the model's word for "nothing here" as an empty text."""

    no_output_str: str = "NO_OUTPUT"

    def parse(self, text: str) -> str:
        return "" if text.strip() == self.no_output_str else text.strip()


class LLMChainExtractor(ComposedCompressor):
    """Keeps the parts of each document that a model finds relevant."""

    llm_chain: AnyModel
    get_input: Callable[[str, Document], Any] = Field(default=default_get_input)

    @classmethod
    def from_llm(
        cls,
        llm: Any,
        prompt: Any = None,
        get_input: Callable[[str, Document], Any] | None = None,
        llm_chain_kwargs: dict[str, Any] | None = None,
    ) -> Self:
        if prompt is None:
            parser = NoOutputParser()
            text = default_text("langchain.retrievers.document_compressors.chain_extract_prompt:prompt_template")
            prompt = PromptTemplate.from_template(text.format(no_output_str=parser.no_output_str), output_parser=parser)
        if llm_chain_kwargs:
            from langchain_compat.chains.llm import LLMChain

            chain = LLMChain(llm=llm, prompt=prompt, **llm_chain_kwargs)
        else:
            chain = prompt | llm | (prompt.output_parser or StrOutputParser())
        return cls(llm_chain=chain, get_input=get_input or default_get_input)

    async def _compress(self, io: IO, documents: Sequence[Document], query: str, callbacks: Any) -> list[Document]:
        calls = [(self.llm_chain, self.get_input(query, each), {"callbacks": callbacks}) for each in documents]
        extracts = [_parsed(self.llm_chain, reply) for reply in await invoke_each(io, calls)]
        return [
            Document(page_content=extract, metadata=document.metadata)
            for document, extract in zip(documents, extracts, strict=True)
            if extract
        ]


class LLMChainFilter(ComposedCompressor):
    """Keeps the documents that a model says are relevant."""

    llm_chain: AnyModel
    get_input: Callable[[str, Document], Any] = Field(default=default_get_input)

    @classmethod
    def from_llm(cls, llm: Any, prompt: Any = None, **kwargs: Any) -> Self:
        from langchain_compat.output_parsers.scalars import BooleanOutputParser

        if prompt is None:
            text = default_text("langchain.retrievers.document_compressors.chain_filter_prompt:prompt_template")
            prompt = PromptTemplate.from_template(text)
        return cls(llm_chain=prompt | llm | (prompt.output_parser or BooleanOutputParser()), **kwargs)

    async def _compress(self, io: IO, documents: Sequence[Document], query: str, callbacks: Any) -> list[Document]:
        inputs = [self.get_input(query, document) for document in documents]
        replies = await io.call(self.llm_chain, "batch", inputs, {"callbacks": callbacks})
        return [document for document, reply in zip(documents, replies, strict=True) if _parsed(self.llm_chain, reply)]


def _parsed(chain: Any, reply: Any) -> Any:
    """An `LLMChain` answers with a dict, and leaves its prompt's parser to the caller."""
    if not isinstance(reply, dict) or not hasattr(chain, "output_key"):
        return reply
    text, parser = reply[chain.output_key], chain.prompt.output_parser
    return parser.parse(text) if parser and isinstance(text, str) else text
