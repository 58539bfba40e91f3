"""Shrinking documents, group by group, until they fit in one prompt."""

from __future__ import annotations

import math
from collections.abc import Awaitable, Callable
from typing import Any

from pydantic import InstanceOf

from langchain_compat._seam import ASYNC, IO, Callbacks, Document, overrides_only_sync
from langchain_compat.chains.base import Values
from langchain_compat.chains.combine_documents.base import BaseCombineDocumentsChain, Combined, FlowCombineChain

# LangChain goes on for ever, at the user's expense, when a model's summaries get no shorter.
_ROUNDS_WITHOUT_GAIN = 5


class TokenLimitedChain(FlowCombineChain):
    """A chain whose `combine_docs` takes a limit as its second argument."""

    def combine_docs(  # type: ignore[override]
        self, docs: list[Document], token_max: int | None = None, callbacks: Callbacks = None, **kwargs: Any
    ) -> Combined:
        return super().combine_docs(docs, callbacks, token_max=token_max, **kwargs)

    async def acombine_docs(  # type: ignore[override]
        self, docs: list[Document], token_max: int | None = None, callbacks: Callbacks = None, **kwargs: Any
    ) -> Combined:
        if overrides_only_sync(self, TokenLimitedChain, "combine_docs"):
            limit = {} if token_max is None else {"token_max": token_max}
            return await ASYNC.blocking(self.combine_docs, docs, callbacks=callbacks, **limit, **kwargs)
        return await self._combine(ASYNC, docs, callbacks, {**kwargs, "token_max": token_max})


class ReduceDocumentsChain(TokenLimitedChain):
    """Collapses documents until their prompt has at most `token_max` tokens, and then combines them."""

    combine_documents_chain: InstanceOf[BaseCombineDocumentsChain]
    collapse_documents_chain: InstanceOf[BaseCombineDocumentsChain] | None = None
    token_max: int = 3000
    collapse_max_retries: int | None = None

    @property
    def _chain_type(self) -> str:
        return "reduce_documents_chain"

    @property
    def _collapse_chain(self) -> BaseCombineDocumentsChain:
        return self.collapse_documents_chain or self.combine_documents_chain

    async def _combine(self, io: IO, docs: list[Document], callbacks: Callbacks, inputs: Values) -> Combined:
        limit = inputs.pop("token_max", None) or self.token_max
        measure = self.combine_documents_chain.prompt_length
        rounds, stalled, least = 0, 0, math.inf
        while (size := measure(docs, **inputs)) is not None and size > limit:
            stalled, least = (stalled + 1 if size >= least else 0), min(least, size)
            if rounds == (self.collapse_max_retries or -1) or stalled == _ROUNDS_WITHOUT_GAIN:
                raise ValueError(
                    f"Exceed {rounds} tries to collapse document to {limit} tokens: it still has {size}. "
                    "Raise token_max, or ask the model for shorter summaries."
                )
            collapsed = []
            for group in split_list_of_docs(docs, measure, limit, **inputs):
                given = {**inputs, self._collapse_chain.input_key: group}
                collapsed.append(_merged(group, await io.call(self._collapse_chain, "run", given, callbacks=callbacks)))
            docs, rounds = collapsed, rounds + 1
        combined: Combined = await io.call(
            self.combine_documents_chain, "combine_docs", docs, callbacks=callbacks, **inputs
        )
        return combined


def split_list_of_docs(
    docs: list[Document], length_func: Callable[..., Any], token_max: int, **kwargs: Any
) -> list[list[Document]]:
    """Cut a list into runs whose prompts each fit."""
    groups: list[list[Document]] = [[]]
    for doc in docs:
        if length_func([*groups[-1], doc], **kwargs) <= token_max:
            groups[-1].append(doc)
        elif groups[-1]:
            groups.append([doc])
        else:
            raise ValueError(
                "A single document was longer than the context length, we cannot handle this. "
                f"Split it further, or raise token_max from {token_max}."
            )
    return groups


def collapse_docs(docs: list[Document], combine_document_func: Callable[..., str], **kwargs: Any) -> Document:
    """Make one document of several, with the metadata of all."""
    return _merged(docs, combine_document_func(docs, **kwargs))


async def acollapse_docs(
    docs: list[Document], combine_document_func: Callable[..., Awaitable[str]], **kwargs: Any
) -> Document:
    return _merged(docs, await combine_document_func(docs, **kwargs))


def _merged(docs: list[Document], text: str) -> Document:
    values: dict[str, list[str]] = {}
    for doc in docs:
        for key, value in doc.metadata.items():
            values.setdefault(key, []).append(str(value))
    return Document(page_content=text, metadata={key: ", ".join(each) for key, each in values.items()})
