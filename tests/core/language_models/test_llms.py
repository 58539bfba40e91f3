import asyncio

import pytest

from langchain_compat_core.caches import InMemoryCache
from langchain_compat_core.callbacks.base import BaseCallbackHandler
from langchain_compat_core.language_models.llms import LLM, BaseLLM
from langchain_compat_core.outputs.generation import Generation, GenerationChunk
from langchain_compat_core.outputs.llm_result import LLMResult


class Grouped(BaseLLM):
    requests: list = []

    @property
    def _llm_type(self):
        return "grouped"

    def _generate(self, prompts, stop=None, run_manager=None, **kwargs):
        self.requests.append(prompts)
        if "bad" in prompts:
            raise ValueError("refused")
        return LLMResult(generations=[[Generation(text=f"{prompt}{kwargs or ''}")] for prompt in prompts])


class Spelling(LLM):
    closed: list = []

    @property
    def _llm_type(self):
        return "spelling"

    def _call(self, prompt, stop=None):
        return prompt

    def _stream(self, prompt, stop=None, run_manager=None, **kwargs):
        try:
            yield from (GenerationChunk(text=letter) for letter in prompt)
        finally:
            self.closed.append(prompt)


class Ends(BaseCallbackHandler):
    def __init__(self):
        self.texts = []

    def on_llm_end(self, response, **kwargs):
        self.texts.append(response.generations[0][0].text)


def test_a_batch_is_one_request_for_each_max_concurrency_prompts():
    model = Grouped()
    assert model.batch(list("abc")) == model.batch(list("abc"), {"max_concurrency": 2}) == list("abc")
    assert model.requests == [["a", "b", "c"], ["a", "b"], ["c"]]


def test_a_failed_request_fails_only_its_own_group():
    first, second, third = Grouped().batch(["bad", "b", "c"], {"max_concurrency": 2}, return_exceptions=True)
    assert (str(first), str(second), third) == ("refused", "refused", "c")


def test_each_prompt_of_a_batch_reports_to_its_own_handlers():
    first, second = Ends(), Ends()
    Grouped().batch(["a", "b"], [{"callbacks": [first]}, {"callbacks": [second]}])
    assert (first.texts, second.texts) == (["a"], ["b"])


def test_a_cached_answer_is_not_reused_for_other_settings():
    model = Grouped(cache=InMemoryCache())
    assert [model.invoke("a"), model.invoke("a", seed=1), model.invoke("a")] == ["a", "a{'seed': 1}", "a"]
    assert len(model.requests) == 2


def test_a_subclass_with_no_run_manager_works_under_async():
    assert asyncio.run(Spelling().ainvoke("ab")) == "ab"


async def test_a_sync_stream_serves_async_callers_and_ends_with_the_whole():
    ends = Ends()
    assert [token async for token in Spelling().astream("abc", {"callbacks": [ends]})] == ["a", "b", "c"]
    assert ends.texts == ["abc"]


def test_an_abandoned_stream_is_closed():
    model = Spelling()
    tokens = model.stream("abc")
    next(tokens)
    tokens.close()
    assert model.closed == ["abc"]


def test_an_empty_stream_is_an_error():
    with pytest.raises(ValueError, match="No generation chunks"):
        list(Spelling().stream(""))


def test_tokens_are_counted_offline():
    assert Spelling().get_num_tokens("The ferry leaves at nine.") == 6
    assert Spelling(custom_get_token_ids=lambda text: [1]).get_num_tokens("any text at all") == 1
