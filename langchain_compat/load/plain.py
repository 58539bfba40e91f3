"""Building plain values without the general walk's paths and bookkeeping, which only an error or a gap would need."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from pydantic_core import from_json

from langchain_compat._seam import (
    LC_ESCAPE,
    MAX_JSON_SIZE,
    MAX_PLAIN_DEPTH,
    REGISTERED_IDS,
    TEMPLATE_FIELDS,
    NotPlainError,
    check_saved_f_string,
    is_plain_class,
)
from langchain_compat.load.classes import class_for_id
from langchain_compat.load.plans import build_plan_for

_CONTAINERS = frozenset([dict, list])
_DATA = _CONTAINERS | {str}
_OBJECT_START = '{"lc": 1, "type": "constructor"'


def plain_value(text: object) -> Any:
    """Return the object that `dumps` wrote, or None if any part of it needs the general walk."""
    if type(text) is not str or not text.startswith(_OBJECT_START) or len(text) > MAX_JSON_SIZE:
        return None
    try:
        return _built(from_json(text), MAX_PLAIN_DEPTH)
    except Exception:  # The general walk says what is wrong, and where.
        return None


def _built(node: Any, levels: int) -> Any:
    if not levels:
        raise NotPlainError
    if type(node) is list:
        for item in node:
            if type(item) in _CONTAINERS:
                return [_built(item, levels - 1) if type(item) in _CONTAINERS else item for item in node]
        return node
    if "lc" not in node:
        if "_type" in node or LC_ESCAPE in node:
            raise NotPlainError
        return {key: _built(item, levels - 1) if type(item) in _CONTAINERS else item for key, item in node.items()}
    serial_id, kwargs = tuple(node["id"]), node["kwargs"]
    if node["lc"] != 1 or node["type"] != "constructor" or (REGISTERED_IDS and serial_id in REGISTERED_IDS):
        raise NotPlainError
    cls, ordinary, templates = _plan_for(serial_id)
    for name, item in kwargs.items():
        if name not in ordinary:
            raise NotPlainError
        if type(item) in _CONTAINERS:
            kwargs[name] = item = _built(item, levels - 1)
        if name in templates:
            _check_template(item)
        elif name == "template_format" and item != "f-string":
            raise NotPlainError
    return cls(**kwargs)


def _check_template(value: Any) -> None:
    """Pass a safe f-string, or objects, which have had their own checks. Any other kind is the general walk's."""
    if type(value) is str:
        check_saved_f_string(value)
    elif type(value) is dict or (type(value) is list and not _DATA.isdisjoint(map(type, value))):
        raise NotPlainError


@lru_cache(maxsize=256)
def _plan_for(serial_id: tuple[str, ...]) -> tuple[Any, frozenset[str], frozenset[str]]:
    """Return the class, the arguments that need no special handling, and those among them that hold templates."""
    cls = class_for_id(serial_id)
    if not is_plain_class(cls) or (plan := build_plan_for(cls)).supplied or plan.construct:
        raise NotPlainError
    return cls, plan.ordinary, plan.ordinary & TEMPLATE_FIELDS
