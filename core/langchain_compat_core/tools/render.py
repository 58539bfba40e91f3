"""Listing tools in a prompt."""

from __future__ import annotations

from collections.abc import Callable
from inspect import signature

from langchain_compat_core._support.old_api.changes import strictly_since
from langchain_compat_core._support.old_api.older_tools import older_listing, older_listing_with_arguments
from langchain_compat_core.tools.base import BaseTool

ToolsRenderer = Callable[[list[BaseTool]], str]


def _describe(tool: BaseTool) -> str:
    if func := getattr(tool, "func", None):
        try:
            return f"{tool.name}{signature(func)} - {tool.description}"
        except ValueError:  # Some built-in functions have no signature.
            if strictly_since("signature_in_tool_listing"):
                raise
    return f"{tool.name} - {tool.description}"


@older_listing
def render_text_description(tools: list[BaseTool]) -> str:
    """Write a line for each tool: its name, its function's signature, and its description."""
    return "\n".join(map(_describe, tools))


@older_listing_with_arguments
def render_text_description_and_args(tools: list[BaseTool]) -> str:
    """Write the lines of `render_text_description`, each with the schema of the arguments."""
    return "\n".join(f"{_describe(tool)}, args: {tool.args}" for tool in tools)
