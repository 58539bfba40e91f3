import json
import re

import pytest

from langchain_compat._seam import HumanMessage
from langchain_compat.memory.buffer_window import ConversationBufferWindowMemory
from langchain_compat.memory.chat_message_histories.file import FileChatMessageHistory

RECORD = {"type": "human", "data": {"content": "Grüße"}}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "chat.json"


@pytest.mark.parametrize("damage", [b"", b'[{"type": "hum', b"{}", b"[1]", b"[] []", b'[{"type": "ai"}]', b'["\xfc"]'])
def test_a_damaged_file_is_reported_and_never_overwritten(path, damage):
    path.write_bytes(damage)
    history = FileChatMessageHistory(path)
    for use in (lambda: history.messages, lambda: history.add_user_message("Hi"), history.clear):
        with pytest.raises(ValueError, match=re.escape(f"{path} is damaged")):
            use()
    assert path.read_bytes() == damage


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_files_from_windows_are_read_and_continued_as_utf8(path, encoding):
    path.write_text(json.dumps([RECORD], indent=2, ensure_ascii=False) + "\n", encoding, newline="\r\n")
    FileChatMessageHistory(path).add_ai_message("Hallo")
    assert [record["data"]["content"] for record in json.loads(path.read_text("utf-8"))] == ["Grüße", "Hallo"]


def test_a_given_encoding_is_kept(path):
    FileChatMessageHistory(path, encoding="cp1252", ensure_ascii=False).add_user_message("Grüße")
    assert b"Gr\xfc\xdfe" in path.read_bytes()
    assert str(FileChatMessageHistory(path, encoding="cp1252")) == "Human: Grüße"


def test_a_window_turn_parses_the_file_once(path, monkeypatch):
    path.write_text(json.dumps([RECORD] * 1000))
    parsed, loads = [], json.loads
    monkeypatch.setattr(json, "loads", lambda text: parsed.append(len(text)) or loads(text))
    memory = ConversationBufferWindowMemory(chat_memory=FileChatMessageHistory(path))
    for _ in range(3):
        memory.load_memory_variables({})
        memory.save_context({"input": "a"}, {"output": "b"})
    assert sum(parsed) < path.stat().st_size * 1.1


def test_edits_to_the_file_show_and_edits_to_messages_do_not(path):
    history = FileChatMessageHistory(path)
    history.add_message(HumanMessage(content="aa", additional_kwargs={"tags": ["x"]}))
    history.messages[0].additional_kwargs["tags"].append("y")
    assert history.messages[0].additional_kwargs == {"tags": ["x"]}
    path.write_text(path.read_text().replace('"aa"', '"bb"'))
    assert str(history) == "Human: bb"


def test_a_subclass_sees_each_message(path):
    class Shouting(FileChatMessageHistory):
        def add_message(self, message):
            super().add_message(type(message)(content=message.content.upper()))

        @property
        def messages(self):
            return super().messages[::-1]

    memory = ConversationBufferWindowMemory(chat_memory=Shouting(path))
    memory.save_context({"input": "a"}, {"output": "b"})
    assert memory.buffer == "AI: B\nHuman: A"
