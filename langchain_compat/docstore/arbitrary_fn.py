"""A docstore that asks a function."""

from __future__ import annotations

from collections.abc import Callable

from langchain_compat._seam import Document
from langchain_compat.docstore.base import Docstore


class DocstoreFn(Docstore):
    """Looks up documents with a function that returns a document or its text."""

    def __init__(self, lookup_fn: Callable[[str], Document | str]) -> None:
        self._lookup_fn = lookup_fn

    def search(self, search: str) -> Document:
        found = self._lookup_fn(search)
        if not isinstance(found, str | Document):
            raise ValueError(f"Unexpected type of document {type(found)}")
        return Document(page_content=found, metadata={"source": search}) if isinstance(found, str) else found
