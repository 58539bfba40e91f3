import pytest

from langchain_compat_core.callbacks.base import BaseCallbackHandler
from langchain_compat_core.language_models.chat_models import SimpleChatModel
from langchain_compat_core.messages.ai import AIMessageChunk
from langchain_compat_core.messages.human import HumanMessage
from langchain_compat_core.outputs.chat_generation import ChatGenerationChunk


class Words(SimpleChatModel):
    streaming: bool = False

    @property
    def _llm_type(self):
        return "words"

    def _call(self, messages, stop=None, run_manager=None, **kwargs):
        if messages[-1].content == "fail":
            raise ConnectionError("down")
        return f"whole {messages[-1].content}"

    def _stream(self, messages, stop=None, run_manager=None, **kwargs):
        for word in messages[-1].content.split():
            run_manager.on_llm_new_token(word)  # As subclasses had to before 0.2.
            yield ChatGenerationChunk(message=AIMessageChunk(content=word), generation_info={"word": word})


class Events(BaseCallbackHandler):
    def __init__(self):
        self.seen = []

    def on_llm_new_token(self, token, **kwargs):
        self.seen.append(token)

    def on_llm_end(self, response, **kwargs):
        self.seen.append("end")

    def on_llm_error(self, error, **kwargs):
        self.seen.append("error")


def test_a_model_that_reports_its_own_tokens_is_heard_once():
    events = Events()
    list(Words().stream("a b", {"callbacks": [events]}))
    assert events.seen == ["a", "b", "", "end"]


def test_chunks_share_an_id_and_the_last_is_marked():
    chunks = list(Words().stream("a b"))
    assert len({chunk.id for chunk in chunks}) == 1
    assert chunks[0].id.startswith("lc_run--")
    assert [chunk.chunk_position for chunk in chunks] == [None, None, "last"]
    assert chunks[0].response_metadata == {"word": "a"}


def test_the_streaming_field_decides_how_invoke_gets_its_answer():
    assert Words().invoke("a b").content == "whole a b"
    assert Words(streaming=True).invoke("a b").content == "ab"
    assert [chunk.content for chunk in Words(disable_streaming=True).stream("a b")] == ["whole a b"]


def test_every_started_run_hears_of_a_failure():
    events = Events()
    with pytest.raises(ConnectionError):
        Words().generate([[HumanMessage("ok")], [HumanMessage("fail")]], callbacks=[events])
    assert events.seen == ["error", "error"]


def test_standard_output_turns_content_into_blocks():
    assert Words(output_version="v1").invoke("a").content == [{"type": "text", "text": "whole a"}]
    first, *rest = Words(output_version="v1").stream("a b")
    assert (first + rest).content == [{"type": "text", "text": "ab", "index": 0}]


async def test_async_generate_keeps_the_order_of_conversations():
    result = await Words().agenerate([[HumanMessage(text)] for text in "abc"])
    assert [row[0].text for row in result.generations] == ["whole a", "whole b", "whole c"]
    assert len({info.run_id for info in result.run}) == 3
