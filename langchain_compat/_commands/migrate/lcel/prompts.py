"""The variables of the user's prompts, and LangChain's default prompts as source."""

from __future__ import annotations

import ast
import string
from typing import Any, NamedTuple

from langchain_compat import _seam
from langchain_compat._commands.export.code import Code, Quoted, call_of, list_of, literal
from langchain_compat._commands.migrate.imported import named_by
from langchain_compat._commands.migrate.lcel.construction import Construction
from langchain_compat._commands.migrate.lcel.editing import Draft
from langchain_compat._commands.migrate.lcel.flow import Flow
from langchain_compat._commands.migrate.names import is_langchain
from langchain_compat._commands.migrate.roles import Role, Roles
from langchain_compat._commands.migrate.usage import Import, keywords_of, last_word
from langchain_compat.hook.locate import Kind

_ROLES = {
    "SystemMessagePromptTemplate": "system",
    "HumanMessagePromptTemplate": "human",
    "AIMessagePromptTemplate": "ai",
}


class Prompt(NamedTuple):
    code: str
    variables: tuple[str, ...] | None
    """Those that it must be given, if they can be seen."""
    partials: tuple[str, ...] = ()
    """Those that have a value already. A chain never passed them on, where a pipe does."""


class Model(NamedTuple):
    code: str
    is_chat: bool | None


class TextVariable(str):
    """One that is filled into a text, where a placeholder takes messages."""

    __slots__ = ()


class _UnseenError(Exception):
    pass


def users_prompt(made: Construction, node: ast.expr) -> Prompt:
    partials: list[str] = []
    try:
        variables = tuple(dict.fromkeys(name for name in _variables(made.flow, node, partials) if name not in partials))
    except (_UnseenError, ValueError):
        return Prompt(made.quote(node, operand=True), None, tuple(partials))
    return Prompt(made.quote(node, operand=True), variables, tuple(partials))


def users_model(made: Construction, node: ast.expr, *, once: bool = False) -> Model:
    """Unless the new code names it only `once`, an expression is evaluated first, and its value named."""
    guesses = {
        Roles(made.flow.usage(it), {}).made_by(it.func) if isinstance(it, ast.Call) else None
        for it in made.flow.origins(node)
        if getattr(it, "value", ...) is not None
    }
    roles = {guess.role if guess and guess.certain else None for guess in guesses}
    is_chat = True if roles == {Role.CHAT} else False if roles == {Role.LLM} else None
    return Model(made.quote(node, operand=True) if once else made.keep(node, "llm"), is_chat)


def default_prompt(made: Construction, wish: str, key: str, model: Model | None = None) -> Prompt:
    """`key` is a constant, by default below `langchain.chains`. Some choose a prompt by the kind of model."""
    data = _seam.default_data(key if key.startswith("langchain.") else f"langchain.chains.{key}")
    if isinstance(data, str) or data["name"] != "ConditionalPromptSelector":
        return constant_prompt(made, wish, data)
    assert model
    text, chat = data["kwargs"]["dict"]["default_prompt"], data["kwargs"]["dict"]["conditionals"][0]["tuple"][1]
    if model.is_chat is not None:
        return constant_prompt(made, wish, chat if model.is_chat else text)
    for_chat, for_text = constant_prompt(made, f"CHAT_{wish}", chat), constant_prompt(made, wish, text)
    choice = f"{for_chat.code} if isinstance({model.code}, {made.imported('BaseChatModel')}) else {for_text.code}"
    return for_text._replace(code=made.bind(wish.lower(), choice))


def fields_of(template: str) -> list[str]:
    return [TextVariable(name) for _, name, _, _ in string.Formatter().parse(template) if name is not None]


def default_template(made: Construction, wish: str, key: str) -> str:
    """The name of a constant for a default that is a plain text."""
    return made.draft.constant(made.call, wish, Quoted(_seam.default_text(key)))


def constant_prompt(made: Construction, wish: str, data: Any) -> Prompt:
    data = {"name": "PromptTemplate", "args": [data]} if isinstance(data, str) else data
    variables = dict.fromkeys(name for _, text in _messages(data) for name in fields_of(text))
    return Prompt(made.draft.constant(made.call, wish, prompt_code(made.draft, made.call, data)), tuple(variables))


def imported_default(imported: Import) -> Any:
    """The data of the default that an import names, if that is a text or a prompt with nothing but a template."""
    if not is_langchain(imported.module) or (name := named_by(imported)).kind is not Kind.PROMPT:
        return None
    match data := _seam.default_data(name.location.key):
        case {"name": "PromptTemplate" | "PromptTemplate.from_template", "kwargs": {"dict": dict(given)}}:
            return data if given.keys() <= {"template", "input_variables"} else None
    return data if isinstance(data, str) else None


def prompt_code(draft: Draft, near: ast.AST, data: Any) -> Code:
    if isinstance(data, str):
        return Quoted(data)
    kind, messages = data["name"].partition(".")[0], _messages(data)
    draft.imported(near, "langchain_core.prompts", kind)
    if kind == "PromptTemplate":
        return call_of(f"{kind}.from_template", Quoted(messages[0][1]))
    pairs = (list_of([literal(role), Quoted(text)], "()") for role, text in messages)
    return call_of(f"{kind}.from_messages", list_of(pairs))


def _messages(data: Any) -> list[tuple[str, str]]:
    if data["name"].startswith("Chat"):
        return [it.get("tuple") or (_ROLES[it["name"].partition(".")[0]], *it["args"]) for it in data["args"][0]]
    return [("", (data["args"] or [data["kwargs"]["dict"]["template"]])[0])]


def messages_of(flow: Flow, node: ast.expr) -> list[ast.expr] | None:
    """The entries of a chat prompt, if they are written out in one place."""
    call, *others = flow.origins(node)
    if others or not isinstance(call, ast.Call) or not kind_of(flow, call.func).startswith("ChatPromptTemplate"):
        return None
    given = _argument(call, 0, "messages")
    display, *others = flow.origins(given) if given else [None]
    if others or not isinstance(display, ast.List | ast.Tuple) or flow.uses(display).ends != [given]:
        return None
    return display.elts


def _variables(flow: Flow, node: ast.expr | None, partials: list[str]) -> list[str]:
    found = [_variables_of(flow, it, partials) for it in (flow.origins(node) if node else [None])]
    if any(set(other) != set(found[0]) for other in found):
        raise _UnseenError
    return found[0]


def _variables_of(flow: Flow, node: Any, partials: list[str]) -> list[str]:
    match node:
        case ast.Constant(value=str(text)):
            return fields_of(text)
        case Import() if (data := imported_default(node)) is not None:
            return fields_of(data if isinstance(data, str) else _messages(data)[0][1])
        case ast.JoinedStr() if all(isinstance(it, ast.Constant) for it in node.values):
            return fields_of("".join(it.value for it in node.values))  # type: ignore[attr-defined]
        case ast.BinOp(op=ast.Add()):
            return [*_variables(flow, node.left, partials), *_variables(flow, node.right, partials)]
        case ast.Tuple(elts=[role, content]) if flow.constant(role) != "placeholder":
            return _variables(flow, content, partials)
        case ast.Tuple(elts=[_, content]):
            return [] if _variables(flow, content, partials) == ["agent_scratchpad"] else _unseen()
        case ast.Call(func=ast.Attribute(attr="partial", value=inner), args=[]) if "**" not in keywords_of(node):
            partials += keywords_of(node)
            return _variables(flow, inner, partials)
        case ast.Call(func=ast.Attribute(attr="strip" | "lstrip" | "rstrip", value=inner), args=[]):
            return _variables(flow, inner, partials)
        case ast.Call(args=[inner]) if last_word(node.func) == "dedent":
            return _variables(flow, inner, partials)
        case ast.Call():
            return _variables_of_call(flow, node, partials)
    raise _UnseenError


def _variables_of_call(flow: Flow, call: ast.Call, partials: list[str]) -> list[str]:
    kind, keywords = kind_of(flow, call.func), keywords_of(call)
    if any(
        isinstance(flow.parents[it], ast.Attribute) and _changes(flow, flow.parents[it]) for it in flow.uses(call).ends
    ):
        raise _UnseenError
    if given := _argument(call, None, "partial_variables"):
        keys = [flow.constant(key) for key in given.keys if key] if isinstance(given, ast.Dict) else _unseen()
        partials += keys
    if kind.endswith("Message"):
        return []
    if kind == "MessagesPlaceholder" and "optional" not in keywords:
        name = flow.constant(_argument(call, 0, "variable_name") or call)
        return [name] if isinstance(name, str) else _unseen()
    if kind in ("ChatPromptTemplate", "ChatPromptTemplate.from_messages") and "template_format" not in keywords:
        return [name for it in messages_of(flow, call) or _unseen() for name in _variables(flow, it, partials)]
    if kind.endswith("MessagePromptTemplate"):
        return _variables(flow, _argument(call, None, "prompt"), partials)
    try:
        if kind.endswith(("PromptTemplate.from_template", "PromptTemplate")) and "template_format" not in keywords:
            return _variables(flow, _argument(call, 0, "template"), partials)
    except _UnseenError:
        pass
    declared = _argument(call, None, "input_variables")
    if kind not in ("PromptTemplate", "FewShotPromptTemplate") or not isinstance(declared, ast.List):
        raise _UnseenError
    names = [flow.constant(it) for it in declared.elts]
    return list(map(TextVariable, names)) if all(isinstance(it, str) for it in names) else _unseen()


def _changes(flow: Flow, attribute: Any) -> bool:
    """Whether `prompt.attribute` may be on the way to changing the prompt."""
    whole = flow.usage(attribute).whole(attribute)
    return isinstance(whole.ctx, ast.Store) or last_word(whole) in ("append", "extend", "insert")  # type: ignore[attr-defined]


def kind_of(flow: Flow, node: ast.expr) -> str:
    """LangChain's name for what an expression refers to, such as `Tool.from_function`."""
    names = flow.usage(node).names(node)
    return ".".join([names[0].name, *names[0].rest]) if names else ""


def _argument(call: ast.Call, place: int | None, name: str) -> ast.expr | None:
    if place is not None and len(call.args) > place:
        return call.args[place]
    return keyword.value if (keyword := keywords_of(call).get(name)) else None


def _unseen() -> Any:
    raise _UnseenError
