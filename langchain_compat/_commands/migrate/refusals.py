"""Calls that worked on old releases, and are now refused because they act on a model's word."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from langchain_compat._commands.migrate.findings import Finding, Level
from langchain_compat._commands.migrate.usage import Usage, keywords_of
from langchain_compat_mapping.integrations import DANGEROUS_TOOLS, REMOVED_TOOLS

_RUNS_CODE = "runs code that a model wrote"
_FETCHES = "fetches any address that it is given"
# For each class or function: what it does, and the argument with which the caller accepts that.
_OPT_INS = {
    name: (risk, argument)
    for risk, argument, names in (
        (_RUNS_CODE, "allow_dangerous_code=True", "create_csv_agent create_pandas_dataframe_agent PALChain"),
        (_RUNS_CODE, "allow_dangerous_code=True", "create_spark_dataframe_agent create_xorbits_agent"),
        (_RUNS_CODE, "allow_dangerous_requests=True", "LLMSymbolicMathChain"),
        (_FETCHES, "limit_to_domains=[...]", "APIChain LLMRequestsChain"),
        (
            _FETCHES,
            "allow_dangerous_requests=True",
            """OpenAPIToolkit RequestsDeleteTool RequestsGetTool RequestsPatchTool RequestsPostTool RequestsPutTool
            RequestsToolkit WebResearchRetriever""",
        ),
        (
            "runs queries that a model wrote",
            "allow_dangerous_requests=True",
            """ArangoGraphQAChain FalkorDBQAChain GraphCypherQAChain GraphSparqlQAChain GremlinQAChain HugeGraphQAChain
            KuzuQAChain NebulaGraphQAChain OntotextGraphDBQAChain""",
        ),
    )
    for name in names.split()
}
_NEVER_RUN = ("LLMBashChain", "PALChain")


def refused_calls(usage: Usage) -> Iterator[Finding]:
    for imported in (it for it in usage.imports if it.module.startswith("langchain")):
        for callee in map(usage.whole, imported.uses):
            if (call := usage.call_of(callee)) and "**" not in keywords_of(call):
                for message in (it for dotted in usage.dotted(callee) for it in _objections(usage, call, dotted)):
                    yield usage.finding(call, Level.BLOCKER, "refused", message)


def _objections(usage: Usage, call: ast.Call, dotted: str) -> Iterator[str]:
    name = dotted.partition(".from_")[0].rpartition(".")[2]
    if name == "load_tools":
        yield from _refused_tools(usage, call)
    elif name in _NEVER_RUN and not dotted.startswith("langchain_experimental"):
        yield f"{name} {_RUNS_CODE}, which langchain-compat refuses; call its llm_chain, and run the code in a sandbox"
    elif name in _OPT_INS and _OPT_INS[name][1].partition("=")[0] not in keywords_of(call):
        yield "{} {}, and is now refused unless you pass {}".format(name, *_OPT_INS[name])


def _refused_tools(usage: Usage, call: ast.Call) -> Iterator[str]:
    keywords = keywords_of(call)
    listed = call.args[0] if call.args else getattr(keywords.get("tool_names"), "value", None)
    for value in usage.bindings(listed) if isinstance(listed, ast.Name) else [listed]:
        for name in map(usage.constant, getattr(value, "elts", ())):
            if name in REMOVED_TOOLS:
                yield f"the tool {name} {_RUNS_CODE}, and was removed from LangChain; try llm-math"
            elif name in (*DANGEROUS_TOOLS, "requests_all") and "allow_dangerous_tools" not in keywords:
                yield f"the tool {name} acts on a model's word, so load_tools now needs allow_dangerous_tools=True"
