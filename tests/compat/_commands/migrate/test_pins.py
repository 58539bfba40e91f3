"""What `migrate` writes out, or keeps, so that the model is sent the same without the hook."""

from pathlib import Path

import pytest

from langchain_compat._commands.cli.main import main

WIKIPEDIA = "from langchain.tools import WikipediaQueryRun\nWikipediaQueryRun(api_wrapper=wiki{})\n"
JSON = "from langchain_core.output_parsers import JsonOutputParser as Parser\nParser({}).get_format_instructions()\n"
LITELLM = "from langchain.chat_models import ChatLiteLLM as C\nC(n=2)\n"
PIPE = "from langchain_core.runnables import RunnablePassthrough as P\n{{'context': {}, 'question': P()}} | prompt\n"
MODEL = """\
from langchain.output_parsers import PydanticOutputParser
from pydantic.v1 import BaseModel
class Town(BaseModel):
    name: str = "{}"
PydanticOutputParser(pydantic_object=Town).get_format_instructions()
"""
TRIM = "from langchain_core.messages import trim_messages\ntrim_messages(past, max_tokens=9{})\n"
DESCRIBE = "from langchain.tools.render import format_tool_to_openai_function as describe\ndescribe(tool)\n"


@pytest.fixture
def migrate(tmp_path, monkeypatch, capsys):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)

    def run(source, release):
        Path("app.py").write_text(source, encoding="utf-8")
        command = ["migrate", "--to", "modern", "--release", release, "."]
        main([*command, "--write"])
        capsys.readouterr()
        main(command)
        assert "Nothing to rewrite" in capsys.readouterr().out
        return Path("app.py").read_text()

    return run


@pytest.mark.parametrize(
    ("source", "release", "last_line"),
    [
        (WIKIPEDIA.format(""), "0.0.240", 'WikipediaQueryRun(api_wrapper=wiki, name="Wikipedia")'),
        (WIKIPEDIA.format(", name='W'"), "0.0.240", "WikipediaQueryRun(api_wrapper=wiki, name='W')"),
        (WIKIPEDIA.format(""), "0.3.30", "WikipediaQueryRun(api_wrapper=wiki)"),
        ("from langchain_anthropic import ChatAnthropic as C\nC(model=m)\n", "0.3.30", "C(model=m, max_tokens=1024)"),
        (
            LITELLM,
            "0.1.20",
            "C(n=2, max_tokens=256, temperature=1)",
        ),
    ],
)
def test_an_integration_gets_the_defaults_of_its_release(migrate, source, release, last_line):
    assert migrate(source, release).splitlines()[-1] == last_line


@pytest.mark.parametrize(
    ("source", "release", "needs_hook"),
    [
        (JSON.format("pydantic_object=Town"), "0.3.30", True),
        (JSON.format(""), "0.3.30", False),
        (TRIM.format(", include_system=True"), "0.2.17", True),
        (TRIM.format(""), "0.2.17", False),
        (MODEL.format("Bodø"), "0.1.20", True),
        (MODEL.format("Oslo"), "0.1.20", False),
        ("import langchain_core\nreply.additional_kwargs.get('tool_calls')\n", "0.3.30", True),
        ("import langchain_core\nreply.additional_kwargs['function_call']\n", "0.3.30", False),
        ("from langchain.tools.render import render_text_description as listed\nlisted(tools)\n", "0.1.20", True),
        ("from langchain.agents import load_tools\nload_tools(['llm-math'], llm=llm)\n", "0.0.240", False),
        (PIPE.format("store.as_retriever()"), "0.1.20", True),
        (PIPE.format("retriever | joined"), "0.1.20", False),
        (PIPE.format("retriever"), "0.3.30", False),
        ("from langchain.agents import load_tools\nload_tools(['wikipedia'])\n", "0.0.240", True),
        ("from langchain.document_loaders import PyPDFLoader\nPyPDFLoader(path)\n", "0.2.17", True),
        ("from langchain.document_loaders import PyPDFLoader\nPyPDFLoader(path)\n", "0.3.30", False),
        ("from langchain.agents import create_sql_agent\ncreate_sql_agent(llm, kit)\n", "0.0.354", True),
        ("from langchain.agents import create_sql_agent\ncreate_sql_agent(llm, kit)\n", "0.3.30", False),
    ],
)
def test_the_hook_stays_where_no_argument_brings_a_text_back(migrate, source, release, needs_hook):
    assert ("langchain_compat.install()" in migrate(source, release)) == needs_hook


def test_a_tool_is_described_by_today_s_function_only_if_that_writes_the_same_schema(migrate):
    assert migrate(DESCRIBE, "0.0.330").startswith("from langchain_compat.")
    assert "function_calling import convert_to_openai_function as describe" in migrate(DESCRIBE, "0.1.20")


def test_a_history_in_memory_becomes_the_core_s_unless_it_is_revived_from_a_dict(migrate):
    source = "from langchain.memory import ChatMessageHistory\nhistory = ChatMessageHistory()\n"
    assert "chat_history import InMemoryChatMessageHistory as ChatMessageHistory" in migrate(source, "0.1.20")
    assert migrate(f"{source}ChatMessageHistory(**history.dict())\n", "0.1.20").startswith("from langchain_compat.")
