import copy
import pickle

import pytest
from processes import output_of
from pydantic import ValidationError, field_validator

from langchain_compat_core.chat_history import InMemoryChatMessageHistory
from langchain_compat_core.messages.ai import AIMessage, AIMessageChunk
from langchain_compat_core.messages.base import TEXT_ONLY_FIELDS
from langchain_compat_core.messages.chat import ChatMessage
from langchain_compat_core.messages.human import HumanMessage
from langchain_compat_core.messages.notification import add_notification_metadata, get_notification_metadata
from langchain_compat_core.messages.selection import merge_message_runs
from langchain_compat_core.messages.system import SystemMessage
from langchain_compat_core.messages.utils import messages_from_dict


@pytest.mark.parametrize("kind", [HumanMessage, SystemMessage, AIMessage, AIMessageChunk])
def test_the_shortcut_for_plain_text_builds_what_validation_builds(kind):
    validated = kind.__new__(kind)
    validated._validate({"content": "hi"})
    quick = kind("hi")
    assert kind in TEXT_ONLY_FIELDS
    assert pickle.dumps(quick.model_dump()) == pickle.dumps(validated.model_dump())
    assert quick.__getstate__() == validated.__getstate__()
    assert quick.additional_kwargs is not kind("hi").additional_kwargs
    assert pickle.loads(pickle.dumps(quick)) == copy.deepcopy(quick) == validated


def test_a_subclass_is_always_validated():
    class Loud(HumanMessage):
        @field_validator("content")
        @classmethod
        def _shout(cls, content):
            return content.upper()

    assert [Loud("a").content, Loud("b").content] == ["A", "B"]


@pytest.mark.parametrize("fields", [{}, {"content": {"a": 1}}, {"content": "", "tool_calls": [{"name": "f"}]}])
def test_bad_fields_are_refused(fields):
    with pytest.raises(ValidationError):
        AIMessage(**fields)


def test_a_pickle_from_pydantic_1_gains_todays_fields():
    call = {"id": "c", "function": {"name": "f", "arguments": "{}"}}
    old = {"content": "", "additional_kwargs": {"tool_calls": [call]}, "example": False}
    message = AIMessage.__new__(AIMessage)
    message.__setstate__({"__dict__": old, "__fields_set__": {"content"}, "__private_attribute_values__": {}})
    assert message == AIMessage("", additional_kwargs={"tool_calls": [call]})
    assert message.tool_calls[0]["name"] == "f"


def test_example_is_stored_only_when_true():
    (old,) = messages_from_dict([{"type": "human", "data": {"content": "x", "example": False, "is_chunk": False}}])
    assert old == HumanMessage("x")
    old.example = True
    assert old.model_dump()["example"] is True
    assert old == HumanMessage("x", example=True) != HumanMessage("x")


def test_an_id_made_up_by_1_x_does_not_affect_equality():
    assert HumanMessage("x", id="lc_123") == HumanMessage("x") != HumanMessage("x", id="lc_run-1")


def test_different_speakers_are_not_merged():
    talk = [ChatMessage("a", role="ann"), ChatMessage("b", role="bo"), ChatMessage("c", role="bo")]
    assert merge_message_runs(talk) == [talk[0], ChatMessage("b\nc", role="bo")]


def test_notifications_name_their_source():
    plain = HumanMessage("x")
    marked = add_notification_metadata(plain, source="clock", data={"hour": 9})
    assert get_notification_metadata(marked) == {"source": "clock", "data": {"hour": 9}}
    assert get_notification_metadata(add_notification_metadata(marked, source="bell")) == {"source": "bell"}
    assert get_notification_metadata(plain) is None


def test_a_history_survives_a_dump_with_its_kinds_of_message():
    history = InMemoryChatMessageHistory()
    history.add_user_message("q")
    history.add_ai_message(AIMessage("a", tool_calls=[{"name": "f", "args": {}, "id": "c"}]))
    assert InMemoryChatMessageHistory.model_validate_json(history.model_dump_json()) == history
    assert str(history).startswith("Human: q\nAI: a")


def test_plain_use_loads_no_translator_and_no_pydantic_1():
    program = """
import sys
from langchain_compat_core.messages.ai import AIMessage
from langchain_compat_core.outputs.chat_generation import ChatGeneration
from langchain_compat_core.tools.simple import Tool
ChatGeneration(message=AIMessage(Tool("t", str.upper, "d").run("x")))
print([name for name in sys.modules if any(part in name for part in ("translators", "s.content", "pydantic.v1"))])
"""
    assert output_of(program) == "[]"
