import copy
import pickle

import pytest
from processes import output_of

from langchain_compat_core.prompt_values import StringPromptValue
from langchain_compat_core.prompts.prompt import PromptTemplate
from langchain_compat_core.prompts.string import DEFAULT_FORMATTER_MAPPING


def test_a_changed_template_takes_effect():
    prompt = PromptTemplate.from_template("Hi {name}")
    prompt.format(name="Ada")
    prompt.template = "Bye {name}"
    assert prompt.format(name="Ada") == "Bye Ada"


def test_the_value_is_the_same_as_a_validated_one():
    expected = StringPromptValue(text="Hi")
    value = PromptTemplate.from_template("Hi").format_prompt()
    assert value == expected == pickle.loads(pickle.dumps(value))
    assert value.model_dump() == expected.model_dump()


@pytest.mark.parametrize("language", ["f-string", "mustache", "jinja2"])
def test_prompts_can_be_copied_after_use(language):
    prompt = PromptTemplate.from_template("{a}" if language == "f-string" else "{{a}}", template_format=language)
    assert prompt.format(a=1) == "1"
    assert pickle.loads(pickle.dumps(prompt)) == copy.deepcopy(prompt) == prompt


def test_validation_allows_format_specs():
    assert PromptTemplate(template="{n:.1f}", input_variables=["n"], validate_template=True).format(n=2) == "2.0"


def test_a_program_can_register_a_formatter(monkeypatch):
    monkeypatch.setitem(DEFAULT_FORMATTER_MAPPING, "percent", lambda template, **values: template % values)
    assert PromptTemplate(template="%(a)s!", input_variables=["a"], template_format="percent").invoke("x").text == "x!"


def test_a_subclass_can_give_the_template_as_a_default():
    class Greeting(PromptTemplate):
        template: str = "Hi {name}"

    assert Greeting().input_variables == ["name"]


def test_importing_the_text_prompt_leaves_the_rest_alone():
    code = "import sys, langchain_compat_core.prompts.prompt; print(*sys.modules)"
    loaded = output_of(code).split()
    heavy = ("prompts.chat", "mustache", "output_parsers", "yaml", "jinja2")
    assert [name for name in loaded if name.endswith(heavy)] == []
