"""Reading a model's tokens with `async for`."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from langchain_compat._seam import AsyncCallbackHandler


class AsyncIteratorCallbackHandler(AsyncCallbackHandler):
    """Queues the tokens of one model call at a time, for `aiter`."""

    def __init__(self) -> None:
        self.queue: asyncio.Queue[str] = asyncio.Queue()
        self.done = asyncio.Event()

    @property
    def always_verbose(self) -> bool:
        return True

    async def on_llm_start(self, serialized: Any, prompts: list[str], **kwargs: Any) -> None:
        self.done.clear()

    async def on_llm_new_token(self, token: Any, **kwargs: Any) -> None:
        if token:
            self.queue.put_nowait(token)

    async def on_llm_end(self, response: Any, **kwargs: Any) -> None:
        self.done.set()

    async def on_llm_error(self, error: BaseException, **kwargs: Any) -> None:
        self.done.set()

    async def aiter(self) -> AsyncIterator[str]:
        """Give every token, also those that are still queued when the model ends."""
        while True:
            while not self.queue.empty():
                yield self.queue.get_nowait()
            if self.done.is_set():
                return
            token, end = asyncio.ensure_future(self.queue.get()), asyncio.ensure_future(self.done.wait())
            try:
                await asyncio.wait((token, end), return_when=asyncio.FIRST_COMPLETED)
            finally:
                end.cancel()
                arrived = not token.cancel()
            if arrived:
                yield token.result()
            elif self.queue.empty():
                return  # Even if the next call has already cleared `done`.
