import pytest
from processes import output_of

from langchain_compat._seam import DeterministicFakeEmbedding, FakeListLLM, InMemoryVectorStore
from langchain_compat.agents.retrieval_agents import VectorStoreInfo, VectorStoreToolkit, create_vectorstore_agent
from langchain_compat.agents.tool_catalog import get_all_tool_names, load_tools


@pytest.mark.parametrize("name", ["terminal", "python_repl", "requests", "requests_all", "requests_post"])
def test_dangerous_tools_need_consent(name):
    with pytest.raises(ValueError, match="allow_dangerous_tools=True"):
        load_tools(["sleep", name])


@pytest.mark.own_core
@pytest.mark.parametrize(
    ("name", "package"), [("serpapi", "community"), ("terminal", "community"), ("python_repl", "experimental")]
)
def test_an_integration_names_its_package(name, package):
    assert name in get_all_tool_names()
    with pytest.raises(ImportError, match=f"pip install langchain-{package}$"):
        load_tools([name], allow_dangerous_tools=True)


@pytest.mark.hosted
def test_integrations_and_create_agent_stay_the_real_ones_under_the_hook():
    pytest.importorskip("langchain_community")
    program = """
        import langchain_compat
        langchain_compat.install()
        from langchain.agents import AgentExecutor, create_agent, load_tools
        print(create_agent.__module__, AgentExecutor.__module__, type(load_tools(["read_file"])[0]).__name__)
    """
    assert output_of(program) == "langchain.agents.factory langchain_compat.agents.executor ReadFileTool"


def test_the_sleep_tool_takes_its_seconds_as_text_or_number():
    [sleep] = load_tools(["sleep"])
    assert sleep.run("0") == sleep.run({"sleep_time": 0})
    assert "0 seconds" in sleep.run("0")


def test_a_vectorstore_agent_answers_through_its_toolkit():
    store = InMemoryVectorStore.from_texts(
        ["High tide is at noon."], DeterministicFakeEmbedding(size=4), [{"source": "a"}]
    )
    info = VectorStoreInfo(vectorstore=store, name="tides", description="the sea")
    toolkit = VectorStoreToolkit(vectorstore_info=info, llm=FakeListLLM(responses=["noon", "noon\nSOURCES: a"]))
    moves = [f"Action: {name}\nAction Input: When?" for name in ("tides", "tides_with_sources")]
    options = {"return_intermediate_steps": True}
    agent = create_vectorstore_agent(
        FakeListLLM(responses=[*moves, "Final Answer: ok"]), toolkit, agent_executor_kwargs=options
    )
    steps = agent("When?")["intermediate_steps"]
    assert [seen for _, seen in steps] == ["noon", '{"answer": "noon\\n", "sources": "a"}']
