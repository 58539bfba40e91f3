"""Grading answers against a reference or a context, and making up questions to ask."""

from __future__ import annotations

import re
import string
from collections.abc import Sequence
from typing import Any, ClassVar

from pydantic import Field
from typing_extensions import Self

from langchain_compat._seam import Callbacks, default_prompt, written_before
from langchain_compat.chains.base import Values
from langchain_compat.chains.llm import LLMChain
from langchain_compat.evaluation.schema import GradingChain, with_variables
from langchain_compat.output_parsers.regex import RegexParser
from langchain_compat.protocols import AnyModel, AnyParser, AnyPrompt

_SCORES = {"CORRECT": 1, "INCORRECT": 0}


class _QAGrader(GradingChain):
    _prompt_key: ClassVar[str]
    _reference: ClassVar[str]

    @classmethod
    def from_llm(cls, llm: AnyModel, prompt: AnyPrompt | None = None, **kwargs: Any) -> Self:
        prompt = with_variables(prompt or default_prompt(cls._prompt_key), "query", cls._reference, "result")
        return cls(llm=llm, prompt=prompt, **kwargs)

    @property
    def requires_reference(self) -> bool:
        return True

    def _case(self, prediction: Any, reference: Any, input: Any) -> Values:
        return {"query": input, self._reference: reference, "result": prediction}

    def _verdict(self, reply: Any) -> Values:
        if written_before("whole_reply_as_reasoning"):
            reasoning, _, verdict = reply.strip().rpartition("\n")
            grade = re.search("(?:IN)?CORRECT", verdict.upper())
            return {"reasoning": reasoning.strip() or None, "value": verdict, "score": grade and _SCORES[grade[0]]}
        words = reply.split()
        grades = [*re.findall(r"grade:\s*(correct|incorrect)", reply, re.IGNORECASE), *words[:1], *words[-1:]]
        value = next((word for grade in grades if (word := grade.strip(string.punctuation).upper()) in _SCORES), None)
        return {"reasoning": reply.strip(), "value": value, "score": value and _SCORES[value]}

    def _grade_all(
        self,
        examples: Sequence[Values],
        predictions: Sequence[Values],
        keys: tuple[str, str, str],
        callbacks: Callbacks,
    ) -> list[Values]:
        if len(predictions) < len(examples):
            raise ValueError(f"There are {len(examples)} examples, but only {len(predictions)} predictions.")
        question, reference, prediction = keys
        pairs = zip(examples, predictions, strict=False)
        return self.apply([self._case(got[prediction], one[reference], one[question]) for one, got in pairs], callbacks)


class QAEvalChain(_QAGrader):
    """Grades a prediction against the right answer."""

    output_key: str = "results"

    _prompt_key = "langchain.evaluation.qa.eval_prompt:PROMPT"
    _reference = "answer"

    @property
    def evaluation_name(self) -> str:
        return "correctness"

    def evaluate(
        self,
        examples: Sequence[Values],
        predictions: Sequence[Values],
        question_key: str = "query",
        answer_key: str = "answer",
        prediction_key: str = "result",
        *,
        callbacks: Callbacks = None,
    ) -> list[Values]:
        return self._grade_all(examples, predictions, (question_key, answer_key, prediction_key), callbacks)


class ContextQAEvalChain(_QAGrader):
    """Grades a prediction against a passage that holds the answer."""

    _prompt_key = "langchain.evaluation.qa.eval_prompt:CONTEXT_PROMPT"
    _reference = "context"

    @property
    def evaluation_name(self) -> str:
        return "Contextual Accuracy"

    def evaluate(
        self,
        examples: Sequence[Values],
        predictions: Sequence[Values],
        question_key: str = "query",
        context_key: str = "context",
        prediction_key: str = "result",
        *,
        callbacks: Callbacks = None,
    ) -> list[Values]:
        return self._grade_all(examples, predictions, (question_key, context_key, prediction_key), callbacks)


class CotQAEvalChain(ContextQAEvalChain):
    """The same, with the model reasoning before it grades."""

    _prompt_key = "langchain.evaluation.qa.eval_prompt:COT_PROMPT"

    @property
    def evaluation_name(self) -> str:
        return "COT Contextual Accuracy"


class QAGenerateChain(LLMChain):
    """Makes up a question and its answer from a `doc`."""

    output_parser: AnyParser = Field(
        default_factory=lambda: RegexParser(regex=r"QUESTION: (.*?)\n+ANSWER: (.*)", output_keys=["query", "answer"])
    )
    output_key: str = "qa_pairs"

    @classmethod
    def is_lc_serializable(cls) -> bool:
        return False

    @classmethod
    def from_llm(cls, llm: AnyModel, **kwargs: Any) -> Self:
        return cls(llm=llm, prompt=default_prompt("langchain.evaluation.qa.generate_prompt:PROMPT"), **kwargs)
