"""Extraction, tagging and structured output: a prompt, a model that must call a function, and a parser of the call."""

from __future__ import annotations

import ast
from textwrap import indent

from langchain_compat._commands.export.code import TAB, Code, Dotted, Quoted, call_of, dict_of, list_of, literal, piped
from langchain_compat._commands.migrate.lcel.construction import Construction, Options
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.plan import Plan, announcing
from langchain_compat._commands.migrate.lcel.prompts import Prompt, fields_of, users_prompt
from langchain_compat._commands.migrate.lcel.rewrites.functions import check_takes_functions
from langchain_compat._commands.migrate.lcel.rewrites.llm import pipe_plan, shown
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
_WANTS_TOOLS = "it still sends `functions`; today's OpenAI models want `tools`, which with_structured_output sends"


def extraction(made: Construction) -> Plan | bool:
    if any("openai_tools" in it.origin for it in made.flow.usage(made.call).names(made.call.func)):
        return _extraction_by_tools(made)
    is_typed, job = made.kind.endswith("pydantic"), made.kind.split("_")[1]
    argument, is_many = "pydantic_schema" if is_typed else "schema", job == "extraction"
    options = made.arguments(f"{argument} llm prompt")
    node = options.need(argument)
    parser: Code
    if not is_typed:
        entity, parser = made.quote(node), _json_parser(made, "info" if is_many else None)
    elif is_many:
        schema = users_schema(made, node)
        entity = _self_contained(made, node, schema, resolves=schema.is_version_1)
        parser = piped(_json_parser(made, "info"), f"(lambda found: [{schema.parser}(it) for it in found])")
    else:
        schema = users_schema(made, node)
        entity, parser = _self_contained(made, node, schema, resolves=False), _model_parser(made, schema.name)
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
    model = _offering(made, options, [function], '"information_extraction"')
    return _chain(made, options, prompt, piped(model, parser), "text")


def structured_output(made: Construction) -> Plan | bool:
    options = made.arguments("output_schema llm prompt")
    node = options.need("output_schema")
    if options.fixed("mode", "openai-functions") != "openai-functions":
        raise StaysError(made.call, "only its default mode is rewritten; use with_structured_output")
    description = default_text(f"{_HOME}.base:create_structured_output_chain#5")
    if is_a_dict(made.flow, node):
        name = literal("output_formatter")
        function: Code = dict_of({"name": name, "description": literal(description), "parameters": made.quote(node)})
        return _calling(made, options, [function], name, _json_parser(made))
    schema = users_schema(made, node)
    if not written_before("pydantic_2_schemas"):
        description = default_text(f"{_HOME}.base:create_structured_output_chain.{_WRAPPER}.__doc__")
    _wrap(made, schema, description)
    function = call_of(describer(made, schema._replace(is_flat=False)), _WRAPPER)
    parser = call_of(made.imported("PydanticAttrOutputFunctionsParser"), pydantic_schema=_WRAPPER, attr_name='"output"')
    return _calling(made, options, [function], literal(_WRAPPER), parser)


def function_call(made: Construction) -> Plan | bool:
    options = made.arguments("functions llm prompt")
    nodes = options.items("functions")
    parser: Code
    if all(is_a_dict(made.flow, it) for it in nodes):
        functions = [made.keep(it, "function") for it in nodes]
        parser = call_of(made.imported("JsonOutputFunctionsParser"), **({"args_only": "False"} if nodes[1:] else {}))
    else:
        schemas = [users_schema(made, it) for it in nodes]
        functions = [made.bind("function", call_of(describer(made, it), it.name)) for it in schemas]
        by_name = list_of((f'{key}["name"]: {it.name}' for key, it in zip(functions, schemas, strict=True)), "{}")
        parser = _model_parser(made, by_name if nodes[1:] else schemas[0].name)
    return _calling(made, options, [*functions], f'{functions[0]}["name"]' if len(nodes) == 1 else None, parser)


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


def _calling(
    made: Construction, options: Options, functions: list[Code], only: str | None, parser: Code
) -> Plan | bool:
    """`only` is the code for the name of a lone function, which the model is made to call."""
    forces = all(options.fixed(name, True) for name in ("enforce_single_function_usage", "enforce_function_usage"))
    if "output_parser" in options.left:
        raise StaysError(made.call, "it has a parser of its own")
    answer = piped(_offering(made, options, functions, only if forces else None), parser)
    if made.kind.endswith("chain"):
        return _chain(made, options, _users_prompt(made, options.need("prompt")), answer, "function")
    first = [made.quote(prompt, operand=True)] if (prompt := options.get("prompt")) else []
    made.become(piped(*first, answer), "chain")
    return True


def _offering(made: Construction, options: Options, functions: list[Code], forced: str | None) -> Code:
    llm = options.need("llm")
    check_takes_functions(made, llm)
    made.draft.note(made.call, _WANTS_TOOLS)
    choice = {"function_call": dict_of({"name": forced})} if forced else {}
    return Dotted(made.quote(llm, operand=True), call_of("bind", functions=list_of(functions), **choice))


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


def _json_parser(made: Construction, key: str | None = None) -> Code:
    if key:
        return call_of(made.imported("JsonKeyOutputFunctionsParser"), key_name=literal(key))
    return call_of(made.imported("JsonOutputFunctionsParser"))


def _model_parser(made: Construction, models: Code) -> Code:
    return call_of(made.imported("PydanticOutputFunctionsParser"), pydantic_schema=models)
