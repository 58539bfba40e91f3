import copy
import pickle

import pytest

from langchain_compat._seam import BaseCallbackHandler, FakeListChatModel, FakeListLLM, JsonOutputParser, PromptTemplate
from langchain_compat.chains.conversation import ConversationChain
from langchain_compat.chains.llm import LLMChain
from langchain_compat.chains.sequential import SequentialChain, SimpleSequentialChain
from langchain_compat.chains.transform import TransformChain


def asking(*replies, template="{q}", **settings):
    return LLMChain(llm=FakeListLLM(responses=list(replies)), prompt=PromptTemplate.from_template(template), **settings)


async def test_an_overridden_sync_hook_is_used_by_async_calls():
    class Tidy(ConversationChain):
        def prep_inputs(self, inputs):
            return super().prep_inputs(inputs.strip())

    talk = Tidy(llm=FakeListLLM(responses=["Hello."]))
    await talk.arun("  Hi ")
    assert talk.memory.buffer == "Human: Hi\nAI: Hello."


async def test_an_overridden_sync_body_is_used_by_async_calls():
    class Loud(SimpleSequentialChain):
        def _call(self, inputs, run_manager=None):
            return {"output": super()._call(inputs, run_manager)["output"].upper()}

    assert await Loud(chains=[asking("quiet")]).arun("x") == "QUIET"


def test_a_sequential_subclass_may_give_its_fields_defaults():
    class Fixed(SequentialChain):
        chains = [asking("answer")]
        input_variables = ["q"]

    assert Fixed()("x") == {"q": "x", "text": "answer"}


def test_a_stop_iteration_reaches_a_sync_caller_as_itself():
    chain = TransformChain(input_variables=["x"], output_variables=["y"], transform=lambda _: next(iter([])))
    with pytest.raises(StopIteration):
        chain.run(1)


@pytest.mark.own_core
def test_a_chain_is_described_only_for_a_handler_that_hears_its_start():
    described = []

    class Watched(LLMChain):
        def to_json(self):
            described.append(1)
            return super().to_json()

    class Ends(BaseCallbackHandler):
        def on_chain_end(self, outputs, **kwargs):
            described.append("end")

    class Starts(BaseCallbackHandler):
        def on_chain_start(self, serialized, inputs, **kwargs):
            described.append(serialized["id"][-1])

    chain = Watched(llm=FakeListLLM(responses=["a"]), prompt=PromptTemplate.from_template("{q}"))
    for callbacks in (None, [Ends()], [Starts()]):
        chain.run("x", callbacks=callbacks)
    assert described == ["end", 1, "Watched"]


def test_a_bound_model_keeps_its_stop_words():
    seen = []

    class Watch(BaseCallbackHandler):
        def on_llm_start(self, serialized, prompts, **kwargs):
            seen.append(kwargs["invocation_params"]["stop"])

    chain = LLMChain.from_string(FakeListLLM(responses=["a"]).bind(stop=["."]), "{q}")
    chain.run("x", callbacks=[Watch()])
    assert seen == [["."]]


def test_any_key_may_be_in_a_schema():
    chain = TransformChain(input_variables=["json", "_x", "two words"], output_variables=["y"], transform=dict)
    assert list(chain.get_input_schema().model_json_schema()["properties"]) == ["json", "_x", "two words"]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda chain: pickle.loads(pickle.dumps(chain))])
def test_a_copy_goes_on_from_where_the_conversation_was(duplicate):
    talk = ConversationChain(llm=FakeListLLM(responses=["One.", "Two."]))
    talk.run("Count")
    assert duplicate(talk)("Again") == {"input": "Again", "history": "Human: Count\nAI: One.", "response": "Two."}
    assert talk.memory.buffer == "Human: Count\nAI: One."


def test_to_runnable_streams_tokens():
    pipe = LLMChain.from_string(FakeListChatModel(responses=["abc"]), "{q}").to_runnable()
    assert [token for token in pipe.stream({"q": "x"}) if token] == ["a", "b", "c"]


async def test_to_runnable_saves_a_turn_only_when_it_is_whole():
    talk = ConversationChain(llm=FakeListChatModel(responses=["ab"]))
    pipe = talk.to_runnable()
    abandoned = pipe.stream("lost")
    next(abandoned)
    abandoned.close()
    assert "".join([token async for token in pipe.astream({"input": "one"})]) == pipe.invoke("two") == "ab"
    assert talk.memory.buffer == "Human: one\nAI: ab\nHuman: two\nAI: ab"


def test_to_runnable_saves_no_turn_for_a_stream_that_parses_to_nothing():
    talk = ConversationChain(llm=FakeListChatModel(responses=["Sorry"]), output_parser=JsonOutputParser())
    assert list(talk.to_runnable().stream("one")) == []
    assert talk.memory.buffer == ""
