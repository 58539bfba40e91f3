"""Today's objects inside the legacy classes, and the legacy classes inside today's graphs."""

import json
from typing import TypedDict

import pytest

pytestmark = [pytest.mark.hosted, pytest.mark.filterwarnings("ignore::DeprecationWarning")]

ADD = {"tool_calls": [{"id": "c1", "type": "function", "function": {"name": "add", "arguments": '{"a": 1, "b": 2}'}}]}


class State(TypedDict, total=False):
    topic: str
    text: str
    input: str
    output: str


def writer(**options):
    from langchain.chains import LLMChain
    from langchain_core.prompts import ChatPromptTemplate
    from langchain_openai import ChatOpenAI

    return LLMChain(llm=ChatOpenAI(), prompt=ChatPromptTemplate([("human", "Write on {topic}")]), **options)


def adder():
    from langchain_core.tools import tool

    @tool
    def add(a: int, b: int) -> int:
        """Add two numbers."""
        return a + b

    return add


def executor(**options):
    from langchain.agents import AgentExecutor, create_tool_calling_agent
    from langchain_core.prompts import ChatPromptTemplate
    from langchain_openai import ChatOpenAI

    prompt = ChatPromptTemplate([("human", "{input}"), ("placeholder", "{agent_scratchpad}")])
    tools = [adder()]
    return AgentExecutor(agent=create_tool_calling_agent(ChatOpenAI(), tools, prompt), tools=tools, **options)


def graph_of(node, **options):
    from langgraph.graph import START, StateGraph

    return StateGraph(State).add_node("old", node).add_edge(START, "old").compile(**options)


def shape(run):
    return (run.name, [shape(child) for child in run.child_runs]) if run.child_runs else run.name


def test_a_real_model_prompt_and_parser_work_in_a_chain(serve):
    from langchain_core.output_parsers import JsonOutputParser

    server = serve('{"lines": 2}')
    assert writer(output_parser=JsonOutputParser())({"topic": "tea"}) == {"topic": "tea", "text": {"lines": 2}}
    assert server.requests[0]["body"]["messages"] == [{"role": "user", "content": "Write on tea"}]


def test_a_real_store_and_history_work_in_a_conversation(serve, embeddings):
    from langchain.chains import ConversationalRetrievalChain
    from langchain.memory import ConversationBufferMemory
    from langchain_core.chat_history import InMemoryChatMessageHistory
    from langchain_core.vectorstores import InMemoryVectorStore
    from langchain_openai import ChatOpenAI

    server, history = serve("twelve", "tickets", "yes"), InMemoryChatMessageHistory()
    retriever = InMemoryVectorStore.from_texts(["tickets", "dogs"], embeddings).as_retriever(search_kwargs={"k": 1})
    memory = ConversationBufferMemory(chat_memory=history, memory_key="chat_history", return_messages=True)
    qa = ConversationalRetrievalChain.from_llm(ChatOpenAI(), retriever, memory=memory)
    assert [qa.run("price?"), qa.run("really?")] == ["twelve", "yes"]
    assert [message.content for message in history.messages] == ["price?", "twelve", "really?", "yes"]
    assert server.requests[2]["body"]["messages"][0]["content"].endswith("tickets")


def test_a_real_tool_and_model_work_in_our_executor(serve):
    server = serve(ADD, "three")
    agent = executor(return_intermediate_steps=True)
    result = agent.invoke({"input": "1+2"})
    assert type(agent).__module__.startswith("langchain_compat.")
    assert (result["output"], result["intermediate_steps"][0][1]) == ("three", 3)
    assert server.requests[1]["body"]["messages"][-1] == {"role": "tool", "tool_call_id": "c1", "content": "3"}


def test_an_old_tool_and_model_work_in_the_real_agent(serve, fake):
    from langchain.agents import Tool, create_agent
    from langchain.chains import LLMChain
    from langchain_openai import ChatOpenAI

    call = {"id": "c1", "type": "function", "function": {"name": "poet", "arguments": json.dumps({"__arg1": "tea"})}}
    serve({"tool_calls": [call]}, "done")
    poet = Tool(name="poet", description="Writes.", func=LLMChain.from_string(fake("an ode"), "{topic}").run)
    messages = create_agent(ChatOpenAI(), [poet]).invoke({"messages": ["go"]})["messages"]
    assert [message.content for message in messages] == ["go", "", "an ode", "done"]


def test_the_old_chat_model_streams_inside_the_real_agent(serve):
    from langchain.agents import create_agent
    from langchain.chat_models import ChatOpenAI

    serve("one two")
    stream = create_agent(ChatOpenAI(streaming=True)).stream({"messages": ["go"]}, stream_mode="messages")
    assert [chunk.content for chunk, _ in stream if chunk.content] == ["one", " two"]


@pytest.mark.parametrize(
    "node",
    [lambda chain: chain, lambda chain: lambda state: {"text": chain.run(state["topic"])}],
    ids=["as the node", "called the old way"],
)
def test_a_chain_streams_its_tokens_from_a_graph(serve, node):
    serve("one two")
    stream = graph_of(node(writer())).stream({"topic": "tea"}, stream_mode="messages")
    tokens = [(chunk.content, about["langgraph_node"]) for chunk, about in stream if chunk.content]
    assert tokens == [("one", "old"), (" two", "old")]


async def test_an_agent_streams_its_tokens_from_an_async_graph(serve):
    serve(ADD, "it is three")
    stream = graph_of(executor()).astream({"input": "1+2"}, stream_mode="messages")
    assert [chunk.content async for chunk, _ in stream if chunk.content][-3:] == ["it", " is", " three"]


async def test_a_chain_reports_events(serve):
    serve("one two")
    events = [event async for event in writer().astream_events({"topic": "tea"})]
    chunks = [event["data"]["chunk"].content for event in events if event["event"] == "on_chat_model_stream"]
    assert "".join(chunks) == "one two"
    assert (events[-1]["name"], events[-1]["data"]["output"]["text"]) == ("LLMChain", "one two")


def test_a_graph_interrupt_passes_through_an_agent(fake):
    from langchain.agents import Tool, initialize_agent
    from langgraph.checkpoint.memory import InMemorySaver
    from langgraph.types import Command, interrupt

    act = "Action: ask\nAction Input: may I?"
    agent = initialize_agent([Tool("ask", interrupt, "Asks.")], fake(act, act, "Final Answer: allowed"))
    graph, thread = graph_of(agent, checkpointer=InMemorySaver()), {"configurable": {"thread_id": "1"}}
    assert graph.invoke({"input": "go"}, thread)["__interrupt__"][0].value == "may I?"
    assert graph.invoke(Command(resume="yes"), thread)["output"] == "allowed"


def test_there_is_one_callback_tree(serve):
    from langchain.chains import SimpleSequentialChain
    from langchain_core.tracers.run_collector import RunCollectorCallbackHandler

    serve("text")
    collector = RunCollectorCallbackHandler()
    graph_of(SimpleSequentialChain(chains=[writer()])).invoke({"input": "tea"}, {"callbacks": [collector]})
    assert [shape(run) for run in collector.traced_runs] == [
        ("LangGraph", [("old", [("SimpleSequentialChain", [("LLMChain", ["ChatOpenAI"])])])])
    ]


def test_the_combinators_of_today_take_a_chain(serve):
    from langchain_core.runnables import Runnable, RunnableLambda

    serve(400, "second", "third")
    chain = writer()
    assert isinstance(chain, Runnable)
    guarded = {"topic": RunnableLambda(str.upper)} | chain.with_fallbacks([writer()])
    assert guarded.invoke("tea") == {"topic": "TEA", "text": "second"}
    assert chain.as_tool(name="write").invoke({"topic": "tea"})["text"] == "third"


def test_errors_and_classes_are_shared(fake):
    import langchain.schema
    from langchain.output_parsers import ResponseSchema, StructuredOutputParser
    from langchain_core.exceptions import OutputParserException
    from langchain_core.output_parsers import JsonOutputParser
    from langchain_openai import ChatOpenAI

    with pytest.raises(OutputParserException):
        StructuredOutputParser.from_response_schemas([ResponseSchema(name="a", description="b")]).parse("no")
    with pytest.raises(langchain.schema.OutputParserException):
        JsonOutputParser().parse("no")
    assert isinstance(ChatOpenAI(api_key="k"), langchain.base_language.BaseLanguageModel)


def test_tokens_are_counted_by_old_and_new_means(serve):
    from langchain.callbacks import get_openai_callback
    from langchain_core.callbacks import get_usage_metadata_callback

    serve("text")
    with get_openai_callback() as old, get_usage_metadata_callback() as new:
        graph_of(writer()).invoke({"topic": "tea"})
    assert (old.total_tokens, old.successful_requests) == (10, 1)
    assert [usage["total_tokens"] for usage in new.usage_metadata.values()] == [10]


def test_the_old_globals_reach_real_models(serve, monkeypatch, capsys, tmp_path):
    import langchain
    from langchain.cache import SQLiteCache

    server = serve("first", "second")
    monkeypatch.setattr(langchain, "llm_cache", SQLiteCache(str(tmp_path / "cache.db")))
    monkeypatch.setattr(langchain, "verbose", True)
    assert [writer().run("tea"), writer().run("tea"), len(server.requests)] == ["first", "first", 1]
    assert capsys.readouterr().out.count("Entering new LLMChain chain") == 2
