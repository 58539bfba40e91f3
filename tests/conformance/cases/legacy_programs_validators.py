"""Validators, fields and settings in subclasses, as pydantic 1 had them."""

import functools
from typing import Any, List, Optional

from kit import pinned, raises


def echo_llm():
    from langchain.llms.base import LLM

    class Echo(LLM):
        @property
        def _llm_type(self):
            return "echo"

        def _call(self, prompt, stop=None, run_manager=None, **kwargs):
            return prompt

    return Echo


def step():
    from langchain.chains.base import Chain

    class Step(Chain):
        @property
        def input_keys(self):
            return ["text"]

        @property
        def output_keys(self):
            return ["out"]

        def _call(self, inputs, run_manager=None):
            return {"out": inputs["text"]}

    return Step


def v1():
    from langchain import pydantic_v1

    return pydantic_v1


def case_cached_property():
    class Model(echo_llm()):
        class Config:
            keep_untouched = (functools.cached_property,)

        @functools.cached_property
        def client(self):
            return ["made"]

    llm = Model()
    return llm.client is llm.client, llm("x")


@pinned("0.2.17")
def case_config_fields_gives_an_alias():
    class Model(echo_llm()):
        model_name: str = "a"

        class Config:
            fields = {"model_name": {"alias": "model"}}
            allow_population_by_field_name = True

    return Model(model="b").model_name, Model(model_name="c").model_name


@pinned("0.2.17")
def case_config_fields_excludes():
    class Keyed(step()):
        key: str = "secret"

        class Config:
            fields = {"key": {"exclude": True}}

    return "key" in Keyed().dict()


@pinned("0.2.17")
def case_root_validators_run_parent_first():
    order = []

    class Parent(step()):
        @v1().root_validator(pre=True, allow_reuse=True)
        def a(cls, values):
            order.append("parent pre")
            return values

        @v1().root_validator(pre=True, allow_reuse=True)
        def a2(cls, values):
            order.append("parent pre 2")
            return values

        @v1().root_validator(allow_reuse=True)
        def b(cls, values):
            order.append("parent post")
            return values

    class Child(Parent):
        @v1().root_validator(pre=True, allow_reuse=True)
        def c(cls, values):
            order.append("child pre")
            return values

        @v1().root_validator(allow_reuse=True)
        def d(cls, values):
            order.append("child post")
            return values

    Child()
    return order


def case_root_validator_adds_an_undeclared_value():
    class Model(echo_llm()):
        class Config:
            extra = "forbid"

        @v1().root_validator(allow_reuse=True)
        def connect(cls, values):
            values["client"] = "made"
            return values

    return Model().client, Model()("x")


def case_pre_root_validator_supplies_a_parent_field():
    from langchain.chains import LLMChain
    from langchain.prompts import PromptTemplate

    class Ready(LLMChain):
        @v1().root_validator(pre=True, allow_reuse=True)
        def fill(cls, values):
            values.setdefault("prompt", PromptTemplate.from_template("Q: {q}"))
            return values

    return Ready(llm=echo_llm()()).run("x")


def case_validator_of_the_same_name_turns_off_the_conversation_check():
    from langchain.chains import ConversationChain
    from langchain.prompts import PromptTemplate

    class Loose(ConversationChain):
        @v1().root_validator(allow_reuse=True)
        def validate_prompt_input_variables(cls, values):
            return values

        @property
        def input_keys(self):
            return ["input", "mood"]

    prompt = PromptTemplate.from_template("{mood}{history}{input}")
    return Loose(llm=echo_llm()(), prompt=prompt).prompt.input_variables


def case_openai_subclass_with_its_own_validate_environment():
    from langchain.chat_models import ChatOpenAI

    class Mine(ChatOpenAI):
        region: str = "eu"

        @v1().root_validator(allow_reuse=True)
        def validate_environment(cls, values):
            values["client"] = "mine"
            return values

    llm = Mine(openai_api_key="k")
    return llm.client, llm.region, llm.model_kwargs


@pinned("0.2.17")
def case_star_validator():
    class Clean(step()):
        a: str = ""
        b: str = ""

        @v1().validator("*", pre=True, allow_reuse=True)
        def strip(cls, value):
            return value.strip() if isinstance(value, str) else value

    return Clean(a=" x ", b=" y").a


@pinned("0.2.17")
def case_validator_for_two_fields_knows_which():
    class Clean(step()):
        a: str = ""
        b: str = ""

        @v1().validator("a", "b", allow_reuse=True)
        def name(cls, value, field):
            return field.name + value

    chain = Clean(a="1", b="2")
    return chain.a, chain.b


@pinned("0.2.17")
def case_field_regex_with_lookahead():
    class Coded(step()):
        code: str = v1().Field("a1", regex=r"(?=.*\d)[a-z]")

    return Coded(code="b2").code, raises(lambda: Coded(code="2b")), raises(lambda: Coded(code="bb"))


def case_field_keywords_of_pydantic_1_imported_from_pydantic():
    from pydantic import Field

    class Coded(step()):
        code: str = Field("a1", regex=r"^[a-z]\d$")

    return Coded(code="b2").code, raises(lambda: Coded(code="2b"))


def case_field_without_annotation_from_pydantic():
    from pydantic import Field

    class Listed(step()):
        limit = Field(3)

    return Listed().limit


def case_config_is_readable():
    from langchain.chains import LLMChain

    class Mine(LLMChain):
        class Config(LLMChain.Config):
            extra = "allow"

    from langchain.prompts import PromptTemplate

    return Mine(llm=echo_llm()(), prompt=PromptTemplate.from_template("{a}"), more=1).more


def case_extra_enum_from_pydantic():
    from pydantic import Extra

    class Mine(step()):
        class Config:
            extra = Extra.allow
            arbitrary_types_allowed = True

        def __init__(self, name):
            super().__init__()
            self.name_ = name
            self._hidden = 1

    chain = Mine("a")
    return chain.name_, chain._hidden, chain.run("x")


def case_underscore_attrs_are_private():
    class Mine(step()):
        _count: int = 0
        _client: Any

        class Config:
            underscore_attrs_are_private = True

        def __init__(self, **kwargs):
            super().__init__(**kwargs)
            self._client = "c"
            self._count += 1

    return Mine()._count, Mine()._count, Mine()._client


def case_chain_and_base_model_as_bases():
    from langchain.chains.base import Chain
    from pydantic import BaseModel, Field

    class Baby(Chain, BaseModel):
        tasks: list = Field(default_factory=list)
        store: Any = Field(init=False)
        limit: Optional[int] = None

        class Config:
            arbitrary_types_allowed = True

        @property
        def input_keys(self):
            return ["objective"]

        @property
        def output_keys(self):
            return []

        def _call(self, inputs):
            self.tasks.append(inputs["objective"])
            return {}

    baby = Baby(store=1)
    return baby({"objective": "x"}), baby.tasks


def case_plain_model_that_holds_chains():
    from langchain.chains import LLMChain
    from langchain.llms import BaseLLM
    from langchain.memory import ConversationBufferMemory
    from langchain.prompts import PromptTemplate
    from langchain.schema import Document
    from pydantic import BaseModel, Field

    class Controller(BaseModel):
        chain: LLMChain = Field(...)
        llm: BaseLLM
        memory: ConversationBufferMemory
        docs: List[Document] = []

    llm = echo_llm()()
    chain = LLMChain(llm=llm, prompt=PromptTemplate.from_template("{a}"))
    held = Controller(chain=chain, llm=llm, memory=ConversationBufferMemory(), docs=[{"page_content": "p"}])
    return held.chain.run("x"), held.docs[0].page_content


def case_v1_model_that_holds_chains():
    from langchain.chains import LLMChain
    from langchain.llms import BaseLLM
    from langchain.prompts import PromptTemplate
    from langchain.schema import BaseMessage, Document, HumanMessage

    class Controller(v1().BaseModel):
        chain: LLMChain
        llm: BaseLLM
        history: List[BaseMessage] = []
        docs: List[Document] = []

    llm = echo_llm()()
    chain = LLMChain(llm=llm, prompt=PromptTemplate.from_template("{a}"))
    held = Controller(chain=chain, llm=llm, history=[HumanMessage(content="h")], docs=[{"page_content": "p"}])
    return held.chain.run("x"), type(held.history[0]).__name__, held.docs[0].page_content


def case_prompt_template_and_base_model_as_bases():
    from langchain.prompts import StringPromptTemplate
    from pydantic import BaseModel, validator

    class Explainer(StringPromptTemplate, BaseModel):
        @validator("input_variables", allow_reuse=True)
        def one(cls, v):
            if v != ["name"]:
                raise ValueError("only name")
            return v

        def format(self, **kwargs):
            return f"Explain {kwargs['name']}"

        def _prompt_type(self):
            return "explainer"

    prompt = Explainer(input_variables=["name"])
    return prompt.format_prompt(name="x").to_string(), raises(lambda: Explainer(input_variables=[]), "only name")


def case_v1_base_model_beside_a_legacy_base():
    from langchain.chains.base import Chain
    from langchain.llms.base import LLM
    from langchain.pydantic_v1 import BaseModel, Field, root_validator
    from langchain.tools import BaseTool

    class Connected(BaseModel):
        url: str = Field("here")
        client: Any

        @root_validator(allow_reuse=True)
        def connect(cls, values):
            return {**values, "client": "to " + values["url"]}

    class Model(LLM, Connected):
        _llm_type = "mine"

        def _call(self, prompt, stop=None):
            return self.client

    class Lookup(Connected, BaseTool):
        name = "lookup"
        description = "d"

        def _run(self, query):
            return self.client

    class Mine(step(), BaseModel):
        n = 1

    return Model(url="there")("x"), Lookup().run("x"), Mine().run("x"), isinstance(Mine(), Chain)


def case_validators_imported_together_from_pydantic():
    from pydantic import BaseModel, root_validator, validator

    class Order(BaseModel):
        a: int
        b: int

        @validator("a", "b", allow_reuse=True)
        def positive(cls, value, values, field):
            return value + len(values) + len(field.name)

        @root_validator(allow_reuse=True)
        def swap(cls, values):
            return {"a": values["b"], "b": values["a"]}

    return Order(a=10, b=20).dict()
