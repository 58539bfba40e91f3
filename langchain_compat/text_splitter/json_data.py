"""Splitting nested data into smaller objects that keep each value's path."""

from __future__ import annotations

import json
from typing import Any

from langchain_compat._seam import Document
from langchain_compat.text_splitter.base import copy_metadata, pair_with_metadata


class RecursiveJsonSplitter:
    """Splits an object so that each chunk, written as JSON, has about `min_chunk_size` to `max_chunk_size` characters.

    A list is never split, unless `convert_lists` first turns it into an object keyed by position.
    """

    def __init__(self, max_chunk_size: int = 2000, min_chunk_size: int | None = None) -> None:
        self.max_chunk_size = max_chunk_size
        self.min_chunk_size = max(max_chunk_size - 200, 50) if min_chunk_size is None else min_chunk_size

    def split_json(self, json_data: dict[str, Any], convert_lists: bool = False) -> list[dict[str, Any]]:
        data = _lists_as_objects(json_data) if convert_lists else json_data
        if not isinstance(data, dict):
            raise TypeError(f"json_data must be a dict, or a list with convert_lists=True; got {type(data).__name__}.")
        chunks = [_Chunk()]
        self._distribute(data, (), chunks)
        return [chunk.data for chunk in chunks if chunk.data]

    def split_text(
        self, json_data: dict[str, Any], convert_lists: bool = False, ensure_ascii: bool = True
    ) -> list[str]:
        return [json.dumps(chunk, ensure_ascii=ensure_ascii) for chunk in self.split_json(json_data, convert_lists)]

    def create_documents(
        self,
        texts: list[dict[str, Any]],
        convert_lists: bool = False,
        ensure_ascii: bool = True,
        metadatas: list[dict[Any, Any]] | None = None,
    ) -> list[Document]:
        return [
            Document(page_content=chunk, metadata=copy_metadata(metadata))
            for data, metadata in pair_with_metadata(texts, metadatas)
            for chunk in self.split_text(data, convert_lists, ensure_ascii)
        ]

    def _distribute(self, data: dict[str, Any], path: tuple[str, ...], chunks: list[_Chunk]) -> None:
        for key, value in data.items():
            size = _size({key: value})
            fits = size < self.max_chunk_size - chunks[-1].size
            if not fits and chunks[-1].size >= self.min_chunk_size:
                chunks.append(_Chunk())
            if not fits and isinstance(value, dict) and value:
                self._distribute(value, (*path, key), chunks)
            else:
                chunks[-1].put(path, key, value, size)


class _Chunk:
    """An object that keeps count of its size as JSON, so that it is not written out again for each value."""

    def __init__(self) -> None:
        self.data: dict[str, Any] = {}
        self.size = len("{}")

    def put(self, path: tuple[str, ...], key: str, value: Any, size: int) -> None:
        parent = self.data
        for step in path:
            if step not in parent:
                self._add(parent, step, {}, _size({step: {}}))
            parent = parent[step]
        self._add(parent, key, value, size)

    def _add(self, parent: dict[str, Any], key: str, value: Any, size_alone: int) -> None:
        self.size += size_alone - len("{}") + (len(", ") if parent else 0)
        parent[key] = value


def _size(data: Any) -> int:
    return len(json.dumps(data))


def _lists_as_objects(data: Any) -> Any:
    if isinstance(data, list):
        data = {str(place): item for place, item in enumerate(data)}
    return {key: _lists_as_objects(value) for key, value in data.items()} if isinstance(data, dict) else data
