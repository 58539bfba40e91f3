"""Subclasses as their owners wrote them, under pydantic 1 and 2."""

import copy
import enum
import functools
import threading
from pathlib import Path
from typing import Any, Callable, ClassVar, Dict, List, Mapping, Optional, Union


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


def case_init_without_arguments_then_assignment():
    class Local(echo_llm()):
        max_token: int = 100
        history = []
        tokenizer: object = None
        model: object = None

        def __init__(self):
            super().__init__()

        def load(self):
            self.model = threading.Lock()
            self.history = self.history + [[None, "hi"]]

    a, b = Local(), Local()
    a.load()
    return a.history, b.history, b.model, a("x")


def case_assignment_after_init_with_positional_arguments():
    class Api(echo_llm()):
        url: str = None
        retries: int = None

        def __init__(self, url, retries=2):
            super(Api, self).__init__()
            self.url, self.retries = url, retries

    llm = Api("here")
    return llm.url, llm.retries, llm.predict("x"), copy.deepcopy(llm).url, llm.copy().url


def case_object_setattr_for_undeclared_state():
    class Api(echo_llm()):
        def __init__(self, client, **kwargs):
            super().__init__(**kwargs)
            object.__setattr__(self, "client", client)
            self.__dict__["other"] = 2

    llm = Api("c")
    return llm.client, llm.other, llm("x")


def case_underscore_none_filled_through_the_class():
    class Lazy(echo_llm()):
        _model = None

        @classmethod
        def load(cls):
            if cls._model is None:
                cls._model = "loaded"

        def _call(self, prompt, stop=None):
            self.load()
            return self._model

    return Lazy()("x")


def case_abstract_keys_filled_by_class_variables():
    from langchain.chains.base import Chain

    class Fixed(Chain):
        input_keys: ClassVar[List[str]] = ["a"]
        output_keys: ClassVar[List[str]] = ["b"]

        def _call(self, inputs):
            return {"b": inputs["a"]}

    return Fixed().run("x")


def case_llm_type_as_a_plain_value():
    from langchain.llms.base import LLM

    class Short(LLM):
        _llm_type = "short"

        def _call(self, prompt, stop=None):
            return "ok"

    return Short()("x"), Short().dict()


def case_llm_type_as_a_method():
    from langchain.llms.base import LLM

    class Short(LLM):
        def _llm_type(self):
            return "short"

        def _call(self, prompt, stop=None):
            return "ok"

    return Short()("x")


def case_identifying_params_and_printing():
    class Model(echo_llm()):
        n: int

        @property
        def _identifying_params(self) -> Mapping[str, Any]:
            return {"n": self.n}

    print(Model(n=10))
    return Model(n=3).dict()


def case_property_over_an_inherited_field():
    from langchain.tools import BaseTool

    class Named(BaseTool):
        name: str = "n"
        description: str = "d"

        @property
        def args(self):
            return {"q": {"type": "string"}}

        def _run(self, q):
            return q

        async def _arun(self, q):
            return q

    return Named().args, Named().run("x")


def case_loose_coercions():
    class Settings(step()):
        n: int = 0
        t: float = 0
        flag: bool = False
        names: List[str] = []
        path: Path = Path(".")
        pairs: Dict[str, str] = {}

    s = Settings(n=3.7, t="0.5", flag="yes", names=("a", 1), path="x", pairs={"a": 1})
    return s.n, s.t, s.flag, s.names, str(s.path), s.pairs


def case_bool_and_enum_as_text():
    class Kind(str, enum.Enum):
        A = "a"

    class Settings(step()):
        text: str = ""

    return Settings(text=True).text, Settings(text=Kind.A).text, Settings(text=b"x").text


def case_optional_argument_given_none():
    class Settings(step()):
        stop: List[str] = None
        fn: Callable = None
        kind: Union[int, str, None]

    return Settings(stop=None, fn=None).kind


def case_function_as_a_field_default():
    def shout(text):
        return text.upper()

    class Calls(step()):
        fn: Callable[[str], str] = shout

    return Calls().fn("a")


def case_model_object_as_a_field_default():
    from langchain.chains import LLMChain
    from langchain.prompts import PromptTemplate

    class Joke(LLMChain):
        prompt = PromptTemplate.from_template("Joke on {topic}")
        llm = echo_llm()()
        output_key = "joke"

    return Joke()("cats")


def case_uncopyable_default():
    class Holder:
        pass

    class Calls(step()):
        client: Any = Holder()
        module = functools

    return type(Calls().client).__name__


def case_nested_class_and_constant():
    class Calls(step()):
        class Mode(enum.Enum):
            A = 1

        LIMIT = 3
        mode: Mode = Mode.A

    return Calls().LIMIT, Calls.Mode.A.name, Calls().mode.name


def case_forward_reference_to_itself():
    class Tree(step()):
        child: Optional["Tree"] = None

    Tree.update_forward_refs(Tree=Tree)
    return Tree(child=Tree()).child.child


def case_fields_table():
    from langchain.chains import LLMChain

    class Mine(LLMChain):
        n: int = 2

    field = Mine.__fields__["n"]
    return field.default, field.required, field.type_.__name__, Mine.__fields__["llm"].required, field.get_default()


def case_fields_set_and_construct():
    class Mine(step()):
        n: int = 2
        m: int

    built = Mine.construct(m="raw")
    return built.n, built.m, built.run("x"), sorted(Mine(m=1).__fields_set__)


def case_base_model_listed_first():
    from langchain.embeddings.base import Embeddings
    from langchain.schema import BaseRetriever, Document
    from pydantic import BaseModel

    class Fixed(BaseModel, Embeddings):
        size: int = 2

        def embed_documents(self, texts):
            return [self.embed_query(t) for t in texts]

        def embed_query(self, text):
            return [1.0] * self.size

    class Finder(BaseRetriever, BaseModel):
        k = 1

        def get_relevant_documents(self, query):
            return [Document(page_content=query)]

        async def aget_relevant_documents(self, query):
            raise NotImplementedError

    return Fixed().embed_documents(["a"]), Finder().get_relevant_documents("q")[0].page_content


def case_parser_with_a_plain_init():
    from langchain.schema import BaseOutputParser

    class Split(BaseOutputParser):
        def __init__(self):
            pass

        def parse(self, text):
            return text.split()

    from langchain.chains import LLMChain
    from langchain.prompts import PromptTemplate

    chain = LLMChain(llm=echo_llm()(), prompt=PromptTemplate.from_template("{a}"), output_parser=Split())
    return chain.run("a b")


def case_mixin_with_class_attributes():
    class Mixin:
        prefix = ">"
        size: int = 3

        def mark(self, text):
            return self.prefix + text

    class Mine(Mixin, step()):
        def _call(self, inputs):
            return {"out": self.mark(inputs["text"]) * self.size}

    return Mine().run("x")


def case_field_names_that_came_later():
    class Mine(step()):
        name: str = "mine"
        config: dict = {}
        stream: bool = False
        batch: int = 2

    chain = Mine(stream=True)
    return chain.run("x"), chain.stream, chain.batch, chain.name


def case_lc_serializable_property():
    from langchain.load.dump import dumpd

    class Mine(step()):
        key: str
        n: int = 1

        @property
        def lc_serializable(self):
            return True

        @property
        def lc_secrets(self):
            return {"key": "MY_KEY"}

    dumped = dumpd(Mine(key="k", n=2))
    return dumped["type"], dumped["id"][-1], dumped["kwargs"]["key"], dumped["kwargs"]["n"]


def case_parse_raw_and_schema_json():
    from langchain.schema import Document

    doc = Document.parse_raw(Document(page_content="é", metadata={"a": 1}).json())
    return doc.page_content, doc.metadata, "page_content" in Document.schema_json()


def case_tool_takes_callback_manager():
    from langchain.agents import Tool
    from langchain.callbacks import StdOutCallbackHandler
    from langchain.callbacks.manager import CallbackManager

    tool = Tool("t", str.upper, "d", callback_manager=CallbackManager([StdOutCallbackHandler()]))
    return tool.run("a")


def case_models_compare_with_dicts():
    from langchain.schema import Document, HumanMessage

    message = HumanMessage(content="a")
    return message == message.dict(), Document(page_content="a") == Document(page_content="a", metadata={})


def case_memory_subclass_overrides_buffer():
    from langchain.memory import ConversationBufferMemory

    class Extended(ConversationBufferMemory):
        extra_variables: List[str] = []

        @property
        def memory_variables(self):
            return [self.memory_key] + self.extra_variables

        @property
        def buffer(self):
            return "mine"

        def load_memory_variables(self, inputs):
            d = super().load_memory_variables(inputs)
            d.update({k: inputs.get(k) for k in self.extra_variables})
            return d

    return Extended(extra_variables=["x"]).load_memory_variables({"x": 1})


def case_method_patched_on_the_class():
    from unittest import mock

    from langchain.chains import LLMChain
    from langchain.prompts import PromptTemplate

    chain = LLMChain(llm=echo_llm()(), prompt=PromptTemplate.from_template("{a}"))
    with mock.patch.object(LLMChain, "_call", lambda self, inputs, run_manager=None: {"text": "p"}):
        first = chain.run("x")
    with mock.patch("langchain.chains.LLMChain.run", return_value="m"):
        second = chain.run("x")
    with mock.patch("langchain.chains.llm.LLMChain.predict", return_value="n"):
        third = chain.predict(a="x")
    return first, second, third, chain.run("x")


def case_mock_in_place_of_a_model():
    from unittest import mock

    from langchain.chains import LLMChain
    from langchain.llms.base import BaseLLM
    from langchain.prompts import PromptTemplate
    from langchain.schema import Generation, LLMResult

    llm = mock.MagicMock(spec=BaseLLM)
    llm.generate_prompt.return_value = LLMResult(generations=[[Generation(text="m")]])
    chain = LLMChain.construct(llm=llm, prompt=PromptTemplate.from_template("{a}"))
    return chain.prep_prompts([{"a": 1}])[0][0].text, chain.generate([{"a": 1}]).generations[0][0].text


def case_history_with_a_messages_attribute():
    from langchain.memory import ConversationBufferMemory
    from langchain.schema import BaseChatMessageHistory

    class Mine(BaseChatMessageHistory):
        def __init__(self):
            self.messages = []

        def add_message(self, message):
            self.messages.append(message)

        def clear(self):
            self.messages = []

    memory = ConversationBufferMemory(chat_memory=Mine())
    memory.save_context({"i": "a"}, {"o": "b"})
    return memory.buffer


def case_computed_limits_are_cut_to_whole_numbers():
    from langchain.chat_models import ChatOpenAI
    from langchain.memory import ConversationTokenBufferMemory

    llm = ChatOpenAI(openai_api_key="k", max_tokens=4096 * 0.7)
    return llm.max_tokens, ConversationTokenBufferMemory(llm=llm, max_token_limit=4097 / 2).max_token_limit
