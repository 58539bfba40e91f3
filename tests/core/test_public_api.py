"""Our core has the public API of langchain-core, except what docs/core.md lists.

`scripts/list_core_api.py` writes the listing, and explains its format.
"""

import importlib
import inspect
import re
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

import pytest
import yaml

HERE = Path(__file__).parent
LISTING = yaml.load((HERE / "public_api.yaml").read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
P = inspect.Parameter
MISSING = object()


def omissions():
    """Read the patterns in the first column of the table under "Left out"."""
    section = (HERE.parents[1] / "docs" / "core.md").read_text(encoding="utf-8").partition("## Left out")[2]
    cells = [line.split("|")[1] for line in section.splitlines() if line.startswith("| `")]
    return [pattern for cell in cells for pattern in re.findall("`(.+?)`", cell)]


def covers(pattern, gap):
    return any(fnmatchcase(gap, pattern + rest) for rest in ("", ".*", "(*"))


def ours(path):
    module, _, name = path.rpartition(".")
    try:
        return getattr(importlib.import_module(f"langchain_compat_core.{module}"), name, MISSING)
    except ModuleNotFoundError:
        return MISSING


def listed(path):
    module, _, name = path.rpartition(".")
    return LISTING[module][name]


@cache
def parse(signature):
    return list(inspect.signature(eval(f"lambda {signature[1:-1].replace('=', '=0')}: 0")).parameters.values())


def parameter_gaps(signature, function, *, bound=False):
    """Name each parameter for which a call that langchain-core accepts would fail here, or mean something else."""
    theirs, mine = parse(signature), list(inspect.signature(function).parameters.values())[bound:]
    by_name, kinds = {p.name: p for p in mine}, {p.kind for p in mine}
    matched = set()
    for place, their in enumerate(theirs):
        if their.kind in (P.VAR_POSITIONAL, P.VAR_KEYWORD):
            if their.kind not in kinds:
                yield their.name, "is not accepted"
            continue
        at_place = mine[place] if place < len(mine) and mine[place].kind <= P.POSITIONAL_OR_KEYWORD else None
        my = at_place if their.kind is P.POSITIONAL_ONLY else by_name.get(their.name)
        if my is None:
            needed = {P.POSITIONAL_ONLY: {P.VAR_POSITIONAL}, P.KEYWORD_ONLY: {P.VAR_KEYWORD}}
            if not needed.get(their.kind, {P.VAR_POSITIONAL, P.VAR_KEYWORD}) <= kinds:
                yield their.name, "is missing"
            elif their.kind is not P.POSITIONAL_ONLY:
                yield f"~{their.name}", "is accepted, but not declared"
            continue
        matched.add(my.name)
        if their.kind is not P.KEYWORD_ONLY and my is not at_place:
            yield their.name, f"is not at position {place + 1}"
        elif their.kind is not P.POSITIONAL_ONLY and my.kind is P.POSITIONAL_ONLY:
            yield their.name, "cannot be given by name"
        elif their.default is not P.empty and my.default is P.empty:
            yield their.name, "has no default"
    for my in mine:
        if my.name not in matched and my.default is P.empty and my.kind not in (P.VAR_POSITIONAL, P.VAR_KEYWORD):
            yield my.name, "is required only here"


def required_fields(cls):
    if hasattr(cls, "__required_keys__"):
        hints = cls.__annotations__.items()
        return {name: name in cls.__required_keys__ and "NotRequired" not in str(hint) for name, hint in hints}
    return {name: field.is_required() for name, field in getattr(cls, "model_fields", {}).items()}


def member_gaps(cls, name, description):
    if description.startswith("field"):
        if (required := required_fields(cls).get(name)) is None:
            yield "", "is not a field"
        elif required and description == "field=":
            yield "", "has no default"
    elif (member := inspect.getattr_static(cls, name, MISSING)) is MISSING:
        if description.startswith("(") or name not in required_fields(cls):
            yield "", "is missing"
    elif description.startswith("("):
        if not callable(method := getattr(cls, name)):
            yield "", "is not a method"
        else:
            unbound = not isinstance(member, staticmethod | classmethod)
            yield from ((f"({p})", why) for p, why in parameter_gaps(description, method, bound=unbound))
    elif description == "property" and inspect.isfunction(member):
        yield "", "is not a property"


def members_of(path):
    """Give the members of a listed class, inherited ones included, each with the class that declares it."""
    members = {}
    for base in reversed(listed(path).get("<", "").split()):
        members |= members_of(base)
    return members | {name: (path, description) for name, description in listed(path).items() if name != "<"}


def class_gaps(path, cls):
    for base in listed(path).get("<", "").split():
        if ours(base) is not MISSING and ours(base) not in cls.__mro__:
            yield f"{path}.<{base.rpartition('.')[2]}>", "is not a base"
    for name, (owner, description) in members_of(path).items():
        # A gap that is only inherited is reported once, at its source.
        inherited = [] if owner == path or ours(owner) is MISSING else [*member_gaps(ours(owner), name, description)]
        for detail, why in member_gaps(cls, name, description):
            if (detail, why) not in inherited:
                yield f"{path}.{name}{detail}", why


def name_gaps(path):
    thing, description = ours(path), listed(path)
    if isinstance(description, str) and description.startswith("= "):
        if thing is not ours(description[2:]):
            yield path, f"is not {description[2:]}"
    elif thing is MISSING:
        yield path, "is missing"
    elif isinstance(description, dict):
        yield from class_gaps(path, thing) if inspect.isclass(thing) else [(path, "is not a class")]
    elif description.startswith("("):
        yield from ((f"{path}({p})", why) for p, why in parameter_gaps(description, thing))


@cache
def gaps_in(module):
    return dict(gap for name in LISTING[module] for gap in name_gaps(f"{module}.{name}"))


@pytest.mark.parametrize("module", LISTING)
def test_module_has_the_names_and_signatures_of_langchain_core(module):
    patterns = omissions()
    assert [f"{gap} {why}" for gap, why in gaps_in(module).items() if not any(covers(p, gap) for p in patterns)] == []


def test_every_documented_omission_is_still_one():
    gaps = [gap for module in LISTING for gap in gaps_in(module)]
    assert [pattern for pattern in omissions() if not any(covers(pattern, gap) for gap in gaps)] == []


@pytest.mark.parametrize(
    ("function", "faults"),
    [
        (lambda a, b=1, *, c=2, **more: 0, []),
        (lambda a, b=1, c=2, d=3, **more: 0, []),
        (lambda a, b=1, *, c=2: 0, ["rest"]),
        (lambda a, b=1, **more: 0, ["~c"]),
        (lambda a, b=1: 0, ["c", "rest"]),
        (lambda a, *, b=1, c=2, **more: 0, ["b"]),
        (lambda a, b, *, c=2, **more: 0, ["b"]),
        (lambda a, /, b=1, *, c=2, **more: 0, ["a"]),
        (lambda x, b=1, *, c=2, **more: 0, ["a", "x"]),
    ],
)
def test_the_comparison_notices_each_kind_of_difference(function, faults):
    assert [name for name, _ in parameter_gaps("(a, b=, *, c=, **rest)", function)] == faults
