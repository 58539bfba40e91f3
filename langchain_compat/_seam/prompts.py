"""Default prompts, built from the classes of whichever core is in use."""

from __future__ import annotations

from typing import Any

from langchain_compat import _seam
from langchain_compat_core._support import defaults
from langchain_compat_core._support.finder import defined_in
from langchain_compat_mapping import paths


def default_prompt(key: str) -> Any:
    """Return a fresh copy of a constant of release 0.3.30. The key is `module:NAME`."""
    return defaults.default_prompt(key, _named)


def _named(name: str) -> Any:
    legacy = next(filter(None, (paths.home_of(symbol, core=False) for symbol in paths.symbols_named(name))), None)
    return defined_in(legacy, name) if legacy else getattr(_seam, name)
