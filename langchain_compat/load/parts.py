"""The parts that no file holds, and the paths that name them."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

SavedPath = tuple[Any, ...]


class _Wrapper(str):
    """The `kwargs` step of an `lc` node, which paths leave out. A binding has a field of the same name."""

    __slots__ = ()


KWARGS_STEP = _Wrapper("kwargs")

_ROLES = (
    (r"Retriever", "retriever"),
    (r"Memory$", "memory"),
    (r"History$", "history"),
    (r"Parser", "parser"),
    (r"Selector$", "example_selector"),
    (r"MessagePromptTemplate$", "message"),
    (r"Prompt", "prompt"),
    (r"Chain$|QA$|Executor$", "chain"),
    (r"Tool$", "tool"),
    (r"^Chat|LLM$|ChatModel$", "llm"),
    (r"^Runnable", "runnable"),
    (r"^[a-z_<]", "function"),
)


class MissingPart(NamedTuple):
    """Something that a file needs and does not hold."""

    path: str
    """Its dotted path, which is empty for the whole file."""
    role: str
    """What it must be: `retriever`, `vectorstore`, `embeddings`, `requests_wrapper`, `database`, `graph`, `llm`,
    `tools`, `tool`, `memory`, `history`, `parser`, `prompt`, `message`, `example_selector`, `chain`, `runnable`,
    `function`, `class`, `secret`, `deployment_name`, or else `object`."""
    was: str | None = None
    """The name of its class, function or secret, if the file says."""
    saved: Any = None
    """Whatever the file holds in its place, as plain data."""


def role_of_name(name: str) -> str:
    return next((role for pattern, role in _ROLES if re.search(pattern, name)), "object")


def dotted_path(path: SavedPath) -> str:
    return ".".join(str(step) for step in path if step is not KWARGS_STEP)


def path_key(path: str) -> tuple[str, ...]:
    """Reduce any notation to one: `kwargs/steps__[0]` is `steps.0`."""
    return tuple(step.rstrip("_") for step in re.split(r"[./\[\]]+", path) if step and step != "kwargs")
