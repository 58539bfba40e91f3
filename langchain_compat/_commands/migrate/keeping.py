"""When `--to modern` must leave a name on us, because today's class would not behave as the old one does."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from langchain_compat._commands.migrate.findings import Place
from langchain_compat._commands.migrate.imported import names_in_strings, references_to
from langchain_compat._commands.migrate.names import Name, is_langchain
from langchain_compat._commands.migrate.pins import model_named
from langchain_compat._commands.migrate.project import Project
from langchain_compat._commands.migrate.targets import MERE_BASES, OPENAI_CLASSES, is_old_openai
from langchain_compat._commands.migrate.usage import Usage, keywords_of, last_word
from langchain_compat._openai.today.choice import answering_model
from langchain_compat._seam import setting, written_before
from langchain_compat.hook.locate import Kind
from langchain_compat_mapping import paths
from langchain_compat_mapping.models import REASONING_IS_OPTIONAL

_CLIENT = """api_key base_url default_headers default_query max_retries model openai_api_base openai_api_key
    openai_organization openai_proxy organization request_timeout tiktoken_model_name timeout """
_MODEL = (
    _CLIENT
    + """cache callback_manager callbacks frequency_penalty logit_bias metadata model_name n name
    presence_penalty streaming tags temperature top_p verbose """
)
_SAME_KEYWORDS = {
    "ChatOpenAI": frozenset(f"{_MODEL} max_tokens".split()),
    "OpenAI": frozenset(f"{_MODEL} batch_size best_of max_tokens".split()),
    "OpenAIEmbeddings": frozenset(f"{_CLIENT} chunk_size embedding_ctx_length show_progress_bar".split()),
}
_CHAT_MODELS = re.compile(r"(gpt-3\.5-turbo|gpt-[4-9]|o\d)(?!.*-instruct)")
_USUAL_KEY = re.compile(r"(os\.)?(getenv|environ|environ\.get)[(\[]'OPENAI_API_KEY'.*")
_RENAMED_LIMIT = "langchain_openai sends max_tokens as max_completion_tokens"
_TOOL_CALLING = ("create_openai_tools_agent", "create_tool_calling_agent", "format_to_openai_tool_messages")
_DESCRIBES_A_FUNCTION = re.compile(r"(convert|format)_\w+_to_openai_(function|tool)")
_OLD_METHODS = ("completion_with_retry", "acompletion_with_retry", "bind_functions")


class Keeper:
    """Some reasons hold for the whole project, since objects travel between files; others for one file."""

    def __init__(self, project: Project) -> None:
        self._everywhere: dict[str, str] = {}
        for usage in project.relevant.values():
            for name, place, why in _project_reasons(usage):
                self._everywhere.setdefault(name, f"{why} ({place})")

    def reason(self, usage: Usage, name: Name) -> str | None:
        if _DESCRIBES_A_FUNCTION.fullmatch(name.name) and written_before("schemas_without_titles"):
            return "its release sent the titles in a schema, which today's leaves out"
        if name.kind is not Kind.OURS:
            return None
        if name.name == "ChatMessageHistory" and "dict" in usage.attributes:
            return "today's class would lose the kinds of the messages that `.dict()` has described"
        is_partner = name.origin.startswith("langchain_openai")
        for call in filter(None, map(usage.call_of, references_to(usage, name) if name.name in OPENAI_CLASSES else ())):
            why = _partner_reason(call, name.name) if is_partner else _call_reason(usage, call, name.name)
            if why := why or _model_reason(usage, call, name.name, is_partner=is_partner):
                return why
        return None if is_partner else self._everywhere.get(name.name)


def _call_reason(usage: Usage, call: ast.Call, name: str) -> str | None:
    keywords = keywords_of(call)
    if call.args or "**" in keywords or not usage.cell(call).can_edit(call):
        return _unseen(call)
    if other := sorted(keywords.keys() - _SAME_KEYWORDS[name]):
        return f"langchain_openai may treat {other[0]}= differently"
    if isinstance(call.func, ast.Name) and len({it.location for it in usage.names(call.func)}) > 1:
        return "the same name is also bound to a class with other defaults"
    return None


def _partner_reason(call: ast.Call, name: str) -> str | None:
    changed = name == "ChatOpenAI" and written_before("no_default_temperature")
    return _unseen(call) if changed and "**" in keywords_of(call) else None


def _unseen(call: ast.Call) -> str:
    return f"its arguments on line {call.lineno} are not plain to see, and today's langchain_openai has other defaults"


def _model_reason(usage: Usage, call: ast.Call, name: str, *, is_partner: bool) -> str | None:
    """Today's classes follow no `models` setting, and adapt no request to its model."""
    model = model_named(usage, call, name)
    if model is None:
        if setting("models") or (name == "OpenAI" and not is_partner):
            return f"the model on line {call.lineno} is chosen at run time, and today's class may not reach it as we do"
        return None
    chosen = answering_model(model)
    if name == "OpenAI" and _CHAT_MODELS.match(chosen) and (chosen != model or not is_partner):
        return f"today's OpenAI class cannot reach a chat model such as {chosen}; use ChatOpenAI"
    if name != "ChatOpenAI" and chosen != model:
        return f"the `models` setting replaces {model}; name {chosen} in the call"
    if REASONING_IS_OPTIONAL.get(chosen) is False and "temperature" in keywords_of(call):
        return f"{chosen} refuses a temperature; delete that argument"
    return None


def _project_reasons(usage: Usage) -> Iterator[tuple[str, Place, str]]:
    for imported in usage.imports:
        library = is_langchain(imported.module) or paths.package_of(imported.module) in ("openai", "llama_index")
        if imported.name in OPENAI_CLASSES and not library:
            yield imported.name, usage.place(imported.alias), "another module takes it from the one that imports it"
        if imported.name in _TOOL_CALLING and imported.uses:
            yield "ChatOpenAI", usage.place(imported.alias), "langchain_openai sends no name with a tool's result"
        for node, name in usage.references(imported) if is_langchain(imported.module) else ():
            parent = usage.parents[node]
            if isinstance(parent, ast.ClassDef) and name.name not in MERE_BASES:
                yield name.name, usage.place(node), "a subclass may rely on the old class's fields and private methods"
            elif is_old_openai(name) and not usage.call_of(node) and not _is_in_signature(usage, node):
                yield (
                    name.name,
                    usage.place(node),
                    "it is used other than by calling it, so its defaults cannot be pinned",
                )
    for node, name in names_in_strings(usage):
        if is_old_openai(name):
            yield name.name, usage.place(node), "it is patched by name"
    for place, why in _module_settings(usage):
        yield from ((name, place, why) for name in OPENAI_CLASSES)
    for place in _late_limits(usage):
        yield "ChatOpenAI", place, _RENAMED_LIMIT
    for method in _OLD_METHODS:
        for attribute in usage.attributes.get(method, ()):
            yield from ((name, usage.place(attribute), f"langchain_openai has no {method}") for name in OPENAI_CLASSES)


def _is_in_signature(usage: Usage, node: ast.expr) -> bool:
    for parent, child in usage.ancestors(node):
        if child is getattr(parent, "annotation", None) or child is getattr(parent, "returns", None):
            return not (isinstance(parent, ast.AnnAssign) and isinstance(usage.parents[parent], ast.ClassDef))
    return False


def _module_settings(usage: Usage) -> Iterator[tuple[Place, str]]:
    for option in ("api_key", "api_base", "api_type", "base_url", "organization", "proxy"):
        for node in usage.attributes.get(option, ()):
            is_set = isinstance(node.ctx, ast.Store) and f"openai.{option}" in usage.dotted(node)
            if is_set and not _USUAL_KEY.fullmatch(ast.unparse(usage.assigned_to(node))):
                yield usage.place(node), f"langchain_openai does not read openai.{option}"
    for text in usage.all(ast.Constant):
        if text.value == "OPENAI_API_TYPE":
            yield usage.place(text), "langchain_openai does not switch to Azure by OPENAI_API_TYPE"


def _late_limits(usage: Usage) -> Iterator[Place]:
    """Where `max_tokens` may reach a model after it was made: `bind`, a call, a dict of options, an assignment."""
    for keyword in usage.all(ast.keyword):
        if keyword.arg == "max_tokens" and isinstance(call := usage.parents[keyword], ast.Call):
            made = any(not name.rest for name in usage.names(call.func))
            if not made and last_word(call.func) not in ("create", "acreate"):
                yield usage.place(keyword)
    yield from (usage.place(it) for it in usage.attributes.get("max_tokens", ()) if isinstance(it.ctx, ast.Store))
    yield from (usage.place(text) for text in usage.all(ast.Constant) if text.value == "max_tokens")
