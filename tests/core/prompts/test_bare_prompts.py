"""A prompt with nothing but f-strings skips pydantic, and must come out as pydantic would build it."""

import pytest
from pydantic import ValidationError

from langchain_compat_core.prompts.chat import ChatPromptTemplate, MessagesPlaceholder
from langchain_compat_core.prompts.prompt import PromptTemplate


class CheckedText(PromptTemplate):
    pass


class CheckedChat(ChatPromptTemplate):
    pass


@pytest.mark.parametrize(
    ("bare", "checked", "fields"),
    [
        (PromptTemplate, CheckedText, {"template": "{b} {a}"}),
        (PromptTemplate, CheckedText, {"template": "{a}", "input_variables": ["x"], "template_format": "f-string"}),
        (PromptTemplate, CheckedText, {"template": "", "partial_variables": None}),
        (ChatPromptTemplate, CheckedChat, {"messages": ["{b}", MessagesPlaceholder("a")]}),
        (ChatPromptTemplate, CheckedChat, {"messages": [], "input_variables": ["x"]}),
    ],
)
def test_the_state_is_that_of_a_validated_subclass(bare, checked, fields):
    assert bare(**fields).__getstate__() == checked(**fields).__getstate__()
    assert list(vars(bare(**fields))) == list(vars(checked(**fields)))


@pytest.mark.parametrize("template", ["{stop}", "{open", None])
def test_a_bad_template_is_still_a_validation_error(template):
    with pytest.raises(ValidationError):
        PromptTemplate(template=template)


def test_a_chat_prompt_may_not_read_stop():
    with pytest.raises(ValidationError, match="stop"):
        ChatPromptTemplate([MessagesPlaceholder("stop")])
