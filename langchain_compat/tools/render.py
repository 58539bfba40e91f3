"""Describing a tool to OpenAI, under the names that the real core has dropped."""

from __future__ import annotations

from typing import Any

from langchain_compat._seam import BaseTool, convert_to_openai_function, convert_to_openai_tool


def format_tool_to_openai_function(tool: BaseTool) -> dict[str, Any]:
    return convert_to_openai_function(tool)


def format_tool_to_openai_tool(tool: BaseTool) -> dict[str, Any]:
    return convert_to_openai_tool(tool)
