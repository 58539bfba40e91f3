"""Recovering an object that was never serialized, from the `repr` or the YAML state that a file kept of it.

The text is parsed and never evaluated. The result is an `lc` node, which is then built by the usual rules.
"""

from __future__ import annotations

import ast
import warnings
from typing import Any

from langchain_compat._seam import LC_ESCAPE
from langchain_compat_mapping import paths
from langchain_compat_mapping.saved_types import PLAIN_DATA_CLASSES

_LONGEST_REPR = 200_000


def recovered_node(node: dict[str, Any], serial_id: tuple[str, ...]) -> dict[str, Any] | None:
    """Return a constructor node for a `not_implemented` one, if all of the object's state is there to read."""
    name, text, state = serial_id[-1], node.get("repr"), node.get("state")
    if serial_id[0] not in paths.PACKAGES or name not in PLAIN_DATA_CLASSES:
        return None
    if isinstance(state, dict) and isinstance(state.get("__dict__"), dict):
        return _constructor(name, state["__dict__"])
    if not isinstance(text, str) or not text.startswith(f"{name}(") or len(text) > _LONGEST_REPR:
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return _data(ast.parse(text, mode="eval").body)  # type: ignore[no-any-return]
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return None


def _constructor(name: str, kwargs: dict[Any, Any]) -> dict[str, Any]:
    return {"lc": 1, "type": "constructor", "id": ["langchain", name], "kwargs": kwargs}


def _data(tree: ast.expr) -> Any:
    if isinstance(tree, ast.Call):
        name = getattr(tree.func, "id", None)
        if name not in PLAIN_DATA_CLASSES or tree.args:
            raise ValueError(name)
        return _constructor(name, {keyword.arg: _data(keyword.value) for keyword in tree.keywords})
    if isinstance(tree, ast.List):
        return [_data(item) for item in tree.elts]
    value = ast.literal_eval(tree)
    if "Ellipsis" in repr(value) and any(getattr(part, "value", None) is ... for part in ast.walk(tree)):
        raise ValueError("The repr was shortened.")
    return {LC_ESCAPE: value} if isinstance(value, dict) and value else value
