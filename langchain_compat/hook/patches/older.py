"""Gives the real core the behaviour of the project's release, with the decorators that our own core uses."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import wraps
from inspect import unwrap
from typing import Any

from langchain_compat import _seam
from langchain_compat._seam import default_text, used_before

_Today = Callable[..., Any]


def _decorate(owner: Any, name: str, decorator: Callable[[Any], Any]) -> None:
    today = vars(owner)[name] if name in vars(owner) else getattr(owner, name)
    if isinstance(today, property):
        setattr(owner, name, property(decorator(today.fget)))
    elif isinstance(today, classmethod):
        setattr(owner, name, classmethod(decorator(today.__func__)))
    else:
        setattr(owner, name, decorator(today))


def patch_tool(tool: Any) -> None:
    _decorate(tool, "args", _seam.older_arguments)


def patch_structured_tool(tool: Any) -> None:
    _decorate(tool, "from_function", _seam.older_from_function)


def patch_tool_decorator(module: Any) -> None:
    _decorate(module, "tool", _seam.older_decorator)


def patch_retriever_tool(module: Any) -> None:
    _decorate(module, "create_retriever_tool", _seam.older_retriever_tool)


def patch_listings(module: Any) -> None:
    _decorate(module, "render_text_description", _seam.older_listing)
    _decorate(module, "render_text_description_and_args", _seam.older_listing_with_arguments)


def patch_functions(module: Any) -> None:
    _decorate(module, "_format_tool_to_openai_function", _seam.older_function_of_tool)
    _decorate(module, "_convert_pydantic_to_openai_function", _seam.older_function_of_model)
    _decorate(module, "_convert_python_function_to_openai_function", _seam.older_function_of_callable)
    _decorate(module, "convert_to_openai_function", _seam.older_function_of_class)


def patch_pydantic_parser(parser: Any) -> None:
    _decorate(parser, "get_format_instructions", _seam.older_pydantic_instructions)
    _decorate(parser, "parse_result", _seam.older_pydantic_parsing)
    _decorate(parser, "_parser_exception", _seam.older_validation_error)


def patch_json_parser(parser: Any) -> None:
    _decorate(parser, "get_format_instructions", _seam.older_json_instructions)
    # This parser streams, so it reads unfinished JSON whatever the release.
    _decorate(sys.modules[parser.__module__], "parse_json_markdown", unwrap)


def patch_json_in_markdown(module: Any) -> None:
    _decorate(module, "parse_json_markdown", _seam.older_json_in_markdown)


def patch_list_parser(parser: Any) -> None:
    _decorate(parser, "get_format_instructions", _list_instructions)
    _decorate(parser, "parse", _seam.older_list_items)


@used_before("texts_of_1x")
def _list_instructions(today: _Today, parser: Any) -> str:
    return default_text("langchain_core.output_parsers.list:CommaSeparatedListOutputParser.get_format_instructions#1")


def patch_xml_parser(parser: Any) -> None:
    _decorate(parser, "get_format_instructions", _xml_instructions)


@used_before("texts_of_1x")
def _xml_instructions(today: _Today, parser: Any) -> str:
    return default_text("langchain_core.output_parsers.xml:XML_FORMAT_INSTRUCTIONS").format(tags=parser.tags)


def patch_chat_model(model: Any) -> None:
    _decorate(model, "_should_stream", _streaming_when_asked)


@used_before("streaming_false_forbids")
def _streaming_when_asked(today: _Today, model: Any, /, **kwargs: Any) -> Any:
    if "streaming" in model.model_fields_set and model.streaming is False:
        model = model.model_copy()
        model.model_fields_set.discard("streaming")
    return today(model, **kwargs)


def patch_parser_error(error: Any) -> None:
    _decorate(error, "__init__", _seam.older_parser_error)


def patch_serializable(serializable: Any) -> None:
    _decorate(serializable, "__repr_args__", _seam.older_filled_fields)
    _decorate(serializable, "to_json", _node_as_released)
    own = serializable.__eq__
    serializable.__eq__ = lambda self, other: _seam.equals_as_in_pydantic_1(self, other) or own(self, other)


@used_before("defaults_in_dumps")
def _node_as_released(today: _Today, value: Any) -> Any:
    node = today(value)
    return node | {"kwargs": _seam.arguments_as_released(value, node["kwargs"])} if "kwargs" in node else node


def patch_message_dict(module: Any) -> None:
    _decorate(module, "message_to_dict", _seam.older_message_dict)


def patch_store_retriever(retriever: Any) -> None:
    search, asearch = retriever._get_relevant_documents, retriever._aget_relevant_documents

    @wraps(search)
    def obeying(self: Any, query: str, *, run_manager: Any, **options: Any) -> Any:
        return search(self, query, run_manager=run_manager, **_seam.search_options(options))

    @wraps(asearch)
    async def aobeying(self: Any, query: str, *, run_manager: Any, **options: Any) -> Any:
        return await asearch(self, query, run_manager=run_manager, **_seam.search_options(options))

    retriever._get_relevant_documents, retriever._aget_relevant_documents = obeying, aobeying


def patch_message(message: Any) -> None:
    _decorate(message, "__repr_args__", _seam.older_shown_fields)


def patch_document(document: Any) -> None:
    _decorate(document, "__repr_args__", _seam.older_shown_fields)
    _decorate(document, "__str__", _seam.older_document_text)


def patch_result(result: Any) -> None:
    _decorate(result, "__repr_args__", _seam.older_result_fields)


def patch_transcript(handler: Any) -> None:
    _decorate(handler, "on_chain_start", _seam.older_chain_heading)


def patch_trimming(module: Any) -> None:
    _decorate(module, "_last_max_tokens", _counting_system_with_the_rest)


@used_before("system_counted_apart")
def _counting_system_with_the_rest(today: _Today, messages: Any, /, **options: Any) -> Any:
    """What a model adds to any conversation was counted once, where today it is twice."""
    system, count = list(messages[:1]), options["token_counter"]
    if options.get("include_system") and system and isinstance(system[0], _seam.SystemMessage):
        options["max_tokens"] += 2 * count(system) - count(system * 2)
    return today(messages, **options)
