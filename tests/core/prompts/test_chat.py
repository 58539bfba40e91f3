import pickle

import pytest

from langchain_compat_core.messages.human import HumanMessage
from langchain_compat_core.prompt_values import ChatPromptValue
from langchain_compat_core.prompts.chat import ChatPromptTemplate, HumanMessagePromptTemplate
from langchain_compat_core.prompts.few_shot import FewShotPromptTemplate
from langchain_compat_core.prompts.prompt import PromptTemplate
from langchain_compat_core.prompts.structured import StructuredPrompt


def test_the_value_is_the_same_as_a_validated_one():
    expected = ChatPromptValue(messages=[HumanMessage("1")])
    value = pickle.loads(pickle.dumps(ChatPromptTemplate(["{a}"]))).format_prompt(a=1)
    assert value == expected
    assert value.model_dump() == expected.model_dump()


async def test_a_subclass_that_overrides_only_format_is_used_by_async_calls():
    class Loud(HumanMessagePromptTemplate):
        def format(self, **kwargs):
            return HumanMessage(super().format(**kwargs).content.upper())

    prompt = ChatPromptTemplate([Loud.from_template("{a}")])
    assert prompt.format(a="x") == await prompt.aformat(a="x") == "Human: X"


def test_messages_do_not_share_the_additional_kwargs_of_their_template():
    prompt = ChatPromptTemplate([HumanMessagePromptTemplate.from_template("a", additional_kwargs={"k": 1})])
    prompt.format_messages()[0].additional_kwargs["k"] = 2
    assert prompt.format_messages()[0].additional_kwargs == {"k": 1}


def test_a_text_in_place_of_a_prompt_names_the_fix():
    with pytest.raises(ValueError, match="use from_template"):
        HumanMessagePromptTemplate(prompt="{a}")


def test_a_structured_prompt_asks_its_model_for_the_schema():
    class Model:
        def with_structured_output(self, schema, **options):
            return lambda value: [schema, options, value.to_string()]

    chain = StructuredPrompt(["{a}{b}"], {"title": "T"}, method="json_mode").partial(b="!") | Model()
    assert chain.invoke({"a": "x"}) == [{"title": "T"}, {"method": "json_mode"}, "Human: x!"]


def test_an_example_cannot_reach_inside_a_variable_but_the_suffix_can():
    def prompt(example):
        shown = PromptTemplate.from_template("{a}")
        return FewShotPromptTemplate(examples=[{"a": example}], example_prompt=shown, suffix="{n.real}")

    assert prompt("x").format(n=1) == "x\n\n1"
    with pytest.raises(ValueError, match="attribute access"):
        prompt("{n.__class__}").format(n=1)
