"""Answering a `question` from a `context`, in a schema."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel, Field

from langchain_compat._seam import (
    ChatPromptTemplate,
    OutputFunctionsParser,
    PydanticOutputFunctionsParser,
    default_prompt,
    default_text,
    is_basemodel_subclass,
    json_schema_of_model,
)
from langchain_compat.chains.llm import LLMChain
from langchain_compat.chains.openai_functions.schemas import get_llm_kwargs
from langchain_compat.protocols import AnyModel, AnyPrompt


class AnswerWithSources(BaseModel):
    __doc__ = default_text("langchain.chains.openai_functions.qa_with_structure:AnswerWithSources.__doc__")

    answer: str = Field(
        description=default_text("langchain.chains.openai_functions.qa_with_structure:AnswerWithSources#1")
    )
    sources: list[str] = Field(
        description=default_text("langchain.chains.openai_functions.qa_with_structure:AnswerWithSources#2")
    )


def create_qa_with_structure_chain(
    llm: AnyModel, schema: Any, output_parser: str = "base", prompt: AnyPrompt | None = None, verbose: bool = False
) -> LLMChain:
    """Give the answer as JSON text, or with `output_parser="pydantic"` as an instance of the schema."""
    typed = is_basemodel_subclass(schema)
    if output_parser not in ("base", "pydantic"):
        raise ValueError(f"Got unexpected output_parser: {output_parser}. Should be one of `pydantic` or `base`.")
    if output_parser == "pydantic" and not typed:
        raise ValueError("Must provide a pydantic class for schema when output_parser is 'pydantic'.")
    described = json_schema_of_model(schema) if typed else schema
    function = {"name": described["title"], "description": described.get("description", ""), "parameters": described}
    key = "langchain.chains.openai_functions.qa_with_structure:create_qa_with_structure_chain.messages"
    return LLMChain(
        llm=llm,
        prompt=prompt or ChatPromptTemplate.from_messages(default_prompt(key)),
        llm_kwargs=get_llm_kwargs(function),
        output_parser=OutputFunctionsParser()
        if output_parser == "base"
        else PydanticOutputFunctionsParser(pydantic_schema=schema),
        verbose=verbose,
    )


def create_qa_with_sources_chain(llm: AnyModel, verbose: bool = False, **kwargs: Any) -> LLMChain:
    return create_qa_with_structure_chain(llm, AnswerWithSources, verbose=verbose, **kwargs)
