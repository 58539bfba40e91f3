"""A docstore in a dict."""

from __future__ import annotations

from typing import Any

from langchain_compat._seam import Document
from langchain_compat.docstore.base import AddableMixin, Docstore


class InMemoryDocstore(Docstore, AddableMixin):
    """Keeps documents in `_dict`, which programs read and saved FAISS indexes hold."""

    def __init__(self, _dict: dict[str, Document] | None = None) -> None:
        self._dict = dict(_dict or {})

    def search(self, search: str) -> str | Document:
        return self._dict.get(search, f"ID {search} not found.")

    def add(self, texts: dict[str, Document]) -> None:
        if taken := {key for key in texts if key in self._dict}:
            raise ValueError(f"Tried to add ids that already exist: {taken}")
        self._dict.update(texts)

    def delete(self, ids: list[Any]) -> None:
        if not any(key in self._dict for key in ids):
            raise ValueError(f"Tried to delete ids that does not  exist: {ids}")
        for key in ids:
            self._dict.pop(key, None)
