"""A tool-calling agent and its executor become `create_agent`, between a prompt and its last message.

One that shows its steps, or whose prompt is not seen to end with them, becomes a loop.
"""

from __future__ import annotations

import ast
from typing import NamedTuple

from langchain_compat._commands.export.code import Dotted, call_of, list_of, literal, piped
from langchain_compat._commands.migrate.lcel.construction import Construction
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.plan import Plan
from langchain_compat._commands.migrate.lcel.prompts import messages_of, users_prompt
from langchain_compat._commands.migrate.lcel.rewrites.loops import (
    SCRATCHPAD,
    Planner,
    loop,
    most_steps,
    pass_over_slips,
    pass_over_unread_steps,
    shows_thoughts,
)
from langchain_compat._commands.migrate.lcel.rewrites.memory import with_memory
from langchain_compat._commands.migrate.lcel.rewrites.piped_agents import piped_agent
from langchain_compat._commands.migrate.lcel.rewrites.text_loop import TextPlanner, text_loop
from langchain_compat._commands.migrate.lcel.tools import check_tool_results, check_tools
from langchain_compat._commands.migrate.usage import keywords_of, last_word
from langchain_compat._seam import written_before

_AS_MESSAGES = """
    def as_messages(prompt):
        return {"messages": prompt.to_messages()}
"""
_FINAL_ANSWER = """
    def final_answer(state):
        return state["messages"][-1].content
"""
_ON_ERRORS = "create_agent words its own errors differently: an unknown tool, arguments that do not fit, too many steps"


class Agent(NamedTuple):
    inputs: tuple[str, ...] | None
    reserved: tuple[str, ...]


def tool_calling(made: Construction) -> Agent | Planner:
    options, flow = made.arguments("llm tools prompt"), made.flow
    llm, tools, node = options.need("llm"), options.need("tools"), options.need("prompt")
    first, *others = executors_of(made)
    given = {key: it.value for key, it in keywords_of(first).items()}
    check_tools(flow, tools)
    check_tool_results(flow, llm)
    model, prompt = made.quote(llm, operand=True), users_prompt(made, node)
    streams = not written_before("agents_stream")
    # Only ChatOpenAI is known to stream inside `create_agent` when it is told to.
    can_stream = all("ChatOpenAI" in last_word(getattr(it, "func", it)) for it in flow.origins(llm))
    last = (messages_of(flow, node) or [])[-1:]
    ends_with_steps = any(
        getattr(it, "value", None) in (SCRATCHPAD, f"{{{SCRATCHPAD}}}") for message in last for it in ast.walk(message)
    )
    is_watched = shows_thoughts(made) or ("verbose" in given and flow.constant(given["verbose"]))
    has_own_limits = bool(others) or "max_execution_time" in given
    if is_watched or has_own_limits or not ends_with_steps or (streams and not can_stream):
        made.become(piped(prompt.code, Dotted(model, call_of("bind_tools", made.quote(tools)))), "agent")
        return Planner(prompt, calls_functions=False, streams=streams)
    model += '.model_copy(update={"streaming": True})' * streams
    stop = call_of(made.imported("ModelCallLimitMiddleware"), run_limit=literal(most_steps(made, given)))
    agent = call_of(made.imported("create_agent"), model, made.quote(tools), middleware=list_of([stop]))
    start = piped(f"{prompt.code}.partial({SCRATCHPAD}=[])", made.helper(_AS_MESSAGES))
    # The executor ran one tool at a time.
    made.become(piped(start, Dotted(agent, call_of("with_config", max_concurrency="1"))), "agent")
    made.draft.note(made.call, _ON_ERRORS)
    inputs = prompt.variables and tuple(key for key in prompt.variables if key != SCRATCHPAD)
    return Agent(inputs, prompt.partials)


def executors_of(made: Construction) -> list[ast.Call]:
    """An agent is rewritten together with these."""
    calls = [made.flow.enclosing(end, ast.Call) for end in made.flow.uses(made.call).ends]
    executors = [it for it in calls if it and "AgentExecutor" in ast.unparse(it.func)]
    if not calls or executors != calls:
        raise StaysError(made.call, "it is not only given to an AgentExecutor")
    made.parts[made.call] = list(map(made.rewriting.construction_at, executors))
    return executors


def executor(made: Construction) -> Plan:
    """The agent has its own list of tools, for the model. The executor's are the ones that run."""
    options = made.arguments("agent tools" if "." in made.kind else "")
    node = options.need("agent")
    tools = options.need("tools")
    agent = piped_agent(made, node, tools) or made.part(node, object)
    pass_over_slips(options)
    if isinstance(agent, TextPlanner):
        return text_loop(made, options, agent, made.keep(node, "agent"), made.keep(tools, "tools"))
    if isinstance(agent, Planner):
        return loop(made, options, agent, made.keep(node, "agent"), made.keep(tools, "tools"))
    if not isinstance(agent, Agent):
        raise StaysError(node, "its agent is of no kind that is rewritten")
    if any(ast.dump(tools) != ast.dump(it.options[0].given["tools"]) for it in made.parts[node]):
        raise StaysError(tools, "it is not seen to have the same tools as its agent")
    pass_over_unread_steps(made, options)
    options.fixed("verbose")
    options.get("max_iterations")
    options.fixed("handle_parsing_errors")
    pipe = piped(made.quote(node, operand=True), made.helper(_FINAL_ANSWER))
    plan = Plan(agent.inputs or (), ("output",), pipe, is_open=agent.inputs is None, reserved=agent.reserved)
    return with_memory(made, options, plan)
