import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from langchain_compat_core.exceptions import OutputParserException
from langchain_compat_core.messages.ai import AIMessageChunk
from langchain_compat_core.output_parsers.base import BaseOutputParser
from langchain_compat_core.output_parsers.json import json_changes
from langchain_compat_core.output_parsers.list import CommaSeparatedListOutputParser
from langchain_compat_core.output_parsers.string import StrOutputParser
from langchain_compat_core.output_parsers.xml import XMLOutputParser

JSON = st.recursive(
    st.none() | st.integers(0, 2) | st.text("a", max_size=2),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("a/~", max_size=2), inner, max_size=3),
    max_leaves=8,
)


async def one_by_one(items):
    for item in items:
        yield item


def patched(value, changes):
    root = {"": value}
    for change in changes:
        *parents, last = (key.replace("~1", "/").replace("~0", "~") for key in change["path"].split("/"))
        place = root
        for key in parents:
            place = place[int(key) if isinstance(place, list) else key]
        last = int(last) if isinstance(place, list) else last
        if change["op"] == "remove":
            del place[last]
        elif change["op"] == "add" and isinstance(place, list):
            place.insert(last, change["value"])
        else:
            place[last] = change["value"]
    return root[""]


@given(JSON, JSON)
def test_json_changes_lead_from_one_value_to_the_other(old, new):
    assert patched(old, list(json_changes(old, new))) == new


async def test_text_is_streamed_from_strings_and_from_blocks():
    chunks = ["a", AIMessageChunk("b"), AIMessageChunk([{"type": "text", "text": "c"}])]
    assert list(StrOutputParser().transform(iter(chunks))) == ["a", "b", "c"]
    assert [text async for text in StrOutputParser().atransform(one_by_one(chunks))] == ["a", "b", "c"]


async def test_a_subclass_of_the_text_parser_parses_every_chunk():
    class Loud(StrOutputParser):
        def parse(self, text):
            return text.upper()

    assert (
        list(Loud().transform(iter("ab"))) == [text async for text in Loud().atransform(one_by_one("ab"))] == ["A", "B"]
    )


async def test_a_users_parser_runs_off_the_event_loop_and_needs_no_partial():
    class Where(BaseOutputParser):
        def parse(self, text):
            raise NotImplementedError

        def parse_result(self, result):
            return threading.current_thread()

    assert await Where().ainvoke("x") is not threading.current_thread()


@pytest.mark.parametrize("text", ['a, "b, c", d', "a,,b\nc", 'say "x", "y ""z"", w"', "a, b, "])
def test_a_streamed_list_has_the_items_of_the_whole_text(text):
    parser = CommaSeparatedListOutputParser()
    assert [item for (item,) in parser.transform(iter(text))] == parser.parse(text)


def test_xml_leaves_arrive_as_soon_as_they_close():
    letters = iter("Here: <a><b>1</b><b>2</b></a> and <more>")
    leaves = XMLOutputParser().transform(letters)
    assert next(leaves) == {"a": [{"b": "1"}]}
    assert next(letters) == "<"


def test_prose_around_streamed_xml_is_skipped():
    assert list(XMLOutputParser().transform(iter("Here: <a><b>1</b></a>``` <more>"))) == [{"a": [{"b": "1"}]}]


def test_xml_entities_are_refused():
    with pytest.raises(OutputParserException, match="entity declarations"):
        XMLOutputParser().parse('<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>')
