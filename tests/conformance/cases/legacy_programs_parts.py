"""Programs that reach into models, prompts and memory, and call them in the oldest ways."""

import json

from kit import openai_server, raises


def fake(*responses):
    from langchain.llms.fake import FakeListLLM

    return FakeListLLM(responses=list(responses) * 9)


def echo():
    from langchain.llms.base import LLM

    class Echo(LLM):
        @property
        def _llm_type(self):
            return "echo"

        def _call(self, prompt, stop=None, run_manager=None, **kwargs):
            return prompt

        def get_num_tokens(self, text):
            return len(text.split())

    return Echo()


def docs(*texts):
    from langchain.docstore.document import Document

    return [Document(page_content=text, metadata={"source": f"s{i}"}) for i, text in enumerate(texts)]


def template(text):
    from langchain.prompts import PromptTemplate

    return PromptTemplate.from_template(text)


def case_messages_are_edited_in_memory():
    from langchain.memory import ConversationBufferMemory
    from langchain.schema import SystemMessage

    memory = ConversationBufferMemory(return_messages=True)
    for i in "ab":
        memory.save_context({"i": i}, {"o": i.upper()})
    memory.chat_memory.messages.pop()
    memory.chat_memory.messages.insert(0, SystemMessage(content="s"))
    memory.chat_memory.messages[1].content = "z"
    memory.chat_memory.messages = memory.chat_memory.messages[:3]
    memory.buffer.pop(0)
    memory.return_messages = False
    return memory.buffer


def case_memory_from_its_own_dict():
    from langchain.memory import ChatMessageHistory, ConversationBufferMemory

    memory = ConversationBufferMemory()
    memory.save_context({"i": "a"}, {"o": "b"})
    data = json.loads(memory.json())
    return sorted(data), [m["content"] for m in data["chat_memory"]["messages"]], ChatMessageHistory().dict()


def case_printing_documents():
    print(docs("a")[0], docs("a"))


def case_printing_a_result():
    from langchain.llms import OpenAI

    with openai_server("a"):
        result = OpenAI(model_name="m").generate(["x"])
    print(result.generations)
    return result.llm_output


def case_printing_a_chat_reply():
    from langchain.chat_models import ChatOpenAI
    from langchain.schema import HumanMessage

    with openai_server("a"):
        reply = ChatOpenAI()([HumanMessage(content="x")])
    reply.__dict__["id"] = None
    print(reply.content, reply.additional_kwargs)


def case_printing_openai():
    from langchain.llms import OpenAI

    print(OpenAI(openai_api_key="k", model_name="m"))


def case_printing_the_cost():
    from langchain.callbacks import get_openai_callback
    from langchain.chat_models import ChatOpenAI

    with openai_server("a"), get_openai_callback() as cb:
        ChatOpenAI(model="gpt-4").predict("x")
    print(cb)


def case_arguments_that_quieted_type_checkers():
    from langchain.chat_models import ChatOpenAI

    with openai_server("a"):
        return ChatOpenAI(client=None, request_timeout=(3, 9), verbose=True).predict("x")


def case_model_reads_back_its_settings():
    from langchain.chat_models import ChatOpenAI

    llm = ChatOpenAI(openai_api_key="k", temperature="0.3", max_tokens="20")
    return llm.openai_api_key == "k", llm.temperature, llm.max_tokens, llm._llm_type, llm._default_params


def case_chat_model_given_a_string():
    from langchain.chat_models import ChatOpenAI

    with openai_server("a"):
        llm = ChatOpenAI()
        return (
            llm.call_as_llm("x"),
            llm.predict("x", stop=["y"]),
            llm(messages=template("{a}").format_prompt(a=1).to_messages()).content,
        )


def case_openai_chat_with_prefix_messages():
    from langchain.llms import OpenAIChat

    with openai_server("a") as server:
        OpenAIChat(temperature=0, prefix_messages=[{"role": "system", "content": "s"}])("x")
    return server.requests[0]["body"]


def case_completions_are_streamed():
    from langchain.llms import OpenAI

    with openai_server("a b"):
        return [c if isinstance(c, str) else c["choices"][0]["text"] for c in OpenAI(model_name="m").stream("x")]


def case_context_sizes():
    from langchain.llms import OpenAI

    llm = OpenAI(openai_api_key="k", model_name="text-davinci-003")
    return llm.max_context_size, llm.modelname_to_contextsize("gpt-4")


def case_from_file_with_positional_variables():
    from langchain import PromptTemplate

    open("t.txt", "w").write("{a} {b}")
    return PromptTemplate.from_file("t.txt", ["a", "b"]).format(a=1, b=2)


def case_old_prompt_names():
    from langchain import Prompt
    from langchain.prompts.base import DEFAULT_FORMATTER_MAPPING, StringPromptValue, check_valid_template

    check_valid_template("{a}", "f-string", ["a"])
    return (
        Prompt(template="{a}", input_variables=["a"]).format(a=1),
        StringPromptValue(text="t").to_string(),
        DEFAULT_FORMATTER_MAPPING["f-string"]("{a}", a=1),
    )


def case_chat_prompt_from_strings():
    from langchain.prompts import ChatPromptTemplate, HumanMessagePromptTemplate

    one = ChatPromptTemplate.from_strings([(HumanMessagePromptTemplate, "{a}")])
    two = ChatPromptTemplate.from_role_strings([("critic", "{a}")])
    return one.format(a=1), two.format(a=1)


def case_chat_prompt_built_by_hand():
    from langchain.prompts import ChatPromptTemplate, HumanMessagePromptTemplate

    prompt = ChatPromptTemplate(
        messages=[HumanMessagePromptTemplate.from_template("{a} {f}")],
        input_variables=["a"],
        partial_variables={"f": "F"},
    )
    return prompt.format_prompt(a=1).to_string(), prompt.input_variables


def case_from_template_with_partials():
    from langchain.prompts import PromptTemplate

    return PromptTemplate.from_template("{a} {b}", partial_variables={"b": "B"}).format(a=1)


def case_prompt_with_unknown_keyword():
    from langchain.prompts import PromptTemplate

    return PromptTemplate(template="{a}", input_variable=["a"], input_variables={"a"}, verbose=True).format(a=1)


def case_model_laboratory():
    from langchain.model_laboratory import ModelLaboratory

    ModelLaboratory.from_llms([echo(), fake("b")], prompt=template("<{a}>")).compare("x")


def case_utilities():
    from langchain.input import get_color_mapping, print_text
    from langchain.llms.utils import enforce_stop_tokens
    from langchain.utils import comma_list, get_from_dict_or_env, stringify_dict

    print_text("a", "blue", end="\n")
    return (
        get_color_mapping(["a", "b"], ["green"]),
        enforce_stop_tokens("a.b", ["b"]),
        comma_list([1, 2]),
        stringify_dict({"a": [1]}),
        get_from_dict_or_env({}, "k", "NO_SUCH", "d"),
    )


def case_pydantic_parser_on_a_model_from_pydantic():
    from typing import List

    from langchain.output_parsers import PydanticOutputParser
    from pydantic import BaseModel, Field, validator

    class Joke(BaseModel):
        setup: str = Field(description="q")
        tags: List[str] = Field(description="t")

        @validator("setup", allow_reuse=True)
        def ends(cls, field):
            if field[-1] != "?":
                raise ValueError("Badly formed")
            return field

    parser = PydanticOutputParser(pydantic_object=Joke)
    return parser.parse('{"setup": "a?", "tags": []}').dict(), raises(
        lambda: parser.parse('{"setup": "a", "tags": []}'), "Failed to parse", "Badly formed"
    )


def case_csv_loader_positional_arguments():
    from langchain.document_loaders import CSVLoader

    open("a.csv", "w").write("a;b\n1;2\n")
    return [(d.page_content, d.metadata) for d in CSVLoader("a.csv", "a", {"delimiter": ";"}, "utf-8").load()]


def case_summary_memory_attributes():
    from langchain.memory import ConversationSummaryBufferMemory

    memory = ConversationSummaryBufferMemory(llm=echo(), max_token_limit=5, prompt=template("{summary}/{new_lines}"))
    memory.save_context({"i": "a b"}, {"o": "c d"})
    memory.moving_summary_buffer += "!"
    return memory.load_memory_variables({}), memory.predict_new_summary(memory.chat_memory.messages, "")


def case_memory_with_unknown_keywords():
    from langchain.memory import ConversationBufferMemory, ConversationBufferWindowMemory

    return ConversationBufferMemory(
        k=3, llm=echo(), max_len=4, memory_key="m"
    ).memory_variables, ConversationBufferWindowMemory(k="2").k


def case_cache_hit_and_handlers():
    import langchain
    from langchain.cache import InMemoryCache
    from langchain.callbacks import get_openai_callback
    from langchain.chat_models import ChatOpenAI

    langchain.llm_cache = InMemoryCache()
    try:
        with openai_server("a", "b") as server:
            llm = ChatOpenAI()
            llm.predict("x")
            with get_openai_callback() as cb:
                again = llm.predict("x")
            return again, len(server.requests), cb.total_tokens, len(langchain.llm_cache._cache)
    finally:
        langchain.llm_cache = None


def case_version_is_readable():
    import langchain

    return isinstance(langchain.__version__, str), langchain.verbose, langchain.debug, langchain.llm_cache
