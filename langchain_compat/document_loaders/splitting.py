"""The base of our own loaders."""

from __future__ import annotations

from typing import Any

from langchain_compat._seam import BaseLoader, Document


class SplittingLoader(BaseLoader):
    """A loader that brings its default splitter, for which the real core needs another package."""

    def load_and_split(self, text_splitter: Any = None) -> list[Document]:
        from langchain_compat.text_splitter.character import RecursiveCharacterTextSplitter

        return super().load_and_split(RecursiveCharacterTextSplitter() if text_splitter is None else text_splitter)
