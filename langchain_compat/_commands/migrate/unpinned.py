"""What only the hook keeps as it was, since no argument of today's class brings the old way back."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from langchain_compat._commands.migrate.cells import Located
from langchain_compat._commands.migrate.imported import references_to
from langchain_compat._commands.migrate.names import Name
from langchain_compat._commands.migrate.pins import signature_of
from langchain_compat._commands.migrate.usage import Function, Usage, last_word
from langchain_compat._seam import written_before, written_for
from langchain_compat.hook.patches import stock_tools
from langchain_compat_mapping.changes import changes

_UNPINNED = {
    "CommaSeparatedListOutputParser": "list_cut_at_any_comma",
    "StructuredTool": "tool_description_without_signature",
    "TokenTextSplitter": "no_chunk_after_the_end",
    "trim_messages": "system_counted_apart",
    "render_text_description": "signature_in_tool_listing",
    "render_text_description_and_args": "signature_in_tool_listing",
}
# The hook patches these in the packages that have them today. Each has the last change that would show without it.
_PATCHED = {
    "HuggingFaceHub": "hub_reply_keeps_prompt",
    "PyMuPDFLoader": "pymupdf_metadata",
    "SQLDatabaseToolkit": "sql_tool_schemas",
    "create_retriever_tool": "retriever_tool_gives_text",
    "load_tools": "wikipedia_schema",
    **dict.fromkeys(["PyPDFDirectoryLoader", "PyPDFLoader"], "pypdf_metadata"),
    **{f"create_{it}_agent": "signature_in_tool_listing" for it in ("csv", "pandas_dataframe", "python", "sql")},
}
_STEADY_TOOLS = ("google-search", "google-serper", "llm-math", "serpapi", "wolfram-alpha")
_INSTRUCTIONS = {
    "CommaSeparatedListOutputParser": "list:CommaSeparatedListOutputParser.get_format_instructions#1",
    "PydanticOutputParser": "pydantic:_PYDANTIC_FORMAT_INSTRUCTIONS",
    "XMLOutputParser": "xml:XML_FORMAT_INSTRUCTIONS",
}
_RAW_TOOL_CALLS = "today's replies have no additional_kwargs['tool_calls']; read their .tool_calls"
_PRINTED_DOCUMENTS = "documents are printed into a prompt here, and today's print other fields; join their page_content"


def unpinned(usage: Usage, name: Name) -> Iterator[str]:
    """Say why a name that moves to today's LangChain still needs the hook."""
    nodes = references_to(usage, name)
    only_tested = nodes and all(last_word(getattr(usage.parents[it], "func", it)) == "isinstance" for it in nodes)
    if name.name == "trim_messages" and all(it.arg != "include_system" for it in usage.all(ast.keyword)):
        return
    if (change := _UNPINNED.get(name.name)) and written_before(change) and not only_tested:
        yield f"{name.name} has changed since your release, in which {changes()[change].before}"
    elif "get_format_instructions" in usage.attributes and _has_other_instructions(usage, name.name):
        yield f"today's {name.name} words its format instructions differently; write the old text into your prompt"
    own_models = any(it.module == "pydantic" for it in usage.imports) and (written_for("pydantic") or (2,)) < (2,)
    if name.name == "PydanticOutputParser" and own_models:
        yield "pydantic 2 writes another schema into the prompt; import your models' base from pydantic.v1"
    if name.name == "tool" and written_before("tool_description_without_signature"):
        functions = [usage.parents[usage.call_of(node) or node] for node in nodes]
        if not all(isinstance(it, Function) and signature_of(it) for it in functions):
            yield "a tool's description no longer begins with its signature; pass description= where none is written"


def patched(usage: Usage) -> Iterator[tuple[Located, str]]:
    """The places that need the hook wherever their names are imported from."""
    if written_before("empty_dicts_in_repr"):
        yield from ((it, _PRINTED_DOCUMENTS) for it in _documents_for_a_prompt(usage))
    if written_before("texts_of_1x"):
        yield from (
            (it, _RAW_TOOL_CALLS) for it in usage.attributes.get("additional_kwargs", ()) if _reads_calls(usage, it)
        )
    for it in usage.imports:
        change = _PATCHED.get(it.name or "")
        if not (change and it.uses and it.module.startswith("langchain") and written_before(change)):
            continue
        if it.name != "load_tools":
            yield it.alias, f"{it.name} has changed since your release, in which {changes()[change].before}"
        elif not all(_loads_the_same(usage.call_of(use)) for use in it.uses):
            yield it.alias, "load_tools gives tools whose names or schemas may have changed since your release"


def _reads_calls(usage: Usage, holder: ast.expr) -> bool:
    parent = usage.parents[holder]
    call = usage.call_of(parent) if isinstance(parent, ast.Attribute) else None
    key = call.args[0] if call and call.args else getattr(parent, "slice", None)
    return getattr(key, "value", None) == "tool_calls"


def _loads_the_same(call: ast.Call | None) -> bool:
    names = getattr(call.args[0], "elts", None) if call and call.args else None
    return names is not None and all(getattr(it, "value", None) in _STEADY_TOOLS for it in names)


def _has_other_instructions(usage: Usage, parser: str) -> bool:
    if parser == "PydanticOutputParser" and written_before("unicode_in_pydantic_instructions"):
        models = (it for it in usage.all(ast.ClassDef) if "BaseModel" in map(last_word, it.bases))
        if not all(ast.unparse(it).isascii() for it in models):
            return True
    if parser == "JsonOutputParser":
        return written_before("texts_of_1x") and any(it.arg == "pydantic_object" for it in usage.all(ast.keyword))
    return parser in _INSTRUCTIONS and stock_tools.is_reworded(f"langchain_core.output_parsers.{_INSTRUCTIONS[parser]}")


def _documents_for_a_prompt(usage: Usage) -> Iterator[ast.expr]:
    """The retriever in `{"context": retriever} | prompt`."""
    for pipe in usage.all(ast.BinOp):
        is_pipe = isinstance(pipe.op, ast.BitOr) and "prompt" in last_word(pipe.right).lower()
        for value in pipe.left.values if is_pipe and isinstance(pipe.left, ast.Dict) else ():
            last = value.right if isinstance(value, ast.BinOp) else value
            if last_word(getattr(last, "func", last)).lower().endswith("retriever"):
                yield last
