import json
import math
from pathlib import Path

import pytest

from langchain_compat._seam import BasePromptTemplate, PromptTemplate, default_prompt
from langchain_compat.prompts.ngram_overlap import NGramOverlapExampleSelector, ngram_overlap_score
from langchain_compat.prompts.pipeline import PipelinePromptTemplate
from langchain_compat_mapping.table import FOLDER


def test_every_default_is_built_on_the_core_in_use():
    shipped = json.loads(Path(FOLDER, "default_prompts.json").read_text())
    assert "MIT License" in shipped.pop("notice")
    built = {key: default_prompt(key) for key in shipped}
    assert isinstance(built["langchain.chains.conversation.prompt:PROMPT"], BasePromptTemplate)


async def test_a_pipeline_takes_partials():
    parts = [("name", PromptTemplate.from_template("{title} {surname}"))]
    prompt = PipelinePromptTemplate(final_prompt=PromptTemplate.from_template("Dear {name}"), pipeline_prompts=parts)
    doctor = prompt.partial(title="Dr")
    assert doctor.input_variables == ["surname"]
    assert doctor.format(surname="Wu") == (await doctor.ainvoke("Wu")).text == "Dear Dr Wu"


def test_the_overlap_score_is_smoothed_bleu():
    assert ngram_overlap_score(["a b c"], ["a b x y"]) == pytest.approx(math.exp(-1 / 3) * (1 / 30) ** (1 / 3))


def test_examples_are_ordered_by_overlap_and_cut_at_the_threshold():
    examples = [{"text": text} for text in ("See Spot run", "My dog barks", "Spot can run")]
    selector = NGramOverlapExampleSelector(
        examples=examples, example_prompt=PromptTemplate.from_template("{text}"), threshold=0
    )
    assert selector.select_examples({"text": "Spot can run fast"}) == [examples[2], examples[0]]
