"""Building an evaluator by name."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from typing import Any

from langchain_compat._seam import require, written_before
from langchain_compat.evaluation import judges
from langchain_compat.evaluation.criteria import CriteriaEvalChain, LabeledCriteriaEvalChain
from langchain_compat.evaluation.embedding_distance import (
    EmbeddingDistanceEvalChain,
    PairwiseEmbeddingDistanceEvalChain,
)
from langchain_compat.evaluation.matching import (
    ExactMatchStringEvaluator,
    JsonEqualityEvaluator,
    JsonValidityEvaluator,
    RegexMatchStringEvaluator,
)
from langchain_compat.evaluation.qa import ContextQAEvalChain, CotQAEvalChain, QAEvalChain
from langchain_compat.protocols import AnyModel


class EvaluatorType(str, Enum):
    QA = "qa"
    COT_QA = "cot_qa"
    CONTEXT_QA = "context_qa"
    CRITERIA = "criteria"
    LABELED_CRITERIA = "labeled_criteria"
    EXACT_MATCH = "exact_match"
    REGEX_MATCH = "regex_match"
    PAIRWISE_STRING = "pairwise_string"
    SCORE_STRING = "score_string"
    LABELED_PAIRWISE_STRING = "labeled_pairwise_string"
    LABELED_SCORE_STRING = "labeled_score_string"
    AGENT_TRAJECTORY = "trajectory"
    STRING_DISTANCE = "string_distance"
    PAIRWISE_STRING_DISTANCE = "pairwise_string_distance"
    EMBEDDING_DISTANCE = "embedding_distance"
    PAIRWISE_EMBEDDING_DISTANCE = "pairwise_embedding_distance"
    JSON_VALIDITY = "json_validity"
    JSON_EQUALITY = "json_equality"
    JSON_EDIT_DISTANCE = "json_edit_distance"
    JSON_SCHEMA_VALIDATION = "json_schema_validation"


_OURS: dict[str, Any] = {
    "qa": QAEvalChain,
    "cot_qa": CotQAEvalChain,
    "context_qa": ContextQAEvalChain,
    "criteria": CriteriaEvalChain,
    "labeled_criteria": LabeledCriteriaEvalChain,
    "exact_match": ExactMatchStringEvaluator,
    "regex_match": RegexMatchStringEvaluator,
    "json_validity": JsonValidityEvaluator,
    "json_equality": JsonEqualityEvaluator,
    "score_string": judges.ScoreStringEvalChain,
    "labeled_score_string": judges.LabeledScoreStringEvalChain,
    "pairwise_string": judges.PairwiseStringEvalChain,
    "labeled_pairwise_string": judges.LabeledPairwiseStringEvalChain,
    "embedding_distance": EmbeddingDistanceEvalChain,
    "pairwise_embedding_distance": PairwiseEmbeddingDistanceEvalChain,
}


def load_evaluator(evaluator: EvaluatorType | str, *, llm: AnyModel | None = None, **kwargs: Any) -> Any:
    """Build an evaluator. Those for trajectories, string distances and JSON schemas come from langchain-classic."""
    known = [kind.value for kind in EvaluatorType]
    if evaluator not in known:
        raise ValueError(f"Unknown evaluator type: {evaluator}\nValid types are: {known}")
    name = EvaluatorType(evaluator).value
    if name not in _OURS:
        classic = require("langchain_classic.evaluation.loading", f"The {name} evaluator", "langchain-classic")
        return classic.load_evaluator(classic.EvaluatorType(name), llm=llm, **kwargs)
    if not hasattr(_OURS[name], "from_llm"):
        return _OURS[name](**kwargs)
    if llm is None:
        from langchain_compat._openai.legacy.chat_models import ChatOpenAI

        llm = ChatOpenAI(
            model="gpt-4", temperature=0, model_kwargs={} if written_before("seeded_judge") else {"seed": 42}
        )
    return _OURS[name].from_llm(llm=llm, **kwargs)


def load_evaluators(
    evaluators: Sequence[EvaluatorType | str], *, llm: AnyModel | None = None, config: Any = None, **kwargs: Any
) -> list[Any]:
    """`config` may hold further arguments for each kind."""
    return [load_evaluator(kind, llm=llm, **{**kwargs, **(config or {}).get(kind, {})}) for kind in evaluators]
