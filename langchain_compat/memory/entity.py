"""A memory of what has been said about each person, place and thing."""

from __future__ import annotations

from typing import Any

from pydantic import Field

from langchain_compat._seam import BaseMessage, default_prompt
from langchain_compat.chains.llm import LLMChain
from langchain_compat.memory.chat_memory import BaseChatMemory
from langchain_compat.memory.entity_stores import BaseEntityStore, InMemoryEntityStore
from langchain_compat.memory.graph import get_entities
from langchain_compat.memory.utils import get_buffer_string
from langchain_compat.protocols import AnyModel, AnyPrompt


class ConversationEntityMemory(BaseChatMemory):
    """Shows the last `k` turns, and a summary of each entity that the model finds in the input."""

    human_prefix: str = "Human"
    ai_prefix: str = "AI"
    llm: AnyModel
    entity_extraction_prompt: AnyPrompt = Field(
        default_factory=lambda: default_prompt("langchain.memory.prompt:ENTITY_EXTRACTION_PROMPT")
    )
    entity_summarization_prompt: AnyPrompt = Field(
        default_factory=lambda: default_prompt("langchain.memory.prompt:ENTITY_SUMMARIZATION_PROMPT")
    )
    entity_cache: list[str] = []
    k: int = 3
    chat_history_key: str = "history"
    entity_store: BaseEntityStore = Field(default_factory=InMemoryEntityStore)

    @property
    def buffer(self) -> list[BaseMessage]:
        return self.chat_memory.messages

    @property
    def memory_variables(self) -> list[str]:
        return ["entities", self.chat_history_key]

    def _recent_turns(self) -> tuple[list[BaseMessage], str]:
        messages = self.buffer[-2 * self.k :]  # In every release, a k of 0 gives all the turns.
        return messages, get_buffer_string(messages, self.human_prefix, self.ai_prefix)

    def load_memory_variables(self, inputs: dict[str, Any]) -> dict[str, Any]:
        said = inputs[self._get_prompt_input_key(inputs)]
        messages, history = self._recent_turns()
        names = get_entities(
            LLMChain(llm=self.llm, prompt=self.entity_extraction_prompt).predict(history=history, input=said)
        )
        entities = {name: self.entity_store.get(name, "") for name in names}
        self.entity_cache = names
        return {self.chat_history_key: messages if self.return_messages else history, "entities": entities}

    def save_context(self, inputs: dict[str, Any], outputs: dict[str, Any]) -> None:
        """Save the turn, and rewrite the summaries of the entities that were last loaded."""
        super().save_context(inputs, outputs)
        said = inputs[self._get_prompt_input_key(inputs)]
        _, history = self._recent_turns()
        chain = LLMChain(llm=self.llm, prompt=self.entity_summarization_prompt)
        for name in self.entity_cache:
            summary = chain.predict(summary=self.entity_store.get(name, ""), entity=name, history=history, input=said)
            self.entity_store.set(name, summary.strip())

    def clear(self) -> None:
        super().clear()
        self.entity_cache.clear()
        self.entity_store.clear()
