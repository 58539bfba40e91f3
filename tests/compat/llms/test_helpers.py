import pytest

from langchain_compat.llms.human import HumanInputLLM
from langchain_compat.llms.utils import enforce_stop_tokens


@pytest.mark.parametrize(
    ("stop", "kept"), [(["<|end|>"], "a < b (c) "), (["("], "a < b "), ([], "a < b (c) <|end|>"), (["", "b"], "a < ")]
)
def test_a_stop_that_is_no_useful_pattern_is_taken_literally(stop, kept):
    assert enforce_stop_tokens("a < b (c) <|end|>", stop) == kept


def test_a_person_answers_up_to_an_empty_line(monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", iter(["one", "two", ""]).__next__)
    assert HumanInputLLM().invoke("Count") == "one\ntwo"
    assert capsys.readouterr().out == "\nCount\n"
