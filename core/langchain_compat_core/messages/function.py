"""The results of OpenAI's older function calls."""

from __future__ import annotations

from typing import ClassVar, Literal

from langchain_compat_core.messages.base import BaseMessage, BaseMessageChunk


class FunctionMessage(BaseMessage):
    """What the function called `name` returned."""

    name: str
    type: Literal["function"] = "function"


class FunctionMessageChunk(FunctionMessage, BaseMessageChunk):
    """A piece of a `FunctionMessage`."""

    type: Literal["FunctionMessageChunk"] = "FunctionMessageChunk"  # type: ignore[assignment]

    _shared_field: ClassVar[tuple[str, str]] = ("name", "names")
