import pytest

from langchain_compat_core.runnables.function import RunnableLambda
from langchain_compat_core.runnables.history import RunnableWithMessageHistory

SESSION = {"configurable": {"session_id": "a"}}


class SyncOnly:
    """Shows only its last turn, as a windowed history does."""

    def __init__(self):
        self.turns, self.messages = [], []

    def add_messages(self, messages):
        self.turns.append([message.content for message in messages])
        self.messages = list(messages)


def count(messages):
    yield "saw "
    yield str(len(messages))


def talk_to(history, step=count, **keys):
    return RunnableWithMessageHistory(RunnableLambda(step), lambda session_id: history, **keys)


async def test_each_turn_is_one_add_messages_call_even_on_a_sync_only_history():
    history = SyncOnly()
    talk = talk_to(history)
    assert talk.invoke("a", SESSION) == "saw 1"
    assert await talk.ainvoke([("human", "b")], SESSION) == "saw 3"
    assert list(talk.stream("c", SESSION)) == [chunk async for chunk in talk.astream("d", SESSION)] == ["saw ", "3"]
    assert await talk.abatch(["e"], SESSION) == ["saw 3"]
    assert history.turns == [["a", "saw 1"], *([said, "saw 3"] for said in "bcde")]


async def test_failed_save_is_raised():
    class Full(SyncOnly):
        def add_messages(self, messages):
            raise OSError("disk full")

    talk = talk_to(Full())
    with pytest.raises(OSError, match="disk full"):
        talk.invoke("a", SESSION)
    with pytest.raises(OSError, match="disk full"):
        await talk.ainvoke("a", SESSION)
    with pytest.raises(OSError, match="disk full"):
        list(talk.stream("a", SESSION))


def test_failed_or_abandoned_turn_is_not_saved():
    history = SyncOnly()
    with pytest.raises(ZeroDivisionError):
        talk_to(history, lambda _: 1 / 0).invoke("a", SESSION)
    chunks = talk_to(history).stream("a", SESSION)
    next(chunks)
    chunks.close()
    assert history.turns == []


def test_missing_output_key_names_the_setting():
    with pytest.raises(KeyError, match="set output_messages_key"):
        talk_to(SyncOnly(), lambda _: {"a": "", "b": ""}).invoke("a", SESSION)


def test_input_is_left_unchanged_and_takes_part_in_a_pipe():
    history, given = SyncOnly(), {"say": "hi", "mood": "calm"}
    talk = talk_to(history, lambda d: f"{len(d['past'])}", input_messages_key="say", history_messages_key="past")
    chain = (RunnableLambda(lambda d: d) | talk).with_config(SESSION)
    assert [chain.invoke(given), *chain.stream(given)] == ["0", "2"]
    assert given == {"say": "hi", "mood": "calm"}
