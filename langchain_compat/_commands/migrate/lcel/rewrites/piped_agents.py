"""An agent that the program piped together keeps its prompt and its model. The loop takes over from its parser."""

from __future__ import annotations

import ast
from typing import Any

from langchain_compat._commands.export.code import literal
from langchain_compat._commands.migrate.lcel.construction import Construction
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.flow import Flow
from langchain_compat._commands.migrate.lcel.prompts import Prompt, kind_of, users_prompt
from langchain_compat._commands.migrate.lcel.rewrites.loops import SCRATCHPAD, Planner
from langchain_compat._commands.migrate.lcel.rewrites.stop_words import is_of_today
from langchain_compat._commands.migrate.lcel.rewrites.text_loop import PIPED_REACT, TextPlanner
from langchain_compat._commands.migrate.lcel.tools import check_tool_results, check_tools
from langchain_compat._seam import written_before

# For each parser, the functions that wrote the steps which it had read.
_FORMATTERS = {
    "OpenAIFunctionsAgentOutputParser": ("format_to_openai_functions", "format_to_openai_function_messages"),
    "OpenAIToolsAgentOutputParser": ("format_to_openai_tool_messages", "format_to_tool_messages"),
    "ToolsAgentOutputParser": ("format_to_openai_tool_messages", "format_to_tool_messages"),
    "ReActSingleInputOutputParser": ("format_log_to_str",),
}


def piped_agent(made: Construction, node: ast.expr, tools: ast.expr) -> Planner | TextPlanner | None:
    """None if an executor's agent is no pipe."""
    flow = made.flow
    steps = _steps(flow, node)
    if len(steps) == 1:
        return None
    parser = _made_for(flow, steps[-1])
    kind = kind_of(flow, parser.func) if isinstance(parser, ast.Call) and not (parser.args or parser.keywords) else ""
    if len(steps) != 4 or kind not in _FORMATTERS:
        raise StaysError(node, "its agent is no pipe of the inputs, a prompt, a model and a parser of LangChain's")
    first, template, model, last = steps
    llm = _unbound(flow, model)
    if "Tools" not in kind and is_of_today(made, llm):
        raise StaysError(llm, "today's models refuse the `stop` or `functions` that it binds; use create_agent")
    prompt = _take_steps_out(made, first, users_prompt(made, template), kind)
    if kind == "ReActSingleInputOutputParser":
        made.draft.replace(parser, f"{made.imported('StrOutputParser', parser)}()")
        return TextPlanner(PIPED_REACT, prompt)
    if check_tools(flow, tools) and written_before("schemas_without_titles"):
        raise StaysError(tools, "its release sent the titles in these tools' schemas, which today's leaves out")
    if "Tools" in kind:
        check_tool_results(flow, llm)
    _drop_step(made, last)
    if isinstance(statement := flow.parents[parser], ast.Assign):
        made.draft.remove(statement)
    return Planner(prompt, calls_functions="Functions" in kind, streams=not written_before("agents_stream"))


def _steps(flow: Flow, node: ast.expr) -> list[ast.expr]:
    match flow.origins(node):
        case [ast.BinOp(op=ast.BitOr())]:
            pipe = _made_for(flow, node)
            return [*_steps(flow, pipe.left), *_steps(flow, pipe.right)]
    return [node]


def _made_for(flow: Flow, node: ast.expr) -> Any:
    """What a step is. It will be edited, so nothing else may use it."""
    origin, *others = flow.origins(node)
    if others or flow.uses(origin).ends != [node]:
        raise StaysError(node, "a part of its agent's pipe serves something else too")
    return origin


def _unbound(flow: Flow, node: ast.expr) -> ast.expr:
    match flow.origins(node):
        case [ast.Call(func=ast.Attribute(attr=method, value=inner))] if method.startswith("bind"):
            return _unbound(flow, inner)
    return node


def _take_steps_out(made: Construction, first: ast.expr, prompt: Prompt, parser: str) -> Prompt:
    """The loop will give the scratchpad, where the executor gave the steps. Return what else the pipe takes."""
    flow, start = made.flow, _made_for(made.flow, first)
    reads = [flow.parents[it] for it in ast.walk(start) if getattr(it, "value", None) == "intermediate_steps"]
    call = flow.parents[reads[0]] if len(reads) == 1 else None
    match call:
        case ast.Call(args=[ast.Subscript(value=ast.Name(id=inputs))], keywords=[]) if (
            kind_of(flow, call.func) in _FORMATTERS[parser]
        ):
            pass
        case _:
            raise StaysError(first, "its agent writes its steps in a way of its own")
    match start:
        case ast.Call(keywords=[ast.keyword(arg="agent_scratchpad", value=ast.Lambda(body=body))]) if (
            start is first and body is call and kind_of(flow, start.func) == "RunnablePassthrough.assign"
        ):
            _drop_step(made, first)
            return Prompt("", None if prompt.partials else prompt.variables)  # A caller could override those.
    made.draft.replace(call, f"{inputs}[{literal(SCRATCHPAD)}]")
    return Prompt("", _keys_read(start))


def _keys_read(start: ast.expr) -> tuple[str, ...] | None:
    """Those of the input, if each entry of a dict is a lambda that only picks from it."""
    if not isinstance(start, ast.Dict) or not all(isinstance(it, ast.Lambda) for it in start.values):
        return None
    nodes, keys = list(ast.walk(start)), []
    parameters = {it.arg for it in nodes if isinstance(it, ast.arg)}
    for node in nodes:
        match node:
            case ast.Subscript(value=ast.Name(id=name), slice=ast.Constant(value=str(key))) if name in parameters:
                keys.append(SCRATCHPAD if key == "intermediate_steps" else key)
    only_picks = len(keys) == sum(isinstance(it, ast.Name) and it.id in parameters for it in nodes)
    return tuple(dict.fromkeys(keys)) if only_picks else None


def _drop_step(made: Construction, step: ast.expr) -> None:
    pipe = made.flow.parents[step]
    assert isinstance(pipe, ast.BinOp)
    rest = pipe.left if step is pipe.right else pipe.right
    code = made.quote(rest)
    is_first = (rest.lineno, rest.col_offset) == (pipe.lineno, pipe.col_offset)
    made.draft.replace(pipe, code.strip("()") if is_first else code)  # Several lines have brackets around them already.
