"""Extraction through tool calls."""

from __future__ import annotations

from typing import Any

from langchain_compat._seam import (
    ChatPromptTemplate,
    PydanticToolsParser,
    Runnable,
    convert_to_openai_tool,
    default_text,
)


def create_extraction_chain_pydantic(
    pydantic_schemas: Any, llm: Runnable[Any, Any], system_message: str | None = None
) -> Runnable[Any, Any]:
    """Give an instance for each entity in `input` that fits one of the models."""
    models = pydantic_schemas if isinstance(pydantic_schemas, list) else [pydantic_schemas]
    if system_message is None:
        system_message = default_text("langchain.chains.openai_tools.extraction:_EXTRACTION_TEMPLATE")
    prompt = ChatPromptTemplate.from_messages([("system", system_message), ("user", "{input}")])
    return (
        prompt | llm.bind(tools=[convert_to_openai_tool(model) for model in models]) | PydanticToolsParser(tools=models)
    )
