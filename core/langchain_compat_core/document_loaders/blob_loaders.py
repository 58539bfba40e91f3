"""The base of sources of raw data."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator

from langchain_compat_core.documents.base import Blob, PathLike

__all__ = ["Blob", "BlobLoader", "PathLike"]


class BlobLoader(ABC):
    """Finds raw data, and leaves the reading of it to a parser."""

    @abstractmethod
    def yield_blobs(self) -> Iterator[Blob]:
        """Give the blobs one at a time."""
