from langchain_compat_core.callbacks.usage import get_usage_metadata_callback
from langchain_compat_core.language_models.fake_chat_models import FakeMessagesListChatModel
from langchain_compat_core.messages.ai import AIMessage


def test_nested_blocks_each_count_their_calls():
    usage = {"input_tokens": 1, "output_tokens": 2, "total_tokens": 3}
    answer = AIMessage("ok", usage_metadata=usage, response_metadata={"model_name": "small"})
    model = FakeMessagesListChatModel(responses=[answer])
    with get_usage_metadata_callback() as outer:
        model.invoke("a")
        with get_usage_metadata_callback() as inner:
            model.invoke("b")
    model.invoke("c")
    assert [block.usage_metadata["small"]["total_tokens"] for block in (outer, inner)] == [6, 3]
