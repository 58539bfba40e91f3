import pytest

from langchain_compat_core.language_models.fake import FakeListLLM, FakeListLLMError, FakeStreamingListLLM
from langchain_compat_core.language_models.fake_chat_models import (
    FakeListChatModel,
    GenericFakeChatModel,
    ParrotFakeChatModel,
)
from langchain_compat_core.messages.ai import AIMessage


def test_responses_start_over():
    assert FakeListLLM(responses=["a", "b"]).batch(["?"] * 3) == ["a", "b", "a"]
    assert [answer.content for answer in FakeListChatModel(responses=["a", "b"]).batch(["?"] * 3)] == ["a", "b", "a"]


async def test_a_stream_fails_at_the_chosen_chunk():
    chunks = FakeStreamingListLLM(responses=["abc"], error_on_chunk_number=1).astream("?")
    assert await anext(chunks) == "a"
    with pytest.raises(FakeListLLMError):
        await anext(chunks)


def test_generic_chunks_add_up_to_the_message():
    call = {"function_call": {"name": "add", "arguments": '{"a": 1, "b": 2}'}}
    chunks = list(GenericFakeChatModel(messages=iter([AIMessage("one two", additional_kwargs=call)])).stream("?"))
    assert [chunk.content for chunk in chunks[:3]] == ["one", " ", "two"]
    assert sum(chunks[1:], chunks[0]).additional_kwargs == call


def test_the_parrot_repeats():
    assert ParrotFakeChatModel().invoke("Hello").content == "Hello"
