"""A history that lasts as long as the process."""

from __future__ import annotations

from collections.abc import Sequence

from langchain_compat._seam import BaseMessage, CompatModel, InMemoryChatMessageHistory
from langchain_compat.memory.utils import get_buffer_string


class ChatMessageHistory(InMemoryChatMessageHistory, CompatModel):
    """Keeps messages in the list `messages`, which callers may edit or replace."""

    def add_messages(self, messages: Sequence[BaseMessage]) -> None:
        if type(self).add_message is InMemoryChatMessageHistory.add_message:
            self.messages.extend(messages)  # One step, so that the turns of two threads cannot interleave.
        else:
            for message in messages:
                self.add_message(message)

    def __str__(self) -> str:
        return get_buffer_string(self.messages)
