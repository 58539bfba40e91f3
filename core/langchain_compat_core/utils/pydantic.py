"""Treating pydantic 1 and pydantic 2 models alike, and making models at run time.

`pydantic.v1` is slow to import, and no model of its kind can exist until the user has imported it.
"""

from __future__ import annotations

import sys
import textwrap
import warnings
from collections.abc import Callable
from copy import copy
from functools import lru_cache, wraps
from types import GenericAlias
from typing import Any, TypeGuard

import pydantic
from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.fields import FieldInfo

PYDANTIC_MAJOR_VERSION, PYDANTIC_MINOR_VERSION = map(int, pydantic.VERSION.split(".")[:2])
IS_PYDANTIC_V1 = False
IS_PYDANTIC_V2 = True

NO_DEFAULT = object()

ModelClass = Any  # Of either pydantic.

_LENIENT = ConfigDict(
    arbitrary_types_allowed=True, coerce_numbers_to_str=True, defer_build=True, protected_namespaces=()
)
_FROZEN = ConfigDict(arbitrary_types_allowed=True, frozen=True, protected_namespaces=())


def get_pydantic_major_version() -> int:
    return PYDANTIC_MAJOR_VERSION


def pydantic_v1_class(name: str) -> Any:
    """Return a class of pydantic 1 for use in `isinstance`, or `()`, which nothing is, if it was never imported."""
    module, _, name = f"pydantic.v1.{name}".rpartition(".")
    return getattr(sys.modules.get(module), name, ())


def is_pydantic_v1_subclass(cls: type) -> bool:
    return issubclass(cls, pydantic_v1_class("BaseModel"))


def is_pydantic_v2_subclass(cls: type) -> TypeGuard[type[BaseModel]]:
    return issubclass(cls, BaseModel)


def is_basemodel_subclass(cls: Any) -> bool:
    """Say whether something is a model class of either pydantic."""
    if not isinstance(cls, type) or isinstance(cls, GenericAlias):
        return False
    return is_pydantic_v2_subclass(cls) or is_pydantic_v1_subclass(cls)


def is_basemodel_instance(obj: Any) -> bool:
    return is_basemodel_subclass(type(obj))


def _is_v2(model: Any) -> bool:
    if not is_basemodel_subclass(model):
        raise TypeError(f"Expected a Pydantic model. Got {model}")
    return issubclass(model, BaseModel)


def get_fields(model: Any) -> dict[str, Any]:
    """Return the fields of a model, or of a model class."""
    kind: Any = model if isinstance(model, type) else type(model)
    fields: dict[str, Any] = kind.model_fields if _is_v2(kind) else kind.__fields__
    return fields


def model_json_schema(model: ModelClass) -> dict[str, Any]:
    schema: dict[str, Any] = model.model_json_schema() if _is_v2(model) else model.schema()
    return schema


def model_validate(model: ModelClass, obj: Any) -> Any:
    return model.model_validate(obj) if _is_v2(model) else model.parse_obj(obj)


def pre_init(func: Callable[[Any, dict[str, Any]], Any]) -> Any:
    """Run a method before validation, on the given values with the defaults filled in."""

    @wraps(func)
    def with_defaults(cls: type[BaseModel], given: dict[str, Any]) -> Any:
        values = dict(given)
        by_name = cls.model_config.get("populate_by_name") or cls.model_config.get("validate_by_name")
        for name, field in cls.model_fields.items():
            if by_name and field.alias in values:
                values[name] = values.pop(field.alias)
            if values.get(name) is None and not field.is_required():
                values[name] = field.get_default(call_default_factory=True, validated_data=values)
        return func(cls, values)

    return model_validator(mode="before")(classmethod(with_defaults))  # type: ignore[arg-type]


def model_of_fields(name: str, fields: dict[str, Any], doc: str | None, *, v1: bool = False) -> ModelClass:
    """Make a model that takes any type, from `(annotation, default)` pairs."""
    model: ModelClass
    if v1:
        from pydantic.v1 import BaseConfig, create_model

        model = create_model(
            name, __config__=type("Config", (BaseConfig,), {"arbitrary_types_allowed": True}), **fields
        )
    elif any(hasattr(BaseModel, field) for field in fields):
        with warnings.catch_warnings():  # An argument may well be called `schema` or `json`.
            warnings.filterwarnings("ignore", message="Field name .* shadows an attribute")
            model = pydantic.create_model(name, __config__=_LENIENT, **fields)
    else:
        model = pydantic.create_model(name, __config__=_LENIENT, **fields)
    model.__doc__ = textwrap.dedent(doc or "")
    return model


def _create_subset_model(
    name: str,
    model: ModelClass,
    field_names: list[str],
    *,
    descriptions: dict[str, str] | None = None,
    fn_description: str | None = None,
) -> ModelClass:
    """Make a model with some of another's fields."""
    described, doc = descriptions or {}, fn_description or model.__doc__
    fields = {key: copy(get_fields(model)[key]) for key in field_names}
    if _is_v2(model):
        for key in described.keys() & fields.keys():
            fields[key] = FieldInfo.merge_field_infos(fields[key], description=described[key])
        return model_of_fields(name, {key: (field.annotation, field) for key, field in fields.items()}, doc)
    for key in described.keys() & fields.keys():
        fields[key].field_info = copy(fields[key].field_info)
        fields[key].field_info.description = described[key]
    # pydantic 1 has folded each constraint into its field's type, and refuses to do so twice.
    subset = model_of_fields(name, {}, doc, v1=True)
    subset.__fields__ = fields
    return subset


def create_model(model_name: str, module_name: str | None = None, /, **field_definitions: Any) -> type[BaseModel]:
    """Do `create_model_v2` with fields as keywords, and `__root__` for the root."""
    root = field_definitions.pop("__root__", None)
    return create_model_v2(model_name, module_name=module_name, field_definitions=field_definitions, root=root)


def create_model_v2(
    model_name: str,
    *,
    module_name: str | None = None,
    field_definitions: dict[str, Any] | None = None,
    root: Any | None = None,
) -> type[BaseModel]:
    """Make a model of `(annotation, default)` fields, or of one `root`. Equal requests get the same class."""
    fields = tuple((field_definitions or {}).items())
    if root and fields:
        raise NotImplementedError(
            f"When specifying __root__ no other fields should be provided. Got {field_definitions}"
        )
    try:
        hash((fields, root))
    except TypeError:
        return _make_model.__wrapped__(model_name, module_name, fields, root)
    return _make_model(model_name, module_name, fields, root)


@lru_cache(maxsize=256)
def _make_model(name: str, module: str | None, fields: tuple[tuple[str, Any], ...], root: Any) -> type[BaseModel]:
    if not root:
        return pydantic.create_model(name, __config__=_FROZEN, **dict(_legal_field(*field) for field in fields))
    annotation, *default = root if isinstance(root, tuple) else (root,)
    if is_basemodel_subclass(annotation) and is_pydantic_v1_subclass(annotation):
        annotation = pydantic.InstanceOf[annotation]  # type: ignore[misc, valid-type]

    class Root(pydantic.RootModel):  # type: ignore[type-arg]
        model_config = ConfigDict(arbitrary_types_allowed=True, defer_build=True)

        @classmethod
        def model_json_schema(cls, *args: Any, **kwargs: Any) -> dict[str, Any]:
            return {**super().model_json_schema(*args, **kwargs), "title": name}

    root_field: Any = (annotation, default[0] if default else ...)
    return pydantic.create_model(name, __base__=Root, __module__=module or __name__, root=root_field)


def _legal_field(name: str, definition: Any) -> tuple[str, Any]:
    """Put a field whose name pydantic refuses behind an alias."""
    if not name.startswith("_") and name not in dir(BaseModel):
        return name, definition
    if isinstance(definition, FieldInfo):
        raise NotImplementedError(f"The reserved name {name!r} needs an (annotation, default) pair, not a Field.")
    annotation, default = definition
    title = name.lstrip("_").replace("_", " ").title()
    return f"private_{name}", (annotation, Field(default=default, alias=name, title=title))
