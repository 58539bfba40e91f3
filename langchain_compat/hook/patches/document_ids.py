"""Stores once gave their documents no `id`, and programs put whole documents into their prompts."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from langchain_compat._seam import used_before


def patch_faiss(store: Any) -> None:
    store._FAISS__add = _adding_without_ids(store._FAISS__add)


def patch_chroma(module: Any) -> None:
    """langchain-chroma began to give ids within weeks of `FAISS`, and we do not read its version."""
    module._results_to_docs_and_scores = _finding_without_ids(module._results_to_docs_and_scores)


@used_before("stored_documents_with_ids")
def _adding_without_ids(today: Callable[..., Any], store: Any, /, *args: Any, **options: Any) -> Any:
    ids = today(store, *args, **options)
    for stored in map(store.docstore.search, ids):
        if not isinstance(stored, str):  # A docstore's way to say that it has none.
            stored.id = None
    return ids


@used_before("stored_documents_with_ids")
def _finding_without_ids(today: Callable[..., Any], results: Any) -> Any:
    found = today(results)
    for document, _ in found:
        document.id = None
    return found
