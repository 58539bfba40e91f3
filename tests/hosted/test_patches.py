"""Old habits on real classes, and today's packages unharmed by them."""

import json
from typing import Optional

import pytest
from processes import output_of

pytestmark = [pytest.mark.hosted, pytest.mark.filterwarnings("ignore::DeprecationWarning")]


async def test_real_models_take_the_old_calls(serve):
    from langchain.schema import HumanMessage
    from langchain_openai import ChatOpenAI, OpenAI

    server = serve("hi")
    chat, messages = ChatOpenAI(), [HumanMessage(content="x")]
    answers = [chat.predict("x"), chat(messages).content, await chat.apredict("x"), OpenAI()("x", stop=["."])]
    assert answers == ["hi"] * 4
    assert server.requests[-1]["body"]["stop"] == ["."]


def test_a_real_model_takes_a_callback_manager(serve, capsys):
    from langchain.callbacks.manager import CallbackManager
    from langchain.callbacks.streaming_stdout import StreamingStdOutCallbackHandler
    from langchain_openai import ChatOpenAI

    server = serve("one two")
    ChatOpenAI(streaming=True, callback_manager=CallbackManager([StreamingStdOutCallbackHandler()])).predict("x")
    assert capsys.readouterr().out == "one two"
    assert "callback_manager" not in server.requests[0]["body"]


def test_a_class_with_its_own_callback_manager_keeps_it():
    from langchain_core.language_models import FakeListLLM

    class Theirs(FakeListLLM):
        callback_manager: str = ""

    model = Theirs(responses=["a"], callback_manager="mine")
    assert (model.callback_manager, model.callbacks) == ("mine", None)


def test_a_subclass_of_a_real_model_keeps_the_habits_of_pydantic_1(serve):
    from langchain.pydantic_v1 import Field, root_validator
    from langchain_openai import ChatOpenAI

    class Mine(ChatOpenAI):
        model_name = "mine"
        team: Optional[str]
        tries = Field(default=2)

        @root_validator()
        def name_the_team(cls, values):
            return {**values, "team": values["team"] or "red"}

    server, model = serve("hi"), Mine()
    assert (model.predict("x"), model.team, model.tries) == ("hi", "red", 2)
    assert server.requests[0]["body"]["model"] == "mine"


def test_an_old_tool_is_described_by_functions_that_the_real_core_dropped():
    from langchain.pydantic_v1 import BaseModel, Field
    from langchain.tools import BaseTool, Tool, format_tool_to_openai_function
    from langchain.tools.render import format_tool_to_openai_tool

    class Query(BaseModel):
        q: str = Field(description="What to find")

    class Search(BaseTool):
        name = "search"
        description = "Finds."
        args_schema = Query

        def _run(self, q):
            return q.upper()

    assert Search()("tea") == "TEA"
    properties = format_tool_to_openai_function(Search())["parameters"]["properties"]
    assert properties == {"q": {"description": "What to find", "type": "string"}}
    assert format_tool_to_openai_tool(Tool("t", str, "d"))["function"]["parameters"]["required"] == ["__arg1"]


def test_a_real_retriever_takes_the_old_call(embeddings):
    from langchain.retrievers import KNNRetriever

    found = KNNRetriever.from_texts(["a", "b"], embeddings, k=1).get_relevant_documents("b")
    assert [document.page_content for document in found] == ["b"]


def test_the_real_core_still_refuses_attributes_in_a_template():
    from langchain.prompts import PromptTemplate

    with pytest.raises(ValueError, match=r"doc\.page_content"):
        PromptTemplate.from_template("{doc.page_content}")


def test_importing_us_without_the_hook_patches_nothing():
    source = """
        import sys, pydantic
        from langchain_core.language_models import FakeListLLM
        from langchain_core.prompts import PromptTemplate

        def state():
            classes = [*FakeListLLM.__mro__, *PromptTemplate.__mro__]
            own = [{k: v for k, v in vars(cls).items() if callable(v)} for cls in classes]
            return own, list(map(type, classes)), pydantic.root_validator

        before = state()
        from langchain_compat.chains import LLMChain
        from langchain_compat.pydantic_v1 import BaseModel
        print(LLMChain.from_string(FakeListLLM(responses=["ok"]), "{x}").run("x"), state() == before)
        import langchain
        print(hasattr(langchain, "chains"), hasattr(FakeListLLM, "predict"))
    """
    assert output_of(source).split() == ["ok", "True", "False", "False"]


SURVEY = """
    import importlib, json, pathlib, sys, warnings
    from importlib.machinery import PathFinder
    warnings.simplefilter("ignore")
    if {hook}:
        import langchain_compat; langchain_compat.install()
    found = {{}}
    for package in "langchain_core langchain langgraph langchain_openai langchain_classic langchain_community".split():
        root = pathlib.Path(next(iter(PathFinder.find_spec(package).submodule_search_locations)))
        for file in sorted(root.rglob("*.py")):
            name = ".".join((package, *file.relative_to(root).with_suffix("").parts)).removesuffix(".__init__")
            try:
                module = importlib.import_module(name)
            except ImportError:
                continue
            found[name] = getattr(module, "__file__", None)
            for key, value in list(vars(module).items()):
                if isinstance(value, type) and value.__module__ == name and key.isidentifier():
                    fields = getattr(value, "model_fields", None)
                    found[name + ":" + key] = fields and {{k: f.is_required() for k, f in fields.items()}}
    print(json.dumps(found, default=str))
"""


def test_every_real_module_and_model_is_the_same_under_the_hook():
    plain, hooked = (json.loads(output_of(SURVEY.format(hook=hook), USER_AGENT="test")) for hook in (False, True))
    assert len(plain) > 4000
    assert {key: hooked.get(key, "absent") for key in plain} == plain


def test_real_classes_convert_values_as_pydantic_1_did():
    from langchain.llms.fake import FakeListLLM
    from langchain.schema import AgentAction
    from langchain_openai import ChatOpenAI

    assert [AgentAction("t", given, "").tool_input for given in (7, None, ["a"])] == ["7", None, ["a"]]
    assert ChatOpenAI(api_key="k", n=2.8).n == 2
    assert FakeListLLM(responses=[1]).responses == ["1"]


def test_dropped_fields_can_still_be_read():
    from langchain.schema import AIMessage
    from langchain_openai import ChatOpenAI

    message = AIMessage(content="a")
    assert (message.example, ChatOpenAI(api_key="k").callback_manager) == (False, None)
    message.example = True
    assert message.example is True


def test_a_real_model_binds_functions(serve):
    from langchain_openai import ChatOpenAI

    server, route = serve("hi"), {"name": "route", "description": "Routes.", "parameters": {"type": "object"}}
    ChatOpenAI().bind_functions([route], function_call="route").invoke("x")
    body = server.requests[0]["body"]
    assert (body["functions"], body["function_call"]) == ([route], {"name": "route"})


def test_old_input_hooks_may_call_their_parents():
    from langchain.tools import BaseTool

    class Shout(BaseTool):
        name = "shout"
        description = "Shouts."

        def _parse_input(self, tool_input):
            return super()._parse_input(tool_input) + "!"

        def _to_args_and_kwargs(self, tool_input):
            return super()._to_args_and_kwargs(tool_input.upper())

        def _run(self, text):
            return text

    class Louder(Shout):
        def _to_args_and_kwargs(self, tool_input):
            return super()._to_args_and_kwargs(tool_input * 2)

    assert [Shout().run("a"), Louder().run("a")] == ["A!", "A!A!"]


def test_the_text_of_a_chat_generation_stays_a_plain_str_inside_a_result():
    from langchain_core.language_models import FakeListChatModel
    from langchain_core.messages import HumanMessage

    result = FakeListChatModel(responses=["ok"]).generate([[HumanMessage("Hi")]])
    assert type(result.generations[0][0].text) is str
