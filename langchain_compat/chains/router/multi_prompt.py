"""Routing between prompts."""

from __future__ import annotations

from typing import Any

from typing_extensions import Self

from langchain_compat._seam import PromptTemplate, default_text
from langchain_compat.chains.base import Chain
from langchain_compat.chains.conversation import ConversationChain
from langchain_compat.chains.llm import LLMChain
from langchain_compat.chains.router.base import MultiRouteChain
from langchain_compat.chains.router.llm_router import router_between
from langchain_compat.protocols import AnyModel


class MultiPromptChain(MultiRouteChain):
    """A model picks the prompt that suits the input, and then answers it."""

    @property
    def output_keys(self) -> list[str]:
        return ["text"]

    @classmethod
    def from_prompts(
        cls, llm: AnyModel, prompt_infos: list[dict[str, str]], default_chain: Chain | None = None, **kwargs: Any
    ) -> Self:
        """Each entry has a `name`, a `description`, and a `prompt_template` whose variable is `input`."""
        template = default_text("langchain.chains.router.multi_prompt_prompt:MULTI_PROMPT_ROUTER_TEMPLATE")
        return cls(
            router_chain=router_between(llm, template, prompt_infos, "input"),
            destination_chains={
                info["name"]: LLMChain(llm=llm, prompt=PromptTemplate.from_template(info["prompt_template"]))
                for info in prompt_infos
            },
            default_chain=default_chain or ConversationChain(llm=llm, output_key="text"),
            **kwargs,
        )
