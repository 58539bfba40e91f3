"""How older releases compared models, stored messages and searched. Our core and the hook share these."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from langchain_compat_core._support.old_api.changes import strictly_before, used_before, written_before
from langchain_compat_core._support.saved.data import is_lc_node

_Today = Callable[..., Any]
_DUMPED_AS_TODAY = ("_llm_type", "content_blocks", "format_prompt")
# The change that gave messages each field.
_ADDED_BY = {
    "type": "messages_with_type",
    "response_metadata": "messages_with_metadata",
    "name": "messages_with_metadata",
    "id": "messages_with_metadata",
    "tool_calls": "messages_with_tool_calls",
    "invalid_tool_calls": "messages_with_tool_calls",
    "usage_metadata": "messages_with_usage",
}


def equals_as_in_pydantic_1(model: Any, other: object) -> bool:
    """pydantic 1 compared the dict of a model's fields with whatever was no model."""
    return isinstance(other, dict) and written_before("pydantic_2_schemas") and bool(model.dict() == other)


def arguments_as_released(value: Any, todays: dict[str, Any]) -> dict[str, Any]:
    """Older releases dumped the arguments that were given. What has changed since is added, so that it is not lost.

    Models and messages keep today's form, since their dumps are the keys of stored caches. So do prompts, whose
    validators hide what was given.
    """
    if not written_before("defaults_in_dumps") or any(hasattr(type(value), mark) for mark in _DUMPED_AS_TODAY):
        return todays
    arguments = dict(todays)
    for name, field in type(value).model_fields.items():
        if name not in value.model_fields_set:
            if isinstance(written := arguments.get(name), str | int | float) and written == field.default:
                del arguments[name]
        elif not field.exclude:
            arguments.setdefault(name, getattr(value, name))
            if field.alias and not value.model_config.get("populate_by_name"):
                is_secret = is_lc_node(arguments[name], "secret")
                arguments[field.alias] = arguments[name] if is_secret else arguments.pop(name)
    return arguments


@used_before("messages_with_usage")
def older_message_dict(today: _Today, message: Any) -> Any:
    """A field that the release lacked is left out, unless it holds something: nothing is lost."""
    record = today(message)
    fields = {name: one for name, one in record["data"].items() if not _goes_without_saying(name, one, record["type"])}
    if record["type"] in ("human", "ai"):
        calls = {name: fields.pop(name) for name in ("tool_calls", "invalid_tool_calls") if name in fields}
        fields |= {"example": getattr(message, "example", False), **calls}
    return record | {"data": fields}


def _goes_without_saying(name: str, value: Any, kind: str) -> bool:
    is_blank = not value or (name, value) == ("type", kind)
    return is_blank and name in _ADDED_BY and written_before(_ADDED_BY[name])


def search_options(given: dict[str, Any]) -> dict[str, Any]:
    """Return the options of one call that a vector store's retriever obeys. Programs passed a `k` that did nothing."""
    return {} if given and strictly_before("search_options_per_call") else given
