"""A document index in a dict."""

from __future__ import annotations

import heapq
import uuid
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pydantic import Field

from langchain_compat_core.documents.base import Document
from langchain_compat_core.indexing.base import DeleteResponse, DocumentIndex, UpsertResponse

if TYPE_CHECKING:
    from langchain_compat_core.callbacks.manager import CallbackManagerForRetrieverRun


class InMemoryDocumentIndex(DocumentIndex):
    """Ranks documents by how often they hold the query."""

    store: dict[str, Document] = Field(default_factory=dict)
    top_k: int = 4

    def upsert(self, items: Sequence[Document], /, **kwargs: Any) -> UpsertResponse:
        keys = [str(uuid.uuid4()) if item.id is None else item.id for item in items]
        for key, item in zip(keys, items, strict=True):
            self.store[key] = item.model_copy(update={"id": key})
        return {"succeeded": keys, "failed": []}

    def delete(self, ids: list[str] | None = None, **kwargs: Any) -> DeleteResponse:
        if ids is None:
            raise ValueError("IDs must be provided for deletion")
        gone = [key for key in ids if self.store.pop(key, None) is not None]
        return {"succeeded": gone, "num_deleted": len(gone), "num_failed": 0, "failed": []}

    def get(self, ids: Sequence[str], /, **kwargs: Any) -> list[Document]:
        return [self.store[key] for key in ids if key in self.store]

    def _get_relevant_documents(self, query: str, *, run_manager: CallbackManagerForRetrieverRun) -> list[Document]:
        best = heapq.nlargest(self.top_k, self.store.values(), key=lambda document: document.page_content.count(query))
        return [document.model_copy() for document in best]
