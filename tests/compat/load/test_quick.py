import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from langchain_compat._seam import ChatPromptTemplate, MessagesPlaceholder, PromptTemplate, describe_as_lc
from langchain_compat.load.dump import dumps
from langchain_compat.load.load import load, loads
from langchain_compat.load.quick import quick_dumps, quick_loads

WORDS = st.text(st.characters(exclude_characters="{}"), max_size=5)
TEMPLATES = st.lists(WORDS | st.sampled_from(["{a}", "{b}", "{{", "}}"]), max_size=4).map(" ".join)
ENTRIES = st.tuples(st.sampled_from(["system", "human", "ai"]), TEMPLATES) | st.just("past").map(MessagesPlaceholder)
PROMPTS = TEMPLATES.map(PromptTemplate.from_template) | st.lists(ENTRIES, min_size=1, max_size=3).map(
    ChatPromptTemplate.from_messages
)


@pytest.mark.own_core
@given(PROMPTS)
def test_the_short_way_gives_what_the_general_walk_gives(prompt):
    text = quick_dumps(prompt)
    assert text == json.dumps(describe_as_lc(prompt))
    assert quick_loads(text) == load(json.loads(text)) == prompt


@given(PROMPTS, st.sampled_from([{}, {"tags": ["t"]}, {"name": "n"}, {"partial_variables": {"z": "1"}}]))
def test_a_prompt_that_holds_more_loses_nothing(prompt, more):
    prompt = prompt.model_copy(update=more)
    assert loads(dumps(prompt)) == prompt


def test_the_short_way_refuses_the_templates_that_the_general_walk_refuses():
    text = dumps(PromptTemplate.from_template("{a}")).replace("{a}", "{a.__class__}")
    with pytest.raises(ValueError, match="attribute"):
        loads(text)
