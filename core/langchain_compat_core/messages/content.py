"""The standard blocks of a message's content, which are the same for every provider."""

from __future__ import annotations

from typing import Any, Literal

from typing_extensions import NotRequired, TypedDict

from langchain_compat_core.messages.tool import InvalidToolCall


class _Block(TypedDict):
    index: NotRequired[int | str]  # Its place in a stream.
    extras: NotRequired[dict[str, Any]]  # What only its provider knows.


class _Data(_Block):
    id: NotRequired[str]
    url: NotRequired[str]
    base64: NotRequired[str]
    file_id: NotRequired[str]


class Citation(TypedDict):
    """The source of a stretch of text. The indices count in that text."""

    type: Literal["citation"]
    id: NotRequired[str]
    url: NotRequired[str]
    title: NotRequired[str]
    start_index: NotRequired[int]
    end_index: NotRequired[int]
    cited_text: NotRequired[str]
    extras: NotRequired[dict[str, Any]]


class NonStandardAnnotation(TypedDict):
    """An annotation in its provider's own form."""

    type: Literal["non_standard_annotation"]
    id: NotRequired[str]
    value: dict[str, Any]


Annotation = Citation | NonStandardAnnotation


class TextContentBlock(_Block):
    """Text."""

    type: Literal["text"]
    id: NotRequired[str]
    text: str
    annotations: NotRequired[list[Annotation]]


class ReasoningContentBlock(_Block):
    """What a model thought before it answered."""

    type: Literal["reasoning"]
    id: NotRequired[str]
    reasoning: NotRequired[str]


class RefusalContentBlock(_Block):
    """Why a model would not answer."""

    type: Literal["refusal"]
    id: NotRequired[str]
    refusal: str


class ToolCall(_Block):
    """A request to run a tool."""

    type: Literal["tool_call"]
    id: str | None
    name: str
    args: dict[str, Any]


class ToolCallChunk(_Block):
    """A piece of a streamed `ToolCall`."""

    type: Literal["tool_call_chunk"]
    id: str | None
    name: str | None
    args: str | None


class ServerToolCall(_Block):
    """A call of a tool that the provider runs itself."""

    type: Literal["server_tool_call"]
    id: str
    name: str
    args: dict[str, Any]


class ServerToolCallChunk(_Block):
    """A piece of a streamed `ServerToolCall`."""

    type: Literal["server_tool_call_chunk"]
    id: NotRequired[str]
    name: NotRequired[str]
    args: NotRequired[str]


class ServerToolResult(_Block):
    """What a `ServerToolCall` gave."""

    type: Literal["server_tool_result"]
    id: NotRequired[str]
    tool_call_id: str
    status: Literal["success", "error"]
    output: NotRequired[Any]


class ImageContentBlock(_Data):
    """An image."""

    type: Literal["image"]
    mime_type: NotRequired[str]


class VideoContentBlock(_Data):
    """A video."""

    type: Literal["video"]
    mime_type: NotRequired[str]


class AudioContentBlock(_Data):
    """A sound."""

    type: Literal["audio"]
    mime_type: NotRequired[str]


class FileContentBlock(_Data):
    """A file of any other kind, such as a PDF."""

    type: Literal["file"]
    mime_type: NotRequired[str]


class PlainTextContentBlock(_Data):
    """A text document."""

    type: Literal["text-plain"]
    mime_type: Literal["text/plain"]
    text: NotRequired[str]
    title: NotRequired[str]
    context: NotRequired[str]


class NonStandardContentBlock(TypedDict):
    """A block in its provider's own form."""

    type: Literal["non_standard"]
    id: NotRequired[str]
    value: dict[str, Any]
    index: NotRequired[int | str]


DataContentBlock = ImageContentBlock | VideoContentBlock | AudioContentBlock | PlainTextContentBlock | FileContentBlock
ToolContentBlock = ToolCall | ToolCallChunk | ServerToolCall | ServerToolCallChunk | ServerToolResult
ContentBlock = (
    TextContentBlock
    | InvalidToolCall
    | ReasoningContentBlock
    | RefusalContentBlock
    | NonStandardContentBlock
    | DataContentBlock
    | ToolContentBlock
)

_DATA_TYPES = ("image", "video", "audio", "text-plain", "file")
KNOWN_BLOCK_TYPES = {
    *("text", "reasoning", "refusal", "non_standard", *_DATA_TYPES),
    *("tool_call", "tool_call_chunk", "invalid_tool_call"),
    *("server_tool_call", "server_tool_call_chunk", "server_tool_result"),
}


def is_data_content_block(block: dict[str, Any]) -> bool:
    """Say whether a block holds or points to media or a file, in today's form or in that of 0.3."""
    match block:
        case {"url": _} | {"base64": _} | {"file_id": _} | {"text": _}:
            return block.get("type") in _DATA_TYPES
        case {"source_type": "base64", "data": _} | {"source_type": "id", "id": _}:
            return block.get("type") in _DATA_TYPES
    return False
