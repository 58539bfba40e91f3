"""Reading the descriptions of a function and its arguments from a Google-style docstring."""

from __future__ import annotations

import re
from itertools import takewhile

_NEVER_DOCUMENTED = frozenset({"run_manager", "callbacks", "runtime", "return"})
_TYPE_SUFFIX = re.compile(r" \(.*\)$")


def _parse_google_docstring(
    docstring: str | None, args: list[str], *, error_on_invalid_docstring: bool = False
) -> tuple[str, dict[str, str]]:
    """Return the text before the first section, and what the `Args:` section says of each argument."""
    paragraphs = (docstring or "").split("\n\n")
    if error_on_invalid_docstring:
        lacks_section = not any(paragraph.startswith("Args:") for paragraph in paragraphs[1:])
        if not docstring or (lacks_section and set(args) - _NEVER_DOCUMENTED):
            raise ValueError("Found invalid Google-Style docstring.")
    summary = takewhile(lambda paragraph: not paragraph.startswith(("Args:", "Returns:", "Example:")), paragraphs)
    section = next((paragraph for paragraph in paragraphs if paragraph.startswith("Args:")), "")

    described: dict[str, str] = {}
    name, margin = "", 0
    for line in filter(str.strip, section.splitlines()[1:]):
        indent = len(line) - len(line.lstrip())
        if ":" in line and (not name or indent <= margin):
            margin = margin if name else indent
            head, _, text = line.partition(":")
            name = _TYPE_SUFFIX.sub("", head.strip())
            described[name] = text.strip()
        elif name:
            described[name] += f" {line.strip()}"
    return " ".join(summary).strip(), described
