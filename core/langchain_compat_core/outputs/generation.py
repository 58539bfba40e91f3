"""One completion from a text model."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

from langchain_compat_core.load.serializable import Serializable
from langchain_compat_core.utils._merge import merge_dicts


class Generation(Serializable):
    """A completion, with what the provider said about it, such as why it ended."""

    text: str
    generation_info: dict[str, Any] | None = None
    type: Literal["Generation"] = "Generation"

    @classmethod
    def is_lc_serializable(cls) -> bool:
        return True

    @classmethod
    def get_lc_namespace(cls) -> list[str]:
        return ["langchain", "schema", "output"]


class GenerationChunk(Generation):
    """A piece of a streamed completion."""

    def __add__(self, other: GenerationChunk) -> GenerationChunk:
        if not isinstance(other, GenerationChunk):
            raise TypeError(f"unsupported operand type(s) for +: '{type(self)}' and '{type(other)}'")
        return _joined((self, other))


def merged_generation_info(chunks: Sequence[Generation]) -> dict[str, Any] | None:
    infos = [chunk.generation_info for chunk in chunks if chunk.generation_info]
    return merge_dicts(*infos) if infos else None


def _joined(chunks: Sequence[GenerationChunk]) -> GenerationChunk:
    text = "".join([chunk.text for chunk in chunks])
    return GenerationChunk(text=text, generation_info=merged_generation_info(chunks))


def merge_generation_chunks(chunks: list[GenerationChunk]) -> GenerationChunk | None:
    """Add up a stream's chunks in linear time, or return `None` if there were none."""
    return _joined(chunks) if len(chunks) > 1 else next(iter(chunks), None)
