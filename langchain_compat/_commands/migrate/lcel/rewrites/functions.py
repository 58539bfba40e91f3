"""A functions agent becomes a prompt and a model that is offered `functions`. Its executor becomes a loop."""

from __future__ import annotations

import ast

from langchain_compat._commands.export.code import Code, Dotted, call_of, list_of, literal, piped
from langchain_compat._commands.migrate.lcel.construction import Construction, Options
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.plan import Plan
from langchain_compat._commands.migrate.lcel.prompts import Prompt, users_prompt
from langchain_compat._commands.migrate.lcel.rewrites.agents import executors_of
from langchain_compat._commands.migrate.lcel.rewrites.loops import SCRATCHPAD, Planner, loop
from langchain_compat._commands.migrate.lcel.rewrites.stop_words import is_of_today
from langchain_compat._commands.migrate.lcel.tools import check_tools
from langchain_compat._commands.migrate.usage import keywords_of, last_word
from langchain_compat._seam import default_text, written_before

_AS_FUNCTION = '''
    def as_function(tool):
        """Describe a tool with the titles that the model has always seen."""
        function = convert_to_openai_function(tool)
        if isinstance(tool, StructuredTool):
            function["parameters"] |= {{"properties": tool.args, {}}}
        elif tool.args_schema:
            function["parameters"] = tool.args_schema.model_json_schema()
        return function
'''
_SYSTEM_MESSAGE = "langchain.agents.openai_functions_agent.base:OpenAIFunctionsAgent.create_prompt#1"
_WANTS_TOOLS = "it still sends `functions`; today's OpenAI models want `tools`, which create_agent sends"


def initialize(made: Construction, options: Options) -> Plan:
    node = options.need("tools")
    tools, prompt = made.keep(node, "tools"), _usual_prompt(made, options.nested("agent_kwargs"))
    llm = options.need("llm")
    model, planner = offering(made, llm, made.quote(llm, operand=True), tools, prompt, _describer(made, node))
    return loop(made, options, planner, made.bind("next_step", piped(prompt.code, model)), tools)


def agent(made: Construction) -> Planner:
    is_pipe = made.kind.startswith("create_")
    options = made.arguments("llm tools prompt" if is_pipe else "llm tools")
    executors_of(made)
    options.pass_over("agent", "verbose", "memory")  # An agent ignored what was meant for its executor.
    llm, tools = options.need("llm"), options.need("tools")
    prompt = _usual_prompt(made, options) if "." in made.kind else _given_prompt(made, options.need("prompt"))
    describe = _describer(made, tools)
    model, planner = offering(made, llm, made.quote(llm, operand=True), made.quote(tools), prompt, describe)
    made.become(piped(prompt.code, model), "agent")
    return planner._replace(streams=is_pipe and not written_before("agents_stream"))


def _describer(made: Construction, tools: ast.expr) -> str | None:
    """The function that describes a tool as its release did, if today's does not."""
    if not (check_tools(made.flow, tools) and written_before("schemas_without_titles")):
        return None
    is_first = written_before("tool_sent_as_model")
    more = '"required": sorted(tool.args)' if is_first else '"title": f"{tool.name}SchemaSchema"'
    return made.helper(_AS_FUNCTION.format(more), "StructuredTool", "convert_to_openai_function")


def offering(
    made: Construction, llm: ast.expr, model: str, tools: str, prompt: Prompt, describe: str | None = None
) -> tuple[Code, Planner]:
    """Today's models are offered tools, one call at a time, as the drop-in offered them."""
    functions = f"[{describe or made.imported('convert_to_openai_function')}(it) for it in {tools}]"
    if is_of_today(made, llm):
        return Dotted(model, call_of("bind_tools", functions, parallel_tool_calls="False")), Planner(
            prompt, calls_functions=True, as_tools=True
        )
    made.draft.note(made.call, _WANTS_TOOLS)
    return Dotted(model, call_of("bind", functions=functions)), Planner(prompt, calls_functions=True)


def _given_prompt(made: Construction, node: ast.expr) -> Prompt:
    """One that `OpenAIFunctionsAgent.create_prompt` made is written out where it was made."""
    match made.flow.origins(node):
        case [ast.Call(args=[], func=ast.Attribute(attr="create_prompt", value=owner)) as call] if (
            last_word(owner) == "OpenAIFunctionsAgent"
        ):
            prompt = _usual_prompt(made, Options(made, {key: it.value for key, it in keywords_of(call).items()}), call)
            return prompt._replace(code=made.quote(node, operand=True))
    return users_prompt(made, node)


def _usual_prompt(made: Construction, options: Options, call: ast.Call | None = None) -> Prompt:
    """A system message, extra messages, the question and the steps so far. It replaces `call`, or gets a name."""
    given = options.items("extra_prompt_messages") if "extra_prompt_messages" in options.left else []
    first: list[Code] = []
    if system := options.get("system_message"):
        if any(isinstance(it, ast.Constant) for it in made.flow.origins(system)):
            raise StaysError(system, "system_message= may be something else than a message")
        given = [system, *given]
    elif "system_message" not in options.given:
        first = [list_of(['"system"', literal(default_text(_SYSTEM_MESSAGE))], "()")]
    parts = [users_prompt(made, it) for it in given]
    last = ['("human", "{input}")', f'("placeholder", "{{{SCRATCHPAD}}}")']
    messages = list_of([*first, *(it.code for it in parts), *last])
    code = call_of(f"{made.imported('ChatPromptTemplate', call)}.from_messages", messages)
    if call:
        made.draft.replace(call, code)
    name = "" if call else made.bind("agent_prompt", code)
    variables = dict.fromkeys([*(key for it in parts for key in it.variables or ()), "input"])
    is_seen = all(it.variables is not None for it in parts)
    return Prompt(name, tuple(variables) if is_seen else None, tuple(key for it in parts for key in it.partials))
