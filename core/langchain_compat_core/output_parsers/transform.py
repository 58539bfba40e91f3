"""Parsers that give results while a reply is still streaming in."""

from __future__ import annotations

from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import aclosing
from typing import Any

from langchain_compat_core._support.io import ASYNC, IO, SYNC, iterate_sync
from langchain_compat_core.messages.base import BaseMessage, BaseMessageChunk
from langchain_compat_core.output_parsers.base import BaseOutputParser, T
from langchain_compat_core.outputs.chat_generation import ChatGeneration, ChatGenerationChunk
from langchain_compat_core.outputs.generation import Generation
from langchain_compat_core.runnables.config import RunnableConfig


class BaseTransformOutputParser(BaseOutputParser[T]):
    """Parses each chunk of a stream by itself."""

    def transform(
        self, input: Iterator[str | BaseMessage], config: RunnableConfig | None = None, **kwargs: Any
    ) -> Iterator[T]:
        return self._transform_stream_with_config(input, self._transform, config, run_type="parser")

    def atransform(
        self, input: AsyncIterator[str | BaseMessage], config: RunnableConfig | None = None, **kwargs: Any
    ) -> AsyncIterator[T]:
        return self._atransform_stream_with_config(input, self._atransform, config, run_type="parser")

    def _transform(self, input: Iterator[str | BaseMessage]) -> Iterator[T]:
        return iterate_sync(self._parse_stream(SYNC, input))

    def _atransform(self, input: AsyncIterator[str | BaseMessage]) -> AsyncIterator[T]:
        return self._parse_stream(ASYNC, input)

    async def _parse_stream(self, io: IO, input: Any) -> AsyncGenerator[Any, None]:
        async with aclosing(io.iterate(input)) as chunks:
            async for chunk in chunks:
                yield await io.call(self, "_parse_reply", chunk)


class BaseCumulativeTransformOutputParser(BaseTransformOutputParser[T]):
    """Parses all that has come so far, and yields each new result or, with `diff`, what changed."""

    diff: bool = False

    def _diff(self, prev: T | None, next: T) -> T:
        """Describe the change between two results."""
        raise NotImplementedError

    async def _parse_stream(self, io: IO, input: Any) -> AsyncGenerator[Any, None]:
        so_far = last = None
        async with aclosing(io.iterate(input)) as chunks:
            async for chunk in chunks:
                so_far = _extend(so_far, chunk)
                parsed = await io.call(self, "parse_result", [_generation(so_far)], partial=True)
                if parsed is not None and parsed != last:
                    yield self._diff(last, parsed) if self.diff else parsed
                    last = parsed


def _extend(so_far: Any, chunk: Any) -> Any:
    if so_far is None:
        return chunk
    return so_far + chunk if isinstance(chunk, str) else _addable(so_far) + _addable(chunk)


def _addable(message: BaseMessage) -> BaseMessageChunk:
    return message if isinstance(message, BaseMessageChunk) else BaseMessageChunk(**message.model_dump())


def _generation(reply: str | BaseMessage) -> Generation:
    if isinstance(reply, BaseMessageChunk):
        return ChatGenerationChunk(message=reply)
    return ChatGeneration(message=reply) if isinstance(reply, BaseMessage) else Generation(text=reply)


def streamed_text(chunk: str | BaseMessage) -> str:
    """Return the text of a chunk, which is empty if it holds only other kinds of content."""
    return chunk if isinstance(chunk, str) else ChatGeneration(message=chunk).text
