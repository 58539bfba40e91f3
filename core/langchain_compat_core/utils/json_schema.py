"""Writing out the references in a JSON schema."""

from __future__ import annotations

from collections.abc import Sequence
from copy import deepcopy
from typing import Any
from urllib.parse import unquote


def _retrieve_ref(path: str, schema: dict[str, Any]) -> Any:
    """Return a copy of what a JSON pointer such as `#/$defs/City` names."""
    if not path.startswith("#"):
        raise ValueError("ref paths are expected to be URI fragments, meaning they should start with #.")
    start, *steps = unquote(path[1:]).split("/")
    found: Any = None if start else schema
    try:
        for step in steps:
            key = step.replace("~1", "/").replace("~0", "~")
            # YAML reads a key such as an HTTP status as a number.
            found = found[int(key) if key.isdigit() and (isinstance(found, list) or key not in found) else key]
    except (LookupError, TypeError):
        found = None
    if found is None:
        raise KeyError(f"Reference '{path}' not found.")
    return deepcopy(found)


def dereference_refs(
    schema_obj: dict[str, Any], *, full_schema: dict[str, Any] | None = None, skip_keys: Sequence[str] | None = None
) -> dict[str, Any]:
    """Return a copy with each `$ref` replaced by its target. A reference inside its own target becomes `{}`."""
    skipped = ("$defs",) if skip_keys is None else skip_keys

    def expand(node: Any, inside: frozenset[str]) -> Any:
        if isinstance(node, list):
            return [expand(item, inside) for item in node]
        if not isinstance(node, dict):
            return node
        path = node["$ref"] if isinstance(node.get("$ref"), str) else None
        own = {
            key: deepcopy(value) if key in skipped else expand(value, inside)
            for key, value in node.items()
            if key != "$ref" or path is None
        }
        if path is None or path in inside:
            return own
        target = expand(_retrieve_ref(path, full_schema or schema_obj), inside | {path})
        return {**target, **own} if isinstance(target, dict) else own or target

    expanded: dict[str, Any] = expand(schema_obj, frozenset())
    return expanded
