"""Functions that a rewrite adds to a file, written from templates."""

from __future__ import annotations

import ast
import re
from string import Template
from textwrap import dedent

from langchain_compat._commands.migrate.lcel.construction import MODULES
from langchain_compat._commands.migrate.lcel.plan import Body

_CONDITION = re.compile(r"(?m)^(.*)  # if ([\w ]+)\n")


class Templates:
    """In a template, a line that ends like `# if verbose and not timed` is written only if that is so.

    `$word` is one of `parts`. `$async`, `$await`, `$a` and `$config` follow the function that will make the call.
    """

    def __init__(self, body: Body, **holds: object) -> None:
        self._made, self.holds = body.made, holds
        self.parts = {word.strip(): word * body.is_async for word in ("async ", "await ", "a")}
        self.parts["config"] = ", config" * bool(body.config)

    def define(self, template: str) -> str:
        """Add a function with its imports, and return its name."""
        lines = _CONDITION.sub(lambda line: f"{line[1]}\n" * all(map(self._is_so, line[2].split(" and "))), template)
        source = Template(lines).substitute(self.parts)
        names = {node.id for node in ast.walk(ast.parse(dedent(source))) if isinstance(node, ast.Name)}
        return self._made.helper(source, *sorted(names & MODULES.keys()))

    def asking(self, given: str, joined_by: str | None = None) -> str:
        """Code that asks `agent`. With a function that joins the chunks, it streams."""
        call = f"agent.{self.parts['a']}{'stream' if joined_by else 'invoke'}({given}{self.parts['config']})"
        if joined_by is None:
            return self.parts["await"] + call
        return f"{joined_by}([chunk async for chunk in {call}])" if self.parts["async"] else f"{joined_by}({call})"

    def _is_so(self, condition: str) -> bool:
        return bool(self.holds[condition.removeprefix("not ")]) != condition.startswith("not ")
