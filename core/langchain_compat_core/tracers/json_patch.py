"""The `add`, `replace` and `remove` of JSON Patch (RFC 6902), on values that need not be JSON."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any


def pointer_part(key: object) -> str:
    return str(key).replace("~", "~0").replace("/", "~1")


def apply_json_patch(document: Any, operations: Iterable[dict[str, Any]]) -> Any:
    """Return the patched document. Only containers on a changed path are copied, and each of them once."""
    top = {"": document}
    copies: dict[int, Any] = {}
    for operation in operations:
        if operation["op"] not in ("add", "replace", "remove"):
            raise ValueError(f"Unsupported JSON patch operation: {operation['op']!r}")
        *parents, last = (part.replace("~1", "/").replace("~0", "~") for part in operation["path"].split("/"))
        place: Any = top
        for part in parents:
            key = _key(place, part)
            if id(place[key]) not in copies:
                place[key] = copy = place[key].copy()
                copies[id(copy)] = copy
            place = place[key]
        if operation["op"] == "remove":
            del place[_key(place, last)]
        elif operation["op"] == "add" and isinstance(place, list):
            place.insert(_key(place, last), operation["value"])
        else:
            place[_key(place, last)] = operation["value"]
    return top.get("")


def _key(container: Any, part: str) -> Any:
    if isinstance(container, list):
        return len(container) if part == "-" else int(part)
    return part


def json_patch_between(old: Any, new: Any, path: str = "") -> Iterator[dict[str, Any]]:
    """Yield operations that turn `old` into `new`."""
    if old is new:
        return
    if isinstance(old, dict) and isinstance(new, dict) and all(isinstance(key, str) for key in (*old, *new)):
        yield from ({"op": "remove", "path": f"{path}/{pointer_part(key)}"} for key in old if key not in new)
        for key, value in new.items():
            if key in old:
                yield from json_patch_between(old[key], value, f"{path}/{pointer_part(key)}")
            else:
                yield {"op": "add", "path": f"{path}/{pointer_part(key)}", "value": value}
    elif isinstance(old, list) and isinstance(new, list) and len(old) <= len(new):
        for index, value in enumerate(new):
            if index < len(old):
                yield from json_patch_between(old[index], value, f"{path}/{index}")
            else:
                yield {"op": "add", "path": f"{path}/{index}", "value": value}
    elif not (type(old) is type(new) and isinstance(old, (str, int, float)) and old == new):
        yield {"op": "replace", "path": path, "value": new}
