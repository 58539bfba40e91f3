"""The untouched examples, on a real model and real integrations. The model's wording is not asserted."""

import re

import pytest

pytestmark = pytest.mark.live


def answers(output):
    return [answer.strip() for answer in re.findall(r"^Bot: (.*?)(?=^You: |^Page \d|\Z)", output, re.M | re.S)]


@pytest.mark.parametrize("core", ["host", "own"])
@pytest.mark.parametrize("arguments", [[], ["--stream"]], ids=["whole", "streamed"])
def test_the_chatbot_talks_to_a_real_model(run_example, core, arguments):
    questions = "Hello, I am Ada.\nWhat is the capital of France?\n"
    output = run_example("chatbot/chatbot.py", *arguments, stdin=questions, LANGCHAIN_COMPAT_CORE=core)
    # With --stream the chatbot prints no answer itself: all of this text came through on_llm_new_token.
    assert [len(answer.split()) > 1 for answer in answers(output)] == [True, True]


def test_the_pdf_app_indexes_saves_loads_and_answers(run_example, tmp_path):
    first = run_example("pdf_chat/pdf_chat.py", stdin="How much is a ticket?\nMay I bring my dog?\n")
    assert first.startswith("Indexed 3 pages in 6 chunks.\nYou: How much is a ticket?\n")
    assert re.findall(r"^Page .*", first, re.M)[0].startswith("Page 2: A ticket costs twelve euros")
    assert [bool(answer) for answer in answers(first)] == [True, True]
    assert first.endswith("Remembered 4 messages.\n")
    assert sorted(path.name for path in (tmp_path / "faiss_index").iterdir()) == ["index.faiss", "index.pkl"]

    second = run_example("pdf_chat/pdf_chat.py", stdin="Are pets allowed?\n")
    assert second.startswith("You: Are pets allowed?\n")
    assert "\nPage 3: Dogs are welcome" in second
