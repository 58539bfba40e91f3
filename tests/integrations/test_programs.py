"""Today's integrations, on either core, give and send what they did on real old releases."""

import json
import os
import subprocess
import sys
import textwrap
from functools import cache
from pathlib import Path

import pytest

HERE = Path(__file__).parent
RECORDED = json.loads((HERE / "recorded.json").read_text())
PARTNERS = "anthropic chroma experimental ollama pinecone qdrant"
LARGE = {"bedrock": "langchain-aws", "litellm": "langchain-litellm"}
OTHERS = """langchain-community beautifulsoup4 faiss-cpu google-search-results huggingface-hub openai pandas
    pymupdf pypdf rank-bm25 tabulate wikipedia"""


@pytest.fixture(scope="module")
def run(tmp_path_factory, wheel):
    """Return a function that runs Python under the hook. A patch that no longer fits is an error."""
    folder, uv = tmp_path_factory.mktemp("integrations"), [sys.executable, "-m", "uv", "-q"]
    python = folder / "venv/bin/python"
    subprocess.run([*uv, "venv", "-p", sys.executable, folder / "venv"], check=True)

    def install(*packages):
        subprocess.run([*uv, "pip", "install", "-p", python, *packages], check=True)

    @cache
    def run(core, release, *arguments):
        command = [python, "-W", "error:langchain-compat cannot patch", "-m", "langchain_compat", "run", *arguments]
        variables = {"LANGCHAIN_COMPAT_CORE": core, "LANGCHAIN_COMPAT_RELEASE": release, "PYTHONDONTWRITEBYTECODE": ""}
        done = subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout.splitlines()[-1])

    install(wheel, *(f"langchain-{name}" for name in PARTNERS.split()), *OTHERS.split())
    run.install = install
    return run


@pytest.mark.releases
@pytest.mark.parametrize("core", ["own", "host"])
@pytest.mark.parametrize(
    ("release", "name"), [(it, name) for it in RECORDED for name in RECORDED[it] if name not in LARGE]
)
def test_a_program_gives_and_sends_what_it_did_on_its_release(run, core, release, name):
    names = (name for name in RECORDED[release] if name not in LARGE)
    assert run(core, release, HERE / "programs.py", *names)[name] == RECORDED[release][name]


@pytest.mark.live
@pytest.mark.parametrize("core", ["own", "host"])
@pytest.mark.parametrize("name", LARGE)
def test_so_does_one_whose_package_is_too_large_for_every_run(run, core, name):
    run.install(LARGE[name])
    assert run(core, "0.1.20", HERE / "programs.py", name)[name] == RECORDED["0.1.20"][name]


def script(folder, source):
    header = f"import json, sys\nsys.path.insert(0, {str(HERE)!r})\nimport programs\n"
    (folder / "script.py").write_text(header + textwrap.dedent(source))
    return folder / "script.py"


@pytest.mark.releases
def test_partner_packages_do_the_same_where_community_is_absent(run, tmp_path):
    source = """
        from langchain_compat._seam import mode
        usable = mode.is_usable
        mode.is_usable = lambda package: package != "langchain_community" and usable(package)
        from langchain.llms import Ollama
        from langchain.vectorstores import Chroma
        owners = [Ollama.__bases__[-1].__module__, Chroma.__module__]
        print(json.dumps([owners, programs.result_of("ollama"), programs.result_of("chroma")]))
    """
    owners = ["langchain_ollama.llms", "langchain_chroma.vectorstores"]
    expected = [owners, RECORDED["0.1.20"]["ollama"], RECORDED["0.0.240"]["chroma"]]
    assert run("own", "0.1.20", script(tmp_path, source)) == expected


@pytest.mark.releases
def test_chroma_takes_the_settings_of_0_3_and_refuses_a_folder_that_it_saved(run, tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/chroma-embeddings.parquet").write_bytes(b"PAR1")
    source = f"""
        import os
        from chromadb.config import Settings
        from langchain.vectorstores import Chroma
        os.chdir({str(tmp_path)!r})
        settings = Settings(chroma_db_impl="duckdb+parquet", persist_directory="new", anonymized_telemetry=False)
        store = Chroma.from_texts(["tea"], programs.lengths(), client_settings=settings)
        try:
            Chroma(persist_directory="old")
        except ValueError as error:
            print(json.dumps([programs.texts(store.similarity_search("cup", k=1)), "chroma-migrate" in str(error)]))
    """
    assert run("own", "0.0.240", script(tmp_path, source)) == [["tea"], True]
    assert (tmp_path / "new/chroma.sqlite3").exists()
    assert os.listdir(tmp_path / "old") == ["chroma-embeddings.parquet"]


@pytest.mark.releases
def test_old_pinecone_functions_and_a_successor_to_claude(run, tmp_path):
    source = """
        import os
        os.environ["LANGCHAIN_COMPAT_MODELS"] = "gpt-next,claude-2=claude-next"
        import pinecone
        from langchain.chat_models import ChatAnthropic
        from langchain.vectorstores import Pinecone
        pinecone.init(api_key="given", host=programs.ADDRESS, environment="here")
        pinecone.create_index("notes", 2, timeout=-1, metric="euclidean", pod_type="s1.x1")
        Pinecone.from_texts(["tea"], programs.lengths(), index_name="notes")
        Pinecone.from_existing_index("notes", programs.lengths()).similarity_search("cup")
        ChatAnthropic().predict("Hello")
        print(json.dumps(programs.sent))
    """
    created, added, searched, asked = run("own", "0.0.240", script(tmp_path, source))
    assert (created["metric"], created["spec"]["pod"]["environment"]) == ("euclidean", "here")
    assert [(each["path"], each["Api-Key"]) for each in (added, searched)] == [
        ("/vectors/upsert", "given"),
        ("/query", "given"),
    ]
    assert (asked["model"], asked["max_tokens"]) == ("claude-next", 256)
