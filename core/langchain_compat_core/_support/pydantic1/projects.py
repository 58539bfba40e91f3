"""Which code was written for pydantic 1. With no release known, none was."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from types import FrameType
from typing import Any

from langchain_compat_core._support.old_api.changes import strictly_since, written_before
from langchain_compat_core._support.old_api.written_for import written_for
from langchain_compat_core._support.settings import ProjectSource


def had_pydantic_1() -> bool:
    """Say whether `import pydantic` gave the project version 1."""
    return (written_for("pydantic") or (2,)) < (2,)


def langchain_had_pydantic_1() -> bool:
    """Before 0.3 LangChain's own classes were of version 1, whichever was installed."""
    return had_pydantic_1() or written_before("pydantic_2_schemas")


def had_only_pydantic_2() -> bool:
    """Say whether the project is known to have done without the habits of pydantic 1.

    They stay off then, or a `pydantic.v1` validator that its release never ran would begin to change values.
    """
    return strictly_since("pydantic_2_schemas") and not had_pydantic_1()


def module_of_class(namespace: Mapping[str, Any], frame: FrameType) -> Mapping[str, Any]:
    """Return the globals around a class body. Some launchers run a module that is not in `sys.modules`."""
    name, caller = namespace.get("__module__", ""), frame
    while caller.f_globals.get("__name__") != name:
        if caller.f_back is None:
            return getattr(sys.modules.get(name), "__dict__", {})
        caller = caller.f_back
    return caller.f_globals


def is_project_code(module: Mapping[str, Any]) -> bool:
    """Say whether the module that has these globals is the project's own, and not a library's."""
    name, file, project = str(module.get("__name__")), module.get("__file__"), ProjectSource.find()
    if project is None or name.partition(".")[0] in ("langchain_compat", "langchain_compat_core"):
        return False
    if not file:  # A notebook or a prompt.
        return name == "__main__"
    return _is_inside(file, project.root or project.folder)


@lru_cache(maxsize=1024)
def _is_inside(file: str, root: str) -> bool:
    """A project may hold its virtual environment, and links to files elsewhere."""
    for path in (Path(os.path.abspath(file)), Path(file).resolve()):
        if path.is_relative_to(root):
            return {"site-packages", "dist-packages"}.isdisjoint(path.relative_to(root).parts)
    return False
