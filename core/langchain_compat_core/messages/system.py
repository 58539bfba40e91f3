"""System messages."""

from __future__ import annotations

from typing import Literal

from langchain_compat_core.messages.base import TEXT_ONLY_FIELDS, BaseMessage, BaseMessageChunk, text_only_fields


class SystemMessage(BaseMessage):
    """Instructions that set the model's behaviour."""

    type: Literal["system"] = "system"


class SystemMessageChunk(SystemMessage, BaseMessageChunk):
    """A piece of a `SystemMessage`."""

    type: Literal["SystemMessageChunk"] = "SystemMessageChunk"  # type: ignore[assignment]


TEXT_ONLY_FIELDS[SystemMessage] = text_only_fields("system")
