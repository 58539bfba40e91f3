"""Places that keep documents by id. No old path leads here directly, so an installed langchain-community's can win."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from langchain_compat._seam import Document


class Docstore(ABC):
    """Looks up documents."""

    @abstractmethod
    def search(self, search: str) -> str | Document:
        """Return the document, or a text that says why there is none."""

    def delete(self, ids: list[Any]) -> None:
        raise NotImplementedError(f"{type(self).__name__} cannot delete documents.")


class AddableMixin(ABC):
    """Marks a docstore that takes new documents."""

    @abstractmethod
    def add(self, texts: dict[str, Document]) -> None:
        """Keep documents under their ids."""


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


class DocstoreFn(Docstore):
    """Looks up documents with a function that returns a document or its text."""

    def __init__(self, lookup_fn: Callable[[str], Document | str]) -> None:
        self._lookup_fn = lookup_fn

    def search(self, search: str) -> Document:
        found = self._lookup_fn(search)
        if not isinstance(found, str | Document):
            raise ValueError(f"Unexpected type of document {type(found)}")
        return Document(page_content=found, metadata={"source": search}) if isinstance(found, str) else found
