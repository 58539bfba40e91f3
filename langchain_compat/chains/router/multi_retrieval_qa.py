"""Routing between retrievers."""

from __future__ import annotations

from typing import Any

from typing_extensions import Self

from langchain_compat._seam import PromptTemplate, default_text
from langchain_compat.chains.base import Chain, Values
from langchain_compat.chains.conversation import ConversationChain
from langchain_compat.chains.retrieval_qa import RetrievalQA
from langchain_compat.chains.router.base import MultiRouteChain
from langchain_compat.chains.router.llm_router import router_between
from langchain_compat.protocols import AnyModel, AnyPrompt, AnyRetriever


class MultiRetrievalQAChain(MultiRouteChain):
    """A model picks the retriever that suits a question, and then answers from its documents."""

    @property
    def output_keys(self) -> list[str]:
        return ["result"]

    @classmethod
    def from_retrievers(
        cls,
        llm: AnyModel,
        retriever_infos: list[Values],
        default_retriever: AnyRetriever | None = None,
        default_prompt: AnyPrompt | None = None,
        default_chain: Chain | None = None,
        *,
        default_chain_llm: AnyModel | None = None,
        **kwargs: Any,
    ) -> Self:
        """Each entry has a `name`, a `description`, a `retriever`, and optionally a `prompt`."""
        if default_prompt and not default_retriever:
            raise ValueError("`default_retriever` must be specified if `default_prompt` is provided.")
        if default_chain is None and default_retriever is not None:
            default_chain = RetrievalQA.from_llm(llm, prompt=default_prompt, retriever=default_retriever)
        template = default_text("langchain.chains.router.multi_retrieval_prompt:MULTI_RETRIEVAL_ROUTER_TEMPLATE")
        return cls(
            router_chain=router_between(llm, template, retriever_infos, "query"),
            destination_chains={
                info["name"]: RetrievalQA.from_llm(llm, prompt=info.get("prompt"), retriever=info["retriever"])
                for info in retriever_infos
            },
            # Old releases built a ChatOpenAI of their own here, and so sent questions to a vendor that nobody chose.
            default_chain=default_chain or _small_talk(default_chain_llm or llm),
            **kwargs,
        )


def _small_talk(llm: AnyModel) -> Chain:
    template = default_text("langchain.chains.conversation.prompt:DEFAULT_TEMPLATE").replace("input", "query")
    return ConversationChain(
        llm=llm, prompt=PromptTemplate.from_template(template), input_key="query", output_key="result"
    )
