"""Reading and filling templates, and the limits on what they can reach."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Mapping
from functools import lru_cache
from string import Formatter
from typing import Any

from langchain_compat_core._support.old_api.changes import strictly_since

MAX_FIELD_WIDTH = 10_000

# A frame has no underscore in its name, and holds a module's globals.
_FRAME_ATTRIBUTES = frozenset(
    ["ag_frame", "cr_frame", "gi_frame", "tb_frame", "f_back", "f_builtins", "f_globals", "f_locals"]
)

# In mustache `{{a.b}}` reads a key or an attribute, depending on the data, so only the renderer can enforce the limit.
_mustache_from_files: set[int] = set()


def _fields(template: str) -> Iterator[tuple[str, str]]:
    """Yield the expression and the format spec of each f-string field."""
    for _, expression, spec, _ in Formatter().parse(template):
        if expression is not None:
            yield expression, spec or ""


def escape_braces(text: str) -> str:
    """Make a text stand for itself in an f-string template."""
    return text.replace("{", "{{").replace("}", "}}")


def _variable_of(expression: str) -> str:
    return expression.partition(".")[0].partition("[")[0]


def is_private_attribute(name: str) -> bool:
    return name.startswith("_") or name in _FRAME_ATTRIBUTES


def refuse_private_attributes(expression: str) -> None:
    """Apps let their users type templates, and `{x.__init__.__globals__[os].environ}` would show every key."""
    if "." not in expression:
        return
    for name in re.sub(r"\[[^]]*]", "", expression).split(".")[1:]:
        if is_private_attribute(name):
            raise ValueError(
                f"A template cannot read the private attribute {name!r} in {{{expression}}}; "
                "pass that value as a variable of its own."
            )


@lru_cache(maxsize=1024)
def f_string_variables(template: str) -> tuple[str, ...]:
    """Return the sorted names that a template reads: `{user.name:>{width}}` reads `user` and `width`."""
    names = set()
    for expression, spec in _fields(template):
        refuse_private_attributes(expression)
        names.add(_variable_of(expression))
        if "{" in spec:
            names.update(f_string_variables(spec))
    return tuple(sorted(names))


def fill_f_string(template: str, values: Mapping[str, object]) -> str:
    """Do what `template.format(**values)` does, without reading a long template again for each call."""
    if (plain := _plain_pieces(template)) is None:
        f_string_variables(template)  # It refuses private attributes.
        return template.format(**values)
    pieces = [*plain[0]]
    for place, name in plain[1]:
        pieces[place] = f"{values[name]}"
    return "".join(pieces)


@lru_cache(maxsize=256)
def _plain_pieces(template: str) -> tuple[list[str], list[tuple[int, str]]] | None:
    """Split a template whose fields are bare names into its texts, and the place of each name among them."""
    try:
        parsed = list(Formatter().parse(template))
    except ValueError:
        return None
    pieces, names = [], []
    for text, expression, spec, conversion in parsed:
        pieces.append(text)
        if expression is not None:
            if spec or conversion or not expression.isidentifier():
                return None
            names.append((len(pieces), expression))
            pieces.append("")
    return pieces, names


def check_untrusted_template(template: str, template_format: str = "f-string") -> None:
    """Raise ValueError if a template from a file could reach inside its values, or pad one to exhaust memory.

    A mustache template passes, and from then on reads only dicts and lists. Whether to allow Jinja2 at all is the
    loader's decision; it always runs sandboxed.
    """
    if template_format == "mustache":
        _mustache_from_files.add(hash(template))
    elif template_format == "f-string":
        for expression, spec in _fields(template):
            _check_field(expression, spec)
    elif template_format != "jinja2":
        raise ValueError(f"Unsupported template format: {template_format}")


def check_spliced_template(template: str, written: str, variables: Container[str]) -> None:
    """Apply the same limits to the fields that data, such as examples, added to the f-string that was `written`."""
    for expression, spec in set(_fields(template)).difference(_fields(written)):
        if _variable_of(expression) in variables:  # Any other field is a KeyError, which says more.
            _check_field(expression, spec)


def keeps_declared_variables(cls: type, base: Any, fields: Mapping[str, object]) -> bool:
    """In 0.0.240 a subclass whose `format` supplies some variables itself could declare only the others."""
    is_unchecked = fields.get("validate_template") is False and "input_variables" in fields
    has_own_format = is_unchecked and getattr(cls, "format", None) is not base.format
    return has_own_format and not strictly_since("variables_from_template")


def mustache_may_read_attributes(template: str) -> bool:
    return hash(template) not in _mustache_from_files


def _check_field(expression: str, spec: str) -> None:
    if any(mark in expression for mark in ".[]"):
        raise ValueError(
            f"Invalid variable name {expression!r} in f-string template. Variable names cannot contain attribute "
            "access (.) or indexing ([]) in a file or an example; pass that value as a variable of its own."
        )
    if "{" in spec or "}" in spec:
        raise ValueError(
            f"Invalid format specifier {spec!r} in f-string template. Nested replacement fields are not allowed "
            "in a file or an example; write the width or precision as a number."
        )
    # Several widths can add up in one spec: strftime takes one for each directive.
    numbers = [digits.lstrip("0") or "0" for digits in re.findall(r"\d+", spec)]
    if any(len(number) > 9 for number in numbers) or sum(map(int, numbers)) > MAX_FIELD_WIDTH:
        raise ValueError(
            f"Invalid format specifier for {expression!r} in f-string template. "
            f"A file or an example may ask for a width or precision of at most {MAX_FIELD_WIDTH}."
        )
