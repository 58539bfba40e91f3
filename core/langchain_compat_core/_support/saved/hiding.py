"""Keeps secrets out of what an object shows: `repr`, `dict`, `json`, `dumps`, callbacks and cache keys."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from langchain_compat_core._support.saved.secrets import as_digest, as_hidden, as_marker, masked, masked_value

_Class = TypeVar("_Class", bound=type)
_Method = Callable[..., Any]
_KEEPS_DIGESTS = "_is_for_a_cache_key"


def hides_secrets(cls: _Class) -> _Class:
    """Wrap each of those methods that a pydantic class has. This decorates our classes, and patches the real ones."""
    for name, hiding in _WAYS_OUT.items():
        if (found := getattr(cls, name, None)) is not None:
            is_property = isinstance(found, property)
            method = _wrapped(cls, name, hiding, is_property)
            setattr(cls, name, property(method) if is_property else wraps(found)(method))
    return cls


def _wrapped(cls: Any, name: str, hiding: _Method, is_property: bool) -> _Method:
    own = vars(cls).get(name)

    def inner(self: Any, /, *args: object, **kwargs: object) -> Any:
        found = own.__get__(self) if own else getattr(super(cls, self), name)
        return found if is_property else found(*args, **kwargs)

    return lambda self, /, *args, **kwargs: hiding(inner, self, *args, **kwargs)


def _masked_copy(model: Any) -> Any:
    fields = vars(model)
    changed = {name: safe for name, safe in masked(fields, as_digest).items() if safe is not fields[name]}
    # The model's own key is left out anyway.
    changed = {name: safe for name, safe in changed.items() if name not in getattr(model, "lc_secrets", ())}
    if not changed:
        return model
    copy = model.__copy__()
    vars(copy).update(changed)
    return copy


def _of_a_masked_copy(inner: _Method, model: Any, /, *args: object, **kwargs: object) -> Any:
    return inner(_masked_copy(model), *args, **kwargs)


def _cache_key(inner: _Method, model: Any, /, *args: object, **kwargs: object) -> Any:
    if (copy := _masked_copy(model)) is not model:
        vars(copy).pop("_serialized", None)  # 1.x keeps its `dumpd` there.
        object.__setattr__(copy, "__pydantic_private__", {**(copy.__pydantic_private__ or {}), _KEEPS_DIGESTS: True})
    return inner(copy, *args, **masked(kwargs, as_digest))


def _settings(inner: _Method, model: Any, /, *args: object, **kwargs: object) -> Any:
    return masked(inner(model, *args, **kwargs), as_digest)


def _repr_args(inner: _Method, model: Any) -> Any:
    return [(name, masked_value(name, value, as_hidden)) for name, value in inner(model)]


def _lc_node(inner: _Method, model: Any) -> Any:
    node = inner(model)
    if "kwargs" not in node or _KEEPS_DIGESTS in (model.__pydantic_private__ or ()):
        return node
    return {**node, "kwargs": masked(node["kwargs"], as_marker)}


_WAYS_OUT: dict[str, _Method] = {
    "__repr_args__": _repr_args,
    "to_json": _lc_node,
    "dict": _settings,
    "json": _of_a_masked_copy,
    "model_dump_json": _of_a_masked_copy,
    "_identifying_params": _settings,
    "_get_invocation_params": _settings,
    "_get_llm_string": _cache_key,
}
