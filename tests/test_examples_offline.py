"""The examples that need no service run on the stand-in model."""

from pathlib import Path

import pytest
from processes import python

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("chatbot/chatbot.py", "You: Hello\nBot: This is stand-in reply"),
        ("agent/agent.py", "stand-in reply"),
        ("questions/ask.py", "From: A ticket costs four euros."),
    ],
)
def test_an_example_runs_offline(script, expected):
    done = python("-m", "langchain_compat", "run", "--offline", EXAMPLES / script, stdin="Hello\n")
    assert done.returncode == 0, done.stderr
    assert expected in done.stdout
