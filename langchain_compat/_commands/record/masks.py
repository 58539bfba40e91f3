"""Blanking what changes from run to run."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

MASKED = "<masked>"
_CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AP]M\b)?(?:Z\b|[+-]\d\d:?\d\d)?"
TIMES = rf"\b\d{{4}}-\d\d-\d\d(?:[T ]{_CLOCK})?|\b{_CLOCK}"
IDS = r"(?i)\b(?:(?:lc_)?run--?)?[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}\b|\b0x[0-9a-f]{6,}\b"


def map_texts(value: Any, change: Callable[[str], str]) -> Any:
    """Copy a JSON value with each of its texts changed."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        return {key: map_texts(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [map_texts(item, change) for item in value]
    return value


def texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts_in(item)


class Masks:
    """Called with a text, blanks every match of the patterns. `matches` counts them."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self.matches = dict.fromkeys(patterns, 0)
        self._compiled = []
        for pattern in self.matches:
            try:
                self._compiled.append(re.compile(pattern, re.MULTILINE))
            except re.error as error:
                raise ValueError(f"the mask {pattern!r} is not a regular expression: {error}") from None

    def __call__(self, text: str) -> str:
        for pattern in self._compiled:
            text = pattern.sub(self._blank, text)
        return text

    def _blank(self, match: re.Match[str]) -> str:
        self.matches[match.re.pattern] += bool(match[0])
        return match[0] and MASKED
