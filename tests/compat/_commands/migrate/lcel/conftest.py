import textwrap
from pathlib import Path

import pytest
from processes import write

from langchain_compat._commands.cli.main import main


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def migrate(capsys, request):
    """Migrate a program after the test module's `IMPORTS`, and see that a second pass changes nothing.

    Return what follows its prompt.
    """

    def run(source, *options, code=0, **others):
        whole = request.module.IMPORTS + textwrap.dedent(source)
        write(Path(), {"app.py": whole, **{f"{name}.py": it for name, it in others.items()}})
        exit_code = main(["migrate", "--to", "lcel", "--write", *(options or ["."])])
        run.said, run.whole = capsys.readouterr().out, Path("app.py").read_text()
        assert exit_code == code, run.said
        main(["migrate", "--to", "lcel", *(options or ["."])])
        assert "Nothing to rewrite" in capsys.readouterr().out
        return run.whole.partition('{thing}.")\n')[2]

    return run
