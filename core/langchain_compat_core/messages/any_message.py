"""The type of a pydantic field that takes a message of any kind, or its dict."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import Discriminator, Field, Tag

from langchain_compat_core.messages.ai import AIMessage, AIMessageChunk
from langchain_compat_core.messages.chat import ChatMessage, ChatMessageChunk
from langchain_compat_core.messages.function import FunctionMessage, FunctionMessageChunk
from langchain_compat_core.messages.human import HumanMessage, HumanMessageChunk
from langchain_compat_core.messages.system import SystemMessage, SystemMessageChunk
from langchain_compat_core.messages.tool import ToolMessage, ToolMessageChunk


def _get_type(value: Any) -> Any:
    return value.get("type") if isinstance(value, dict) else getattr(value, "type", None)


AnyMessage = Annotated[
    Annotated[AIMessage, Tag("ai")]
    | Annotated[HumanMessage, Tag("human")]
    | Annotated[ChatMessage, Tag("chat")]
    | Annotated[SystemMessage, Tag("system")]
    | Annotated[FunctionMessage, Tag("function")]
    | Annotated[ToolMessage, Tag("tool")]
    | Annotated[AIMessageChunk, Tag("AIMessageChunk")]
    | Annotated[HumanMessageChunk, Tag("HumanMessageChunk")]
    | Annotated[ChatMessageChunk, Tag("ChatMessageChunk")]
    | Annotated[SystemMessageChunk, Tag("SystemMessageChunk")]
    | Annotated[FunctionMessageChunk, Tag("FunctionMessageChunk")]
    | Annotated[ToolMessageChunk, Tag("ToolMessageChunk")],
    Field(discriminator=Discriminator(_get_type)),
]
