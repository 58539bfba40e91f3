import zipfile

import pytest
from packaging.requirements import Requirement
from processes import write

from langchain_compat._commands.init import plan as planning
from langchain_compat._commands.init.plan import Plan, follow_migration
from langchain_compat._project.project import UserProject

# Each wheel, with what it requires.
INDEX = {
    "base-2.0": [],
    "base-1.0": [],
    "langchain_community-0.4.2": ["langchain-core>=1"],
    "langchain_core-1.0": [],
    "langchain_core-0.1.5": [],
    "web-1.0": ["base<2", "glue<2"],
    "web-2.0": ["base>=2", "glue>=2"],
    "glue-1.0": [],
    "glue-2.0": [],
    "plain-1.0": [],
    "plain-2.0": [],
    "old_library-1.0": ["langchain-core<0.2", "helper"],
    "helper-1.0": [],
}


@pytest.fixture
def index(tmp_path, monkeypatch):
    """Return the lines that point a requirements file at a folder of wheels, and at nothing else."""
    monkeypatch.setattr(planning, "our_requirements", lambda: [Requirement("base>=2")])
    (tmp_path / "wheels").mkdir()
    for stem, requirements in INDEX.items():
        name, version = stem.split("-")
        fields = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
        with zipfile.ZipFile(tmp_path / "wheels" / f"{stem}-py3-none-any.whl", "w") as wheel:
            wheel.writestr(
                f"{stem}.dist-info/METADATA", "\n".join([*fields, *(f"Requires-Dist: {it}" for it in requirements)])
            )
    return "--no-index\n--find-links wheels\n"


def resolved(folder, text):
    write(folder, {"requirements.txt": text})
    plan = Plan(UserProject(folder))
    plan.require([Requirement("langchain-community>=0.4")], resolve=True)
    plan.write()
    return plan


def test_only_the_pins_that_conflict_are_lifted(tmp_path, index):
    plan = resolved(tmp_path, f"{index}glue==1.0\nplain==1.0\nweb==1.0\nhelper==0.9\n")
    lines = (tmp_path / "requirements.txt").read_text().removeprefix(index).split()
    assert lines == ["glue>=1.0.0", "plain==1.0", "web>=1.0.0", "helper==0.9", "langchain-community>=0.4"]
    assert [finding.message.rpartition(" ")[2] for finding in plan.findings] == ["helper"]


def test_a_library_that_pins_an_old_langchain_is_installed_apart(tmp_path, index):
    resolved(tmp_path, f"{index}old-library==1.0\n")
    assert (tmp_path / "requirements.txt").read_text() == f"{index}helper\nlangchain-community>=0.4\n"
    assert (tmp_path / "no-deps.txt").read_text().splitlines()[1:] == ["old-library==1.0"]


def test_an_index_that_does_not_answer_is_a_note(tmp_path, monkeypatch):
    monkeypatch.setenv("UV_HTTP_RETRIES", "0")
    plan = resolved(tmp_path, "--index-url http://me:secret@127.0.0.1:9/simple\nweb==1.0\n")
    [finding] = plan.findings
    assert finding.message == "the other pins were not checked: uv could not ask the index"


def test_the_release_outlives_the_pins_that_a_migration_removes(tmp_path):
    write(tmp_path, {"requirements.txt": "langchain==0.0.354\nopenai==0.28.1\npydantic<2\n"})
    before = UserProject(tmp_path).release.versions
    follow_migration(UserProject(tmp_path), ["langchain>=1", "openai>=1.109"], needs_us=True).write()
    assert "0.0.354" not in (tmp_path / "requirements.txt").read_text()
    assert UserProject(tmp_path).release.versions == before


def test_a_migration_that_leaves_nothing_for_us_removes_us(tmp_path):
    write(tmp_path, {"requirements.txt": "langchain-compat @ file:///compat\nrich\n"})
    follow_migration(UserProject(tmp_path), ["langchain>=1"], needs_us=False).write()
    assert (tmp_path / "requirements.txt").read_text() == "langchain>=1\nrich\n"


def test_nothing_is_written_if_a_file_changed_meanwhile(tmp_path):
    write(tmp_path, {"requirements.txt": "langchain==0.1.5\n"})
    plan = follow_migration(UserProject(tmp_path), [], needs_us=True)
    write(tmp_path, {"requirements.txt": "langchain==0.1.5\nrich\n"})
    with pytest.raises(OSError, match="changed meanwhile"):
        plan.write()
    assert [path.name for path in tmp_path.iterdir()] == ["requirements.txt"]


@pytest.mark.parametrize(("needed", "core"), [("langchain-community>=0.4", "own"), ("langchain-openai>=1", None)])
def test_our_core_is_given_up_only_for_a_package_that_needs_the_real_one(tmp_path, needed, core):
    write(tmp_path, {"requirements.txt": "", "langchain-compat.toml": 'core = "own"\n'})
    follow_migration(UserProject(tmp_path), [needed], needs_us=True).write()
    assert UserProject(tmp_path).settings.get("core") == core


@pytest.mark.parametrize(("needed", "strict"), [([], True), (["langchain>=1"], False)])
def test_code_that_was_rewritten_for_today_is_not_held_to_the_old_release(tmp_path, needed, strict):
    write(tmp_path, {"requirements.txt": "langchain==0.3.7\n"})
    follow_migration(UserProject(tmp_path), needed, needs_us=True).write()
    assert UserProject(tmp_path).is_strict is strict
