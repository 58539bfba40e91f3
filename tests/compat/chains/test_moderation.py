import copy
import pickle
from types import SimpleNamespace

import pytest

from langchain_compat.chains.moderation import OpenAIModerationChain

NOTICE = "Text was found that violates OpenAI's content policy."


def judge(input):
    return {"results": [{"flagged": "bad" in input, "categories": {"self-harm": "bad" in input}}]}


async def judge_later(input):
    return judge(input)


CLIENTS = {"client": SimpleNamespace(create=judge), "async_client": SimpleNamespace(create=judge_later)}


async def test_clean_text_passes_and_flagged_text_is_replaced():
    chain = OpenAIModerationChain(**CLIENTS)
    assert (chain.run("fine"), chain.run("bad"), await chain.arun("bad")) == ("fine", NOTICE, NOTICE)


def test_flagged_text_raises_on_request():
    with pytest.raises(ValueError, match="content policy"):
        OpenAIModerationChain(error=True, **CLIENTS).run("bad")


def test_an_override_reads_the_verdict_as_either_sdk_gave_it():
    class Mine(OpenAIModerationChain):
        def _moderate(self, text, results):
            return [results["categories"]["self-harm"], results.categories.self_harm]

    assert Mine(**CLIENTS).run("bad") == [True, True]


def test_it_can_be_copied_and_never_shows_its_key():
    chain = OpenAIModerationChain(openai_api_key="sk-hidden")
    assert pickle.loads(pickle.dumps(copy.deepcopy(chain))).openai_api_key == "sk-hidden"
    assert "sk-hidden" not in f"{chain!r}{chain.dict()}"
