import asyncio
import threading

import pytest

from langchain_compat._seam import AIMessage, BaseChatMessageHistory, HumanMessage
from langchain_compat.memory.buffer import ConversationBufferMemory
from langchain_compat.memory.buffer_window import ConversationBufferWindowMemory
from langchain_compat.memory.combined import CombinedMemory
from langchain_compat.memory.simple import ReadOnlySharedMemory, SimpleMemory
from langchain_compat.memory.utils import get_buffer_string

TURN = {"input": "a"}, {"output": "b"}


async def test_work_in_memory_needs_no_thread(monkeypatch):
    monkeypatch.setattr(asyncio.get_running_loop(), "run_in_executor", None)
    window = ConversationBufferWindowMemory(input_key="input")
    memory = CombinedMemory(memories=[window, ReadOnlySharedMemory(memory=SimpleMemory(memories={"x": 1}))])
    await memory.asave_context(*TURN)
    assert await memory.aload_memory_variables({}) == {"history": "Human: a\nAI: b", "x": 1}
    await memory.aclear()
    assert window.buffer == ""


async def test_sync_overrides_are_honoured_off_the_loop():
    threads = []

    class Logging:
        def save_context(self, inputs, outputs):
            threads.append(threading.current_thread())
            super().save_context(inputs, outputs)

    class Shouting(Logging, ConversationBufferMemory):
        @property
        def buffer_as_str(self):
            return super().buffer_as_str.upper()

    memory = Shouting()
    await memory.asave_context(*TURN)
    assert await memory.aload_memory_variables({}) == {"history": "HUMAN: A\nAI: B"}
    assert [thread is threading.current_thread() for thread in threads] == [False]


async def test_overriding_both_forms_does_the_work_once():
    class Tagged(ConversationBufferMemory):
        def save_context(self, inputs, outputs):
            super().save_context({"input": inputs["input"] + "!"}, outputs)

        async def asave_context(self, inputs, outputs):
            await super().asave_context({"input": inputs["input"] + "!"}, outputs)

    memory = Tagged()
    await memory.asave_context(*TURN)
    assert memory.buffer == "Human: a!\nAI: b"


async def test_a_history_from_before_add_message_works():
    class Oldest(BaseChatMessageHistory):
        messages = []

        def add_user_message(self, message):
            self.messages.append(HumanMessage(content=message))

        def add_ai_message(self, message):
            self.messages.append(AIMessage(content=message))

        def clear(self):
            pass

    memory = ConversationBufferMemory(chat_memory=Oldest())
    memory.save_context(*TURN)
    await memory.asave_context(*TURN)
    assert memory.buffer == "Human: a\nAI: b\nHuman: a\nAI: b"


def test_an_answer_that_is_not_text_saves_no_half_turn():
    memory = ConversationBufferMemory()
    with pytest.raises(ValueError, match="content"):
        memory.save_context({"input": "a"}, {"output": object()})
    assert memory.chat_memory.messages == []


def test_text_leaves_tool_calls_out():
    message = AIMessage(content=[{"type": "text", "text": "Hm"}], tool_calls=[{"name": "f", "args": {}, "id": "1"}])
    assert get_buffer_string([message]) == "AI: Hm"
