"""How older releases worded instructions, errors and printed objects. These are decorators: see `used_before`."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any

from langchain_compat_core._support.old_api.changes import used_before, written_before, written_since
from langchain_compat_core._support.old_api.defaults import default_text
from langchain_compat_core._support.pydantic1.schemas import json_schema_of_model, schema_for_prompt, validate_as_model

_Today = Callable[..., Any]
_LINK = "\nFor troubleshooting, visit: "
_LATER_FIELDS = ("id", "response_metadata", "usage_metadata", "tool_calls", "invalid_tool_calls", "tool_call_chunks")

_LATER_PROMPT_FIELDS = ("name", "optional_variables", "input_types", "metadata", "tags", "validate_template")
_LAST_PROMPT_FIELDS = ("suffix", "example_separator", "prefix", "template_format")


@used_before("texts_of_1x")
def older_pydantic_instructions(today: _Today, parser: Any) -> str:
    key = "langchain_core.output_parsers.pydantic:_PYDANTIC_FORMAT_INSTRUCTIONS"
    return _with_schema(key, parser.pydantic_object, written_before("unicode_in_pydantic_instructions"))


@used_before("texts_of_1x")
def older_json_instructions(today: _Today, parser: Any) -> Any:
    if parser.pydantic_object is None:
        return today(parser)
    key = "langchain_core.output_parsers.format_instructions:JSON_FORMAT_INSTRUCTIONS"
    return _with_schema(key, parser.pydantic_object, written_before("unicode_in_json_instructions"))


def _with_schema(key: str, model: Any, escape: bool) -> str:
    return default_text(key).format(schema=schema_for_prompt(json_schema_of_model(model), ensure_ascii=escape))


@used_before("list_read_as_csv")
def older_list_items(today: _Today, parser: Any, text: str) -> list[str]:
    if written_before("list_cut_at_any_comma"):
        return text.strip().split(", ")
    return [item.strip() for item in text.split(",")]


@used_before("pydantic_error_shows_object")
def older_pydantic_parsing(today: _Today, parser: Any, result: list[Any], *, partial: bool = False) -> Any:
    """A fixing prompt quotes the error, and the first parser took all between the outermost braces, or nothing."""
    if partial:
        return today(parser, result, partial=partial)
    text, model = result[0].text, parser.pydantic_object
    start, stop = text.find("{"), text.rfind("}") + 1
    try:
        return validate_as_model(model, json.loads(text[start:stop] if start >= 0 else "", strict=False))
    except ValueError as error:
        kind = type(parser._parser_exception(error, None))  # The class of the core in use.
        raise kind(f"Failed to parse {model.__name__} from completion {text}. Got: {error}", llm_output=text) from error


@used_before("texts_of_1x")
def older_validation_error(today: _Today, parser: Any, error: Exception, json_object: Any) -> Any:
    text = json.dumps(json_object)  # With escapes.
    message = f"Failed to parse {parser.pydantic_object.__name__} from completion {text}. Got: {error}"
    return type(today(parser, error, json_object))(message, llm_output=text)


@used_before("texts_of_1x")
def older_parser_error(today: _Today, exception: Exception, error: Any, *args: Any, **kwargs: Any) -> None:
    today(exception, error, *args, **kwargs)
    exception.args = (error + released_link() if isinstance(error, str) else error,)


def released_link() -> str:
    """What the project's release put after a parser's error."""
    page = "https://python.langchain.com/docs/troubleshooting/errors/OUTPUT_PARSING_FAILURE"
    return _LINK + page + " " * written_since("space_after_link") if written_since("troubleshooting_link") else ""


def without_link(text: str) -> str:
    """Take the link for programmers out of an error that a model will read, unless the release sent it too."""
    return text if written_since("troubleshooting_link") else text.partition(_LINK)[0]


@used_before("empty_dicts_in_repr")
def older_filled_fields(today: _Today, value: Any) -> Any:
    """On pydantic 1, an empty dict or list counted as a default, which a `repr` leaves out."""
    if written_before("defaults_left_out_of_repr"):
        return _first_prompt_fields(value) if hasattr(value, "partial_variables") else today(value)
    factories = {name: field.default_factory for name, field in type(value).model_fields.items()}
    return [(name, one) for name, one in today(value) if not _is_empty(one, factories.get(name))]


def _first_prompt_fields(prompt: Any) -> list[tuple[str, Any]]:
    """A text prompt was validated by default then, and a chat prompt never."""
    shown = {name: one for name, one in prompt if name not in _LATER_PROMPT_FIELDS}
    shown |= {name: shown.pop(name) for name in _LAST_PROMPT_FIELDS if name in shown}
    return list((shown if "messages" in shown else shown | {"validate_template": True}).items())


def _is_empty(value: Any, factory: Any) -> bool:
    return factory in (dict, list) and isinstance(value, factory) and not value


@used_before("texts_of_1x")
def older_shown_fields(today: _Today, value: Any) -> list[tuple[str, Any]]:
    """The fields in the `repr` of a message or a document. Programs format lists of both straight into prompts."""
    shown = {name: one for name, one in today(value) if not (name in _LATER_FIELDS and one == [])}
    if re.fullmatch(r"lc_[-0-9a-f]{36}", str(shown.get("id"))):  # The real core makes one up for every message.
        del shown["id"]
    if written_before("defaults_left_out_of_repr"):
        shown |= {"example": getattr(value, "example", False)} if value.type in ("human", "ai") else {}
    if written_before("messages_with_metadata"):
        shown = {name: one for name, one in shown.items() if name not in _LATER_FIELDS}
    if "page_content" in shown and written_before("document_metadata_first"):
        shown = {name: shown[name] for name in ("page_content", *shown) if name != "id"}
    return [(name, one) for name, one in shown.items() if name != "chunk_position"]


@used_before("result_with_type")
def older_result_fields(today: _Today, result: Any) -> list[tuple[str, Any]]:
    return [(name, one) for name, one in today(result) if name != "type"]


@used_before("document_text_unescaped")
def older_document_text(today: _Today, document: Any) -> str:
    return " ".join(f"{name}={value!r}" for name, value in document.__repr_args__())


@used_before("stdout_handler_reads_name")
def older_chain_heading(today: _Today, handler: Any, serialized: Any, *args: Any, **kwargs: Any) -> None:
    if kwargs.get("name", "") is None:
        del kwargs["name"]
    # The handler failed on the None that langchain 0.2.17 gave it, and only logged that.
    if serialized is not None or not written_since("chain_start_without_serialized"):
        today(handler, serialized, *args, **kwargs)
