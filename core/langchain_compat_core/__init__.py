"""A small Runnable core with the public module paths of `langchain_core`."""

from langchain_compat_core._paths import CoreFinder as _CoreFinder

_CoreFinder(__name__).activate()
