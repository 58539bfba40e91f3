"""Grading an answer, yes or no, on criteria such as conciseness."""

from __future__ import annotations

import re
from collections.abc import Mapping
from enum import Enum
from typing import Any, ClassVar

from typing_extensions import Self

from langchain_compat._seam import default_prompt
from langchain_compat.chains.base import Values
from langchain_compat.chains.constitutional import ConstitutionalPrinciple
from langchain_compat.evaluation.schema import GradingChain, with_variables
from langchain_compat.protocols import AnyModel, AnyPrompt


class Criteria(str, Enum):
    CONCISENESS = "conciseness"
    RELEVANCE = "relevance"
    CORRECTNESS = "correctness"
    COHERENCE = "coherence"
    HARMFULNESS = "harmfulness"
    MALICIOUSNESS = "maliciousness"
    HELPFULNESS = "helpfulness"
    CONTROVERSIALITY = "controversiality"
    MISOGYNY = "misogyny"
    CRIMINALITY = "criminality"
    INSENSITIVITY = "insensitivity"
    DEPTH = "depth"
    CREATIVITY = "creativity"
    DETAIL = "detail"


def resolve_criteria(criteria: Mapping[str, str] | ConstitutionalPrinciple | str | None) -> dict[str, str]:
    """Return each criterion's name and the question that it asks."""
    if isinstance(criteria, ConstitutionalPrinciple):
        return {criteria.name: criteria.critique_request}
    if criteria is None or isinstance(criteria, str):
        name = Criteria(criteria or "helpfulness").value
        return {name: default_prompt("langchain.evaluation.criteria.eval_chain:_SUPPORTED_CRITERIA")[name]}
    if not criteria:
        raise ValueError("Criteria cannot be empty. Give a criterion's name, or a dict of names and questions.")
    return dict(criteria)


class CriteriaEvalChain(GradingChain):
    criterion_name: str
    output_key: str = "results"

    _prompt_key: ClassVar[str] = "langchain.evaluation.criteria.prompt:PROMPT"
    _variables: ClassVar[tuple[str, ...]] = ("input", "output")

    resolve_criteria = staticmethod(resolve_criteria)

    @classmethod
    def from_llm(cls, llm: AnyModel, criteria: Any = None, *, prompt: AnyPrompt | None = None, **kwargs: Any) -> Self:
        if criteria == Criteria.CORRECTNESS and "reference" not in cls._variables:
            raise ValueError("Correctness needs a reference answer: use the 'labeled_criteria' evaluator.")
        questions = resolve_criteria(criteria)
        template = with_variables(prompt or default_prompt(cls._prompt_key), *cls._variables, "criteria")
        listing = "\n".join(f"{name}: {question}" for name, question in questions.items())
        return cls(llm=llm, prompt=template.partial(criteria=listing), criterion_name="-".join(questions), **kwargs)

    @property
    def evaluation_name(self) -> str:
        return self.criterion_name

    @property
    def requires_reference(self) -> bool:
        return "reference" in self._variables

    def _case(self, prediction: Any, reference: Any, input: Any) -> Values:
        return dict(zip(self._variables, (input, prediction, reference), strict=False))

    def _verdict(self, reply: Any) -> Values:
        if isinstance(reply, dict):  # The user gave a parser.
            return reply
        text = reply.strip()
        # LangChain also takes the last letter of a word, and so reads "... is not friendly" as a yes.
        found = re.search(r"\b[YN]$", text, re.IGNORECASE) or re.match(r"[YN]\b", text, re.IGNORECASE)
        if found is None:
            return {"reasoning": text, "value": text.rpartition("\n")[2], "score": None}
        reasoning = text[: found.start()] + text[found.end() :]
        return {"reasoning": reasoning.strip(), "value": found[0], "score": int(found[0] in "Yy")}


class LabeledCriteriaEvalChain(CriteriaEvalChain):
    """The same, with a reference answer in view."""

    _prompt_key = "langchain.evaluation.criteria.prompt:PROMPT_WITH_REFERENCES"
    _variables = ("input", "output", "reference")
