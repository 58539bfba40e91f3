"""What an evaluator is."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from pydantic import ConfigDict

from langchain_compat._seam import ASYNC, IO, SYNC, run_sync
from langchain_compat.chains.base import RUN_KEY, Values
from langchain_compat.chains.llm import LLMChain
from langchain_compat.protocols import AnyPrompt

_CALL_OPTIONS = ("callbacks", "tags", "metadata", "include_run_info")


class _Evaluator(ABC):  # noqa: B024 - its two subclasses have the abstract methods
    @property
    def evaluation_name(self) -> str:
        return type(self).__name__

    @property
    def requires_input(self) -> bool:
        return False

    @property
    def requires_reference(self) -> bool:
        return False

    def _check_arguments(self, reference: Any, input: Any) -> None:
        if self.requires_input and input is None:
            raise ValueError(f"{type(self).__name__} requires an input string.")
        if self.requires_reference and reference is None:
            raise ValueError(f"{type(self).__name__} requires a reference string.")


class StringEvaluator(_Evaluator):
    """Grades a prediction, perhaps given its input and a reference answer. Implement `_evaluate_strings`."""

    @abstractmethod
    def _evaluate_strings(
        self, *, prediction: Any, reference: Any = None, input: Any = None, **kwargs: Any
    ) -> Values: ...

    async def _aevaluate_strings(
        self, *, prediction: Any, reference: Any = None, input: Any = None, **kwargs: Any
    ) -> Values:
        return await ASYNC.blocking(
            self._evaluate_strings, prediction=prediction, reference=reference, input=input, **kwargs
        )

    def evaluate_strings(self, *, prediction: Any, reference: Any = None, input: Any = None, **kwargs: Any) -> Values:
        self._check_arguments(reference, input)
        return self._evaluate_strings(prediction=prediction, reference=reference, input=input, **kwargs)

    async def aevaluate_strings(
        self, *, prediction: Any, reference: Any = None, input: Any = None, **kwargs: Any
    ) -> Values:
        self._check_arguments(reference, input)
        return await self._aevaluate_strings(prediction=prediction, reference=reference, input=input, **kwargs)


class PairwiseStringEvaluator(_Evaluator):
    """Compares two predictions. Implement `_evaluate_string_pairs`."""

    @abstractmethod
    def _evaluate_string_pairs(self, **given: Any) -> Values:
        """Takes `prediction`, `prediction_b`, `reference` and `input` as keywords."""

    async def _aevaluate_string_pairs(self, **given: Any) -> Values:
        return await ASYNC.blocking(self._evaluate_string_pairs, **given)

    def evaluate_string_pairs(self, *, reference: Any = None, input: Any = None, **kwargs: Any) -> Values:
        self._check_arguments(reference, input)
        return self._evaluate_string_pairs(reference=reference, input=input, **kwargs)

    async def aevaluate_string_pairs(self, *, reference: Any = None, input: Any = None, **kwargs: Any) -> Values:
        self._check_arguments(reference, input)
        return await self._aevaluate_string_pairs(reference=reference, input=input, **kwargs)


class GradingChain(LLMChain, StringEvaluator):
    """An evaluator that asks a model."""

    model_config = ConfigDict(extra="ignore")

    @classmethod
    def is_lc_serializable(cls) -> bool:
        return False

    @property
    def requires_input(self) -> bool:
        return True

    @abstractmethod
    def _case(self, prediction: Any, reference: Any, input: Any) -> Values:
        """Name the three texts as the prompt does."""

    @abstractmethod
    def _verdict(self, reply: Any) -> Values:
        """Return the `reasoning`, the `value` and the `score`."""

    def _evaluate_strings(self, *, prediction: Any, reference: Any = None, input: Any = None, **kwargs: Any) -> Values:
        return run_sync(graded(SYNC, self, self._case(prediction, reference, input), kwargs, self._verdict))

    async def _aevaluate_strings(
        self, *, prediction: Any, reference: Any = None, input: Any = None, **kwargs: Any
    ) -> Values:
        return await graded(ASYNC, self, self._case(prediction, reference, input), kwargs, self._verdict)


async def graded(io: IO, chain: Any, case: Values, kwargs: Values, verdict: Callable[[Any], Values]) -> Values:
    """Call an evaluator's chain with the call options among `kwargs`, and read its one output."""
    options = {name: kwargs[name] for name in _CALL_OPTIONS if name in kwargs}
    outputs = await io.wait((chain.acall if io.is_async else chain)(case, **options))
    run = {RUN_KEY: outputs[RUN_KEY]} if RUN_KEY in outputs else {}
    return {**verdict(outputs[chain.output_keys[0]]), **run}


def with_variables(prompt: AnyPrompt, *expected: str) -> Any:
    if set(prompt.input_variables) != set(expected):
        raise ValueError(f"Input variables should be {set(expected)}, but got {prompt.input_variables}")
    return prompt
