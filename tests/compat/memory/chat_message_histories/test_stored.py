import copy
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from langchain_compat._seam import AIMessage, BaseChatMessageHistory, HumanMessage, ToolMessage
from langchain_compat.memory.buffer import ConversationBufferMemory
from langchain_compat.memory.buffer_window import ConversationBufferWindowMemory

WRITER = """
import itertools, pickle, sys
memory = pickle.load(sys.stdin.buffer)
for turn in itertools.count():
    memory.save_context({"input": f"{sys.argv[1]}.{turn}"}, {"output": f"{sys.argv[1]}.{turn}"})
    print(f"{sys.argv[1]}.{turn}", flush=True)
"""


def whole_turns(history):
    messages = history.messages
    assert [message.type for message in messages] == ["human", "ai"] * (len(messages) // 2)
    assert [message.content for message in messages[::2]] == [message.content for message in messages[1::2]]
    return [message.content for message in messages[::2]]


def test_messages_come_back_equal(open_store):
    messages = [
        HumanMessage(content=[{"type": "text", "text": "Grüße'; --"}], name="ada", id="7"),
        AIMessage(content="", tool_calls=[{"name": "f", "args": {"x": 1}, "id": "c"}]),
        ToolMessage(content="2", tool_call_id="c"),
    ]
    history = open_store()
    history.add_messages(messages)
    history.add_messages([])
    assert isinstance(history, BaseChatMessageHistory)
    assert open_store().messages == messages
    history.clear()
    assert open_store().messages == []


def test_a_turn_that_cannot_be_stored_leaves_no_half(open_store):
    history = open_store()
    with pytest.raises(TypeError):
        history.add_messages([HumanMessage(content="a"), AIMessage(content="b", additional_kwargs={"x": object()})])
    assert history.messages == []


def test_threads_save_whole_turns(open_store):
    memory = ConversationBufferMemory(chat_memory=open_store())
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda n: memory.save_context({"input": str(n)}, {"output": str(n)}), range(48)))
    assert sorted(map(int, whole_turns(memory.chat_memory))) == list(range(48))


def test_workers_may_start_together(open_store):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: open_store().add_user_message(str(n)), range(6)))
    assert len(open_store().messages) == 6


def test_killed_processes_leave_every_finished_turn_and_no_half(open_store):
    memory = pickle.dumps(ConversationBufferMemory(chat_memory=open_store()))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, name], **pipes) for name in "ab"]
    finished = []
    try:
        for writer in writers:
            writer.stdin.write(memory)
            writer.stdin.flush()
        for writer in writers:
            finished += [writer.stdout.readline().decode().strip() for _ in range(5)]
            writer.kill()
    finally:
        for writer in writers:
            writer.kill()
            writer.communicate()
    assert set(finished) <= set(whole_turns(open_store()))


async def test_a_window_works_under_async(open_store):
    memory = ConversationBufferWindowMemory(chat_memory=open_store(), k=1)
    for turn in "abc":
        await memory.asave_context({"input": turn}, {"output": turn.upper()})
    assert await memory.aload_memory_variables({}) == memory.load_memory_variables({}) == {"history": "Human: c\nAI: C"}
    await memory.aclear()
    assert await memory.chat_memory.aget_messages() == []


def test_copies_are_handles_on_the_same_store(open_store):
    history = open_store()
    copy.deepcopy(history).add_user_message("a")
    pickle.loads(pickle.dumps(history)).add_ai_message("b")
    assert str(history) == "Human: a\nAI: b"
