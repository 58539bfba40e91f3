"""Gives a chain its new form, a pipe or a function, and rewrites each of its callers to suit."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from langchain_compat._commands.export.code import REST, Bracketed, Code, Dotted, call_of, dict_of, flat, literal
from langchain_compat._commands.migrate.lcel.callers import Caller, is_lone, is_pure
from langchain_compat._commands.migrate.lcel.construction import Construction
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.plan import (
    UNKNOWN_KEY,
    Body,
    Plan,
    Shape,
    Values,
    require,
    settled,
    stepwise,
)
from langchain_compat._commands.migrate.usage import Import

_PARAMETERS = {"input_documents": "docs", REST: "inputs"}


def reshape(made: Construction, plan: Plan, callers: Sequence[Caller], *, is_part: bool, is_coroutine: bool) -> Shape:
    """`is_part` says that other code wants just its outputs: a larger chain, a pipe or a tool, which may await it."""
    for caller in callers:
        word = caller.whole.id.lower() if isinstance(caller.whole, ast.Name) else ""
        caller.names_its_input = word != "input" and [key.lower() for key in plan.inputs] == [word]
        _check(made, plan, caller)
    if plan.pipe is not None and _needs_a_function(made, callers):
        plan = replace(plan, pipe=None, steps=stepwise(made, plan, "reply_chain"))
    if plan.pipe is not None:
        made.become(plan.pipe, "chain")
        for caller in callers:
            _call_pipe(made, plan, caller)
        return Shape(plan, returns=plan.outputs[0])
    given = {caller: _inputs(made, plan, caller) for caller in callers}
    shape = _define(made, plan, given, is_part=is_part, is_coroutine=is_coroutine)
    for caller in callers:
        if caller.style == "apply":
            _call_for_each(made, shape, caller)
        else:
            _call_function(made, shape, caller, given[caller])
    return shape


def _needs_a_function(made: Construction, callers: Sequence[Caller]) -> bool:
    if not _applies_at_once(made) and any(it.style == "apply" for it in callers):
        return True
    return any(map(_wants_all, callers)) and made.rewriting.hazards.needs_own_thread(made.call)


def _applies_at_once(made: Construction) -> bool:
    """The `apply` of an `LLMChain` gave only outputs, and knew nothing of memory. That of other chains was a loop."""
    return made.kind.startswith(("LLMChain", "ConversationChain", "load_chain"))


def _check(made: Construction, plan: Plan, caller: Caller) -> None:
    if caller.style.startswith("run") and len(plan.outputs) != 1:
        raise StaysError(caller.call, "`run` is called on a chain with several outputs, which is an error")
    if caller.style.endswith("later") and caller.only_outputs:
        raise StaysError(caller.call, "its dict is awaited elsewhere; await the call where it is made")
    if caller.style.startswith("apply") and (caller.is_awaited or caller.whole is None):
        raise StaysError(caller.call, "this form of `apply` is not rewritten")
    if overriding := [key for key in caller.given if key in plan.reserved]:
        raise StaysError(caller.call, f"it is given {overriding[0]!r}, which would not mean the same to the new code")
    is_text = caller.whole and _is_text(made, caller.whole)
    is_unseen = not (caller.is_by_key or is_text) and (plan.pipe is not None or not is_lone(made.flow, caller))
    if is_unseen and made.rewriting.hazards.writes_key(caller.call, plan.reserved):
        raise StaysError(caller.call, f"its inputs cannot be seen, and may hold one of {', '.join(plan.reserved)}")
    if caller.ignored:
        made.draft.note(
            caller.ignored, "`invoke` passed over these callbacks, so they are dropped; put them in `config`"
        )
    if caller.config:
        made.rewriting.handlers.check_given(made, caller)
    if UNKNOWN_KEY in plan.outputs and not caller.style.startswith("run"):
        raise StaysError(caller.call, "its output_key is only known at run time")


def _call_pipe(made: Construction, plan: Plan, caller: Caller) -> None:
    key, method = plan.outputs[0], "ainvoke" if caller.is_async else "invoke"
    receiver, config = made.quote(caller.receiver, operand=True), _config(made, caller)
    if caller.style == "apply" and caller.whole:
        batch = flat(call_of(f"{receiver}.batch", made.quote(caller.whole), **config))
        made.draft.replace(caller.call, f"[{{{literal(key)}: answer}} for answer in {batch}]")
        return
    whole_dict = not (caller.style.startswith("run") or caller.only_outputs or _takes_only(made, caller, key))
    if caller.whole and plan.takes_bare and not whole_dict:
        given: Code = made.quote(caller.whole)
        if not caller.given and len(plan.inputs) == 1 and _is_text(made, caller.whole):
            given = dict_of({plan.inputs[0]: given})
    elif caller.whole and (caller.given or len(plan.inputs) > 1 or _is_dict(made, caller.whole)):
        given = made.quote(caller.whole)
    elif caller.spread:
        entries = dict_of({name: made.quote(it) for name, it in caller.given.items()}).items
        rest = made.quote(caller.spread, operand=True)
        given = Bracketed("{", (*entries, ("**", rest)), "}") if entries else made.quote(caller.spread)
    else:
        given = dict_of(_values(made, caller, _inputs(made, plan, caller)))
    if whole_dict:
        passthrough = made.imported("RunnablePassthrough", caller.call)
        adding = call_of(f"{passthrough}.assign", **{key: receiver})
        threaded = _in_thread(made, caller, call_of(f"{flat(adding)}.{method}", given, **config))
        made.draft.replace(caller.call, threaded if caller.thread else Dotted(adding, call_of(method, given, **config)))
    else:
        _put(made, caller, _in_thread(made, caller, call_of(f"{receiver}.{method}", given, **config)), key, {})


def _in_thread(made: Construction, caller: Caller, call: Bracketed) -> Bracketed:
    if caller.thread is None:
        return call
    runner, callee = made.quote(caller.thread.func), call.opening[:-1]
    if caller.thread is caller.call:
        return Bracketed(f"{runner}(", (("", callee), *call.items), ")")
    return Bracketed(f"{runner}({callee})(", call.items, ")")


def _define(
    made: Construction, plan: Plan, given: dict[Caller, dict[str, ast.expr]], *, is_part: bool, is_coroutine: bool
) -> Shape:
    callers = [*given, *made.rewriting.outer_callers(made)]
    is_async = bool(callers) and all(it.is_async for it in callers)
    is_both = not is_async and (is_coroutine or any(it.is_async for it in callers))
    applied = next((it for it in given if it.style == "apply"), None)
    if applied and (_applies_at_once(made) or plan.is_open or plan.remembered):
        raise StaysError(applied.call, "`apply` is not rewritten for this chain; call it in a loop")
    takes_more = plan.is_open and is_part
    if takes_more and (given or plan.remembered):
        raise StaysError(made.call, "the variables of its prompt cannot be seen")
    returns = _returns(made, plan, given, is_part=is_part)
    wanted = {*plan.inputs, *([] if isinstance(returns, str) else returns)}
    passed = dict.fromkeys([*(key for values in given.values() for key in values), *plan.inputs])
    keys = [key for key in passed if (plan.is_open or key in wanted) and key not in (*plan.remembered, "stop")]
    keys += ["stop"] * ("stop" in passed and plan.takes_stop) + [REST] * takes_more
    config = any(it.config for it in callers)
    parameters, header, lines = _function(Body(made, is_async=is_async, config=config), plan, keys, returns)
    if is_both:
        name = made.attributes["aio"] = made.rewriting.editor.fresh(made.call, f"{made.name('ask')}_async")
        _, start, rest = _function(Body(made, is_async=True, config=config), plan, keys, returns)
        made.draft.add_step(made.call, "\n".join([start.format(name), *rest]))
    _place(made, header, lines)
    return Shape(plan, parameters, returns, is_async, config, is_both, takes_more)


def _function(
    body: Body, plan: Plan, keys: list[str], returns: tuple[str, ...] | str
) -> tuple[dict[str, str], str, list[str]]:
    """Its parameters by key, its first line with `{}` for the name, and its other lines."""
    made = body.made
    body.wanted = (returns,) if isinstance(returns, str) else returns
    parameters = {key: body.local(_PARAMETERS.get(key, key)) for key in keys}
    rest: dict[str, str] = {REST: parameters.pop(REST)} if REST in parameters else {}
    header = [name + "=None" * (key == "stop") for key, name in parameters.items()]
    header += [f"{body.config}=None"] * bool(body.config) + [f"**{it}" for it in rest.values()]
    values = {**parameters, **plan.steps(body, {**rest, **parameters})}  # type: ignore[misc]
    require(made, body.wanted, values)
    if isinstance(returns, str):
        body.write("return ", values[returns])
    else:
        values |= settled(
            body, {key: values[key] for key in plan.outputs if key not in returns and "(" in flat(values[key])}
        )
        body.write("return ", dict_of({key: values[key] for key in returns}))
    if hidden := body.locals & made.draft.names:
        raise StaysError(made.call, f"one of its keys has the name of {min(hidden)}, which the new code needs")
    return parameters, "async " * body.is_async + "def {}(" + ", ".join(header) + "):", body.lines


def _place(made: Construction, header: str, lines: list[str]) -> None:
    statement, flow = made.draft.statement_of(made.call), made.flow
    trail = flow.uses(made.call).trail[1:]
    is_kept = any(not isinstance(it, ast.Name) or it.id != made.variable for it in trail)
    if is_kept and flow.variables(made.call).loops(made.call):
        raise StaysError(made.call, "it is made in a loop and kept, so each turn needs its own scope; use a function")
    if any(map(flow.members.is_on_a_class, [made.call, *trail])) and not all(
        flow.members.is_class(it.value) for it in trail if isinstance(it, ast.Attribute)
    ):
        raise StaysError(made.call, "it is kept in a class, where a function would become a method; keep it in `self`")
    # The old variable would be the function's own name, and so cannot be one that the function reads.
    own = made.variable not in made.draft.names and made.variable
    values = [it for it in flow.usage(made.call).globals_named(own or "") if isinstance(it, ast.expr)]
    if len(values) > 1 and made.call in values and not all(flow.uses(it).ends for it in values):
        own = None  # Linters object to a function that replaces, or is replaced as, an unused value.
    name = own or made.rewriting.editor.fresh(made.call, made.name("ask"))
    gap = [""] * (1 if made.margin else 2) * bool(made.attributes)
    text = "\n".join(
        [header.format(name), *lines, *gap, *(f"{name}.{key} = {it}" for key, it in made.attributes.items())]
    )
    if own:
        made.draft.replacements[statement] = text
    else:
        made.draft.add_step(made.call, text)
        made.draft.replace(made.call, name)


def _returns(
    made: Construction, plan: Plan, given: dict[Caller, dict[str, ast.expr]], *, is_part: bool
) -> tuple[str, ...] | str:
    """The least that serves all callers."""
    only = plan.outputs[0] if len(plan.outputs) == 1 else None
    wholes = {it: _result_keys(plan, it, values) for it, values in given.items() if _wants_all(it)}
    read = dict.fromkeys(key for it in given for key in it.keys_read)
    if only and not plan.remembered and all(_can_build(it, given[it]) for it in wholes) and set(read) <= {only}:
        if len(wholes) < len(given) or not wholes:
            return only
    elif only and not wholes and set(read) <= {only}:
        return only
    if not wholes:
        return tuple(
            dict.fromkeys([*plan.outputs, *read] if is_part or len(plan.outputs) > 1 else [*read, *plan.outputs])
        )
    (first, keys), *others = wholes.items()
    if any(other != keys for _, other in others) or not set(read) <= set(keys):
        raise StaysError(first.call, "its callers each keep a dict with other keys, which one function cannot give")
    return keys


def _call_function(made: Construction, shape: Shape, caller: Caller, given: dict[str, ast.expr]) -> None:
    parameters = shape.parameters or {}
    if missing := [key for key in parameters if key not in given and key != "stop"]:
        raise StaysError(caller.call, f"this call does not give the input {missing[0]!r}")
    if dropped := [key for key, value in given.items() if key not in parameters and not is_pure(value)]:
        raise StaysError(caller.call, f"this call computes {dropped[0]!r}, which the chain does not use; delete it")
    values, callee = _values(made, caller, given), made.quote(caller.receiver, operand=True)
    callee += ".aio" * (shape.has_async_form and caller.is_async)
    call = _in_thread(made, caller, shape.call(callee, values, by_place=len(values) == 1, **_config(made, caller)))
    if isinstance(shape.returns, str):
        _put(made, caller, call, shape.returns, values)
    elif caller.style == "run":
        made.draft.replace(_result(made, caller), _subscript(caller, call, shape.plan.outputs[0]))
    elif caller.style == "run later":
        raise StaysError(caller.call, "it is awaited elsewhere; await the call where it is made")
    else:
        made.draft.replace(caller.call, call)


def _call_for_each(made: Construction, shape: Shape, caller: Caller) -> None:
    assert caller.whole
    if any(
        isinstance(it, ast.Constant) for rows in made.flow.origins(caller.whole) for it in getattr(rows, "elts", ())
    ):
        raise StaysError(caller.call, "`apply` is given lone values; call the chain in a loop")
    row = made.rewriting.editor.fresh(caller.call, "row")
    values: Values = {key: f"{row}[{literal(key)}]" for key in shape.plan.inputs}
    callee = made.quote(caller.receiver, operand=True)
    call = flat(shape.call(callee, values, by_place=len(values) == 1, **_config(made, caller)))
    outputs = f"{literal(shape.returns)}: {call}" if isinstance(shape.returns, str) else f"**{call}"
    made.draft.replace(caller.call, f"[{{**{row}, {outputs}}} for {row} in {made.quote(caller.whole, operand=True)}]")


def _put(made: Construction, caller: Caller, call: Bracketed, key: str, inputs: dict[str, Code]) -> None:
    """Write a call that gives the bare value of `key`, where the old one may have given a dict."""
    if caller.style.startswith("run"):
        made.draft.replace(caller.call, call)
    elif _takes_only(made, caller, key):
        made.draft.replace(caller.call, call)
        for read in caller.reads or ():
            made.draft.replace(read, made.quote(read.value, operand=_is_operand(made, read)))
    else:
        kept = {} if caller.only_outputs or caller.reads is not None else inputs
        made.draft.replace(_result(made, caller), dict_of({**kept, key: _awaited(caller, call)}))


def _takes_only(made: Construction, caller: Caller, key: str) -> bool:
    """Whether the result is read by this key alone, in places that no other value can reach."""
    if caller.reads is None or caller.keys_read not in ([], [key]):
        return False
    trail = made.flow.uses(_result(made, caller)).trail[1:]
    if any(isinstance(it, Import | ast.arg) or getattr(made.flow.parents[it], "annotation", None) for it in trail):
        return False
    return all(made.flow.origins(read.value) == [caller.call] for read in caller.reads)


def _inputs(made: Construction, plan: Plan, caller: Caller) -> dict[str, ast.expr]:
    """By key, the expression that gives each input, or the dict that holds it."""
    if caller.is_by_key:
        return caller.given
    if caller.style == "apply":
        return dict.fromkeys(plan.inputs, caller.receiver)
    if isinstance(caller.whole, ast.Name) and _is_dict(made, caller.whole):
        display, *others = made.flow.origins(caller.whole)
        keys: list[Any] = [key and made.flow.constant(key) for key, _ in made.flow.contents(display).writes]
        changed = any(
            made.flow.call_of(made.flow.parents[it])
            for it in made.flow.contents(display).others
            if it is not caller.whole
        )
        if not (others or changed) and len(keys) == len(display.keys) and all(isinstance(key, str) for key in keys):
            return dict.fromkeys(keys, caller.whole)
    if caller.whole is None or not is_lone(made.flow, caller):
        # An unseen dict may have further keys, which the result and an unseen prompt would need.
        repeats_inputs = _wants_all(caller) and not caller.only_outputs
        is_held = isinstance(caller.whole, ast.Name | ast.Attribute | ast.Subscript) and is_pure(caller.whole)
        if caller.whole is None or not is_held or plan.is_open or repeats_inputs:
            raise StaysError(caller.call, "the inputs of this call cannot be seen; write them out as a dict")
        return dict.fromkeys(plan.inputs, caller.whole)
    if len(plan.inputs) != 1:
        raise StaysError(caller.call, "it is given a lone value, and the name of that input cannot be seen")
    return {plan.inputs[0]: caller.whole}


def _values(made: Construction, caller: Caller, given: dict[str, ast.expr]) -> Values:
    if caller.whole is None or caller.given or is_lone(made.flow, caller):
        return {key: made.quote(value) for key, value in given.items()}
    whole = made.quote(caller.whole, operand=True)
    is_dict = len(given) > 1 or _is_dict(made, caller.whole)
    return {
        key: f"{whole}[{literal(key)}]" + f" if isinstance({whole}, dict) else {whole}" * (not is_dict) for key in given
    }


def _config(made: Construction, caller: Caller) -> dict[str, Any]:
    if isinstance(caller.config, ast.expr):
        return {"config": made.quote(caller.config)}
    return {"config": dict_of({key: made.quote(it) for key, it in caller.config.items()})} if caller.config else {}


def _wants_all(caller: Caller) -> bool:
    return caller.reads is None and not caller.style.startswith(("run", "apply"))


def _can_build(caller: Caller, given: dict[str, ast.expr]) -> bool:
    """Whether the caller can put the old dict together from a bare answer."""
    return not caller.style.endswith("later") and (caller.only_outputs or all(map(is_pure, given.values())))


def _result_keys(plan: Plan, caller: Caller, given: dict[str, ast.expr]) -> tuple[str, ...]:
    return plan.outputs if caller.only_outputs else tuple(dict.fromkeys([*given, *plan.remembered, *plan.outputs]))


def _result(made: Construction, caller: Caller) -> Any:
    return made.flow.parents[caller.call] if caller.is_awaited else caller.call


def _awaited(caller: Caller, call: Bracketed) -> Bracketed:
    return Bracketed("await " * caller.is_awaited + call.opening, call.items, call.closing)


def _subscript(caller: Caller, call: Bracketed, key: str) -> Bracketed:
    opening, closing = ("(await ", ")") if caller.is_awaited else ("", "")
    return Bracketed(opening + call.opening, call.items, f"){closing}[{literal(key)}]")


def _is_operand(made: Construction, node: ast.expr) -> bool:
    return isinstance(made.flow.parents[node], ast.Attribute | ast.Subscript | ast.Call) and (
        getattr(made.flow.parents[node], "value", None) is node
    )


def _is_dict(made: Construction, node: ast.expr) -> bool:
    return all(isinstance(it, ast.Dict) for it in made.flow.origins(node))


def _is_text(made: Construction, node: ast.expr) -> bool:
    return all(isinstance(it, ast.Constant | ast.JoinedStr) for it in made.flow.origins(node))
