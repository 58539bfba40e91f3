import os
import uuid
from functools import partial

import pytest

from langchain_compat._seam import LLM
from langchain_compat.memory.chat_message_histories.file import FileChatMessageHistory
from langchain_compat.memory.chat_message_histories.postgres import PostgresChatMessageHistory
from langchain_compat.memory.chat_message_histories.redis import RedisChatMessageHistory
from langchain_compat.memory.chat_message_histories.sql import SQLChatMessageHistory


class WordModel(LLM):
    """Counts words as tokens, and numbers its replies unless it is given some."""

    prompts: list = []
    replies: list = []
    counted: int = 0

    @property
    def _llm_type(self):
        return "words"

    def _call(self, prompt, stop=None, run_manager=None, **kwargs):
        self.prompts.append(prompt)
        reply = self.replies.pop(0) if self.replies else f"summary {len(self.prompts)}"
        if isinstance(reply, Exception):
            raise reply
        return reply

    def get_num_tokens_from_messages(self, messages, tools=None):
        self.counted += len(messages)
        return sum(len(message.content.split()) for message in messages)


@pytest.fixture
def llm():
    return WordModel()


def server(variable):
    return os.environ.get(variable) or pytest.skip(f"{variable} is not set; use scripts/with_servers.sh")


@pytest.fixture
def redis_url():
    return server("TEST_REDIS_URL")


@pytest.fixture
def postgres_url():
    return server("TEST_POSTGRES_URL")


@pytest.fixture(params=["file", "sqlite", "postgresql", "jsonb", "redis"])
def open_store(request, tmp_path):
    """Opens one and the same stored history each time that it is called, as a restarted program would."""
    name, engines = f"t{uuid.uuid4().hex}", []
    if request.param == "file":
        opener = partial(FileChatMessageHistory, tmp_path / "chat.json")
    elif request.param == "sqlite":
        opener = partial(SQLChatMessageHistory, name, f"sqlite:///{tmp_path}/chat.db")
    elif request.param == "postgresql":
        url = server("TEST_POSTGRES_URL").replace("postgresql:", "postgresql+psycopg:")
        opener = partial(SQLChatMessageHistory, name, connection=url, table_name=name)
    elif request.param == "jsonb":
        opener = partial(PostgresChatMessageHistory, name, server("TEST_POSTGRES_URL"), name)
    else:
        opener = partial(RedisChatMessageHistory, name, server("TEST_REDIS_URL"), ttl=600)

    def open_and_track():
        history = opener()
        if hasattr(history, "engine"):
            engines.append(history.engine)
        return history

    yield open_and_track
    for engine in engines:
        engine.dispose()
