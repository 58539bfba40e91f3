"""Turning a question into SQL. Nothing here runs the query."""

from __future__ import annotations

from typing import Any

from typing_extensions import TypedDict

from langchain_compat._seam import (
    BasePromptTemplate,
    Runnable,
    RunnablePassthrough,
    StrOutputParser,
    default_prompt,
    written_before,
)

_DIALECTS_WITH_COMMENTS = ("postgresql", "mysql", "oracle")


class SQLInput(TypedDict):
    question: str


class SQLInputWithTables(TypedDict):
    question: str
    table_names_to_use: list[str]


def create_sql_query_chain(
    llm: Runnable[Any, Any],
    db: Any,
    prompt: BasePromptTemplate[Any] | None = None,
    k: int = 5,
    *,
    get_col_comments: bool | None = None,
) -> Runnable[Any, str]:
    """Make a Runnable from `{"question": ...}` to a query for at most `k` rows.

    `db` is a `SQLDatabase`, or anything with its `dialect` and `get_table_info`.
    """
    template = _default_for(db.dialect) if prompt is None else prompt
    if not {"input", "top_k", "table_info"} <= {*template.input_variables, *template.partial_variables}:
        raise ValueError(
            "Prompt must have input variables: 'input', 'top_k', 'table_info'. "
            f"Received prompt with input variables: {template.input_variables}."
        )
    if get_col_comments and db.dialect not in _DIALECTS_WITH_COMMENTS:
        raise ValueError(
            f"get_col_comments=True is only supported for dialects {_DIALECTS_WITH_COMMENTS}, not {db.dialect!r}."
        )
    dialect = str((db.dialect, template)) if written_before("dialect_alone") else db.dialect
    known = {"top_k": str(k), **({"dialect": dialect} if "dialect" in template.input_variables else {})}
    options = {"get_col_comments": True} if get_col_comments else {}

    def cue(inputs: dict[str, Any]) -> str:
        return f"{inputs['question']}\nSQLQuery: "

    def describe_tables(inputs: dict[str, Any]) -> Any:
        return db.get_table_info(table_names=inputs.get("table_names_to_use"), **options)

    def _strip(query: str) -> str:
        return query.strip()

    chain: Runnable[Any, str] = (
        RunnablePassthrough.assign(input=cue, table_info=describe_tables)
        | template.partial(**known)
        | llm.bind(stop=["\nSQLResult:"])
        | StrOutputParser()
        | _strip
    )
    return chain


def _default_for(dialect: str) -> Any:
    by_dialect = default_prompt("langchain.chains.sql_database.prompt:SQL_PROMPTS")
    return by_dialect.get(dialect) or default_prompt("langchain.chains.sql_database.prompt:PROMPT")
