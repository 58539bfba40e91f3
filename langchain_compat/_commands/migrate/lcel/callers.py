"""The old ways to call a chain, read into one form: what is given, and what of the result is used."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass, field
from typing import Any

from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.flow import Flow
from langchain_compat._commands.migrate.usage import Function, keywords_of, last_word

_METHODS = {"run": "run", "predict": "run", "invoke": "invoke", "apply": "apply", "__call__": "call"}
_METHODS |= {f"a{name}": kind for name, kind in _METHODS.items()} | {"acall": "call"}
_CONFIG = ("callbacks", "tags", "metadata")
_NOT_FOR_INVOKE = ("tags", "metadata", "verbose")  # It passed over them.
_LIKELY_A_DICT = re.compile(r"(.*_)?(inputs|payload|data|params|k?w?args|body|request|row|example|item|record|dict)")
_LIKELY_LONE = re.compile(
    r"(.*_)?(query|question|q|prompt|instruction|topic|sentence|text|message|msg|content|line|docs|documents|chunks"
    r"|pages|str|strip|lower|format|join|read|run|predict)|(user_|text_|chat_)input|text_area|load_and_split"
)
_MAKES_A_DICT = re.compile(r"(.*[._])?(dict|json|loads|json.load|safe_load|model_dump|copy)")


# These run a function in another thread: `make_async(f)(x)`, and `to_thread(f, x)`.
_WRAPPERS, _RUNNERS = ("make_async", "sync_to_async"), ("to_thread", "run_in_threadpool")


@dataclass(eq=False)
class Caller:
    call: ast.Call
    receiver: ast.expr
    style: str
    is_async: bool
    thread: ast.Call | None = None
    """The call to which the method is handed, to be run in another thread."""
    given: dict[str, ast.expr] = field(default_factory=dict)
    whole: ast.expr | None = None
    """The one argument, if that is how it is called: a dict, or the only input."""
    spread: ast.expr | None = None
    config: ast.expr | dict[str, ast.expr] | None = None
    ignored: ast.expr | None = None
    """Callbacks that were given to `invoke` by name, where they had no effect."""
    only_outputs: bool = False
    names_its_input: bool = False
    """Whether the one argument is a variable with the name of the chain's only input."""
    reads: list[ast.Subscript] | None = None
    """Where the resulting dict is read by a fixed key. None if anything else is done with it."""

    @property
    def is_awaited(self) -> bool:
        return self.is_async or self.thread is not None

    @property
    def keys_read(self) -> list[str]:
        return list(dict.fromkeys(read.slice.value for read in self.reads or ()))  # type: ignore[attr-defined]

    @property
    def is_by_key(self) -> bool:
        """Whether all that it gives is in `given`."""
        return self.spread is None and (self.whole is None or bool(self.given))


def read_caller(flow: Flow, receiver: ast.expr) -> Caller | None:
    parent = flow.parents[receiver]
    method = parent.attr if isinstance(parent, ast.Attribute) else "__call__"
    callee = parent if isinstance(parent, ast.Attribute) else receiver
    call, thread = flow.call_of(callee), None
    match flow.parents[callee]:
        case ast.Call(args=[first], keywords=[]) as outer if first is callee and last_word(outer.func) in _WRAPPERS:
            call, thread = flow.call_of(outer), outer
        case ast.Call(args=[first, *_]) as outer if first is callee and last_word(outer.func) in _RUNNERS:
            call = thread = outer
    if call is None or method not in _METHODS:
        return None
    caller = Caller(call, receiver, _METHODS[method], method.startswith("a") and method != "apply", thread)
    if caller.is_awaited and not isinstance(flow.parents[call], ast.Await):
        caller.style += " later"
    _read_arguments(flow, caller, method.removeprefix("a") == "predict")
    if caller.style in ("call", "invoke"):
        caller.reads = _reads(flow, flow.parents[call] if caller.is_awaited else call)
    return caller


def is_lone(flow: Flow, caller: Caller) -> bool:
    """Whether the one argument is an input, and no dict of them. Only `run` gets the benefit of the doubt."""
    if caller.whole is None or _may_be_a_dict(flow, caller.whole):
        return False
    if caller.style.startswith("run") or caller.names_its_input or _is_no_dict(flow, caller.whole):
        return True
    return all(_is_no_dict(flow, it) for it in flow.origins(caller.whole))


def _is_no_dict(flow: Flow, node: ast.AST) -> bool:
    if annotation := getattr(node, "annotation", None):
        return ast.unparse(annotation).lower().startswith(("str", "list"))
    match node:
        case ast.Subscript(slice=ast.Slice()) | ast.BinOp(op=ast.Add() | ast.Mod()):
            return True
        case ast.Call(func=ast.Name(id="input")) | ast.Call(func=ast.Attribute(attr="load"), args=[]):
            return True
    if items := _alternatives(flow, node):
        return all(isinstance(it, ast.Constant | ast.JoinedStr) for it in items)
    word = getattr(node, "arg", None) or last_word(getattr(node, "func", node))
    return isinstance(node, ast.Constant | ast.JoinedStr | ast.List | ast.ListComp) or bool(
        _LIKELY_LONE.fullmatch(word)
    )


def _alternatives(flow: Flow, node: ast.AST) -> list[ast.expr]:
    """What an item of a list may be, which a loop or an index takes, if that list is written out."""
    loop = flow.parents.get(node)
    if isinstance(loop, ast.For | ast.comprehension) and loop.target is node:
        displays = flow.origins(loop.iter)
    else:
        displays = flow.origins(node.value) if isinstance(node, ast.Subscript) else []
    is_seen = all(isinstance(it, ast.List | ast.Tuple) for it in displays)
    return [item for it in displays for item in it.elts] if is_seen else []


def _may_be_a_dict(flow: Flow, node: ast.expr) -> bool:
    """Whether an argument shows any sign of being a dict of inputs, and not a lone input."""
    for origin in (item for it in flow.origins(node) for item in _alternatives(flow, it) or [it]):
        if isinstance(origin, ast.Dict | ast.DictComp):
            return True
        if isinstance(origin, ast.Call) and _MAKES_A_DICT.fullmatch(ast.unparse(origin.func)):
            return True
        if annotation := getattr(origin, "annotation", None):
            if re.match(r"(typing\.)?(dict|mapping)", ast.unparse(annotation), re.IGNORECASE):
                return True
        elif _LIKELY_A_DICT.fullmatch(getattr(origin, "arg", None) or last_word(origin)):
            return True
    return False


def is_pure(node: ast.AST) -> bool:
    """Whether it does no harm to evaluate an expression twice, or not at all."""
    return not any(isinstance(it, ast.Call | ast.Await | ast.NamedExpr | ast.Yield) for it in ast.walk(node))


def _read_arguments(flow: Flow, caller: Caller, only_keywords: bool) -> None:
    call, style = caller.call, caller.style.split()[0]
    keywords = {key: it.value for key, it in keywords_of(call).items()}
    names = {"call": ["inputs", "return_only_outputs"], "invoke": ["input", "config"], "apply": ["input_list"]}
    places = names.get(style, [] if only_keywords else [""])
    args = call.args[caller.thread is call :]
    if len(args) > len(places) or ast.Starred in map(type, args) or len(keywords) < len(call.keywords):
        raise StaysError(call, "the arguments of this call are not plain to see")
    keywords = dict(zip(places, args, strict=False)) | keywords
    caller.whole = keywords.pop(places[0], None) if places else None
    if style == "invoke":
        caller.config = keywords.pop("config", None)
        caller.ignored = keywords.pop("callbacks", None)
        keywords = {key: it for key, it in keywords.items() if key not in _NOT_FOR_INVOKE or not is_pure(it)}
    else:
        caller.config = {key: keywords.pop(key) for key in _CONFIG[: 1 if only_keywords else 3] if key in keywords}
    if style == "run" and caller.whole is None:
        caller.spread, caller.given, keywords = keywords.pop("**", None), keywords, {}
    elif style != "run" and "return_only_outputs" in keywords:
        caller.only_outputs = flow.constant(keywords["return_only_outputs"])
        if caller.only_outputs is not ...:
            del keywords["return_only_outputs"]
    if keywords:
        raise StaysError(call, f"it is called with {next(iter(keywords))}=, which a pipe would pass over")
    if isinstance(caller.whole, ast.Dict):
        keys: list[Any] = [key.value if isinstance(key, ast.Constant) else None for key in caller.whole.keys]
        if all(isinstance(key, str) for key in keys):
            caller.given = dict(zip(keys, caller.whole.values, strict=True))


def _reads(flow: Flow, result: Any) -> list[ast.Subscript] | None:
    reads = []
    uses, usage = flow.uses(result), flow.usage(result)
    for end in uses.ends:
        match parent := flow.parents[end]:
            case ast.Subscript(ctx=ast.Load(), slice=ast.Constant(value=str())) if parent.value is end:
                reads.append(parent)
            case ast.Expr() if not (usage.source.is_notebook and _is_shown(flow, parent)):
                pass
            case _:
                return None
    # Others may look at a result that is kept, or that a function gives back.
    kept = any(not isinstance(it, ast.Name) for it in uses.trail[1:]) or not uses.ends
    return None if kept and (not reads or _leaves(flow, uses.trail)) else reads


def _leaves(flow: Flow, trail: list[Any]) -> bool:
    returns = (flow.enclosing(it, Function) for it in trail if isinstance(flow.parents.get(it), ast.Return))  # type: ignore[arg-type]
    return any(returns) or any(isinstance(it, ast.Attribute | ast.Subscript) for it in trail)


def _is_shown(flow: Flow, statement: ast.Expr) -> bool:
    """A notebook shows the value of a cell's last statement."""
    return flow.usage(statement).cell(statement).tree.body[-1] is statement
