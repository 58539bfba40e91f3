import json
import os
import subprocess
import sys

import pytest
from processes import write

from langchain_compat._commands.cli.main import main
from langchain_compat._commands.init import source
from langchain_compat._project.current import using_project
from langchain_compat._project.project import UserProject

CHAT = "from langchain.chat_models import ChatOpenAI\nChatOpenAI()\n"
CHAIN = "from langchain.chains import LLMChain\n"
US = "langchain-compat @ https://example.test/compat.whl"


@pytest.fixture
def init(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(files, *options):
        write(tmp_path, files)
        code = main(["init", "--offline", "--source", US.partition(" @ ")[2], *options])
        return code, "".join(capsys.readouterr())

    return run


def requirements():
    with open("requirements.txt") as file:
        return file.read().splitlines()


def test_it_shows_first_then_writes_and_then_has_nothing_to_do(init):
    files = {"app.py": CHAT, "requirements.txt": "langchain==0.0.354\nopenai==0.28.1\npydantic==1.10.9\n"}
    code, shown = init(files, "--model", "luna")
    assert (code, "-langchain==0.0.354" in shown, sorted(os.listdir())) == (0, True, sorted(files))
    before = UserProject(".").release.versions
    _, said = init({}, "--model", "luna", "--write")
    assert said.endswith("Now run:\n  pip install -r requirements.txt\n  langchain-compat run app.py\n")
    project = UserProject(".")
    assert (project.release.versions, project.settings["models"], project.settings["core"]) == (before, ["luna"], "own")
    assert requirements()[:2] == [US, "openai>=1.109"]
    code, said = init({}, "--write")
    assert (code, "Nothing to change" in said) == (0, True)


def test_it_never_picks_a_model(init):
    code, said = init({"app.py": CHAT}, "--write")
    assert (code, "app.py:2: blocker" in said, "models" in UserProject(".").settings) == (1, True, False)


def test_it_asks_for_a_model_at_a_terminal(init, monkeypatch):
    answers = iter(["two words", "luna"])
    monkeypatch.setattr("langchain_compat._commands.cli.init._can_ask", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: next(answers))
    code, said = init({"app.py": CHAT}, "--write")
    assert (code, "is not valid" in said, UserProject(".").settings["models"]) == (0, True, ["luna"])


def test_a_model_that_the_answer_does_not_replace_still_blocks(init, monkeypatch):
    monkeypatch.setattr("langchain_compat._commands.cli.init._can_ask", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: "gpt-4=luna")
    assert init({"app.py": CHAT})[0] == 1


def test_it_adds_integrations_and_what_came_unasked(init):
    program = """
        import requests, tqdm, numpy
        from langchain.agents import load_tools
        from langchain.vectorstores import FAISS
        load_tools(["wikipedia"])
        try:
            import httpx
        except ImportError:
            pass
    """
    init({"app.py": program, "numpy.py": ""}, "--write")
    assert {"faiss-cpu", "langchain-community>=0.4", "requests", "tqdm", "wikipedia"} <= set(requirements())
    assert not {"httpx", "numpy"} & set(requirements())


@pytest.mark.parametrize(
    "files", [{"graph.py": "import langgraph.graph"}, {".env.example": "LANGCHAIN_TRACING_V2=true"}], ids=str
)
def test_a_project_that_needs_the_real_core_gets_it(init, files):
    init({"app.py": CHAIN, **files}, "--write")
    assert (UserProject(".").settings["core"], "langchain-core>=1" in requirements()) == ("host", True)


@pytest.mark.parametrize(
    ("program", "release"),
    [
        (CHAT, "0.0.354"),
        (f"{CHAT}import openai\nopenai.error.Timeout", "0.0.330"),
        ("import langchain_openai", "0.3.30"),
    ],
)
def test_with_no_pin_and_no_history_the_imports_decide(init, program, release):
    assert f"langchain {release} (a guess from its imports)" in init({"app.py": program})[1]


def test_with_no_pin_the_day_of_the_imports_decides(init, tmp_path):
    def commit(day, text):
        write(tmp_path, {"app.py": text})
        for words in (["init"], ["add", "."], ["commit", "-m", "Work", "--date", f"{day}T12:00"]):
            subprocess.run(
                ["git", "-c", "user.name=a", "-c", "user.email=a@b", *words], check=True, capture_output=True
            )

    commit("2024-03-02", CHAIN)
    commit("2025-06-01", f"{CHAIN}print()")
    assert "langchain 0.1.10 (the nearest to 2024-03-02" in init({})[1]


def test_it_points_out_what_it_does_not_edit(init):
    files = {
        "app.py": CHAIN,
        "requirements.txt": "langchain==0.1.5\n-e ./vendor/tool\n",
        "vendor/tool/pyproject.toml": '[project]\ndependencies = ["langchain-core<0.2"]',
        "docker/Dockerfile": "# Ours\nFROM python:3.9-slim\nFROM python:3.12\n",
        ".python-version": "3.8.10\n",
        "demo.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": ["!pip install openai==0.28"]}]}),
    }
    code, said = init(files)
    warned = {line.partition(": warning")[0] for line in said.splitlines() if ": warning: " in line}
    assert (code, warned) == (0, {"requirements.txt", "docker/Dockerfile:2", ".python-version:1", "demo.ipynb"})


def test_settings_join_a_pyproject_that_only_configures_tools(init, tmp_path):
    init({"app.py": CHAIN, "pyproject.toml": "[tool.black]\nline-length = 100\n"}, "--write", "--release", "0.1")
    ours = '[tool.langchain-compat]\nrelease = "0.1.20"\nstrict = false\ncore = "own"\n'
    settings = f"[tool.black]\nline-length = 100\n\n{ours}"
    assert ((tmp_path / "pyproject.toml").read_text(), requirements()) == (settings, [US])


@pytest.mark.parametrize("arguments", [["absent"], [], ["--source", "langchain-compat"]])
def test_wrong_use_is_one_line(init, arguments):
    code, said = init({".git/HEAD": "", "app.py": CHAIN * bool(arguments)}, *arguments)
    assert (code, said.splitlines()[-1].startswith("langchain-compat init: ")) == (2, True)


@pytest.mark.parametrize(
    ("record", "url"),
    [
        (
            {"url": "https://example.test/c.git", "vcs_info": {"vcs": "git", "commit_id": "ab"}},
            "git+https://example.test/c.git@ab",
        ),
        ({"url": "file:///w/c.whl", "archive_info": {}}, "file:///w/c.whl"),
        ({}, None),
    ],
)
def test_we_are_required_from_where_we_came_and_never_by_bare_name(tmp_path, monkeypatch, record, url):
    info = "langchain_compat-1.dist-info"
    write(tmp_path, {f"{info}/METADATA": "Name: langchain-compat", f"{info}/direct_url.json": json.dumps(record)})
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    found = source.our_source()
    assert (found and found.url) == url


def test_scan_and_version_say_where_the_release_came_from(init, capsys):
    init({"app.py": CHAIN, "requirements.txt": "langchain==0.1.5"})
    main(["scan", "."])
    with pytest.raises(SystemExit), using_project("."):
        main(["--version"])
    assert capsys.readouterr().out.count("Written for langchain 0.1.5 (requirements.txt).\n") == 2


@pytest.mark.parametrize("old", ["langchain-compat[sql]>=0.1", "langchain-compat[sql] @ file:///mine"])
def test_a_given_source_replaces_our_bare_name_or_another_address(init, old):
    init({"app.py": CHAIN, "requirements.txt": old}, "--write")
    assert requirements() == [US.replace(" @", "[sql] @")]


def test_the_address_that_a_project_has_for_us_is_kept(init):
    init({"app.py": CHAIN}, "--write")
    assert (main(["init", "--offline", "--write"]), requirements()) == (0, [US])


def test_a_project_inside_is_named_and_not_mixed_in(init):
    code, said = init({".git/HEAD": "", "backend/app.py": CHAT, "backend/requirements.txt": "langchain==0.1.5"})
    assert (code, "name a project in it: backend" in said) == (2, True)
    code, said = init({"app.py": CHAIN}, "--write")
    assert (code, "backend: note" in said, requirements()) == (0, True, [US])


def test_no_release_is_guessed_while_a_file_cannot_be_read(init):
    code, said = init({"app.py": CHAIN, "Pipfile": '[packages\nlangchain = "==0.1.5"'}, "--write")
    assert (code, "Pipfile: skipped" in said, "release" in UserProject(".").settings) == (1, True, False)


@pytest.mark.parametrize(
    ("pin", "strict"), [("langchain==0.3.7", True), ("langchain>=0.0.200", False), ("rich", False)]
)
def test_a_project_is_as_strict_afterwards_as_before(init, pin, strict):
    init({"app.py": CHAIN, "requirements.txt": pin}, "--write")
    assert UserProject(".").is_strict is strict
