import base64
import json

import pytest

from langchain_compat._commands.record.compare import compare
from langchain_compat._commands.record.format import parse, serialize
from langchain_compat._commands.record.masks import IDS, TIMES, Masks
from langchain_compat._commands.record.pairing import Call
from langchain_compat._commands.record.recording import Recording
from langchain_compat._commands.record.replay import Replay
from langchain_compat._commands.record.secrets import Secrets
from langchain_compat._commands.record.tokens import cached_vocabulary_path, decode_tokens
from langchain_compat._commands.report.diff import Change
from langchain_compat.standin.exchange import Exchange, Request
from langchain_compat.standin.model import StandInModel
from langchain_compat.standin.routes.openai import assemble
from langchain_compat.standin.routes.table import ROUTES


@pytest.fixture(autouse=True)
def empty_tiktoken_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path))


def ask(prompt, **fields):
    return Request("POST", "/v1/completions", {"prompt": prompt, **fields})


def embed(items, **fields):
    return Request("POST", "/v1/embeddings", {"input": items, **fields})


def record(requests, replies=()):
    model = StandInModel(replies)
    texts = {tokens: text for request in requests for tokens, text in decode_tokens(request).items()}
    recording = Recording(exchanges=[Exchange(request, model(request)) for request in requests], token_texts=texts)
    return parse(serialize(recording).decode())


def verify(recording, requests, masks=(), **options):
    replay = Replay(recording, Secrets([]), Masks(masks))
    answers = [replay(request) for request in requests]
    return answers, compare(recording, recording, replay.pairing, mask=str, **options)


def texts(answers):
    return [choice["text"] for answer in answers for choice in answer.body["choices"]]


def test_requests_may_come_in_any_order_and_equal_ones_keep_theirs():
    answers, verdict = verify(record([ask("a"), ask("b"), ask("a")], ["1", "2", "3"]), [ask("b"), ask("a"), ask("a")])
    assert texts(answers) == ["2", "1", "3"]
    assert verdict.fine


def test_a_changed_request_gets_the_answer_of_its_nearest():
    recording = record([ask("tell me of cats"), ask("tell me of dogs")], ["purr", "woof"])
    answers, verdict = verify(recording, [ask("tell us of dogs"), ask("tell us of cats")])
    assert texts(answers) == ["woof", "purr"]
    assert verdict.changed[0] == ([1], [Change("prompt", "tell me of cats", "tell us of cats")])


def test_an_extra_request_does_not_shift_the_others():
    recording = record([ask("one"), ask("two or so")], ["1", "2"])
    answers, verdict = verify(recording, [ask("surprise"), ask("one"), ask("two or three")])
    assert texts(answers)[1:] == ["1", "2"]
    assert [call.fields["prompt"] for call in verdict.extra] == ["surprise"]
    assert [numbers for numbers, _ in verdict.changed] == [[2]]


def test_a_repeat_is_extra_and_an_omission_is_missing():
    assert [call.number for call in verify(record([ask("a")]), [ask("a"), ask("a")])[1].extra] == [2]
    assert [call.number for call in verify(record([ask("a"), ask("b")]), [ask("b")])[1].missing] == [1]


def test_a_setting_that_changed_everywhere_is_told_once_and_needs_no_search(monkeypatch):
    monkeypatch.delattr(Call, "likeness")
    recording = record([ask(str(number), temperature=0.7) for number in range(200)])
    _, verdict = verify(recording, [ask(str(number), temperature=0) for number in reversed(range(200))])
    assert verdict.changed == [(list(range(1, 201)), [Change("temperature", 0.7, 0)])]


def test_a_long_recording_is_not_searched_whole_for_each_changed_prompt(monkeypatch):
    comparisons, likeness = [], Call.likeness
    monkeypatch.setattr(Call, "likeness", lambda *calls: comparisons.append(calls) or likeness(*calls))
    numbers = list(map(str, range(300)))
    recording = record([ask(f"Sum up item {number} now") for number in numbers], numbers)
    answers, _ = verify(recording, [ask(f"Describe item {number} now") for number in numbers[::-1]])
    assert texts(answers) == numbers[::-1]
    assert len(comparisons) == 300


def test_answers_take_the_form_that_is_now_asked_for():
    (streamed,), _ = verify(record([ask("a")], ["x y"]), [ask("a", stream=True)])
    assert assemble(streamed.events)["choices"][0]["text"] == "x y"
    assert texts(verify(record([ask("a", stream=True)], ["x y"]), [ask("a")])[0]) == ["x y"]
    assert texts(verify(record([ask("a")], ["x"]), [ask("a", n=2)])[0]) == ["x", "This is stand-in reply ca978112."]


def test_a_failure_and_its_retry_are_replayed():
    answers, verdict = verify(record([ask("a"), ask("a")], [429, "x"]), [ask("a"), ask("a")])
    assert [answer.status for answer in answers] == [429, 200]
    assert verdict.fine


def test_masks_and_ignored_fields_hide_only_what_they_name():
    recording = record([ask("2023-07-01 09:15:00.12 run 0f8fad5b-d9cb-469f-a165-70867728950e", model="a")])
    later = [ask("2026-12-25T23:59:01Z run 7c9e6679-7425-40de-944b-e07fc1f90ae7", model="b")]
    assert verify(recording, later, [TIMES, IDS], ignored=["mod*"])[1].fine
    assert not verify(recording, later, [TIMES, IDS], ignored=["mod"])[1].fine
    assert not verify(recording, later, [TIMES], ignored=["model"])[1].fine


def test_the_made_up_id_of_a_message_is_masked_with_its_prefix():
    recording = record([ask("id='run-0f8fad5b-d9cb-469f-a165-70867728950e-0'")])
    assert verify(recording, [ask("id='lc_run--7c9e6679-7425-40de-944b-e07fc1f90ae7-0'")], [IDS])[1].fine


def test_embeddings_are_matched_by_input_whatever_the_batches():
    recording = record([embed(["a", "b"], encoding_format="base64")])
    answers, verdict = verify(recording, [embed("b"), embed(["a"])])
    assert verdict.fine
    assert answers[0].body["data"][0]["embedding"] == pytest.approx(
        StandInModel()(embed("b")).body["data"][0]["embedding"]
    )


def test_tokens_are_compared_as_text_where_the_vocabulary_was_cached():
    cached_vocabulary_path().write_bytes(b"%b 1\n%b 2\n" % (base64.b64encode(b"red"), base64.b64encode(b" fox")))
    recording = record([embed([[1, 2]])])
    cached_vocabulary_path().unlink()
    verdict = verify(recording, [embed(["red fox"])])[1]
    assert verdict.fine
    assert verify(recording, [embed(["red hen"])])[1].changed == [([1], [Change("input", "red fox", "red hen")])]


def test_unreadable_tokens_are_paired_in_order_and_do_not_pass():
    recording = record([embed([[1, 2], [3]])])
    (answer,), verdict = verify(recording, [embed(["red fox", "hen"])])
    assert answer.body == recording.exchanges[0].response.body
    assert (verdict.fine, verdict.unreadable) == (False, {1: 2})
    assert verify(recording, [embed(["red fox", "hen"])], ignored=["input"])[1].fine
    assert not verify(recording, [embed([[1, 2], [4]])])[1].fine


@pytest.mark.parametrize("kinds", [1, 70])
def test_a_changed_prompt_that_repeats_is_compared_once_a_request(monkeypatch, kinds):
    comparisons, likeness = [], Call.likeness
    monkeypatch.setattr(Call, "likeness", lambda *calls: comparisons.append(calls) or likeness(*calls))
    numbers = list(map(str, range(700)))
    old, new = ([ask(f"{verb} item {int(n) % kinds} " + "and so on " * 5) for n in numbers] for verb in ("Sum", "Add"))
    answers, verdict = verify(record(old, numbers), new)
    assert (texts(answers), len(comparisons)) == (numbers, 700)
    assert [len(numbers) for numbers, _ in verdict.changed] == [700]


def test_one_edit_of_a_template_is_one_cause():
    old = [ask(f"Please describe, in a sentence or two, the {animal}.") for animal in ("cat", "dog", "hen")]
    new = [ask(request.body["prompt"].replace("Please", "Now").replace("hen.", "hen!")) for request in old]
    verdict = verify(record(old), new)[1]
    assert ([numbers for numbers, _ in verdict.changed], list(verdict.by_request)) == ([[1, 2], [3]], [1, 2, 3])


SYSTEM, USER = {"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hi there"}
QUESTIONS = {
    "chat/completions": {"messages": [SYSTEM, USER]},
    "responses": {"instructions": "Be brief.", "input": "Hi there"},
    "messages": {"system": "Be brief.", "messages": [USER]},
    "complete": {"prompt": "Be brief.\n\nHuman: Hi there\n\nAssistant:"},
    "api/generate": {"system": "Be brief.", "prompt": "Hi there"},
    "api/chat": {"messages": [SYSTEM, USER]},
}


def post(endpoint, **fields):
    return Request("POST", f"/{endpoint}", {"model": "m", **fields})


def said(endpoint, answer):
    return ROUTES[endpoint].read(answer)["choices"][0]["message"]


@pytest.mark.parametrize("new", QUESTIONS)
@pytest.mark.parametrize("old", QUESTIONS)
def test_the_same_question_on_another_route_gets_its_answer_and_is_shown_as_that(old, new):
    recording = record([post(old, **QUESTIONS[old], stream=True)], ["Good day"])
    (answer,), verdict = verify(recording, [post(new, **QUESTIONS[new], stream=False)])
    assert (answer.events, said(new, answer)["content"]) == (None, "Good day")
    assert {change.path for change in verdict.by_request[1]} == ({"stream"} if old == new else {"endpoint", "stream"})


def test_a_batch_of_completions_answers_chat_requests_one_by_one():
    recording = record([post("completions", prompt=["Hi there", "Bye now"], max_tokens=9)], ["Hello", "Farewell"])
    turns = [[{"role": "user", "content": "Bye now"}], [SYSTEM, USER]]
    answers, verdict = verify(recording, [post("chat/completions", messages=turn, max_tokens=9) for turn in turns])
    assert [said("chat/completions", answer)["content"] for answer in answers] == ["Farewell", "Hello"]
    assert {change.path: change.new for change in verdict.by_request[1]}.keys() == {
        "endpoint",
        "prompts_in_request",
        "messages[0]",
    }
    assert (verdict.missing, verdict.extra) == ([], [])


def test_functions_and_tools_are_compared_and_answered_alike():
    function, call = {"name": "f", "description": "Adds"}, {"name": "f", "arguments": json.dumps({"a": 1})}
    old_turn = [{"role": "assistant", "function_call": call}, {"role": "function", "name": "f", "content": "2"}]
    new_turn = [
        {"type": "function_call", "call_id": "c", **call},
        {"type": "function_call_output", "call_id": "c", "output": "2"},
    ]
    old = post("chat/completions", messages=[USER, *old_turn], functions=[function])
    new = post("responses", input=[USER, *new_turn], tools=[{"type": "function", **function, "description": "Sums"}])
    (answer,), verdict = verify(record([old], [{"function_call": call}]), [new])
    assert said("responses", answer)["tool_calls"][0]["function"] == call
    assert verdict.by_request[1] == [
        Change("endpoint", "chat/completions", "responses"),
        Change("tools[0].function.description", "Adds", "Sums"),
        Change("tools_sent_as", "functions", "tools"),
    ]
    (answer,), _ = verify(record([new], [{"tool_calls": [call]}]), [old])
    assert said("chat/completions", answer)["function_call"] == call


def test_unrelated_requests_on_two_routes_are_not_paired():
    verdict = verify(record([ask("cats")]), [post("chat/completions", messages=[USER])])[1]
    assert (len(verdict.missing), len(verdict.extra), verdict.changed) == (1, 1, [])


def test_ollamas_old_embeddings_answer_its_new_ones():
    recording = record([post("api/embeddings", prompt=text) for text in "ab"])
    recording.exchanges[1].response.body["embedding"] = [0.5]
    (answer,), verdict = verify(recording, [post("api/embed", input=["b", "a"])])
    assert answer.body["embeddings"][0] == [0.5]
    assert verdict.changed == [([1, 2], [Change("endpoint", "api/embeddings", "api/embed")])]


def test_a_header_value_that_an_older_recording_holds_is_no_change_and_is_not_shown():
    recording, secrets = record([ask("I am ferry-assistant"), ask("Bye from ferry-assistant")]), Secrets([])
    replay = Replay(recording, secrets, str)
    replay(Request("POST", "/v1/completions", {"prompt": "I am ferry-assistant"}, {"x-app": "ferry-assistant"}))
    verdict = compare(recording, recording, replay.pairing, mask=str, redact=secrets.redact)
    assert (verdict.changed, verdict.missing[0].fields["prompt"]) == ([], "Bye from <key>")
