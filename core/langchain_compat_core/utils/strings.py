"""Values as text."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any


def stringify_value(val: Any) -> str:
    """Write a value for a prompt, with one line for each item of a list or dict."""
    if isinstance(val, dict):
        return "\n" + stringify_dict(val)
    if isinstance(val, list):
        return "\n".join(map(stringify_value, val))
    return val if isinstance(val, str) else str(val)


def stringify_dict(data: dict[Any, Any]) -> str:
    return "".join(f"{key}: {stringify_value(value)}\n" for key, value in data.items())


def comma_list(items: Iterable[Any]) -> str:
    return ", ".join(map(str, items))


def sanitize_for_postgres(text: str, replacement: str = "") -> str:
    """Remove the NUL characters that PostgreSQL cannot store."""
    return text.replace("\x00", replacement)


def json_or_str(value: Any) -> str:
    """Write a tool's result as JSON if it can be, and otherwise with `str`."""
    try:
        return json.dumps(value, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError):
        return str(value)
