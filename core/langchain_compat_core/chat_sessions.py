"""A conversation that was loaded from somewhere."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from typing_extensions import TypedDict

from langchain_compat_core.messages.base import BaseMessage


class ChatSession(TypedDict, total=False):
    """The messages of one conversation, and the functions that its model could call."""

    messages: Sequence[BaseMessage]
    functions: Sequence[dict[str, Any]]
