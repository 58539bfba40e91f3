"""Reading the JSON that models write: fenced, unfinished, or followed by chatter."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any

from langchain_compat_core._support.old_api.older_json import older_json_in_markdown
from langchain_compat_core.exceptions import OutputParserException

_DECODERS = {strict: json.JSONDecoder(strict=strict) for strict in (False, True)}
_CLOSERS = {"{": "}", "[": "]"}
_STRING_OR_BRACKET = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*(?:(?P<closed>")|(?P<escape>\\)?\Z)|[\[\]{}]', re.DOTALL)
_ACTION_INPUT = re.compile(r'("action_input":\s*")([^"]*")')
_ESCAPED_SPACE = str.maketrans({"\n": r"\n", "\r": r"\r", "\t": r"\t"})


def parse_partial_json(s: str, *, strict: bool = False) -> Any:
    """Parse JSON that may be cut short, dropping whatever cannot be finished. Mismatched brackets give `None`."""
    decode = _DECODERS[bool(strict)].decode
    try:
        return decode(s) if isinstance(s, str) else json.loads(s, strict=strict)
    except json.JSONDecodeError as error:
        failure = error

    text, closers, last = failure.doc, [], None
    if strict:
        text = _STRING_OR_BRACKET.sub(lambda token: token[0].replace("\n", r"\n"), text)
    for last in _STRING_OR_BRACKET.finditer(text):
        mark = text[last.start()]
        if mark in _CLOSERS:
            closers.append(_CLOSERS[mark])
        elif mark != '"' and (not closers or closers.pop() != mark):
            return None
    if last and text[last.start()] == '"' and not last["closed"]:
        text = (text[:-1] if last["escape"] else text) + '"'

    ending = "".join(reversed(closers))
    while text:
        try:
            return decode(text + ending)
        except json.JSONDecodeError as error:
            text = text[: min(error.pos, len(text) - 1)]
    raise failure


def _custom_parser(multiline_string: str | bytes | bytearray) -> str:
    """Escape the raw line breaks that models leave in an agent's `action_input`."""
    text = multiline_string if isinstance(multiline_string, str) else multiline_string.decode()
    return _ACTION_INPUT.sub(lambda found: found[1] + found[2].translate(_ESCAPED_SPACE), text)


def _parse_json(json_str: str, *, parser: Callable[[str], Any] = parse_partial_json) -> Any:
    return parser(_custom_parser(json_str.strip(" \n\r\t`")))


@older_json_in_markdown
def parse_json_markdown(json_string: str, *, parser: Callable[[str], Any] = parse_partial_json) -> Any:
    """Parse a text that is JSON, or that holds JSON in a code fence."""
    try:
        return _parse_json(json_string, parser=parser)
    except json.JSONDecodeError:
        _, fence, fenced = json_string.partition("```")
        if not fence:
            raise
    return _parse_json(fenced.removeprefix("json"), parser=parser)


def parse_and_check_json_markdown(text: str, expected_keys: list[str]) -> dict[str, Any]:
    """Parse a JSON object that must have some keys, or raise `OutputParserException`."""
    try:
        parsed = parse_json_markdown(text)
    except json.JSONDecodeError as error:
        raise OutputParserException(f"Got invalid JSON object. Error: {error}") from error
    if not isinstance(parsed, dict):
        raise OutputParserException(f"Expected JSON object (dict), but got: {type(parsed).__name__}. ", llm_output=text)
    for key in expected_keys:
        if key not in parsed:
            raise OutputParserException(
                f"Got invalid return object. Expected key `{key}` to be present, but got {parsed}"
            )
    return parsed
