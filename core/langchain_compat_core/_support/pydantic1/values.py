"""The values that pydantic 1 converted and pydantic 2 refuses, such as `max_tokens=4096 * 0.7`.

They are converted only after a refusal, which costs valid values nothing and works on validators that are built.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from langchain_compat_core._support.old_api.changes import strictly_before
from langchain_compat_core._support.pydantic1.projects import had_only_pydantic_2, langchain_had_pydantic_1

_T = TypeVar("_T")
# By the type of pydantic 2's error: which values to convert, and how.
_CONVERSIONS: dict[str, tuple[tuple[type, ...], Callable[[Any], Any]]] = {
    "string_type": ((int, float, Decimal), str),
    "int_from_float": ((float, Decimal), int),
}


def attempt_converted(attempt: Callable[[dict[str, Any]], _T], values: dict[str, Any]) -> _T:
    try:
        return attempt(values)
    except ValidationError as error:
        return retry_converted(attempt, values, error)


def retry_converted(attempt: Callable[[dict[str, Any]], _T], values: dict[str, Any], error: ValidationError) -> _T:
    """Convert the values that `error` refuses, and try again. Raise the error that remains, if one does."""
    if had_only_pydantic_2():
        raise error from None
    while True:
        converted = values
        for fault in error.errors(include_url=False):
            converted = _convert(converted, fault["loc"], fault)
        if converted is values:
            if _refuses_variables(error) and strictly_before("variables_error_kept"):
                raise KeyError("input_variables") from error  # A prompt's next check still read them.
            raise error from None
        try:
            return attempt(values := converted)
        except ValidationError as remaining:
            error = remaining


def _refuses_variables(error: ValidationError) -> bool:
    return any(fault["loc"][:1] == ("input_variables",) for fault in error.errors())


def _is_model(value: Any) -> bool:
    return isinstance(value, BaseModel) or hasattr(type(value), "__fields_set__")


def _convert(value: Any, path: Sequence[Any], fault: ErrorDetails) -> Any:
    """Return a copy with the value at `path` converted, or the same object if there is nothing to convert."""
    if not path:
        if fault["type"] in ("model_type", "dict_type") and value is fault["input"] and _is_model(value):
            return dict(value) if langchain_had_pydantic_1() else value  # So it may pass for another model.
        kinds, convert = _CONVERSIONS.get(fault["type"], ((), str))
        return convert(value) if value is fault["input"] and isinstance(value, kinds) else value
    step, *rest = path
    if isinstance(value, dict) and step in value:
        if rest == ["[key]"]:
            key = _convert(fault["input"], (), fault)
            return value if key is fault["input"] else {key if old == step else old: value[old] for old in value}
        item = _convert(value[step], rest, fault)
        return value if item is value[step] else {**value, step: item}
    if isinstance(value, list | tuple) and step in range(len(value)):
        item = _convert(value[step], rest, fault)
        return value if item is value[step] else [*value[:step], item, *value[step + 1 :]]
    return _convert(value, rest, fault)  # The step names a member of a union.
