"""Pydantic models of what a Runnable takes, returns and lets a call configure."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import dropwhile
from operator import itemgetter
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from pydantic import BaseModel, Field, RootModel

from langchain_compat_core.runnables.base import Runnable
from langchain_compat_core.runnables.config import RunnableConfig
from langchain_compat_core.runnables.passthrough import RunnableAssign, RunnablePick
from langchain_compat_core.runnables.source import get_function_first_arg_dict_keys
from langchain_compat_core.runnables.utils import ConfigurableFieldSpec
from langchain_compat_core.utils.pydantic import create_model_v2, is_basemodel_subclass

_Fields = dict[str, tuple[Any, Any]]
_Steps = Sequence[Runnable[Any, Any]]


def generic_types(cls: type) -> tuple[Any, ...]:
    """Return the input and the output type that a class, or the nearest of its bases, was declared with."""
    return tuple(Any if isinstance(one, TypeVar) else one for one in _declared_types(cls))


def _declared_types(alias: Any) -> tuple[Any, ...]:
    pydantic = getattr(alias, "__pydantic_generic_metadata__", {})
    cls = get_origin(alias) or pydantic.get("origin") or alias
    if cls is Runnable:
        found = vars(cls)["__parameters__"]
    else:
        bases = vars(cls).get("__orig_bases__", cls.__bases__)
        choices = [_declared_types(base) for base in bases if issubclass(get_origin(base) or base, Runnable)]
        found = min(choices, key=lambda types: sum(one is Any or isinstance(one, TypeVar) for one in types))
    parameters = getattr(cls, "__pydantic_generic_metadata__", {}).get("parameters") or cls.__parameters__
    given = dict(zip(parameters, get_args(alias) or pydantic.get("args", ()), strict=False))
    return tuple(_substituted(one, given) for one in found)


def _substituted(annotation: Any, given: dict[Any, Any]) -> Any:
    if isinstance(annotation, TypeVar):
        return given.get(annotation, annotation)
    if get_origin(annotation) and (inner := getattr(annotation, "__parameters__", ())):
        return annotation[tuple(given.get(one, one) for one in inner)]
    return annotation


def schema_of_type(name: str, annotation: Any, module: str | None = None) -> type[BaseModel]:
    """Return a model as it is, and wrap any other type, or (type, default), in a root model."""
    if isinstance(annotation, type) and get_origin(annotation) is None and is_basemodel_subclass(annotation):
        return annotation
    return create_model_v2(name, root=annotation, module_name=module)


def schema_of_fields(name: str, fields: _Fields) -> type[BaseModel]:
    return create_model_v2(name, field_definitions=fields)


def fields_of_schema(schema: Any) -> _Fields | None:
    """Return the type and the default of each key, or None if the schema does not list keys."""
    if issubclass(schema, BaseModel):
        fields = schema.model_fields.items()
        listed = {field.alias or key: (field.annotation, _default(field, field.is_required())) for key, field in fields}
        return None if issubclass(schema, RootModel) else listed
    listed = {key: (field.annotation, _default(field, field.required)) for key, field in schema.__fields__.items()}
    return None if "__root__" in listed else listed


def _default(field: Any, required: bool) -> Any:
    if field.default_factory:
        return Field(default_factory=field.default_factory)
    return ... if required else field.default


def schema_of_config(name: str, specs: Sequence[ConfigurableFieldSpec], include: Sequence[str]) -> type[BaseModel]:
    fields: _Fields = {}
    if specs:
        keys = {s.id: (s.annotation, Field(s.default, title=s.name, description=s.description)) for s in specs}
        fields["configurable"] = (schema_of_fields("Configurable", keys), None)
    for key, annotation in get_type_hints(RunnableConfig).items():
        if key in include and key != "configurable":
            fields[key] = (annotation, None)
    return schema_of_fields(name, fields)


def function_input_schema(runnable: Runnable[Any, Any], function: Callable[..., Any]) -> type[BaseModel]:
    """Use the function's annotation, or else the keys that it reads from its argument."""
    name, annotation = runnable.get_name("Input"), runnable.InputType
    keys: Any = None
    if isinstance(function, itemgetter):
        keys = function.__reduce__()[1]
        if not all(isinstance(key, str) and key for key in keys):
            keys, annotation = None, list[Any]
    elif annotation is Any:
        keys = get_function_first_arg_dict_keys(function)
    return schema_of_fields(name, dict.fromkeys(keys, (Any, ...))) if keys else schema_of_type(name, annotation)


def merged_input_schema(name: str, steps: _Steps, config: RunnableConfig | None) -> type[BaseModel] | None:
    """Return the keys that any of the steps needs, or None if one of them takes something other than keys."""
    merged: _Fields = {}
    for step in steps:
        schema: Any = step.get_input_schema(config)
        if (fields := fields_of_schema(schema)) is None:
            if not issubclass(schema, RootModel) or schema.model_fields["root"].annotation is not Any:
                return None
            fields = {"root": (Any, ...)}  # 0.3 and 1.x show a step that takes anything as a key.
        merged.update(fields)
    return schema_of_fields(name, merged)


def _reshapes(step: Runnable[Any, Any]) -> bool:
    return isinstance(step, (RunnableAssign, RunnablePick))


def sequence_input_schema(steps: _Steps, config: RunnableConfig | None) -> type[BaseModel]:
    """Return what the first real step needs, less the keys that are assigned before it."""
    start = len(steps) - max(1, len(list(dropwhile(_reshapes, steps))))
    schema = steps[start].get_input_schema(config)
    for step in reversed(steps[:start]):
        if not isinstance(step, RunnableAssign):
            continue
        if (fields := fields_of_schema(schema)) is None:
            schema = step.get_input_schema(config)
        else:
            needed = {key: field for key, field in fields.items() if key not in step.mapper.steps__}
            schema = schema_of_fields("RunnableSequenceInput", needed)
    return schema


def sequence_output_schema(steps: _Steps, config: RunnableConfig | None) -> type[BaseModel]:
    """Return what the last real step gives, with the keys that are assigned or picked after it."""
    name, end = "RunnableSequenceOutput", max(1, len(list(dropwhile(_reshapes, reversed(steps)))))
    schema = steps[end - 1].get_output_schema(config)
    step: Any
    for step in steps[end:]:
        if (fields := fields_of_schema(schema)) is None:
            schema = step.get_output_schema(config)
        elif isinstance(step, RunnableAssign):
            added = fields_of_schema(step.mapper.get_output_schema(config)) or {}
            schema = schema_of_fields(name, {**fields, **added})
        elif isinstance(step.keys, str):
            schema = schema_of_type(name, fields.get(step.keys, Any))
        else:
            schema = schema_of_fields(name, {key: field for key, field in fields.items() if key in step.keys})
    return schema
