"""Imports of LangChain that nothing uses, such as those of chains that were rewritten."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, pairwise

from langchain_compat._commands.migrate.imported import langchain_imports, named_by
from langchain_compat._commands.migrate.names import is_langchain
from langchain_compat._commands.migrate.statements import Clause
from langchain_compat._commands.migrate.usage import Import, Usage, last_word
from langchain_compat_mapping import paths

_TAKE_TYPES = "Dict List Optional Sequence Type TypeVar Union cast dict list type".split()


def _may_name(usage: Usage, text: ast.Constant) -> bool:
    is_listed = isinstance(usage.parents[text], ast.List | ast.Tuple)
    holders = (getattr(it, "func", None) or getattr(it, "value", it) for it, _ in islice(usage.ancestors(text), 2))
    is_a_type = any(last_word(it) in _TAKE_TYPES for it in holders)
    return is_a_type or usage.in_annotation(text) or (is_listed and usage.binds("__all__"))


def repeated(usage: Usage, clauses: Mapping[ast.alias, list[Clause]]) -> Iterator[Import]:
    """Imports that will only repeat an earlier one, of which nothing has made use yet. Notebooks are full of them."""

    def start(node: ast.Name | ast.alias) -> tuple[int, int]:
        return usage.cell(node).number or 0, node.lineno

    def meaning(imported: Import) -> object:
        """We serve a name under several paths."""
        is_ours = all(paths.package_of(it.module or "") == paths.LEGACY for it in clauses[imported.alias])
        return (is_ours and named_by(imported).location.symbol) or clauses[imported.alias]

    earlier: dict[str, Import] = {}
    at_top = (it for it in usage.imports if isinstance(usage.parents[it.statement], ast.Module))
    for imported in sorted((it for it in at_top if clauses.get(it.alias)), key=lambda it: start(it.alias)):
        first = earlier.get(imported.local)
        if (
            first
            and meaning(first) == meaning(imported)
            and all(isinstance(it, Import) and it.alias in clauses for it in usage.globals_named(imported.local))
            and not any(
                start(first.alias) <= start(use) <= start(imported.alias) and not any(usage.scopes(use))
                for use in usage.loads.get(imported.local, ())
            )
        ):
            yield imported
        else:
            earlier[imported.local] = imported


class UnusedImports:
    def __init__(self, usages: Iterable[Usage]) -> None:
        self._borrowed: set[tuple[str, str]] = set()
        """What files take from one another: the last word of a module, and a name or `*`."""
        self._through_stars: set[str] = set()
        """What files may take from a module by way of a `*`, their own or another's."""
        for usage in usages:
            for call in usage.all(ast.Call):
                if (
                    last_word(call.func) in ("patch", "setattr")
                    and call.args
                    and isinstance(path := usage.constant(call.args[0]), str)
                ):
                    self._borrowed.update(pairwise(path.split(".")))
            for imported in (it for it in usage.imports if not is_langchain(it.module)):
                self._borrowed.add((imported.module.rpartition(".")[2], imported.name or ""))
                self._through_stars.update(usage.loads if imported.name == "*" else [imported.name or ""])
                uses = (usage.parents[it] for it in usage.loads.get(imported.local, ()))
                self._borrowed.update((imported.name or imported.module, last_word(it)) for it in uses)

    def of(self, usage: Usage) -> list[Import]:
        source, path = usage.source, usage.source.path.absolute()
        if path.stem == "__init__" and not usage.all(ast.Call):  # It is there to offer what it imports.
            return []
        module = path.parent.name if path.stem == "__init__" else path.stem
        unused = [
            it
            for it in langchain_imports(usage)
            if it.alias.name != "*" and not any(map(usage.imports_of, usage.loads.get(it.local, ())))
        ]
        # `__all__`, a type in quotes, a magic or a cell that could not be read may name one.
        texts = [it.value for it in usage.all(ast.Constant) if isinstance(it.value, str) and _may_name(usage, it)]
        texts += [text for _, text in source.unread]
        texts += [
            cell.line(number) for cell in source.cells for number in cell.magic_lines if "pip" not in cell.line(number)
        ]
        named = set(re.findall(r"\w+", " ".join(texts))) if unused else set()
        return [
            it
            for it in unused
            if it.local not in named
            and (module, it.local) not in self._borrowed
            and not ((module, "*") in self._borrowed and it.local in self._through_stars)
            and not usage.is_guarded(it.alias)
        ]
