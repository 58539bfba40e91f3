"""System messages."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from langchain_compat_core.messages.base import (
    TEXT_ONLY_FIELDS,
    BaseMessage,
    BaseMessageChunk,
    MessageContent,
    text_only_fields,
)


class SystemMessage(BaseMessage):
    """Instructions that set the model's behaviour."""

    type: Literal["system"] = "system"

    if TYPE_CHECKING:  # Type checkers would derive a signature of keywords only from the fields.

        def __init__(self, content: MessageContent | None = None, **kwargs: Any) -> None: ...


class SystemMessageChunk(SystemMessage, BaseMessageChunk):
    """A piece of a `SystemMessage`."""

    type: Literal["SystemMessageChunk"] = "SystemMessageChunk"  # type: ignore[assignment]

    if TYPE_CHECKING:  # Type checkers would derive a signature of keywords only from the fields.

        def __init__(self, content: MessageContent | None = None, **kwargs: Any) -> None: ...


TEXT_ONLY_FIELDS[SystemMessage] = text_only_fields("system")
