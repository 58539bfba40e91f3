"""The base of every pydantic class that old programs subclass."""

from __future__ import annotations

import builtins
import json
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic._internal._model_construction import ModelMetaclass
from pydantic.fields import FieldInfo, ModelPrivateAttr
from pydantic_core import PydanticUndefined, to_jsonable_python
from typing_extensions import Self

from langchain_compat_core._support.patching import NoticesPatches
from langchain_compat_core._support.pydantic1.projects import (
    had_only_pydantic_2,
    is_project_code,
    langchain_had_pydantic_1,
    module_of_class,
)
from langchain_compat_core._support.pydantic1.values import retry_converted
from langchain_compat_mapping import paths

_WRITTEN_FOR_PYDANTIC_2 = frozenset(
    [
        "langchain_compat",
        "langchain_compat_core",
        "langchain",
        "langchain_core",
        "langchain_classic",
        "langchain_community",
        "langchain_openai",
        "langgraph",
    ]
)


class HabitsMeta(NoticesPatches, ModelMetaclass):
    """Rewrites a class body that has the habits of pydantic 1, before pydantic 2 sees it."""

    def __new__(mcs, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **kwargs: Any) -> Any:
        # pydantic looks one frame up for the names in string annotations, and would find this frame.
        caller = sys._getframe(1)
        if kwargs.pop("__pydantic_reset_parent_namespace__", True):
            local = caller.f_locals is not caller.f_globals and caller.f_code.co_name != "<module>"
            namespace["__pydantic_parent_namespace__"] = dict(caller.f_locals) if local else None
        plain: dict[str, Any] = {}
        not_fields: set[str] = set()
        package = str(namespace.get("__module__")).partition(".")[0]
        may_have_habits = package not in _WRITTEN_FOR_PYDANTIC_2 and not kwargs.get("__pydantic_generic_metadata__")
        is_own = may_have_habits and is_project_code(module_of_class(namespace, caller))
        if may_have_habits and not (is_own and had_only_pydantic_2() and not _replaces_validator(bases, namespace)):
            from langchain_compat_core._support.pydantic1.habits import mixins_annotations, modernize

            is_old = is_own and langchain_had_pydantic_1()
            bases, plain = modernize(bases, namespace, kwargs, is_old=is_old)
            if is_old:
                not_fields = mixins_annotations(bases, namespace)
                namespace["__annotations__"].update(dict.fromkeys(not_fields, ClassVar[Any]))
        kwargs["__pydantic_reset_parent_namespace__"] = False
        cls: Any = ModelMetaclass.__new__(mcs, name, bases, namespace, **kwargs)
        cls.__class_vars__.difference_update(not_fields)  # Or no instance could be given one.
        for key, value in plain.items():
            setattr(cls, key, value)
        cls.__abstractmethods__ = cls.__abstractmethods__.difference(plain)
        return cls

    if not TYPE_CHECKING:

        def __getattr__(cls, name: str) -> Any:
            if name == "Config":  # For `class Config(LLMChain.Config)`.
                return type(name, (), dict(cls.model_config))
            found = ModelMetaclass.__getattr__(cls, name)
            # `Class._name` is the value that the body gave it, as it was in pydantic 1.
            return (
                found.default
                if isinstance(found, ModelPrivateAttr) and found.default is not PydanticUndefined
                else found
            )

    # Repeated here, since the metaclass of `pydantic.v1` may join the bases later.
    __instancecheck__ = type.__instancecheck__
    __subclasscheck__ = type.__subclasscheck__

    @property
    def __fields__(cls) -> dict[str, Any]:
        return old_fields(cls)


def _replaces_validator(bases: tuple[type, ...], namespace: dict[str, Any]) -> bool:
    """pydantic 2 runs whatever has the name of a base's validator. A class of ours lists those that only 0.3's had."""
    return any(name in namespace for base in bases for name in getattr(base, "__released_validators__", ()))


class _OldField:
    """A field, with the attribute names of pydantic 1 beside those of pydantic 2."""

    def __init__(self, name: str, field: FieldInfo) -> None:
        self.name, self.alias, self.has_alias = name, field.alias or name, field.alias is not None
        self.required, self.field_info = field.is_required(), field
        self.default = None if field.default is PydanticUndefined else field.default
        self.type_ = self.outer_type_ = field.annotation

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__dict__.get("field_info"), name)


def old_fields(model: Any) -> dict[str, Any]:
    return {name: _OldField(name, field) for name, field in model.model_fields.items()}


class CompatModel(BaseModel, metaclass=HabitsMeta):
    """A pydantic 2 model with the methods of pydantic 1, whose subclasses may keep its habits."""

    model_config = ConfigDict(
        arbitrary_types_allowed=True, coerce_numbers_to_str=True, defer_build=True, protected_namespaces=()
    )

    if not TYPE_CHECKING:

        def __init__(self, /, **values: Any) -> None:
            try:
                super().__init__(**values)
            except ValidationError as error:
                retry_converted(lambda converted: super(CompatModel, self).__init__(**converted), values, error)

        __init__.__pydantic_base_init__ = True  # So that pydantic does not route its own validation through it.

    @property
    def __fields__(self) -> builtins.dict[str, Any]:
        return old_fields(type(self))

    def dict(self, **kwargs: Any) -> builtins.dict[str, Any]:
        """Return the fields as plain data. Unlike `model_dump`, this asks nested models for their own `dict`."""
        if kwargs:
            dumped = self.model_dump(**kwargs)
            if any(isinstance(kwargs.get(key), Mapping) for key in ("include", "exclude")):
                return dumped
            flags = {key: value for key, value in kwargs.items() if key not in ("include", "exclude")}
            return {name: _plain(self.__dict__.get(name, value), **flags) for name, value in dumped.items()}
        fields = type(self).model_fields
        return {name: _plain(value) for name, value in self if not (name in fields and fields[name].exclude)}

    def json(self, **kwargs: Any) -> str:
        choices = {key: kwargs.pop(key) for key in list(kwargs) if key.startswith(("include", "exclude", "by_alias"))}
        default = kwargs.pop("encoder", None) or to_jsonable_python
        return json.dumps(CompatModel.dict(self, **choices), default=default, **kwargs)

    def copy(self, *, include: Any = None, exclude: Any = None, update: Any = None, deep: bool = False) -> Self:
        """Copy the model. Unlike pydantic's own, this keeps the fields that are left out of dumps."""
        copied = self.model_copy(update=update, deep=deep)
        for name in list(copied.__dict__):
            if (name in (exclude or ()) or (include is not None and name not in include)) and name not in (
                update or ()
            ):
                del copied.__dict__[name]
        return copied

    @classmethod
    def parse_obj(cls, obj: Any) -> Self:
        return cls.model_validate(obj)

    @classmethod
    def schema(cls, by_alias: bool = True, **kwargs: Any) -> builtins.dict[str, Any]:  # type: ignore[override]
        return cls.model_json_schema(by_alias=by_alias, **kwargs)

    @classmethod
    def update_forward_refs(cls, **localns: Any) -> None:
        cls.model_rebuild(force=True, _types_namespace={**sys._getframe(1).f_locals, **localns})

    def __setstate__(self, state: builtins.dict[Any, Any]) -> None:
        BaseModel.__setstate__(self, _todays_state(type(self), state))


def _plain(value: Any, **flags: Any) -> Any:
    if isinstance(value, BaseModel):
        if value.__pydantic_root_model__:
            return _plain(vars(value)["root"], **flags)
        # The real core's models, and users' plain ones, have a `dict` that only warns and dumps.
        if hasattr(value, "asdict"):
            return value.asdict() if paths.is_library(type(value).dict.__module__) else value.dict()
        if type(value).dict is BaseModel.dict:
            return value.model_dump(**flags)
        return value.dict(**flags) if type(value).dict is CompatModel.dict else value.dict()
    if isinstance(value, dict):
        return {key: _plain(item, **flags) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_plain(item, **flags) for item in value)
    return value.dict() if not isinstance(value, type) and hasattr(value, "__fields__") else value


def _todays_state(cls: type[BaseModel], state: dict[Any, Any]) -> dict[Any, Any]:
    """Complete a pickle that pydantic 1 wrote, or a release in which the class had fewer fields."""
    values = state.get("__dict__", {})
    if "__pydantic_fields_set__" in state and cls.model_fields.keys() <= values.keys():
        return state
    defaults = {
        name: field.get_default(call_default_factory=True, validated_data=values)
        for name, field in cls.model_fields.items()
        if name not in values and not field.is_required()
    }
    private = {name: value.get_default() for name, value in cls.__private_attributes__.items()}
    private = {name: value for name, value in private.items() if value is not PydanticUndefined}
    private.update(state.get("__private_attribute_values__") or state.get("__pydantic_private__") or {})
    extra = state.get("__pydantic_extra__")
    return {
        "__dict__": {**values, **defaults},
        "__pydantic_fields_set__": state.get("__pydantic_fields_set__", state.get("__fields_set__", set())),
        "__pydantic_extra__": {} if extra is None and cls.model_config.get("extra") == "allow" else extra,
        "__pydantic_private__": private if cls.__private_attributes__ else None,
    }
