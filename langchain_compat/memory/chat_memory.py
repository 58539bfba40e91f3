"""The bases of the memories that keep a conversation in a history."""

from __future__ import annotations

import warnings
from abc import ABC
from typing import Any

from pydantic import Field

from langchain_compat._seam import (
    ASYNC,
    IO,
    SYNC,
    AIMessage,
    BaseChatMessageHistory,
    BaseMessage,
    HumanMessage,
    run_sync,
    written_before,
)
from langchain_compat.memory.base import BaseMemory
from langchain_compat.memory.chat_message_histories.access import append_turn, predates_add_message, read_history
from langchain_compat.memory.chat_message_histories.in_memory import ChatMessageHistory
from langchain_compat.memory.utils import get_buffer_string, get_prompt_input_key


class BaseChatMemory(BaseMemory, ABC):
    """Saves each call to `chat_memory`, as a human message and an AI message."""

    chat_memory: BaseChatMessageHistory = Field(default_factory=ChatMessageHistory)
    output_key: str | None = None
    input_key: str | None = None
    return_messages: bool = False

    def _get_prompt_input_key(self, inputs: dict[str, Any]) -> str:
        return get_prompt_input_key(inputs, self.memory_variables) if self.input_key is None else self.input_key

    def _get_input_output(self, inputs: dict[str, Any], outputs: dict[str, Any]) -> tuple[str, str]:
        input_key = self._get_prompt_input_key(inputs)
        if self.output_key is not None:
            output_key = self.output_key
        elif len(outputs) == 1:
            [output_key] = outputs
        elif "output" in outputs:
            output_key = "output"
            warnings.warn(
                f"'{type(self).__name__}' got multiple output keys: {outputs.keys()}. The default 'output' key is "
                "being used. If this is not desired, please manually set 'output_key'.",
                stacklevel=3,
            )
        else:
            raise ValueError(
                f"Got multiple output keys: {outputs.keys()}, cannot determine which to store in memory. "
                "Please set the 'output_key' explicitly."
            )
        return inputs[input_key], outputs[output_key]

    def save_context(self, inputs: dict[str, Any], outputs: dict[str, Any]) -> None:
        append_turn(self.chat_memory, *self._get_input_output(inputs, outputs))

    async def asave_context(self, inputs: dict[str, Any], outputs: dict[str, Any]) -> None:
        said, answered = self._get_input_output(inputs, outputs)
        history = self.chat_memory
        if predates_add_message(type(history)) and type(history).aadd_messages is BaseChatMessageHistory.aadd_messages:
            await ASYNC.blocking(append_turn, history, said, answered)
        else:
            await history.aadd_messages([HumanMessage(content=said), AIMessage(content=answered)])

    def clear(self) -> None:
        self.chat_memory.clear()

    async def aclear(self) -> None:
        await self.chat_memory.aclear()


class TranscriptMemory(BaseChatMemory):
    """Shows the model some of the messages word for word. Subclasses choose which."""

    human_prefix: str = "Human"
    ai_prefix: str = "AI"
    memory_key: str = "history"

    async def _shown_messages(self, io: IO) -> list[BaseMessage]:
        return await read_history(io, self.chat_memory)

    def _buffer_as_str(self, messages: list[BaseMessage]) -> str:
        return get_buffer_string(messages, self.human_prefix, self.ai_prefix)

    @property
    def memory_variables(self) -> list[str]:
        return [self.memory_key]

    @property
    def buffer(self) -> Any:
        """What the model is shown: messages if `return_messages` is set, and otherwise text."""
        return self.buffer_as_messages if self.return_messages else self.buffer_as_str

    @property
    def buffer_as_str(self) -> str:
        return self._buffer_as_str(run_sync(self._shown_messages(SYNC)))

    @property
    def buffer_as_messages(self) -> list[BaseMessage]:
        return run_sync(self._shown_messages(SYNC))

    def load_memory_variables(self, inputs: dict[str, Any]) -> dict[str, Any]:
        return {self.memory_key: self.buffer}

    async def abuffer(self) -> Any:
        return await (self.abuffer_as_messages() if self.return_messages else self.abuffer_as_str())

    async def abuffer_as_str(self) -> str:
        return self._buffer_as_str(await self._shown_messages(ASYNC))

    async def abuffer_as_messages(self) -> list[BaseMessage]:
        return await self._shown_messages(ASYNC)

    async def aload_memory_variables(self, inputs: dict[str, Any]) -> dict[str, Any]:
        return {self.memory_key: await self.abuffer()}


class RecentMemory(TranscriptMemory):
    """Shows only the end of its history. At first, its `buffer` was the whole history all the same."""

    @property
    def buffer(self) -> Any:
        return self.chat_memory.messages if written_before("window_buffer_as_text") else super().buffer

    def load_memory_variables(self, inputs: dict[str, Any]) -> dict[str, Any]:
        if written_before("window_buffer_as_text"):
            return {self.memory_key: super().buffer}
        return super().load_memory_variables(inputs)

    # Without these, async callers would run the two methods above in a thread.
    abuffer, aload_memory_variables = TranscriptMemory.abuffer, TranscriptMemory.aload_memory_variables
