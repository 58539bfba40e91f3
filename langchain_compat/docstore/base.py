"""The interface of a place that keeps documents by id."""

from __future__ import annotations

from abc import ABC, abstractmethod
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
