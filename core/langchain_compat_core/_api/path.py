"""Turning the path of a source file into the name of its module."""

from __future__ import annotations

import os
from pathlib import Path

HERE = Path(__file__).parent
PACKAGE_DIR = HERE.parent
SEPARATOR = os.sep


def get_relative_path(file: Path | str, *, relative_to: Path = PACKAGE_DIR) -> str:
    return str(Path(file).relative_to(relative_to))


def as_import_path(file: Path | str, *, suffix: str | None = None, relative_to: Path = PACKAGE_DIR) -> str:
    """Return the dotted name of a file or a folder, with `suffix` as one more part."""
    module = Path(file).with_suffix("") if Path(file).is_file() else Path(file)
    return ".".join(filter(None, (*module.relative_to(relative_to).parts, suffix)))
