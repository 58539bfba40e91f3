"""Each generated program is either rewritten so that it sends and prints the same, or left as it was."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import old_kinds
import old_programs
import old_text_agents
import pytest
from processes import output_of, write

from langchain_compat._commands.cli.main import main
from langchain_compat._commands.report.diff import canonical
from langchain_compat._commands.report.requests import normalize_request
from langchain_compat.standin.server import StandIn

COUNT = int(os.environ.get("GENERATED_PROGRAMS", 15))
SCRIPTS = Path(old_programs.__file__).parents[1] / "scripts"


def sources(folder):
    return {path.name: path.read_text() for path in folder.glob("*.py")}


def migrated(folder, release):
    """Say whether all of a program was rewritten. If not, only its imports, prompts and model may have changed."""
    command = ["migrate", "--to", "lcel", "--write", "--release", release, str(folder)]
    command += ["--model", "gpt-3.5-turbo=gpt-4o"] * (folder.name == "renamed")
    before, code, after = sources(folder), main(command), sources(folder)
    if code:
        assert list(map(statements, after.values())) == list(map(statements, before.values()))
    main(command)
    assert sources(folder) == after
    return code == 0


def statements(text):
    lines = (
        line
        for it in ast.parse(text).body
        if not isinstance(it, ast.ImportFrom) and not re.match(r"\w+_(PROMPT|TEMPLATE) = ", ast.unparse(it))
        for line in ast.unparse(it).splitlines()
    )
    return [line for line in lines if "OpenAI(" not in line]


def run_all(release, folder):
    """Return, for each program, what it printed and what it sent."""
    python = output_of(f"import releases; print(releases.python_of({release!r}))", cwd=SCRIPTS)
    with StandIn([*old_programs.REPLIES, *old_kinds.REPLIES, *old_text_agents.REPLIES]) as server:
        command = [python, "-W", "ignore", old_programs.__file__, folder]
        done = subprocess.run(command, env=os.environ | server.environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    results = {name: (printed, []) for name, printed in json.loads(done.stdout).items()}
    for request in (exchange.request for exchange in server.exchanges):
        if request.method == "GET":
            sent = results[request.path.rpartition("/")[2]][1]
        else:
            sent.append(canonical(normalize_request(request)))
    return {name: (printed, sorted(sent)) for name, (printed, sent) in results.items()}


@pytest.mark.releases
@pytest.mark.parametrize(
    ("release", "first"), [("0.0.240", 1000), ("0.0.354", 1500), ("0.1.20", 2000), ("0.3.30", 3000)]
)
def test_a_rewrite_sends_and_prints_what_the_real_release_did(tmp_path, release, first):
    old, new = tmp_path / "old", tmp_path / "new"
    for seed in range(first, first + COUNT):
        write(old / str(seed), old_programs.program(seed, release))
    kinds = range(first, first + COUNT * len(old_kinds.MAKERS) // 15)
    for seed in kinds:
        write(old / f"kind{seed}", old_kinds.kind_program(seed, release))
    others = old_programs.other_programs(release) | old_kinds.fixed_programs(release)
    talkers = range(first, first + len(old_text_agents.kinds(release)) * max(1, COUNT // 15))
    others |= {f"text{seed}": old_text_agents.program(seed, release) for seed in talkers}
    for name, files in others.items():
        write(old / name, files)
    shutil.copytree(old, new)
    for folder in list(new.iterdir()):
        if not migrated(folder, release):
            shutil.rmtree(folder)
    before = run_all(release, old)
    after = run_all("1.x", new)
    printed, sent = before["renamed"]
    before["renamed"] = printed, [request.replace("gpt-3.5-turbo", "gpt-4o") for request in sent]
    working = [name for name in after if "FAILED" not in before[name][0]]
    (tmp_path / "results.json").write_text(json.dumps({"before": before, "after": after}, indent=1))
    assert others.keys() <= set(working)
    assert sum(name.isdigit() for name in working) >= COUNT * 0.6
    assert sum(name.startswith("kind") for name in working) >= len(kinds) * 0.6
    differing = [name for name in working if before[name] != after[name]]
    assert differing == [], f"see {tmp_path}"


@pytest.mark.releases
def test_for_todays_model_a_rewrite_sends_what_we_did(tmp_path):
    """No old release can be the measure here, since such a model refuses its requests."""
    write(tmp_path, {"app.py": old_kinds.header("0.1.20", version_1=True) + old_kinds.TODAY})
    options = ["--release", "0.1.20", "--model", "gpt-3.5-turbo=gpt-5.6-terra"]

    def run(*command):
        with StandIn(old_kinds.REPLIES) as server:
            printed = subprocess.check_output([*command, tmp_path / "app.py"], env=os.environ | server.environment())
        return printed, [canonical(normalize_request(it.request)) for it in server.exchanges]

    before = run(sys.executable, "-m", "langchain_compat", "run", *options)
    assert main(["migrate", "--to", "lcel", "--write", *options, str(tmp_path)]) == 0
    assert run(output_of("import releases; print(releases.python_of('1.x'))", cwd=SCRIPTS)) == before
    assert sum('"tool_choice"' in it for it in before[1]) == 4
    assert before[0].endswith(b"Answer: 2518731\n")


@pytest.mark.slow
def test_rewrites_are_whole_final_and_clean(tmp_path):
    for seed in range(12):
        write(tmp_path / str(seed), old_programs.program(seed, "0.1.20"))
    for seed in 0, 6, 9:
        write(tmp_path / f"agent{seed}", old_programs.agent_program(seed, "0.1.20"))
    for seed in range(0, len(old_kinds.MAKERS), 2):
        write(tmp_path / f"kind{seed}", old_kinds.kind_program(seed, "0.1.20"))
    rewritten = [folder for folder in sorted(tmp_path.iterdir()) if migrated(folder, "0.1.20")]
    assert len(rewritten) > 10
    # The generator itself imports asyncio, and assigns variables, that a program may not use.
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--select=E4,E7,F", "--output-format=concise", "-q"]
    found = subprocess.run([*command, *rewritten], capture_output=True, text=True)
    assert not found.stderr
    assert [
        line
        for line in found.stdout.splitlines()
        if "`asyncio`" not in line and "`parts.DOCS`" not in line and "`parts.plain`" not in line
    ] == []
