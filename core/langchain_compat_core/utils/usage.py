"""Arithmetic on nested token counts."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any


def _dict_int_op(
    left: Mapping[str, Any],
    right: Mapping[str, Any],
    op: Callable[[int, int], int],
    *,
    default: int = 0,
    depth: int = 0,
    max_depth: int = 100,
) -> dict[str, Any]:
    """Combine the counts under each key, at any depth; a count that one side lacks is `default`."""
    if depth >= max_depth:
        raise ValueError(f"max_depth={max_depth} exceeded, unable to combine dicts.")

    def combine(key: str) -> Any:
        values = [side[key] for side in (left, right) if key in side]
        if all(isinstance(value, int) for value in values):
            return op(left.get(key, default), right.get(key, default))
        if all(isinstance(value, dict) for value in values):
            return _dict_int_op(
                left.get(key, {}), right.get(key, {}), op, default=default, depth=depth + 1, max_depth=max_depth
            )
        kinds = [type(value) for value in values]
        raise ValueError(f"Unknown value types: {kinds}. Only dict and int values are supported.")

    return {key: combine(key) for key in {**left, **right}}
