"""Turning documents into other documents."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from langchain_compat_core._support.io import ASYNC

if TYPE_CHECKING:
    from langchain_compat_core.documents.base import Document


class BaseDocumentTransformer(ABC):
    """Splits, filters or rewrites documents."""

    @abstractmethod
    def transform_documents(self, documents: Sequence[Document], **kwargs: Any) -> Sequence[Document]:
        """Return the documents that these become."""

    async def atransform_documents(self, documents: Sequence[Document], **kwargs: Any) -> Sequence[Document]:
        return await ASYNC.blocking(self.transform_documents, documents, **kwargs)
