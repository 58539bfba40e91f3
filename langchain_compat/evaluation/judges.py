"""A model as the judge: a mark from 1 to 10 for one answer, or the better of two."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, ClassVar

from pydantic import ConfigDict, Field
from typing_extensions import Self

from langchain_compat._seam import (
    ASYNC,
    IO,
    SYNC,
    BaseOutputParser,
    CompatModel,
    default_prompt,
    default_text,
    run_sync,
)
from langchain_compat.chains.base import Values
from langchain_compat.chains.llm import LLMChain
from langchain_compat.evaluation.criteria import resolve_criteria
from langchain_compat.evaluation.schema import GradingChain, PairwiseStringEvaluator, graded, with_variables
from langchain_compat.protocols import AnyModel, AnyParser, AnyPrompt

_USUAL_CRITERIA = ("helpfulness", "relevance", "correctness", "depth")


def resolve_pairwise_criteria(criteria: Any) -> dict[str, str]:
    """Return each criterion's question by its name. A name that is not built in has no question."""
    criteria = _USUAL_CRITERIA if criteria is None else criteria
    if isinstance(criteria, (list, tuple)):
        return {name: question for one in criteria for name, question in resolve_pairwise_criteria(one).items()}
    if isinstance(criteria, str):
        name = getattr(criteria, "value", criteria)
        return {name: default_prompt("langchain.evaluation.comparison.eval_chain:_SUPPORTED_CRITERIA").get(name, "")}
    return resolve_criteria(criteria)


def _listing(questions: Mapping[str, str], labeled: bool) -> str:
    lines = (f"{name}: {question}" if question or labeled else name for name, question in questions.items())
    return default_text("langchain.evaluation.comparison.prompt:CRITERIA_INSTRUCTIONS") + "\n".join(lines)


def _template(prompt: AnyPrompt | None, key: str, variables: tuple[str, ...]) -> Any:
    if prompt is None:
        default = default_prompt(key)
        prompt = default if "reference" in variables else default.partial(reference="")
    return with_variables(prompt, *variables, "criteria")


def _bracketed(text: str, allowed: Any, described: str) -> str:
    found = re.search(r"\[\[(.*?)\]\]", text)
    if found is None or found[1] not in allowed:
        raise ValueError(
            f"Invalid output: {text}. Output must contain a double bracketed string with the verdict {described}."
        )
    return found[1]


class ScoreStringResultOutputParser(BaseOutputParser[Values], CompatModel):
    def parse(self, text: str) -> Values:
        return {"reasoning": text, "score": int(_bracketed(text, map(str, range(1, 11)), "between 1 and 10"))}


class PairwiseStringResultOutputParser(BaseOutputParser[Values], CompatModel):
    def parse(self, text: str) -> Values:
        scores = {"A": 1, "B": 0, "C": 0.5}
        verdict = _bracketed(text, scores, "'A', 'B', or 'C'")
        return {"reasoning": text, "value": None if verdict == "C" else verdict, "score": scores[verdict]}


class ScoreStringEvalChain(GradingChain):
    criterion_name: str
    normalize_by: float | None = None
    output_key: str = "results"
    output_parser: AnyParser = Field(default_factory=ScoreStringResultOutputParser)

    _prompt_key: ClassVar[str] = "langchain.evaluation.scoring.prompt:SCORING_TEMPLATE"
    _variables: ClassVar[tuple[str, ...]] = ("prediction", "input")

    @classmethod
    def from_llm(cls, llm: AnyModel, *, prompt: AnyPrompt | None = None, criteria: Any = None, **kwargs: Any) -> Self:
        questions = resolve_pairwise_criteria(criteria)
        listing = _listing(questions, "reference" in cls._variables).strip() + "\n"
        template = _template(prompt, cls._prompt_key, cls._variables).partial(criteria=listing)
        return cls(llm=llm, prompt=template, criterion_name="-".join(questions), **kwargs)

    @property
    def evaluation_name(self) -> str:
        return f"score_string:{self.criterion_name}"

    @property
    def requires_reference(self) -> bool:
        return "reference" in self._variables

    def _case(self, prediction: Any, reference: Any, input: Any) -> Values:
        return dict(zip(self._variables, (prediction, input, reference), strict=False))

    def _verdict(self, reply: Any) -> Values:
        return {**reply, "score": reply["score"] / self.normalize_by} if self.normalize_by else dict(reply)


class LabeledScoreStringEvalChain(ScoreStringEvalChain):
    _prompt_key = "langchain.evaluation.scoring.prompt:SCORING_TEMPLATE_WITH_REFERENCE"
    _variables = ("prediction", "input", "reference")


class PairwiseStringEvalChain(LLMChain, PairwiseStringEvaluator):
    """Scores 1 if `prediction` is the better answer, 0 if `prediction_b` is, and 0.5 for a tie."""

    model_config = ConfigDict(extra="ignore")

    output_key: str = "results"
    output_parser: AnyParser = Field(default_factory=PairwiseStringResultOutputParser)

    _prompt_key: ClassVar[str] = "langchain.evaluation.comparison.prompt:COMPARISON_TEMPLATE"
    _variables: ClassVar[tuple[str, ...]] = ("prediction", "prediction_b", "input")

    @classmethod
    def from_llm(cls, llm: AnyModel, *, prompt: AnyPrompt | None = None, criteria: Any = None, **kwargs: Any) -> Self:
        listing = _listing(resolve_pairwise_criteria(criteria), "reference" in cls._variables)
        template = _template(prompt, cls._prompt_key, cls._variables).partial(criteria=listing)
        return cls(llm=llm, prompt=template, **kwargs)

    @classmethod
    def is_lc_serializable(cls) -> bool:
        return False

    @property
    def requires_input(self) -> bool:
        return True

    @property
    def requires_reference(self) -> bool:
        return "reference" in self._variables

    def _evaluate_string_pairs(self, **given: Any) -> Values:
        return run_sync(self._compare(SYNC, given))

    async def _aevaluate_string_pairs(self, **given: Any) -> Values:
        return await self._compare(ASYNC, given)

    async def _compare(self, io: IO, given: Values) -> Values:
        return await graded(io, self, {name: given.get(name) for name in self._variables}, given, dict)


class LabeledPairwiseStringEvalChain(PairwiseStringEvalChain):
    _prompt_key = "langchain.evaluation.comparison.prompt:COMPARISON_TEMPLATE_WITH_REFERENCE"
    _variables = ("prediction", "prediction_b", "input", "reference")
