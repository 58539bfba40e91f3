"""Buffer and window memory become a list of messages, or just the history that they were given."""

from __future__ import annotations

import ast
from dataclasses import dataclass, replace
from typing import Any

from langchain_compat._commands.export.code import Code, call_of, dict_of, flat, list_of, literal
from langchain_compat._commands.migrate.lcel.callers import is_pure
from langchain_compat._commands.migrate.lcel.construction import Construction, Options
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.plan import UNKNOWN_KEY, Body, Plan, Values, require, settled, stepwise
from langchain_compat._seam import written_before

_ADDERS = {"add_user_message": "HumanMessage", "add_ai_message": "AIMessage", "add_message": ""}


@dataclass(frozen=True)
class Memory:
    """Writes the code for a memory. `holder` is the expression that has it, and `near` the place of the new code."""

    is_list: bool = True
    key: str = "history"
    as_messages: bool = False
    turns: int | None = None
    input_key: str | None = None
    output_key: str | None = None
    prefixes: tuple[tuple[str, str], ...] = ()

    @property
    def annotation(self) -> str:
        return "list" if self.is_list else "BaseChatMessageHistory"

    @property
    def wish(self) -> str:
        return "messages" if self.is_list else "history"

    def messages(self, holder: str) -> str:
        return holder if self.is_list else f"{holder}.messages"

    def as_text(self, made: Construction, messages: Code, near: ast.AST) -> Code:
        prefixes = {name: literal(text) for name, text in self.prefixes}
        return call_of(made.imported("get_buffer_string", near), messages, **prefixes)

    def shown(self, made: Construction, holder: str, near: ast.AST, *, as_messages: bool) -> Code:
        """What the model is shown of the conversation."""
        messages = self.messages(holder)
        if self.turns is not None:
            messages = f"{messages}[-{2 * self.turns}:]" if self.turns > 0 else "[]"
        return messages if as_messages else self.as_text(made, messages, near)

    def saving(self, made: Construction, holder: str, near: ast.AST, said: Code, answer: Code) -> Code:
        turn = [call_of(made.imported("HumanMessage", near), said), call_of(made.imported("AIMessage", near), answer)]
        return call_of(f"{holder}.extend" if self.is_list else f"{holder}.add_messages", list_of(turn))

    def attach(self, made: Construction, plan: Plan, node: ast.expr) -> Plan:
        """The plan of a chain that is given this memory."""
        return remembering(made, plan, made.keep(node, self.wish), self)

    def read(self, body: Body, holder: str, given: Values) -> Code:
        """What a chain's function takes from it."""
        return self.shown(body.made, holder, body.made.call, as_messages=self.as_messages)

    def write(self, body: Body, holder: str, given: Values, outputs: Values) -> None:
        """Have a chain's function add the new turn."""
        made = body.made
        answer = self.output_key or (next(iter(outputs)) if len(outputs) == 1 else "output")
        if answer not in outputs:
            raise StaysError(made.call, "its memory cannot tell which output to keep; give the memory an output_key")
        body.write("", self.saving(made, holder, made.call, self.said(made, given), outputs[answer]))

    def said(self, made: Construction, given: Values) -> Code:
        keys = [self.input_key] if self.input_key else [key for key in given if key not in (self.key, "stop")]
        require(made, keys, given)
        if len(keys) != 1:
            raise StaysError(made.call, "its memory cannot tell which input to keep; give the memory an input_key")
        return given[keys[0]]

    def rewrite_member(self, made: Construction, holder: str, attribute: ast.Attribute) -> bool:
        """Rewrite a use of one of the memory's attributes. False if it has no counterpart."""
        call = made.flow.call_of(attribute)
        match attribute.attr, call:
            case _ if not isinstance(attribute.ctx, ast.Load):
                return False
            case "buffer", None if self.turns is not None and written_before("window_buffer_as_text"):
                made.draft.replace(attribute, self.messages(holder))
            case "buffer" | "buffer_as_str" | "buffer_as_messages", None:
                as_messages = self.as_messages if attribute.attr == "buffer" else attribute.attr.endswith("messages")
                made.draft.replace(attribute, self.shown(made, holder, attribute, as_messages=as_messages))
            case "clear", ast.Call():
                made.draft.replace(attribute, f"{holder}.clear")
            case "load_memory_variables", ast.Call(args=[given]) if call and is_pure(given):
                shown = self.shown(made, holder, attribute, as_messages=self.as_messages)
                parent = made.flow.parents[call]
                if isinstance(parent, ast.Subscript) and made.flow.constant(parent.slice) == self.key:
                    made.draft.replace(parent, shown)
                else:
                    made.draft.replace(call, dict_of({self.key: shown}))
            case "save_context", ast.Call(args=[ast.Dict(values=[said]), ast.Dict(values=[answer])]) if call:
                made.draft.replace(call, self.saving(made, holder, attribute, made.quote(said), made.quote(answer)))
            case "chat_memory", None if not self.is_list:
                made.draft.replace(attribute, holder)
            case "chat_memory", None:
                return _rewrite_history_use(made, self.messages(holder), made.flow.parents[attribute])
            case _:
                return False
        return True


def buffer(made: Construction) -> Memory:
    options = made.arguments()
    history, is_window = options.get("chat_memory"), "Window" in made.kind
    made.draft.replace(made.call, made.quote(history, operand=True) if history else "[]")
    turns = int(options.fixed("k", 5)) if is_window else None
    memory = Memory(is_list=history is None, turns=turns, **chat_settings(options))
    # These are all its fields, and it passed over any other argument.
    options.left = {name: it for name, it in options.left.items() if not is_pure(it)}
    return memory


def chat_settings(options: Options) -> dict[str, Any]:
    """What all memories of messages take. Call it last: each passed over the arguments of the others."""
    for name in ("llm", "max_token_limit", "k"):
        if name in options.left and is_pure(options.left[name]):
            options.get(name)
    prefixes = ((name, options.fixed(name)) for name in ("human_prefix", "ai_prefix"))
    return {
        "key": options.fixed("memory_key", "history"),
        "as_messages": bool(options.fixed("return_messages")),
        "input_key": options.fixed("input_key"),
        "output_key": options.fixed("output_key"),
        "prefixes": tuple(pair for pair in prefixes if pair[1] is not None),
    }


def own_memory(made: Construction) -> tuple[str, Memory]:
    return made.bind("messages", "[]"), Memory()


def with_memory(made: Construction, options: Options, plan: Plan) -> Plan:
    if (node := options.get("memory")) is None:
        return plan
    return made.part(node, Memory).attach(made, plan, node)


def remembering(made: Construction, plan: Plan, holder: str, memory: Memory) -> Plan:
    """Read the conversation before the plan's steps, and add the new turn after them."""
    made.memory = holder, memory
    if UNKNOWN_KEY in plan.outputs and memory.output_key:
        raise StaysError(made.call, "its output_key is only known at run time")
    inner = stepwise(made, plan, "reply_chain")

    def steps(body: Body, values: Values) -> Values:
        past = memory.read(body, holder, values)
        if plan.is_open or memory.key in plan.inputs or memory.key in body.wanted:
            past = body.named(memory.key, past)
        results = settled(body, inner(body, {**values, memory.key: past}))
        memory.write(body, holder, values, {key: results[key] for key in plan.outputs})
        return {memory.key: past, **results}

    inputs = dict.fromkeys(key for key in (*plan.inputs, memory.input_key) if key and key != memory.key)
    return replace(plan, inputs=tuple(inputs), pipe=None, steps=steps, remembered=(*plan.remembered, memory.key))


def rewrite_use(made: Construction, memory: Memory, use: ast.expr) -> bool:
    """Rewrite what the program itself does with a memory. False if this is no such use."""
    parent = made.flow.parents[use]
    return isinstance(parent, ast.Attribute) and memory.rewrite_member(made, made.quote(use, operand=True), parent)


def _rewrite_history_use(made: Construction, holder: str, attribute: Any) -> bool:
    if not isinstance(attribute, ast.Attribute) or not isinstance(attribute.ctx, ast.Load):
        return False
    call = made.flow.call_of(attribute)
    if attribute.attr in ("messages", "clear"):
        made.draft.replace(attribute, holder if attribute.attr == "messages" else f"{holder}.clear")
    elif attribute.attr in _ADDERS and call and len(call.args) == 1:
        message, kind = made.quote(call.args[0]), _ADDERS[attribute.attr]
        if kind and any(
            ast.unparse(it).partition("(")[0].endswith("Message")
            for it in made.flow.origins(call.args[0])
            if isinstance(it, ast.Call)
        ):
            return False
        made.draft.replace(
            call, call_of(f"{holder}.append", flat(call_of(made.imported(kind, call), message)) if kind else message)
        )
    else:
        return False
    return True
