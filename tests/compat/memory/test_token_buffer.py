import pytest

from langchain_compat._seam import HumanMessage
from langchain_compat.memory.summary_buffer import ConversationSummaryBufferMemory
from langchain_compat.memory.token_buffer import ConversationTokenBufferMemory
from langchain_compat.memory.tokens import count_overflow


def test_the_overflow_is_the_least_that_must_go(llm):
    messages = [HumanMessage(content="word")] * 20
    assert [count_overflow(llm, messages, limit) for limit in range(-1, 22)] == [20, *range(20, -1, -1), 0]


@pytest.mark.parametrize("limit", [3, 100])
def test_the_limit_holds_on_a_store_that_keeps_everything(llm, open_store, limit):
    open_store().add_messages([HumanMessage(content=str(n)) for n in range(150)])
    memory = ConversationTokenBufferMemory(llm=llm, chat_memory=open_store(), max_token_limit=limit)
    memory.save_context({"input": "150"}, {"output": "151"})
    assert [int(message.content) for message in memory.buffer_as_messages] == list(range(152 - limit, 152))
    assert len(open_store().messages) == 152


async def test_the_limit_holds_under_async(llm):
    memory = ConversationTokenBufferMemory(llm=llm, max_token_limit=1)
    await memory.asave_context({"input": "a"}, {"output": "b"})
    assert await memory.abuffer() == "AI: b"


@pytest.mark.parametrize("kind", [ConversationTokenBufferMemory, ConversationSummaryBufferMemory])
@pytest.mark.parametrize("limit", [10, 1_000_000])
def test_counting_grows_with_the_turns_alone(llm, kind, limit):
    memory, counted = kind(llm=llm, max_token_limit=limit), []
    for _ in range(300):
        memory.save_context({"input": "a"}, {"output": "b"})
        counted.append(llm.counted)
    assert counted[299] <= 13 * counted[29]


def test_an_edited_message_is_counted_again(llm):
    memory = ConversationTokenBufferMemory(llm=llm, max_token_limit=20)
    memory.save_context({"input": "a"}, {"output": "b"})
    memory.chat_memory.messages[0].content = "word " * 30
    memory.save_context({"input": "c"}, {"output": "d"})
    assert memory.buffer == "AI: b\nHuman: c\nAI: d"
