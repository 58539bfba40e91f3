"""The interface of a model that scores pairs of texts."""

from __future__ import annotations

from abc import ABC, abstractmethod


class BaseCrossEncoder(ABC):
    """Reads two texts together, and says how well they match."""

    @abstractmethod
    def score(self, text_pairs: list[tuple[str, str]]) -> list[float]:
        """Return a score for each pair; higher is closer."""
