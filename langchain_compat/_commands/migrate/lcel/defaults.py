"""LangChain's default prompts that a program imports by name become constants of that name."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Iterator

from langchain_compat._commands.export.code import laid_out
from langchain_compat._commands.migrate.imported import langchain_imports
from langchain_compat._commands.migrate.lcel.editing import Draft, Editor, StaysError
from langchain_compat._commands.migrate.lcel.placing import rest_of_line
from langchain_compat._commands.migrate.lcel.prompts import imported_default, prompt_code
from langchain_compat._commands.migrate.statements import indent_of
from langchain_compat._commands.migrate.usage import Import, Usage


def written_out(editor: Editor, usage: Usage) -> Iterator[Draft]:
    """One draft for the file. An import that is in a function, or whose prompt is changed, stays."""
    imports = [it for it in langchain_imports(usage) if imported_default(it) is not None]
    imports = [it for it in imports if _can_go(usage, it, imports)]
    draft = Draft(editor)
    with contextlib.suppress(StaysError):
        for imported in imports:
            for use in usage.loads[imported.local]:
                code = prompt_code(draft, use, imported_default(imported))
                draft.definitions.append((f"{imported.local} = {laid_out(code, 0, len(imported.local) + 3)}", use))
        for statement, module in {it.statement: it.module for it in imports}.items():
            rest = [ast.unparse(alias) for alias in statement.names if all(alias is not it.alias for it in imports)]
            draft.replacements[statement] = f"from {module} import {', '.join(rest)}" * bool(rest)
        yield draft


def _can_go(usage: Usage, imported: Import, imports: list[Import]) -> bool:
    def is_plain(it: Import) -> bool:
        cell, statement = usage.cell(it.statement), it.statement
        is_alone = indent_of(cell, statement) == "" and rest_of_line(cell, statement) is not None
        return is_alone and it.alias.name != "*" and statement.lineno not in cell.magic_lines

    same = [it for it in imports if it.local == imported.local and imported_default(it) == imported_default(imported)]
    uses = usage.loads.get(imported.local, ())
    is_only = all(it in same for it in (*usage.globals_named(imported.local), *usage.imports_named(imported.local)))
    is_changed = any(isinstance(getattr(usage.whole(it), "ctx", None), ast.Store) for it in uses)
    return bool(uses) and is_only and all(map(is_plain, same)) and not is_changed
