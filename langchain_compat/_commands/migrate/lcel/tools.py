"""Whether today's LangChain can describe an agent's tools to a model as the project's release did."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import Any

from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.flow import Flow
from langchain_compat._commands.migrate.lcel.prompts import kind_of
from langchain_compat._commands.migrate.targets import is_old_openai
from langchain_compat._commands.migrate.usage import Function, keywords_of, last_word
from langchain_compat._seam import written_before
from langchain_compat.hook.patches.stock_tools import had_no_schema

# Both pydantics write the same schema for these.
_PLAIN_TYPE = re.compile(r"([Ll]ist\[)?(str|int|float|bool)\]?")
# Their one argument is a text, and its description has never changed.
_STOCK = "ArxivQueryRun DuckDuckGoSearchResults DuckDuckGoSearchRun TavilySearchResults WikipediaQueryRun".split()
_STOCK += ["create_retriever_tool"]
_LOADED = {
    "arxiv": "ArxivQueryRun",
    "ddg-search": "DuckDuckGoSearchRun",
    "llm-math": "Tool",
    "serpapi": "Tool",
    "wikipedia": "WikipediaQueryRun",
}
_LOST = "title"  # Some releases took an argument of this name for the schema's title, and dropped it.


def check_tools(flow: Flow, node: ast.expr) -> bool:
    """Raise if a schema may differ. Return whether any tool may take more than one bare text."""
    if not written_before("pydantic_2_schemas"):
        return True
    has_schema = dict(_schemas(flow, node))
    if unknown := [tool for tool, verdict in has_schema.items() if verdict is None]:
        raise StaysError(unknown[0], "today's LangChain may send another schema for this tool")
    return any(has_schema.values())


def check_tool_results(flow: Flow, llm: ast.expr) -> None:
    makers = [getattr(it, "func", it) for it in flow.origins(llm)]
    if written_before("unnamed_tool_results") or any(
        is_old_openai(name) for it in makers for name in flow.usage(it).names(it)
    ):
        raise StaysError(llm, "this model sent each tool's name with its result, which today's cannot")


def _schemas(flow: Flow, node: ast.expr) -> Iterator[tuple[Any, bool | None]]:
    """Each tool that a list may hold, with what `_has_schema` says of it."""
    for made in flow.origins(node):
        items: list[ast.expr] = []
        match made:
            case ast.List() | ast.Tuple():
                items += made.elts
            case ast.BinOp(op=ast.Add()):
                yield from (*_schemas(flow, made.left), *_schemas(flow, made.right))
            case ast.Call(args=[ast.List(elts=names), *_]) if kind_of(flow, made.func) == "load_tools":
                yield from ((it, _stock_schema(_LOADED.get(flow.constant(it), ""))) for it in names)
            case _:
                raise StaysError(node, "its tools cannot be seen, and today's LangChain may send other schemas")
        for method in (flow.parents[end] for end in flow.uses(made).ends):
            if last_word(method) == "extend" and (call := flow.call_of(method)):
                yield from _schemas(flow, call.args[-1])
            elif last_word(method) in ("append", "insert") and (call := flow.call_of(method)):
                items += call.args[-1:]
        yield from ((tool, _has_schema(flow, tool)) for item in items for tool in flow.origins(item))


def _stock_schema(kind: str) -> bool | None:
    if kind == "Tool":
        return False
    return (kind in _STOCK and not written_before("schemas_without_titles") and not had_no_schema(kind)) or None


def _has_schema(flow: Flow, tool: Any) -> bool | None:
    """None if the schema is not known to be the same."""
    if isinstance(tool, Function) and len(tool.decorator_list) == 1:
        maker = tool.decorator_list[0]
        given = keywords_of(maker) if isinstance(maker, ast.Call) else {}
        is_tool = kind_of(flow, getattr(maker, "func", maker)) == "tool"
        return (is_tool and _is_plain_structured(flow, [tool], given)) or None
    if not isinstance(tool, ast.Call) or "**" in (given := keywords_of(tool)):
        return None
    if kind_of(flow, tool.func) in ("Tool", "Tool.from_function"):
        return "args_schema" in given and (is_plain_model(flow, given["args_schema"].value) or None)
    if kind_of(flow, tool.func) == "StructuredTool.from_function":
        function = given["func"].value if "func" in given else next(iter(tool.args), tool)
        return _is_plain_structured(flow, flow.origins(function), given) or None
    if kind_of(flow, tool.func) in _STOCK and "args_schema" not in given:
        return _stock_schema(kind_of(flow, tool.func))
    fields = _fields(flow, tool.func, "BaseTool") or {}
    schema = fields["args_schema"].value if "args_schema" in fields and "args_schema" not in given else None
    return (schema and is_plain_model(flow, schema)) or None


def _is_plain_structured(flow: Flow, functions: list[Any], given: dict[str, ast.keyword]) -> bool:
    if "args_schema" in given:
        return not written_before("schemas_without_titles") and is_plain_model(flow, given["args_schema"].value)
    return given.keys().isdisjoint(["infer_schema", "**"]) and all(
        isinstance(it, Function)
        and not (it.args.vararg or it.args.kwarg or it.args.kwonlyargs)
        and all(_is_plain_type(arg.annotation) and arg.arg != _LOST for arg in it.args.args)
        and all(map(_is_plain_default, it.args.defaults))
        for it in functions
    )


def is_plain_model(flow: Flow, node: ast.expr) -> bool:
    fields = _fields(flow, node, "BaseModel")
    if fields is None or _LOST in fields or not all(isinstance(it, ast.AnnAssign) for it in fields.values()):
        return False
    is_version_1 = any("v1" in it for cls in flow.origins(node) for it in flow.usage(cls).dotted(cls.bases[0]))
    return not (is_version_1 and written_before("schemas_without_titles")) and all(
        _is_plain_type(it.annotation) and _is_plain_default(it.value) for it in fields.values()
    )


def _fields(flow: Flow, node: ast.expr, base: str) -> dict[str, Any] | None:
    """The assignments in the body of a class that has only this base, and no class inside."""
    match flow.origins(node):
        case [ast.ClassDef(bases=[only], body=body)] if last_word(only) == base and ast.ClassDef not in map(type, body):
            assignments = (it for it in body if isinstance(it, ast.Assign | ast.AnnAssign))
            return {last_word(it.targets[0] if isinstance(it, ast.Assign) else it.target): it for it in assignments}
    return None


def _is_plain_type(annotation: ast.expr | None) -> bool:
    return annotation is None or bool(_PLAIN_TYPE.fullmatch(ast.unparse(annotation)))


def _is_plain_default(node: ast.expr | None) -> bool:
    if isinstance(node, ast.Call) and last_word(node.func) == "Field":
        values = [*node.args, *(it.value for it in node.keywords if it.arg == "default")]
        return keywords_of(node).keys() <= {"description", "default", "enum"} and all(map(_is_plain_default, values))
    return node is None or (isinstance(node, ast.Constant) and node.value is not None)
