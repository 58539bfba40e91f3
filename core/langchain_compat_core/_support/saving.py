"""Writing objects so that they load again: one walk over their fields, for `save()` and the legacy `dumps`."""

from __future__ import annotations

import json
import os
import re
import warnings
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum
from functools import lru_cache
from pathlib import Path
from typing import Any

from langchain_compat_core._support.files import write_atomically
from langchain_compat_core._support.saved_data import (
    LC_ESCAPE,
    MAX_SAVED_DEPTH,
    SAVED_SYNTAXES,
    TOO_DEEP,
    SavedFileError,
    check_saved_size,
    is_lc_node,
)
from langchain_compat_core._support.saved_names import (
    REGISTERED_TYPES,
    is_library_class,
    is_loadable,
    saved_id_of,
    saved_kind_of,
    saved_type_of,
)
from langchain_compat_core._support.saved_trust import names_a_secret, names_an_address
from langchain_compat_mapping import saved_drift as drift
from langchain_compat_mapping.saved_types import SAVED_TYPES

_Path = tuple[Any, ...]
_Fields = dict[str, Any]
_SCALARS = frozenset([str, int, float, bool, type(None)])
_SECRET_IN_ADDRESS = r"(?i)//[^/]*:[^/]*@|[?&][\w-]*(key|token|secret|sig|code)="


def save_to_file(obj: Any, file_path: str | os.PathLike[str]) -> None:
    """Write a chain, model, prompt or agent as JSON or YAML, whole or not at all.

    Each object keeps the `_type` shape of old releases where that can hold it, and is an `lc` node where it cannot.
    """
    file = os.fspath(file_path)
    syntax = SAVED_SYNTAXES.get(Path(file).suffix.lower())
    if syntax is None:
        raise SavedFileError(f"{file} must be json or yaml.")
    data = _Writer(strict=True, file=file).whole(obj, typed=True)
    if syntax == "JSON":
        text = json.dumps(data, indent=4)
    else:
        import yaml

        text = yaml.safe_dump(data, default_flow_style=False)
    check_saved_size(len(text), syntax, file)
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, text)


def describe_as_lc(obj: Any, *, strict: bool = False) -> Any:
    """Describe a value in the `lc` format. `strict` refuses what would not load again."""
    return _Writer(strict).whole(obj, typed=False)


class _Writer:
    def __init__(self, strict: bool, file: str | None = None) -> None:
        self.strict, self.file = strict, file

    def whole(self, obj: Any, typed: bool) -> Any:
        try:
            return self.typed(obj, ()) if typed else self.value(obj, ())
        except RecursionError:
            raise SavedFileError(TOO_DEEP, file=self.file) from None

    def error(self, path: _Path, reason: str) -> SavedFileError:
        return SavedFileError(reason, file=self.file, path=".".join(map(str, path)))

    def value(self, value: Any, path: _Path, settings: bool = False) -> Any:
        """Describe any value. In `settings` of a request, such as headers, a secret is known by its name."""
        if type(value) in _SCALARS:
            return value
        if len(path) > MAX_SAVED_DEPTH // 2:  # An object is two levels of the file.
            raise self.error(path[:8], f"{TOO_DEEP} Does it hold itself?")
        if isinstance(value, (list, tuple)):
            return [self.value(item, (*path, index)) for index, item in enumerate(value)]
        if hasattr(type(value), "__pydantic_fields__"):
            return self.lc_node(value, path)
        if isinstance(value, Mapping):
            return self.mapping(value, path, settings)
        if isinstance(value, Enum):
            return self.value(value.value, path)
        if hasattr(type(value), "get_secret_value"):
            return _secret(path[-1] if path else "secret")
        if isinstance(value, (set, frozenset)) and path and str(path[-1]).endswith("_special"):
            return sorted(value)
        for scalar in (str, int, float):
            if isinstance(value, scalar):
                return scalar(value)
        if (arguments := _plain_arguments(value)) is not None:
            return _constructor(type(value), self.fields(value, arguments, path))
        return self.unsaved(value, path)

    def mapping(self, value: Mapping[Any, Any], path: _Path, settings: bool) -> Any:
        if not _SCALARS.issuperset(map(type, value)):
            return self.unsaved(value, path)
        if "lc" in value or (len(value) == 1 and LC_ESCAPE in value):
            # A user's dict must not come back as an object or a secret just because it looks like one.
            try:
                return {LC_ESCAPE: json.loads(json.dumps(value))}
            except (TypeError, ValueError):
                return self.unsaved(value, path)
        return {
            key: _secret(key) if settings and _is_secret(key, item) else self.value(item, (*path, key), settings)
            for key, item in value.items()
        }

    def unsaved(self, value: Any, path: _Path, *, expected: bool = False) -> _Fields:
        named = value if isinstance(value, type) or hasattr(value, "__qualname__") else type(value)
        module, name = getattr(named, "__module__", None) or "builtins", named.__name__
        package = "langchain_core" if module.startswith("langchain") else module.partition(".")[0]
        if self.strict and not expected and not (named is value and name in drift.NAMED_VALUES.get(package, ())):
            fix = "pass its class to langchain_compat.load.classes.register_class, or " * hasattr(
                value, "__pydantic_fields__"
            )
            raise self.error(path, f"{name} cannot be saved; {fix}use dumps, and supply this part when loading.")
        if is_library_class(named) and isinstance(named, type):
            module = ".".join(saved_id_of(named)[:-1])
        # Any other repr may show a key.
        shown = (named is value and not hasattr(value, "__func__")) or module in ("datetime", "decimal", "uuid")
        text = repr(value) if shown else f"{name}(...)"
        return {"lc": 1, "type": "not_implemented", "id": [*module.split("."), name], "repr": text}

    def fields(self, obj: Any, fields: _Fields, path: _Path, *, typed: bool = False) -> _Fields:
        written = {}
        for name, value in fields.items():
            if type(value) is str:
                written[name] = _secret(_variable_for(obj, name)) if _is_secret(name, value) else value
            elif type(value) in _SCALARS:
                written[name] = value
            elif _is_marker(obj, name, value):
                written[name] = self.marked(value, (*path, name))
            elif name in _LEFT_TO_CALLER and not isinstance(value, dict):
                if not typed:
                    written[name] = self.unsaved(value, (*path, name), expected=True)
            elif name == "tools" and saved_kind_of(type(obj)) in ("agent", "chain"):
                written[name] = self.unsaved(value, (*path, name), expected=True)
            elif name in drift.REBUILT_FIELDS or name in drift.DISPENSABLE_FIELDS:
                written[name] = _Writer(strict=False).value(value, (*path, name))
            elif hasattr(type(value), "get_secret_value"):
                written[name] = _secret(_variable_for(obj, name))
            elif typed and drift.SLOTS.get(name.rpartition("_")[2]) == saved_kind_of(type(value)) is not None:
                written[name] = self.typed(value, (*path, name))
            else:
                written[name] = self.value(value, (*path, name), name.endswith(_SETTINGS))
        return written

    def marked(self, value: Any, path: _Path) -> Any:
        """Describe a value that holds the markers of secrets, which must not be escaped as a user's dicts are."""
        if is_lc_node(value, "secret"):
            return dict(value)
        if isinstance(value, dict):
            return {key: self.marked(item, (*path, key)) for key, item in value.items()}
        return self.value(value, path)

    def lc_node(self, obj: Any, path: _Path) -> _Fields:
        cls: Any = type(obj)
        opted_in = _has_opted_in(cls)
        if (self.strict or not opted_in) and not is_loadable(cls):
            return self.unsaved(obj, path)
        node = obj.to_json() if opted_in else None
        if node is None or "kwargs" not in node:
            return _constructor(cls, self.fields(obj, _changed_fields(obj), path))
        node["id"], node["kwargs"] = list(saved_id_of(cls)), self.fields(obj, node["kwargs"], path)
        if cls.__name__ in drift.OPENAI_CLASSES:  # Two classes share each id. Other loaders ignore this key.
            node["package"] = "langchain_openai" if re.search("partners|_openai", cls.__module__[:26]) else "langchain"
        return node  # type: ignore[no-any-return]

    def typed(self, obj: Any, path: _Path) -> Any:
        cls = type(obj)
        kind, name = saved_kind_of(cls), saved_type_of(obj)
        if kind is None or name is None or not self._has_own_type(cls, kind, name, path):
            return self.value(obj, path)
        if len(path) > MAX_SAVED_DEPTH // 2:
            raise self.error(path[:8], f"{TOO_DEEP} Does it hold itself?")
        fields = _model_settings(obj) if kind == "llm" else _old_fields(obj)
        if kind == "agent" and fields.get("output_parser") == _default_of(cls, "output_parser"):
            fields.pop("output_parser", None)
        written = self.fields(obj, fields, path, typed=True)
        if kind == "llm":  # A client finds its own key, and old loaders know no markers.
            written = {k: v for k, v in written.items() if not (is_lc_node(v, "secret") and _is_own_key(obj, k))}
        return {**written, "_type": name}

    def _has_own_type(self, cls: type, kind: str, name: str, path: _Path) -> bool:
        """Whether to write the `_type` shape: it must lead back to this class, or be all that there is."""
        if REGISTERED_TYPES.get((kind, name)) is cls:
            return True
        listed = SAVED_TYPES[kind].get(name, "").partition("@")[0]
        if (kind, name) == ("prompt", "chat"):
            return False  # That shape loses the roles.
        if is_loadable(cls):
            return cls.__name__ == listed or (cls.__name__, listed) == ("ChatOpenAI", "OpenAIChat")
        if listed and cls.__name__ != listed:
            place = ".".join(map(str, path)) or "the file"
            warnings.warn(
                f"{place} will load as {listed}, not as {cls.__name__}; to keep the class, pass it to "
                "langchain_compat.load.classes.register_class.",
                stacklevel=2,
            )
        return True


_LEFT_TO_CALLER = drift.SUPPLIED_FIELDS.keys() - {"llm", "tools"}
_SETTINGS = ("_kwargs", "headers", "default_query", "extra_body", "kwargs")


@lru_cache(maxsize=512)
def _has_opted_in(cls: Any) -> bool:
    return bool(hasattr(cls, "is_lc_serializable") and cls.is_lc_serializable())


def _constructor(cls: type, kwargs: _Fields) -> _Fields:
    return {"lc": 1, "type": "constructor", "id": list(saved_id_of(cls)), "kwargs": kwargs}


def _secret(name: object) -> _Fields:
    return {"lc": 1, "type": "secret", "id": [re.sub(r"\W", "_", str(name)).upper()]}


def _is_secret(name: object, value: Any) -> bool:
    if not value or not isinstance(value, str):
        return False
    return names_a_secret(name) or (names_an_address(name) and re.search(_SECRET_IN_ADDRESS, value) is not None)


def _is_marker(obj: Any, name: str, value: Any) -> bool:
    """Whether `to_json` put a secret's marker here, or within this dict. A user's own dict is the field itself."""
    if not isinstance(value, dict) or value is getattr(obj, name, None):
        return False
    return is_lc_node(value, "secret") or any(key.startswith(f"{name}.") for key in getattr(obj, "lc_secrets", ()))


def _variable_for(obj: Any, name: str) -> str:
    return str(getattr(obj, "lc_secrets", {}).get(name, name))


def _is_own_key(model: Any, name: str) -> bool:
    return names_a_secret(name) or name in getattr(model, "lc_secrets", ())


def _default_of(cls: Any, name: str) -> Any:
    with suppress(Exception):
        return cls.model_fields[name].get_default(call_default_factory=True)
    return NotImplemented


def _is_default(obj: Any, name: str) -> bool:
    with suppress(Exception):  # An array has no truth value.
        return bool(getattr(obj, name) == _default_of(type(obj), name))
    return False


def _field_values(obj: Any) -> _Fields:
    """The fields that describe an object, with a marker in place of each declared secret."""
    fields, secrets = type(obj).model_fields, getattr(obj, "lc_secrets", {})
    return {
        name: _secret(secrets[name]) if value and name in secrets else value
        for name, value in {**vars(obj), **(obj.__pydantic_extra__ or {})}.items()
        if name in fields or name in (obj.__pydantic_extra__ or ())
        if name not in fields or not fields[name].exclude or name in _LEFT_TO_CALLER or name in secrets
    }


def _changed_fields(obj: Any) -> _Fields:
    """Leave out the plain defaults. A default prompt is written, since it may differ in the release that reads it."""
    fields = type(obj).model_fields
    return {
        (fields[name].alias or name) if name in fields else name: value
        for name, value in _field_values(obj).items()
        if saved_kind_of(type(value)) == "prompt" or not _is_default(obj, name)
    }


def _old_fields(obj: Any) -> _Fields:
    """Every field, but for unused ones that early releases would refuse, and defaults that are not data."""
    return {
        name: value
        for name, value in _field_values(obj).items()
        if (value or name not in drift.LATER_FIELDS)
        and not (
            (name in drift.REBUILT_FIELDS or (callable(value) and not saved_kind_of(type(value))))
            and _is_default(obj, name)
        )
        and name != "bash_process"
    }


def _model_settings(model: Any) -> _Fields:
    """What old releases wrote, and the changed settings that they lost. Those from the environment stay there."""
    settings = dict(model._identifying_params)
    changed = {name: value for name, value in _field_values(model).items() if not _is_default(model, name)}
    if type(model).__name__ in drift.OPENAI_CLASSES:
        spellings = drift.OPENAI_RENAMED | drift.AZURE_RENAMED
        written = {spellings.get(name, name) for name in settings} | {"model_kwargs", "output_version"}
        ambient = {value for name, value in os.environ.items() if "OPENAI" in name}
        changed = {k: v for k, v in changed.items() if k not in written and not (type(v) is str and v in ambient)}
        changed.pop("metadata", None) if set(changed.get("metadata") or ()) <= {"lc_versions", "versions"} else None
        if "Azure" in type(model).__name__ and "deployment_name" not in written:
            changed["deployment_name"] = model.deployment_name
    elif is_library_class(type(model)) and not type(model).__name__.startswith("Fake"):
        changed = {}  # An integration's other fields are its clients.
    else:
        changed = {k: v for k, v in changed.items() if k not in settings and type(v) in _SCALARS and k != "i"}
    secrets = getattr(model, "lc_secrets", {})
    return {name: value for name, value in (settings | changed).items() if name not in secrets}


def _plain_arguments(obj: Any) -> _Fields | None:
    """The constructor arguments of the few classes in the tables that are not pydantic models."""
    cls = type(obj)
    if not is_library_class(cls):
        return None
    if cls.__name__ == "NetworkxEntityGraph":
        return {"triples": obj.get_triples()}
    names = drift.SPLITTER_ARGUMENTS.get(cls.__name__)
    return names and {name: getattr(obj, f"_{name}") for name in names}
