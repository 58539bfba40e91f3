"""Messages with a role of the caller's choice."""

from __future__ import annotations

from typing import ClassVar, Literal

from langchain_compat_core.messages.base import BaseMessage, BaseMessageChunk


class ChatMessage(BaseMessage):
    """A message from any named speaker."""

    role: str
    type: Literal["chat"] = "chat"


class ChatMessageChunk(ChatMessage, BaseMessageChunk):
    """A piece of a `ChatMessage`."""

    type: Literal["ChatMessageChunk"] = "ChatMessageChunk"  # type: ignore[assignment]

    _shared_field: ClassVar[tuple[str, str]] = ("role", "roles")
