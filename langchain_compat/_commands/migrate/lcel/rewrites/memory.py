"""Buffer and window memory become a list of messages, or just the history that they were given."""

from __future__ import annotations

import ast
from dataclasses import dataclass, replace
from typing import Any

from langchain_compat._commands.export.code import Code, call_of, dict_of, flat, list_of, literal
from langchain_compat._commands.migrate.lcel.callers import is_lone, is_pure
from langchain_compat._commands.migrate.lcel.construction import Construction, Options
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.plan import UNKNOWN_KEY, Body, Plan, Values, require, settled, stepwise
from langchain_compat._commands.migrate.lcel.prompts import TextVariable
from langchain_compat._commands.migrate.usage import keywords_of, last_word
from langchain_compat._seam import HumanMessage, SystemMessage, written_before

_AS_PRINTED = '''
    def as_printed(messages):
        """The prompt has always held the list as Python printed it. Today's messages print more."""
        shown = []
        for it in messages:
            end = END
            shown.append(f"{type(it).__name__}(content={it.content!r}{end}")
        return f"[{', '.join(shown)}]"
'''
_LIST_MEMBERS = {"messages": "", "clear": ".clear", "add_messages": ".extend"}
_ADDERS = {"add_user_message": "HumanMessage", "add_ai_message": "AIMessage", "add_message": ""}


@dataclass(frozen=True)
class Memory:
    """Writes the code for a memory. `holder` is the expression that has it, and `near` the place of the new code."""

    is_list: bool = True
    key: str = "history"
    as_messages: bool = False
    turns: int | str | None = None
    """How many it shows, or the variable that says so."""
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
        if isinstance(self.turns, str):
            made.draft.names.add(self.turns)
            messages = f"({messages}[-2 * {self.turns} :] if {self.turns} > 0 else [])"
            return messages if as_messages else self.as_text(made, messages[1:-1], near)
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
            case "memory_key", None:
                made.draft.replace(attribute, literal(self.key))
            case "load_memory_variables", ast.Call() if call and all(
                map(is_pure, arguments_of(call, "inputs") or [call])
            ):
                self.put_loaded(made, call, self.shown(made, holder, attribute, as_messages=self.as_messages))
            case "load_memory_variables", None if _is_steady_step(made, attribute):
                shown = self.shown(made, holder, attribute, as_messages=self.as_messages)
                made.draft.replace(attribute, f"lambda _: {flat(dict_of({self.key: shown}))}")
            case "save_context", ast.Call() if call and (turn := self.turn_in(made, call)):
                made.draft.replace(call, self.saving(made, holder, attribute, *turn))
            case "chat_memory", None if not self.is_list:
                made.draft.replace(attribute, holder)
            case "chat_memory", None:
                return _rewrite_history_use(made, self.messages(holder), made.flow.parents[attribute])
            case _:
                return False
        return True

    def put_loaded(self, made: Construction, call: ast.Call, value: Code) -> None:
        """Replace a call of `load_memory_variables`, or the reading of its one key."""
        parent = made.flow.parents[call]
        if isinstance(parent, ast.Subscript) and made.flow.constant(parent.slice) == self.key:
            made.draft.replace(parent, value)
        else:
            made.draft.replace(call, dict_of({self.key: value}))

    def turn_in(self, made: Construction, call: ast.Call) -> list[Code]:
        """What was said and answered in a call of `save_context`, if both can be seen."""
        dicts = zip(arguments_of(call, "inputs", "outputs"), (self.input_key, self.output_key), strict=False)
        turn: list[Code] = [value for node, key in dicts if (value := entry_of(made, node, key))]
        return turn * (len(turn) == 2)


class Recent(Memory):
    """A window whose size is only known at run time. The `deque` carries it along, and forgets the rest."""

    @property
    def annotation(self) -> str:
        return "deque"

    def shown(self, made: Construction, holder: str, near: ast.AST, *, as_messages: bool) -> Code:
        return f"list({holder})" if as_messages else self.as_text(made, holder, near)

    def rewrite_member(self, made: Construction, holder: str, attribute: ast.Attribute) -> bool:
        gives_all = attribute.attr == "buffer" and written_before("window_buffer_as_text")
        if gives_all or last_word(made.flow.parents[attribute]) == "messages":
            raise StaysError(attribute, "all its messages are read, and k= is only known at run time")
        return super().rewrite_member(made, holder, attribute)


def buffer(made: Construction) -> Memory:
    options = made.arguments()
    history, is_window = options.get("chat_memory"), "Window" in made.kind
    size = options.left.get("k") if is_window else None
    count = None
    if size and made.flow.constant(size) is ...:
        count = made.quote(options.need("k"))
        count = count if last_word(getattr(size, "func", made.call)) == "int" else f"int({count})"
    if count and not history:
        made.draft.replace(made.call, call_of(made.imported("deque"), maxlen=f"2 * {count}"))
        memory: Memory = Recent(**chat_settings(options))
    else:
        made.draft.replace(made.call, made.quote(history, operand=True) if history else "[]")
        turns = _named_size(made, count) if count else int(options.fixed("k", 5)) if is_window else None
        memory = Memory(is_list=history is None, turns=turns, **chat_settings(options))
    # These are all its fields, and it passed over any other argument.
    options.left = {name: it for name, it in options.left.items() if not is_pure(it)}
    return memory


def _named_size(made: Construction, count: str) -> str:
    """A stored history cannot carry the window's size along, so each use must see the variable that has it."""
    flow, variables = made.flow, made.flow.variables(made.call)
    ends, trail = flow.uses(made.call)
    is_near = all(isinstance(it, ast.Name | ast.Call) and flow.usage(it) is flow.usage(made.call) for it in trail)
    if (
        not is_near
        or variables.loops(made.call)
        or any(variables.scope(it) is not variables.scope(made.call) for it in ends)
    ):
        raise StaysError(made.call, "k= is only known at run time, and the memory is used out of its sight")
    return made.bind("turns", count)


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
    memory = made.part(node, Memory)
    # A variable is often None at first. That can last only if the chain could do without what the memory gives.
    gives_it = (memory.key in it.given or not (it.is_by_key or is_lone(made.flow, it)) for it in made.callers)
    if made.flow.may_be_none(node) and (memory.key not in plan.inputs or any(gives_it)):
        raise StaysError(node, "memory= may be None")
    return memory.attach(made, plan, node)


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
        shown = prompted(made, memory, plan, past)
        results = settled(body, inner(body, {**values, memory.key: shown}))
        memory.write(body, holder, values, {key: results[key] for key in plan.outputs})
        return {memory.key: past, **results}

    inputs = dict.fromkeys(key for key in (*plan.inputs, memory.input_key) if key and key != memory.key)
    return replace(plan, inputs=tuple(inputs), pipe=None, steps=steps, remembered=(*plan.remembered, memory.key))


def prompted(made: Construction, memory: Memory, plan: Plan, past: Code) -> Code:
    """What a plan is given of a memory. A list of messages that was filled into a text was printed there."""
    if not (memory.as_messages and any(it == memory.key and isinstance(it, TextVariable) for it in plan.inputs)):
        return past
    usual, system = (repr(kind("")).partition("''")[2] for kind in (HumanMessage, SystemMessage))
    end = literal(usual) if usual == system else f'{literal(system)} if it.type == "system" else {literal(usual)}'
    return call_of(made.helper(_AS_PRINTED.replace("END", end)), past)


def rewrite_use(made: Construction, memory: Memory, use: ast.expr) -> bool:
    """Rewrite what the program itself does with a memory. False if this is no such use."""
    parent = made.flow.parents[use]
    if memory.is_list and _is_kept_and_cleared(made, memory, use):
        raise StaysError(use, "its messages are kept before it is cleared, which would now empty them; keep a copy")
    return isinstance(parent, ast.Attribute) and memory.rewrite_member(made, made.quote(use, operand=True), parent)


def _is_kept_and_cleared(made: Construction, memory: Memory, use: ast.expr) -> bool:
    """The old `clear` began a new list, and so left the old one to whoever held it."""
    usage, variables = made.flow.usage(use), made.flow.variables(use)
    read, lists = usage.whole(use), ("messages", "buffer_as_messages", *["buffer"] * memory.as_messages)
    taker = usage.parents[read]
    is_kept = isinstance(taker, ast.Assign | ast.Dict) or last_word(getattr(taker, "func", read)) == "append"
    if last_word(read) not in lists or not is_kept:
        return False
    return any(
        ast.unparse(it).startswith(f"{ast.unparse(use)}.")
        and variables.scope(it) is variables.scope(use)
        and variables.start(it) > variables.start(use)
        for it in usage.attributes.get("clear", ())
    )


def arguments_of(call: ast.Call, *names: str) -> list[ast.expr]:
    """These arguments, by place or by name, if they are all that the call has."""
    given = dict(zip(names, call.args, strict=False)) | {key: it.value for key, it in keywords_of(call).items()}
    is_plain = len(given) == len(call.args) + len(call.keywords) and ast.Starred not in map(type, call.args)
    return [given[name] for name in names] if is_plain and given.keys() == {*names} else []


def entry_of(made: Construction, node: ast.expr, key: str | None) -> str | None:
    """The code for the value that a memory took from a dict: that of `key`, or else the only one."""
    flow = made.flow
    if isinstance(node, ast.Dict) and all(node.keys):
        taken = [
            it
            for name, it in zip(node.keys, node.values, strict=True)
            if not key or (name and flow.constant(name) == key)
        ]
        is_rest_pure = all(is_pure(it) for it in node.values if it not in taken)
        return made.quote(taken[0]) if len(taken) == 1 and is_rest_pure else None
    displays = flow.origins(node)
    if not key and all(isinstance(it, ast.Dict) for it in displays):
        keys: set[Any] = {name and flow.constant(name) for it in displays for name, _ in flow.contents(it).writes}
        key = keys.pop() if len(keys) == 1 else None
    return f"{made.quote(node, operand=True)}[{literal(key)}]" if isinstance(key, str) else None


def _is_steady_step(made: Construction, method: ast.Attribute) -> bool:
    """Whether a method is given to `RunnableLambda`, by a name that a lambda would find unchanged."""
    call, holder = made.flow.parents[method], method.value
    is_step = isinstance(call, ast.Call) and last_word(call.func) == "RunnableLambda"
    return is_step and isinstance(holder, ast.Name) and not made.flow.variables(holder).may_change(holder)


def _rewrite_history_use(made: Construction, holder: str, attribute: Any) -> bool:
    if not isinstance(attribute, ast.Attribute) or not isinstance(attribute.ctx, ast.Load):
        return False
    call = made.flow.call_of(attribute)
    if attribute.attr in _LIST_MEMBERS:
        made.draft.replace(attribute, holder + _LIST_MEMBERS[attribute.attr])
    elif attribute.attr in _ADDERS and call and (given := arguments_of(call, "message")):
        message, kind = made.quote(given[0]), _ADDERS[attribute.attr]
        if kind and any(
            ast.unparse(it).partition("(")[0].endswith("Message")
            for it in made.flow.origins(given[0])
            if isinstance(it, ast.Call)
        ):
            return False
        made.draft.replace(
            call, call_of(f"{holder}.append", flat(call_of(made.imported(kind, call), message)) if kind else message)
        )
    else:
        return False
    return True
