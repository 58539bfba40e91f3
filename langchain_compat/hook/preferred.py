"""Paths in real packages that give our class, so that installing a package does not change what a program imports."""

from __future__ import annotations

import sys
from functools import lru_cache
from types import ModuleType
from typing import Any

from langchain_compat._seam import ServedPackage, written_for
from langchain_compat.hook.locate import Kind, Location, locate
from langchain_compat.hook.resolve import load
from langchain_compat_mapping import paths
from langchain_compat_mapping.moves import CHECKED_BY_COMMUNITY, OURS_PREFERRED_IN

_SERVED = (Kind.OURS, Kind.CORE, Kind.PROMPT)
_originals: dict[str, dict[str, Any]] = {}


class _PrefersOurs(ServedPackage):
    """Its package still sees its own classes, since other integrations there build on their private parts."""

    def __getattribute__(self, name: str) -> Any:
        namespace = super().__getattribute__("__dict__")
        path = namespace["__name__"]
        is_plain = not name.startswith("__") and namespace.get(name) is _originals[path].get(name)  # Or else mocked.
        if is_plain and _wants_ours(_caller(), path) and (location := _ours(path, name)):
            return load(location)
        return super().__getattribute__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if _caller() in (paths.package_of(self.__name__), paths.LEGACY):
            _originals[self.__name__][name] = vars(self).get(name)


def prefer_ours(module: ModuleType) -> None:
    """Make a real module give programs our version of each name that we have, if it is one that should."""
    path = f"{module.__name__}."
    is_replaced = path.startswith("langchain_classic.") and written_for("langchain")
    if (path.startswith(OURS_PREFERRED_IN) or is_replaced) and "__file__" in vars(module):
        _originals[module.__name__] = dict(vars(module))
        module.__class__ = _PrefersOurs


def _caller() -> str:
    return paths.package_of(sys._getframe(2).f_globals.get("__name__") or "")


def _wants_ours(caller: str, module: str) -> bool:
    if f"{module}.".startswith(OURS_PREFERRED_IN):
        return caller not in (paths.package_of(module), paths.LEGACY)
    # Their chains and agents then follow the project's release, as they do alone.
    return caller in ("langchain_community", "langchain_experimental")


@lru_cache(maxsize=256)
def _ours(module: str, name: str) -> Location | None:
    location = locate(module, name)
    return location if location.kind in _SERVED and name not in CHECKED_BY_COMMUNITY else None
