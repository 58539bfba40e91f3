"""Chains that run other chains in order, and `TransformChain`, which is a step of those."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import replace

from langchain_compat._commands.export.code import Code, Dotted, call_of, dict_of, literal, piped
from langchain_compat._commands.migrate.lcel.callers import is_lone
from langchain_compat._commands.migrate.lcel.construction import Construction, Options
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.plan import (
    UNKNOWN_KEY,
    Body,
    Plan,
    Shape,
    Values,
    announcing,
    require,
    settled,
)
from langchain_compat._commands.migrate.lcel.rewrites.memory import with_memory

# The colours in which `verbose=True` printed the output of each step.
_COLOURS = ("36;1", "33;1", "38;5;200", "32;1", "31;1")


def sequential(made: Construction) -> Plan:
    options = made.arguments()
    nodes = options.items("chains")
    parts = [made.part(node, Shape, lambda it: (it.facts(), it.plan.outputs)) for node in nodes]
    inputs, made_keys = options.words("input_variables"), [key for part in parts for key in part.plan.outputs]
    if not parts or UNKNOWN_KEY in made_keys:
        raise StaysError(made.call, "the output_key of a step is only known at run time")
    reserved = tuple({key: None for part in parts for key in part.plan.reserved})
    if clash := [key for key in (*inputs, *made_keys) if key in reserved]:
        raise StaysError(made.call, f"{clash[0]!r} would not mean the same to the new code of a step")
    everything = options.fixed("return_all")
    if "output_variables" in options.left:
        outputs = options.words("output_variables")
    else:
        outputs = made_keys if everything else list(parts[-1].plan.outputs)
    plan = Plan(tuple(inputs), tuple(outputs), reserved=reserved)
    all_pipes = all(part.parameters is None for part in parts)
    if len(outputs) == 1 and all_pipes and not made.rewriting.hazards.needs_own_thread(made.call):
        pipe: Code = made.imported("RunnablePassthrough")
        for node, part in zip(nodes, parts, strict=True):
            step = call_of("assign", **{part.plan.outputs[0]: made.quote(node)})
            pipe = Dotted(pipe, step)
        plan = replace(plan, pipe=Dotted(pipe, call_of("pick", literal(outputs[0]))))
    else:
        calls = [part.as_steps(made.keep(node, "step")) for node, part in zip(nodes, parts, strict=True)]

        def steps(body: Body, values: Values) -> Values:
            for call in calls:
                values = {**values, **settled(body, call(body, values))}
            require(made, outputs, values)
            return {key: values[key] for key in outputs}

        plan = replace(plan, steps=steps)
    if "memory" in options.left:
        plan = replace(plan, is_open=True)  # So that the steps are given what the memory holds.
    return replace(finished(made, options, plan), is_open=False)


def simple_sequential(made: Construction) -> Plan:
    options = made.arguments()
    nodes = options.items("chains")
    parts = [made.part(node, Shape, Shape.facts) for node in nodes]
    if not parts or not all(
        len(it.plan.outputs) == 1 and (_takes_bare(it) or (len(it.plan.inputs) == 1 and not it.takes_more))
        for it in parts
    ):
        raise StaysError(made.call, "a step is not seen to have one input and one output")
    key, output, strips = (
        options.fixed("input_key", "input"),
        options.fixed("output_key", "output"),
        options.fixed("strip_outputs"),
    )
    verbose = bool(options.fixed("verbose"))
    lone = (it.style == "run" and is_lone(made.flow, it) for it in made.callers)
    if (
        all(map(_takes_bare, parts))
        and made.is_only_called
        and all(lone)
        and not verbose
        and "memory" not in options.left
    ):
        pipes = [it for node in nodes for it in (made.quote(node, operand=True), *["str.strip"] * bool(strips))]
        return Plan((), (output,), piped(*pipes), is_open=True, takes_bare=True)
    names = [made.keep(node, "step") for node in nodes]

    def steps(body: Body, values: Values) -> Values:
        text, result = values[key], body.local("text")
        with body.announced("SimpleSequentialChain" if verbose else None):
            for number, (name, part) in enumerate(zip(names, parts, strict=True)):
                if _takes_bare(part):
                    call = body.invoke(name, text)
                else:
                    (call,) = part.as_steps(name)(body, {part.plan.inputs[0]: text}).values()
                body.write(f"{result} = ", call)
                text = result
                if strips:
                    body.write(f"{result} = {result}.strip()")
                if verbose:
                    body.write(rf'print(f"\033[{_COLOURS[number % len(_COLOURS)]}m\033[1;3m{{{result}}}\033[0m")')
        return {output: result}

    return with_memory(made, options, Plan((key,), (output,), steps=steps))


def transform(made: Construction) -> Plan:
    options = made.arguments()
    inputs, outputs = options.words("input_variables"), options.words("output_variables")
    node = options.need("transform")
    _check_transform(made, node, inputs, outputs)
    function = made.keep(node, "transform")

    def steps(body: Body, values: Values) -> Values:
        result = body.assign("result", call_of(function, dict_of({key: values[key] for key in inputs})))
        return {key: f"{result}[{literal(key)}]" for key in outputs}

    return finished(made, options, Plan(tuple(inputs), tuple(outputs), steps=steps))


def finished(made: Construction, options: Options, plan: Plan) -> Plan:
    """Add what any chain may be given: `verbose` and `memory`."""
    if verbose := options.verbosity():
        plan = announcing(made, plan, made.kind.partition(".")[0], "steps", verbose)
    return with_memory(made, options, plan)


def _takes_bare(part: Shape) -> bool:
    return part.parameters is None and part.plan.takes_bare


def _check_transform(made: Construction, node: ast.expr, inputs: Sequence[str], outputs: Sequence[str]) -> None:
    """The old chain gave the function every value so far, and passed on whatever it returned."""
    flow = made.flow
    for function in flow.origins(node):
        if not isinstance(function, ast.FunctionDef | ast.Lambda) or len(function.args.args) != 1:
            raise StaysError(node, "its function cannot be seen")
        reads = [flow.parents[it] for it in flow.uses(function.args.args[0]).ends]
        keys = [
            flow.constant(it.slice) if isinstance(it, ast.Subscript) and isinstance(it.ctx, ast.Load) else ...
            for it in reads
        ]
        if not all(key in inputs for key in keys):
            raise StaysError(function, "its function may use more than the input_variables")
        results = [function.body] if isinstance(function, ast.Lambda) else flow.returned(function)
        for result in results:
            if not isinstance(result, ast.Dict) or [key and flow.constant(key) for key in result.keys] != list(outputs):
                raise StaysError(result, "its function may return other keys than the output_variables")
