"""A short way for what programs dump and load most: a text or chat prompt with nothing but f-string templates.

Each function gives what the general walk would give, or None as soon as it meets anything else.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import cache
from json.encoder import encode_basestring_ascii as quoted
from operator import itemgetter
from typing import Any, NamedTuple

from langchain_compat import _seam
from langchain_compat._seam import REGISTERED_IDS, check_saved_f_string, f_string_variables

_CLASSES = (
    "PromptTemplate",
    "ChatPromptTemplate",
    "SystemMessagePromptTemplate",
    "HumanMessagePromptTemplate",
    "AIMessagePromptTemplate",
    "MessagesPlaceholder",
)
_TEXT_FIELDS = frozenset(["input_variables", "template", "template_format"])
_FIELDS = _TEXT_FIELDS | {"prompt", "messages", "variable_name"}
_START = '{"lc": 1, "type": "constructor", "id": ["langchain", "prompts", '
_LONGEST = 100_000
_set = object.__setattr__


class _Shape(NamedTuple):
    head: str
    tail: str
    """The JSON before and after the arguments."""
    written: tuple[str, ...]
    others: Callable[[dict[str, Any]], Any]
    """Picks the fields that are not written, which must all have their defaults."""
    usual: Any
    defaults: dict[str, Any]


@cache
def _tables() -> tuple[dict[type, _Shape], dict[tuple[str, ...], type]]:
    """Return the shape of each class, and the class of each id."""
    shapes, classes = {}, {}
    for name in _CLASSES:
        cls = getattr(_seam, name)
        head = json.dumps({"lc": 1, "type": "constructor", "id": cls.lc_id(), "kwargs": {}})[:-2]
        tail = f'}}, "name": "{name}"}}' if issubclass(cls, _seam.Runnable) else "}}"
        defaults = {key: field.get_default(call_default_factory=True) for key, field in cls.model_fields.items()}
        others = itemgetter(*(key for key in defaults if key not in _FIELDS))
        written = tuple(key for key in defaults if key in _FIELDS)
        shapes[cls], classes[tuple(cls.lc_id())] = _Shape(head, tail, written, others, others(defaults), defaults), cls
    return shapes, classes


def quick_dumps(prompt: Any) -> str | None:
    shapes = _tables()[0]
    try:
        return _written(prompt, shapes) if type(prompt) in shapes else None
    except (KeyError, TypeError, RecursionError):
        return None


def _written(value: Any, shapes: dict[type, Any]) -> str:
    head, tail, written, others, usual, _ = shapes[type(value)]
    fields, pairs = value.__dict__, []
    if others(fields) != usual:
        raise KeyError
    for name in written:
        if type(item := fields[name]) is str:
            pairs.append(f'"{name}": {quoted(item)}')
        elif name == "input_variables":
            pairs.append(f'"{name}": [{", ".join(map(quoted, item))}]')
        elif name == "messages":
            pairs.append(f'"{name}": [{", ".join([_written(entry, shapes) for entry in item])}]')
        else:
            pairs.append(f'"{name}": {_written(item, shapes)}')
    return f"{head}{', '.join(pairs)}{tail}"


def quick_loads(text: object) -> Any:
    if type(text) is not str or not text.startswith(_START) or len(text) > _LONGEST:
        return None
    try:
        prompt, end = _decode(text)
    except Exception:  # The general walk says what is wrong, and where.
        return None
    return prompt if end == len(text) else None


def _built(node: dict[str, Any]) -> Any:
    """Build a node, or pass the arguments that the next node will take."""
    if "lc" not in node:
        if not _FIELDS.issuperset(node) or node.get("template_format", "f-string") != "f-string":
            raise KeyError
        if "template" in node:
            check_saved_f_string(node["template"])
        elif "messages" in node and not all(map(_tables()[0].__contains__, map(type, node["messages"]))):
            raise KeyError
        return node
    serial_id, kwargs = tuple(node["id"]), node["kwargs"]
    if node["lc"] != 1 or node["type"] != "constructor" or serial_id in REGISTERED_IDS:
        raise KeyError
    shapes, classes = _tables()
    cls: Any = classes[serial_id]
    if "prompt" in kwargs and type(kwargs["prompt"]) not in shapes:
        raise KeyError
    if serial_id[-1] == "PromptTemplate" and not _seam.HOSTED and cls.__pydantic_complete__:
        return _text_prompt(cls, shapes[cls].defaults, kwargs)
    return cls(**kwargs)


def _text_prompt(cls: Any, defaults: dict[str, Any], kwargs: dict[str, Any]) -> Any:
    """Skip pydantic, which would check a second time the one text that there is to check."""
    names = list(f_string_variables(kwargs["template"]))
    if "stop" in names or not _TEXT_FIELDS.issuperset(kwargs):
        raise KeyError
    fresh = {"input_variables": names, "optional_variables": [], "input_types": {}, "partial_variables": {}}
    prompt = object.__new__(cls)
    _set(prompt, "__dict__", {**defaults, **kwargs, **fresh})
    _set(prompt, "__pydantic_fields_set__", {*kwargs, "input_variables", "partial_variables"})
    _set(prompt, "__pydantic_extra__", None)
    _set(prompt, "__pydantic_private__", None)
    return prompt


_decode = json.JSONDecoder(object_hook=_built).raw_decode
