"""`create_sql_agent` becomes a prompt and a loop. The tools and their texts stay with `langchain_community`."""

from __future__ import annotations

from langchain_compat._commands.export.code import Code, Dotted, Quoted, call_of, list_of, literal, piped
from langchain_compat._commands.migrate.lcel.construction import Construction, Options
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.plan import Plan
from langchain_compat._commands.migrate.lcel.prompts import Prompt, users_model
from langchain_compat._commands.migrate.lcel.rewrites import replies
from langchain_compat._commands.migrate.lcel.rewrites.agent_prompts import Toolbox, describing
from langchain_compat._commands.migrate.lcel.rewrites.functions import offering
from langchain_compat._commands.migrate.lcel.rewrites.loops import SCRATCHPAD, Planner, loop
from langchain_compat._commands.migrate.lcel.rewrites.stop_words import answering
from langchain_compat._commands.migrate.lcel.rewrites.text_agents import agent_type
from langchain_compat._commands.migrate.lcel.rewrites.text_loop import PIPED_REACT, Protocol, TextPlanner, text_loop
from langchain_compat._commands.migrate.lcel.tools import check_tool_results
from langchain_compat._seam import default_text, written_before
from langchain_compat.agents.agent_types import AgentType

_FOR_THE_EXECUTOR = ("early_stopping_method", "max_execution_time", "max_iterations", "verbose")
_IGNORED = ("handle_parsing_errors", "handle_sql_errors", "return_intermediate_steps")
_QUESTION = Prompt("", ("input",))


def sql_agent(made: Construction) -> Plan:
    options = made.arguments("llm toolkit agent_type")
    options.pass_over(*_IGNORED)  # They went to the agent, which has no such fields.
    llm, given = options.need("llm"), options.left.get("agent_type")
    calls_tools = given is not None and made.flow.constant(given) in ("openai-tools", "tool-calling")
    kind = options.get("agent_type") if calls_tools else agent_type(made, options, "agent_type")
    is_text = kind is AgentType.ZERO_SHOT_REACT_DESCRIPTION
    # A file that imports the toolkit keeps the hook, which gives the tools their old descriptions.
    if written_before("sql_tool_schemas") and not (is_text and "toolkit" in options.left):
        raise StaysError(made.call, "today's SQL tools have other schemas and descriptions than those of its release")
    model = users_model(made, llm)
    if node := options.get("toolkit"):
        toolkit = made.keep(node, "toolkit")
    else:
        maker = made.imported("SQLDatabaseToolkit")
        toolkit = made.bind("toolkit", call_of(maker, llm=model.code, db=made.quote(options.need("db"))))
    tools, executor = made.bind("sql_tools", f"{toolkit}.get_tools()"), options.nested("agent_executor_kwargs")
    for name in filter(options.left.__contains__, _FOR_THE_EXECUTOR):
        executor.given[name] = executor.left[name] = options.need(name)
    if is_text:
        protocol = Protocol(replies.REACT) if written_before("sql_agent_by_runnable") else PIPED_REACT
        described = describing(made, Toolbox(llm, tools), "rendered", in_template=False)
        whole = call_of(f"{made.imported('PromptTemplate')}.from_template", _template(made, options, toolkit))
        prompt = made.bind("agent_prompt", Dotted(whole, call_of("partial", described)))
        pipe = piped(prompt, *answering(made, llm, protocol.stop, model))
        return text_loop(made, executor, TextPlanner(protocol, _QUESTION), made.bind("next_step", pipe), tools)
    if calls_tools:
        check_tool_results(made.flow, llm)
        bound: Code = Dotted(model.code, call_of("bind_tools", tools))
        planner = Planner(_QUESTION, calls_functions=False)
    elif kind is AgentType.OPENAI_FUNCTIONS:
        bound, planner = offering(made, llm, model.code, tools, _QUESTION)
    else:
        raise StaysError(made.call, "a SQL agent cannot be of this agent_type")
    agent = made.bind("next_step", piped(made.bind("agent_prompt", _dialogue(made, options, toolkit)), bound))
    return loop(made, executor, planner._replace(streams=True), agent, tools)


def _text(made: Construction, options: Options, name: str, default: str) -> str:
    return made.quote(node, operand=True) if (node := options.get(name)) else made.imported(default)


def _prefix(made: Construction, options: Options, toolkit: str) -> Code:
    most = made.quote(node) if (node := options.get("top_k")) else "10"
    return call_of(f"{_text(made, options, 'prefix', 'SQL_PREFIX')}.format", dialect=f"{toolkit}.dialect", top_k=most)


def _template(made: Construction, options: Options, toolkit: str) -> Code:
    start, rules, end = (
        default_text(f"langchain.agents.mrkl.prompt:{name}") for name in ("PREFIX", "FORMAT_INSTRUCTIONS", "SUFFIX")
    )
    if written_before("sql_prefix_in_text_agent") and not written_before("sql_agent_by_runnable"):
        options.pass_over("prefix", "suffix", "top_k")
        return made.draft.constant(made.call, "REACT_TEMPLATE", Quoted(f"{start}\n\n{{tools}}\n\n{rules}\n\n{end}"))
    middle = made.draft.constant(made.call, "REACT_RULES", Quoted(f"{{tools}}\n\n{rules}"))
    parts = [_prefix(made, options, toolkit), middle, _text(made, options, "suffix", "SQL_SUFFIX")]
    return call_of(r'"\n\n".join', list_of(parts))


def _dialogue(made: Construction, options: Options, toolkit: str) -> Code:
    messages: list[Code] = [
        call_of(made.imported("SystemMessage"), _prefix(made, options, toolkit)),
        '("human", "{input}")',
        call_of(made.imported("AIMessage"), _text(made, options, "suffix", "SQL_FUNCTIONS_SUFFIX")),
        call_of(made.imported("MessagesPlaceholder"), literal(SCRATCHPAD)),
    ]
    return call_of(f"{made.imported('ChatPromptTemplate')}.from_messages", list_of(messages))
