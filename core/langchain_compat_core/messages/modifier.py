"""Messages that change a history and are not part of it."""

from __future__ import annotations

from typing import Any, Literal

from langchain_compat_core.messages.base import BaseMessage


class RemoveMessage(BaseMessage):
    """Asks for the message with this id to be deleted."""

    type: Literal["remove"] = "remove"

    def __init__(self, id: str, **kwargs: Any) -> None:
        if kwargs.pop("content", None):
            raise ValueError("RemoveMessage does not support 'content' field.")
        super().__init__("", id=id, **kwargs)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RemoveMessage) and self.id == other.id and super().__eq__(other)
