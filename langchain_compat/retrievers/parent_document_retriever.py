"""Searching small chunks, and returning the larger ones that they came from."""

from __future__ import annotations

import uuid
from collections.abc import Sequence
from typing import Any

from langchain_compat._seam import ASYNC, IO, SYNC, Document, run_sync
from langchain_compat.retrievers.multi_vector import MultiVectorRetriever
from langchain_compat.text_splitter.protocol import AnySplitter


class ParentDocumentRetriever(MultiVectorRetriever):
    """The parents are whole documents, or their chunks if there is a `parent_splitter`."""

    child_splitter: AnySplitter
    parent_splitter: AnySplitter | None = None
    child_metadata_fields: Sequence[str] | None = None

    def add_documents(
        self, documents: list[Document], ids: list[str] | None = None, add_to_docstore: bool = True, **kwargs: Any
    ) -> None:
        """Split and store documents. `ids` are those of the parents."""
        run_sync(self._add(SYNC, documents, ids, add_to_docstore, kwargs))

    async def aadd_documents(
        self, documents: list[Document], ids: list[str] | None = None, add_to_docstore: bool = True, **kwargs: Any
    ) -> None:
        await self._add(ASYNC, documents, ids, add_to_docstore, kwargs)

    async def _add(
        self, io: IO, documents: list[Document], ids: list[str] | None, keep_parents: bool, options: dict[str, Any]
    ) -> None:
        children, parents = self._split_docs_for_adding(documents, ids, add_to_docstore=keep_parents)
        await io.call(self.vectorstore, "add_documents", children, **options)
        if keep_parents:
            await io.call(self.docstore, "mset", parents)

    def _split_docs_for_adding(
        self, documents: list[Document], ids: list[str] | None = None, add_to_docstore: bool = True
    ) -> tuple[list[Document], list[tuple[str, Document]]]:
        wholes = list(documents) if self.parent_splitter is None else self.parent_splitter.split_documents(documents)
        if ids is None and not add_to_docstore:
            raise ValueError("If ids are not passed in, `add_to_docstore` MUST be True")
        if ids is not None and len(ids) != len(wholes):
            raise ValueError(f"Got uneven list of documents and ids: {len(wholes)} parents and {len(ids)} ids.")
        parents = list(zip(ids or [str(uuid.uuid4()) for _ in wholes], wholes, strict=True))
        children = []
        for key, parent in parents:
            for child in self.child_splitter.split_documents([parent]):
                fields = child.metadata if self.child_metadata_fields is None else self.child_metadata_fields
                child.metadata = {**{field: child.metadata[field] for field in fields}, self.id_key: key}
                children.append(child)
        return children, parents
