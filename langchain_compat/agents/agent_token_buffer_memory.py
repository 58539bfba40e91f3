"""A memory that keeps an agent's tool calls along with the conversation."""

from __future__ import annotations

from itertools import dropwhile
from typing import Any

from langchain_compat._seam import ASYNC, IO, SYNC, AIMessage, BaseMessage, HumanMessage, run_sync
from langchain_compat.agents.scratchpad import format_to_openai_function_messages, format_to_tool_messages
from langchain_compat.memory.token_buffer import ConversationTokenBufferMemory


class AgentTokenBufferMemory(ConversationTokenBufferMemory):
    """Needs an executor with `return_intermediate_steps=True`."""

    max_token_limit: int = 12000
    return_messages: bool = True
    output_key: str | None = "output"
    intermediate_steps_key: str = "intermediate_steps"
    format_as_tools: bool = False
    """Keep the steps as tool calls, and not as function calls."""

    async def _shown_messages(self, io: IO) -> list[BaseMessage]:
        messages = await super()._shown_messages(io)
        if messages and messages[0].type == "tool":  # OpenAI refuses a result whose call was trimmed away.
            return list(dropwhile(lambda message: message.type == "tool", messages))
        return messages

    def save_context(self, inputs: dict[str, Any], outputs: dict[str, Any]) -> None:
        run_sync(self._save_turn(SYNC, inputs, outputs))

    async def asave_context(self, inputs: dict[str, Any], outputs: dict[str, Any]) -> None:
        await self._save_turn(ASYNC, inputs, outputs)

    async def _save_turn(self, io: IO, inputs: dict[str, Any], outputs: dict[str, Any]) -> None:
        said, answered = self._get_input_output(inputs, outputs)
        if self.intermediate_steps_key not in outputs:
            raise KeyError(f"{self.intermediate_steps_key}: give the executor return_intermediate_steps=True")
        as_messages = format_to_tool_messages if self.format_as_tools else format_to_openai_function_messages
        turn = [HumanMessage(said), *as_messages(outputs[self.intermediate_steps_key]), AIMessage(answered)]
        await io.call(self.chat_memory, "add_messages", turn)
        await self._trim(io)
