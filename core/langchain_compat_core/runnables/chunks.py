"""Putting the pieces of a stream back together."""

from __future__ import annotations

from collections.abc import AsyncIterable, Iterable, Sequence
from typing import Any


class AddableDict(dict[str, Any]):
    """A piece of a streamed dict. Adding two adds up the values of their common keys."""

    def __add__(self, other: dict[str, Any]) -> AddableDict:
        return _join_dicts([self, other])

    def __radd__(self, other: dict[str, Any]) -> AddableDict:
        return _join_dicts([other, self])


def join_chunks(chunks: Sequence[Any]) -> Any:
    """Add chunks up in linear time. One that cannot be added replaces all before it, as partial JSON does."""
    if len(chunks) < 2:
        return chunks[0] if chunks else None
    first = chunks[0]
    if all(isinstance(chunk, str) for chunk in chunks):
        return "".join(chunks)
    if all(type(chunk) is bytes for chunk in chunks):
        return b"".join(chunks)
    if all(type(chunk) is list for chunk in chunks):
        return [item for chunk in chunks for item in chunk]
    if all(isinstance(chunk, AddableDict) for chunk in chunks):
        return _join_dicts(chunks)
    if type(first).__name__.endswith(("MessageChunk", "GenerationChunk")):
        try:
            return first + list(chunks[1:])  # These add a whole list in one pass.
        except TypeError:
            pass
    total = first
    for chunk in chunks[1:]:
        try:
            total = total + chunk
        except TypeError:
            total = chunk
    return total


def _join_dicts(chunks: Sequence[dict[str, Any]]) -> AddableDict:
    pieces: dict[str, list[Any]] = {}
    for chunk in chunks:
        for key, value in chunk.items():
            found = pieces.setdefault(key, [])
            if value is not None:
                found.append(value)
    return AddableDict({key: join_chunks(values) for key, values in pieces.items()})


def add(addables: Iterable[Any]) -> Any:
    return join_chunks(list(addables))


async def aadd(addables: AsyncIterable[Any]) -> Any:
    return join_chunks([chunk async for chunk in addables])
