"""Objects from the real `pydantic.v1` in a class body, which pydantic 2 would skip without a word."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Callable
from typing import Annotated, Any, get_args, get_origin

from pydantic import Field, PlainValidator, PrivateAttr
from pydantic.deprecated.class_validators import root_validator, validator

_FIELD_ARGUMENTS = {
    **{
        name: name
        for name in ["alias", "title", "description", "default_factory", "gt", "ge", "lt", "le", "multiple_of"]
    },
    **{name: name for name in ["min_length", "max_length", "max_digits", "decimal_places", "discriminator", "repr"]},
    "min_items": "min_length",
    "max_items": "max_length",
    "regex": "pattern",
}


def convert_v1_objects(v1: Any, bases: tuple[type, ...], namespace: dict[str, Any]) -> tuple[type, ...]:
    """Replace v1 fields, private attributes and validators, and return the bases without those of v1."""
    for mixin in [base for base in bases if issubclass(base, v1.BaseModel)]:
        _absorb(v1, mixin, namespace)
    for name, value in list(namespace.items()):
        if isinstance(value, v1.fields.FieldInfo):
            namespace[name] = _field(v1, value)
        elif isinstance(value, v1.fields.ModelPrivateAttr):
            given = {} if value.default is v1.fields.Undefined else {"default": value.default}
            namespace[name] = PrivateAttr(default_factory=value.default_factory, **given)
        elif isinstance(value, classmethod):
            namespace[name] = _validator(value)
    return tuple(base for base in bases if not issubclass(base, v1.BaseModel))


def _absorb(v1: Any, mixin: Any, namespace: dict[str, Any]) -> None:
    """Copy in a v1 model that is listed as a base: no class can be a model of both versions."""
    for owner in mixin.__mro__[: mixin.__mro__.index(v1.BaseModel)]:
        for name, value in vars(owner).items():
            if not name.startswith(("__", "_abc_")) and name != "Config":
                namespace.setdefault(name, value)
    for name, field in mixin.__fields__.items():
        namespace.setdefault("__annotations__", {}).setdefault(name, field.annotation)
        namespace.setdefault(name, field.field_info)


def _field(v1: Any, old: Any) -> Any:
    given = {new: getattr(old, name) for name, new in _FIELD_ARGUMENTS.items() if getattr(old, name) is not None}
    if old.default is not v1.fields.Undefined and old.default is not ... and old.default_factory is None:
        given["default"] = old.default
    return Field(**given, exclude=old.exclude is True or None, json_schema_extra=old.extra or None)


def _validator(method: Any) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        if (whole := getattr(method, "__root_validator_config__", None)) is not None:
            return root_validator(pre=whole.pre, skip_on_failure=True)(whole.func)
        if (found := getattr(method, "__validator_config__", None)) is not None:
            fields, one = found
            decorate = validator(*fields, pre=one.pre, each_item=one.each_item, always=one.always, check_fields=False)
            return decorate(_with_v1_arguments(one.func, fields[0]))
    return method


def _with_v1_arguments(function: Callable[..., Any], field: str) -> Callable[..., Any]:
    """pydantic 2 passes `values` to an old validator, but refuses one that also asks for `field` or `config`."""
    wanted = inspect.signature(function).parameters
    takes_all = any(parameter.kind is parameter.VAR_KEYWORD for parameter in wanted.values())

    def check(cls: Any, value: Any, values: dict[str, Any]) -> Any:
        offered = {"values": values, "field": cls.__fields__.get(field), "config": cls.model_config}
        return function(cls, value, **{name: item for name, item in offered.items() if takes_all or name in wanted})

    return check


def mentions_v1_type(annotation: Any) -> bool:
    if get_origin(annotation) is type:
        return False
    if isinstance(annotation, type) and not get_args(annotation):
        return hasattr(annotation, "__get_validators__") and not hasattr(annotation, "__get_pydantic_core_schema__")
    return any(mentions_v1_type(argument) for argument in get_args(annotation))


def checked_by_v1(v1: Any, annotation: Any) -> Any:
    """Return an annotation that hands the whole field to pydantic 1, which alone knows its own types."""
    config = type("Config", (v1.BaseConfig,), {"arbitrary_types_allowed": True})
    holder = v1.create_model("Value", __config__=config, value=(annotation, ...))
    return Annotated[Any, PlainValidator(lambda value: holder(value=value).value)]
