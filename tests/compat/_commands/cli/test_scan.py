import json
from pathlib import Path

import pytest
from processes import output_of, write

from langchain_compat._commands.cli.main import main
from langchain_compat._commands.migrate import names
from langchain_compat._commands.migrate.project import Project
from langchain_compat._commands.migrate.survey import survey


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    """Run in an empty folder, in a Python that has only the packages in this set."""
    present = {"openai", "langchain_compat"}

    class Finder:
        find_spec = staticmethod(lambda name: name if name in present else None)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(names, "PathFinder", Finder)
    names.is_installed.cache_clear()
    yield present
    names.is_installed.cache_clear()


@pytest.fixture
def scan(capsys):
    def run(source=None, path="."):
        write(Path(), {"app.py": source} if isinstance(source, str) else source or {})
        code = main(["scan", path, "--format", "json"])
        report = json.loads(capsys.readouterr().out)
        assert code == any(finding["level"] == "blocker" for finding in report["findings"])
        return report

    return run


def found(report, level, *fields):
    rows = [[it[field] for field in fields] for it in report["findings"] if it["level"] == level]
    return [row[0] if len(fields) == 1 else tuple(row) for row in rows]


def test_every_form_of_import_is_followed(scan):
    report = scan("""
        import langchain
        import langchain.memory as m
        from langchain.chains import LLMChain as Chain
        from langchain.schema import *
        def f():
            from langchain.prompts import PromptTemplate
            return langchain.llms.OpenAI(model="mine"), m.ConversationBufferMemory, HumanMessage
        langchain.debug = True
    """)
    assert (report["format"], report["version"], report["findings"]) == ("langchain-compat scan", 1, [])
    assert {entry["name"] for entry in report["works"]} >= {
        "langchain.chains.LLMChain",
        "langchain.llms.OpenAI",
        "langchain.memory.ConversationBufferMemory",
        "langchain.prompts.PromptTemplate",
        "langchain.schema.HumanMessage",
    }


def test_missing_packages_are_one_command(scan, installed):
    installed ^= {"openai", "pypdf"}
    report = scan("""
        from langchain.document_loaders import PyPDFLoader
        from langchain.vectorstores import FAISS
        from langchain.llms import OpenAI
        from langchain.memory import RedisChatMessageHistory
        from langchain_groq import ChatGroq
        try:
            from langchain.chat_models import ChatAnthropic
        except ImportError:
            pass
    """)
    assert report["install"] == "pip install faiss-cpu langchain-community langchain-groq openai redis"


def test_blockers_are_listed_at_once(scan):
    report = scan("""\
        import openai as ai, pydantic
        from langchain.chains import LLMChian
        from langchain.nowhere import Thing
        from langchain.smith import run_on_dataset
        from openai import FineTune, error
        from pydantic import BaseSettings
        ai.ChatCompletion.create(model="text-davinci-003")
        pydantic.Field(const=True), pydantic.Field(regex="a")
        ai.chat.completions.create
    """)
    assert found(report, "blocker", "line", "code") == [
        (2, "unknown-name"),
        (3, "unknown-name"),
        (4, "not-implemented"),
        (5, "openai-0"),
        (6, "pydantic-1"),
        (7, "retired-model"),
    ]
    assert found(report, "blocker", "message")[0].endswith("did you mean LLMChain?")


def test_a_call_that_is_refused_without_an_opt_in_blocks(scan):
    report = scan("""\
        from langchain import agents
        from langchain.chains import APIChain, PALChain
        from langchain_experimental.agents import create_csv_agent
        names = ["llm-math", "terminal", "pal-math"]
        agents.load_tools(names)
        agents.create_pandas_dataframe_agent(llm, df)
        create_csv_agent(llm, "a.csv")
        APIChain.from_llm_and_api_docs(llm, docs)
        PALChain.from_math_prompt(llm, allow_dangerous_code=True)
        agents.load_tools(["terminal"], allow_dangerous_tools=True), agents.load_tools(["llm-math"])
        create_csv_agent(llm, "a.csv", allow_dangerous_code=True), create_csv_agent(llm, "a.csv", **options)
        APIChain.from_llm_and_api_docs(llm, docs, limit_to_domains=sites), isinstance(chain, APIChain)
    """)
    assert found(report, "blocker", "line", "code") == [(line, "refused") for line in (5, 5, 6, 7, 8, 9)]
    fixes = [message.split()[-1] for message in found(report, "blocker", "message")]
    code = "allow_dangerous_code=True"
    assert fixes == ["allow_dangerous_tools=True", "llm-math", code, code, "limit_to_domains=[...]", "sandbox"]


def test_what_the_hook_gives_a_project_that_had_pydantic_1_does_not_block(scan):
    source = """\
        from pydantic import BaseModel, BaseSettings, constr
        from pydantic.main import ModelMetaclass
        class Note(BaseModel):
            code: constr(regex="a")
        class Longer(Note):
            text: str | None
    """
    report = scan({"app.py": source, "requirements.txt": "langchain==0.0.240"})
    assert (found(report, "blocker", "line"), found(report, "legacy", "line")) == ([2], [1, 4, 6])


def test_an_integration_that_differs_today_says_how(scan):
    report = scan("from langchain.chat_models import ChatAnthropic\nfrom langchain_anthropic import ChatAnthropic")
    assert found(report, "warning", "line", "code") == [(1, "differs")]
    assert "Messages API" in found(report, "warning", "message")[0]


def test_an_import_that_may_fail_does_not_block(scan):
    report = scan(
        "try:\n    from langchain.chains import Nothing\nexcept (ImportError, OSError):\n    Nothing = None\n"
    )
    assert found(report, "warning", "code") == ["unknown-name"]


def test_comments_strings_and_shadowed_names_are_not_code(scan):
    report = scan("""
        import openai
        # from langchain.chains import Nothing
        text = "openai.Completion.create()"
        def f(openai, model):
            return openai.Completion, model.predict([1]), {"name": "ada"}
    """)
    assert report["findings"] == []


@pytest.mark.parametrize(
    ("source", "level"),
    [
        ("f(model_name='gpt-4-32k')", "blocker"),
        ("NAME = 'davinci'\nf(engine=NAME)", "blocker"),
        ("x = os.getenv('MODEL', 'gpt-4-32k')", "blocker"),
        ("def f(a, model='gpt-4-32k', *, b=1): ...", "blocker"),
        ("x = {'model': 'gpt-4-32k'}", "blocker"),
        ("f(model='gpt-4-32k', base_url=url)", "warning"),
        ("tiktoken.encoding_for_model('gpt-4-32k')", "warning"),
        ("f(model='ft:gpt-3.5-turbo-0613:acme::1')", "blocker"),
        ("f(engine='curie:ft-acme-2023-05-01')", "blocker"),
        ("from langchain.llms import OpenAI\nOpenAI()", "blocker"),
    ],
)
def test_a_model_blocks_where_it_is_chosen_and_already_retired(source, level):
    write(Path(), {"app.py": source})
    (finding,) = [one for one in survey(Project([Path()])).findings if one.code != "unknown-release"]
    assert (finding.code, finding.level.value) == ("retired-model", level)


def test_legacy_calls_get_their_modern_spelling(scan):
    report = scan({
        "config.py": "from langchain.chat_models import ChatOpenAI\nbrain = ChatOpenAI(model='m')\n",
        "app.py": """
            from langchain import LLMChain, OpenAI
            from config import brain
            def ask(asked): return asked("x")
            ask(OpenAI(model="m"))
            brain.predict("x")
            store.as_retriever().get_relevant_documents("x")
            chain = LLMChain.from_string(brain, "x")
            chain.run("x")
            chain.apply([])
            subprocess.run("x"), get_llm("x"), ollama.chat("x")
        """,
    })  # fmt: skip
    assert found(report, "legacy", "message") == [
        "asked(...) is now asked.invoke(...)",
        "brain.predict(...) is now brain.invoke(...).content",
        "<retriever>.get_relevant_documents(...) is now <retriever>.invoke(...)",
        "chain.run(...) is now chain.invoke({...})[output_key]",
        "chain.apply(...) is now chain.batch(...), less the inputs that it adds to each result",
    ]


def test_notebook_findings_name_cell_and_line(scan):
    cells = [
        ("markdown", "from langchain import A"),
        ("code", "%pip install it's \\\n  more\nfiles = !ls (\nif files:\n    !echo\nfrom langchain import B\nB?"),
        ("code", "%%bash\nfrom langchain import C"),
        ("code", "%%time\nx = (1\n% 2)\nawait f()\nfrom langchain import D"),
        ("code", "def ("),
    ]
    notebook = {"cells": [{"cell_type": kind, "source": text.splitlines(True)} for kind, text in cells]}
    report = scan({"a.ipynb": json.dumps(notebook)})
    assert found(report, "blocker", "cell", "line") == [(2, 6), (4, 5)]
    assert found(report, "skipped", "cell", "line") == [(5, 1)]


def test_ignored_files_and_environments_are_passed_over(scan):
    bad = "from langchain import Nothing"
    files = ["a.py", "build/b.py", "src/gen_c.py", "src/gen_keep.py", "src/sub/d.py", "src/d.py", "any/lib/e.py"]
    rules = {".gitignore": "build/\ngen_*\n!\n", "src/.gitignore": "!gen_keep.py\n/d.py\n", ".git/HEAD": ""}
    report = scan({**dict.fromkeys(files, bad), **rules, "any/pyvenv.cfg": ""})
    assert list(map(Path, found(report, "blocker", "path"))) == list(
        map(Path, ["a.py", "src/gen_keep.py", "src/sub/d.py"])
    )
    assert [scan(path=path)["files"] for path in ("src", "build", "src/d.py")] == [2, 1, 1]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.py", b"print 'x'"),
        ("a.py", b"x = '\xe9'"),
        ("a.py", b"x\0"),
        ("a.py", b"# coding: nonsense\n"),
        ("a.py", b"x = " + b"-" * 100_000 + b"1"),
        ("a.ipynb", b"{"),
        ("a.ipynb", b"[]"),
        ("a.ipynb", b'{"cells": [{"cell_type": "code", "source": [1]}]}'),
    ],
    ids=range(8),
)
def test_an_unreadable_file_is_reported_and_passed(scan, name, data):
    Path(name).write_bytes(data)
    report = scan("from langchain import LLMChain")
    assert found(report, "skipped", "path") == [name]
    assert [entry["name"] for entry in report["works"]] == ["langchain.LLMChain"]


def test_very_long_expressions_do_not_overflow(scan):
    chain = "".join(f"v{n + 1} = v{n}\n" for n in range(2000))
    assert scan(f"import langchain\n{chain}v2000('x')\nx = a{'.b()' * 400}\n")["findings"] == []


def test_the_text_report_begins_with_the_worst(capsys):
    write(Path(), {"app.py": "from langchain import FAISS, LLMChain\nimport langchain.nothing\n"})
    assert main(["scan", "app.py"]) == 1
    assert capsys.readouterr().out.splitlines() == [
        "app.py:2: blocker: no LangChain release from 0.0.240 on has langchain.nothing; correct or replace it",
        "",
        "app.py:1: install: FAISS needs langchain-community and faiss-cpu",
        "",
        "These run as they are, with `langchain-compat run`:",
        "  langchain: LLMChain",
        "",
        "To install what is missing: pip install faiss-cpu langchain-community",
        "1 file: 1 blocker, 0 warnings, 0 legacy spellings.",
    ]


@pytest.mark.parametrize("files", [{}, {"a.py": "print 'x'", "b.ipynb": "{"}])
def test_reading_no_file_is_a_failure(capsys, files):
    write(Path(), files)
    assert main(["scan", "."]) == 1
    assert "no Python file or notebook could be read" in capsys.readouterr().out


def test_an_old_method_that_is_spelled_like_a_model_is_reported_once(scan):
    report = scan("from langchain.chat_models import ChatOpenAI\nchat = ChatOpenAI(model='m')\nchat.call_as_llm('x')")
    assert found(report, "legacy", "message") == ["chat.call_as_llm(...) is now chat.invoke(...).content"]


def test_a_missing_path_is_wrong_use(capsys):
    assert main(["scan", "nowhere"]) == 2
    assert capsys.readouterr().err == "langchain-compat scan: nowhere: no such file or folder.\n"


def test_neither_command_imports_pydantic_or_a_core_class():
    write(Path(), {"app.py": "from langchain import OpenAI, PromptTemplate, FAISS\nOpenAI()('x')\n"})
    loaded = output_of("""
        import sys
        from langchain_compat._commands.cli.main import main
        main(["scan", "."]), main(["migrate", ".", "--to", "modern", "--write"])
        print([name for name in ("pydantic", "langchain_core", "openai", "rich") if name in sys.modules])
    """)
    assert loaded.endswith("\n[]")
