"""`AgentExecutor` as a plain loop, for the agents whose requests or output `create_agent` would change."""

from __future__ import annotations

import ast
from dataclasses import replace
from typing import NamedTuple

from langchain_compat._commands.export.code import Code, call_of, dict_of, literal
from langchain_compat._commands.migrate.lcel.construction import Construction, Options
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.plan import Body, Plan, Values, announcing, settled, stepwise
from langchain_compat._commands.migrate.lcel.prompts import Prompt
from langchain_compat._commands.migrate.lcel.rewrites.memory import with_memory
from langchain_compat._commands.migrate.lcel.templates import Templates
from langchain_compat._seam import default_text, written_before

SCRATCHPAD = "agent_scratchpad"

_EXECUTOR_FIELDS = """
    agent callback_manager callbacks early_stopping_method handle_parsing_errors max_execution_time max_iterations
    memory metadata name return_intermediate_steps stream_runnable tags tools trim_intermediate_steps verbose
""".split()
_FUNCTIONS = '''
    ${async}def run_agent(agent, tools, inputs$config$more, max_steps=15):
        """Run each function that the model calls, until it answers."""
        steps = []
        deadline = monotonic() + max_seconds  # if timed
        for _ in range(max_steps):
            if monotonic() >= deadline:  # if timed
                break  # if timed
            reply = $ask
            call = reply.additional_kwargs.get("function_call")
            if not call:
                $show(reply.content, end="\\n")  # if verbose
                return reply.content
            arguments = json.loads(call["arguments"].strip() or "{}", strict=False)  # if not forgiving
            try:  # if forgiving
                arguments = json.loads(call["arguments"].strip() or "{}", strict=False)  # if forgiving
            except ValueError:  # if forgiving
                steps.append(AIMessage(f"Could not parse tool input: {call}"))  # if forgiving
                continue  # if forgiving
            result = $await$use_tool(tools, call["name"], arguments$reply$config)
            if any(tool.return_direct for tool in tools if tool.name == call["name"]):
                print()  # if verbose
                $show("", end="\\n")  # if verbose
                return result
            steps += [reply, FunctionMessage($as_text(result), name=call["name"])]
        $show("", end="\\n")  # if verbose
        return "Agent stopped due to iteration limit or time limit."
'''
_TOOLS = '''
    ${async}def run_agent(agent, tools, inputs$config$more, max_steps=15):
        """Run the tools that the model calls, until it answers."""
        steps, direct = [], [[tool.name] for tool in tools if tool.return_direct]
        deadline = monotonic() + max_seconds  # if timed
        for _ in range(max_steps):
            if monotonic() >= deadline:  # if timed
                break  # if timed
            reply = $ask
            if reply.invalid_tool_calls:
                problem = f"Could not parse tool input: {reply.invalid_tool_calls[0]}"
                raise ValueError(problem)  # if not forgiving
                steps.append(AIMessage(problem))  # if forgiving
                continue  # if forgiving
            if not reply.tool_calls:
                $show(reply.content, end="\\n")  # if verbose
                return reply.content
            steps.append(reply)
            for call in reply.tool_calls:
                result = $await$use_tool(tools, call["name"], call["args"]$reply$config)
                steps.append(ToolMessage($as_text(result), tool_call_id=call["id"]))
            if [call["name"] for call in reply.tool_calls] in direct:
                print()  # if verbose
                $show("", end="\\n")  # if verbose
                return result
        $show("", end="\\n")  # if verbose
        return "Agent stopped due to $limit."
'''
_USE_TOOL = r"""
    ${async}def use_tool(tools, name, arguments$reply$config):
        given = arguments.get("__arg1", arguments)  # The one argument of a tool that takes a bare text.
        said = f"responded: {reply.content}" if reply.content else ""  # if verbose
        $show(f"\nInvoking: `{name}` with `{given}`\n{said}\n\n")  # if verbose
        for each in tools:  # if not verbose
        for number, each in enumerate(tools):  # if verbose
            if each.name == name:
                return ${await}each.${a}invoke(given$config)  # if not verbose
                result = ${await}each.${a}invoke(given$config)  # if verbose
                $show(result, color=("36;1", "33;1", "38;5;200")[number % 3])  # if verbose
                return result  # if verbose
        names = ", ".join(tool.name for tool in tools)  # if listing
        print($no_such_tool, end="")  # if verbose
        return $no_such_tool
"""
SHOW = r"""
    def show(text, color="32;1", end=""):
        print(f"\033[{color}m\033[1;3m{text}\033[0m", end=end)
"""
_AS_TEXT = """
    def as_text(result):
        try:
            return result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
        except (TypeError, ValueError):
            return str(result)
"""
_CLOSE_THOUGHT = '''
    def close_thought(config):
        """Have Streamlit mark the agent's last thought as complete."""
        for handler in (config or {}).get("callbacks") or ():
            handler.on_agent_finish(AgentFinish({}, ""), run_id=None)
'''
_JOIN = """
    def joined(chunks):
        first, *rest = chunks
        return sum(rest, first)
"""
_ON_ERRORS = "arguments that are not JSON are reported in other words than before"


class Planner(NamedTuple):
    """An agent that has become a prompt and a model, which gives a message."""

    prompt: Prompt
    calls_functions: bool
    streams: bool = False
    as_tools: bool = False
    """Whether its functions are sent as tools."""


def loop(made: Construction, options: Options, planner: Planner, agent: str, tools: str) -> Plan:
    verbose, forgiving = bool(options.fixed("verbose")), options.get("handle_parsing_errors")
    forgives = bool(forgiving and made.flow.constant(forgiving))
    if forgives:
        made.draft.note(made.call, _ON_ERRORS)
    if options.fixed("early_stopping_method", "force") != "force":
        raise StaysError(made.call, "only the early_stopping_method 'force' is rewritten")
    limit = limits(made, options)
    pass_over_unread_steps(made, options)

    def steps(body: Body, values: Values) -> Values:
        run = _write_loop(body, planner, verbose=verbose, forgives=forgives, timed=is_timed(body, limit))
        given: list[Code] = [agent, tools, dict_of(plan.select(values)), *filter(None, [body.config])]
        return {"output": call_of("await " * body.is_async + run, *given, **limit)}

    variables = planner.prompt.variables
    inputs = tuple(key for key in variables or () if key != SCRATCHPAD)
    plan = Plan(inputs, ("output",), steps=steps, is_open=variables is None, reserved=planner.prompt.partials)
    whole = replace(plan, inputs=("input",)) if plan.is_open and planner.calls_functions else plan
    return as_executor(made, options, whole, verbose=verbose)


def as_executor(made: Construction, options: Options, loop: Plan, *, verbose: bool) -> Plan:
    """A loop, with all that the executor did around it."""
    inner = stepwise(made, loop, "steps")

    def steps(body: Body, values: Values) -> Values:
        if not (body.config and shows_thoughts(made)):
            return inner(body, values)
        outputs = settled(body, inner(body, values))
        body.write("", call_of(Templates(body).define(_CLOSE_THOUGHT), body.config))
        return outputs

    plan = replace(loop, steps=steps)
    is_named = made.kind == "create_sql_agent" and not written_before("name_in_serialized")
    name = "SQL Agent Executor" if is_named else "AgentExecutor"
    return with_memory(made, options, announcing(made, plan, name, "steps") if verbose else plan)


def shows_thoughts(made: Construction) -> bool:
    """Streamlit's handler follows the model and the tools, but only an executor told it of the end."""
    return made.rewriting.hazards.mentions(made.call, "StreamlitCallbackHandler")


def most_steps(made: Construction, given: dict[str, ast.expr]) -> int:
    limit = made.flow.constant(given["max_iterations"]) if "max_iterations" in given else 15
    if not isinstance(limit, int):
        raise StaysError(given["max_iterations"], "max_iterations= is not a fixed number")
    return limit


def limits(made: Construction, options: Options) -> dict[str, Code]:
    """The arguments that give a loop the executor's limits."""
    found: dict[str, Code] = {}
    if (seconds := options.fixed("max_execution_time")) is not None:
        found["max_seconds"] = literal(seconds)
    options.get("max_iterations")
    return found | ({} if (most := most_steps(made, options.given)) == 15 else {"max_steps": literal(most)})


def is_timed(body: Body, limit: dict[str, Code]) -> bool:
    if body.is_async and "max_seconds" in limit:
        raise StaysError(body.made.call, "its max_execution_time cancelled a step that was under way")
    return "max_seconds" in limit


def pass_over_slips(options: Options, *known: str) -> None:
    """The executor ignored what it did not know, such as `agent_type=` or `handle_parse_errors=`."""
    options.pass_over(*(name for name in options.left if name not in (*_EXECUTOR_FIELDS, *known)))


def pass_over_unread_steps(made: Construction, options: Options) -> None:
    """Today's LangChain has no class for these steps, which does not matter if only the answer is read."""
    if made.is_only_called and all(it.reads is not None and set(it.keys_read) <= {"output"} for it in made.callers):
        options.pass_over("return_intermediate_steps")


def no_such_tool(name: str) -> str:
    """Code for what the model is told. `names` lists the tools."""
    wording = f"{{{name}}} is not a valid tool, try another one."
    if not written_before("invalid_tool_lists_tools"):
        wording = default_text("langchain.agents.tools:InvalidTool._run#2")
        wording = wording.format(requested_tool_name=f"{{{name}}}", available_tool_names_str="{names}")
    return f"f{literal(wording)}"


def _write_loop(body: Body, planner: Planner, *, verbose: bool, forgives: bool, timed: bool) -> str:
    listing = not written_before("invalid_tool_lists_tools")
    templates = Templates(body, verbose=verbose, forgiving=forgives, listing=listing, timed=timed)
    parts, given = templates.parts, f'{{**inputs, "{SCRATCHPAD}": steps}}'
    parts["ask"] = templates.asking(given, joined_by=templates.define(_JOIN) if planner.streams else None)
    parts |= {"reply": ", reply" * verbose, "no_such_tool": no_such_tool("name"), "more": ", max_seconds" * timed}
    parts |= {"show": templates.define(SHOW) if verbose else "", "as_text": templates.define(_AS_TEXT)}
    parts["limit"] = "iteration limit or time limit" if planner.calls_functions else "max iterations"
    parts["use_tool"] = templates.define(_USE_TOOL)
    return templates.define(_FUNCTIONS if planner.calls_functions and not planner.as_tools else _TOOLS)
