"""Whether anyone would hear an event, so that its payload need not be built."""

from __future__ import annotations

from collections.abc import Iterable

_SILENT_MODULES = frozenset({"langchain_compat_core.callbacks.base", "langchain_core.callbacks.base"})


def hears(handler: object, event: str) -> bool:
    """Say whether a handler has its own method for an event, and not the empty one that it inherited."""
    if getattr(getattr(handler, event, None), "__module__", None) not in _SILENT_MODULES:
        return True
    return event == "on_chat_model_start" and hears(handler, "on_llm_start")


def anyone_hears(handlers: Iterable[object], *events: str) -> bool:
    for handler in handlers:
        for event in events:
            if hears(handler, event):
                return True
    return False
