"""`LLMChain` and `ConversationChain`: a prompt, a model and a parser."""

from __future__ import annotations

import ast
from dataclasses import replace

from langchain_compat._commands.export.code import Code, Dotted, call_of, dict_of, flat, piped
from langchain_compat._commands.migrate.lcel.construction import Construction, Options
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.plan import UNKNOWN_KEY, Body, Plan, Values, announcing
from langchain_compat._commands.migrate.lcel.prompts import (
    Model,
    Prompt,
    default_prompt,
    fields_of,
    users_model,
    users_prompt,
)
from langchain_compat._commands.migrate.lcel.rewrites.memory import own_memory, remembering, with_memory

_SHOW_PROMPT = r"""
    def show_prompt(prompt):
        print(f"Prompt after formatting:\n\033[32;1m\033[1;3m{prompt.to_string()}\033[0m")
        return prompt
"""


def llm_chain(made: Construction) -> Plan:
    options = made.arguments()
    prompt = _prompt(made, options.need("prompt"))
    return with_memory(made, options, _chain(made, options, prompt, "text"))


def from_string(made: Construction) -> Plan:
    options = made.arguments("llm template")
    template = options.need("template")
    text = made.flow.constant(template)
    code = flat(call_of(f"{made.imported('PromptTemplate')}.from_template", made.quote(template)))
    return _chain(made, options, Prompt(code, tuple(fields_of(text)) if isinstance(text, str) else None), "text")


def conversation(made: Construction) -> Plan:
    options = made.arguments()
    if given := options.get("prompt"):
        prompt = _prompt(made, given)
    else:
        prompt = default_prompt(made, "CONVERSATION_PROMPT", "conversation.prompt:PROMPT")
        made.pieces["prompt"] = prompt.code
    key = options.fixed("input_key", "input")
    plan = _chain(made, options, prompt, "response")
    plan = with_memory(made, options, plan) if "memory" in options.left else remembering(made, plan, *own_memory(made))
    return replace(plan, inputs=(key,), is_open=False)


def asking(
    made: Construction, prompt: Prompt, model: Model, *, verbose: bool | str = False, wish: str = "answer_chain"
) -> Plan:
    """The `LLMChain` inside a larger chain."""
    plan = pipe_plan(prompt, "text", piped(prompt.code, *shown(made, verbose), model.code, text_parser(made, model)))
    return announcing(made, plan, "LLMChain", wish, verbose) if verbose else plan


def shown(made: Construction, verbose: bool | str) -> list[str]:
    if isinstance(verbose, str):
        return [f"({made.helper(_SHOW_PROMPT)} if {verbose} else {made.imported('RunnablePassthrough')}())"]
    return [made.helper(_SHOW_PROMPT)] if verbose else []


def text_parser(made: Construction, model: Model) -> Code:
    parser = call_of(made.imported("StrOutputParser"))
    is_subclass = model.is_chat is not False and made.rewriting.hazards.needs_plain_text(made.call)
    return piped(parser, "str") if is_subclass else parser


def _chain(made: Construction, options: Options, prompt: Prompt, key: str) -> Plan:
    if given := options.get("output_key"):
        key = value if isinstance(value := made.flow.constant(given), str) else UNKNOWN_KEY
    verbose = options.verbosity()
    if not options.fixed("return_final_only", True):
        raise StaysError(made.call, "a pipe gives only the model's first candidate")
    model = users_model(made, options.need("llm"), once=not _is_given_stop(made))
    bound: Code = model.code
    if settings := options.get("llm_kwargs"):
        bound = f"{model.code}.bind(**{made.quote(settings, operand=True)})"
    parser = options.get("output_parser")
    last = text_parser(made, model) if parser is None else made.quote(parser, operand=True)
    first = piped(prompt.code, *shown(made, verbose))
    plan = pipe_plan(prompt, key, piped(first, bound, last))
    if _is_given_stop(made):
        if settings or parser or "stop" in (prompt.variables or ()):
            raise StaysError(
                made.call, "a caller passes stop, and it has settings or a parser of its own; bind stop instead"
            )

        def steps(body: Body, values: Values) -> Values:
            stopping = Dotted(model.code, call_of("bind", stop=values.get("stop", "None")))
            pipe = body.assign("pipe", piped(first, stopping, last))
            return {key: body.invoke(pipe, dict_of({k: v for k, v in plan.select(values).items() if k != "stop"}))}

        plan = replace(plan, pipe=None, steps=steps, takes_stop=True, reserved=prompt.partials)
    return announcing(made, plan, made.kind.partition(".")[0], "reply_chain", verbose) if verbose else plan


def pipe_plan(prompt: Prompt, key: str, pipe: Code) -> Plan:
    inputs, reserved = prompt.variables or (), ("stop", *prompt.partials)
    return Plan(inputs, (key,), pipe, is_open=prompt.variables is None, takes_bare=True, reserved=reserved)


def _prompt(made: Construction, node: ast.expr) -> Prompt:
    prompt, made.pieces["prompt"] = users_prompt(made, node), node
    return prompt._replace(code=made.keep(node, "prompt")) if _is_given_stop(made) else prompt


def _is_given_stop(made: Construction) -> bool:
    """Then the pipe is put together for each call."""
    return any("stop" in caller.given for caller in made.callers)
