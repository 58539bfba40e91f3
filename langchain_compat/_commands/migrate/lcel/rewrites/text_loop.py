"""The executor of a text agent as a plain loop: ask, read the reply, run the tool, and show the model its result."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field

from langchain_compat._commands.export.code import Code, Quoted, call_of, dict_of, literal
from langchain_compat._commands.migrate.lcel.construction import Construction, Options
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.plan import Body, Plan, Values
from langchain_compat._commands.migrate.lcel.prompts import Prompt
from langchain_compat._commands.migrate.lcel.rewrites import replies
from langchain_compat._commands.migrate.lcel.rewrites.loops import (
    SCRATCHPAD,
    SHOW,
    as_executor,
    is_timed,
    limits,
    no_such_tool,
)
from langchain_compat._commands.migrate.lcel.templates import Templates
from langchain_compat._seam import default_text, released_link, written_before, written_since
from langchain_compat.agents.output_parsers.plain_text import both_answer_and_action

_LOOP = r'''
    ${async}def run_agent(agent, tools, inputs$config$more, max_steps=15):
        """Run each tool that the model names, until it answers."""
        steps, direct = [], [tool.name for tool in tools if tool.return_direct]
        deadline = monotonic() + max_seconds  # if timed
        for _ in range(max_steps):
            if monotonic() >= deadline:  # if timed
                break  # if timed
            reply = $ask
            step = $step  # if not forgiving
            try:  # if forgiving
                step = $step  # if forgiving
            except ValueError as error:  # if forgiving
                step = $correction  # if forgiving
            if isinstance(step, AgentFinish):
                $show(step.log, end="\n")  # if verbose
                return step.return_values["output"]$steps
            result = $await$use_tool(tools, step$config)
            steps.append((step, result))
            if step.tool in direct:
                $show("", end="\n")  # if verbose
                return result$steps
        $show("", end="\n")  # if verbose and not generates
        return "Agent stopped due to iteration limit or time limit."$steps  # if not generates
        reply = $ask_last  # if generates
        step = $step  # if generates
        done = step if isinstance(step, AgentFinish) else AgentFinish({"output": reply}, reply)  # if generates
        $show(done.log, end="\n")  # if verbose and generates
        return done.return_values["output"]$steps  # if generates
'''
_USE_TOOL = """
    ${async}def use_tool(tools, step$config):
        if step.tool == "_Exception":  # if forgiving
            return step.tool_input  # if forgiving
        for each in tools:
            if each.name == step.tool:
                return ${await}each.${a}invoke(step.tool_input$config)
        names = ", ".join(tool.name for tool in tools)  # if listing
        return $no_such_tool
"""
_USE_TOOL_ALOUD = r"""
    ${async}def use_tool_aloud(tools, step$config):
        $show(step.log)
        result = $await$use_tool(tools, step$config)
        names = [tool.name for tool in tools]
        print($before_result, end="")  # if labelled
        if step.tool in names:
            $show(result, color=("36;1", "33;1", "38;5;200")[names.index(step.tool) % 3])
        else:
            print(result, end="")
        ends = any(tool.return_direct for tool in tools if tool.name == step.tool)
        print("\n" if ends else $after_result, end="")
        return result
"""
_AS_TEXT = r"""
    def scratchpad(steps):
        return "".join($entry for step, result in steps)
"""
_AS_PREVIOUS_WORK = """
    def previous_work(steps):
        return $frame.format(agent_scratchpad=$as_text(steps)) if steps else ""
"""
_AS_MESSAGES = """
    def scratchpad(steps):
        messages = []
        for step, result in steps:
            messages += [AIMessage(step.log), HumanMessage($response.format(observation=result))]
        return messages
"""
_ONCE_MORE = "langchain.agents.agent:Agent.return_stopped_response#8"
_PREVIOUS_WORK = "langchain.agents.chat.base:ChatAgent._construct_scratchpad#2"


@dataclass(frozen=True)
class Protocol:
    """How a kind of agent and its model talk."""

    reader: str
    """A template of `replies`."""
    stop: tuple[str, ...] = ("\nObservation:", "\n\tObservation:")
    observation: str = "Observation: "
    thought: str = "Thought:"
    is_pipe: bool = False
    """Whether a `create_*` function made it. Such an agent streams, and prints no labels."""
    is_framed: bool = False
    """Whether its steps are introduced as earlier work."""
    response: str | None = None
    """If its steps are messages, the text in which a tool's result is given."""
    holds: dict[str, bool] = field(default_factory=dict)
    parts: dict[str, str] = field(default_factory=dict)


PIPED_REACT = Protocol(replies.REACT, ("\nObservation",), thought="Thought: ", is_pipe=True)


@dataclass(frozen=True)
class TextPlanner:
    """An agent that has become a prompt and a model, which gives a text."""

    protocol: Protocol
    prompt: Prompt
    parser: ast.expr | None = None
    """The program's own."""
    mend: str | None = None
    """The name of the pipe that mends a reply."""
    takes_steps: bool = False
    """Whether its prompt is given the steps themselves."""


def text_loop(made: Construction, options: Options, planner: TextPlanner, agent: str, tools: str) -> Plan:
    verbose, keeps_steps = bool(options.fixed("verbose")), bool(options.fixed("return_intermediate_steps"))
    generates = options.fixed("early_stopping_method", "force") == "generate"
    is_pipe = planner.protocol.is_pipe
    if generates and (is_pipe or planner.takes_steps):
        raise StaysError(made.call, "this kind of agent could not generate a last answer")
    more = limits(made, options)
    advice = _advice(made, options, planner)
    if planner.parser:
        more["parser"] = made.keep(planner.parser, "parser")
    more |= {name: code for name, code in (("mend", planner.mend), ("advise", advice)) if isinstance(code, str)}

    def steps(body: Body, values: Values) -> Values:
        templates = Templates(body, verbose=verbose, generates=generates, timed=is_timed(body, more))
        templates.parts["more"] = "".join(f", {name}" for name in more if name != "max_steps")
        templates.parts["steps"] = ", steps" * keeps_steps
        _reading(made, templates, planner, advice)
        _asking(made, templates, planner)
        _using_tools(templates, planner)
        given: list[Code] = [agent, tools, dict_of(plan.select(values)), *filter(None, [body.config])]
        run = call_of("await " * body.is_async + templates.define(_LOOP), *given, **more)
        if not keeps_steps:
            return {"output": run}
        names = body.local("output"), body.local("steps")
        body.write(f"{', '.join(names)} = ", run)
        return dict(zip(plan.outputs, names, strict=True))

    variables = planner.prompt.variables
    inputs = tuple(key for key in variables or () if key not in (SCRATCHPAD, "intermediate_steps"))
    outputs = ("output", "intermediate_steps") if keeps_steps else ("output",)
    # A pipe's prompt got every input, even one that has a value already.
    reserved = () if is_pipe else planner.prompt.partials
    plan = Plan(
        inputs,
        outputs,
        steps=steps,
        is_open=variables is None or (is_pipe and _overrides(made, planner.prompt)),
        reserved=reserved,
    )
    return as_executor(made, options, plan, verbose=verbose)


def _overrides(made: Construction, prompt: Prompt) -> bool:
    writes_key, keys = made.rewriting.hazards.writes_key, prompt.partials
    return any(writes_key(it.call, keys) or it.given.keys() & set(keys) for it in made.callers)


def _advice(made: Construction, options: Options, planner: TextPlanner) -> bool | str:
    """What `handle_parsing_errors` says: no, yes, or the code of a function from the error to the advice."""
    node = options.get("handle_parsing_errors")
    value = False if node is None else made.flow.constant(node)
    if node is None or value is False:
        is_reworded = written_since("parse_error_explained") or planner.protocol.is_pipe
        made.rewriting.hazards.check_parse_errors(made.call, is_reworded=is_reworded)
        return False
    if planner.parser:
        raise StaysError(node, "its own parser's errors go to the model, and today's end with a link")
    if value is True:
        return True
    if isinstance(value, str):
        return f"lambda error: {made.keep(node, 'advice')}"
    if not all(isinstance(it, ast.Lambda | ast.FunctionDef) for it in made.flow.origins(node)):
        raise StaysError(node, "handle_parsing_errors= is only known at run time")
    if any(isinstance(it, ast.Attribute) for origin in made.flow.origins(node) for it in _uses_of_error(origin)):
        raise StaysError(node, "handle_parsing_errors= reads more of the error than its text")
    return made.keep(node, "advise")


def _uses_of_error(function: ast.Lambda | ast.FunctionDef) -> list[ast.AST]:
    names = {it.arg for it in function.args.args}
    return [it for it in ast.walk(function) if getattr(getattr(it, "value", None), "id", None) in names]


def _reading(made: Construction, templates: Templates, planner: TextPlanner, advice: bool | str) -> None:
    protocol, parts = planner.protocol, templates.parts
    answer_wins = not protocol.is_pipe and not written_before("answer_before_action_wins")
    templates.holds |= {"forgiving": advice, "is_pipe": protocol.is_pipe, "answer_wins": answer_wins, **protocol.holds}
    parts |= {"both": literal(both_answer_and_action()), **protocol.parts}
    parts["block"] = '"```".join(reply.split("```")[:2])' if written_before("json_to_the_last_fence") else "reply"
    parts["whole"] = ", parser=json.loads" if written_before("json_may_be_unfinished") else ""
    # A model reads these errors, so they keep the link that the release gave them.
    link = released_link() if advice or planner.mend else ""
    parts["link"] = link and f" + {made.draft.constant(made.call, 'ERROR_LINK', Quoted(link))}"
    parts["read"] = "parser.parse" if planner.parser else templates.define(protocol.reader)
    parts["step"] = f"{parts['read']}(reply)"
    if planner.mend:
        parts["step"] = f"{parts['await']}{templates.define(replies.MENDING)}(reply, mend{parts['config']})"
    if isinstance(advice, str):
        given = f"ValueError(str(error){parts['link']})" if link else "error"
        parts["correction"] = f'AgentAction("_Exception", advise({given}), str(error){parts["link"]})'
    elif advice:
        module = "output_parsers.react_single_input" if protocol.is_pipe else "mrkl.output_parser"
        keys = {
            "no_action": f"{module}:MISSING_ACTION_AFTER_THOUGHT_ERROR_MESSAGE",
            "no_input": "mrkl.output_parser:MISSING_ACTION_INPUT_AFTER_ACTION_ERROR_MESSAGE",
            "advice": "agent:AgentExecutor._iter_next_step#2",
        }
        parts |= {name: literal(default_text(f"langchain.agents.{key}")) for name, key in keys.items()}
        templates.holds["advises"] = protocol.reader is replies.REACT
        parts["correction"] = f"{templates.define(replies.CORRECTION)}(reply, error)"


def _asking(made: Construction, templates: Templates, planner: TextPlanner) -> None:
    protocol, parts, once_more = planner.protocol, templates.parts, ""
    if templates.holds["generates"]:
        once_more = made.draft.constant(made.call, "LAST_CALL", Quoted(default_text(_ONCE_MORE)))

    def ask(steps: str, key: str = SCRATCHPAD) -> str:
        streams = protocol.is_pipe and not written_before("agents_stream")
        return templates.asking(f'{{**inputs, "{key}": {steps}}}', '"".join' if streams else None)

    if planner.takes_steps:
        parts["ask"] = ask("steps", "intermediate_steps")
    elif protocol.response:
        parts["response"] = made.draft.constant(made.call, "TOOL_RESPONSE", Quoted(protocol.response))
        shown = f"{templates.define(_AS_MESSAGES)}(steps)"
        parts |= {"ask": ask(shown), "ask_last": ask(f"[*{shown}, HumanMessage({once_more}.strip())]")}
    else:
        parts["entry"] = "f" + literal(f"{{step.log}}\n{protocol.observation}{{result}}\n{protocol.thought}")
        shown = parts["as_text"] = templates.define(_AS_TEXT)
        if protocol.is_framed:
            parts["frame"] = made.draft.constant(made.call, "PREVIOUS_WORK", Quoted(default_text(_PREVIOUS_WORK)))
            shown = templates.define(_AS_PREVIOUS_WORK)
        parts |= {"ask": ask(f"{shown}(steps)"), "ask_last": ask(f"{parts['as_text']}(steps) + {once_more}")}


def _using_tools(templates: Templates, planner: TextPlanner) -> None:
    protocol, holds, parts = planner.protocol, templates.holds, templates.parts
    holds |= {"listing": not written_before("invalid_tool_lists_tools"), "labelled": not protocol.is_pipe}
    parts["no_such_tool"] = no_such_tool("step.tool")
    parts["use_tool"] = templates.define(_USE_TOOL)
    if holds["verbose"]:
        parts["show"] = templates.define(SHOW)
        parts["before_result"] = literal(f"\n{protocol.observation}")
        parts["after_result"] = literal("" if protocol.is_pipe else f"\n{protocol.thought}")
        parts["use_tool"] = templates.define(_USE_TOOL_ALOUD)
