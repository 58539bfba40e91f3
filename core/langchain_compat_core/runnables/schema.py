"""What `astream_events` yields."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

from typing_extensions import NotRequired, TypedDict


class EventData(TypedDict, total=False):
    """A run that streams its input knows it only at its end."""

    input: Any
    chunk: Any
    output: Any
    error: BaseException
    tool_call_id: str | None


class BaseStreamEvent(TypedDict):
    event: str
    """`on_<type>_<start|stream|end|error>`, or `on_custom_event`."""
    run_id: str
    tags: NotRequired[list[str]]
    metadata: NotRequired[dict[str, Any]]
    parent_ids: Sequence[str]
    """From the outermost run inwards."""


class StandardStreamEvent(BaseStreamEvent):
    name: str
    data: EventData


class CustomStreamEvent(BaseStreamEvent):
    event: Literal["on_custom_event"]  # type: ignore[misc]
    name: str
    data: Any


StreamEvent: TypeAlias = StandardStreamEvent | CustomStreamEvent
