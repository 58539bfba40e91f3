"""The interface of a vector store, and the retriever that searches one."""

from __future__ import annotations

import math
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import repeat
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from pydantic import Field, model_validator
from typing_extensions import Self

from langchain_compat_core._support.io import ASYNC, IO, SYNC, run_sync
from langchain_compat_core._support.old_api.older_values import search_options
from langchain_compat_core._support.old_api.signatures import overrides, overrides_only_sync
from langchain_compat_core.documents.base import Document
from langchain_compat_core.embeddings.embeddings import Embeddings
from langchain_compat_core.retrievers import BaseRetriever, LangSmithRetrieverParams

if TYPE_CHECKING:
    from langchain_compat_core.callbacks.manager import (
        AsyncCallbackManagerForRetrieverRun,
        CallbackManagerForRetrieverRun,
    )

VST = TypeVar("VST", bound="VectorStore")
_Scored = list[tuple[Document, float]]
_Metadatas = list[dict[str, Any]] | None

_SEARCH_METHODS = {
    "similarity": "similarity_search",
    "similarity_score_threshold": "similarity_search_with_relevance_scores",
    "mmr": "max_marginal_relevance_search",
}


class VectorStore(ABC):
    """Finds documents by meaning.

    A subclass writes `from_texts`, `similarity_search`, and either `add_texts` or `add_documents`. Each async method
    runs its sync method in a thread unless it is overridden.
    """

    @classmethod
    @abstractmethod
    def from_texts(
        cls: type[VST],
        texts: list[str],
        embedding: Embeddings,
        metadatas: _Metadatas = None,
        *,
        ids: list[str] | None = None,
        **kwargs: Any,
    ) -> VST:
        """Make a store that holds these texts."""

    @classmethod
    async def afrom_texts(
        cls,
        texts: list[str],
        embedding: Embeddings,
        metadatas: _Metadatas = None,
        *,
        ids: list[str] | None = None,
        **kwargs: Any,
    ) -> Self:
        return await ASYNC.blocking(cls.from_texts, texts, embedding, metadatas, **_with_ids(ids, kwargs))

    @classmethod
    def from_documents(cls, documents: list[Document], embedding: Embeddings, **kwargs: Any) -> Self:
        texts, metadatas, options = _as_texts(documents, kwargs)
        return cls.from_texts(texts, embedding, metadatas=metadatas, **options)

    @classmethod
    async def afrom_documents(cls, documents: list[Document], embedding: Embeddings, **kwargs: Any) -> Self:
        texts, metadatas, options = _as_texts(documents, kwargs)
        return await cls.afrom_texts(texts, embedding, metadatas=metadatas, **options)

    @property
    def embeddings(self) -> Embeddings | None:
        """The model that embeds queries, if the store tells."""
        return None

    def as_retriever(self, **kwargs: Any) -> VectorStoreRetriever:
        """Search this store as a Runnable. The usual options are `search_type` and `search_kwargs`."""
        return VectorStoreRetriever(
            vectorstore=self, **{**kwargs, "tags": kwargs.get("tags") or self._get_retriever_tags()}
        )

    def _get_retriever_tags(self) -> list[str]:
        return [type(part).__name__ for part in (self, self.embeddings) if part is not None]

    # Writing

    def add_texts(
        self, texts: Iterable[str], metadatas: _Metadatas = None, *, ids: list[str] | None = None, **kwargs: Any
    ) -> list[str]:
        """Embed and keep texts, and return their ids."""
        if not overrides(self, VectorStore, "add_documents"):
            raise _unwritten(self, "add_texts")
        return self.add_documents(_as_documents(texts, metadatas, ids), **_with_ids(ids, kwargs))

    async def aadd_texts(
        self, texts: Iterable[str], metadatas: _Metadatas = None, *, ids: list[str] | None = None, **kwargs: Any
    ) -> list[str]:
        if overrides(self, VectorStore, "aadd_documents"):
            return await self.aadd_documents(_as_documents(texts, metadatas, ids), **_with_ids(ids, kwargs))
        return await ASYNC.blocking(self.add_texts, texts, metadatas, **_with_ids(ids, kwargs))

    def add_documents(self, documents: list[Document], **kwargs: Any) -> list[str]:
        """Embed and keep documents, and return their ids."""
        if not overrides(self, VectorStore, "add_texts"):
            raise _unwritten(self, "add_documents")
        texts, metadatas, options = _as_texts(documents, kwargs)
        return self.add_texts(texts, metadatas, **options)

    async def aadd_documents(self, documents: list[Document], **kwargs: Any) -> list[str]:
        if not overrides(self, VectorStore, "aadd_texts"):
            return await ASYNC.blocking(self.add_documents, documents, **kwargs)
        texts, metadatas, options = _as_texts(documents, kwargs)
        return await self.aadd_texts(texts, metadatas, **options)

    def delete(self, ids: list[str] | None = None, **kwargs: Any) -> bool | None:
        """Remove documents. `False` means that it failed."""
        raise NotImplementedError("delete method must be implemented by subclass.")

    async def adelete(self, ids: list[str] | None = None, **kwargs: Any) -> bool | None:
        return await ASYNC.blocking(self.delete, ids, **kwargs)

    # Reading

    def get_by_ids(self, ids: Sequence[str], /) -> list[Document]:
        """Return those of the documents that exist."""
        raise NotImplementedError(f"{type(self).__name__} does not yet support get_by_ids.")

    async def aget_by_ids(self, ids: Sequence[str], /) -> list[Document]:
        return await ASYNC.blocking(self.get_by_ids, ids)

    def search(self, query: str, search_type: str, **kwargs: Any) -> list[Document]:
        """Search by `similarity`, `similarity_score_threshold` or `mmr`."""
        return run_sync(_search(SYNC, self, query, search_type, kwargs))

    async def asearch(self, query: str, search_type: str, **kwargs: Any) -> list[Document]:
        return await _search(ASYNC, self, query, search_type, kwargs)

    @abstractmethod
    def similarity_search(self, query: str, k: int = 4, **kwargs: Any) -> list[Document]:
        """Return the `k` closest documents."""

    async def asimilarity_search(self, query: str, k: int = 4, **kwargs: Any) -> list[Document]:
        return await ASYNC.blocking(self.similarity_search, query, k=k, **kwargs)

    def similarity_search_by_vector(self, embedding: list[float], k: int = 4, **kwargs: Any) -> list[Document]:
        raise _unwritten(self, "similarity_search_by_vector")

    async def asimilarity_search_by_vector(self, embedding: list[float], k: int = 4, **kwargs: Any) -> list[Document]:
        return await ASYNC.blocking(self.similarity_search_by_vector, embedding, k=k, **kwargs)

    def max_marginal_relevance_search(
        self, query: str, k: int = 4, fetch_k: int = 20, lambda_mult: float = 0.5, **kwargs: Any
    ) -> list[Document]:
        """Pick `k` varied documents from the `fetch_k` closest."""
        raise _unwritten(self, "max_marginal_relevance_search")

    async def amax_marginal_relevance_search(
        self, query: str, k: int = 4, fetch_k: int = 20, lambda_mult: float = 0.5, **kwargs: Any
    ) -> list[Document]:
        search = self.max_marginal_relevance_search
        return await ASYNC.blocking(search, query, k=k, fetch_k=fetch_k, lambda_mult=lambda_mult, **kwargs)

    def max_marginal_relevance_search_by_vector(
        self, embedding: list[float], k: int = 4, fetch_k: int = 20, lambda_mult: float = 0.5, **kwargs: Any
    ) -> list[Document]:
        raise _unwritten(self, "max_marginal_relevance_search_by_vector")

    async def amax_marginal_relevance_search_by_vector(
        self, embedding: list[float], k: int = 4, fetch_k: int = 20, lambda_mult: float = 0.5, **kwargs: Any
    ) -> list[Document]:
        search = self.max_marginal_relevance_search_by_vector
        return await ASYNC.blocking(search, embedding, k=k, fetch_k=fetch_k, lambda_mult=lambda_mult, **kwargs)

    # Scores

    def similarity_search_with_score(self, *args: Any, **kwargs: Any) -> _Scored:
        """Return the closest documents, with scores on the store's own scale."""
        raise _unwritten(self, "similarity_search_with_score")

    async def asimilarity_search_with_score(self, *args: Any, **kwargs: Any) -> _Scored:
        return await ASYNC.blocking(self.similarity_search_with_score, *args, **kwargs)

    def similarity_search_with_relevance_scores(self, query: str, k: int = 4, **kwargs: Any) -> _Scored:
        """Return the closest documents with scores from 0 to 1, leaving out any below `score_threshold`."""
        threshold = kwargs.pop("score_threshold", None)
        return _relevant(self._similarity_search_with_relevance_scores(query, k=k, **kwargs), threshold)

    async def asimilarity_search_with_relevance_scores(self, query: str, k: int = 4, **kwargs: Any) -> _Scored:
        # In 0.0.240 the async scores came from the sync method, so stores of that time overrode only that.
        if overrides_only_sync(self, VectorStore, "similarity_search_with_relevance_scores"):
            return await ASYNC.blocking(self.similarity_search_with_relevance_scores, query, k=k, **kwargs)
        threshold = kwargs.pop("score_threshold", None)
        return _relevant(await self._asimilarity_search_with_relevance_scores(query, k=k, **kwargs), threshold)

    def _similarity_search_with_relevance_scores(self, query: str, k: int = 4, **kwargs: Any) -> _Scored:
        scale = self._select_relevance_score_fn()
        return [(document, scale(score)) for document, score in self.similarity_search_with_score(query, k, **kwargs)]

    async def _asimilarity_search_with_relevance_scores(self, query: str, k: int = 4, **kwargs: Any) -> _Scored:
        if overrides_only_sync(self, VectorStore, "_similarity_search_with_relevance_scores"):
            return await ASYNC.blocking(self._similarity_search_with_relevance_scores, query, k=k, **kwargs)
        scale = self._select_relevance_score_fn()
        found = await self.asimilarity_search_with_score(query, k, **kwargs)
        return [(document, scale(score)) for document, score in found]

    def _select_relevance_score_fn(self) -> Callable[[float], float]:
        """Return the function that turns the store's own scores into ones from 0 to 1."""
        raise _unwritten(self, "_select_relevance_score_fn")

    @staticmethod
    def _euclidean_relevance_score_fn(distance: float) -> float:
        return 1.0 - distance / math.sqrt(2)

    @staticmethod
    def _cosine_relevance_score_fn(distance: float) -> float:
        return 1.0 - distance

    @staticmethod
    def _max_inner_product_relevance_score_fn(distance: float) -> float:
        return 1.0 - distance if distance > 0 else -distance


class VectorStoreRetriever(BaseRetriever):
    """Searches a vector store. Options given to a call take the place of those in `search_kwargs`."""

    vectorstore: VectorStore
    search_type: str = "similarity"
    search_kwargs: dict[str, Any] = Field(default_factory=dict)
    allowed_search_types: ClassVar[Collection[str]] = tuple(_SEARCH_METHODS)

    @model_validator(mode="before")
    @classmethod
    def validate_search_type(cls, values: dict[str, Any]) -> Any:
        if not isinstance(values, dict):
            return values
        kind = values.get("search_type", "similarity")
        if kind not in cls.allowed_search_types:
            raise ValueError(f"search_type of {kind} not allowed. Valid values are: {cls.allowed_search_types}")
        threshold = (values.get("search_kwargs") or {}).get("score_threshold")
        if kind == "similarity_score_threshold" and not isinstance(threshold, float):
            raise ValueError("`score_threshold` is not specified with a float value(0~1) in `search_kwargs`.")
        return values

    def add_documents(self, documents: list[Document], **kwargs: Any) -> list[str]:
        return self.vectorstore.add_documents(documents, **kwargs)

    async def aadd_documents(self, documents: list[Document], **kwargs: Any) -> list[str]:
        return await self.vectorstore.aadd_documents(documents, **kwargs)

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun, **kwargs: Any
    ) -> list[Document]:
        return run_sync(
            _search(SYNC, self.vectorstore, query, self.search_type, self.search_kwargs | search_options(kwargs))
        )

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: AsyncCallbackManagerForRetrieverRun, **kwargs: Any
    ) -> list[Document]:
        return await _search(
            ASYNC, self.vectorstore, query, self.search_type, self.search_kwargs | search_options(kwargs)
        )

    def _get_ls_params(self, **kwargs: Any) -> LangSmithRetrieverParams:
        params = super()._get_ls_params(**kwargs)
        params["ls_vector_store_provider"] = type(self.vectorstore).__name__
        model = self.vectorstore.embeddings
        if model is not None or isinstance(model := getattr(self.vectorstore, "embedding", None), Embeddings):
            params["ls_embedding_provider"] = type(model).__name__
        return params


async def _search(io: IO, store: VectorStore, query: str, kind: str, options: dict[str, Any]) -> list[Document]:
    if kind not in _SEARCH_METHODS:
        raise ValueError(
            f"search_type of {kind} not allowed. "
            "Expected search_type to be 'similarity', 'similarity_score_threshold' or 'mmr'."
        )
    found: list[Any] = await io.call(store, _SEARCH_METHODS[kind], query, **options)
    return [document for document, _ in found] if kind == "similarity_score_threshold" else found


def _relevant(found: _Scored, threshold: float | None) -> _Scored:
    if not all(0 <= score <= 1 for _, score in found):
        warnings.warn(f"Relevance scores must be between 0 and 1, got {found}", stacklevel=3)
    if threshold is None:
        return found
    if not (kept := [pair for pair in found if pair[1] >= threshold]):
        import logging

        message = "No relevant docs were retrieved using the relevance score threshold %s"
        logging.getLogger(__name__).warning(message, threshold)
    return kept


def _as_documents(texts: Iterable[str], metadatas: _Metadatas, ids: list[str] | None) -> list[Document]:
    texts = list(texts)
    for name, column in (("metadatas", metadatas), ("ids", ids)):
        if column and len(column) != len(texts):
            raise ValueError(
                f"The number of {name} must match the number of texts. Got {len(column)} {name} and {len(texts)} texts."
            )
    rows = zip(texts, metadatas or repeat({}), ids or repeat(None), strict=False)
    return [Document(text, metadata=metadata, id=key) for text, metadata, key in rows]


def _as_texts(documents: Iterable[Document], options: dict[str, Any]) -> tuple[list[str], _Metadatas, dict[str, Any]]:
    documents = list(documents)
    # Old programs pass their own objects, and documents unpickled from before there were ids.
    ids = [getattr(document, "id", None) for document in documents]
    texts, metadatas = [each.page_content for each in documents], [each.metadata for each in documents]
    return texts, metadatas, {"ids": ids, **options} if any(ids) else options


def _with_ids(ids: list[str] | None, options: dict[str, Any]) -> dict[str, Any]:
    return options if ids is None else {**options, "ids": ids}


def _unwritten(store: VectorStore, method: str) -> NotImplementedError:
    return NotImplementedError(f"`{method}` has not been implemented for {type(store).__name__}")
