"""Groq's answers, which list the tools that it ran beside the content."""

from __future__ import annotations

import re
from collections.abc import Iterator

from langchain_compat_core.messages.ai import AIMessage, AIMessageChunk
from langchain_compat_core.messages.block_translators.parts import (
    Block,
    call_block,
    content_as_dicts,
    json_object,
    leftovers,
    stated_reasoning,
)

# Groq does not escape the quotes in the code, so this is often not JSON.
_UNESCAPED_CODE = re.compile(r'\s*\{\s*"code"\s*:\s*"(.*)"\s*\}\s*', re.DOTALL)


def translate_content(message: AIMessage) -> list[Block]:
    """Translate an answer, or a chunk of one."""
    executed = enumerate(message.additional_kwargs.get("executed_tools") or ())
    return [
        *stated_reasoning(message),
        *(block for position, tool in executed for block in _executed(tool, str(position))),
        *content_as_dicts(message.content),
        *map(call_block, message.tool_calls),
    ]


def translate_content_chunk(message: AIMessageChunk) -> list[Block]:
    return translate_content(message)


def _executed(tool: Block, id: str) -> Iterator[Block]:
    kind, text = tool.get("type"), tool.get("arguments")
    runs_code = kind == "python" or (kind == "function" and tool.get("name") == "python")
    args = json_object(text)
    if args is None and text and runs_code:
        args = {"code": found[1] if (found := _UNESCAPED_CODE.fullmatch(text)) else text}
    if args is not None:
        name = "code_interpreter" if runs_code else "web_search" if kind == "search" else ""
        yield {"type": "server_tool_call", "name": name, "id": id, "args": args}
    if output := tool.get("output"):
        extras = leftovers(tool, "arguments", "index", "output")
        yield {"type": "server_tool_result", "tool_call_id": id, "output": output, "status": "success", **extras}
