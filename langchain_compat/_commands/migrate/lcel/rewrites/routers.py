"""`MultiPromptChain` and its `LLMRouterChain`: a model names a destination, and a dict has the chain for it."""

from __future__ import annotations

import ast
from collections.abc import Callable

from langchain_compat._commands.export.code import Code, call_of, dict_of, flat, piped
from langchain_compat._commands.migrate.lcel.construction import Construction, Options
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.plan import UNKNOWN_KEY, Body, Plan, Shape, Values, require, stepwise
from langchain_compat._commands.migrate.lcel.prompts import (
    Model,
    default_prompt,
    default_template,
    users_model,
    users_prompt,
)
from langchain_compat._commands.migrate.lcel.rewrites.documents import given_chain
from langchain_compat._commands.migrate.lcel.rewrites.llm import asking, text_parser
from langchain_compat._commands.migrate.lcel.rewrites.memory import own_memory, remembering
from langchain_compat._commands.migrate.usage import keywords_of

_PARSE_ROUTE = '''
    def parse_route(reply):
        """Return the name of the destination, or None for the default, and the input for it."""
        route = parse_and_check_json_markdown(reply, ["destination", "next_inputs"])
        name = route["destination"].strip()
        return None if name.lower() == "default" else name, route["next_inputs"]
'''
_TEMPLATE = "langchain.chains.router.multi_prompt_prompt:MULTI_PROMPT_ROUTER_TEMPLATE"


def router(made: Construction) -> Plan:
    options = made.arguments("llm prompt")
    if made.callers:
        raise StaysError(made.call, "a router is rewritten only as the part of a MultiPromptChain")
    if options.fixed("verbose"):
        raise StaysError(made.call, "it is verbose, which in early releases made its destinations verbose too")
    node = options.need("prompt")
    prompt, model = users_prompt(made, node), users_model(made, options.need("llm"), once=True)
    _take_parser_out(made, node)
    pipe = _routing(made, prompt.code, model)
    return Plan(prompt.variables or ("input",), (UNKNOWN_KEY,), pipe)


def multi_prompt(made: Construction) -> Plan:
    options = made.arguments()
    choose, node = given_chain(made, options, "router_chain", "router"), options.need("destination_chains")
    values, reads = _entries(made, node, options.left.get("default_chain"))
    shapes = [made.part(it, Shape, _calling) for it in values]
    if len(set(map(_calling, shapes))) != 1:
        raise StaysError(node, "its destinations would not all be called in the same way")
    if reads:  # The default is one of the destinations.
        made.parts[reads[0]] = [maker for it in values for maker in made.parts[it]]
        steps = shapes[0].as_steps(made.keep(options.need("default_chain"), "default_chain"))
        default = Plan(shapes[0].plan.inputs, shapes[0].plan.outputs, steps=steps)
    else:
        default = given_chain(made, options, "default_chain")
    return _dispatching(made, options, choose, made.keep(node, "destinations"), shapes[0], default)


def from_prompts(made: Construction) -> Plan:
    options = made.arguments("llm prompt_infos default_chain")
    model, infos = users_model(made, options.need("llm")), made.keep(options.need("prompt_infos"), "prompt_infos")
    from_template = f"{made.imported('PromptTemplate')}.from_template"
    each = flat(piped(f'{from_template}(info["prompt_template"])', model.code, text_parser(made, model)))
    destinations = made.bind("destinations", f'{{\n    info["name"]: {each}\n    for info in {infos}\n}}')
    listing = made.bind("listing", rf""" "\n".join("{{name}}: {{description}}".format(**it) for it in {infos})"""[1:])
    template = default_template(made, "ROUTER_TEMPLATE", _TEMPLATE)
    prompt = call_of(from_template, f"{template}.format(destinations={listing})")
    choose = Plan(("input",), (UNKNOWN_KEY,), _routing(made, prompt, model))
    if "default_chain" in options.left:
        default = given_chain(made, options, "default_chain")
    else:
        talk = asking(made, default_prompt(made, "CONVERSATION_PROMPT", "conversation.prompt:PROMPT"), model)
        default = remembering(made, talk, *own_memory(made))
        made.memory = None
    return _dispatching(made, options, choose, destinations, Shape(Plan(("input",), ("text",))), default)


def _dispatching(
    made: Construction, options: Options, choose: Plan, destinations: str, shape: Shape, default: Plan
) -> Plan:
    if len(outputs := shape.plan.outputs) != 1 or default.outputs != outputs:
        raise StaysError(made.call, "its destinations and its default do not all have the same one output")
    # The old result was that of the destination, with the input as the router reworded it.
    if any(it.reads is None or set(it.keys_read) - {*outputs} for it in made.callers if "run" not in it.style):
        if default.remembered or shape.plan.remembered or any("run" in it.style for it in made.callers):
            raise StaysError(made.call, f"its result has other keys for each destination; read only {outputs[0]!r}")
        outputs = ("input", *outputs)
    route, otherwise = stepwise(made, choose, "router"), stepwise(made, default, "default_chain")
    verbose, forgives = options.fixed("verbose"), options.fixed("silent_errors")
    require(made, (*shape.plan.inputs, *default.inputs), ["input"])

    def steps(body: Body, values: Values) -> Values:
        name, question, answer = map(body.local, ("name", "question", "answer"))
        given: Values = {"input": question}
        branches: dict[str, Callable[[Body, Values], Values]] = {
            f"if {name} in {destinations}:" if forgives else f"if {name}:": shape.as_steps(f"{destinations}[{name}]"),
            "else:": otherwise,
        }
        with body.announced(made.kind.partition(".")[0] if verbose else None):
            body.write(f"{name}, {question} = ", route(body, values)[UNKNOWN_KEY])
            if verbose:
                body.write("", call_of("print", f'f"{{{name}}}:"', dict_of(given), end='""'))
            for start, branch in branches.items():
                with body.block(start):
                    body.write(f"{answer} = ", branch(body, given)[outputs[-1]])
        return {**dict.fromkeys(outputs, question), outputs[-1]: answer}

    return Plan(choose.inputs, outputs, steps=steps)


def _routing(made: Construction, prompt: Code, model: Model) -> Code:
    parse = made.helper(_PARSE_ROUTE, "parse_and_check_json_markdown")
    return piped(prompt, model.code, call_of(made.imported("StrOutputParser")), parse)


def _take_parser_out(made: Construction, node: ast.expr) -> None:
    """Today's LangChain has no `RouterOutputParser`, so the prompt is made without it."""
    call, *others = made.flow.origins(node)
    keywords = {key: it.value for key, it in keywords_of(call).items()} if isinstance(call, ast.Call) else {}
    match keywords.pop("output_parser", None):
        case ast.Call(func=parser, args=[], keywords=[]) if not others and "**" not in keywords:
            is_usual = [it.name for it in made.flow.usage(parser).names(parser)] == ["RouterOutputParser"]
            takers = (made.flow.parents[it] for it in made.flow.uses(call).ends if it is not node)
            if is_usual and all(isinstance(it, ast.Attribute) and it.attr in ("format", "template") for it in takers):
                named = {key: made.quote(it) for key, it in keywords.items()}
                return made.draft.replace(call, call_of(made.quote(call.func), *map(made.quote, call.args), **named))
    raise StaysError(node, "its prompt is not seen to have a plain RouterOutputParser(), and to serve only this router")


def _entries(made: Construction, node: ast.expr, default: ast.expr | None) -> tuple[list[ast.expr], list[ast.expr]]:
    """What a dict is filled with, and the place that takes the default from it. Nothing else may reach into it."""
    flow = made.flow
    display, *others = flow.origins(node)
    if not others and isinstance(display, ast.DictComp) and flow.uses(display).ends == [node]:
        return [display.value], []
    if not others and isinstance(display, ast.Dict):
        writes, reads, rest = flow.contents(display)
        variables = flow.variables(node)
        # The old chain copied the dict, and so missed later entries.
        in_time = all(
            key
            and (
                it in display.values
                or (flow.variables(it) is variables and variables.start(it) < variables.start(node))
            )
            for key, it in writes
        )
        if in_time and rest == [node] and all(read is default for _, read in reads):
            return [value for _, value in writes], [read for _, read in reads]
    raise StaysError(node, "the dict of its destinations cannot be seen, or is used for more than this")


def _calling(shape: Shape) -> object:
    return shape.plan.outputs, shape.plan.remembered, *shape[2:], tuple((shape.parameters or {}).items())
