"""What a model is sent, where releases differ. Each case returns the requests, so that every detail is compared."""

import enum
import json
import os
import re
import tempfile
from typing import Dict, List, Literal, Optional

from kit import digest, openai_server


def sent(server, *keys):
    """The requests without nulls and `stream: false`, which mean nothing, and with long texts as digests."""

    def short(value):
        if isinstance(value, dict):
            return {key: short(item) for key, item in value.items() if item is not None}
        if isinstance(value, list):
            return [short(item) for item in value]
        return digest(value) if isinstance(value, str) and len(value) > 200 else value

    bodies = [
        {key: value for key, value in one["body"].items() if value is not False or key != "stream"}
        for one in server.requests
    ]
    return [short({key: body.get(key) for key in keys} if keys else body) for body in bodies]


def models():
    """The pydantic that a program of the release wrote its schemas with."""
    import langchain
    import pydantic

    if langchain.__version__ == "0.0.240" or not langchain.__version__.startswith(("0.0", "0.1", "0.2")):
        return pydantic
    from pydantic import v1

    return v1


def call(name, /, **arguments):
    return {"name": name, "arguments": json.dumps(arguments)}


def tool_call(name, /, **arguments):
    return {"tool_calls": [{"id": "call_1", "type": "function", "function": call(name, **arguments)}]}


class Unit(str, enum.Enum):
    metres = "m"
    feet = "ft"


def some_tools():
    from langchain.tools import BaseTool, StructuredTool, Tool, tool

    pydantic = models()

    class Place(pydantic.BaseModel):
        """Somewhere."""

        town: str = pydantic.Field(description="Zürich, say")
        height: Optional[int] = None

    @tool
    def depth(harbour: str, unit: Unit = Unit.metres, hours: Optional[List[int]] = None) -> str:
        """Measures the water.

        Use it before mooring.
        """
        return "4 m"

    @tool("weather", args_schema=Place)
    def look_up(town, height=None):
        """Tells the weather."""
        return {"sky": "grün"}

    def note(title_of: str, tags: Dict[str, int], extra: dict, tone: Literal["dry", "warm"] = "dry", weight=1.5):
        return "noted"

    class Tide(BaseTool):
        name: str = "tide"
        description: str = "Tells the tide."

        def _run(self, port: str, run_manager=None):
            return "high"

        async def _arun(self, port: str):
            return "high"

    return [
        depth,
        look_up,
        StructuredTool.from_function(note, description="Takes a note."),
        Tide(),
        Tool("echo", str, "Echoes."),
    ]


def case_tools_describe_themselves():
    return [[tool.description, str(tool.args)] for tool in some_tools()]


def case_tool_without_an_inferred_schema():
    from langchain.tools import tool

    @tool("shout", infer_schema=False)
    def loud(text):
        """Shouts."""

    return [loud.name, loud.description]


def case_functions_agent():
    from langchain.agents import initialize_agent
    from langchain.chat_models import ChatOpenAI

    with openai_server(
        {"function_call": call("weather", town="Zürich")}, {"function_call": call("nap")}, "Fine."
    ) as server:
        initialize_agent(some_tools(), ChatOpenAI(), agent="openai-functions").run("Weather?")
    return sent(server)


def case_structured_chat_agent():
    from langchain.agents import initialize_agent
    from langchain.chat_models import ChatOpenAI

    with openai_server("Fine.") as server:
        initialize_agent(some_tools()[:4], ChatOpenAI(), agent="structured-chat-zero-shot-react-description").run("?")
    return sent(server)


def case_zero_shot_agent_with_chains_as_tools():
    from langchain.agents import Tool, initialize_agent
    from langchain.chains import ConversationChain
    from langchain.llms import OpenAI

    with openai_server("Action: Nap\nAction Input: x", "No idea.", "Final Answer: none") as server:
        chain = ConversationChain(llm=OpenAI())
        tools = [Tool("Run", chain.run, "Talks."), Tool("Call", chain.__call__, "Talks too.")]
        initialize_agent(tools, OpenAI(), handle_parsing_errors=True).run("?")
    return sent(server)


def case_tools_agent():
    from langchain.agents import AgentExecutor, create_openai_tools_agent
    from langchain.prompts import ChatPromptTemplate, MessagesPlaceholder
    from langchain_openai import ChatOpenAI

    prompt = ChatPromptTemplate.from_messages([("human", "{input}"), MessagesPlaceholder("agent_scratchpad")])
    with openai_server(tool_call("weather", town="Zürich"), "Fine.") as server:
        tools = some_tools()
        AgentExecutor(agent=create_openai_tools_agent(ChatOpenAI(), tools, prompt), tools=tools).invoke({"input": "?"})
    return sent(server)


def paint(colour: str, coats: int, brushes: list = None):
    """Paints a wall.

    Args:
        colour: Which one.
        brushes: What with.
    """


def sent_as_function(function):
    from langchain.chains.openai_functions import create_openai_fn_chain
    from langchain.chat_models import ChatOpenAI
    from langchain.prompts import ChatPromptTemplate

    model, prompt = ChatOpenAI(openai_api_key="k"), ChatPromptTemplate.from_template("{text}")
    return create_openai_fn_chain([function], model, prompt).llm_kwargs["functions"]


def case_docstring_with_types():
    def weather(city: str, days: int = 1) -> str:
        """Give the weather.

        Args:
            city (str): Where to look.
            days: How far ahead,
                counted from today.

        Returns:
            str: A report.
        """

    return sent_as_function(weather)


def case_docstring_of_other_arguments():
    def clock(town: str, unit):
        """Give the time.

        Args:
            city: Where to look.
        """

    return sent_as_function(clock)


def case_default_judge():
    from langchain.evaluation import load_evaluator

    with openai_server("Both say tea.\nCORRECT") as server:
        verdict = load_evaluator("qa").evaluate_strings(input="Drink?", prediction="Tea", reference="Tea")
    return [{key: server.requests[0]["body"].get(key) for key in ("model", "temperature", "seed")}, verdict]


def case_plain_functions_and_models_as_functions():
    from langchain.chains.openai_functions import create_openai_fn_chain, create_structured_output_chain
    from langchain.chat_models import ChatOpenAI
    from langchain.prompts import ChatPromptTemplate

    pydantic = models()

    class Wall(pydantic.BaseModel):
        """A wall."""

        metres: float

    class Room(pydantic.BaseModel):
        """A room."""

        walls: List[Wall] = pydantic.Field(description="All of them")

    prompt = ChatPromptTemplate.from_template("{x}")
    with openai_server({"function_call": call("paint")}, {"function_call": call("x", output={"walls": []})}) as server:
        create_openai_fn_chain([paint], ChatOpenAI(), prompt).run("?")
        create_structured_output_chain(Room, ChatOpenAI(), prompt).run("?")
    return sent(server, "functions", "function_call")


def case_partner_chat_defaults():
    from langchain_openai import AzureChatOpenAI, ChatOpenAI

    class Cold(ChatOpenAI):
        temperature: float = 0.1

    with openai_server() as server:
        ChatOpenAI(max_tokens=5).invoke("a")
        ChatOpenAI(temperature=0).bind(max_tokens=6).invoke("a")
        ChatOpenAI(max_completion_tokens=7).invoke("a")
        list(Cold().stream("a"))
        del os.environ["OPENAI_API_BASE"], os.environ["OPENAI_BASE_URL"]
        azure = {"azure_endpoint": server.url, "azure_deployment": "d", "api_version": "2024-02-01", "model": "m"}
        list(AzureChatOpenAI(max_tokens=8, **azure).stream("a"))
    return sent(server)


def case_a_stream_from_a_model_that_is_not_streaming():
    from langchain_core.language_models.fake_chat_models import FakeListChatModel

    class Spelling(FakeListChatModel):
        streaming: bool = False

    return [chunk.content for chunk in Spelling(responses=["ab"], streaming=False).stream("?") if chunk.content]


def case_partner_completion_defaults():
    from langchain_openai import OpenAI

    with openai_server() as server:
        OpenAI().invoke("a")
    return sent(server)


def case_structured_output():
    from langchain_openai import ChatOpenAI

    pydantic = models()

    class Town(pydantic.BaseModel):
        """A town."""

        name: str

    with openai_server({"content": '{"name": "Oslo"}', **tool_call("Town", name="Oslo")}) as server:
        model = ChatOpenAI(model="gpt-4o")
        model.with_structured_output(Town).invoke("?")
        model.bind_tools([Town], tool_choice=True).invoke("?")
    return sent(server, "tools", "tool_choice", "parallel_tool_calls", "response_format")


def case_a_reply_piped_into_a_prompt():
    from langchain_core.prompts import ChatPromptTemplate
    from langchain_openai import ChatOpenAI

    with openai_server("Tea") as server:
        model = ChatOpenAI(model="m")
        (model | ChatPromptTemplate.from_template("Check {reply}") | model).invoke("Drink?")
    # The empty details depend on the SDK, and the recorded releases have a later one than that of their day.
    return re.sub(r" id='.*?'|, '\w+_tokens_details': None", "", server.requests[1]["body"]["messages"][0]["content"])


def case_tool_calls_as_they_were_sent():
    from langchain_openai import ChatOpenAI

    with openai_server(tool_call("Town", name="Oslo")):
        model = ChatOpenAI(model="m")
        first, *others = model.stream("?")
        replies = model.invoke("?"), sum(others, first)
    return [[call["function"] for call in reply.additional_kwargs["tool_calls"]] for reply in replies]


def case_model_named_in_a_call():
    from langchain_openai import ChatOpenAI

    with openai_server() as server:
        ChatOpenAI(model="m").invoke("?", model="other")
    return sent(server, "model")


def case_field_of_pydantic_2_in_a_retriever():
    from langchain.schema import BaseRetriever
    from pydantic import Field

    class Notes(BaseRetriever):
        folder: str = Field(..., description="Where they are.")

        def __init__(self, folder):
            super().__init__()
            self.folder = folder

        def _get_relevant_documents(self, query, *, run_manager):
            return []

    return Notes("notes").folder


def case_file_with_a_byte_order_mark():
    from langchain.document_loaders import TextLoader

    with tempfile.NamedTemporaryFile() as file:
        file.write("Tea".encode("utf-8-sig"))
        file.flush()
        return [ascii(TextLoader(file.name, name).load()[0].page_content) for name in ("utf-8", "utf-8-sig")]


def case_retriever_tool():
    from langchain.schema import BaseRetriever, Document
    from langchain.tools.retriever import create_retriever_tool

    class Notes(BaseRetriever):
        def _get_relevant_documents(self, query, *, run_manager):
            return [Document(page_content=query)]

    tool = create_retriever_tool(Notes(), "notes", "Searches the notes.")
    return str(tool.run("tea")), list(tool.args["query"])


def case_messages_and_documents_inside_a_text_prompt():
    from langchain.prompts import PromptTemplate
    from langchain.schema import AIMessage, Document, FunctionMessage, HumanMessage, SystemMessage

    documents = [Document(page_content="it's\nhere", metadata={"page": 1}), Document(page_content="bare")]
    history = [
        SystemMessage(content="s"),
        HumanMessage(content="h"),
        AIMessage(content="a", additional_kwargs={"k": 1}),
    ]
    values = [documents, *documents, history, history[1], FunctionMessage(name="f", content="r")]
    return [PromptTemplate.from_template("{x}").format(x=value) for value in values]


def case_format_instructions_with_other_alphabets():
    from langchain.output_parsers import PydanticOutputParser

    pydantic = models()

    class Town(pydantic.BaseModel):
        name: str = pydantic.Field(description="名前")

    return PydanticOutputParser(pydantic_object=Town).get_format_instructions()[-130:]


def case_json_instructions_with_other_alphabets():
    from langchain_core.output_parsers import JsonOutputParser

    pydantic = models()

    class Town(pydantic.BaseModel):
        name: str = pydantic.Field(description="名前")

    text = JsonOutputParser(pydantic_object=Town).get_format_instructions()
    return [digest(text), text[-130:]]


def case_errors_that_reach_a_fixing_prompt():
    from langchain.llms import OpenAI
    from langchain.output_parsers import OutputFixingParser, PydanticOutputParser

    pydantic = models()

    class Town(pydantic.BaseModel):
        name: str

    with openai_server('{"name": "Oslo"}') as server:
        parser = OutputFixingParser.from_llm(OpenAI(), PydanticOutputParser(pydantic_object=Town))
        for reply in ("No JSON.", "{'name': 'Oslo'}", '{"nom": "Zürich"}'):
            parser.parse(reply)
    errors = [
        one["body"]["prompt"][0].partition("Error:")[2].partition("\n---")[2].partition("\n---")[0]
        for one in server.requests
    ]
    return [[error.partition("[type=")[0] for error in errors], hasattr(parser.retry_chain, "prompt")]


def case_a_checker_shows_its_default_prompts():
    from langchain.chains import LLMCheckerChain, LLMSummarizationCheckerChain
    from langchain.llms.fake import FakeListLLM

    llm = FakeListLLM(responses=["x"])
    summary, answer = LLMSummarizationCheckerChain(llm=llm), LLMCheckerChain.from_llm(llm)
    return [digest(summary.create_assertions_prompt.template), digest(answer.list_assertions_prompt.template)]


def case_separators_with_signs_of_a_pattern():
    from langchain.text_splitter import CharacterTextSplitter, RecursiveCharacterTextSplitter

    text = "One two. Three four! Five (six). Seven"
    return [
        RecursiveCharacterTextSplitter(separators=[r"(?<=\. )", " ", ""], chunk_size=22, chunk_overlap=0).split_text(
            text
        ),
        CharacterTextSplitter(separator="e.", chunk_size=12, chunk_overlap=0).split_text(text),
    ]


def case_empty_turns_and_sources_in_small_letters():
    from langchain.chains import QAWithSourcesChain
    from langchain.chains.conversational_retrieval.base import _get_chat_history
    from langchain.llms.fake import FakeListLLM
    from langchain.schema import AIMessage, Document, HumanMessage

    chain = QAWithSourcesChain.from_chain_type(FakeListLLM(responses=["Yes.\nSources: a", "No.\nSOURCES: a\nb"]))
    asked = [{"question": "?", "docs": [Document(page_content="x", metadata={"source": "a"})]} for _ in range(2)]
    answers = [chain(inputs, return_only_outputs=True) for inputs in asked]
    return [_get_chat_history([HumanMessage(content="h"), AIMessage(content="")]), answers]


def case_default_number_of_tries():
    from langchain.chat_models import ChatOpenAI
    from langchain.embeddings import OpenAIEmbeddings
    from langchain.llms import OpenAI

    with openai_server():
        return [kind().max_retries for kind in (ChatOpenAI, OpenAI, OpenAIEmbeddings)]
