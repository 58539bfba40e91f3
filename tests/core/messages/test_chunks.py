from functools import reduce
from operator import add

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from langchain_compat_core.messages.ai import AIMessage, AIMessageChunk
from langchain_compat_core.messages.chat import ChatMessageChunk
from langchain_compat_core.messages.human import HumanMessageChunk
from langchain_compat_core.messages.tool import ToolMessageChunk
from langchain_compat_core.messages.utils import message_chunk_to_message
from langchain_compat_core.utils import _merge
from langchain_compat_core.utils import json as json_utils

texts = st.text('a{}":1', max_size=4)


def indexed(make):
    """Lists of pieces, with at most one for each index, as providers send them."""
    return st.dictionaries(st.integers(0, 2), texts, max_size=2).map(lambda parts: [make(*p) for p in parts.items()])


def chunks(content):
    counts = st.integers(0, 9)
    return st.builds(
        AIMessageChunk,
        content=content,
        id=st.sampled_from([None, "lc_1", "lc_run-1", "m1", "m2"]),
        additional_kwargs=st.dictionaries(st.sampled_from("xy"), st.fixed_dictionaries({"arguments": texts})),
        tool_call_chunks=indexed(lambda index, text: {"index": index, "args": text}),
        usage_metadata=st.none()
        | st.fixed_dictionaries(dict.fromkeys(["input_tokens", "output_tokens", "total_tokens"], counts)),
        chunk_position=st.sampled_from([None, "last"]),
    )


blocks = indexed(lambda index, text: {"type": "text", "index": index, "text": text})


@seed(3)
@settings(max_examples=60, deadline=None, database=None)
@given(st.one_of(*(st.tuples(*[chunks(content)] * 3) for content in (texts, blocks))))
def test_addition_is_associative_and_changes_no_operand(three):
    a, b, c = three
    before = [chunk.model_dump() for chunk in three]
    assert ((a + b) + c).model_dump() == (a + (b + c)).model_dump() == (a + [b, c]).model_dump()  # noqa: RUF005
    assert [chunk.model_dump() for chunk in three] == before


def test_joining_a_list_merges_and_parses_a_tool_call_once(monkeypatch):
    def piece(text):
        return AIMessageChunk("", tool_call_chunks=[{"index": 0, "args": text}])

    first, *rest = [piece('{"text": "'), *[piece("x")] * 20_000, piece('"}')]
    calls = []
    for module, name in ((_merge, "merge_dicts"), (json_utils, "parse_partial_json")):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *args, real=real: calls.append(real.__name__) or real(*args))
    assert (first + rest).tool_calls[0]["args"] == {"text": "x" * 20_000}
    assert calls == ["merge_dicts", "parse_partial_json"]


def test_a_piece_without_an_id_continues_the_latest_call_at_its_index():
    parts = [("a", '{"n": 1}'), ("b", '{"n"'), (None, ": 2}")]
    total = reduce(add, (AIMessageChunk("", tool_call_chunks=[{"index": 0, "id": i, "args": t}]) for i, t in parts))
    assert [(call["id"], call["args"]) for call in total.tool_calls] == [("a", {"n": 1}), ("b", {"n": 2})]


def test_text_after_empty_list_content_is_kept():
    assert (AIMessageChunk([]) + AIMessageChunk("kept")).text == "kept"


@pytest.mark.parametrize(
    ("kind", "own"), [(ChatMessageChunk, {"role": "critic"}), (ToolMessageChunk, {"tool_call_id": "c"})]
)
def test_chunks_with_required_fields_take_a_list(kind, own):
    first, *rest = (kind(text, **own) for text in "abc")
    assert first + rest == kind("abc", **own)


def test_a_chunk_of_another_kind_adds_its_text():
    assert AIMessageChunk("a") + HumanMessageChunk("b") == AIMessageChunk("ab")


def test_a_subclass_of_a_chunk_becomes_a_whole_message():
    class Mine(AIMessageChunk):
        pass

    assert message_chunk_to_message(Mine("a", mood="calm")) == AIMessage("a", mood="calm")
