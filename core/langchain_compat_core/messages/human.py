"""Human messages."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from langchain_compat_core.messages.base import (
    TEXT_ONLY_FIELDS,
    BaseMessage,
    BaseMessageChunk,
    ExampleFlag,
    MessageContent,
    text_only_fields,
)


class HumanMessage(BaseMessage, ExampleFlag):
    """What the user says."""

    type: Literal["human"] = "human"

    if TYPE_CHECKING:  # Type checkers would derive a signature of keywords only from the fields.

        def __init__(self, content: MessageContent | None = None, **kwargs: Any) -> None: ...


class HumanMessageChunk(HumanMessage, BaseMessageChunk):
    """A piece of a `HumanMessage`."""

    type: Literal["HumanMessageChunk"] = "HumanMessageChunk"  # type: ignore[assignment]

    if TYPE_CHECKING:  # Type checkers would derive a signature of keywords only from the fields.

        def __init__(self, content: MessageContent | None = None, **kwargs: Any) -> None: ...


TEXT_ONLY_FIELDS[HumanMessage] = text_only_fields("human")
