"""`LLMChain` has short paths through its prompt, model and parser. None may go around a program's patch."""

from unittest import mock

import pytest

from langchain_compat._seam import (
    ChatPromptTemplate,
    FakeListChatModel,
    FakeListLLM,
    HumanMessagePromptTemplate,
    PromptTemplate,
    StrOutputParser,
)
from langchain_compat.chains.llm import LLMChain


def text_chain():
    return LLMChain(llm=FakeListLLM(responses=["ok"]), prompt=PromptTemplate.from_template("A {fruit}"))


def chat_chain():
    return LLMChain(llm=FakeListChatModel(responses=["ok"]), prompt=ChatPromptTemplate.from_template("A {fruit}"))


@pytest.mark.parametrize("make", [text_chain, chat_chain])
@pytest.mark.parametrize(
    ("part", "name"),
    [
        (None, "prep_prompts"),
        (None, "generate"),
        (None, "create_outputs"),
        ("prompt", "format_prompt"),
        (PromptTemplate, "format"),
        ("llm", "generate_prompt"),
        ("llm", "generate"),
        ("llm", "_generate"),
        (StrOutputParser, "parse_result"),
        (StrOutputParser, "parse"),
    ],
)
def test_a_method_patched_after_the_first_call_is_called(make, part, name):
    chain = make()
    assert chain.run("fig") == "ok"
    owner = part if isinstance(part, type) else type(getattr(chain, part) if part else chain)
    with mock.patch.object(owner, name, autospec=True, side_effect=getattr(owner, name)) as spy:
        assert chain.run("fig") == "ok"
    spy.assert_called_once()


@pytest.mark.parametrize("way", ["invoke", "stream"])
@pytest.mark.parametrize(("owner", "name"), [(HumanMessagePromptTemplate, "format"), (StrOutputParser, "parse")])
def test_a_patch_is_called_in_a_pipe_too(way, owner, name):
    pipe = chat_chain().prompt | FakeListChatModel(responses=["k"]) | StrOutputParser()
    assert "".join(getattr(pipe, way)("fig")) == "k"
    with mock.patch.object(owner, name, autospec=True, side_effect=getattr(owner, name)) as spy:
        assert "".join(getattr(pipe, way)("fig")) == "k"
    spy.assert_called()


def test_a_wrapper_put_on_one_model_is_called():
    chain = text_chain()
    object.__setattr__(chain.llm, "generate", spy := mock.Mock(wraps=chain.llm.generate))
    assert chain.run("fig") == "ok"
    assert spy.call_args.args[0] == ["A fig"]


def test_changed_fields_count_from_the_next_call():
    chain = text_chain()
    with mock.patch.object(FakeListLLM, "_call", lambda self, prompt, **_: prompt):
        assert chain.run("fig") == "A fig"
        chain.prompt.template = "One {fruit}"
        assert chain.run("fig") == "One fig"
        chain.return_final_only = False
        assert chain("fig")["full_generation"][0].text == "One fig"
