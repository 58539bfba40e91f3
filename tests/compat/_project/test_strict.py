"""What a release refused or ignored is refused or ignored only where the code is known to have run on it."""

import pytest
from processes import python, write

from langchain_compat._project.project import UserProject

RANGE = {"requirements.txt": "langchain>=0.0.200"}


@pytest.mark.parametrize(
    ("files", "variables", "strict"),
    [
        ({"requirements.txt": "langchain==0.3.7"}, {}, True),
        ({"requirements.txt": "langchain\nlangchain-core==0.3.15"}, {}, True),
        ({**RANGE, "uv.lock": '[[package]]\nname = "langchain"\nversion = "0.3.7"'}, {}, True),
        ({"langchain-compat.toml": 'release = "0.3.7"'}, {}, True),
        ({**RANGE, "langchain-compat.toml": "strict = true"}, {}, True),
        (RANGE, {"RELEASE": "0.3.7"}, True),
        (RANGE, {}, False),
        (RANGE, {"RELEASE": "0.3"}, False),
        ({"requirements.txt": "langchain"}, {}, False),
        ({"requirements.txt": "langchain==0.3.7"}, {"STRICT": "0"}, False),
        ({"requirements.txt": "langchain-compat", "langchain-compat.toml": 'release = "0.3.30"'}, {}, False),
    ],
)
def test_a_project_is_strict_if_its_release_is_no_guess(tmp_path, monkeypatch, files, variables, strict):
    write(tmp_path, files)
    for name, value in variables.items():
        monkeypatch.setenv(f"LANGCHAIN_COMPAT_{name}", value)
    assert UserProject(tmp_path).is_strict is strict


PARSER = """
    from langchain.schema import BaseOutputParser
    from pydantic.v1 import validator

    class Parser(BaseOutputParser):
        word: str

        @validator("word")
        def loud(cls, word):
            return word.upper()

        def parse(self, text):
            return self.word
"""
APP = """
    import library, own

    print(own.Parser(word="a").word, library.Parser(word="a").word)
"""


@pytest.mark.parametrize(
    ("pins", "words"),
    [("langchain==0.3.30", "a A"), ("langchain>=0.0.200", "A A"), ("langchain==0.3.30\npydantic<2", "A A")],
)
def test_only_the_projects_own_classes_lose_the_habits_of_pydantic_1(tmp_path, pins, words):
    write(tmp_path, {"requirements.txt": pins, "app.py": APP, "own.py": PARSER, "site-packages/library.py": PARSER})
    done = python("-m", "langchain_compat", "run", "app.py", cwd=tmp_path, PYTHONPATH=tmp_path / "site-packages")
    assert done.stdout.strip() == words, done.stderr


LIBRARY = """
    from langchain_core.messages import AIMessageChunk

    def gathered():
        blocks = [[{"type": "text", "text": text, "index": 0}] for text in "ab"]
        first, second = (AIMessageChunk(block, response_metadata={"model_provider": "x"}) for block in blocks)
        return len((first + second).content), first.text == "a"
"""


@pytest.mark.parametrize("release", ["0.1.20", "0.3.30"])
def test_a_library_keeps_todays_messages(tmp_path, release):
    files = {"app.py": "import library\nprint(*library.gathered())", "site-packages/library.py": LIBRARY}
    write(tmp_path, {"requirements.txt": f"langchain=={release}", **files})
    done = python("-m", "langchain_compat", "run", "app.py", cwd=tmp_path, PYTHONPATH=tmp_path / "site-packages")
    assert done.stdout.strip() == "1 True", done.stderr
