"""Which classes of a project can share an instance, and so its attributes."""

from __future__ import annotations

import ast
from collections import defaultdict
from typing import Any

from langchain_compat._commands.migrate.lcel.files import reachable
from langchain_compat._commands.migrate.usage import last_word


class Kin:
    """A base is known by its name alone, so it may be any class that is called so."""

    def __init__(self, classes: list[ast.ClassDef]) -> None:
        self._bases: dict[Any, set[Any]] = defaultdict(set)
        self._heirs: dict[Any, set[Any]] = defaultdict(set)
        self._known: dict[Any, set[Any]] = {}
        named = defaultdict(list)
        for definition in classes:
            named[definition.name].append(definition)
        for definition in classes:
            words = (last_word(it.value if isinstance(it, ast.Subscript) else it) for it in definition.bases)
            for base in (it for word in words for it in named[word]):
                self._bases[definition].add(base)
                self._heirs[base].add(definition)

    def of(self, owner: object) -> set[Any]:
        """Itself, its subclasses, and the bases of all these. Two subclasses of one base share nothing."""
        if owner not in self._known:
            self._known[owner] = reachable(reachable({owner}, self._heirs), self._bases)
        return self._known[owner]
