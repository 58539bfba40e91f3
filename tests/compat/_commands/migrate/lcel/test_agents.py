"""What agents become. `test_generated.py` compares such code with real releases."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from langchain_compat._commands.cli.main import main

IMPORTS = """\
from langchain.agents import AgentExecutor, AgentType, Tool, create_react_agent, initialize_agent
from langchain.callbacks import StreamlitCallbackHandler
from langchain.chat_models import ChatOpenAI
from langchain.prompts import PromptTemplate
from langchain.schema import OutputParserException

llm = ChatOpenAI(temperature=0)
tools = [Tool(name="echo", func=lambda text: "Again " + text, description="Echo.")]
prompt = PromptTemplate.from_template("{tools} {tool_names} {agent_scratchpad} Name a {thing}.")
"""


def test_a_text_agent_is_a_prompt_a_model_and_a_loop(migrate):
    assert migrate('bot = initialize_agent(tools, llm, max_iterations=3)\nprint(bot.run("Why?"))\n') == (
        """\
agent_prompt = PromptTemplate.from_template(REACT_TEMPLATE.format(**describe(tools)))
next_step = (
    agent_prompt
    | llm.bind(stop=["\\nObservation:", "\\n\\tObservation:"])
    | StrOutputParser()
)


def bot(input):
    return run_agent(next_step, tools, {"input": input}, max_steps=3)


print(bot("Why?"))
"""
    )
    assert "it still sends `stop`" in migrate.said


def test_what_the_executor_ignored_is_dropped(migrate):
    new = migrate("initialize_agent(tools, llm, agent_type=AgentType.OPENAI_FUNCTIONS, handle_errors=True).run(a)\n")
    assert "REACT_TEMPLATE" in new
    assert "AgentType" not in migrate.whole


def test_a_caller_still_overrides_the_list_of_tools(migrate):
    source = "bot = AgentExecutor(agent=create_react_agent(llm, tools, prompt), tools=tools)\n"
    new = migrate(f'{source}print(bot.invoke({{"thing": a, "tool_names": b}})["output"])\n')
    assert 'run_agent(agent, tools, {"thing": thing, "tool_names": tool_names})' in new


def test_steps_that_nobody_reads_are_not_kept(migrate):
    bot = 'bot = initialize_agent(tools, llm, "openai-functions", return_intermediate_steps=True)\n'
    assert "intermediate_steps" not in migrate(f'{bot}print(bot({{"input": a}})["output"])\n')
    source = f'{bot}print(bot({{"input": a}})["intermediate_steps"])\n'
    assert migrate(source, code=1) == source


@pytest.mark.parametrize("kind", ["zero-shot-react-description", "openai-functions"])
def test_streamlit_hears_that_the_agent_has_finished(migrate, kind):
    new = migrate(f"initialize_agent(tools, llm, {kind!r}).run(a, callbacks=[StreamlitCallbackHandler(box)])\n")
    assert '{"input": input}, config)\n    close_thought(config)\n    return output\n' in new


@pytest.mark.parametrize(
    ("release", "caught"),
    [
        ("0.0.240", "except OutputParserException:\n    pass\n"),
        ("0.1.20", 'except ValueError as error:\n    print(str(error).startswith("An output parsing error"))\n'),
    ],
)
def test_an_agent_stays_if_its_errors_would_be_told_apart(migrate, release, caught):
    source = f"try:\n    initialize_agent(tools, llm).run(a)\n{caught}"
    assert migrate(source, "--release", release, ".", code=1) == source
    assert "parsing errors are told by" in migrate.said


@pytest.mark.releases
@pytest.mark.parametrize("kind", ["zero-shot-react-description", "openai-functions"])
def test_on_a_model_of_today_it_sends_what_the_drop_in_sent(kind, capsys):
    """Those refuse `stop` and `functions`. This model runs on past its action, and invents the tool's result."""
    act = 'Action: echo\nAction Input: "ho"\nObservation: Invented.\nFinal Answer: Wrong.'
    call = {"tool_calls": [{"name": "echo", "arguments": {"__arg1": "ho"}}]}
    rules = [
        {"when": "Again ho", "reply": "Final Answer: Right."},
        {"when": "Why?", "reply": call if kind == "openai-functions" else act},
    ]
    Path("replies.json").write_text(json.dumps(rules))
    Path("app.py").write_text(f"{IMPORTS}print(initialize_agent(tools, llm, {kind!r}).run('Why?'))\n")
    Path("langchain-compat.toml").write_text('release = "0.0.240"\nmodels = ["gpt-3.5-turbo=gpt-5.5"]\n')
    drop_in = [sys.executable, "-m", "langchain_compat", "run", "app.py"]
    assert main(["record", "--offline", "--replies", "replies.json", "--out", "sent.json", "--", *drop_in]) == 0
    assert main(["migrate", "--to", "lcel", "--write", "."]) == 0
    assert "Right." in Path("sent.json").read_text()
    scripts = Path(__file__).parents[5] / "scripts"
    plain = subprocess.check_output([sys.executable, scripts / "releases.py", "1.x"], text=True).strip()
    assert main(["verify", "sent.json", "--", plain, "app.py"]) == 0, capsys.readouterr().out


@pytest.mark.parametrize(
    ("names", "release", "code"),
    [("'llm-math', 'serpapi'", "0.0.240", 0), ("'wikipedia'", "0.1.20", 1), ("'wikipedia'", "0.2.17", 0)],
)
def test_stock_tools_are_offered_only_if_their_schemas_are_the_same_today(migrate, names, release, code):
    source = f"""
        from langchain.agents import load_tools
        initialize_agent(tools + load_tools([{names}], llm=llm), llm, "openai-functions").run(a)
    """
    assert ("run_agent(" in migrate(source, "--release", release, ".", code=code)) == (not code)


def test_an_early_sql_agent_needs_the_toolkit_whose_import_keeps_the_hook(migrate):
    start = "from langchain.agents.agent_toolkits import SQLDatabaseToolkit, create_sql_agent\n"
    source = f"{start}create_sql_agent(llm, SQLDatabaseToolkit(db=db, llm=llm), verbose=True).run(a)\n"
    assert 'with verbose("AgentExecutor")' in migrate(source, "--release", "0.0.240", ".")
    assert "langchain_compat.install()" in migrate.whole
    assert "run_agent" not in migrate(
        f"{start}create_sql_agent(llm, db=db).run(a)\n", "--release", "0.1.5", ".", code=1
    )
