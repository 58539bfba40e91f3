"""Choosing examples by the word sequences that they share with the input."""

from __future__ import annotations

import math
from collections import Counter
from typing import Any

from langchain_compat._seam import BaseExampleSelector, CompatModel
from langchain_compat.protocols import AnyPrompt

_LONGEST = 4
_SMOOTHING = 0.1


def _ngrams(words: list[str], size: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(words[start : start + size]) for start in range(len(words) - size + 1))


def ngram_overlap_score(source: list[str], example: list[str]) -> float:
    """Return the smoothed BLEU score, from 0 to 1, of the first source text against the example's texts."""
    words, references = source[0].split(), [text.split() for text in example]
    logs = []
    for size in range(1, min(len(words), _LONGEST) + 1):
        wanted, offered = _ngrams(words, size), Counter[tuple[str, ...]]()
        for reference in references:
            offered |= _ngrams(reference, size)
        shared = (wanted & offered).total()
        if size == 1 and not shared:
            return 0.0
        logs.append(math.log((shared or _SMOOTHING) / wanted.total()))
    if not logs:
        return 0.0
    nearest = min(map(len, references), key=lambda length: (abs(length - len(words)), length))
    return math.exp(min(0, 1 - nearest / len(words)) + math.fsum(logs) / len(logs))


class NGramOverlapExampleSelector(BaseExampleSelector, CompatModel):
    """Orders the examples by their overlap with the input, and drops those that do not exceed `threshold`."""

    examples: list[dict[str, Any]]
    example_prompt: AnyPrompt
    threshold: float = -1.0

    def add_example(self, example: dict[str, str]) -> None:
        self.examples.append(example)

    def select_examples(self, input_variables: dict[str, str]) -> list[dict[str, Any]]:
        texts, key = list(input_variables.values()), self.example_prompt.input_variables[0]
        scored = [(ngram_overlap_score(texts, [example[key]]), example) for example in self.examples]
        scored.sort(key=lambda pair: pair[0], reverse=True)
        return [example for score, example in scored if score - self.threshold >= 1e-9]
