"""Recovering an object that was never serialized, from the `repr` or the YAML state that a file kept of it.

The text is parsed and never evaluated. The result is an `lc` node, which is then built by the usual rules.
"""

from __future__ import annotations

import ast
import re
import warnings
from operator import itemgetter
from typing import Any

from langchain_compat._seam import GETTER_REPR, LC_ESCAPE
from langchain_compat_mapping import paths
from langchain_compat_mapping.saved_drift import RENAMED_CLASSES
from langchain_compat_mapping.saved_types import PLAIN_DATA_CLASSES

_LONGEST_REPR = 200_000


def recovered_node(node: dict[str, Any], serial_id: tuple[str, ...]) -> dict[str, Any] | None:
    """Return a constructor node for a `not_implemented` one, if all of the object's state is there to read."""
    name, text, state = serial_id[-1], node.get("repr"), node.get("state")
    if serial_id[0] not in paths.PACKAGES or RENAMED_CLASSES.get(name, name) not in PLAIN_DATA_CLASSES:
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


def recovered_getter(text: str) -> Any:
    """Return the `itemgetter` that a `RunnableLambda` showed: the one function whose repr is all of it."""
    found = re.fullmatch(GETTER_REPR, text)
    return itemgetter(*re.findall(r"'([^']*)'", found[1])) if found else None


def _constructor(name: str, kwargs: dict[Any, Any]) -> dict[str, Any]:
    return {"lc": 1, "type": "constructor", "id": ["langchain", name], "kwargs": kwargs}


def _data(tree: ast.expr) -> Any:
    if isinstance(tree, ast.Call):
        name = getattr(tree.func, "id", "")
        if RENAMED_CLASSES.get(name, name) not in PLAIN_DATA_CLASSES or tree.args:
            raise ValueError(name)
        return _constructor(name, {keyword.arg: _data(keyword.value) for keyword in tree.keywords})
    if isinstance(tree, ast.List):
        return [_data(item) for item in tree.elts]
    value = ast.literal_eval(tree)
    if any(getattr(part, "value", None) is ... for part in ast.walk(tree)):
        raise ValueError("The repr was shortened.")
    return {LC_ESCAPE: value} if isinstance(value, dict) and value else value
