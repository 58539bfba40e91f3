"""Read one setting: from its `LANGCHAIN_COMPAT_*` variable, or else from the project. A flag sets the variable."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, Protocol

SETTINGS_PREFIX = "LANGCHAIN_COMPAT_"
# Whoever wrote a saved file may have written the settings file beside it, so only a variable sets these.
TRUST_SETTINGS = ("allow_jinja2", "trusted_endpoints")
MODEL_PATTERN = r"(?:[^\s=,]+=)?[^\s=,]+"
RELEASE_PATTERN = r"0\.[0-3](?:\.[0-9]+)?|[1-9](?:\.[0-9]+){0,2}"
VERSION_PATTERN = r"[0-9]+(?:\.[0-9]+)*"


class SettingError(ValueError):
    """A flag, a `LANGCHAIN_COMPAT_*` variable or the project's file gives a setting a value that it cannot have."""


class ProjectFacts(Protocol):
    """What the core needs to know of the user's project."""

    folder: str

    @property
    def root(self) -> str | None: ...

    @property
    def is_strict(self) -> bool:
        """Whether the code surely ran on its release, and so relies on nothing that the release refused or ignored."""

    def setting(self, name: str) -> Any: ...

    def versions(self, release: str | None) -> Mapping[str, tuple[int, ...]]:
        """The versions that the project was written for, by package. `release` overrules the project's own."""


class ProjectSource:
    """The core cannot import the code that finds the project, so `langchain_compat` puts it here."""

    find: Callable[[], ProjectFacts | None] = staticmethod(lambda: None)


def setting(name: str) -> Any:
    """Return a field of `Settings` as it is now, or None when it is not set. Do not change a list that you get."""
    if (value := variable_setting(name)) is not None or name in TRUST_SETTINGS:
        return value
    project = ProjectSource.find()
    return project and project.setting(name)


def variable_setting(name: str) -> Any:
    text = os.environ.get(SETTINGS_PREFIX + name.upper())
    return _parsed(name, text) if text else None


@lru_cache(maxsize=64)
def _parsed(name: str, text: str) -> Any:
    return checked_setting(name, text, f"{SETTINGS_PREFIX}{name.upper()}={text!r}")


def checked_setting(name: str, value: Any, origin: str) -> Any:
    """Return a value as `Settings` would hold it, or raise a `SettingError` that starts with `origin`."""
    if (plain := _plain(name, value)) is not None:
        return plain
    from langchain_compat_core._support.settings_model import validate_setting

    return validate_setting(name, value, origin)


def _plain(name: str, value: Any) -> Any:
    """Accept the usual spellings, which spares most programs the 100 ms that pydantic-settings takes to import."""
    match name, value:
        case "core", "own" | "host":
            return value
        case "downloads" | "strict", "0" | "1" | True | False:
            return bool(int(value))
        case "release", _ if _matches(RELEASE_PATTERN, value):
            return value
        case "models", str():
            return _plain(name, value.split(","))
        case "models", list() if all(_matches(MODEL_PATTERN, each) for each in value):
            return value
        case "written_for", dict() if all(_matches(VERSION_PATTERN, each) for each in value.values()):
            return value
    return None


def _matches(pattern: str, value: Any) -> bool:
    return isinstance(value, str) and re.fullmatch(pattern, value) is not None
