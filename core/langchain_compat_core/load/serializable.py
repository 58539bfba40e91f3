"""Objects that can describe the call that would build them again."""

from __future__ import annotations

from abc import ABC
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from pydantic.fields import FieldInfo
from typing_extensions import NotRequired, TypedDict

from langchain_compat_core._support.old_api.older_texts import older_filled_fields
from langchain_compat_core._support.old_api.older_values import arguments_as_released, equals_as_in_pydantic_1
from langchain_compat_core._support.old_api.written_for import written_for
from langchain_compat_core._support.pydantic1.model import CompatModel
from langchain_compat_core._support.saved.plain import empty_default
from langchain_compat_core._support.saved.secrets import SecretMarker
from langchain_compat_mapping import paths


class BaseSerialized(TypedDict):
    lc: int
    id: list[str]
    name: NotRequired[str]
    graph: NotRequired[dict[str, Any]]


class SerializedConstructor(BaseSerialized):
    type: Literal["constructor"]
    kwargs: dict[str, Any]


class SerializedSecret(BaseSerialized):
    type: Literal["secret"]


class SerializedNotImplemented(BaseSerialized):
    type: Literal["not_implemented"]
    repr: str | None


class Serializable(CompatModel, ABC):
    """A model that `dumps` writes as a constructor call, if its class opts in with `is_lc_serializable`."""

    @classmethod
    def is_lc_serializable(cls) -> bool:
        return False

    @classmethod
    def get_lc_namespace(cls) -> list[str]:
        return module_as_saved(cls.__module__, cls.__name__).split(".")

    @classmethod
    def lc_id(cls) -> list[str]:
        """Return the id in saved files: the namespace, then the name of the class without type arguments."""
        return [*cls.get_lc_namespace(), (cls.__pydantic_generic_metadata__["origin"] or cls).__name__]

    @property
    def lc_secrets(self) -> dict[str, str]:
        """The arguments that are never written, each with the name of the secret that replaces it."""
        return {}

    @property
    def lc_attributes(self) -> dict[str, Any]:
        """Constructor arguments to write besides the fields."""
        return {}

    def to_json(self) -> SerializedConstructor | SerializedNotImplemented:
        if not self.is_lc_serializable():
            return self.to_json_not_implemented()
        plan = type(self).__dict__.get("__lc_plan__") or plan_for(type(self))
        kwargs, empties = {}, plan.empties
        for name, value in self.__dict__.items():
            empty = empties.get(name, value)
            if value is empty:
                continue
            if type(value) in _SIZED:
                if value or value != empty:
                    kwargs[name] = value
            elif _worth_writing(value, plan.written[name]):
                kwargs[name] = value
        for attributes in plan.attributes:
            kwargs.update(attributes.__get__(self))
        for secrets in plan.secrets:
            for path, secret_id in secrets.__get__(self).items():
                self._hide(kwargs, path, secret_id)
        if plan.has_release:
            kwargs = arguments_as_released(self, kwargs)
        return {"lc": 1, "type": "constructor", "id": [*plan.serial_id], "kwargs": kwargs}

    def to_json_not_implemented(self) -> SerializedNotImplemented:
        return to_json_not_implemented(self)

    def _hide(self, kwargs: dict[str, Any], path: str, secret_id: str) -> None:
        marker = SecretMarker(lc=1, type="secret", id=[secret_id])
        field = type(self).model_fields.get(path)
        if getattr(self, path, None):
            kwargs[path] = marker
        if field and field.alias and field.alias in kwargs:
            kwargs[field.alias] = marker
        *parents, last = path.split(".")
        for parent in parents:
            if not isinstance(kwargs.get(parent), dict):
                return
            kwargs[parent] = kwargs = dict(kwargs[parent])
        if last in kwargs:
            kwargs[last] = marker

    def __eq__(self, other: object) -> bool:
        is_equal = super().__eq__(other)
        return True if is_equal is NotImplemented and equals_as_in_pydantic_1(self, other) else is_equal

    @older_filled_fields
    def __repr_args__(self) -> Iterable[tuple[str | None, Any]]:
        fields = type(self).model_fields
        return [
            (name, value)
            for name, value in super().__repr_args__()
            if name not in fields or _differs(value, fields[name].default)
        ]


class _Plan(NamedTuple):
    """What `to_json` needs to know of a class. A subclass adds to the secrets and attributes of its bases."""

    serial_id: list[str]
    written: dict[str, FieldInfo]
    empties: dict[str, Any]
    """For each written field, the empty value that goes without saying, if it has one."""
    attributes: list[property]
    secrets: list[property]
    has_release: bool
    """Whether a release is known. Asking for each object would slow every dump."""


def plan_for(cls: type[Serializable]) -> _Plan:
    for name in ("lc_namespace", "lc_serializable"):
        if hasattr(cls, name):
            raise ValueError(
                f"Class {cls} has a deprecated attribute {name}. Please use the corresponding classmethod instead."
            )
    bases = [vars(base) for base in reversed(cls.__mro__) if base is not Serializable]
    written = {name: field for name, field in cls.model_fields.items() if not field.exclude}
    plan = _Plan(
        serial_id=cls.lc_id(),
        written=written,
        empties={name: empty_default(field) for name, field in written.items()},
        attributes=[base["lc_attributes"] for base in bases if "lc_attributes" in base],
        secrets=[base["lc_secrets"] for base in bases if "lc_secrets" in base],
        has_release=bool(written_for("langchain")),
    )
    cls.__lc_plan__ = plan
    return plan


_SIZED = frozenset([str, list, dict])


def _worth_writing(value: Any, field: FieldInfo) -> bool:
    """An empty value that the constructor would supply anyway is left out."""
    try:
        if value:
            return True
    except Exception:  # An array has no truth value.
        return True
    factory = field.default_factory
    if factory is not None:
        return value is not None and not (factory in (dict, list) and type(value) is factory)
    return _differs(value, field.default)


def _differs(value: Any, default: Any) -> bool:
    try:
        return bool(value != default)
    except Exception:
        return value is not default


def try_neq_default(value: Any, key: str, model: CompatModel) -> bool:
    """Say whether a value differs from the default of a model's field."""
    return _differs(value, type(model).model_fields[key].default)


@lru_cache(maxsize=512)
def module_as_saved(module: str, name: str) -> str:
    """Give a class of this core the module that it has in langchain-core, since programs compare ids."""
    if paths.package_of(module) != paths.CORE:
        return module
    return paths.origin_of(module, name) or paths.listed_as(module)


def to_json_not_implemented(obj: object) -> SerializedNotImplemented:
    """Describe something that cannot be built again."""
    named: Any = obj if hasattr(obj, "__name__") else type(obj)
    module = getattr(named, "__module__", None)
    described: SerializedNotImplemented = {
        "lc": 1,
        "type": "not_implemented",
        "id": [*module_as_saved(module, named.__name__).split("."), named.__name__] if module else [],
        "repr": None,
    }
    with suppress(Exception):
        described["repr"] = repr(obj)
    return described
