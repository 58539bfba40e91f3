"""Ways to measure distance."""

from __future__ import annotations

from enum import Enum


class DistanceStrategy(str, Enum):
    """How a store compares vectors."""

    EUCLIDEAN_DISTANCE = "EUCLIDEAN_DISTANCE"
    MAX_INNER_PRODUCT = "MAX_INNER_PRODUCT"
    DOT_PRODUCT = "DOT_PRODUCT"
    JACCARD = "JACCARD"
    COSINE = "COSINE"
