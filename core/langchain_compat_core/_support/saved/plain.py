"""Writing plain values straight to JSON text. It is the text that the general walk gives, on either core."""

from __future__ import annotations

import json
from json.encoder import encode_basestring_ascii as _quoted
from typing import Any, NamedTuple

from pydantic.fields import FieldInfo

from langchain_compat_core._support.old_api.changes import written_before
from langchain_compat_core._support.patching import PATCHED
from langchain_compat_core._support.saved.data import LC_ESCAPE, MAX_PLAIN_DEPTH, NotPlainError, is_plain_class

_SCALARS = frozenset([int, float, bool, type(None)])
_SIZED = frozenset([str, list, dict])


class _Shape(NamedTuple):
    head: str
    tail: str
    """The JSON before and after the arguments."""
    labels: dict[str, str]
    """What precedes the value of each field, or nothing for one that is never written."""
    unsaid: dict[str, type]
    """For each field, the type of the empty value that goes without saying."""
    always: list[str]
    """The fields that `lc_attributes` adds at the end even so."""


_shapes: dict[type, _Shape] = {}


def plain_json(value: Any) -> str | None:
    """Return the JSON of a value, or None if any part of it needs the general walk."""
    try:
        return None if PATCHED else _text(value, MAX_PLAIN_DEPTH)
    except (NotPlainError, KeyError, ValueError):  # A field with no label, or an array, which has no truth value.
        return None


def empty_default(field: FieldInfo) -> Any:
    """Return the empty value of a field that goes without saying, or an `object` if it has none."""
    factory: Any = field.default_factory
    default = factory() if factory in (dict, list) else field.default
    return default if default is None or (type(default) in (*_SIZED, bool) and not default) else object()


def _text(value: Any, levels: int) -> str:
    if not levels:
        raise NotPlainError
    kind, parts = type(value), []
    if kind is list:
        for item in value:
            parts.append(_quoted(item) if type(item) is str else _text(item, levels - 1))
        return f"[{', '.join(parts)}]"
    if kind not in _shapes:
        if kind is dict:
            return _dict_text(value, levels)
        if kind is str or kind in _SCALARS:
            return json.dumps(value)
        _shapes[kind] = _shape_of(value)
    head, tail, labels, unsaid, always = _shapes[kind]
    fields = value.__dict__
    for name, item in fields.items():
        if item:
            if label := labels[name]:
                parts.append(label + (_quoted(item) if type(item) is str else _text(item, levels - 1)))
        elif type(item) is not unsaid[name]:
            if type(item) not in _SIZED:
                raise NotPlainError
            parts.append(labels[name] + json.dumps(item))
    for name in always:
        if not fields[name] and type(fields[name]) is unsaid[name]:
            parts.append(labels[name] + _text(fields[name], levels - 1))
    return f"{head}{', '.join(parts)}{tail}"


def _dict_text(value: dict[Any, Any], levels: int) -> str:
    parts = []
    for key, item in value.items():
        if type(key) is not str or key in ("lc", LC_ESCAPE):
            raise NotPlainError
        parts.append(f"{_quoted(key)}: {_quoted(item) if type(item) is str else _text(item, levels - 1)}")
    return f"{{{', '.join(parts)}}}"


def _shape_of(sample: Any) -> _Shape:
    kind = type(sample)
    if not is_plain_class(kind) or not kind.is_lc_serializable() or written_before("defaults_in_dumps"):
        raise NotPlainError
    node, fields = sample.to_json(), kind.model_fields
    is_named, written = "name" in node, [name for name, field in fields.items() if not field.exclude]
    unsaid = {name: type(empty_default(field)) if name in written else dict for name, field in fields.items()}
    return _Shape(
        head=json.dumps({"lc": 1, "type": "constructor", "id": node["id"], "kwargs": {}})[:-2],
        tail=f'}}, "name": "{kind.__name__}"}}' if is_named else "}}",
        labels={name: f'"{name}": ' * (name in written) for name in fields if not (is_named and name == "name")},
        unsaid=unsaid,
        always=[name for name in sample.lc_attributes if unsaid[name] is not object],
    )
