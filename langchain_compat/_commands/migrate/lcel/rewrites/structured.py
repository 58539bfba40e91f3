"""Extraction, tagging and structured output: a prompt, a model that must call a function, and a parser of the call."""

from __future__ import annotations

import ast
from textwrap import indent

from langchain_compat._commands.export.code import TAB, Code, Dotted, Quoted, call_of, dict_of, list_of, literal, piped
from langchain_compat._commands.migrate.lcel.construction import Construction, Options
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.plan import Plan, announcing
from langchain_compat._commands.migrate.lcel.prompts import Prompt, fields_of, users_prompt
from langchain_compat._commands.migrate.lcel.rewrites.llm import pipe_plan, shown
from langchain_compat._commands.migrate.lcel.rewrites.stop_words import is_of_today
from langchain_compat._commands.migrate.lcel.schemas import Schema, describer, is_a_dict, users_schema
from langchain_compat._seam import default_text, written_before

_HOME = "langchain.chains.openai_functions"
_FUNCTION = """
    def NAME_function(schema):
        properties = {name: {"title": name, **it} for name, it in schema["properties"].items()}
        entity = {"type": "object", "properties": properties, "required": schema.get("required", [])}
        return {
            "name": "information_extraction",
            "description": DESCRIPTION,
            "parameters": PARAMETERS,
        }
"""
_MANY = """{
                "type": "object",
                "properties": {"info": {"type": "array", "items": entity}},
                "required": ["info"],
            }"""
_WRAPPER = "_OutputFormatter"
_WANTS_TOOLS = "it still sends `functions`; today's OpenAI models want `tools`, as migrate writes for them with --model"


def extraction(made: Construction) -> Plan | bool:
    if any("openai_tools" in it.origin for it in made.flow.usage(made.call).names(made.call.func)):
        return _extraction_by_tools(made)
    is_typed, job = made.kind.endswith("pydantic"), made.kind.split("_")[1]
    argument, is_many = "pydantic_schema" if is_typed else "schema", job == "extraction"
    options = made.arguments(f"{argument} llm prompt")
    node = options.need(argument)
    steps: list[Code] = [_taking(made, "info")] if is_many else []
    if is_typed:
        schema = users_schema(made, node)
        entity = _self_contained(made, node, schema, resolves=is_many and schema.is_version_1)
        steps.append(f"(lambda found: [{schema.parser}(it) for it in found])" if is_many else schema.parser)
    else:
        entity = made.quote(node)
    description = literal(default_text(f"{_HOME}.extraction:_get_extraction_function#4"))
    source = _FUNCTION.replace("NAME", job).replace("PARAMETERS", _MANY if is_many else "entity")
    function = call_of(made.helper(source.replace("DESCRIPTION", description)), entity)
    if given := options.get("prompt"):
        prompt = _users_prompt(made, given)
    else:
        text = default_text(f"{_HOME}.{job}:_{job.upper()}_TEMPLATE")
        code = call_of(f"{made.imported('ChatPromptTemplate')}.from_template", Quoted(text))
        prompt = Prompt(made.draft.constant(made.call, f"{job.upper()}_PROMPT", code), tuple(fields_of(text)))
        made.pieces["prompt"] = prompt.code
    answer = piped(_forcing(made, options, function, '"information_extraction"'), *steps)
    return _chain(made, options, prompt, answer, "text")


def structured_output(made: Construction) -> Plan | bool:
    options = made.arguments("output_schema llm prompt")
    node = options.need("output_schema")
    if options.fixed("mode", "openai-functions") != "openai-functions":
        raise StaysError(made.call, "only its default mode is rewritten; use with_structured_output")
    description = default_text(f"{_HOME}.base:create_structured_output_chain#5")
    if is_a_dict(made.flow, node):
        name = literal("output_formatter")
        function: Code = dict_of({"name": name, "description": literal(description), "parameters": made.quote(node)})
        return _finish(made, options, _forcing(made, options, function, name))
    schema = users_schema(made, node)
    if not written_before("pydantic_2_schemas"):
        description = default_text(f"{_HOME}.base:create_structured_output_chain.{_WRAPPER}.__doc__")
    function = call_of(describer(made, schema._replace(is_flat=False)), _WRAPPER)
    _wrap(made, schema, description)
    answer = _forcing(made, options, function, literal(_WRAPPER))
    return _finish(made, options, piped(answer, _taking(made, "output"), schema.parser))


def function_call(made: Construction) -> Plan | bool:
    options = made.arguments("functions llm prompt")
    nodes = options.items("functions")
    schemas = [] if all(is_a_dict(made.flow, it) for it in nodes) else [users_schema(made, it) for it in nodes]
    functions = [made.bind("function", call_of(describer(made, it), it.name)) for it in schemas]
    functions = functions or [made.keep(it, "function") for it in nodes]
    if len(functions) == 1:
        answer = _forcing(made, options, functions[0], f'{functions[0]}["name"]')
        return _finish(made, options, piped(answer, *(it.parser for it in schemas)))
    if is_of_today(made, llm := options.need("llm")):
        raise StaysError(llm, "its model takes no `functions`, and is offered several; use bind_tools")
    if schemas:
        by_name = list_of((f'{key}["name"]: {it.name}' for key, it in zip(functions, schemas, strict=True)), "{}")
        parser = call_of(made.imported("PydanticOutputFunctionsParser"), pydantic_schema=by_name)
    else:
        parser = call_of(made.imported("JsonOutputFunctionsParser"), args_only="False")
    return _finish(made, options, piped(_offering(made, llm, [*functions]), parser))


def _extraction_by_tools(made: Construction) -> bool:
    options = made.arguments("pydantic_schemas llm system_message")
    node = options.need("pydantic_schemas")
    schemas = [users_schema(made, it) for it in (node.elts if isinstance(node, ast.List) else [node])]
    tools = (dict_of({"type": '"function"', "function": call_of(describer(made, it), it.name)}) for it in schemas)
    if given := options.get("system_message"):
        system = made.quote(given)
    else:
        text = default_text("langchain.chains.openai_tools.extraction:_EXTRACTION_TEMPLATE")
        system = made.draft.constant(made.call, "EXTRACTION_INSTRUCTIONS", Quoted(text))
    messages = list_of([f'("system", {system})', '("user", "{input}")'])
    prompt = call_of(f"{made.imported('ChatPromptTemplate')}.from_messages", messages)
    model = Dotted(made.quote(options.need("llm"), operand=True), call_of("bind", tools=list_of(tools)))
    parser = call_of(made.imported("PydanticToolsParser"), tools=list_of(it.name for it in schemas))
    made.become(piped(prompt, model, parser), "extract")
    return True


def _forcing(made: Construction, options: Options, function: Code, name: str) -> Code:
    """The steps from a prompt's value to the arguments with which the model was made to call the function."""
    if not all(options.fixed(it, True) for it in ("enforce_single_function_usage", "enforce_function_usage")):
        raise StaysError(made.call, "its model is free not to call the function, which then is an error")
    if is_of_today(made, llm := options.need("llm")):
        offer = call_of("bind_tools", list_of([function]), tool_choice=name, parallel_tool_calls="False")
        parser = call_of(made.imported("JsonOutputKeyToolsParser"), key_name=name, first_tool_only="True")
        return piped(Dotted(made.quote(llm, operand=True), offer), parser)
    model = _offering(made, llm, [function], function_call=dict_of({"name": name}))
    return piped(model, call_of(made.imported("JsonOutputFunctionsParser")))


def _offering(made: Construction, llm: ast.expr, functions: list[Code], **choice: Code) -> Code:
    made.draft.note(made.call, _WANTS_TOOLS)
    return Dotted(made.quote(llm, operand=True), call_of("bind", functions=list_of(functions), **choice))


def _finish(made: Construction, options: Options, answer: Code) -> Plan | bool:
    """Put the user's prompt first. What a `_runnable` function made was a pipe already."""
    if made.kind.endswith("chain"):
        return _chain(made, options, _users_prompt(made, options.need("prompt")), answer, "function")
    first = [made.quote(prompt, operand=True)] if (prompt := options.get("prompt")) else []
    made.become(piped(*first, answer), "chain")
    return True


def _chain(made: Construction, options: Options, prompt: Prompt, answer: Code, key: str) -> Plan:
    verbose = bool(options.fixed("verbose"))
    plan = pipe_plan(prompt, options.fixed("output_key", key), piped(prompt.code, *shown(made, verbose), answer))
    return announcing(made, plan, "LLMChain", "extract") if verbose else plan


def _wrap(made: Construction, schema: Schema, description: str) -> None:
    """Define the model whose one field is the answer. The language model sees its name and its docstring."""
    usage = made.flow.usage(made.call)
    is_postponed = any(it.module == "__future__" for it in usage.imports) and not usage.globals_named(schema.name)
    if usage.is_taken(_WRAPPER) or is_postponed:
        raise StaysError(made.call, f"{_WRAPPER} cannot be defined here; give its model a name at the top of the file")
    base, ending = made.draft.imported(made.call, schema.home, "BaseModel"), "\n" * ("\n" in description)
    body = f'"""{description}{ending}"""\n\noutput: {schema.name}'
    made.draft.add_step(made.call, f"class {_WRAPPER}({base}):\n{indent(body, TAB)}")


def _self_contained(made: Construction, node: ast.expr, schema: Schema, *, resolves: bool) -> str:
    """Only the properties of a schema were sent, and so not the definitions that they may refer to."""
    if not (schema.is_flat or resolves):
        raise StaysError(node, "its release left the models inside this one out of the schema, which is a fault")
    code = f"{schema.name}.{schema.to_json}"
    return code if schema.is_flat else f"{made.imported('dereference_refs')}({code})"


def _users_prompt(made: Construction, node: ast.expr) -> Prompt:
    made.pieces["prompt"] = node
    return users_prompt(made, node)


def _taking(made: Construction, key: str) -> Code:
    return call_of(made.imported("itemgetter"), literal(key))
