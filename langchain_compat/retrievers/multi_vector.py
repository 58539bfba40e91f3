"""Finding a document by the vectors of its parts or summaries."""

from __future__ import annotations

from enum import Enum
from typing import Any

from pydantic import Field, InstanceOf, model_validator

from langchain_compat._seam import IO, BaseStore, Document, VectorStore
from langchain_compat.retrievers.composed import ComposedRetriever
from langchain_compat.storage.encoder_backed import create_kv_docstore


class SearchType(str, Enum):
    """The ways to search a vector store."""

    similarity = "similarity"
    similarity_score_threshold = "similarity_score_threshold"
    mmr = "mmr"


class MultiVectorRetriever(ComposedRetriever):
    """Searches the vector store, and returns the documents in `docstore` that the hits name under `id_key`."""

    vectorstore: VectorStore
    byte_store: InstanceOf[BaseStore[str, bytes]] | None = None
    docstore: InstanceOf[BaseStore[str, Document]]
    id_key: str = "doc_id"
    search_kwargs: dict[str, Any] = Field(default_factory=dict)
    search_type: SearchType = SearchType.similarity

    @model_validator(mode="before")
    @classmethod
    def _keep_documents_in_byte_store(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        if values.get("byte_store") is not None:
            return {**values, "docstore": create_kv_docstore(values["byte_store"])}
        if values.get("docstore") is None:
            raise ValueError("You must pass a `byte_store` parameter, or a `docstore`.")
        return values

    async def _retrieve(self, io: IO, query: str, run_manager: Any, options: dict[str, Any]) -> list[Document]:
        kind = SearchType(self.search_type).value
        # Some stores have a `search` of their own that means something else, so take the base class's.
        hits = await io.call(VectorStore, "search", self.vectorstore, query, kind, **self.search_kwargs)
        ids = dict.fromkeys(hit.metadata[self.id_key] for hit in hits if self.id_key in hit.metadata)
        return [document for document in await io.call(self.docstore, "mget", list(ids)) if document is not None]
