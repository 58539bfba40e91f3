"""Picking a turn out of a chain's values, and writing messages as text."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from langchain_compat._seam import (
    AIMessage,
    BaseMessage,
    ChatMessage,
    FunctionMessage,
    HumanMessage,
    SystemMessage,
    ToolMessage,
)

_ROLES: dict[type, str] = {
    HumanMessage: "Human",
    AIMessage: "AI",
    SystemMessage: "System",
    FunctionMessage: "Function",
    ToolMessage: "Tool",
    ChatMessage: "Chat",
}


def get_prompt_input_key(inputs: dict[str, Any], memory_variables: list[str]) -> str:
    """Return the one key that holds what the user said."""
    keys = [key for key in inputs if key != "stop" and key not in memory_variables]
    if len(keys) != 1:
        raise ValueError(f"One input key expected got {keys}")
    return keys[0]


def only_output_key(outputs: dict[str, Any]) -> str:
    if len(outputs) != 1:
        raise ValueError(f"One output key expected, got {outputs.keys()}")
    return next(iter(outputs))


def get_buffer_string(
    messages: Sequence[BaseMessage], human_prefix: str = "Human", ai_prefix: str = "AI", **layout: Any
) -> str:
    """Write a conversation as lines of `Human: …`. Unlike 1.x, and like every older release, omit tool calls."""
    if layout:  # Options that only 1.x has ask for its text.
        from langchain_compat._seam import get_buffer_string as modern

        return modern(messages, human_prefix, ai_prefix, **layout)
    lines = []
    for message in messages:
        kind: type = type(message)
        role = _ROLES.get(kind) or _inherited_role(kind)
        if role is None:
            raise ValueError(f"Got unsupported message type: {message}")
        text = message.content
        if not isinstance(text, str):
            text = str(message.text)
        if role == "Human":
            role = human_prefix
        elif role == "AI":
            role = ai_prefix
            if "function_call" in message.additional_kwargs:
                text += str(message.additional_kwargs["function_call"])
        elif role == "Chat":
            role = message.role  # type: ignore[attr-defined]
        lines.append(f"{role}: {text}")
    return "\n".join(lines)


@lru_cache(maxsize=128)
def _inherited_role(kind: type) -> str | None:
    return next((role for base, role in _ROLES.items() if issubclass(kind, base)), None)
