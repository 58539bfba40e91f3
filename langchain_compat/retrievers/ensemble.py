"""Fusing the rankings of several retrievers."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from pydantic import model_validator

from langchain_compat._seam import (
    ASYNC,
    IO,
    SYNC,
    Document,
    RunnableConfig,
    accepts,
    get_unique_config_specs,
    patch_config,
    run_sync,
    written_before,
)
from langchain_compat.protocols import AnyRetriever
from langchain_compat.retrievers.composed import ComposedRetriever, invoke_each


class EnsembleRetriever(ComposedRetriever):
    """Reciprocal rank fusion: each retriever gives a document `weight / (rank + c)`.

    Documents are the same if their texts are, or their metadata's `id_key`.
    """

    retrievers: list[AnyRetriever]
    weights: list[float]
    c: int = 60
    id_key: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _weigh_equally_by_default(cls, values: Any) -> Any:
        if isinstance(values, dict) and not values.get("weights"):
            retrievers = values.get("retrievers") or ()
            return {**values, "weights": [1 / len(retrievers) for _ in retrievers]}
        return values

    @property
    def config_specs(self) -> list[Any]:
        return get_unique_config_specs(spec for each in self.retrievers for spec in getattr(each, "config_specs", ()))

    # A retriever's hook is not told the config, and the members need its `configurable`.

    def invoke(self, input: str, config: RunnableConfig | None = None, **kwargs: Any) -> list[Document]:
        return super().invoke(input, config, **_carrying(config, kwargs))

    async def ainvoke(self, input: str, config: RunnableConfig | None = None, **kwargs: Any) -> list[Document]:
        return await super().ainvoke(input, config, **_carrying(config, kwargs))

    def rank_fusion(self, query: str, run_manager: Any, *, config: RunnableConfig | None = None) -> list[Document]:
        return run_sync(self._fuse(SYNC, query, run_manager, config))

    async def arank_fusion(
        self, query: str, run_manager: Any, *, config: RunnableConfig | None = None
    ) -> list[Document]:
        return await self._fuse(ASYNC, query, run_manager, config)

    def weighted_reciprocal_rank(self, doc_lists: list[list[Document]]) -> list[Document]:
        if len(doc_lists) != len(self.weights):
            raise ValueError("Number of rank lists must be equal to the number of weights.")
        scores: defaultdict[Any, float] = defaultdict(float)
        kept: dict[Any, Document] = {}
        keeps_last = written_before("ensemble_keeps_first")
        for ranking, weight in zip(doc_lists, self.weights, strict=True):
            for rank, document in enumerate(ranking, 1):
                key = document.page_content if self.id_key is None else document.metadata[self.id_key]
                scores[key] += weight / (rank + self.c)
                kept[key] = document if keeps_last else kept.get(key, document)
        return [kept[key] for key in sorted(scores, key=scores.__getitem__, reverse=True)]

    async def _retrieve(self, io: IO, query: str, run_manager: Any, options: dict[str, Any]) -> list[Document]:
        fuse = io.method(self, "rank_fusion")
        config = {"config": options.get("members_config")} if accepts(fuse, "config") else {}
        return list(await io.wait(fuse(query, run_manager, **config)))

    async def _fuse(self, io: IO, query: str, run_manager: Any, config: RunnableConfig | None) -> list[Document]:
        calls = [
            (retriever, query, patch_config(config, callbacks=run_manager.get_child(f"retriever_{number}")))
            for number, retriever in enumerate(self.retrievers, 1)
        ]
        rankings = [
            [Document(page_content=found) if isinstance(found, str) else found for found in ranking]
            for ranking in await invoke_each(io, calls)
        ]
        return self.weighted_reciprocal_rank(rankings)


def _carrying(config: RunnableConfig | None, options: dict[str, Any]) -> dict[str, Any]:
    return {**options, "members_config": config} if config and config.get("configurable") else options
