"""Cosine similarity of matrices."""

from __future__ import annotations

from typing import Any

from langchain_compat._seam import best_first, cosine_rows, require


def cosine_similarity(X: Any, Y: Any) -> Any:
    """Return the cosine of each row of `X` with each row of `Y`: an array where numpy is installed, or else lists."""
    rows = cosine_rows(X, Y) if len(Y) else []
    try:
        return require("numpy", "cosine_similarity").array(rows)
    except ImportError:
        return rows


def cosine_similarity_top_k(
    X: Any, Y: Any, top_k: int | None = 5, score_threshold: float | None = None
) -> tuple[list[tuple[int, int]], list[float]]:
    """Return the places in `X` and `Y` of the closest pairs, and their scores. A score of 0 is no match."""
    matches = [
        ((row, column), score)
        for row, scores in enumerate(cosine_rows(X, Y))
        for column, score in enumerate(scores)
        if score and (not score_threshold or score >= score_threshold)
    ]
    best = [matches[place] for place in best_first([score for _, score in matches], top_k or len(X))]
    return [pair for pair, _ in best], [score for _, score in best]
