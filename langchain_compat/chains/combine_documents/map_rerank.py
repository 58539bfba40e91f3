"""Asking about each document alone, and keeping the answer that scores itself highest."""

from __future__ import annotations

from pydantic import model_validator
from typing_extensions import Self

from langchain_compat._seam import IO, Callbacks, Document
from langchain_compat.chains.base import Values
from langchain_compat.chains.combine_documents.base import Combined
from langchain_compat.chains.combine_documents.map_reduce import MapChain
from langchain_compat.output_parsers.regex import RegexParser


class MapRerankDocumentsChain(MapChain):
    """The prompt's `RegexParser` splits each reply into an answer and a score."""

    rank_key: str
    answer_key: str
    metadata_keys: list[str] | None = None
    """Metadata of the best document to return as outputs."""

    @model_validator(mode="after")
    def validate_llm_output(self) -> Self:
        parser = getattr(self.llm_chain.prompt, "output_parser", None)
        if not isinstance(parser, RegexParser):
            raise ValueError(f"Output parser of llm_chain should be a RegexParser, got {parser}")
        for key, use in ((self.rank_key, "rank on"), (self.answer_key, "return")):
            if key not in parser.output_keys:
                raise ValueError(
                    f"Got {key} as key to {use}, but did not find it in the llm_chain output keys "
                    f"({parser.output_keys})"
                )
        return self

    @property
    def _chain_type(self) -> str:
        return "map_rerank_documents_chain"

    @property
    def output_keys(self) -> list[str]:
        return [*super().output_keys, *(self.metadata_keys or ())]

    async def _combine(self, io: IO, docs: list[Document], callbacks: Callbacks, inputs: Values) -> Combined:
        if not docs:
            raise ValueError("map_rerank needs at least one document, and got none.")
        replies = await io.call(
            self.llm_chain, "apply_and_parse", self._inputs_for_each(docs, inputs), callbacks=callbacks
        )
        best, doc = max(zip(replies, docs, strict=True), key=lambda pair: float(pair[0][self.rank_key]))
        more = {key: doc.metadata[key] for key in self.metadata_keys or ()}
        return best[self.answer_key], {
            **more,
            "intermediate_steps": replies,
        } if self.return_intermediate_steps else more
