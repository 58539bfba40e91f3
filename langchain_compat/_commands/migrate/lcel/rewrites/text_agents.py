"""A text agent becomes a prompt, and a model that stops before it would invent a tool's result."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import replace
from textwrap import indent
from typing import NamedTuple

from langchain_compat._commands.export.code import TAB, Code, Quoted, call_of, literal, piped
from langchain_compat._commands.migrate.lcel.construction import Construction, Options
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.plan import Body, Plan, Shape
from langchain_compat._commands.migrate.lcel.prompts import Prompt, default_prompt, users_model, users_prompt
from langchain_compat._commands.migrate.lcel.rewrites import agent_prompts, functions, llm, replies
from langchain_compat._commands.migrate.lcel.rewrites.agent_prompts import Toolbox, describing
from langchain_compat._commands.migrate.lcel.rewrites.agents import executors_of
from langchain_compat._commands.migrate.lcel.rewrites.loops import SCRATCHPAD, pass_over_slips
from langchain_compat._commands.migrate.lcel.rewrites.stop_words import answering
from langchain_compat._commands.migrate.lcel.rewrites.text_loop import PIPED_REACT, Protocol, TextPlanner, text_loop
from langchain_compat._commands.migrate.usage import keywords_of, last_word
from langchain_compat._seam import default_text, written_before
from langchain_compat.agents.agent_types import AgentType
from langchain_compat.agents.output_parsers.json_blob import structured_fence

_AGENT_FIELDS = ("allowed_tools", "callback_manager", "llm_chain")
_ALOUD = """
def aloud(pipe):
    def step(inputs, config):
{}

    return RunnableLambda(step)
"""
_ONE_STOP = ("Observation:",)


class _Kind(NamedTuple):
    type: AgentType
    protocol: Protocol
    prompt: Callable[[Construction, Options, Toolbox], tuple[Code, Prompt]]
    parameters: str = ""
    """The first ones of its `create_prompt`."""


CLASSES = {
    "ZeroShotAgent": _Kind(
        AgentType.ZERO_SHOT_REACT_DESCRIPTION, Protocol(replies.REACT), agent_prompts.zero_shot, "prefix suffix"
    ),
    "ConversationalAgent": _Kind(
        AgentType.CONVERSATIONAL_REACT_DESCRIPTION,
        Protocol(replies.CONVERSATION),
        agent_prompts.conversational,
        "prefix suffix",
    ),
    "ChatAgent": _Kind(
        AgentType.CHAT_ZERO_SHOT_REACT_DESCRIPTION,
        Protocol(replies.FENCED_ACTION, _ONE_STOP, is_framed=True),
        agent_prompts.chat,
    ),
    "ConversationalChatAgent": _Kind(
        AgentType.CHAT_CONVERSATIONAL_REACT_DESCRIPTION,
        Protocol(replies.JSON, holds={"fenced": False, "needs_input": True}),
        agent_prompts.conversational_chat,
        "system_message human_message",
    ),
    "StructuredChatAgent": _Kind(
        AgentType.STRUCTURED_CHAT_ZERO_SHOT_REACT_DESCRIPTION,
        Protocol(replies.JSON, _ONE_STOP, is_framed=True, holds={"fenced": True, "needs_input": False}),
        agent_prompts.structured_chat,
        "prefix suffix",
    ),
    "SelfAskWithSearchAgent": _Kind(
        AgentType.SELF_ASK_WITH_SEARCH,
        Protocol(replies.SELF_ASK, ("\nIntermediate answer:", "\n\tIntermediate answer:"), "Intermediate answer: ", ""),
        agent_prompts.self_ask,
    ),
    "ReActDocstoreAgent": _Kind(
        AgentType.REACT_DOCSTORE, Protocol(replies.DOCSTORE, ("\nObservation:",)), agent_prompts.docstore
    ),
}
AROUND_A_CHAIN = (*CLASSES, "LLMSingleActionAgent")


def _protocol(kind: _Kind, options: Options) -> Protocol:
    """A kind's protocol, with what its release and its arguments decide."""
    match kind.type:
        case AgentType.CONVERSATIONAL_REACT_DESCRIPTION:
            # Its prompt may have taken this argument already.
            options.left.update((key, it) for key, it in options.given.items() if key == "ai_prefix")
            speaker = literal(f"{options.fixed('ai_prefix', 'AI')}:")
            flags = "" if written_before("input_of_several_lines") else ", re.DOTALL"
            return replace(kind.protocol, parts={"speaker": speaker, "flags": flags})
        case AgentType.CHAT_CONVERSATIONAL_REACT_DESCRIPTION:
            usual = default_text("langchain.agents.conversational_chat.prompt:TEMPLATE_TOOL_RESPONSE")
            return replace(kind.protocol, response=options.fixed("template_tool_response", usual))
        case AgentType.STRUCTURED_CHAT_ZERO_SHOT_REACT_DESCRIPTION:
            return replace(kind.protocol, parts={"fence": f'r"{structured_fence()}"'})
    return kind.protocol


def initialize(made: Construction) -> Plan:
    options = made.arguments("tools llm agent")
    chosen = agent_type(made, options, "agent")
    pass_over_slips(options, "tools", "llm", "agent_kwargs", "agent_path")
    if chosen is AgentType.OPENAI_FUNCTIONS:
        return functions.initialize(made, options)
    kind = next((it for it in CLASSES.values() if it.type is chosen), None)
    if kind is None:
        raise StaysError(made.call, f"there is no rewrite for an agent of the type {chosen.value}")
    node = options.need("tools")
    tools = Toolbox(node, made.keep(node, "tools"))
    planner, pipe = _assembled(made, kind, options.nested("agent_kwargs"), options.need("llm"), tools)
    made.pieces["agent.llm_chain.prompt"] = planner.prompt.code
    return text_loop(made, options, planner, made.bind("next_step", pipe), tools.code)


def from_llm_and_tools(made: Construction) -> TextPlanner:
    options = made.arguments("llm tools")
    executors_of(made)
    model, tools = options.need("llm"), options.need("tools")
    kind = CLASSES[made.kind.partition(".")[0]]
    planner, pipe = _assembled(made, kind, options, model, Toolbox(tools, made.keep(tools, "tools")))
    made.become(pipe, "agent")
    return planner


def created(made: Construction) -> TextPlanner:
    """The `create_*_agent` functions take a whole prompt, with variables for the tools."""
    options = made.arguments("llm tools prompt")
    executors_of(made)
    model, tools, prompt = options.need("llm"), options.need("tools"), users_prompt(made, options.need("prompt"))
    protocol, form = PIPED_REACT, "rendered"
    if "react" not in made.kind:
        protocol = replace(protocol, reader=replies.JSON, holds={"fenced": False, "needs_input": False})
    if "json" in made.kind:
        usual = default_text("langchain.agents.json_chat.prompt:TEMPLATE_TOOL_RESPONSE")
        protocol = replace(protocol, response=options.fixed("template_tool_response", usual))
    elif "structured" in made.kind:
        form = "arguments"
        if written_before("structured_stop_on_new_line"):
            protocol = replace(protocol, stop=("Observation",))
    if isinstance(options.left.get("stop_sequence"), ast.List):
        protocol = replace(protocol, stop=tuple(options.words("stop_sequence")))
    elif not options.fixed("stop_sequence", True):
        protocol = replace(protocol, stop=())
    described = describing(made, Toolbox(tools, made.quote(tools)), form, in_template=False)
    made.become(piped(call_of(f"{prompt.code}.partial", described), *answering(made, model, protocol.stop)), "agent")
    variables = prompt.variables and tuple(it for it in prompt.variables if it not in ("tools", "tool_names"))
    prompt = Prompt("", variables, (*prompt.partials, "tools", "tool_names"))
    return TextPlanner(protocol, prompt, options.get("output_parser"))


def created_self_ask(made: Construction) -> TextPlanner:
    options = made.arguments("llm tools prompt")
    executors_of(made)
    options.pass_over("tools")
    prompt = users_prompt(made, options.need("prompt"))
    protocol = Protocol(replies.SELF_ASK, ("\nIntermediate answer:",), "\nIntermediate answer: ", "", is_pipe=True)
    if "chat_history" in (prompt.variables or ()):
        raise StaysError(made.call, "it gave its prompt an empty chat_history where the caller gave none")
    made.become(piped(prompt.code, *answering(made, options.need("llm"), protocol.stop)), "agent")
    return TextPlanner(protocol, prompt._replace(code=""))


def around_a_chain(made: Construction) -> TextPlanner:
    """An agent that is given its `LLMChain`. `planning_chain` has bound the stop words into that."""
    options = made.arguments()
    executors_of(made)
    node = options.need("llm_chain")
    shape, chains = made.part(node, Shape), made.parts[node]
    if any(_agent_of(it) is not made.call for it in chains):
        raise StaysError(node, "its LLMChain serves something else too")
    options.pass_over("allowed_tools", "tools", "verbose", "stop", "handle_parsing_errors")
    made.draft.replace(made.call, made.quote(node))
    prompt = Prompt("", None if shape.plan.is_open else shape.plan.inputs)
    if made.kind == "LLMSingleActionAgent":
        stop = _stop_words(chains[0], made.call)
        protocol = Protocol("", stop, stop[0] if stop else "", "")
        return TextPlanner(protocol, prompt, options.need("output_parser"), takes_steps=True)
    if SCRATCHPAD not in (prompt.variables or ()):
        raise StaysError(node, f"its prompt is not seen to have {{{SCRATCHPAD}}}")
    return TextPlanner(_protocol(CLASSES[made.kind], options), prompt, options.get("output_parser"))


def planning_chain(made: Construction) -> Plan:
    """Any `LLMChain`. An agent gave its own the stop words with each call."""
    if (agent := _agent_of(made)) is None:
        return llm.llm_chain(made)
    options = made.arguments()
    node = options.need("prompt")
    prompt = users_prompt(made, node)
    match made.flow.origins(node):
        case [ast.Call(func=ast.Attribute(attr="create_prompt", value=owner)) as call] if last_word(owner) in CLASSES:
            prompt = prompt._replace(variables=_write_out(made.beside(call), CLASSES[last_word(owner)]))
        case [ast.Call() as call] if prompt.variables is None and (given := keywords_of(call).get("input_variables")):
            prompt = prompt._replace(variables=tuple(Options(made, {"variables": given.value}).words("variables")))
    verbose = options.verbosity()
    pipe = piped(
        prompt.code, *llm.shown(made, verbose), *answering(made, options.need("llm"), _stop_words(made, agent))
    )
    if not verbose:
        return llm.pipe_plan(prompt, "text", pipe)
    body = Body(made)
    with body.announced("LLMChain"):
        body.write("return pipe.invoke(inputs, config)")
    aloud = made.helper(_ALOUD.format(indent("\n".join(body.lines), TAB)), "RunnableLambda")
    if isinstance(verbose, str):
        quiet = made.bind("next_step", pipe)
        return llm.pipe_plan(prompt, "text", f"({aloud}({quiet}) if {verbose} else {quiet})")
    return llm.pipe_plan(prompt, "text", call_of(aloud, pipe))


def _agent_of(chain: Construction) -> ast.Call | None:
    match [chain.flow.parents[end] for end in chain.flow.uses(chain.call).ends]:
        case [ast.keyword(arg="llm_chain") as keyword]:
            call = chain.flow.parents[keyword]
            assert isinstance(call, ast.Call)
            return call if last_word(call.func) in AROUND_A_CHAIN else None
    return None


def _stop_words(chain: Construction, agent: ast.Call) -> tuple[str, ...]:
    if kind := CLASSES.get(last_word(agent.func)):
        return kind.protocol.stop
    given = keywords_of(agent).get("stop")
    return tuple(Options(chain, {"stop": given.value}).words("stop")) if given else Protocol.stop


def _write_out(made: Construction, kind: _Kind) -> tuple[str, ...] | None:
    """Replace a call of an agent's `create_prompt`, and return the prompt's variables."""
    options = made.arguments(f"tools {kind.parameters}")
    tools = options.need("tools")
    code, prompt = kind.prompt(made, options, Toolbox(tools, made.quote(tools)))
    made.draft.replace(made.call, code)
    return prompt.variables


def agent_type(made: Construction, options: Options, name: str) -> AgentType:
    if (node := options.get(name)) is None:
        return AgentType.ZERO_SHOT_REACT_DESCRIPTION
    names = {it.value if isinstance(it, ast.Constant) else last_word(it) for it in made.flow.origins(node)}
    for known in AgentType:
        if names <= {known.name, known.value}:
            return known
    raise StaysError(node, f"{name}= is only known at run time")


def _assembled(
    made: Construction, kind: _Kind, options: Options, model: ast.expr, tools: Toolbox
) -> tuple[TextPlanner, Code]:
    code, prompt = kind.prompt(made, options, tools)
    protocol = _protocol(kind, options)
    prompt, parser, mend = prompt._replace(code=made.bind("agent_prompt", code)), options.get("output_parser"), None
    options.pass_over(*(name for name in options.left if name not in _AGENT_FIELDS))  # An agent ignored these.
    if kind.prompt is not agent_prompts.structured_chat or parser:
        return TextPlanner(protocol, prompt, parser), piped(prompt.code, *answering(made, model, protocol.stop))
    named = users_model(made, model)
    fix = default_prompt(made, "MENDING_PROMPT", "langchain.output_parsers.prompts:NAIVE_FIX_PROMPT")
    instructions = default_text("langchain.agents.structured_chat.prompt:FORMAT_INSTRUCTIONS")
    filled = f"{fix.code}.partial(instructions={made.draft.constant(made.call, 'MENDING_RULES', Quoted(instructions))})"
    mend = made.bind("mend", piped(filled, named.code, llm.text_parser(made, named)))
    return TextPlanner(protocol, prompt, mend=mend), piped(prompt.code, *answering(made, model, protocol.stop, named))
