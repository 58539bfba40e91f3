"""What old programs give to Chroma, and call on it."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import wraps
from typing import Any

# langchain-chroma has put new arguments after `persist_directory`. These are the old ones that followed it.
_AFTER_DIRECTORY = {
    "__init__": (4, "client_settings collection_metadata client relevance_score_fn"),
    "from_documents": (6, "client_settings client collection_metadata"),
    "from_texts": (7, "client_settings client collection_metadata"),
}


def patch_store(store: Any) -> None:
    # Most old programs call this. Chroma now saves as it goes, so langchain-chroma dropped the method.
    store.persist = lambda _: None
    for name, (position, keywords) in _AFTER_DIRECTORY.items():
        own = vars(store)[name]
        method = _in_old_order(getattr(own, "__func__", own), position, keywords.split())
        setattr(store, name, classmethod(method) if isinstance(own, classmethod) else method)
    patch_search(store)


def patch_search(store: Any) -> None:
    """Programs copied from Pinecone's tutorials pass `include_metadata`, which the early class ignored."""
    own = store.similarity_search_with_score

    @wraps(own)
    def search(*args: Any, include_metadata: object = None, **options: Any) -> Any:
        return own(*args, **options)

    store.similarity_search_with_score = search


def _in_old_order(own: Callable[..., Any], position: int, keywords: list[str]) -> Callable[..., Any]:
    @wraps(own)
    def method(*args: Any, **options: Any) -> Any:
        if len(args) > position and not isinstance(args[position], str):  # Today, a host stands there.
            return own(*args[:position], **dict(zip(keywords, args[position:], strict=False)), **options)
        return own(*args, **options)

    return method


def patch_settings(settings: Any) -> None:
    """Take the names of Chroma's engines before 0.4, as in `Settings(chroma_db_impl="duckdb+parquet")`."""
    own = settings.__init__

    @wraps(own)
    def __init__(self: Any, /, **values: Any) -> None:
        if values.pop("chroma_db_impl", None) == "duckdb+parquet":
            values = {"is_persistent": True, "persist_directory": ".chroma", **values}
        if values.get("chroma_api_impl") == "local":
            del values["chroma_api_impl"]
        elif values.get("chroma_api_impl") == "rest":
            values["chroma_api_impl"] = "chromadb.api.fastapi.FastAPI"
        own(self, **values)

    settings.__init__ = __init__


def refuse_old_folders(system: Any) -> None:
    """Today's Chroma would start an empty store beside the old one, and every search would find nothing."""
    own = system.__init__

    @wraps(own)
    def __init__(self: Any, settings: Any) -> None:
        folder = settings.persist_directory
        names = os.listdir(folder) if settings.is_persistent and os.path.isdir(folder) else ()
        if "chroma-embeddings.parquet" in names and "chroma.sqlite3" not in names:
            raise ValueError(
                f"{folder} was saved by Chroma before 0.4, and today's cannot read it. "
                "Convert it with chroma-migrate, or index your documents again in another folder."
            )
        own(self, settings)

    system.__init__ = __init__
