"""Sources of past conversations."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator

from langchain_compat_core.chat_sessions import ChatSession


class BaseChatLoader(ABC):
    """Reads conversations from an export or a service."""

    @abstractmethod
    def lazy_load(self) -> Iterator[ChatSession]:
        """Yield the conversations one at a time."""

    def load(self) -> list[ChatSession]:
        return list(self.lazy_load())
