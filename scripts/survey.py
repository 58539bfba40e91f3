"""Read, without running it, which names each module of an installed LangChain release offers, and from where."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple

PACKAGES = (
    "langchain",
    "langchain_classic",
    "langchain_community",
    "langchain_core",
    "langchain_openai",
    "langchain_text_splitters",
)


class Place(NamedTuple):
    """A name in a module. Without a name, the module itself."""

    module: str
    name: str


@dataclass
class Module:
    defined: dict[str, str] = field(default_factory=dict)  # To "class", "function" or "value".
    imported: dict[str, Place] = field(default_factory=dict)
    renamed: dict[str, Place] = field(default_factory=dict)  # `B = A` and `import A as B`; also in `defined`.
    starred: list[str] = field(default_factory=list)
    exports: set[str] | None = None


def is_langchain(module: str) -> bool:
    return module.partition(".")[0] in PACKAGES and "pydantic_v1" not in module


def top_level(body: list[ast.stmt], *, typing_only: bool = False) -> Iterator[ast.stmt]:
    """Yield the statements that run on import, through `if` and `try`."""
    for node in body:
        if isinstance(node, ast.If):
            test = ast.unparse(node.test)
            if "__main__" not in test and (typing_only or "TYPE_CHECKING" not in test):
                yield from top_level(node.body, typing_only=typing_only)
            yield from top_level(node.orelse, typing_only=typing_only)
        elif isinstance(node, ast.Try):
            fallbacks = [statement for handler in node.handlers for statement in handler.body]
            yield from top_level([*fallbacks, *node.body, *node.orelse], typing_only=typing_only)
        else:
            yield node


def assigned(node: ast.stmt) -> list[str]:
    if not isinstance(node, ast.Assign | ast.AnnAssign) or node.value is None:
        return []
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    parts = [part for target in targets for part in getattr(target, "elts", [target])]
    return [part.id for part in parts if isinstance(part, ast.Name)]


def read_module(path: Path, name: str) -> Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse(path.read_bytes())
    package = name if path.stem == "__init__" else name.rpartition(".")[0]
    module = Module()

    def define(key: str, kind: str) -> None:
        module.defined[key] = kind
        module.imported.pop(key, None)

    def take(node: ast.ImportFrom) -> None:
        source = resolve_name("." * node.level + (node.module or ""), package)
        for alias in node.names if source != "__future__" else ():
            if alias.name == "*":
                module.starred.append(source)
            elif alias.asname not in (None, alias.name) and is_langchain(source):
                define(alias.asname, "value")
                module.renamed[alias.asname] = Place(source, alias.name)
            else:
                module.imported[alias.asname or alias.name] = Place(source, alias.name)

    # A module with `__getattr__` serves lazily what it imports for type checkers, or inside its importing functions.
    lazy = any(getattr(node, "name", "") == "__getattr__" or "__getattr__" in assigned(node) for node in tree.body)
    for node in top_level(tree.body, typing_only=lazy):
        if isinstance(node, ast.ImportFrom):
            take(node)
        elif isinstance(node, ast.Import):
            for alias in node.names:
                whole = alias.name if alias.asname else alias.name.partition(".")[0]
                module.imported[alias.asname or whole] = Place(whole, "")
        elif isinstance(node, ast.ClassDef):
            define(node.name, "class")
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            if not (lazy and node.name.startswith(("__getattr__", "_import_"))):
                define(node.name, "function")
                continue
            for inner in ast.walk(node):
                if isinstance(inner, ast.ImportFrom):
                    take(inner)
        for target in assigned(node):
            if target == "__all__":
                strings = (item.value for item in ast.walk(node.value) if isinstance(item, ast.Constant))
                module.exports = set(strings) or None
            elif lazy and target.lower().endswith("_lookup") and isinstance(node.value, ast.Dict):
                for key, value in zip(node.value.keys, node.value.values, strict=True):
                    if isinstance(key, ast.Constant) and isinstance(value, ast.Constant):
                        module.imported.setdefault(key.value, Place(value.value, key.value))
            else:
                define(target, "value")
                if isinstance(node.value, ast.Name) and node.value.id != target:
                    module.renamed[target] = Place(name, node.value.id)
    return module


class Release:
    """The LangChain packages in one site-packages folder."""

    def __init__(self, site: Path) -> None:
        self.site = site
        self.modules: dict[str, Module] = {}
        for path in sorted(path for package in PACKAGES for path in (site / package).rglob("*.py")):
            parts = path.relative_to(site).with_suffix("").parts
            name = ".".join(parts).removesuffix(".__init__")
            if all(part.isidentifier() for part in parts) and is_langchain(name) and parts[-1] != "__main__":
                self.modules[name] = read_module(path, name)
        for module in self.modules.values():
            for source in module.starred:
                for name in self.star_names(source):
                    if name not in module.defined:
                        module.imported.setdefault(name, Place(source, name))

    def names(self, module: str) -> set[str]:
        found = self.modules.get(module, Module())
        return {name for name in (*found.defined, *found.imported) if not name.startswith("__")}

    def star_names(self, module: str) -> set[str]:
        exports = self.modules.get(module, Module()).exports
        return {name for name in self.names(module) if (name in exports if exports else not name.startswith("_"))}

    def definition(self, place: Place) -> Place | None:
        """Follow imports to where a name is defined, which may be outside LangChain."""
        seen = set()
        while is_langchain(place.module):
            module = self.modules.get(place.module)
            if module is None or place in seen:
                return None
            seen.add(place)
            if place.name not in module.imported:
                return place if place.name in module.defined else None
            place = module.imported[place.name]
        return place._replace(module="pydantic.v1") if "pydantic_v1" in place.module else place

    def serial_ids(self) -> dict[str, str]:
        """Return the release's own maps from `lc` id to class path, Python's and JavaScript's, as dotted names."""
        path = self.site / "langchain_core" / "load" / "mapping.py"
        body = ast.parse(path.read_bytes()).body if path.exists() else []
        tables = [ast.literal_eval(node.value) for node in body if isinstance(getattr(node, "value", None), ast.Dict)]
        return {".".join(key): ".".join(value) for table in tables for key, value in table.items()}
