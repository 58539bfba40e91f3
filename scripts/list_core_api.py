"""List the public API of the real langchain-core, for tests/core/test_public_api.py to compare ours with.

The listing is YAML: module, then name, then member. A string describes one thing:

    (a, b=, *, c=, **d)   a function or method; `=` marks a default
    = other.module.Name   a name that another module defines
    field, field=         a field of a model or a TypedDict; `=` marks an optional one
    property, value       anything else

A class is a mapping of the members that it declares itself, with its public bases under `<`.
"""

from __future__ import annotations

import ast
import functools
import importlib
import inspect
import pkgutil
import subprocess
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from releases import offline_environment, python_of
from survey import assigned, top_level

LISTING = Path(__file__).resolve().parent.parent / "tests" / "core" / "public_api.yaml"
PACKAGE = "langchain_core"
PROTOCOL = {"__init__", "__call__", "__add__", "__radd__", "__or__", "__ror__", "__getitem__", "__len__", "__iter__"}
PROTOCOL |= {"__enter__", "__exit__", "__aenter__", "__aexit__", "__aiter__"}


def public_modules() -> Iterator[ModuleType]:
    """`_api` counts as public, since every integration imports it."""
    for found in pkgutil.walk_packages(importlib.import_module(PACKAGE).__path__, f"{PACKAGE}."):
        if "._" not in found.name.replace("._api", ""):
            yield importlib.import_module(found.name)


def declared_in(module: ModuleType) -> set[str]:
    """Name what a module defines or lists in `__all__`. Its type variables and its logger are no API."""
    names: set[str] = set()
    for node in top_level(ast.parse(Path(str(module.__file__)).read_bytes()).body):
        names.update([node.name] if hasattr(node, "name") else assigned(node))
    kinds = {name: type(vars(module)[name]).__name__ for name in names & vars(module).keys()}
    own = {name for name, kind in kinds.items() if name[0] != "_" and kind not in ("TypeVar", "ParamSpec", "Logger")}
    return own | {name for name in getattr(module, "__all__", ()) if name[0] != "_"}


def path_of(thing: Any) -> str | None:
    """Return the public path at which langchain-core defines a class or a function."""
    package, _, path = f"{getattr(thing, '__module__', '')}.{getattr(thing, '__qualname__', '<')}".partition(".")
    public = package == PACKAGE and "._" not in f".{path}".replace("._api", "") and not set(path) & set("<[")
    return path if public and (inspect.isclass(thing) or inspect.isroutine(thing)) else None


def parameters(function: Any, *, bound: bool = False) -> str:
    listed = list(inspect.signature(function).parameters.values())[bound:]
    bare = [p.replace(annotation=p.empty, default=p.empty if p.default is p.empty else ...) for p in listed]
    return str(inspect.Signature(bare)).replace("Ellipsis", "")


def fields_of(cls: type) -> dict[str, bool]:
    """Say of each field whether it is required."""
    if hasattr(cls, "__required_keys__"):
        return {
            name: name in cls.__required_keys__ and "NotRequired" not in str(hint)
            for name, hint in cls.__annotations__.items()
        }
    return {name: field.is_required() for name, field in getattr(cls, "model_fields", {}).items()}


def describe_member(member: Any) -> str:
    if isinstance(member, property | functools.cached_property):
        return "property"
    if isinstance(member, staticmethod | classmethod):
        return parameters(member.__func__, bound=isinstance(member, classmethod))
    return parameters(member, bound=True) if inspect.isfunction(member) else "value"


def describe_class(cls: type) -> dict[str, Any]:
    bases = [base for base in cls.__mro__[1:] if path_of(base)]
    nearest = [base for base in bases if not any(base in other.__mro__[1:] for other in bases)]
    described: dict[str, Any] = {"<": " ".join(str(path_of(base)) for base in nearest)} if nearest else {}
    inherited = {item for base in bases for item in fields_of(base).items()}
    described |= {
        name: "field" if needed else "field="
        for name, needed in fields_of(cls).items()
        if (name, needed) not in inherited
    }
    # What a private base provides, its first public subclass declares.
    owners = [c for c in cls.__mro__ if c.__module__.startswith(PACKAGE) and not any(c in b.__mro__ for b in bases)]
    for owner in owners:
        decorators = getattr(owner, "__pydantic_decorators__", None)
        validators = {*decorators.model_validators, *decorators.field_validators} if decorators else set()
        for name, member in vars(owner).items():
            if (name in PROTOCOL or not name.startswith(("_", "model_"))) and name not in validators:
                described.setdefault(name, describe_member(member))
    # Python passes the arguments of an operator by position.
    for name in described.keys() & PROTOCOL - {"__init__", "__call__"}:
        if described[name].startswith("(") and described[name] != "()" and not set(described[name]) & set("*/"):
            described[name] = described[name].replace(")", ", /)")
    return described


def describe(module: str, name: str, thing: Any) -> Any:
    if (home := path_of(thing)) not in (None, f"{module}.{name}"):
        return f"= {home}"
    if not getattr(thing, "__module__", "").startswith(PACKAGE):
        return "value"
    if inspect.isclass(thing):
        return describe_class(thing)
    return parameters(thing) if inspect.isfunction(thing) else "value"


def print_listing() -> None:
    import yaml

    warnings.simplefilter("ignore")
    listing = {}
    for module in public_modules():
        path = module.__name__.removeprefix(f"{PACKAGE}.")
        listing[path] = {name: describe(path, name, getattr(module, name)) for name in declared_in(module)}
    print(f"# Generated by scripts/list_core_api.py from langchain-core {sys.modules[PACKAGE].__version__}")
    print(yaml.safe_dump(listing, width=sys.maxsize), end="")


if __name__ == "__main__":
    if sys.argv[1:] == ["--here"]:
        print_listing()
    else:
        command = [python_of("1.x"), Path(__file__), Path("--here")]
        LISTING.write_bytes(
            subprocess.run(command, check=True, stdout=subprocess.PIPE, env=offline_environment()).stdout
        )
