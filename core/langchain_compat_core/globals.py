"""The three process-wide switches."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from langchain_compat_core.caches import BaseCache

_verbose = False
_debug = False
_llm_cache: BaseCache | None = None


def set_verbose(value: bool) -> None:
    """Set the default of `verbose` for chains and models built from now on."""
    global _verbose
    _verbose = value


def get_verbose() -> bool:
    return _verbose


def set_debug(value: bool) -> None:
    """Print every run, with its inputs and outputs."""
    global _debug
    _debug = value


def get_debug() -> bool:
    return _debug


def set_llm_cache(value: BaseCache | None) -> None:
    """Set the cache of every model that has none of its own and has not opted out."""
    global _llm_cache
    _llm_cache = value


def get_llm_cache() -> BaseCache | None:
    return _llm_cache
