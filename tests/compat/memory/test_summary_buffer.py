import asyncio

import pytest

from langchain_compat._seam import HumanMessage, PromptTemplate
from langchain_compat.memory.chat_message_histories.file import FileChatMessageHistory
from langchain_compat.memory.summary import ConversationSummaryMemory
from langchain_compat.memory.summary_buffer import ConversationSummaryBufferMemory

PROMPT = PromptTemplate.from_template("{summary}|{new_lines}")


def remembering(llm, limit=2, **fields):
    return ConversationSummaryBufferMemory(llm=llm, prompt=PROMPT, max_token_limit=limit, **fields)


def say(memory, word):
    memory.save_context({"input": word}, {"output": word.upper()})


def test_restarts_summarize_no_message_twice(llm, open_store):
    for word in "abc":
        say(remembering(llm, chat_memory=open_store()), word)
    memory = remembering(llm, chat_memory=open_store())
    assert memory.buffer == "System: summary 2\nHuman: c\nAI: C"
    assert llm.prompts == ["|Human: a\nAI: A", "summary 1|Human: b\nAI: B"]
    assert len(open_store().messages) == 6


def test_a_store_that_was_cleared_takes_its_summary_with_it(llm, open_store):
    memory = remembering(llm, chat_memory=open_store())
    for word in "ab":
        say(memory, word)
    open_store().clear()
    say(memory, "z")
    assert memory.buffer == remembering(llm, chat_memory=open_store()).buffer == "Human: z\nAI: Z"


def test_a_backlog_is_summarized_in_parts_before_it_is_shown(llm, tmp_path):
    history = FileChatMessageHistory(tmp_path / "chat.json")
    history.add_messages([HumanMessage(content="word " * 1000)] * 5 + [HumanMessage(content="last")])
    assert remembering(llm, chat_memory=history).buffer == "System: summary 3\nHuman: last"
    assert [prompt.count("word") for prompt in llm.prompts] == [2000, 2000, 1000]


def test_a_failing_model_loses_no_message(llm):
    memory = remembering(llm)
    llm.replies = [TimeoutError()]
    say(memory, "a")
    with pytest.raises(TimeoutError):
        say(memory, "b")
    memory.prune()
    assert llm.prompts[-1] == "|Human: a\nAI: A"


async def test_concurrent_turns_are_each_kept_once(llm):
    class Joining(ConversationSummaryBufferMemory):
        def predict_new_summary(self, messages, existing_summary):
            return existing_summary + "".join(message.content for message in messages)

    memory = Joining(llm=llm, max_token_limit=2)
    await asyncio.gather(*[memory.asave_context({"input": word}, {"output": word.upper()}) for word in "abcd"])
    assert memory.buffer == "System: aAbBcC\nHuman: d\nAI: D"


async def test_a_summary_is_kept_up_under_async(llm):
    memory = ConversationSummaryMemory(llm=llm)
    await memory.asave_context({"input": "a"}, {"output": "b"})
    assert await memory.aload_memory_variables({}) == {"history": "summary 1"}
