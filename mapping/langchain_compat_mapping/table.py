"""Reading the generated text tables."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cached_property

FOLDER = os.path.dirname(os.path.abspath(__file__))


class Table:
    """Sorted lines of tab-separated fields. A look-up bisects the bytes, so nothing is parsed at start-up."""

    def __init__(self, file_name: str) -> None:
        self.path = os.path.join(FOLDER, file_name)

    @cached_property
    def text(self) -> bytes:
        with open(self.path, "rb") as file:
            return file.read()

    def starting_with(self, prefix: str) -> Iterator[list[str]]:
        """Yield the rows whose line starts with a prefix."""
        text, wanted = self.text, prefix.encode(errors="replace")
        low, high = text.index(b"\n") + 1, len(text)  # The first line is a comment.
        while low < high:
            start = text.rfind(b"\n", 0, (low + high) // 2) + 1
            if text[start : start + len(wanted)] < wanted:
                low = text.index(b"\n", start) + 1
            else:
                high = start
        while low < len(text) and text.startswith(wanted, low):
            end = text.index(b"\n", low)
            yield text[low:end].decode().rstrip("\r").split("\t")
            low = end + 1

    def rows(self, key: str) -> list[list[str]]:
        """Return the other fields of each row whose first field is `key`."""
        return [] if "\t" in key else [row[1:] for row in self.starting_with(key + "\t")]
