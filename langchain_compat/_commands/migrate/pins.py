"""Defaults that today's classes no longer have, written into the program's calls."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from textwrap import dedent

from langchain_compat._commands.export.code import literal
from langchain_compat._commands.migrate.cells import Edit
from langchain_compat._commands.migrate.imported import references_to
from langchain_compat._commands.migrate.names import Name
from langchain_compat._commands.migrate.subclasses import add_keyword
from langchain_compat._commands.migrate.targets import is_old_openai
from langchain_compat._commands.migrate.usage import Function, Usage, keywords_of
from langchain_compat._openai.today.choice import answering_model
from langchain_compat._seam import written_before
from langchain_compat.hook.patches import stock_tools, vendor_models
from langchain_compat_mapping.models import REASONING_IS_OPTIONAL

# These refuse `max_tokens`, so today's class is right to rename it.
_NEWER_MODELS = re.compile(r"o\d|gpt-([5-9]|\d\d)|.*codex", re.IGNORECASE)
_PLAIN_TYPE = re.compile(r"((str|int|float|bool|list|dict|None)\b|[\[\], |])*")


def pins(usage: Usage, name: Name) -> list[Edit]:
    """The edits that keep the requests the same when a name moves to today's LangChain."""
    nodes = references_to(usage, name)
    if name.name == "tool":
        return [edit for node in nodes for edit in _tool_description(usage, node)]
    calls = [call for node in nodes if (call := usage.call_of(node)) and "**" not in keywords_of(call)]
    if name.name in ("ChatOpenAI", "AzureChatOpenAI"):
        return [edit for call in calls for edit in _chat_model(usage, call, name)]
    if name.name == "OpenAI" and is_old_openai(name) and written_before("instruct_model"):
        return [add_keyword(usage, call, 'model="text-davinci-003"') for call in calls if not model_keyword(call)]
    if name.name.endswith("CharacterTextSplitter") and written_before("literal_separators"):
        return [add_keyword(usage, call, "is_separator_regex=True") for call in calls if _may_split_by_pattern(call)]
    return [edit for call in calls for edit in _integration(usage, call, name.name)]


def needs_adapting(usage: Usage, name: Name) -> bool:
    """Whether a chat model is one of today's, to which we adapted each request."""
    calls = filter(None, map(usage.call_of, references_to(usage, name) if name.name == "ChatOpenAI" else ()))
    models = filter(None, (model_named(usage, call, name.name) for call in calls))
    return any(model in REASONING_IS_OPTIONAL or answering_model(model) != model for model in models)


def structured_output(usage: Usage) -> list[Edit]:
    """Today's OpenAI models use a JSON schema by default, where they used to call a function."""
    if not written_before("structured_by_json_schema"):
        return []
    calls = filter(None, map(usage.call_of, usage.attributes.get("with_structured_output", ())))
    unsaid = (call for call in calls if not keywords_of(call).keys() & {"method", "**"})
    return [add_keyword(usage, call, 'method="function_calling"') for call in unsaid]


def anthropic_limit(usage: Usage) -> list[Edit]:
    """That package's import stays as it is, but its release will be today's."""
    calls = (it for it in usage.all(ast.Call) if "langchain_anthropic.ChatAnthropic" in usage.dotted(it.func))
    return [edit for it in calls if "**" not in keywords_of(it) for edit in _integration(usage, it, "ChatAnthropic")]


def model_keyword(call: ast.Call) -> ast.keyword | None:
    return next((it for it in call.keywords if it.arg in ("model", "model_name")), None)


def model_named(usage: Usage, call: ast.Call, kind: str) -> str | None:
    """The model that a call of one of OpenAI's classes asks for, unless that is decided at run time."""
    if keyword := model_keyword(call):
        return model if isinstance(model := usage.constant(keyword.value), str) else None
    completion = "text-davinci-003" if written_before("instruct_model") else "gpt-3.5-turbo-instruct"
    return {"OpenAI": completion, "ChatOpenAI": "gpt-3.5-turbo", "OpenAIEmbeddings": "text-embedding-ada-002"}.get(kind)


def _chat_model(usage: Usage, call: ast.Call, name: Name) -> Iterator[Edit]:
    cell, keywords, old = usage.cell(call), keywords_of(call), is_old_openai(name)
    named, model = model_keyword(call), model_named(usage, call, name.name)
    added = []
    if name.name == "ChatOpenAI" and model and (chosen := answering_model(model)) != model:
        model = chosen
        if named:
            yield cell.replace(named.value, literal(chosen))
        else:
            added.append(f"model={literal(chosen)}")
    is_newer, can_stop_reasoning = _NEWER_MODELS.match(model or ""), REASONING_IS_OPTIONAL.get(model or "")
    had_temperature = old or written_before("no_default_temperature")
    if "temperature" not in keywords and had_temperature and (can_stop_reasoning or not is_newer):
        added.append("temperature=0.7")
    if can_stop_reasoning and had_temperature and "reasoning_effort" not in keywords:
        added.append('reasoning_effort="none"')  # Or it refuses a temperature, and tools.
    if written_before("structured_in_one_call") and "with_structured_output" in usage.attributes:
        added += ['disabled_params={"parallel_tool_calls": None}'] * ("disabled_params" not in keywords)
    renamed = old or written_before("azure_" * name.name.startswith("Azure") + "max_completion_tokens")
    if (limit := keywords.get("max_tokens")) and renamed and not is_newer and "extra_body" not in keywords:
        yield cell.replace(limit, f'extra_body={{"max_tokens": {cell.source(limit.value)}}}')
    if added:
        yield add_keyword(usage, call, ", ".join(added))


def _integration(usage: Usage, call: ast.Call, name: str) -> Iterator[Edit]:
    given = keywords_of(call)
    older = stock_tools.older_arguments(name) | vendor_models.older_arguments(name, given)
    if added := [f"{field}={literal(value)}" for field, value in older.items() if field not in given]:
        yield add_keyword(usage, call, ", ".join(added))


def _may_split_by_pattern(call: ast.Call) -> bool:
    given = (it.value for it in call.keywords if it.arg in ("separator", "separators"))
    texts = [getattr(part, "value", None) for it in given for part in getattr(it, "elts", [it])]
    is_plain = all(isinstance(text, str) and not re.search(r"[][\\.^$*+?{}|()]", text) for text in texts)
    return not is_plain and "is_separator_regex" not in keywords_of(call)


def _tool_description(usage: Usage, node: ast.expr) -> Iterator[Edit]:
    """A tool's description used to begin with its signature."""
    call = usage.call_of(node)
    function = usage.parents[call or node]
    if not written_before("tool_description_without_signature") or not isinstance(function, Function):
        return
    name = usage.constant(call.args[0]) if call and call.args else function.name
    text = ast.get_docstring(function, clean=False) or ""
    text = text if written_before("tool_docstring_dedented") else dedent(text)
    signature = signature_of(function)
    if text and signature and isinstance(name, str) and not (call and "description" in keywords_of(call)):
        argument = f"description={literal(f'{name}{signature} - {text.strip()}')}"
        cell = usage.cell(node)
        yield add_keyword(usage, call, argument) if call else cell.insert(cell.span(node)[1], f"({argument})")


def signature_of(function: Function) -> str | None:
    """As `inspect.signature` prints it, if that can be told without running anything."""
    spec = function.args
    if spec.vararg or spec.kwonlyargs or not all(isinstance(it, ast.Constant) for it in spec.defaults):
        return None
    types = [_type(it.annotation) for it in spec.args] + [_type(function.returns)]
    if None in types:
        return None
    defaults = [None] * (len(spec.args) - len(spec.defaults)) + [ast.unparse(it) for it in spec.defaults]
    parts = [
        it.arg + (f": {kind}" if kind else "") + ("" if default is None else f" = {default}" if kind else f"={default}")
        for it, kind, default in zip(spec.args, types, defaults, strict=False)
    ]
    parts += [f"**{spec.kwarg.arg}"] if spec.kwarg else []
    return f"({', '.join(parts)})" + (f" -> {types[-1]}" if types[-1] else "")


def _type(annotation: ast.expr | None) -> str | None:
    text = ast.unparse(annotation) if annotation else ""
    return text if _PLAIN_TYPE.fullmatch(re.sub(r"\b(List|Dict|Optional|Any)\b", "", text)) else None
