"""Evaluators that need no model."""

from __future__ import annotations

import json
import re
import string
from collections.abc import Callable
from operator import eq
from typing import Any

from langchain_compat._seam import parse_json_markdown
from langchain_compat.chains.base import Values
from langchain_compat.evaluation.schema import StringEvaluator


class _Matcher(StringEvaluator):
    @property
    def requires_reference(self) -> bool:
        return True


class ExactMatchStringEvaluator(_Matcher):
    def __init__(
        self, *, ignore_case: bool = False, ignore_punctuation: bool = False, ignore_numbers: bool = False, **_: Any
    ) -> None:
        self.ignore_case, self.ignore_punctuation, self.ignore_numbers = ignore_case, ignore_punctuation, ignore_numbers

    @property
    def evaluation_name(self) -> str:
        return "exact_match"

    def _evaluate_strings(self, *, prediction: Any, reference: Any = None, input: Any = None, **kwargs: Any) -> Values:
        dropped = str.maketrans(
            "", "", string.punctuation * self.ignore_punctuation + string.digits * self.ignore_numbers
        )
        got, wanted = (
            (text.lower() if self.ignore_case else text).translate(dropped) for text in (prediction, reference)
        )
        return {"score": int(got == wanted)}


class RegexMatchStringEvaluator(_Matcher):
    """The reference is a pattern that the prediction must begin with."""

    def __init__(self, *, flags: int = 0, **_: Any) -> None:
        self.flags = flags

    @property
    def evaluation_name(self) -> str:
        return "regex_match"

    def _evaluate_strings(self, *, prediction: Any, reference: Any = None, input: Any = None, **kwargs: Any) -> Values:
        return {"score": int(re.match(reference, prediction, self.flags) is not None)}


class JsonValidityEvaluator(StringEvaluator):
    def __init__(self, **_: Any) -> None:
        pass

    @property
    def evaluation_name(self) -> str:
        return "json_validity"

    def _evaluate_strings(self, *, prediction: Any, reference: Any = None, input: Any = None, **kwargs: Any) -> Values:
        try:
            parse_json_markdown(prediction, parser=json.loads)
        except ValueError as error:
            return {"score": 0, "reasoning": str(error)}
        return {"score": 1}


class JsonEqualityEvaluator(_Matcher):
    """Compares two JSON texts as data. The order of an outermost list does not count."""

    def __init__(self, operator: Callable[[Any, Any], Any] | None = None, **_: Any) -> None:
        self.operator = operator or eq

    @property
    def evaluation_name(self) -> str:
        return "json_equality"

    def _evaluate_strings(self, *, prediction: Any, reference: Any = None, input: Any = None, **kwargs: Any) -> Values:
        got, wanted = (parse_json_markdown(one) if isinstance(one, str) else one for one in (prediction, reference))
        if not isinstance(wanted, list):
            return {"score": self.operator(got, wanted)}
        return {"score": self.operator(sorted(got, key=str), sorted(wanted, key=str)) if isinstance(got, list) else 0}
