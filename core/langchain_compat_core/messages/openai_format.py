"""Writing messages, with any provider's blocks, as the dicts of OpenAI's chat API."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from langchain_compat_core.messages.base import BaseMessage
from langchain_compat_core.messages.block_translators.openai_data import UNNAMED_FILE, convert_to_openai_data_block
from langchain_compat_core.messages.block_translators.parts import Block, as_base64, pick
from langchain_compat_core.messages.content import is_data_content_block
from langchain_compat_core.messages.tool import ToolMessage
from langchain_compat_core.messages.utils import MessageLikeRepresentation, convert_to_messages, whole_type_of

_ROLES = {"ai": "assistant", "human": "user", "tool": "tool", "function": "function"}


class _UnreadableBlock(Exception):
    """Says what is wrong with a block; the caller knows where the block is."""


def openai_role_of(message: BaseMessage) -> str:
    kind = whole_type_of(message.__class__)
    if kind is None:
        raise ValueError(f"Unknown BaseMessage type {type(message)}.")
    if kind != "system":
        return _ROLES.get(kind) or message.role  # type: ignore[attr-defined]
    if not isinstance(role := message.additional_kwargs.get("__openai_role__", "system"), str):
        raise TypeError(f"Expected '__openai_role__' to be a str, got {type(role).__name__}")
    return role


def convert_to_openai_messages(
    messages: MessageLikeRepresentation | Sequence[MessageLikeRepresentation],
    *,
    text_format: Literal["string", "block"] = "string",
    include_id: bool = False,
    pass_through_unknown_blocks: bool = True,
) -> Any:
    """Return a dict for one message, or a list for a list. With `"string"`, content that is all text is joined."""
    if text_format not in ("string", "block"):
        raise ValueError(f"Unrecognized {text_format=}, expected one of 'string' or 'block'.")
    is_single = isinstance(messages, (BaseMessage, dict, str))
    given: Any = [messages] if is_single else messages
    written = [
        entry
        for position, message in enumerate(convert_to_messages(given))
        for entry in _entries(message, position, text_format, include_id, pass_through_unknown_blocks)
    ]
    return written[0] if is_single else written


def _entries(message: BaseMessage, position: int, text_format: str, include_id: bool, lenient: bool) -> list[Block]:
    """Write one message. Anthropic's tool results, which sit inside it, become messages after it."""
    calls = [_call(call["id"], call["name"], call["args"]) for call in getattr(message, "tool_calls", None) or ()]
    blocks: list[Block] = []
    results: list[ToolMessage] = []
    parts = [message.content] if isinstance(message.content, str) else message.content
    for place, part in enumerate(parts if message.content else ()):
        try:
            if (block := _convert(part, calls, results, lenient)) is not None:
                blocks.append(block)
        except _UnreadableBlock as fault:
            raise ValueError(
                f"Unrecognized content block at messages[{position}].content[{place}] {fault}. "
                f"Full content block:\n\n{part}"
            ) from None

    optional = {
        "name": message.name,
        "tool_calls": calls,
        "refusal": message.additional_kwargs.get("refusal"),
        "id": include_id and message.id,
    }
    entry: Block = {"role": openai_role_of(message), **{key: value for key, value in optional.items() if value}}
    if isinstance(message, ToolMessage):
        entry["tool_call_id"] = message.tool_call_id
    is_text = text_format == "string" and all(block.get("type") == "text" for block in blocks)
    entry["content"] = "\n".join(block["text"] for block in blocks) if is_text else blocks
    answers = [answer for result in results for answer in _entries(result, position, text_format, False, True)]
    return answers if answers and not entry["content"] else [entry, *answers]


def _call(id: str | None, name: str, args: Any) -> Block:
    arguments = args if isinstance(args, str) else json.dumps(args, ensure_ascii=False)
    return {"type": "function", "id": id, "function": {"name": name, "arguments": arguments}}


def _need(block: Block, holder: Mapping[str, Any], *keys: str) -> list[Any]:
    if missing := [key for key in keys if key not in holder]:
        kind = f"has 'type': {block['type']!r} but " if "type" in block else ""
        raise _UnreadableBlock(f"{kind}is missing expected key(s) {missing}")
    return [holder[key] for key in keys]


def _text(text: str) -> Block:
    return {"type": "text", "text": text}


def _image(mime_type: str, data: str, encoding: str = "base64") -> Block:
    return {"type": "image_url", "image_url": {"url": f"data:{mime_type};{encoding},{data}"}}


def _convert(block: str | Block, calls: list[Block], results: list[ToolMessage], lenient: bool) -> Block | None:
    """Return a block in OpenAI's form, or add it to `calls` or `results` if it belongs there."""
    match block:
        case str():
            return _text(block)
        case {"type": "text" | "image_url" as kind}:
            _need(block, block, kind)
            return pick(block, "type", kind)
        case _ if is_data_content_block(block):
            written = convert_to_openai_data_block(block)
            written.get("file", {}).setdefault("filename", UNNAMED_FILE)
            return written
        case {"type": "image", "source": {"type": "url", "url": url}}:
            return {"type": "image_url", "image_url": {"url": url}}
        case {"type": "image", "source": source} if source:
            return _image(*_need(block, source, "media_type", "data", "type"))
        case {"image": dict(image)}:
            format, source = _need(block, image, "format", "source")
            return _image(f"image/{format}", as_base64(source["bytes"]))
        case {"type": "image"} | {"image": _}:
            raise _UnreadableBlock("has 'type': 'image' but does not have a 'source' or 'image' key")
        case {"type": "file", "file": {"file_data": str()} as file}:
            return {**block, "file": {**file, "filename": file.get("filename") or UNNAMED_FILE}}
        case {"type": "input_audio", "input_audio": {"data": str(), "format": str()}} | {
            "type": "thinking" | "reasoning"
        }:
            return block
        case {"type": "tool_use" | "function_call" as kind}:
            keys = ("id", "name", "input") if kind == "tool_use" else ("call_id", "name", "arguments")
            if all(call["id"] != block.get(keys[0]) for call in calls):
                calls.append(_call(*_need(block, block, *keys)))
            return block if lenient and kind == "function_call" else None
        case {"type": "tool_result"}:
            content, call_id = _need(block, block, "content", "tool_use_id")
            results.append(ToolMessage(content, tool_call_id=call_id))
            return None
        case {"type": "json"} | {"json": _}:
            return _text(json.dumps(*_need(block, block, "json")))
        case {"type": "guard_content"} | {"guard_content": _}:
            (text,) = _need(block, block.get("guard_content", {}), "text")
            return _text(text["text"] if isinstance(text, dict) else text)
        case {"type": "media"}:
            mime_type, data = _need(block, block, "mime_type", "data")
            if "image" not in mime_type:
                raise ValueError(
                    "OpenAI messages can only support text and image data. "
                    f"Received content block with media of type: {mime_type}"
                )
            return _image(mime_type, as_base64(data))
        case {"type": "refusal"}:
            return pick(block, "type", "refusal") if block.get("refusal") else None
    if not lenient:
        raise _UnreadableBlock("does not match OpenAI, Anthropic, Bedrock Converse, or VertexAI format")
    return block
