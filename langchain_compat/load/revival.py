"""Reviving any saved file, whatever its format and kind."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from langchain_compat import _seam
from langchain_compat._seam import LOOPBACK_HOSTS, SavedFileError, saved_kind_of
from langchain_compat.load.builder import SavedBuilder
from langchain_compat.load.classes import kind_of_type
from langchain_compat.load.parts import MissingPart
from langchain_compat.load.source import SavedSource, read_saved
from langchain_compat_mapping.saved_drift import SHAPES


class Revived(NamedTuple):
    """A revived object, and what its file held."""

    value: Any
    kind: str
    """`chain`, `prompt`, `llm`, `agent`, `parser`, `runnable`, `messages` (a list of them), or else `value`."""
    format: str
    """`type` for what `save()` wrote, `lc` for `dumps`, or `messages` for `messages_to_dict`."""
    data: Any
    """The file as plain data, untouched. Old files may hold keys."""
    addresses: dict[str, str]
    """The addresses that the file stored for its OpenAI clients, by path."""
    supplied: list[MissingPart]
    """The parts that the file lacked, and the caller gave."""
    notes: list[str]
    """What was left out or has no effect. The `load_*` functions give these as warnings."""


def revive(
    path: str | os.PathLike[str] | SavedSource,
    *,
    parts: Mapping[str, Any] | None = None,
    supply: Callable[[MissingPart], Any] | None = None,
    secrets_map: Mapping[str, str] | None = None,
    endpoint: str | None = None,
) -> Revived:
    """Build what a file holds. Raises `SavedFileError`, or `OSError` if the file cannot be opened.

    Args:
        path: A JSON or YAML file, or `SavedSource(data)` for data that is already parsed.
        parts: Objects by path. Each fills a gap, or replaces what the file has there.
        supply: Asked for each other part that is missing. It returns the object, or `NotImplemented` to decline.
        secrets_map: Secrets by the name of their variable.
        endpoint: A loopback address such as `http://127.0.0.1:8000/v1`. Every OpenAI client goes there with a dummy
            key, and any other vendor's model is a missing part.
    """
    if endpoint is not None and urlsplit(endpoint).hostname not in LOOPBACK_HOSTS:
        raise ValueError(f"endpoint must be a loopback address, not {endpoint!r}.")
    source = path if isinstance(path, SavedSource) else read_saved(path)
    detected = detect_format(source.data)
    if detected is None:
        reason = "this is no saved chain, prompt, model, agent or history: it has no `_type` and no `lc` object."
        raise SavedFileError(reason, file=source.file, line=1)
    form, slot = detected
    builder = SavedBuilder(source, parts, supply=supply, secrets_map=secrets_map or {}, endpoint=endpoint)
    if form == "messages":
        value = [builder.message(record, (index,)) for index, record in enumerate(source.data)]
    else:
        value = builder.run(slot)
    return Revived(value, _kind_of(value), form, source.data, builder.addresses, builder.supplied, builder.notes)


def detect_format(data: Any) -> tuple[str, str | None] | None:
    """Return the format of parsed data and, for `type`, its kind. None means that LangChain did not write it."""
    if isinstance(data, dict) and "lc" not in data:
        if isinstance(name := data.get("_type"), str):
            guess = "chain" if "verbose" in data else "prompt" if "template" in data else "llm"
            return "type", kind_of_type(name) or guess
        for kind in ("prompt", "chain"):
            marked = "input_variables" in data or "verbose" in data
            if marked and any(keys <= data.keys() for keys, _ in SHAPES[kind]):
                return "type", kind
    if isinstance(data, list) and data and isinstance(data[0], dict) and data[0].keys() == {"type", "data"}:
        return "messages", None
    return ("lc", None) if _holds_lc_node(data) else None


def _holds_lc_node(data: Any) -> bool:
    waiting = [data]
    while waiting:
        node = waiting.pop()
        if isinstance(node, dict) and node.get("lc") == 1 and "id" in node:
            return True
        waiting += node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    return False


def _kind_of(value: Any) -> str:
    if isinstance(value, list) and value and all(isinstance(item, _seam.BaseMessage) for item in value):
        return "messages"
    return saved_kind_of(type(value)) or ("runnable" if isinstance(value, _seam.Runnable) else "value")
