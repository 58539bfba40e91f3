"""Marking a message as sent by the program, not typed by the user."""

from __future__ import annotations

from typing import Any, TypeVar

from typing_extensions import NotRequired, TypedDict

from langchain_compat_core.messages.base import BaseMessage

_Message = TypeVar("_Message", bound=BaseMessage)


class NotificationMetadata(TypedDict):
    """What sent a message, and any details that it attached."""

    source: str
    data: NotRequired[dict[str, Any]]


def add_notification_metadata(message: _Message, *, source: str, data: dict[str, Any] | None = None) -> _Message:
    """Return a copy of a message that names its source."""
    extras = {**message.additional_kwargs, "lc_source": source, "lc_data": dict(data or {})}
    if data is None:
        del extras["lc_data"]
    return message.model_copy(update={"additional_kwargs": extras})


def get_notification_metadata(message: BaseMessage) -> NotificationMetadata | None:
    match message.additional_kwargs:
        case {"lc_source": str(source), "lc_data": dict(data)}:
            return {"source": source, "data": dict(data)}
        case {"lc_source": str(source)}:
            return {"source": source}
    return None
