"""Metadata that any store can hold."""

from __future__ import annotations

from langchain_compat._seam import Document


def filter_complex_metadata(
    documents: list[Document], *, allowed_types: tuple[type, ...] = (str, bool, int, float)
) -> list[Document]:
    """Remove metadata of other types from the documents themselves, and return them."""
    documents = list(documents)
    for document in documents:
        document.metadata = {key: value for key, value in document.metadata.items() if isinstance(value, allowed_types)}
    return documents
