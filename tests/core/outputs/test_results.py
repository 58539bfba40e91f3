import pytest
from pydantic import ValidationError

from langchain_compat_core.messages.ai import AIMessage, AIMessageChunk
from langchain_compat_core.outputs.chat_generation import (
    ChatGeneration,
    ChatGenerationChunk,
    merge_chat_generation_chunks,
)
from langchain_compat_core.outputs.generation import Generation, GenerationChunk, merge_generation_chunks
from langchain_compat_core.outputs.llm_result import LLMResult


@pytest.mark.parametrize(("kind", "message"), [(ChatGeneration, AIMessage), (ChatGenerationChunk, AIMessageChunk)])
def test_the_shortcut_builds_what_validation_builds(kind, message):
    validated = kind(message=message("hi"), text="ignored")
    assert kind(message=message("hi")).__getstate__() == validated.__getstate__()
    assert validated.text == "hi"


def test_a_chunk_needs_a_message_chunk():
    ChatGenerationChunk(message=AIMessageChunk("built"))
    with pytest.raises(ValidationError, match="BaseMessageChunk"):
        ChatGenerationChunk(message=AIMessage("whole"))


def test_a_result_survives_json_with_its_tool_calls():
    asked = AIMessage("", tool_calls=[{"name": "f", "args": {"a": 1}, "id": "c"}])
    result = LLMResult(generations=[[Generation(text="a")], [ChatGeneration(message=asked)]])
    assert LLMResult.model_validate_json(result.model_dump_json()) == result
    assert "Generation" in LLMResult.model_json_schema()["$defs"]


def test_a_long_stream_is_joined_with_its_final_info():
    end = {"generation_info": {"finish_reason": "stop"}}
    text = merge_generation_chunks([GenerationChunk(text="t")] * 100_000 + [GenerationChunk(text="", **end)])
    token, last = (
        ChatGenerationChunk(message=AIMessageChunk("t")),
        ChatGenerationChunk(message=AIMessageChunk(""), **end),
    )
    chat = merge_chat_generation_chunks([token] * 100_000 + [last])
    assert text.text == chat.text == "t" * 100_000
    assert text.generation_info == chat.generation_info == {"finish_reason": "stop"}
    assert merge_generation_chunks([]) is merge_chat_generation_chunks([]) is None
