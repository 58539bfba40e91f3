"""Parsers of a reply's tool calls."""

from __future__ import annotations

import json
import logging
from typing import Any

from langchain_compat_core.exceptions import OutputParserException
from langchain_compat_core.messages.tool import invalid_tool_call
from langchain_compat_core.output_parsers.json import raise_if_refused
from langchain_compat_core.output_parsers.openai_functions import first_chat_message
from langchain_compat_core.output_parsers.transform import BaseCumulativeTransformOutputParser
from langchain_compat_core.outputs.generation import Generation
from langchain_compat_core.utils.json import parse_partial_json

logger = logging.getLogger(__name__)


def parse_tool_call(
    raw_tool_call: dict[str, Any], *, partial: bool = False, strict: bool = False, return_id: bool = True
) -> dict[str, Any] | None:
    """Read one call in OpenAI's format. An unfinished one that holds no arguments yet gives None."""
    if "function" not in raw_tool_call:
        return None
    name, text = raw_tool_call["function"]["name"], raw_tool_call["function"]["arguments"]
    if partial and not text:
        return None
    try:
        arguments = (parse_partial_json if partial else json.loads)(text or "{}", strict=strict)
    except json.JSONDecodeError as error:
        if partial:
            return None
        message = f"Function {name} arguments:\n\n{text}\n\nare not valid JSON. Received JSONDecodeError {error}"
        raise OutputParserException(message) from error
    call = {"name": name or "", "args": arguments or {}}
    return {**call, "id": raw_tool_call.get("id"), "type": "tool_call"} if return_id else call


def make_invalid_tool_call(raw_tool_call: dict[str, Any], error_msg: str | None) -> Any:
    function = raw_tool_call["function"]
    return invalid_tool_call(
        name=function["name"], args=function["arguments"], id=raw_tool_call.get("id"), error=error_msg
    )


def parse_tool_calls(
    raw_tool_calls: list[dict[str, Any]], *, partial: bool = False, strict: bool = False, return_id: bool = True
) -> list[dict[str, Any]]:
    """Read several calls, and report all the unreadable ones together."""
    calls, faults = [], []
    for raw in raw_tool_calls:
        try:
            calls.append(parse_tool_call(raw, partial=partial, strict=strict, return_id=return_id))
        except OutputParserException as error:
            faults.append(str(error))
    if faults:
        raise OutputParserException("\n\n".join(faults))
    return [call for call in calls if call]


class JsonOutputToolsParser(BaseCumulativeTransformOutputParser[Any]):
    """Gives each call as `{"type": name, "args": arguments}`."""

    strict: bool = False
    return_id: bool = False
    first_tool_only: bool = False

    def parse(self, text: str) -> Any:
        raise NotImplementedError("This parser reads a message's tool calls; use invoke or parse_result.")

    def parse_result(self, result: list[Generation], *, partial: bool = False) -> Any:
        calls = self._calls(result, partial)
        # With no trace of a call in the message, every release gave a list even for `first_tool_only`.
        return [] if calls is None else self._all_or_first(calls)

    def _calls(self, result: list[Generation], partial: bool) -> list[dict[str, Any]] | None:
        message = first_chat_message(result)
        raise_if_refused(message)
        if not (calls := getattr(message, "tool_calls", None)):
            if (raw := message.additional_kwargs.get("tool_calls")) is None:
                return None
            calls = parse_tool_calls(raw, partial=partial, strict=self.strict, return_id=self.return_id)
        hidden = ("name",) if self.return_id else ("name", "id")
        return [{k: v for k, v in call.items() if k not in hidden} | {"type": call["name"]} for call in calls]

    def _all_or_first(self, values: list[Any]) -> Any:
        return next(iter(values), None) if self.first_tool_only else values


class JsonOutputKeyToolsParser(JsonOutputToolsParser):
    """Gives the arguments of the calls to one tool."""

    key_name: str

    def __init__(self, key_name: str | None = None, **kwargs: Any) -> None:
        if "return_single" in kwargs:  # Its name until 0.1.10.
            kwargs.setdefault("first_tool_only", kwargs.pop("return_single"))
        super().__init__(**kwargs if key_name is None else {**kwargs, "key_name": key_name})

    def parse_result(self, result: list[Generation], *, partial: bool = False) -> Any:
        calls = [call for call in self._calls(result, partial) or [] if call["type"] == self.key_name]
        return self._all_or_first(calls if self.return_id else [call["args"] for call in calls])


class PydanticToolsParser(JsonOutputToolsParser):
    """Fills, for each call, the pydantic model of that name."""

    tools: list[Any]

    def parse_result(self, result: list[Generation], *, partial: bool = False) -> Any:
        models = {getattr(tool, "model_config", {}).get("title") or tool.__name__: tool for tool in self.tools}
        filled = []
        for call in (self._calls(result, partial) or [])[: 1 if self.first_tool_only else None]:
            if call["type"] not in models:
                known = ", ".join(models) or "<no_tools>"
                raise OutputParserException(f"Unknown tool type: {call['type']!r}. Available tools: {known}")
            try:
                if not isinstance(call["args"], dict):
                    raise ValueError(f"Tool arguments must be specified as a dict, received: {call['args']}")
                filled.append(models[call["type"]](**call["args"]))
            except ValueError:
                if partial:
                    continue
                if first_chat_message(result).response_metadata.get("stop_reason") == "max_tokens":
                    logger.exception("The reply stopped at `max_tokens`, so its tool call is incomplete; raise that.")
                raise
        return self._all_or_first(filled)
