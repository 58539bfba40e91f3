"""Importing the optional dependencies."""

from __future__ import annotations

import importlib
from typing import Any


class MissingPackageError(ImportError):
    """A package is needed and absent. The message holds the `pip install` that brings it."""


def require(module: str, needed_by: str, package: str | None = None) -> Any:
    """Import a module, or say what to install. `package` is its name on PyPI, where that differs."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        top = module.partition(".")[0]
        if error.name != top:
            raise
        package = package or top
        raise MissingPackageError(f"{needed_by} needs {package}; run: pip install {package}", name=top) from None
