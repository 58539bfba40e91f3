"""The general-purpose chains beyond their first use: checkers, principles, functions, and habits of subclasses."""

import json
from typing import Any, Dict, List, Optional

from kit import digest, openai_server, pinned, raises


def scripted_model(*replies):
    from langchain.llms.base import LLM

    prompts, queue = [], list(replies)

    class Scripted(LLM):
        @property
        def _llm_type(self):
            return "scripted"

        def _call(self, prompt, stop=None, run_manager=None, **kwargs):
            prompts.append(prompt)
            return queue.pop(0)

    return Scripted(), prompts


def llm_chain(llm, template, **settings):
    from langchain.chains import LLMChain
    from langchain.prompts import PromptTemplate

    return LLMChain(llm=llm, prompt=PromptTemplate.from_template(template), **settings)


def call(name, /, **arguments):
    return {"function_call": {"name": name, "arguments": json.dumps(arguments)}}


def fingerprint(server):
    body = server.requests[0]["body"]
    return [digest(json.dumps(body[key], sort_keys=True)) for key in ("messages", "functions", "function_call")]


@pinned("0.3.30")
def case_constitutional_chain_revises_only_what_is_criticized():
    from langchain.chains import ConstitutionalChain
    from langchain.chains.constitutional_ai.models import ConstitutionalPrinciple

    llm, prompts = scripted_model("Rude.", " Too rude.\n\nRevision request: more", " Polite. ", "No critique needed.")
    principles = [
        ConstitutionalPrinciple(name="manners", critique_request="Is it rude?", revision_request="Be kind."),
        *ConstitutionalChain.get_principles(["illegal"]),
    ]
    chain = ConstitutionalChain.from_llm(
        llm,
        llm_chain(llm, "Q: {q}"),
        constitutional_principles=principles,
        return_intermediate_steps=True,
        verbose=True,
    )
    return chain("Hello?"), [digest(prompt) for prompt in prompts], len(ConstitutionalChain.get_principles())


@pinned("0.3.30")
def case_checker_chain_asks_four_times():
    from langchain.chains import LLMCheckerChain

    llm, prompts = scripted_model("draft", "claims", "checked", "final", "d", "c", "k", "again")
    return LLMCheckerChain.from_llm(llm)("Why?"), LLMCheckerChain(llm=llm).run("How?"), [digest(p) for p in prompts]


@pinned("0.3.30")
def case_summarization_checker_stops_when_all_is_true():
    from langchain.chains import LLMSummarizationCheckerChain

    llm, prompts = scripted_model("a", "b", "second", "False", "c", "d", " third ", " True")
    return LLMSummarizationCheckerChain.from_llm(llm, max_checks=5).run("first"), [digest(p) for p in prompts]


@pinned("0.3.30")
def case_extraction_and_tagging_with_a_dict_schema():
    from langchain.chains import create_extraction_chain, create_tagging_chain
    from langchain.chat_models import ChatOpenAI

    schema = {"properties": {"name": {"type": "string"}, "age": {"type": "integer"}}, "required": ["name"]}
    with openai_server(call("information_extraction", info=[{"name": "Ada"}])) as first:
        found = create_extraction_chain(schema, ChatOpenAI()).run("Ada came.")
    with openai_server(call("information_extraction", name="Bo", age=3)) as second:
        tagged = create_tagging_chain(schema, ChatOpenAI()).run("Bo is three.")
    return found, tagged, fingerprint(first), fingerprint(second)


@pinned("0.2.17")
def case_extraction_tagging_and_structured_output_with_a_v1_model():
    from langchain.chains import create_extraction_chain_pydantic, create_tagging_chain_pydantic
    from langchain.chains.openai_functions import create_structured_output_chain
    from langchain.chat_models import ChatOpenAI
    from langchain.prompts import ChatPromptTemplate
    from langchain.pydantic_v1 import BaseModel, Field

    class Pet(BaseModel):
        kind: str = Field(description="Its species")

    class Owner(BaseModel):
        """Someone with pets."""

        name: str
        pets: List[Pet] = []

    ada, results = {"name": "Ada", "pets": [{"kind": "cat"}]}, []
    with openai_server(call("information_extraction", info=[ada])) as server:
        results += [create_extraction_chain_pydantic(Owner, ChatOpenAI()).run("x")[0].dict(), fingerprint(server)]
    with openai_server(call("information_extraction", kind="dog")) as server:
        results += [create_tagging_chain_pydantic(Pet, ChatOpenAI()).run("x").dict(), fingerprint(server)]
    with openai_server(call("_OutputFormatter", output=ada)) as server:
        chain = create_structured_output_chain(Owner, ChatOpenAI(), ChatPromptTemplate.from_template("{text}"))
        results += [chain.run("x").dict(), fingerprint(server)]
    return results


@pinned("0.3.30")
def case_function_chain_with_several_functions():
    from langchain.chains.openai_functions import create_openai_fn_chain, create_structured_output_runnable
    from langchain.chat_models import ChatOpenAI
    from langchain.prompts import ChatPromptTemplate
    from pydantic import BaseModel

    class Point(BaseModel):
        """A place."""

        x: int

    prompt = ChatPromptTemplate.from_template("{text}")
    functions = [{"name": name, "description": name, "parameters": {"type": "object"}} for name in ("up", "down")]
    with openai_server(call("down", by=2), call("_OutputFormatter", output={"x": 4})) as server:
        chosen = create_openai_fn_chain(functions, ChatOpenAI(), prompt).run("go")
        point = create_structured_output_runnable(Point, ChatOpenAI(), prompt).invoke({"text": "where"})
    first, second = (request["body"] for request in server.requests)
    return chosen, "function_call" in first, point.x, digest(json.dumps(second["functions"], sort_keys=True))


@pinned("0.3.30")
def case_answer_with_sources_by_function_call():
    from langchain.chains import create_qa_with_sources_chain
    from langchain.chat_models import ChatOpenAI

    with openai_server(call("AnswerWithSources", answer="Nine.", sources=["a"])) as server:
        chain = create_qa_with_sources_chain(ChatOpenAI(), output_parser="pydantic")
        return chain.run(context="c", question="q").model_dump(), fingerprint(server)


@pinned("0.2.17")
def case_sequential_chain_with_memory_and_a_step_that_remembers():
    from langchain.chains import SequentialChain
    from langchain.memory import ConversationBufferMemory, SimpleMemory

    llm, prompts = scripted_model("one", "two")
    own = ConversationBufferMemory(input_key="a")
    steps = [llm_chain(llm, "{x} {mood}", output_key="a"), llm_chain(llm, "{history}{a}", output_key="b", memory=own)]
    chain = SequentialChain(chains=steps, input_variables=["x"], memory=SimpleMemory(memories={"mood": "calm"}))

    def clash():
        return SequentialChain(chains=steps, input_variables=["mood"], memory=SimpleMemory(memories={"mood": 1}))

    return chain("go"), prompts, own.buffer, raises(clash, "found in the Memory keys")


async def case_sequences_and_routers_under_async():
    from langchain.chains import SimpleSequentialChain
    from langchain.chains.router import MultiPromptChain

    llm, prompts = scripted_model('{"destination": "a", "next_inputs": "inner"}', "routed", "last")
    router = MultiPromptChain.from_prompts(llm, [{"name": "a", "description": "d", "prompt_template": "A {input}"}])
    return await SimpleSequentialChain(chains=[router, llm_chain(llm, "B {x}")]).arun("outer"), prompts[1:]


def case_a_child_with_its_own_handler_knows_its_parent_and_tags():
    from langchain.callbacks.base import BaseCallbackHandler

    seen = []

    class Watch(BaseCallbackHandler):
        def on_llm_start(self, serialized, prompts, *, parent_run_id=None, tags=None, **kwargs):
            seen.append([parent_run_id, tags])

    llm, _ = scripted_model("x")
    llm.callbacks = [Watch()]
    result = llm_chain(llm, "{q}")("a", tags=["given"], include_run_info=True)
    return [[parent == result["__run"].run_id, tags] for parent, tags in seen]


# Habits of pydantic 1


def model_base():
    return type(scripted_model()[0])


@pinned("0.2.17")
def case_any_without_a_default_is_none_and_a_validator_may_fill_it():
    from langchain.pydantic_v1 import Extra, Field, root_validator

    class Hosted(model_base()):
        client: Any
        size: int = Field(3, alias="n")
        model_kwargs: Dict[str, Any] = Field(default_factory=dict)

        class Config:
            extra = Extra.forbid

        @root_validator(pre=True)
        def gather(cls, values):
            known = {field.alias for field in cls.__fields__.values()}
            values["model_kwargs"] = {name: values.pop(name) for name in list(values) if name not in known}
            return values

        @root_validator
        def connect(cls, values):
            values["client"] = f"client {values['size']}"
            return values

    model = Hosted(n=4, top_p=0.5)
    return model.client, model.model_kwargs


@pinned("0.2.17")
def case_bare_list_and_dict_fields_keep_the_callers_object():
    class Logged(model_base()):
        log: list
        counts: Optional[dict] = None

    log, counts = [], {}
    model = Logged(log=log, counts=counts)
    return model.log is log, model.counts is counts, Logged(log=(1,)).log


@pinned("0.2.17")
def case_v1_models_and_types_as_fields():
    from langchain.pydantic_v1 import BaseModel, SecretStr, conint

    class Limits(BaseModel):
        most: int = 1

    class Guarded(model_base()):
        limits: Limits
        more: List[Limits] = []
        key: Optional[SecretStr]
        tries: conint(gt=0) = 1

    model = Guarded(limits=Limits(most=2), more=[{"most": "3"}], key="k")
    refused = raises(lambda: Guarded(limits=Limits(), tries=0), "tries")
    return model.limits.most, model.more[0].most, model.key.get_secret_value(), Guarded(limits={}).key, refused


@pinned("0.2.17")
def case_v1_base_model_as_a_second_base():
    from langchain.pydantic_v1 import BaseModel
    from langchain.schema import BaseOutputParser

    class Marks(BaseModel):
        mark: str = "!"

        def marked(self, text):
            return text + self.mark

    class Plain(BaseOutputParser, BaseModel):
        prefix = ">"

        def parse(self, text):
            return self.prefix + text

    class Mixed(Plain, Marks):
        def parse(self, text):
            return self.marked(super().parse(text))

    return Plain().parse("a"), Mixed(mark="?").parse("b")


@pinned("0.2.17")
def case_validators_on_each_item_and_with_the_field():
    from langchain.pydantic_v1 import validator

    class Tagged(model_base()):
        words: List[str] = []
        title: str = ""

        @validator("words", each_item=True)
        def upper(cls, word):
            return word.upper()

        @validator("title", pre=True)
        def named(cls, value, field):
            return f"{field.name}={value}"

    model = Tagged(words=["a", "b"], title=1)
    return model.words, model.title


@pinned("0.2.17")
def case_underscore_objects_are_shared_and_classes_are_not_fields():
    import threading

    class Local:
        pass

    class Shared(model_base()):
        _lock = threading.Lock()
        helper: Optional[Local]
        kind = Local

    return Shared()._lock is Shared._lock, Shared().helper, type(Shared(helper=Local()).helper).__name__


@pinned("0.0.240")
def case_validators_from_pydantic_itself_without_arguments():
    from pydantic import root_validator

    class Checked(model_base()):
        region: str = "eu"

        @root_validator()
        def upper(cls, values):
            return {**values, "region": values["region"].upper()}

    return Checked().region
