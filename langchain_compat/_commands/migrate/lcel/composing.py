"""A chain that is a step of a pipe, or inside a `RunnableWithMessageHistory`. It took a dict, and added to it."""

from __future__ import annotations

import ast

from langchain_compat._commands.export.code import REST, Bracketed, call_of, dict_of, flat, literal
from langchain_compat._commands.migrate.lcel.callers import read_caller
from langchain_compat._commands.migrate.lcel.construction import Construction
from langchain_compat._commands.migrate.lcel.editing import StaysError, spellings
from langchain_compat._commands.migrate.lcel.flow import Flow
from langchain_compat._commands.migrate.lcel.plan import UNKNOWN_KEY, Shape, Values
from langchain_compat._commands.migrate.lcel.rewrites.memory import Memory, prompted
from langchain_compat._commands.migrate.usage import keywords_of, last_word


def composed_into(flow: Flow, step: ast.expr) -> ast.expr | None:
    """The runnable of which an expression is a step."""
    parent = flow.parents[step]
    if isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.BitOr):
        return parent
    call = flow.parents[parent] if isinstance(parent, ast.keyword) and parent.arg == "runnable" else parent
    is_history = isinstance(call, ast.Call) and last_word(call.func) == "RunnableWithMessageHistory"
    return call if isinstance(call, ast.Call) and is_history and step not in call.args[1:] else None


def rewrite_step(made: Construction, shape: Shape, step: ast.expr) -> None:
    plan, hazards = shape.plan, made.rewriting.hazards
    _check_callers(made, step)
    if len(plan.inputs) < 2 and not _gets_a_dict(made.flow, step):
        raise StaysError(step, "it is a step of a pipe, and is not seen to be given a dict")
    if shape.is_async or plan.remembered or UNKNOWN_KEY in plan.outputs or hazards.writes_key(step, plan.reserved):
        raise StaysError(step, "it is a step of a pipe, which would not give it or get from it the same keys")
    name, memory = made.draft.replacements.get(step) or made.quote(step), _history(made.flow, step)
    inputs = next(it for it in spellings("inputs") if it != name)
    values: Values = {key: f"{inputs}[{literal(key)}]" for key in plan.inputs}
    printed = {
        key: code
        for key, it in values.items()
        if key == memory.key and (code := prompted(made, memory, plan, it)) != it
    }
    if shape.parameters is None and not (printed or hazards.needs_own_thread(step)):
        adding = f"{made.imported('RunnablePassthrough', step)}.assign"
        return made.draft.replace(step, call_of(adding, **{plan.outputs[0]: name}))
    # A lambda looks its names up when it is called.
    variables = made.flow.variables(step)
    if not name.isidentifier() or variables.loops(step) or (isinstance(step, ast.Name) and variables.may_change(step)):
        raise StaysError(step, "it is a step of a pipe; keep it in a variable that is assigned once")
    if shape.parameters is None:
        call = call_of(f"{name}.invoke", dict_of({REST: inputs, **printed}) if printed else inputs)
    elif not shape.takes_more:
        call = shape.call(name, values | printed, by_place=True)
    elif printed or any(key != it for key, it in shape.parameters.items()):
        raise StaysError(step, "the variables of its prompt cannot be seen")
    else:
        call = call_of(name, f"**{inputs}")
    label = f"{literal(shape.returns)}: " if isinstance(shape.returns, str) else "**"
    result = flat(Bracketed("{", (("**", inputs), (label, call)), "}"))
    return made.draft.replace(step, call_of(made.imported("RunnableLambda", step), f"lambda {inputs}: {result}"))


def _history(flow: Flow, step: ast.expr) -> Memory:
    """A `RunnableWithMessageHistory` gives its step a list of messages, as a memory would."""
    whole = composed_into(flow, step)
    given = keywords_of(whole).get("history_messages_key") if isinstance(whole, ast.Call) else None
    return Memory(key=flow.constant(given.value), as_messages=True) if given else Memory()


def _check_callers(made: Construction, step: ast.expr) -> None:
    """Those of the whole. The new step would stream in other pieces, and has no async form."""
    flow = made.flow
    whole = composed_into(flow, step)
    if whole is None or not (ends := flow.uses(whole).ends):
        raise StaysError(step, "nothing in the project calls it, so its callers must be elsewhere")
    for end in ends:
        if composed_into(flow, end):
            _check_callers(made, end)
        elif not (caller := read_caller(flow, end)) or caller.style != "invoke" or caller.is_async:
            raise StaysError(end, "it is a step of a pipe that is not only used through `invoke`")
        elif isinstance(caller.config, ast.expr) and not made.rewriting.handlers.hear_only_models(caller.config):
            raise StaysError(caller.config, "it is given callbacks, and a handler would hear of other chains")


def _gets_a_dict(flow: Flow, step: ast.expr) -> bool:
    match whole := composed_into(flow, step):
        case ast.Call():
            return "input_messages_key" in keywords_of(whole)
        case ast.BinOp(left=before) if before is not step:
            lasts = (getattr(it, "right", it) for it in flow.origins(before))
            return all(isinstance(it, ast.Dict) or last_word(getattr(it, "func", it)) == "assign" for it in lasts)
        case ast.BinOp():
            return all(_gets_a_dict(flow, it) for it in flow.uses(whole).ends)
    caller = read_caller(flow, step)
    return bool(caller and caller.whole and all(isinstance(it, ast.Dict) for it in flow.origins(caller.whole)))
