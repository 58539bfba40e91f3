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
    is_plain_class,
    no_saved_jinja2,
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
        for index, item in enumerate(node):
            if type(item) in _CONTAINERS:
                node[index] = _built(item, levels - 1)
        return node
    if "lc" not in node:
        if "_type" in node or LC_ESCAPE in node:
            raise NotPlainError
        return {key: _built(item, levels - 1) if type(item) in _CONTAINERS else item for key, item in node.items()}
    serial_id, kwargs = tuple(node["id"]), node["kwargs"]
    cls, ordinary, check = _plan_for(serial_id)
    if node["lc"] != 1 or node["type"] != "constructor" or serial_id in REGISTERED_IDS:
        raise NotPlainError
    has_text = False
    for name, item in kwargs.items():
        if name not in ordinary:
            raise NotPlainError
        if type(item) in _CONTAINERS:
            kwargs[name] = item = _built(item, levels - 1)
        if name in TEMPLATE_FIELDS and not has_text:
            has_text = not _DATA.isdisjoint(map(type, item)) if type(item) is list else type(item) in _DATA
    if check and has_text:  # An object inside has had its own check.
        no_saved_jinja2(serial_id, kwargs)
        check(cls, kwargs, ())
    return cls(**kwargs)


@lru_cache(maxsize=256)
def _plan_for(serial_id: tuple[str, ...]) -> tuple[Any, frozenset[str], Any]:
    if serial_id in REGISTERED_IDS or not is_plain_class(cls := class_for_id(serial_id)):
        raise NotPlainError
    plan = build_plan_for(cls)
    if plan.supplied or plan.construct:
        raise NotPlainError
    return cls, plan.ordinary, plan.check
