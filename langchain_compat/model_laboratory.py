"""Printing what several models or chains make of one input."""

from __future__ import annotations

from collections.abc import Sequence

from typing_extensions import Self

from langchain_compat._seam import PromptTemplate, get_bolded_text, get_color_mapping, print_text
from langchain_compat.chains.base import Chain
from langchain_compat.chains.llm import LLMChain
from langchain_compat.protocols import AnyModel, AnyPrompt


class ModelLaboratory:
    def __init__(self, chains: Sequence[Chain], names: list[str] | None = None) -> None:
        for chain in chains:
            if not isinstance(chain, Chain):
                raise ValueError("ModelLaboratory takes chains; for models, use `ModelLaboratory.from_llms(...)`.")
            if len(chain.input_keys) != 1:
                raise ValueError(f"Currently only support chains with one input variable, got {chain.input_keys}")
        if names is not None and len(names) != len(chains):
            raise ValueError("Length of chains does not match length of names.")
        self.chains, self.names = chains, names
        self.chain_colors = get_color_mapping([str(index) for index in range(len(chains))])

    @classmethod
    def from_llms(cls, llms: Sequence[AnyModel], prompt: AnyPrompt | None = None) -> Self:
        template = prompt or PromptTemplate.from_template("{_input}")
        return cls([LLMChain(llm=llm, prompt=template) for llm in llms], [str(llm) for llm in llms])

    def compare(self, text: str) -> None:
        """Print each one's name, and then its answer in a colour of its own."""
        print_text(f"{get_bolded_text('Input:')}\n{text}", end="\n\n")
        for index, chain in enumerate(self.chains):
            print_text(self.names[index] if self.names else str(chain), end="\n")
            print_text(chain.run(text), self.chain_colors[str(index)], end="\n\n")
