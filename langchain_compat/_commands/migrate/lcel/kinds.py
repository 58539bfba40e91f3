"""Which calls make a chain, an agent or a memory of the old kind."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from langchain_compat._commands.migrate.names import Name
from langchain_compat._commands.migrate.usage import Usage

_HOMES = re.compile(r"\.(chains|agents|agent_toolkits|memory)\b")
_NAMES = re.compile(
    r"\w*(Chain|QA|Agent|Executor|Memory)|_?(load|create)_\w*(chain|agent|retriever|runnable)\w*|initialize_agent"
)


def is_legacy(name: Name) -> bool:
    homed = _HOMES.search(name.origin) or name.name == "BaseMemory"
    return bool(homed and _NAMES.fullmatch(name.name)) and name.name != "create_agent"


def constructions(usage: Usage) -> Iterator[tuple[ast.Call, str]]:
    """Each with its kind, such as `LLMChain` or `RetrievalQA.from_llm`."""
    for call in usage.all(ast.Call):
        names = [it for it in usage.names(call.func) if is_legacy(it) and all(map(_is_maker, it.rest))]
        if kinds := sorted({".".join([name.name, *name.rest]) for name in names}):
            others = ["another"] * (len(names) < len(usage.dotted(call.func)))
            yield call, " or ".join([*kinds, *others])


def _is_maker(method: str) -> bool:
    return method.startswith("from_")
