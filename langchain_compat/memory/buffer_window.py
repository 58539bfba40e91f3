"""A memory of the last few turns."""

from __future__ import annotations

from langchain_compat._seam import IO, BaseMessage
from langchain_compat.memory.chat_memory import RecentMemory
from langchain_compat.memory.chat_message_histories.access import read_history


class ConversationBufferWindowMemory(RecentMemory):
    """Shows the last `k` turns. The history keeps them all.

    Args:
        k: How many turns to show. A turn is two messages.
        **kwargs: Those of `ConversationBufferMemory`.

    Example:
        >>> ConversationChain(llm=llm, memory=ConversationBufferWindowMemory(k=3))
    """

    k: int = 5

    async def _shown_messages(self, io: IO) -> list[BaseMessage]:
        return await read_history(io, self.chat_memory, -2 * self.k) if self.k > 0 else []
