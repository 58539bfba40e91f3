"""Asking a model for one more example."""

from __future__ import annotations

from typing import Any

from langchain_compat._seam import FewShotPromptTemplate, PromptTemplate, default_text
from langchain_compat.chains.llm import LLMChain
from langchain_compat.protocols import AnyModel


def generate_example(examples: list[dict[str, Any]], llm: AnyModel, prompt_template: PromptTemplate) -> str:
    """Return a new example in the style of those given, each of which `prompt_template` formats."""
    request = default_text("langchain.chains.example_generator:TEST_GEN_TEMPLATE_SUFFIX")
    prompt = FewShotPromptTemplate(
        examples=examples, example_prompt=prompt_template, suffix=request, input_variables=[]
    )
    example: str = LLMChain(llm=llm, prompt=prompt).predict()
    return example
