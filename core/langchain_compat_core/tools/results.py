"""Turning what a tool returned, or raised, into its answer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from langchain_compat_core.messages.tool import ToolMessage, ToolOutputMixin
from langchain_compat_core.utils.strings import json_or_str

TOOL_MESSAGE_BLOCK_TYPES = (
    *("text", "image_url", "image", "json"),
    *("search_result", "custom_tool_call_output", "document", "file"),
)


def content_and_artifact(response: Any) -> tuple[Any, Any]:
    if not isinstance(response, tuple) or len(response) != 2:
        raise ValueError(
            "Since response_format='content_and_artifact' a two-tuple of the message content and raw tool output "
            f"is expected. Instead, generated response is of type: {type(response)}."
        )
    return response


def answer_to_error(error: Exception, handling: Any, default: Any) -> Any:
    """Apply `handle_tool_error` or `handle_validation_error`: `True`, a text, or a function of the error."""
    return handling(error) if callable(handling) else default if handling is True else handling


def answer_to_call(content: Any, artifact: Any, tool_call_id: str, name: str, status: str) -> Any:
    """Wrap a result in a `ToolMessage`, unless the tool made its own."""
    items = content if isinstance(content, list) and content else [content]
    if all(isinstance(item, ToolOutputMixin) for item in items):
        return content
    if not isinstance(content, str):
        is_content = isinstance(content, Sequence) and all(map(_is_message_content_block, content))
        content = list(content) if is_content else json_or_str(content)
    return ToolMessage(content, artifact=artifact, tool_call_id=tool_call_id, name=name, status=status)


def _is_message_content_block(block: Any) -> bool:
    return isinstance(block, str) or (isinstance(block, dict) and block.get("type") in TOOL_MESSAGE_BLOCK_TYPES)
