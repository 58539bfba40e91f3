"""The calls that LangChain 1.0 removed, each with its modern spelling."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Collection, Iterator

from langchain_compat._commands.migrate.cells import Edit
from langchain_compat._commands.migrate.habits import Habit
from langchain_compat._commands.migrate.roles import MODELS, Guess, Role, Roles
from langchain_compat._commands.migrate.usage import Function, Usage, keywords_of, last_word

CALL = "__call__"
# For each role and old method: the modern method, and what to take from its result.
_SPELLINGS = {
    (Role.LLM, CALL): ("invoke", ""),
    (Role.LLM, "predict"): ("invoke", ""),
    (Role.LLM, "predict_messages"): ("invoke", ", which gives a text and not a message"),
    (Role.CHAT, CALL): ("invoke", ""),
    (Role.CHAT, "predict"): ("invoke", ".content"),
    (Role.CHAT, "call_as_llm"): ("invoke", ".content"),
    (Role.CHAT, "predict_messages"): ("invoke", ""),
    (Role.MODEL, CALL): ("invoke", ""),
    (Role.MODEL, "predict"): ("invoke", ", with .content for a chat model"),
    (Role.MODEL, "call_as_llm"): ("invoke", ".content"),
    (Role.MODEL, "predict_messages"): ("invoke", ""),
    (Role.RETRIEVER, "get_relevant_documents"): ("invoke", ""),
    (Role.TOOL, CALL): ("invoke", ""),
    (Role.CHAIN, CALL): ("invoke", ""),
    (Role.CHAIN, "call"): ("invoke", ""),
    (Role.CHAIN, "run"): ("invoke", "[output_key]"),
    (Role.CHAIN, "predict"): ("invoke", "[output_key]"),
    (Role.CHAIN, "apply"): ("batch", ", less the inputs that it adds to each result"),
}
_METHODS = {prefix + method: (method, prefix) for _, method in _SPELLINGS if method != CALL for prefix in ("", "a")}
_SEARCH = "get_relevant_documents"  # Only retrievers have it.
_TELLING = {"predict_messages": Role.MODEL, "call_as_llm": Role.MODEL}
# Where the usual helpers take a function.
_FUNCTION_PLACES = {"map": 0, "partial": 0, "run_in_executor": 1, "submit": 0, "to_thread": 0, "Tool": 1}
_OPENAI_0 = re.compile(
    r"openai\.(Audio|ChatCompletion|Completion|Embedding|Image|InvalidRequestError|Model|Moderation|aiosession|api_resources"
    r"|embeddings_utils|error|openai_object|util)\b"
)
_FUNCTION_KEYWORDS = ("fn", "func", "target")
_INPUT_KEYWORDS = ("message", "messages", "prompt", "query", "text", "tool_input")


def old_calls(usage: Usage, roles: Roles, imitated: Collection[str]) -> Iterator[Habit]:
    """`imitated` are the results of `imitated_methods` for the whole project."""
    for call in usage.all(ast.Call):
        guess = None if last_word(call.func) in _METHODS else roles.of(call.func)  # call_as_llm is no model.
        if guess and (guess.role, CALL) in _SPELLINGS and (call.args or call.keywords):
            yield _habit(usage, call.func, call.func, guess, CALL, "")
        if "callback_manager" in keywords_of(call) and (made := roles.made_by(call.func)):
            yield _callback_keyword(usage, call, made)
        for function in _functions_passed_to(call):
            if (guess := roles.of(function)) and guess.role in (*MODELS, Role.TOOL) and guess.certain:
                who = last_word(function) or f"<{guess.role.value}>"
                yield Habit(function, "old-call", f"{who} is no longer a function; pass {who}.invoke")
    for spelled, (method, prefix) in _METHODS.items():
        for attribute in usage.attributes.get(spelled, ()):
            guess = roles.of(attribute.value)
            if method == _SEARCH and not (guess and guess.certain):
                guess = Guess(Role.RETRIEVER, certain=spelled not in imitated)
            elif method in _TELLING:
                guess = guess or Guess(_TELLING[method])
            if guess and (guess.role, method) in _SPELLINGS and isinstance(attribute.ctx, ast.Load):
                yield _habit(usage, attribute, attribute.value, guess, method, prefix)
    yield from _old_class_methods(usage)
    yield from _bound_functions(usage)


def imitated_methods(usage: Usage) -> set[str]:
    """A retriever's old methods, if a file defines or mocks them: then an object that has one may lack `invoke`."""
    definitions: list[Function] = [*usage.all(ast.FunctionDef), *usage.all(ast.AsyncFunctionDef)]
    words = {it.name for it in definitions} | {it.arg for it in usage.all(ast.keyword)}
    words |= {it.value.rpartition(".")[2] for it in usage.all(ast.Constant) if isinstance(it.value, str)}
    methods = _SEARCH, f"a{_SEARCH}"
    return {it for it in methods if it in words or not all(map(usage.call_of, usage.attributes.get(it, ())))}


def _functions_passed_to(call: ast.Call) -> list[ast.expr]:
    place = _FUNCTION_PLACES.get(last_word(call.func))
    by_place = [] if place is None else call.args[place : place + 1]
    return [*by_place, *(keyword.value for keyword in call.keywords if keyword.arg in _FUNCTION_KEYWORDS)]


def _habit(usage: Usage, callee: ast.expr, receiver: ast.expr, guess: Guess, method: str, prefix: str) -> Habit:
    modern, result = _SPELLINGS[guess.role, method]
    who = last_word(receiver) or f"<{guess.role.value}>"
    old = who if method == CALL else f"{who}.{prefix}{method}"
    new = f"{who}.{prefix}{modern}({'{...}' if guess.role is Role.CHAIN and method != 'apply' else '...'})"
    if prefix:
        new = f"(await {new})" if result.startswith((".", "[")) else f"await {new}"
    advice = f"{old}(...) is now {new}{result}"
    if guess.role is Role.CHAIN:  # Chains stay ours, and keep their methods on either core.
        return Habit(callee, "old-call", advice, breaks="never")
    call = usage.call_of(callee)
    safe = call and guess.certain and result in ("", ".content") and usage.cell(call).can_edit(call)
    repair = _rewrite(usage, call, method, prefix + modern, result) if call and safe else ()
    return Habit(callee, "old-call", advice, repair)


def _rewrite(usage: Usage, call: ast.Call, method: str, modern: str, result: str) -> tuple[Edit, ...]:
    """Only one input and `stop=` mean the same to both spellings."""
    cell = usage.cell(call)
    named = [keyword for keyword in call.keywords if keyword.arg != "stop"]
    if len(call.args) + len(named) != 1 or any(isinstance(argument, ast.Starred) for argument in call.args):
        return ()
    if method == CALL and not isinstance(call.func, ast.Name | ast.Attribute | ast.Call):
        return ()
    end = cell.span(call.func)[1]
    old = "" if method == CALL else last_word(call.func)
    edits = [Edit(cell, end - len(old), end, modern if old else f".{modern}")]
    if named:
        if named[0].arg not in _INPUT_KEYWORDS or named[0] is not call.keywords[0]:
            return ()
        start = cell.span(named[0])[0]
        edits.append(Edit(cell, start, cell.text.index("=", start) + 1, ""))
    if result and modern.startswith("a"):
        awaited = usage.parents[call]
        if not isinstance(awaited, ast.Await):
            return ()
        start, end = cell.span(awaited)
        edits += [cell.insert(start, "("), Edit(cell, end - 1, end, f")){result}")]
    elif result:
        end = cell.span(call)[1]
        edits.append(Edit(cell, end - 1, end, f"){result}"))
    return tuple(edits)


def _callback_keyword(usage: Usage, call: ast.Call, made: Guess) -> Habit:
    keywords, cell = keywords_of(call), usage.cell(call)
    keyword, advice = keywords["callback_manager"], "callback_manager= is now callbacks="
    if made.role not in (*MODELS, Role.TOOL):
        return Habit(keyword, "old-call", advice, breaks="never")
    start = cell.span(keyword)[0]
    safe = made.certain and usage.dotted(call.func) and not keywords.keys() & {"callbacks", "**"}
    repair = Edit(cell, start, start + len("callback_manager"), "callbacks")
    return Habit(keyword, "old-call", advice, (repair,) if safe and cell.can_edit(call) else ())


def _has_variables(call: ast.Call) -> bool:
    return len(call.args) > 1 or "input_variables" in keywords_of(call)


def _has_name_second(call: ast.Call) -> bool:
    """The second argument is now `coroutine`, so only None or a keyword is certainly meant that way."""
    return len(call.args) > 1 and getattr(call.args[1], "value", ...) is not None


def _does_not_vouch(call: ast.Call) -> bool:
    return "allow_dangerous_deserialization" not in keywords_of(call)


_VOUCH = "now unpickles anything, and needs allow_dangerous_deserialization=True"
# For each method: how the name of its class ends, which calls are old (None for every use), and the advice.
_CLASS_METHODS: dict[str, tuple[str, Callable[[ast.Call], bool] | None, str]] = {
    "from_role_strings": ("PromptTemplate", None, "from_role_strings(...) is now from_messages(...)"),
    "from_strings": ("PromptTemplate", None, "from_strings(...) is now from_messages(...)"),
    "from_file": ("PromptTemplate", _has_variables, "from_file(path, input_variables) is now from_file(path)"),
    "from_function": (
        "StructuredTool",
        _has_name_second,
        "from_function(func, name) is now from_function(func, name=)",
    ),
    "load_local": ("FAISS", _does_not_vouch, f"FAISS.load_local {_VOUCH}"),
    "deserialize_from_bytes": ("FAISS", _does_not_vouch, f"FAISS.deserialize_from_bytes {_VOUCH}"),
}


def _old_class_methods(usage: Usage) -> Iterator[Habit]:
    for method, (ending, is_old, advice) in _CLASS_METHODS.items():
        for attribute in usage.attributes.get(method, ()):
            if any(name.name.endswith(ending) for name in usage.names(attribute)):
                call = usage.call_of(attribute)
                if is_old is None or (call and is_old(call)):
                    yield Habit(attribute, "old-call", advice)


def old_openai_calls(usage: Usage) -> Iterator[Habit]:
    for imported in (it for it in usage.imports if it.module.partition(".")[0] == "openai"):
        places = [(node, it) for node in map(usage.whole, imported.uses) for it in usage.dotted(node)]
        whole = imported.dotted if imported.name else imported.module
        for node, dotted in [(imported.alias, whole)] if _OPENAI_0.match(whole) else places:
            if old := _OPENAI_0.match(dotted):
                yield Habit(
                    node, "openai-0", f"{old[0]} is of openai 0.x; use a client, openai.OpenAI()", breaks="always"
                )


def _bound_functions(usage: Usage) -> Iterator[Habit]:
    """The old `ChatOpenAI` has this method itself, and stays ours."""
    if any(imported.module.startswith("langchain_openai") for imported in usage.imports):
        for attribute in usage.attributes.get("bind_functions", ()):
            yield Habit(attribute, "old-call", "bind_functions(...) is now bind_tools(...)")
