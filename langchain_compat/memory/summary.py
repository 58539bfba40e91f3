"""A memory that has a model rewrite one summary after each turn."""

from __future__ import annotations

from typing import Any

from pydantic import Field, model_validator
from typing_extensions import Self

from langchain_compat._seam import (
    ASYNC,
    IO,
    SYNC,
    BaseChatMessageHistory,
    BaseMessage,
    CompatModel,
    SystemMessage,
    default_prompt,
    run_sync,
)
from langchain_compat.chains.llm import LLMChain
from langchain_compat.memory.chat_memory import BaseChatMemory
from langchain_compat.memory.chat_message_histories.access import read_history
from langchain_compat.memory.utils import get_buffer_string
from langchain_compat.protocols import AnyModel, AnyPrompt


class SummarizerMixin(CompatModel):
    """Asks `llm` to work new messages into a summary."""

    human_prefix: str = "Human"
    ai_prefix: str = "AI"
    llm: AnyModel
    prompt: AnyPrompt = Field(default_factory=lambda: default_prompt("langchain.memory.prompt:SUMMARY_PROMPT"))
    summary_message_cls: type[BaseMessage] = SystemMessage

    async def _extend_summary(self, io: IO, messages: list[BaseMessage], summary: str) -> str:
        lines = get_buffer_string(messages, self.human_prefix, self.ai_prefix)
        chain = LLMChain(llm=self.llm, prompt=self.prompt)
        extended: str = await io.call(chain, "predict", summary=summary, new_lines=lines)
        return extended

    def predict_new_summary(self, messages: list[BaseMessage], existing_summary: str) -> str:
        return run_sync(self._extend_summary(SYNC, messages, existing_summary))

    async def apredict_new_summary(self, messages: list[BaseMessage], existing_summary: str) -> str:
        return await self._extend_summary(ASYNC, messages, existing_summary)


def check_summary_prompt(prompt: AnyPrompt) -> None:
    if set(prompt.input_variables) != {"summary", "new_lines"}:
        raise ValueError(
            f"Got unexpected prompt input variables. The prompt expects {prompt.input_variables}, "
            "but it should have {'summary', 'new_lines'}."
        )


class ConversationSummaryMemory(BaseChatMemory, SummarizerMixin):
    """Shows only `buffer`, the summary of the conversation so far."""

    buffer: str = ""
    memory_key: str = "history"

    @model_validator(mode="after")
    def validate_prompt_input_variables(self) -> Self:
        check_summary_prompt(self.prompt)
        return self

    @classmethod
    def from_messages(
        cls, llm: AnyModel, chat_memory: BaseChatMessageHistory, *, summarize_step: int = 2, **kwargs: Any
    ) -> Self:
        """Summarize a history that already has messages, `summarize_step` of them to each call of the model."""
        memory = cls(llm=llm, chat_memory=chat_memory, **kwargs)
        messages = memory.chat_memory.messages
        for start in range(0, len(messages), summarize_step):
            memory.buffer = memory.predict_new_summary(messages[start : start + summarize_step], memory.buffer)
        return memory

    @property
    def memory_variables(self) -> list[str]:
        return [self.memory_key]

    def load_memory_variables(self, inputs: dict[str, Any]) -> dict[str, Any]:
        summary = self.buffer
        return {self.memory_key: [self.summary_message_cls(content=summary)] if self.return_messages else summary}

    async def aload_memory_variables(self, inputs: dict[str, Any]) -> dict[str, Any]:
        return self.load_memory_variables(inputs)

    async def _summarize_last_turn(self, io: IO) -> None:
        turn = await read_history(io, self.chat_memory, -2)
        self.buffer = await io.call(self, "predict_new_summary", turn, self.buffer)

    def save_context(self, inputs: dict[str, Any], outputs: dict[str, Any]) -> None:
        super().save_context(inputs, outputs)
        run_sync(self._summarize_last_turn(SYNC))

    async def asave_context(self, inputs: dict[str, Any], outputs: dict[str, Any]) -> None:
        await super().asave_context(inputs, outputs)
        await self._summarize_last_turn(ASYNC)

    def clear(self) -> None:
        super().clear()
        self.buffer = ""

    async def aclear(self) -> None:
        await super().aclear()
        self.buffer = ""
