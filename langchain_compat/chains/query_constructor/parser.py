"""Reading the filters that a model writes, such as `and(eq("genre", "pop"), lt("length", 180))`."""

from __future__ import annotations

import datetime
import re
import warnings
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from typing_extensions import TypedDict

from langchain_compat._seam import Comparator, Comparison, FilterDirective, Operation, Operator

_DATE = r"\d{4}-[01]\d-[0-3]\d"
_DATETIME = _DATE + r"T[0-2]\d:[0-5]\d:[0-5]\d[Zz]?"
_TOKEN = re.compile(
    rf"""(?P<datetime>{_DATETIME}|"{_DATETIME}"|'{_DATETIME}')
    |(?P<date>{_DATE}|"{_DATE}"|'{_DATE}')
    |(?P<text>"(?:[^"\\]|\\.)*"|'[^']*')
    |(?P<number>[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)
    |(?P<truth>(?:true|True|TRUE|false|False|FALSE)\b)
    |(?P<name>[A-Za-z_]\w*)
    |(?P<mark>\S)""",
    re.VERBOSE,
)
_Tokens = deque[re.Match[str]]


class ISO8601Date(TypedDict):
    """A date in a filter."""

    date: str
    type: Literal["date"]


class ISO8601DateTime(TypedDict):
    """A date and time in a filter."""

    datetime: str
    type: Literal["datetime"]


@dataclass(frozen=True)
class FilterParser:
    """Parses filters, and refuses those that use anything not allowed. `None` allows everything."""

    allowed_comparators: Sequence[Comparator] | None = None
    allowed_operators: Sequence[Operator] | None = None
    allowed_attributes: Sequence[str] | None = None

    def parse(self, text: str) -> FilterDirective:
        tokens = deque(_TOKEN.finditer(text))
        directive = self._expression(tokens)
        if tokens:
            raise _unexpected(tokens[0], "the end")
        if not isinstance(directive, FilterDirective):
            raise ValueError(f'A filter is a call such as eq("year", 1999), but this is {text}')
        return directive

    def _expression(self, tokens: _Tokens) -> Any:
        token = _take(tokens, "a value")
        if token.lastgroup in _VALUES:
            return _VALUES[token.lastgroup](token[0].strip("\"'"))
        if token[0] == "[":
            return self._items(tokens, "]")
        if token.lastgroup != "name" or _take(tokens, "(")[0] != "(":
            raise _unexpected(token, "a value or a call")
        return self._call(token[0], self._items(tokens, ")"))

    def _items(self, tokens: _Tokens, closer: str) -> list[Any]:
        items: list[Any] = []
        while not tokens or tokens[0][0] != closer:
            if items and (token := _take(tokens, closer))[0] != ",":
                raise _unexpected(token, f"a comma or {closer}")
            items.append(self._expression(tokens))
        tokens.popleft()
        return items

    def _call(self, name: str, arguments: list[Any]) -> Any:
        if name in list(Comparator):
            _check_allowed("comparator", name, self.allowed_comparators)
            if len(arguments) != 2:
                raise ValueError(f"{name} takes an attribute and one value, but was given {arguments}")
            if self.allowed_attributes and arguments[0] not in self.allowed_attributes:
                raise ValueError(
                    f"Received invalid attributes {arguments[0]}. Allowed attributes are {self.allowed_attributes}"
                )
            return Comparison(Comparator(name), *arguments)
        if name not in list(Operator):
            raise ValueError(f"Received unrecognized function {name}. Valid functions are {[*Operator, *Comparator]}")
        _check_allowed("operator", name, self.allowed_operators)
        if not arguments:
            raise ValueError(f"{name} needs at least one filter")
        return arguments[0] if len(arguments) == 1 and name != "not" else Operation(Operator(name), arguments)


def get_parser(
    allowed_comparators: Sequence[Comparator] | None = None,
    allowed_operators: Sequence[Operator] | None = None,
    allowed_attributes: Sequence[str] | None = None,
) -> FilterParser:
    """Return an object whose `parse` reads a filter."""
    return FilterParser(allowed_comparators, allowed_operators, allowed_attributes)


def _check_allowed(kind: str, name: str, allowed: Sequence[str] | None) -> None:
    if allowed is not None and name not in allowed:
        raise ValueError(f"Received disallowed {kind} {name}. Allowed {kind}s are {allowed}")


def _take(tokens: _Tokens, wanted: str) -> re.Match[str]:
    if not tokens:
        raise ValueError(f"The filter ends where {wanted} should be")
    return tokens.popleft()


def _unexpected(token: re.Match[str], wanted: str) -> ValueError:
    return ValueError(f"Expected {wanted} at column {token.start() + 1} of the filter, but found {token[0]}")


def _date(text: str) -> ISO8601Date:
    try:
        datetime.date.fromisoformat(text)
    except ValueError:
        warnings.warn(f"Dates are expected to be provided in ISO 8601 date format, and {text} is no day.", stacklevel=2)
    return {"date": text, "type": "date"}


def _datetime(text: str) -> ISO8601DateTime:
    datetime.datetime.fromisoformat(text.rstrip("Zz"))
    return {"datetime": text, "type": "datetime"}


_VALUES: dict[str, Callable[[str], Any]] = {
    "datetime": _datetime,
    "date": _date,
    "text": str,
    "number": lambda text: int(text) if text.lstrip("+-").isdigit() else float(text),
    "truth": lambda text: text.lower() == "true",
}
