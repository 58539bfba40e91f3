"""Human messages."""

from __future__ import annotations

from typing import Literal

from langchain_compat_core.messages.base import (
    TEXT_ONLY_FIELDS,
    BaseMessage,
    BaseMessageChunk,
    ExampleFlag,
    text_only_fields,
)


class HumanMessage(BaseMessage, ExampleFlag):
    """What the user says."""

    type: Literal["human"] = "human"


class HumanMessageChunk(HumanMessage, BaseMessageChunk):
    """A piece of a `HumanMessage`."""

    type: Literal["HumanMessageChunk"] = "HumanMessageChunk"  # type: ignore[assignment]


TEXT_ONLY_FIELDS[HumanMessage] = text_only_fields("human")
