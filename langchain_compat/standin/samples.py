"""A value that fits a JSON schema."""

from __future__ import annotations

import math
from typing import Any

SAMPLE_TEXT = "stand-in"
_FORMATS = {
    "date": "2023-01-01",
    "date-time": "2023-01-01T00:00:00Z",
    "time": "00:00:00",
    "duration": "P1D",
    "email": "stand-in@example.com",
    "uri": "https://stand-in.invalid/",
    "uuid": "00000000-0000-4000-8000-000000000000",
}
_ENDLESS = object()


def sample_of(schema: Any) -> Any:
    """Fill every property, and give each list an item, as far as the schema's recursion allows."""
    value = _sample(schema, schema, ())
    return {} if value is _ENDLESS else value


def _sample(schema: Any, root: Any, inside: tuple[str, ...]) -> Any:
    if not isinstance(schema, dict):
        return SAMPLE_TEXT
    if reference := schema.get("$ref"):
        return _ENDLESS if reference in inside else _sample(_resolve(reference, root), root, (*inside, reference))
    if "const" in schema:
        return schema["const"]
    if schema.get("enum"):
        return schema["enum"][0]
    if options := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
        values = (_sample(option, root, inside) for option in options)
        return next((value for value in values if value is not _ENDLESS), _ENDLESS)
    kind = schema.get("type", "object" if "properties" in schema else "string")
    if isinstance(kind, list):
        kind = next((name for name in kind if name != "null"), "null")
    if kind == "object":
        fields = {name: _sample(field, root, inside) for name, field in schema.get("properties", {}).items()}
        return {name: value for name, value in fields.items() if value is not _ENDLESS}
    if kind == "array":
        items = schema.get("prefixItems") or schema.get("items", {})
        if not isinstance(items, list):
            items = [items] * min(max(schema.get("minItems", 1), 1), schema.get("maxItems", 1000))
        return [value for item in items if (value := _sample(item, root, inside)) is not _ENDLESS]
    if kind in ("integer", "number"):
        return _number(schema, whole=kind == "integer")
    if kind in ("boolean", "null"):
        return True if kind == "boolean" else None
    text = _FORMATS.get(schema.get("format", ""), SAMPLE_TEXT)
    return text.ljust(schema.get("minLength", 0), ".")[: schema.get("maxLength")]


def _resolve(reference: str, root: Any) -> Any:
    for name in reference.split("/")[1:]:
        root = root.get(name, {})
    return root


def _number(schema: dict[str, Any], *, whole: bool) -> float:
    low = schema.get("minimum", schema.get("exclusiveMinimum", -math.inf))
    high = schema.get("maximum", schema.get("exclusiveMaximum", math.inf))
    value: float = 1 if low < 1 < high else low + 1 if low >= 1 else high - 1
    if not low < value < high:
        value = (low + high) / 2
    return int(value) if whole else value
