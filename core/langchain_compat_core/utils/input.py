"""Coloured console text."""

from __future__ import annotations

from itertools import cycle
from typing import TextIO

_TEXT_COLOR_MAPPING = {"blue": "36;1", "yellow": "33;1", "pink": "38;5;200", "green": "32;1", "red": "31;1"}


def get_color_mapping(items: list[str], excluded_colors: list[str] | None = None) -> dict[str, str]:
    """Give each item a colour, in rotation."""
    colors = [color for color in _TEXT_COLOR_MAPPING if color not in (excluded_colors or ())]
    if not colors:
        raise ValueError("No colors available after applying exclusions.")
    return dict(zip(items, cycle(colors)))


def get_colored_text(text: str, color: str) -> str:
    return f"\x1b[{_TEXT_COLOR_MAPPING[color]}m\x1b[1;3m{text}\x1b[0m"


def get_bolded_text(text: str) -> str:
    return f"\x1b[1m{text}\x1b[0m"


def print_text(text: str, color: str | None = None, end: str = "", file: TextIO | None = None) -> None:
    """Print text, in a colour if one is named. A file is flushed at once."""
    print(get_colored_text(text, color) if color else text, end=end, file=file)
    if file:
        file.flush()
