"""Streaming only what an agent says after "Final Answer:"."""

from __future__ import annotations

from typing import Any

from langchain_compat._seam import StreamingStdOutCallbackHandler
from langchain_compat.callbacks.streaming_aiter import AsyncIteratorCallbackHandler

DEFAULT_ANSWER_PREFIX_TOKENS = ["Final", "Answer", ":"]


class _FinalAnswerFilter:
    def __init__(
        self, *, answer_prefix_tokens: list[str] | None = None, strip_tokens: bool = True, stream_prefix: bool = False
    ) -> None:
        """`strip_tokens` ignores the spaces around tokens, and `stream_prefix` lets the prefix through too."""
        super().__init__()
        prefix = DEFAULT_ANSWER_PREFIX_TOKENS if answer_prefix_tokens is None else answer_prefix_tokens
        self.answer_prefix_tokens = prefix
        self.answer_prefix_tokens_stripped = [token.strip() for token in prefix] if strip_tokens else prefix
        self.last_tokens = [""] * len(prefix)
        self.last_tokens_stripped = [""] * len(prefix)
        self.strip_tokens = strip_tokens
        self.stream_prefix = stream_prefix
        self.answer_reached = False

    def append_to_last_tokens(self, token: str) -> None:
        self.last_tokens = [*self.last_tokens, token][1:]
        self.last_tokens_stripped = [token.strip() for token in self.last_tokens]

    def check_if_answer_reached(self) -> bool:
        recent = self.last_tokens_stripped if self.strip_tokens else self.last_tokens
        return recent == self.answer_prefix_tokens_stripped

    def _let_through(self, token: str) -> list[str]:
        self.append_to_last_tokens(token)
        if self.answer_reached:
            return [token]
        self.answer_reached = self.check_if_answer_reached()
        return self.last_tokens if self.answer_reached and self.stream_prefix else []


class FinalStreamingStdOutCallbackHandler(_FinalAnswerFilter, StreamingStdOutCallbackHandler):
    """Prints the final answer as it arrives."""

    def on_llm_start(self, serialized: Any, prompts: Any, **kwargs: Any) -> None:
        self.answer_reached = False

    def on_chat_model_start(self, serialized: Any, messages: Any, **kwargs: Any) -> None:
        raise NotImplementedError  # Asks for `on_llm_start`, which langchain-core's handler would suppress.

    def on_llm_new_token(self, token: Any, **kwargs: Any) -> None:
        for passed in self._let_through(token):
            super().on_llm_new_token(passed)


class AsyncFinalIteratorCallbackHandler(_FinalAnswerFilter, AsyncIteratorCallbackHandler):
    """Queues the final answer for `aiter`, which goes on through the agent's earlier steps."""

    async def on_llm_start(self, serialized: Any, prompts: list[str], **kwargs: Any) -> None:
        self.done.clear()
        self.answer_reached = False

    async def on_llm_new_token(self, token: Any, **kwargs: Any) -> None:
        for passed in filter(None, self._let_through(token)):
            self.queue.put_nowait(passed)

    async def on_llm_end(self, response: Any, **kwargs: Any) -> None:
        if self.answer_reached:
            self.done.set()
