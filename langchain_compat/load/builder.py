"""The one walk that turns saved data, in either format, into objects."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from pydantic import ValidationError

from langchain_compat import _seam
from langchain_compat._seam import (
    LC_ESCAPE,
    MAX_SAVED_DEPTH,
    TOO_DEEP,
    SavedFileError,
    check_saved_arguments,
    is_lc_node,
    lc_id_of,
    refuse_saved_jinja2,
)
from langchain_compat.load import clients
from langchain_compat.load.classes import UnavailableClassError, class_for_id, class_for_type, class_named, named_value
from langchain_compat.load.construct import CONSTRUCTORS
from langchain_compat.load.parts import KWARGS_STEP, MissingPart, SavedPath, dotted_path, path_key, role_of_name
from langchain_compat.load.source import SavedSource, find_side_file, read_saved, read_within_limit
from langchain_compat_mapping import saved_drift as drift

_Fields = dict[str, Any]
_CONTAINERS = (dict, list, tuple)
_TEXT_FIELDS = ("template", "prefix", "suffix")
_OPTIONAL_FIELDS = drift.REBUILT_FIELDS | drift.DISPENSABLE_FIELDS


def no_saved_jinja2(serial_id: tuple[str, ...], kwargs: _Fields) -> None:
    """The default `init_validator`."""
    refuse_saved_jinja2(kwargs)


@dataclass
class SavedBuilder:
    """Builds one document. `revive` explains the options."""

    source: SavedSource
    parts: Mapping[str, Any] | None = None
    keywords: Mapping[str, Any] = field(default_factory=dict)
    """Parts by role, such as `retriever`. They fill every gap of that role, and replace nothing."""
    overrides: Mapping[str, Any] = field(default_factory=dict)
    """Fields of the outermost object."""
    supply: Callable[[MissingPart], Any] | None = None
    secrets_map: Mapping[str, str] = field(default_factory=dict)
    secrets_from_env: bool = True
    endpoint: str | None = None
    init_validator: Callable[[tuple[str, ...], _Fields], None] | None = no_saved_jinja2
    find_class: Callable[[tuple[str, ...]], type] = class_for_id

    def __post_init__(self) -> None:
        self.notes: list[str] = []
        self.supplied: list[MissingPart] = []
        self.addresses: dict[str, str] = {}
        self._by_path = {path_key(path): part for path, part in self.parts.items()} if self.parts else {}
        self._used: set[tuple[str, ...]] = set()
        self._from_environment: set[str] = set()
        self._open = [(self.source, 0)]  # The file being read and those that led to it, each with its place.
        self._side_files = 0

    def run(self, slot: str | None = None) -> Any:
        try:
            value = self.build(self.source.data, (), slot)
        except RecursionError:
            raise SavedFileError(TOO_DEEP, file=self.source.file) from None
        if self.parts and (unused := [path for path in self.parts if path_key(path) not in self._used]):
            raise SavedFileError(f"parts names {unused[0]!r}, and there is no such path.", file=self.source.file)
        return value

    def build(self, node: Any, path: SavedPath, slot: str | None = None) -> Any:
        """Build any value. `slot` is the kind of object that belongs here, if one does."""
        if self._by_path and self._is_given(path):
            return self._given(path)
        if type(node) not in _CONTAINERS and not isinstance(node, dict):
            return node
        if len(path) > MAX_SAVED_DEPTH:
            raise self.error(path[:8], TOO_DEEP)
        if not isinstance(node, dict):
            if slot == "tools" and any(isinstance(tool, dict) and "func" in tool for tool in node):
                return self.missing(path, "tools", saved=node)
            items = [self.build(item, (*path, index), slot) for index, item in enumerate(node)]
            return items if type(node) is list else tuple(items)
        if "lc" in node and node["lc"] == 1 and "id" in node:
            return self._lc_node(node, path, slot)
        if LC_ESCAPE in node and len(node) == 1:
            return node[LC_ESCAPE]
        if slot and slot != "tools":
            return self._typed(node, path, slot)
        return {key: self.build(item, (*path, key)) for key, item in node.items()}

    # The two formats

    def _lc_node(self, node: _Fields, path: SavedPath, slot: str | None) -> Any:
        kind = node.get("type")
        if kind == "not_implemented":
            return self._unsaved(node, path, slot)
        if kind not in ("constructor", "secret"):
            return node
        try:
            serial_id = lc_id_of(node)
        except ValueError as error:
            raise self.error(path, str(error)) from None
        name = serial_id[-1]
        if kind == "secret":
            if name in self.secrets_map:
                return self.secrets_map[name]
            return self.missing(path, "secret", name, why=f"Missing key {name!r}; give it in secrets_map")
        saved = node.get("kwargs", {})
        if not isinstance(saved, dict):
            raise self.error(path, f"the kwargs of {name} must be an object.")
        try:
            cls = self.find_class(serial_id)
        except UnavailableClassError as error:
            why = str(error)
        else:
            return self._object(cls, saved, (*path, KWARGS_STEP), node, serial_id)
        return self.missing(path, slot or role_of_name(name), name, saved, why=why)

    def _unsaved(self, node: _Fields, path: SavedPath, slot: str | None) -> Any:
        from langchain_compat.load.reprs import recovered_node

        try:
            serial_id = lc_id_of(node)
        except ValueError:
            serial_id = ("object",)
        name, text = serial_id[-1], str(node.get("repr"))
        is_class = text.startswith("<class ") or (node.get("tag") == "name" and name[:1].isupper())
        if is_class or text.startswith("<built-in") or node.get("tag") == "name":
            with suppress(ImportError):
                if (value := named_value(serial_id)) is not None:
                    return value
        role = "class" if is_class else slot or drift.SUPPLIED_FIELDS.get(path[-1] if path else "")
        role = role or role_of_name(name)
        if role not in self.keywords and (recovered := recovered_node(node, serial_id)):
            return self.build(recovered, path)
        return self.missing(path, role, name, node)

    def _typed(self, node: _Fields, path: SavedPath, kind: str) -> Any:
        saved = {key: value for key, value in node.items() if key != "_type"}
        if kind == "message" and "content" in saved:
            return self.message({"type": saved.get("type"), "data": saved}, path) if "type" in saved else saved
        try:
            if "_type" in node:
                cls = class_for_type(kind, node["_type"])
            elif shape := next((name for keys, name in drift.SHAPES.get(kind, ()) if keys <= saved.keys()), None):
                cls = class_named(shape)
            else:
                raise UnavailableClassError(_untyped_reason(kind, path))
        except UnavailableClassError as error:
            was = node.get("_type")
            return self.missing(path, kind, was if isinstance(was, str) else None, node, why=str(error))
        if kind == "agent" and saved.pop("load_from_llm_and_tools", False):
            return self._agent_from_tools(cls, saved, path)
        return self._object(cls, saved, path, None, _seam.saved_id_of(cls))

    def message(self, record: Any, path: SavedPath) -> Any:
        """Build one entry of what `messages_to_dict` wrote."""
        from langchain_compat.memory.chat_message_histories.stored import message_from_record

        try:
            return message_from_record(record, "this place")
        except ValueError as error:
            raise self.error(path, str(error).partition("\n")[0]) from error

    def _agent_from_tools(self, cls: Any, saved: _Fields, path: SavedPath) -> Any:
        """The old hub's agents hold only the texts of the prompt."""
        llm, tools = (self.missing((*path, role), role) for role in ("llm", "tools"))
        kwargs = {key: self.build(value, (*path, key)) for key, value in saved.items()}
        try:
            for value in kwargs.values():
                if isinstance(value, str):
                    _seam.check_untrusted_template(value)
            return cls.from_llm_and_tools(llm, tools, **{**kwargs, **self.overrides})
        except Exception as error:
            raise self._failure(cls, path, error) from error

    # One object

    def _object(self, cls: Any, saved: _Fields, path: SavedPath, node: Any, serial_id: tuple[str, ...]) -> Any:
        plan = _plan_for(cls)
        if plan.is_model:
            if plan.is_openai:
                cls, saved = self._openai_client(cls, saved, path, node)
                plan = _plan_for(cls)
            elif self.endpoint and not cls.__name__.startswith(("Fake", "Parrot")):
                return self.missing(path, "llm", cls.__name__, saved, why=f"{cls.__name__} cannot be redirected")
        kwargs = self._fields(cls, plan, saved, path, node is None)
        overrides = self.overrides if self.overrides and not dotted_path(path) else {}
        for name, role, required in plan.supplied:
            wanted = required or (role in self.keywords and name != "llm")
            if wanted and kwargs.get(name) is None and name not in overrides:
                kwargs[name] = self.missing((*path, name), role)
        if self._by_path:
            kwargs |= {name: self._given((*path, name)) for name in plan.names if self._is_given((*path, name))}
        try:
            if self.init_validator is not None:
                self.init_validator(serial_id, kwargs)
            check_saved_arguments(cls, kwargs, self._from_environment)
            if overrides:
                kwargs.update(overrides)
            return plan.construct(cls, kwargs) if plan.construct else cls(**kwargs)
        except RecursionError:
            raise
        except Exception as error:
            raise self._failure(cls, path, error) from error

    def _fields(self, cls: Any, plan: _Plan, saved: _Fields, path: SavedPath, typed: bool) -> _Fields:
        kwargs = {}
        for key, value in saved.items():
            name = plan.renamed.get(key, key)
            if name not in plan.names:
                if typed and value is not None and (side := _side_field(name)):
                    if saved.get(side) is not None:
                        raise self.error(path, f"Both `{name}` and `{side}` cannot be provided.")
                    kwargs[plan.renamed.get(side, side)] = self._side_file(value, (*path, side), (*path, key))
                    continue
                if not self._keeps_unknown(plan, name, value, (*path, key)):
                    continue
            if type(value) is str and not self._by_path:
                is_file = typed and name == "examples"
                kwargs[name] = self._side_file(value, (*path, key), (*path, key)) if is_file else value
            elif self._by_path and self._is_given((*path, key)):
                kwargs[name] = self._given((*path, key))
            elif typed and name == "examples" and isinstance(value, str):
                kwargs[name] = self._side_file(value, (*path, key), (*path, key))
            elif name in _OPTIONAL_FIELDS and _holds_unsaved(value):
                if name in drift.DISPENSABLE_FIELDS:
                    self.note((*path, key), "this was never saved, and is left out.")
            elif plan.has_secrets and is_lc_node(value, "secret") and (usual := self._usual_secret(cls, name, value)):
                kwargs.update(usual[0])
            elif value is not None or name not in kwargs:
                kwargs[name] = self.build(value, (*path, key), _slot_of(name) if typed or _is_typed(value) else None)
        return kwargs

    def _keeps_unknown(self, plan: _Plan, name: Any, value: Any, path: SavedPath) -> bool:
        if not isinstance(name, str):
            raise self.error(path, "the name of a field must be text.")
        if plan.extra == "allow":
            return name not in drift.OBSOLETE_FIELDS or (name == "example" and value is True)
        if value is None or value in ([], {}) or name in drift.OBSOLETE_FIELDS or name in drift.REBUILT_FIELDS:
            return False
        if plan.extra == "ignore" and name not in drift.OLD_ARGUMENTS:
            self.note(path, "today's class has no such field, so it has no effect.")
        return True

    def _usual_secret(self, cls: Any, name: str, marker: _Fields) -> list[_Fields]:
        """Read a secret from the environment only if the class itself names that variable for that field."""
        declared = None
        with suppress(Exception):
            declared = cls.model_construct().lc_secrets.get(name)
        if not declared or marker["id"] != [declared] or declared in self.secrets_map:
            return []
        if not (self.secrets_from_env and (value := os.environ.get(declared))):
            return [] if name in cls.model_fields and cls.model_fields[name].is_required() else [{}]
        self._from_environment.add(value)
        return [{name: value}]

    def _openai_client(self, cls: type, saved: _Fields, path: SavedPath, node: Any) -> tuple[type, _Fields]:
        try:
            cls, settings = clients.todays_client(cls, saved, node)
        except (ValueError, UnavailableClassError) as error:
            raise self.error(path, str(error)) from None
        if node is None and cls.__name__ == "AzureChatOpenAI" and "deployment_name" not in settings:
            # With openai 1.x, save() left it out.
            settings["deployment_name"] = self.missing((*path, "deployment_name"), "deployment_name")
        self.addresses |= {dotted_path((*path, name)): address for name, address in _seam.saved_addresses(settings)}
        if self.endpoint:
            return cls, clients.redirected(cls, settings, self.endpoint)
        return cls, clients.with_usual_key(cls, settings, self.secrets_map)

    def _side_file(self, name: Any, path: SavedPath, named_at: SavedPath) -> Any:
        if self._by_path and self._is_given(path):
            return self._given(path)
        self._side_files += 1
        try:
            if self._side_files > _seam.MAX_SIDE_FILES:
                raise ValueError(f"this is past the limit of {_seam.MAX_SIDE_FILES} side files.")
            file = find_side_file(name, self._open[-1][0].file, self.source.file)
            if any(source.file and os.path.samefile(source.file, file) for source, _ in self._open):
                raise ValueError(f"{name} includes itself.")
            if path[-1] in _TEXT_FIELDS:
                if not file.lower().endswith(".txt"):
                    raise ValueError(f"{name} is not a .txt file, and no other kind is read as a template.")
                return read_within_limit(file, "text")
            side = read_saved(file)
        except SavedFileError:
            raise
        except (ValueError, OSError) as error:
            raise self.error(named_at, str(error)) from None
        self._open.append((side, len(path)))
        try:
            return self.build(side.data, path, _slot_of(path[-1]))
        finally:
            self._open.pop()

    # What the file does not hold

    def _is_given(self, path: SavedPath) -> bool:
        return path_key(dotted_path(path)) in self._by_path

    def _given(self, path: SavedPath) -> Any:
        self._used.add(key := path_key(dotted_path(path)))
        return self._by_path[key]

    def missing(self, path: SavedPath, role: str, was: str | None = None, saved: Any = None, why: str = "") -> Any:
        """Return the caller's value for a part, or raise the error that says how to give one."""
        part = MissingPart(dotted_path(path), role, was, saved)
        if self._is_given(path):
            value = self._given(path)
        elif role in self.keywords:
            value = self.keywords[role]
        elif self.supply is None or (value := self.supply(part)) is NotImplemented:
            why = why or f"{was or 'this part'} was never saved"
            keyword = f"{role}= or " if role in drift.SUPPLIED_FIELDS.values() else ""
            if part.path:
                why += f". To supply it, pass {keyword}parts={{{part.path!r}: ...}}"
            elif why.endswith("saved"):
                why += ". Build it in code, and save it again"
            raise self.error(path, f"{why}.", part) from None
        self.supplied.append(part)
        return value

    # Reporting

    def error(self, path: SavedPath, reason: str, part: MissingPart | None = None) -> SavedFileError:
        source, start = self._open[-1]
        line = source.line_of(path[start:])
        return SavedFileError(reason, file=source.file, path=dotted_path(path), line=line, part=part)

    def note(self, path: SavedPath, text: str) -> None:
        self.notes.append(str(SavedFileError(text, file=self._open[-1][0].file, path=dotted_path(path))))

    def _failure(self, cls: type, path: SavedPath, error: Exception) -> SavedFileError:
        if isinstance(error, ValidationError):
            fault = error.errors()[0]  # Its text would echo the input, which may hold a key.
            reason = fault["msg"].removeprefix("Value error, ")
            return self.error((*path, *fault["loc"][:1]), f"{cls.__name__} cannot be built: {reason}")
        if isinstance(error, (ValueError, ImportError)):
            return self.error(path, str(error))
        return self.error(path, f"{cls.__name__} cannot be built: {type(error).__name__}: {error}")


class _Plan(NamedTuple):
    """What building needs to know of a class."""

    names: frozenset[str]
    renamed: Mapping[str, str]
    supplied: tuple[tuple[str, str, bool], ...]
    extra: str
    is_model: bool
    is_openai: bool
    has_secrets: bool
    construct: Callable[[Any, _Fields], Any] | None


@lru_cache(maxsize=512)
def _plan_for(cls: Any) -> _Plan:
    fields, is_model = getattr(cls, "model_fields", {}), hasattr(cls, "_llm_type")
    own = cls.__module__.startswith("langchain")
    return _Plan(
        names=frozenset([*fields, *(field.alias for field in fields.values() if field.alias)]),
        renamed=drift.RENAMED_FIELDS.get(cls.__name__, {}) if own else {},
        supplied=tuple(
            (name, role, fields[name].is_required()) for name, role in drift.SUPPLIED_FIELDS.items() if name in fields
        ),
        # Models move unknown arguments to `model_kwargs`, and a plain class has its own say.
        extra=(cls.model_config.get("extra") or "ignore") if fields and "model_kwargs" not in fields else "forbid",
        is_model=is_model,
        is_openai=clients.is_openai_client(cls),
        has_secrets=hasattr(cls, "lc_secrets"),
        construct=CONSTRUCTORS.get(cls.__name__) if own else None,
    )


def _slot_of(name: str) -> str | None:
    return drift.SLOTS.get(name.rpartition("_")[2])


def _side_field(name: Any) -> str | None:
    if not isinstance(name, str) or not name.endswith("_path"):
        return None
    side = name.removesuffix("_path")
    return side if side in _TEXT_FIELDS or side == "examples" or _slot_of(side) else None


def _is_typed(value: Any) -> bool:
    """In the `lc` format, a plain dict is data unless it says otherwise. An unsaved part takes its role from there."""
    return isinstance(value, dict) and ("_type" in value or "lc" in value)


def _holds_unsaved(value: Any, depth: int = 0) -> bool:
    if is_lc_node(value, "not_implemented"):
        return True
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return depth < 3 and any(_holds_unsaved(item, depth + 1) for item in items)


def _untyped_reason(kind: str, path: SavedPath) -> str:
    if kind == "message":
        return "the role of this message was never saved"
    return f"the class of this {kind} was never saved" if path else f"Must specify a {kind} Type in config, as _type"
