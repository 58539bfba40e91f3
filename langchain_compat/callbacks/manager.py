"""Counting the OpenAI calls of a block of code."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from langchain_compat._seam import register_configure_hook
from langchain_compat.callbacks.openai_info import OpenAICallbackHandler

openai_callback_var: ContextVar[Any] = ContextVar("openai_callback", default=None)
register_configure_hook(openai_callback_var, True)


@contextmanager
def get_openai_callback() -> Iterator[OpenAICallbackHandler]:
    """Count the tokens and cost of every model called in the block. An enclosing block counts them too."""
    handler = OpenAICallbackHandler()
    enclosing = handler._enclosing = openai_callback_var.get()
    openai_callback_var.set(handler)
    try:
        yield handler
    finally:
        # Not `reset`: web frameworks leave a generator's block in another context than they entered it in.
        openai_callback_var.set(enclosing)
        handler._enclosing = None
