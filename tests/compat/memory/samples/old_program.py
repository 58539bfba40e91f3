"""Run by a real release. `write FOLDER` makes that release's samples; `read` and `add KIND PLACE` use a store."""

import contextlib
import json
import os
import pickle
import sqlite3
import sys
from pathlib import Path

from langchain import memory
from langchain.llms.fake import FakeListLLM
from langchain.prompts import PromptTemplate
from langchain.schema import AIMessage, ChatMessage, HumanMessage, SystemMessage

MESSAGES = [
    SystemMessage(content="Be kind"),
    HumanMessage(content="Grüße 🐝", additional_kwargs={"mood": "calm"}),
    AIMessage(content='Two\n"lines"]'),
    ChatMessage(role="judge", content="Fair"),
]
OPEN = {
    "file": lambda place: memory.FileChatMessageHistory(place),
    "sql": lambda place: memory.SQLChatMessageHistory("ada", place),
    "redis": lambda place: memory.RedisChatMessageHistory("ada", place),
    "postgres": lambda place: memory.PostgresChatMessageHistory("ada", place, "jsonb_store"),
}


def add(kind, place):
    history = OPEN[kind](place)
    for message in MESSAGES:
        history.add_message(message)
    return history


def read(kind, place):
    print(json.dumps([[message.type, message.content] for message in OPEN[kind](place).messages]))


def write(folder):
    Path(folder).mkdir(exist_ok=True)
    os.chdir(folder)
    Path("chat.json").unlink(missing_ok=True)
    add("file", "chat.json")
    add("sql", "sqlite:///chat.db")
    with contextlib.closing(sqlite3.connect("chat.db")) as database:
        Path("chat.sql").write_text("\n".join(database.iterdump()) + "\n")
    os.remove("chat.db")
    history = add("redis", os.environ["TEST_REDIS_URL"])
    entries = [entry.decode() for entry in history.redis_client.lrange(history.key, 0, -1)]
    Path("redis.json").write_text(json.dumps({history.key: entries}, indent=1) + "\n")
    history.clear()
    window = memory.ConversationBufferWindowMemory(k=2, ai_prefix="Bot")
    window.save_context({"input": "Hi"}, {"output": "Hello"})
    entities = memory.InMemoryEntityStore(store={"Rex": "A dog."})
    prompt = PromptTemplate.from_template("{summary}{new_lines}")
    summary = memory.ConversationSummaryBufferMemory(llm=FakeListLLM(responses=["Met."]), prompt=prompt)
    Path("memory.pickle").write_bytes(pickle.dumps([window, entities, summary], protocol=4))


if __name__ == "__main__":
    {"add": add, "read": read, "write": write}[sys.argv[1]](*sys.argv[2:])
