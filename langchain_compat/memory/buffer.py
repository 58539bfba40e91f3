"""Memories that show the whole conversation."""

from __future__ import annotations

from typing import Any

from pydantic import model_validator

from langchain_compat.memory.base import BaseMemory
from langchain_compat.memory.chat_memory import TranscriptMemory
from langchain_compat.memory.utils import get_prompt_input_key, only_output_key


class ConversationBufferMemory(TranscriptMemory):
    """Shows every message of its history."""


class ConversationStringBufferMemory(BaseMemory):
    """Keeps the conversation as one text, with no history behind it."""

    human_prefix: str = "Human"
    ai_prefix: str = "AI"
    buffer: str = ""
    output_key: str | None = None
    input_key: str | None = None
    memory_key: str = "history"

    @model_validator(mode="before")
    @classmethod
    def validate_chains(cls, values: Any) -> Any:
        if isinstance(values, dict) and values.get("return_messages"):
            raise ValueError("return_messages must be False for ConversationStringBufferMemory")
        return values

    @property
    def memory_variables(self) -> list[str]:
        return [self.memory_key]

    def load_memory_variables(self, inputs: dict[str, Any]) -> dict[str, Any]:
        return {self.memory_key: self.buffer}

    def save_context(self, inputs: dict[str, Any], outputs: dict[str, Any]) -> None:
        said = inputs[get_prompt_input_key(inputs, self.memory_variables) if self.input_key is None else self.input_key]
        answered = outputs[only_output_key(outputs) if self.output_key is None else self.output_key]
        self.buffer += f"\n{self.human_prefix}: {said}\n{self.ai_prefix}: {answered}"

    def clear(self) -> None:
        self.buffer = ""

    async def aload_memory_variables(self, inputs: dict[str, Any]) -> dict[str, Any]:
        return self.load_memory_variables(inputs)

    async def asave_context(self, inputs: dict[str, Any], outputs: dict[str, Any]) -> None:
        self.save_context(inputs, outputs)

    async def aclear(self) -> None:
        self.clear()
