import pytest

from langchain_compat.memory.chat_message_histories.redis import RedisChatMessageHistory


def test_the_key_has_the_prefix_and_expires(redis_url):
    history = RedisChatMessageHistory("ada", redis_url, key_prefix="chat/", ttl=90)
    history.add_user_message("Hi")
    assert 0 < history.redis_client.ttl("chat/ada") <= 90
    history.redis_client.lpush("chat/ada", "{broken")
    with pytest.raises(ValueError, match="chat/ada holds an entry that is not a message"):
        history.get_messages()
    history.clear()
