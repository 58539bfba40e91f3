"""A model's calls of tools, and the messages that answer them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Literal
from uuid import UUID

from pydantic import Field
from typing_extensions import NotRequired, TypedDict

from langchain_compat_core.messages.base import BaseMessage, BaseMessageChunk, MessageContent
from langchain_compat_core.utils._merge import merge_objects


class ToolOutputMixin:
    """Marks an object that a tool may return as it is, with no `ToolMessage` around it."""


class ToolMessage(BaseMessage, ToolOutputMixin):
    """What a tool returned. The model sees `content`; `artifact` is for the program."""

    tool_call_id: str
    type: Literal["tool"] = "tool"
    artifact: Any = None
    status: Literal["success", "error"] = "success"
    additional_kwargs: dict[Any, Any] = Field(default_factory=dict, repr=False)
    response_metadata: dict[Any, Any] = Field(default_factory=dict, repr=False)

    if TYPE_CHECKING:  # Type checkers would derive a signature of keywords only from the fields.

        def __init__(self, content: MessageContent | None = None, **kwargs: Any) -> None: ...

    @classmethod
    def coerce_args(cls, values: dict[str, Any]) -> dict[str, Any]:
        """Turn a result that is neither text nor blocks, and a UUID for an id, into text."""
        content = values["content"]
        if isinstance(content, (list, tuple)):
            values["content"] = [part if isinstance(part, (str, dict)) else str(part) for part in content]
        elif not isinstance(content, str):
            values["content"] = str(content)
        if isinstance(values.get("tool_call_id"), UUID):
            values["tool_call_id"] = str(values["tool_call_id"])
        return values

    def _validate(self, fields: dict[str, Any]) -> None:
        super()._validate(self.coerce_args(fields))


class ToolMessageChunk(ToolMessage, BaseMessageChunk):
    """A piece of a `ToolMessage`."""

    type: Literal["ToolMessageChunk"] = "ToolMessageChunk"  # type: ignore[assignment]

    _shared_field: ClassVar[tuple[str, str]] = ("tool_call_id", "names")

    def _joined_fields(self, chunks: list[Any]) -> dict[str, Any]:
        results = [chunk for chunk in chunks if isinstance(chunk, ToolMessageChunk)]
        return {
            **super()._joined_fields(chunks),
            "artifact": merge_objects(result.artifact for result in results),
            "status": "error" if any(result.status == "error" for result in results) else "success",
        }


class ToolCall(TypedDict):
    """A model's request to run a tool."""

    name: str
    args: dict[str, Any]
    id: str | None
    type: NotRequired[Literal["tool_call"]]


class ToolCallChunk(TypedDict):
    """A piece of a streamed tool call. Pieces with the same `index` belong together."""

    name: str | None
    args: str | None
    id: str | None
    index: int | None
    type: NotRequired[Literal["tool_call_chunk"]]


class InvalidToolCall(TypedDict):
    """A tool call whose arguments could not be read."""

    type: Literal["invalid_tool_call"]
    id: str | None
    name: str | None
    args: str | None
    error: str | None
    index: NotRequired[int | str]
    extras: NotRequired[dict[str, Any]]


def tool_call(*, name: str, args: dict[str, Any], id: str | None) -> ToolCall:
    return {"name": name, "args": args, "id": id, "type": "tool_call"}


def tool_call_chunk(
    *, name: str | None = None, args: str | None = None, id: str | None = None, index: int | None = None
) -> ToolCallChunk:
    return {"name": name, "args": args, "id": id, "index": index, "type": "tool_call_chunk"}


def invalid_tool_call(
    *, name: str | None = None, args: str | None = None, id: str | None = None, error: str | None = None
) -> InvalidToolCall:
    return {"name": name, "args": args, "id": id, "error": error, "type": "invalid_tool_call"}


def default_tool_parser(raw_tool_calls: list[dict[str, Any]]) -> tuple[list[ToolCall], list[InvalidToolCall]]:
    """Sort tool calls in OpenAI's format into those that can be read and those that cannot."""
    import json

    valid, invalid = [], []
    for raw in raw_tool_calls:
        if "function" not in raw:
            continue
        name, text = raw["function"]["name"], raw["function"]["arguments"]
        try:
            args = json.loads(text) or {}
        except json.JSONDecodeError:
            args = None
        if isinstance(args, dict):
            valid.append(tool_call(name=name or "", args=args, id=raw.get("id")))
        else:
            invalid.append(invalid_tool_call(name=name, args=text, id=raw.get("id")))
    return valid, invalid


def default_tool_chunk_parser(raw_tool_calls: list[dict[str, Any]]) -> list[ToolCallChunk]:
    """Read pieces of tool calls in OpenAI's format."""
    return [
        tool_call_chunk(
            name=function.get("name"), args=function.get("arguments"), id=raw.get("id"), index=raw.get("index")
        )
        for raw in raw_tool_calls
        for function in [raw.get("function") or {}]
    ]
