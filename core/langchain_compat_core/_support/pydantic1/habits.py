"""The habits of pydantic 1 in a class body, rewritten for pydantic 2.

Every rule accepts more than pydantic 2 would, and refuses nothing, so a body written for pydantic 2 keeps its meaning.
The exceptions apply only to bodies that are known to be written for pydantic 1.
"""

from __future__ import annotations

import copy
import inspect
import sys
from types import FunctionType, UnionType
from typing import Annotated, Any, ClassVar, ForwardRef, Optional, Union, get_args, get_origin

from pydantic import BaseModel, Field
from pydantic._internal._decorators import PydanticDescriptorProxy, RootValidatorDecoratorInfo
from pydantic.fields import FieldInfo, ModelPrivateAttr
from pydantic_core import PydanticUndefined

from langchain_compat_core._support.pydantic1.declarations import RENAMED_SETTINGS, options_written, with_arguments
from langchain_compat_core._support.pydantic1.projects import had_pydantic_1

_REMOVED_SETTINGS = frozenset(
    [
        "allow_mutation",
        "copy_on_model_validation",
        "error_msg_templates",
        "fields",
        "getter_dict",
        "json_dumps",
        "json_loads",
        "post_init_call",
        "smart_union",
        "underscore_attrs_are_private",
    ]
)
_INFERRED_TYPES: dict[type, Any] = {str: str, bool: bool, float: float, int: int | float}
_LITERALS = (list, dict, set, tuple, str, int, float, type(None))
_NOT_DATA = (FunctionType, property, classmethod, staticmethod, ModelPrivateAttr)


def modernize(
    bases: tuple[type, ...], namespace: dict[str, Any], keywords: dict[str, Any], *, is_old: bool
) -> tuple[tuple[type, ...], dict[str, Any]]:
    """Rewrite a class body in place. Return its bases, and the attributes to set once the class exists.

    `is_old` says that the body is known to be written for pydantic 1.
    """
    if is_old:
        _keep_order_of_validators(bases, namespace)
    if is_old and not had_pydantic_1() and any(hasattr(base, "lc_id") for base in bases):
        # LangChain's pydantic 1 took a `Field` of pydantic 2 for the default, so the field was never required.
        required = {name: it for name, it in namespace.items() if isinstance(it, FieldInfo) and it.is_required()}
        namespace.update({name: _with_default_none(field) for name, field in required.items()})
    v1 = sys.modules.get("pydantic.v1")
    if v1 is not None:
        from langchain_compat_core._support.pydantic1.real_v1 import convert_v1_objects

        bases = convert_v1_objects(v1, bases, namespace)
    annotations = annotations_of(namespace)
    models = [base for base in reversed(bases) if issubclass(base, BaseModel)]
    inherited = {name: field for base in models for name, field in base.model_fields.items()}
    smart_union = getattr(namespace.get("Config"), "smart_union", False)
    config = _convert_config(namespace, annotations, keywords)
    if any(hasattr(base, "_chain_type") or hasattr(base, "_llm_type") for base in models):
        _convert_lc_properties(namespace, annotations)
    plain = _take_underscore_values(namespace, annotations, models)
    is_plain_old = any(hasattr(base, "__pydantic_1__") for base in models)
    for name, value in namespace.items():
        if name not in annotations and name[0] != "_" and name != "model_config":
            annotation = _infer(name, value, inherited, bases, config.get("ignored_types", ()))
            if annotation is not None:
                is_guess = is_plain_old and name not in inherited and annotation != ClassVar[Any]
                annotations[name] = _type_of_default(value) if is_guess else annotation
    for name in annotations:
        if name[0] != "_" and name != "model_config":
            if is_plain_old:
                annotations[name] = _with_old_urls(_evaluated(annotations[name], namespace))
            _loosen(name, namespace, annotations, sys.modules.get("pydantic.v1"))
            if is_plain_old and not smart_union:
                annotations[name] = _tried_in_order(annotations[name], namespace.get(name))
    namespace["__annotations__"] = annotations
    return bases, plain


def annotations_of(namespace: dict[str, Any]) -> dict[str, Any]:
    if sys.version_info >= (3, 14) and "__annotations__" not in namespace:
        import annotationlib

        if (annotate := annotationlib.get_annotate_from_class_namespace(namespace)) is not None:
            namespace.pop("__annotate_func__", None)
            return dict(annotationlib.call_annotate_function(annotate, annotationlib.Format.FORWARDREF))
    return dict(namespace.get("__annotations__", {}))


def _convert_config(namespace: dict[str, Any], annotations: dict[str, Any], keywords: dict[str, Any]) -> dict[str, Any]:
    config: dict[str, Any] = {"coerce_numbers_to_str": True, "protected_namespaces": ()}
    if isinstance(old := namespace.get("Config"), type):
        del namespace["Config"]
        for owner in reversed(old.__mro__):
            if not owner.__module__.startswith(("pydantic", "builtins")):
                config.update({key: value for key, value in vars(owner).items() if key[0] != "_"})
        if config.get("allow_mutation") is False:
            config["frozen"] = True
        for name, options in config.get("fields", {}).items():
            _configure_field(name, {"alias": options} if isinstance(options, str) else options, namespace, annotations)
        config = {RENAMED_SETTINGS.get(key, key): config[key] for key in config if key not in _REMOVED_SETTINGS}
    config.update(namespace.get("model_config", {}))
    for settings in (config, keywords):
        if "extra" in settings:
            settings["extra"] = getattr(settings["extra"], "value", settings["extra"])
    namespace["model_config"] = config
    return config


def _configure_field(
    name: str, options: dict[str, Any], namespace: dict[str, Any], annotations: dict[str, Any]
) -> None:
    """Apply an entry of `Config.fields` to a field of this class."""
    if name in namespace and not isinstance(namespace[name], FieldInfo):
        namespace[name] = Field(namespace[name], **options)
    elif name not in namespace and name in annotations:
        namespace[name] = Field(**options)


def _convert_lc_properties(namespace: dict[str, Any], annotations: dict[str, Any]) -> None:
    """In 0.0.240 these were properties. Later releases refuse them, which would stop a run that has handlers."""
    for old, new in (("lc_serializable", "is_lc_serializable"), ("lc_namespace", "get_lc_namespace")):
        if old in namespace:
            value = namespace.pop(old)
            annotations.pop(old, None)
            namespace.setdefault(new, _as_class_method(value))


def _as_class_method(value: Any) -> Any:
    if isinstance(value, property):
        return classmethod(lambda cls: value.__get__(object.__new__(cls)))
    return classmethod(lambda _: value)


def _take_underscore_values(
    namespace: dict[str, Any], annotations: dict[str, Any], models: list[type[BaseModel]]
) -> dict[str, Any]:
    """pydantic 2 would deep-copy `_client = Client()` into each instance. Only literals are left to it.

    A literal that stands in for an inherited property, as `_llm_type = "mine"` does, stays with the class too.
    """
    plain = {}
    for name, value in list(namespace.items()):
        if name[0] != "_" or name.startswith("__") or _is_behaviour(value, ()):
            continue
        if isinstance(value, _LITERALS) and not any(isinstance(getattr(base, name, None), property) for base in models):
            continue
        if not any(name in base.__private_attributes__ for base in models) and "ClassVar" not in str(
            annotations.get(name)
        ):
            plain[name] = namespace.pop(name)
            annotations.pop(name, None)
    return plain


def _is_behaviour(value: Any, ignored: tuple[type, ...]) -> bool:
    if isinstance(value, _NOT_DATA + tuple(ignored)):
        return True
    return type(value).__module__ in ("functools", "pydantic._internal._decorators")


def _infer(name: str, value: Any, inherited: dict[str, FieldInfo], bases: tuple[type, ...], ignored: Any) -> Any:
    """Return the annotation that an attribute lacks, or None if it needs none."""
    if _is_behaviour(value, ignored):
        return None
    if name in inherited:
        return inherited[name].rebuild_annotation()
    if isinstance(value, type) or hasattr(type(value), "__get__") or any(name in dir(base) for base in bases):
        return ClassVar[Any]
    return _INFERRED_TYPES.get(type(value), Any)


def _keep_order_of_validators(bases: tuple[type, ...], namespace: dict[str, Any]) -> None:
    declared = {
        name: value.decorator_info for name, value in namespace.items() if type(value) is PydanticDescriptorProxy
    }
    early = [
        name for name, info in declared.items() if type(info) is RootValidatorDecoratorInfo and info.mode == "before"
    ]
    if early:
        from langchain_compat_core._support.pydantic1.real_v1 import order_pre_validators

        order_pre_validators(bases, namespace, early)


def _type_of_default(value: Any) -> Any:
    default = value.get_default(call_default_factory=True) if isinstance(value, FieldInfo) else value
    return Any if default is None or default is PydanticUndefined else type(default)


def _with_old_urls(annotation: Any) -> Any:
    """The addresses of pydantic 2 are not strings, and gain a slash."""
    if get_args(annotation) or getattr(annotation, "__module__", "") != "pydantic.networks":
        return with_arguments(annotation, _with_old_urls)
    from pydantic import v1

    return getattr(v1, annotation.__name__, annotation)


def _tried_in_order(annotation: Any, value: Any) -> Any:
    """pydantic 1 took the first member of a union that it could convert a value to."""
    if len(set(_members(annotation)) - {type(None)}) < 2 or getattr(value, "discriminator", None):
        return annotation
    return Annotated[annotation, Field(union_mode="left_to_right")]


def mixins_annotations(bases: tuple[type, ...], namespace: dict[str, Any]) -> set[str]:
    """Return the names that only plain mixins annotate. pydantic 2 makes fields of them, and pydantic 1 did not."""
    mixins = {cls for base in bases for cls in base.__mro__ if not issubclass(cls, BaseModel)}
    fields = {name for base in bases if issubclass(base, BaseModel) for name in base.model_fields}
    annotated = {name for mixin in mixins for name in inspect.get_annotations(mixin) if name[0] != "_"}
    return annotated.difference(fields, namespace["__annotations__"])


def _loosen(name: str, namespace: dict[str, Any], annotations: dict[str, Any], v1: Any) -> None:
    annotation = _evaluated(annotations[name], namespace)
    if get_origin(annotation) is ClassVar or str(annotation).removeprefix("typing.").startswith(("ClassVar", "Final")):
        return
    value = namespace.get(name)
    if _admits_none(annotation):
        if isinstance(value, FieldInfo) and value.is_required() and "default" not in options_written(value):
            value = _with_default_none(value)
        namespace[name] = value
    elif name in namespace and (value.default if isinstance(value, FieldInfo) else value) is None:
        annotation = annotations[name] = Optional[annotation]  # noqa: UP045 - `|` cannot join a string
    if v1 is not None:
        from langchain_compat_core._support.pydantic1.real_v1 import checked_by_v1, mentions_v1_type

        if mentions_v1_type(annotation):
            annotations[name] = checked_by_v1(v1, annotation)
    if (kind := _bare_container(annotation)) is not None:
        from pydantic import WrapValidator

        # pydantic 1 kept the caller's own list or dict, and programs share state through it.
        annotations[name] = Annotated[
            annotation, WrapValidator(lambda v, check: v if isinstance(v, kind) else check(v))
        ]


def _evaluated(annotation: Any, namespace: dict[str, Any]) -> Any:
    """Resolve an annotation that is a string, as pydantic is about to. One that cannot be resolved yet stays."""
    if not isinstance(annotation, str):
        return annotation
    module = getattr(sys.modules.get(namespace.get("__module__", "")), "__dict__", {})
    try:
        return eval(annotation, module, namespace.get("__pydantic_parent_namespace__") or {})
    except Exception:
        return annotation


def _members(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)


def _admits_none(annotation: Any) -> bool:
    if isinstance(annotation, (str, ForwardRef)):
        text = annotation if isinstance(annotation, str) else annotation.__forward_arg__
        return text.startswith(("Optional[", "typing.Optional[")) or text.endswith("| None")
    return any(member is Any or member is type(None) for member in _members(annotation))


def _bare_container(annotation: Any) -> type | None:
    members = [member for member in _members(annotation) if member is not type(None)]
    kind = (get_origin(members[0]) or members[0]) if len(members) == 1 and not get_args(members[0]) else None
    return kind if kind in (list, dict) else None


def _with_default_none(field: FieldInfo) -> FieldInfo:
    optional = copy.copy(field)
    optional.default = None
    optional._attributes_set = {**field._attributes_set, "default": None}
    return optional
