"""The pieces from which all the translators build standard blocks."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from langchain_compat_core.messages.ai import AIMessage, AIMessageChunk

Block = dict[str, Any]

_DATA_URI = re.compile(r"data:([^;]+);base64,(.+)")


def pick(block: Mapping[str, Any], *keys: str) -> Block:
    return {key: block[key] for key in keys if key in block}


def omit(block: Mapping[str, Any], *keys: str) -> Block:
    return {key: value for key, value in block.items() if key not in keys}


def filled(**fields: Any) -> Block:
    """Return those of the fields that are not empty."""
    return {key: value for key, value in fields.items() if value}


def not_none(fields: Mapping[str, Any]) -> Block:
    return {key: value for key, value in fields.items() if value is not None}


def leftovers(block: Mapping[str, Any], *used: str) -> Block:
    """Return an `extras` entry with the keys that a translation did not use, if there are any."""
    return filled(extras=omit(block, "type", *used))


def as_base64(data: bytes | str) -> str:
    return data if isinstance(data, str) else base64.b64encode(data).decode()


def inline_data(uri: str) -> Block | None:
    """Return the `base64` and `mime_type` of a data URI."""
    return {"base64": found[2], "mime_type": found[1]} if (found := _DATA_URI.fullmatch(uri)) else None


def json_object(text: Any) -> Block | None:
    try:
        parsed = json.loads(text)
    except (TypeError, ValueError):
        return None
    return parsed if isinstance(parsed, dict) else None


def content_as_dicts(content: str | list[Any]) -> list[Block]:
    """Return content as a list of dicts, with each string as a text block."""
    parts = ([content] if content else []) if isinstance(content, str) else content
    return [{"type": "text", "text": part} if isinstance(part, str) else part for part in parts]


def non_standard(block: Block) -> Block:
    """Wrap an unknown block of an answer. Its index moves outside, where chunk addition looks for it."""
    return {"type": "non_standard", "value": omit(block, "index"), **pick(block, "index")}


def call_block(call: Mapping[str, Any]) -> Block:
    return {"type": "tool_call", "id": call.get("id"), **pick(call, "name", "args", "index", "extras")}


def piece_block(piece: Mapping[str, Any]) -> Block:
    return {"type": "tool_call_chunk", **pick(piece, "id", "name", "args"), **not_none(pick(piece, "index"))}


def missing_calls(message: AIMessage, blocks: Iterable[Block]) -> list[Block]:
    """Return blocks for the tool calls that have none yet."""
    present = {block.get("id") for block in blocks if block.get("type") == "tool_call"}
    return [call_block(call) for call in message.tool_calls if call.get("id") and call["id"] not in present]


def is_streaming(message: AIMessage) -> bool:
    return isinstance(message, AIMessageChunk) and message.chunk_position != "last"


def streaming_pieces(message: AIMessage) -> list[Block]:
    """Return blocks for the pieces of tool calls, while more may follow."""
    return list(map(piece_block, getattr(message, "tool_call_chunks", ()))) if is_streaming(message) else []


def stated_reasoning(message: AIMessage) -> list[Block]:
    """Return the reasoning that DeepSeek, Ollama, Groq and others send beside the content."""
    text = message.additional_kwargs.get("reasoning_content")
    return [{"type": "reasoning", "reasoning": text}] if isinstance(text, str) else []
