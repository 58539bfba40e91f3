"""Chains over documents: all in one prompt, or one after another."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from langchain_compat._commands.export.code import Code, call_of, flat, list_of, literal
from langchain_compat._commands.migrate.lcel.construction import Construction, Options
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.plan import Body, Plan, Shape, Values, require, stepwise
from langchain_compat._commands.migrate.lcel.prompts import default_prompt
from langchain_compat._commands.migrate.lcel.rewrites.memory import with_memory

DOCUMENTS = "input_documents"
_FORMAT_DOCS = r"""
    def format_docs(docs):
        return "\n\n".join(doc.page_content for doc in docs)
"""


@dataclass(frozen=True)
class Stuffing(Plan):
    filled: Callable[[Values], Values] = field(kw_only=True)
    """Gives the variables of its prompt, for its inputs."""


def stuff_class(made: Construction) -> Plan:
    options = made.arguments()
    ask = given_chain(made, options, "llm_chain", "answer_chain")
    variable, join = document_variable(made, options, ask), joiner(made, options)
    plan = stuffing(made, ask, variable, join, bool(options.fixed("verbose")), output_keys(options)[-1])
    return with_memory(made, options, plan)


def refine_class(made: Construction) -> Plan:
    options = made.arguments()
    asks = [given_chain(made, options, name) for name in ("initial_llm_chain", "refine_llm_chain")]
    if is_verbose(made, options.given["initial_llm_chain"]) > is_verbose(made, options.given["refine_llm_chain"]):
        raise StaysError(made.call, "early releases made both its chains verbose, and later ones only the first")
    variables = document_variable(made, options, asks[0]), options.fixed("initial_response_name")
    plan = refining(made, asks, variables, layout(made, options), output_keys(options), bool(options.fixed("verbose")))
    return with_memory(made, options, plan)


def stuffing(
    made: Construction,
    ask: Plan,
    variable: str,
    join: Callable[[Code], Code],
    verbose: bool | str,
    key: str = "output_text",
) -> Stuffing:
    answer = stepwise(made, ask, "answer_chain")

    def filled(values: Values) -> Values:
        return ask.select({variable: join(values[DOCUMENTS]), **others(values, variable)})

    def steps(body: Body, values: Values) -> Values:
        require(made, ask.inputs, given := filled(values))
        with body.announced("StuffDocumentsChain", verbose):
            (text,) = answer(body, given).values()
            return {key: body.named("answer", text) if verbose else text}

    return Stuffing(**vars(plan_over([ask], [variable], (key,), steps)), filled=filled)


def refining(
    made: Construction,
    asks: list[Plan],
    variables: tuple[str, str],
    layout: str | None,
    outputs: tuple[str, ...],
    verbose: bool,
) -> Plan:
    first, again = stepwise(made, asks[0], "first_answer"), stepwise(made, asks[1], "refine_answer")
    variable, so_far = variables

    def steps(body: Body, values: Values) -> Values:
        docs, rest = body.named("docs", values[DOCUMENTS]), others(values, *variables)
        require(made, (key for ask in asks for key in ask.inputs), [*variables, *rest])
        answers, doc = body.local("answers"), body.local("doc")
        with body.announced("RefineDocumentsChain" if verbose else None):
            (text,) = first(body, {variable: _text(made, layout, f"{docs}[0]"), **rest}).values()
            body.write(f"{answers} = ", list_of([text]))
            with body.block(f"for {doc} in {docs}[1:]:"):
                (text,) = again(body, {variable: _text(made, layout, doc), so_far: f"{answers}[-1]", **rest}).values()
                body.write(f"{answers}.append({body.named('answer', text)})")
        return {**dict.fromkeys(outputs, answers), outputs[-1]: f"{answers}[-1]"}

    return plan_over(asks, [*variables], outputs, steps)


def given_chain(made: Construction, options: Options, name: str, wish: str = "") -> Plan:
    """An argument that is a chain, as a plan that calls it."""
    node = options.need(name)
    part = made.part(node, Shape, Shape.facts)
    return replace(part.plan, pipe=None, steps=part.as_steps(made.keep(node, wish or name)))


def is_verbose(made: Construction, part: ast.expr) -> bool:
    given = (it.options[0].given.get("verbose") for it in made.parts[part])
    return any(it and made.flow.constant(it) for it in given)


def document_variable(made: Construction, options: Options, ask: Plan) -> str:
    only = ask.inputs[0] if len(ask.inputs) == 1 else None
    if (variable := options.fixed("document_variable_name", only)) is None or len(ask.outputs) != 1:
        raise StaysError(made.call, "the variable that takes its documents cannot be seen")
    return str(variable)


def output_keys(options: Options) -> tuple[str, ...]:
    steps = [options.fixed(f"return_{name}_steps") for name in ("intermediate", "map", "refine")]
    return (*["intermediate_steps"] * any(steps), options.fixed("output_key", "output_text"))


def joiner(made: Construction, options: Options, default: str | None = None) -> Callable[[Code], Code]:
    """What writes the code that makes one text of some documents."""
    separator, prompt = options.fixed("document_separator", "\n\n"), layout(made, options, default)
    if separator == "\n\n" and prompt is None:
        return lambda docs: call_of(made.helper(_FORMAT_DOCS), docs)
    return lambda docs: f"{literal(separator)}.join({_text(made, prompt, 'doc')} for doc in {flat(docs)})"


def layout(made: Construction, options: Options, default: str | None = None) -> str | None:
    """The name of the prompt for each document, if it has one."""
    if node := options.get("document_prompt"):
        return made.keep(node, "document_prompt")
    return default and default_prompt(made, "DOCUMENT_PROMPT", default).code


def plan_over(
    asks: list[Plan], filled: list[str], outputs: tuple[str, ...], steps: Callable[[Body, Values], Values]
) -> Plan:
    """The plan of a chain that uses `asks`, and gives them the variables in `filled` itself."""
    inputs = dict.fromkeys([DOCUMENTS, *(key for ask in asks for key in ask.inputs if key not in filled)])
    reserved = dict.fromkeys(["token_max", *filled, *(key for ask in asks for key in ask.reserved)])
    return Plan(tuple(inputs), outputs, steps=steps, is_open=any(it.is_open for it in asks), reserved=tuple(reserved))


def others(values: Values, *filled: str) -> Values:
    return {key: code for key, code in values.items() if key not in (DOCUMENTS, *filled)}


def _text(made: Construction, layout: str | None, doc: str) -> str:
    return f"{made.imported('format_document')}({doc}, {layout})" if layout else f"{doc}.page_content"
