"""`create_sql_query_chain` becomes the pipe that it built, with the prompt for the database's dialect."""

from __future__ import annotations

import ast
import re
from typing import Any

from langchain_compat._commands.export.code import Dotted, call_of, literal, piped
from langchain_compat._commands.migrate.lcel.construction import Construction
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.flow import Flow
from langchain_compat._commands.migrate.lcel.prompts import constant_prompt, users_prompt
from langchain_compat._commands.migrate.lcel.rewrites.stop_words import answering
from langchain_compat._commands.migrate.usage import last_word
from langchain_compat._seam import default_data, written_before


def query_chain(made: Construction) -> bool:
    options = made.arguments("llm db prompt k")
    if made.flow.variables(made.call).loops(made.call):
        raise StaysError(made.call, "it is made in a loop, so each turn needs its own scope; use a function")
    llm, node = options.need("llm"), options.need("db")
    db, known = made.keep(node, "db"), {"top_k": literal(str(options.fixed("k", 5)))}
    if given := options.get("prompt"):
        prompt = users_prompt(made, given)
    else:
        prompts = default_data("langchain.chains.sql_database.prompt:SQL_PROMPTS")["dict"]
        dialect, *others = {_dialect(made.flow, it) for it in made.flow.origins(node)}
        if others or dialect not in prompts:
            raise StaysError(node, "its prompt depends on the kind of database, which cannot be seen in an address")
        prompt = constant_prompt(made, "SQL_PROMPT", prompts[dialect])
    if _has_dialect(made, prompt.variables) and "dialect" not in prompt.partials:
        if written_before("dialect_alone"):
            raise StaysError(made.call, "its release put the whole prompt where {dialect} stands, which is a fault")
        known["dialect"] = f"{db}.dialect"
    filled = {
        "input": r'lambda inputs: inputs["question"] + "\nSQLQuery: "',
        "table_info": f'lambda inputs: {db}.get_table_info(table_names=inputs.get("table_names_to_use"))',
    }
    if written_before("dialect_alone"):
        filled["top_k"] = f"lambda _: {known.pop('top_k')}"
    pipe = piped(
        call_of(f"{made.imported('RunnablePassthrough')}.assign", **filled),
        Dotted(prompt.code, call_of("partial", **known)) if known else prompt.code,
        *answering(made, llm, ["\nSQLResult:"]),
        "str.strip",
    )
    made.become(pipe, "write_query")
    return True


def _has_dialect(made: Construction, variables: tuple[str, ...] | None) -> bool:
    if variables is None and any(it.arg == "dialect" for it in made.flow.all(ast.keyword)):
        raise StaysError(made.call, "it cannot be seen whether its prompt has a dialect already")
    # A prompt passes over a value that it does not need.
    return "dialect" in variables if variables is not None else not written_before("dialect_alone")


def _dialect(flow: Flow, node: Any) -> str | None:
    """How the address of a `SQLDatabase` begins."""
    match node:
        case ast.Constant(value=str(address)):
            return match[1] if (match := re.match(r"(\w+)(\+\w+)?://", address)) else None
        case ast.JoinedStr(values=[inner, *_]) | ast.BinOp(left=inner):
            pass
        case ast.Call() if last_word(node.func) in ("from_uri", "SQLDatabase", "create_engine"):
            inner = [*node.args, *(it.value for it in node.keywords), node.func][0]
        case _:
            return None
    dialect, *others = {_dialect(flow, it) for it in flow.origins(inner)}
    return None if others else dialect
