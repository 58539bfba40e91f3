import json
from types import SimpleNamespace

import pytest

from langchain_compat import hub


def saved(template):
    kwargs = {"template": template, "input_variables": ["topic"]}
    return {
        "lc": 1,
        "type": "constructor",
        "id": ["langchain", "prompts", "prompt", "PromptTemplate"],
        "kwargs": kwargs,
    }


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(hub, "require", lambda *_: pytest.fail("LangSmith was asked"))
    monkeypatch.setenv("LANGCHAIN_COMPAT_HUB_DIR", str(tmp_path))
    (tmp_path / "ann").mkdir()
    return tmp_path / "ann"


def langsmith_with(monkeypatch, manifest):
    def pull_prompt_commit(reference, *, include_model, dangerously_pull_public_prompt=False):
        assert dangerously_pull_public_prompt
        return SimpleNamespace(manifest=manifest, owner="ann", repo="joke", commit_hash="c0")

    client = SimpleNamespace(pull_prompt_commit=pull_prompt_commit)
    monkeypatch.setattr(hub, "require", lambda *_: SimpleNamespace(Client=lambda *_, **__: client))


def test_the_folder_comes_first_and_keeps_commits_apart(folder):
    (folder / "joke.json").write_text(json.dumps(saved("New {topic}")))
    (folder / "joke@a1.yaml").write_text("_type: prompt\ntemplate: Old {topic}\ninput_variables: [topic]")
    texts = [hub.pull(name).format(topic="x") for name in ("ann/joke", "ann/joke:latest", "ann/joke:a1")]
    assert texts == ["New x", "New x", "Old x"]


def test_langsmith_comes_second(monkeypatch):
    langsmith_with(monkeypatch, saved("Remote {topic}"))
    prompt = hub.pull("ann/joke")
    assert (prompt.format(topic="x"), prompt.metadata["lc_hub_commit_hash"]) == ("Remote x", "c0")


def test_a_pulled_model_is_built_only_on_request(monkeypatch):
    manifest = saved("{topic}")
    manifest["kwargs"]["metadata"] = {
        "m": {"lc": 1, "type": "constructor", "id": ["langchain", "llms", "openai", "OpenAI"]}
    }
    langsmith_with(monkeypatch, manifest)
    with pytest.raises(ValueError, match="include_model=True"):
        hub.pull("ann/joke")


def test_with_neither_the_error_names_both_ways(monkeypatch):
    def absent(*_):
        raise hub.MissingPackageError

    monkeypatch.setattr(hub, "require", absent)
    monkeypatch.delenv("LANGCHAIN_COMPAT_HUB_DIR")
    with pytest.raises(ImportError, match=r"ann/joke\.json.*LANGCHAIN_COMPAT_HUB_DIR.*pip install langsmith"):
        hub.pull("ann/joke")


@pytest.mark.parametrize("name", ["../joke", "/joke", "ann/../joke", "ann/joke:../x", ""])
def test_a_name_cannot_leave_the_folder(name):
    with pytest.raises(ValueError, match="is not a hub prompt"):
        hub.pull(name)


def test_a_broken_file_is_named(folder):
    (folder / "joke.json").write_text("{")
    with pytest.raises(ValueError, match=r"joke\.json is not valid JSON"):
        hub.pull("ann/joke")
