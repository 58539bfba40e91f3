"""Helpers for writing a model of one's own."""

from __future__ import annotations

import re


def enforce_stop_tokens(text: str, stop: list[str]) -> str:
    """Cut a text at the first stop. As in every release, a stop is a regular expression, if it is a valid one."""
    pattern = "|".join(_as_pattern(word) for word in stop if word)
    found = re.search(pattern, text) if pattern else None
    return text[: found.start()] if found else text


def _as_pattern(word: str) -> str:
    # "<|im_end|>" compiles, but would cut at any "<".
    try:
        usable = "<|" not in word and not re.compile(word).match("")
    except re.error:
        usable = False
    return word if usable else re.escape(word)
