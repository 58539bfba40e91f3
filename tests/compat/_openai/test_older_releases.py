"""What the conformance snapshots cannot show: waits, certificates, and files that another release wrote."""

import ssl
import time

import openai
import pytest

from langchain_compat._openai.legacy.chat_models import ChatOpenAI
from langchain_compat._openai.partner.chat_models import ChatOpenAI as PartnerChatOpenAI
from langchain_compat._project.current import using_project
from langchain_compat._seam import HumanMessage
from langchain_compat.load.load import load


def test_0_0_240_tries_six_times_and_waits_long(wire, monkeypatch):
    monkeypatch.setenv("LANGCHAIN_COMPAT_RELEASE", "0.0.240")
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    wire.answer = lambda body: (500, {"error": {"message": "down"}})
    with pytest.raises(openai.InternalServerError):
        ChatOpenAI(model="m", base_url=wire.url, api_key="k").invoke("hi")
    assert (len(wire.requests), waits) == (6, [4, 4, 4, 8, 10])


@pytest.mark.parametrize(("release", "is_read"), [("0.0.240", True), ("0.1.20", False)])
def test_openai_0_trusts_the_bundle_of_requests(wire, monkeypatch, tmp_path, release, is_read):
    monkeypatch.setenv("LANGCHAIN_COMPAT_RELEASE", release)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", bundle := str(tmp_path / "company.pem"))
    loaded = []
    monkeypatch.setattr(
        ssl.SSLContext, "load_verify_locations", lambda self, cafile=None, *_, **__: loaded.append(cafile)
    )
    ChatOpenAI(model="m", base_url=wire.url, api_key="k").invoke("hi")
    assert (bundle in loaded) == is_read


def saved(module, name, **settings):
    return {
        "lc": 1,
        "type": "constructor",
        "id": ["langchain", module, "openai", name],
        "name": name,
        "kwargs": settings,
    }


def test_a_revived_client_keeps_the_defaults_of_its_writer(monkeypatch):
    monkeypatch.setenv("LANGCHAIN_COMPAT_RELEASE", "0.0.240")
    monkeypatch.setenv("OPENAI_API_KEY", "k")
    chat = load(saved("chat_models", "ChatOpenAI", model_name="m", stream_usage=True))
    assert (chat.temperature, chat.n) == (None, None)
    completion = load(saved("llms", "OpenAI") | {"package": "langchain_community"})
    assert completion.model_name == "gpt-3.5-turbo-instruct"


@pytest.mark.parametrize(("partner", "tokens"), [("0.0.2", 15), ("0.0.6", 13)])
def test_the_first_partner_package_framed_each_message_with_a_token_more(tmp_path, monkeypatch, partner, tokens):
    """The counts are those of the real packages, for which each role and text here is one token."""
    (tmp_path / "requirements.txt").write_text(f"langchain==0.1.0\nlangchain-openai=={partner}\n")
    monkeypatch.setattr(PartnerChatOpenAI, "get_token_ids", lambda self, text: [0])
    with using_project(tmp_path):
        assert PartnerChatOpenAI(api_key="k").get_num_tokens_from_messages([HumanMessage("a")] * 2) == tokens


@pytest.mark.parametrize(
    ("sdk", "details"),
    [("1.43.0", []), ("1.48.0", ["completion"]), ("1.53.0", ["completion", "prompt"])],
)
def test_a_reply_shows_the_empty_details_that_the_pinned_sdk_knew(wire, tmp_path, sdk, details):
    (tmp_path / "requirements.txt").write_text(f"langchain==0.2.16\nopenai=={sdk}\n")
    counts = {"completion_tokens": 1, "prompt_tokens": 1, "total_tokens": 2}
    wire.answer = lambda body: (200, {"choices": [{"message": {"role": "assistant", "content": "a"}}], "usage": counts})
    with using_project(tmp_path):
        reply = PartnerChatOpenAI(base_url=wire.url, api_key="k").invoke("hi")
    assert reply.response_metadata["token_usage"] == counts | {f"{kind}_tokens_details": None for kind in details}
