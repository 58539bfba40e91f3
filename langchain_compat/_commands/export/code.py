"""Python source as a small tree. Text from a saved file enters it only through `literal`, so it stays text."""

from __future__ import annotations

import keyword
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from string import Template
from textwrap import dedent, fill, indent
from typing import Any, TypeAlias

WIDTH = 100
TAB = "    "


class _Rest(str):
    pass


REST = _Rest("\0")
"""As a key, it stands for all further keys, and its value is the dict of them."""


@dataclass(frozen=True)
class Bracketed:
    """Items between brackets, each after its label: on one line if they fit, else one to a line."""

    opening: str
    items: tuple[tuple[str, Code], ...]
    closing: str


@dataclass(frozen=True)
class Piped:
    steps: tuple[Code, ...]


@dataclass(frozen=True)
class Dotted:
    owner: Code
    method: Bracketed


@dataclass(frozen=True)
class Quoted:
    text: str


Code: TypeAlias = "str | Bracketed | Piped | Dotted | Quoted"


def call_of(name: str, /, *args: Code, **keywords: Code) -> Bracketed:
    items = [("", arg) for arg in args]
    if all(key.isascii() and key.isidentifier() and not keyword.iskeyword(key) for key in keywords):
        items += [(f"{key}=", value) for key, value in keywords.items()]
    else:
        items.append(("**", dict_of(keywords)))
    return Bracketed(f"{name}(", tuple(items), ")")


def list_of(items: Iterable[Code], brackets: str = "[]") -> Bracketed:
    return Bracketed(brackets[0], tuple(("", item) for item in items), brackets[1])


def dict_of(items: Mapping[Any, Code]) -> Bracketed:
    labelled = (("**" if key is REST else f"{literal(key)}: ", value) for key, value in items.items())
    return Bracketed("{", tuple(labelled), "}")


def piped(*steps: Code) -> Code:
    each = [inner for step in steps for inner in (step.steps if isinstance(step, Piped) else [step])]
    # Text needs to be made text only once.
    each = [step for before, step in pairwise(["", *each]) if not (before == step == call_of("StrOutputParser"))]
    return each[0] if len(each) == 1 else Piped(tuple(each))


def literal(value: str | float | None) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if isinstance(value, str):
        spelled = str.__repr__(value)
        return spelled if '"' in value else f'"{spelled[1:-1]}"'
    return repr(value)


def laid_out(code: Code, depth: int = 0, used: int = 0, *, enclosed: bool = False) -> str:
    """Spell code that starts `used` columns into a line at this depth. `enclosed` code needs no parentheses."""
    line = flat(code)
    if isinstance(code, str) or len(TAB) * depth + used + len(line) < WIDTH:
        return line
    if isinstance(code, Dotted):
        owner = laid_out(code.owner, depth, used)
        owner = f"({owner})" if isinstance(code.owner, Piped) and "\n" not in owner else owner
        return f"{owner}.{laid_out(code.method, depth, used + len(owner.rpartition(chr(10))[2]))}"
    inner = depth if enclosed and not isinstance(code, Bracketed) else depth + 1
    if isinstance(code, Bracketed):
        lines = [f"{label}{laid_out(item, inner, len(label), enclosed=not label)}," for label, item in code.items]
        return _block(code.opening, lines, code.closing, depth) if lines else line
    if isinstance(code, Piped):
        lines = [("| " if index else "") + laid_out(step, inner, 2) for index, step in enumerate(code.steps)]
    else:
        lines = [literal(piece) for piece in _pieces(code.text, max(WIDTH - len(TAB) * inner - 8, 40))]
    if len(lines) < 2:
        return line
    return f"\n{TAB * depth}".join(lines) if enclosed else _block("(", lines, ")", depth)


def _pieces(text: str, width: int) -> list[str]:
    """Cut a text after each run of line ends, and a long line between its words."""
    return re.findall(rf"[^\n]{{0,{width}}}(?:\n+|\Z)|[^\n]{{1,{width}}} |[^\n]{{1,{width}}}", text)[:-1]


def _block(opening: str, lines: list[str], closing: str, depth: int) -> str:
    return "".join([opening, *(f"\n{TAB * (depth + 1)}{line}" for line in lines), f"\n{TAB * depth}{closing}"])


def flat(code: Code) -> str:
    """Spell code on one line."""
    match code:
        case Quoted(text):
            return literal(text)
        case Piped(steps):
            return " | ".join(map(flat, steps))
        case Dotted(owner, method):
            return f"({flat(owner)}).{flat(method)}" if isinstance(owner, Piped) else f"{flat(owner)}.{flat(method)}"
        case Bracketed(opening, items, closing):
            return opening + ", ".join(label + flat(item) for label, item in items) + closing
    return code


class Listing:
    """A module in the making: its imports, and its definitions in the order in which they are needed."""

    def __init__(self) -> None:
        self.parameters: dict[str, str] = {}
        self.remarks: dict[str, None] = {}
        self._imports: dict[str, set[str]] = defaultdict(set)
        self._statements: list[str] = []
        self._names: dict[tuple[str, str], str] = {}
        self._uses: dict[str, int] = defaultdict(int)

    def imported(self, module: str, name: str) -> str:
        self._imports[module].add(name)
        return name

    def named(self, wish: str, code: Code) -> str:
        """Bind code to a name. The same code gets the same name."""
        if isinstance(code, str) and code.isidentifier():
            return code
        name, is_new = self._name(wish, flat(code))
        if is_new:
            self._statements.append(f"{name} = {laid_out(code, 0, len(name) + 3)}")
        return name

    def function(self, wish: str, template: str, /, **parts: Code) -> str:
        """Define a function from a template, in which `$name` is its name and any other `$word` one of `parts`."""
        body, values = Template(dedent(template).strip()), {key: flat(code) for key, code in parts.items()}
        name, is_new = self._name(wish, body.substitute(values, name=wish))
        if is_new:
            self._statements.append(f"\n{body.substitute(values, name=name)}\n")
        return name

    @property
    def imports(self) -> list[tuple[str, str]]:
        return [(module, name) for module, names in self._imports.items() for name in sorted(names)]

    def as_function(self, name: str, result: Code) -> str:
        """All but the imports, as one function that returns the result."""
        body = re.sub(r"\n{3,}", "\n\n", "\n".join([*self._statements, f"return {laid_out(result, 0, 11)}"])).strip()
        return f"def {name}({', '.join(self.parameters.values())}):\n{indent(body, TAB)}"

    def source(self, introduction: list[str], result: Code) -> str:
        if self.parameters:
            ending = f"\ndef build_chain({', '.join(self.parameters.values())}):\n{TAB}return {laid_out(result, 1, 7)}"
        else:
            ending = f"chain = {laid_out(result, 0, 8)}"
        groups: tuple[list[str], list[str]] = [], []
        for module, names in sorted(self._imports.items()):
            start = f"from {module} import "
            line = start + ", ".join(sorted(names))
            if len(line) > WIDTH:
                line = _block(f"{start}(", [f"{name}," for name in sorted(names)], ")", 0)
            groups[module.startswith("langchain")].append(line)
        imports = ["\n".join(group) for group in groups if group]
        text = "\n\n".join([_docstring([*introduction, *self.remarks]), *imports, *self._statements, ending])
        return re.sub(r"\n{4,}", "\n\n\n", text) + "\n"

    def _name(self, wish: str, content: str) -> tuple[str, bool]:
        if known := self._names.get((wish, content)):
            return known, False
        self._uses[wish] += 1
        name = self._names[wish, content] = wish if self._uses[wish] == 1 else f"{wish}_{self._uses[wish]}"
        return name, True


def _docstring(paragraphs: list[str]) -> str:
    escaped = (repr(f"{text}\"'")[1:-4].replace("\\'", "'").replace('"', "'") for text in paragraphs)
    filled = (fill(text, WIDTH - 3, break_long_words=False, break_on_hyphens=False) for text in escaped)
    text = "\n\n".join(filled)
    return f'"""{text}\n"""' if "\n" in text else f'"""{text}"""'
