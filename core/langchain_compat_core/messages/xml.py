"""The XML form of `get_buffer_string`."""

from __future__ import annotations

import json
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from langchain_compat_core.messages.ai import AIMessage
from langchain_compat_core.messages.base import BaseMessage

_LONGEST_TEXT = 500
_LONGEST_ID = 64


def message_as_xml(role: str, message: BaseMessage) -> str:
    """Write one `<message>` element. Inline data and unknown blocks are left out."""
    blocks = [message.content] if isinstance(message.content, str) else message.content
    content = " ".join(filter(None, map(_block_as_xml, blocks)))
    if not (calls := _calls_as_xml(message) if isinstance(message, AIMessage) else []):
        return _element("message", content, type=role)
    children = [_element("content", content), *calls] if content else calls
    return _element("message", "".join(f"\n  {child}" for child in children) + "\n", type=role)


def _calls_as_xml(message: AIMessage) -> list[str]:
    if not message.tool_calls and (call := message.additional_kwargs.get("function_call")) is not None:
        return [_element("function_call", escape(str(call.get("arguments") or "{}")), name=call.get("name"))]
    return [
        _element("tool_call", escape(_json(call["args"])), id=_cut(call["id"] or "", _LONGEST_ID), name=call["name"])
        for call in message.tool_calls
    ]


def _block_as_xml(block: str | dict[str, Any]) -> str | None:
    if isinstance(block, str):
        return escape(block)
    kind, image = block.get("type"), block.get("image_url")
    url = image.get("url") if isinstance(image, dict) else block.get("url")
    if block.get("base64") or str(url).startswith("data:"):
        return None
    match kind:
        case "text":
            return escape(block.get("text") or "")
        case "text-plain":
            return escape(_cut(block.get("text") or ""))
        case "reasoning" if block.get("reasoning"):
            return _element(kind, escape(block["reasoning"]))
        case "image" | "image_url" | "audio" | "video" if url:
            return f"<{kind.removesuffix('_url')} url={quoteattr(url)} />"
        case "image" | "audio" | "video" if block.get("file_id"):
            return f"<{kind} file_id={quoteattr(block['file_id'])} />"
        case "server_tool_call":
            return _element(
                kind, escape(_cut(_json(block.get("args", {})))), id=block.get("id"), name=block.get("name")
            )
        case "server_tool_result":
            output = escape(_cut(_json(block["output"]))) if block.get("output") else ""
            return _element(kind, output, tool_call_id=block.get("tool_call_id"), status=block.get("status"))
    return None


def _element(tag: str, markup: str, /, **attributes: Any) -> str:
    written = "".join(f" {name}={quoteattr(str(value or ''))}" for name, value in attributes.items())
    return f"<{tag}{written}>{markup}</{tag}>"


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _cut(text: str, limit: int = _LONGEST_TEXT) -> str:
    return text if len(text) <= limit else f"{text[:limit]}..."
