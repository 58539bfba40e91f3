"""A memory of as many recent messages as fit a token limit."""

from __future__ import annotations

import threading
from typing import Any

from pydantic import PrivateAttr

from langchain_compat._seam import ASYNC, IO, SYNC, BaseMessage, run_sync
from langchain_compat.memory.chat_memory import RecentMemory
from langchain_compat.memory.chat_message_histories.access import editable_messages, read_history
from langchain_compat.memory.tokens import TokenTally, count_overflow
from langchain_compat.protocols import AnyModel

_FIRST_READ = 64
_TRIMMING = threading.Lock()


class ConversationTokenBufferMemory(RecentMemory):
    """Shows the latest messages that fit `max_token_limit`.

    Older ones are dropped from a history in memory. A stored history keeps them all.

    Args:
        llm: The model that counts the tokens.
        max_token_limit: The most tokens to show.
        **kwargs: Those of `ConversationBufferMemory`.

    Example:
        >>> ConversationChain(llm=llm, memory=ConversationTokenBufferMemory(llm=llm, max_token_limit=500))
    """

    llm: AnyModel
    max_token_limit: int = 2000

    _tally: TokenTally = PrivateAttr(default_factory=TokenTally)

    async def _shown_messages(self, io: IO) -> list[BaseMessage]:
        if (messages := await editable_messages(io, self.chat_memory)) is not None:
            return messages
        wanted = _FIRST_READ
        while True:
            recent = await read_history(io, self.chat_memory, -wanted)
            overflow = count_overflow(self.llm, recent, self.max_token_limit)
            if overflow or len(recent) < wanted:
                return recent[overflow:]
            wanted *= 4

    async def _trim(self, io: IO) -> None:
        messages = await editable_messages(io, self.chat_memory)
        while messages:
            seen = list(messages)
            overflow = self._tally.overflow(self.llm, seen, self.max_token_limit)
            with _TRIMMING:
                if not overflow or (messages and messages[0] is seen[0]):  # Else another thread trimmed first.
                    del messages[:overflow]
                    return

    def save_context(self, inputs: dict[str, Any], outputs: dict[str, Any]) -> None:
        super().save_context(inputs, outputs)
        run_sync(self._trim(SYNC))

    async def asave_context(self, inputs: dict[str, Any], outputs: dict[str, Any]) -> None:
        await super().asave_context(inputs, outputs)
        await self._trim(ASYNC)
