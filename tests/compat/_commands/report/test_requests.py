import pytest

from langchain_compat._commands.report.diff import diff
from langchain_compat._commands.report.requests import normalize_request, numbered_calls
from langchain_compat.standin.exchange import Request


def changed(old, new, paths=("/v1/chat/completions",) * 2):
    requests = (normalize_request(Request("POST", path, body)) for path, body in zip(paths, (old, new), strict=True))
    return [change.path for change in diff(*requests)]


def calling(arguments, **fields):
    return {"messages": [{"role": "assistant", "function_call": {"name": "f", "arguments": arguments}, **fields}]}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"n": 1, "stream": False, "max_tokens": None, "top_p": 1.0, "logit_bias": {}, "temperature": 1}, {}),
        ({"temperature": 0}, {"temperature": 0.0}),
        ({"stop": "x"}, {"stop": ["x"]}),
        ({"prompt": ["x"]}, {"prompt": "x"}),
        ({"encoding_format": "base64"}, {}),
        ({"messages": [{"content": "x"}]}, {"messages": [{"content": [{"type": "text", "text": "x"}], "name": None}]}),
        (calling('{\n "a": 1\n}', content=""), calling('{"a":1}', content=None)),
    ],
)
def test_spellings_that_mean_the_same_are_no_change(old, new):
    assert changed(old, new) == []


@pytest.mark.parametrize(
    ("old", "new", "paths"),
    [
        ({"max_tokens": 5}, {"max_completion_tokens": 5}, ["max_tokens", "max_completion_tokens"]),
        ({"temperature": 0.7}, {}, ["temperature"]),
        ({"temperature": 0}, {}, ["temperature"]),
        ({"logprobs": 0}, {}, ["logprobs"]),
        ({"model": "a"}, {"model": "b"}, ["model"]),
        ({"messages": [5]}, {"messages": [6]}, ["messages[0]"]),
    ],
)
def test_what_the_model_would_notice_is_a_change(old, new, paths):
    assert changed(old, new) == paths


def test_an_engine_is_a_model_and_azure_goes_by_its_deployment():
    assert changed({}, {"model": "ada"}, ("/v1/engines/ada/completions", "/v1/completions")) == []
    azure = ("/v1/openai/deployments/a/completions?api-version=1", "/openai/deployments/b/completions?api-version=2")
    assert changed({"model": "x"}, {"model": "y"}, azure) == ["api-version", "deployment"]


def test_an_id_matters_only_for_which_call_a_result_answers():
    def asked(first, second, answered):
        calls = {"role": "assistant", "tool_calls": [{"id": first}, {"id": second}]}
        return numbered_calls({"messages": [calls, {"role": "tool", "tool_call_id": answered}]})

    assert asked("a", "b", "b") == asked("x", "y", "y") != asked("x", "y", "x")
