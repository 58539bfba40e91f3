"""Shortcuts through pydantic for the objects that are made once per token."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import BaseModel, GetJsonSchemaHandler, TypeAdapter
from pydantic_core import core_schema

_Model = TypeVar("_Model", bound=BaseModel)
_built: set[type] = set()
_set_fields = vars(BaseModel)["__dict__"].__set__
_set_given = vars(BaseModel)["__pydantic_fields_set__"].__set__
_set_extra = vars(BaseModel)["__pydantic_extra__"].__set__
_set_private = vars(BaseModel)["__pydantic_private__"].__set__


def fill_unchecked(model: _Model, fields: dict[str, Any], given: set[str], extra: dict[str, Any] | None) -> _Model:
    """Initialize one of our own models with a value, known to be valid, for each of its fields."""
    if type(model) not in _built:
        type(model).model_rebuild()  # Until a class is built, pydantic cannot dump its instances from inside others.
        _built.add(type(model))
    _set_fields(model, fields)
    _set_given(model, given)
    _set_extra(model, extra)
    _set_private(model, None)
    return model


blank = object.__new__
"""Make an instance of a class, for `fill_unchecked`."""


class AnyKindOf:
    """Marks a field that holds instances of `base`, inside `lists` levels of lists.

    Instances cost one type check and are dumped with their own class's fields; a dict goes through `revive`.
    The schema of `base` is built only if someone asks for the JSON schema.
    """

    def __init__(self, base: Any, revive: Callable[[dict[str, Any]], Any] | None = None, *, lists: int = 0) -> None:
        self.base, self.revive, self.lists = base, revive, lists

    def _from_dict(self, value: Any) -> Any:
        if isinstance(value, dict):
            value = self.revive(value) if self.revive else self.base(**value)
        if not isinstance(value, self.base):
            raise ValueError(f"expected a {self.base.__name__}, got {type(value).__name__}")
        return value

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> core_schema.CoreSchema:
        schema: core_schema.CoreSchema = core_schema.union_schema(
            [
                core_schema.is_instance_schema(self.base),
                (core_schema.no_info_plain_validator_function(self._from_dict), "dict"),
            ],
            mode="left_to_right",
            serialization=core_schema.simple_ser_schema("any"),
        )
        for _ in range(self.lists):
            schema = core_schema.list_schema(schema)
        return schema

    def __get_pydantic_json_schema__(self, schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        described = handler(TypeAdapter(self.base | None).core_schema)["anyOf"][0]
        for _ in range(self.lists):
            described = {"type": "array", "items": described}
        return dict(described)
