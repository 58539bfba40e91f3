"""A memory of the last few turns."""

from __future__ import annotations

from langchain_compat._seam import IO, BaseMessage
from langchain_compat.memory.chat_memory import TranscriptMemory
from langchain_compat.memory.chat_message_histories.access import read_history


class ConversationBufferWindowMemory(TranscriptMemory):
    """Shows the last `k` turns. The history keeps them all."""

    k: int = 5

    async def _shown_messages(self, io: IO) -> list[BaseMessage]:
        return await read_history(io, self.chat_memory, -2 * self.k) if self.k > 0 else []
