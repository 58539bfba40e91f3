"""The parser of JSON, which also reads it while it is unfinished."""

from __future__ import annotations

from collections.abc import Iterator
from json import JSONDecodeError
from typing import Any, TypeVar

from langchain_compat_core._support.old_api.defaults import default_text
from langchain_compat_core._support.old_api.older_texts import older_json_instructions
from langchain_compat_core._support.pydantic1.schemas import json_schema_of_model, schema_for_prompt
from langchain_compat_core.exceptions import ModelRefusalError, OutputParserException
from langchain_compat_core.messages.base import BaseMessage
from langchain_compat_core.output_parsers.transform import BaseCumulativeTransformOutputParser
from langchain_compat_core.outputs.chat_generation import ChatGeneration
from langchain_compat_core.outputs.generation import Generation
from langchain_compat_core.utils.json import parse_json_markdown, parse_partial_json

TBaseModel = TypeVar("TBaseModel")


def raise_if_refused(message: BaseMessage) -> None:
    """Tell a model that declined to answer from one that answered badly."""
    if isinstance(message.content, str) and not message.additional_kwargs and not message.response_metadata:
        return
    for block in message.content_blocks:
        if block["type"] == "refusal":
            raise ModelRefusalError.from_refusal(block, raw_message=message)


def json_changes(old: Any, new: Any, path: str = "") -> Iterator[dict[str, Any]]:
    """Yield the JSON Patch operations that turn one value into another."""
    if type(old) is not type(new) or not isinstance(new, dict | list):
        if type(old) is not type(new) or old != new:
            yield {"op": "replace", "path": path, "value": new}
        return

    def at(key: Any) -> str:
        return f"{path}/{str(key).replace('~', '~0').replace('/', '~1')}"

    before, after = (value if isinstance(value, dict) else dict(enumerate(value)) for value in (old, new))
    removed = [{"op": "remove", "path": at(key)} for key in reversed(before) if key not in after]
    added = [{"op": "add", "path": at(key), "value": value} for key, value in after.items() if key not in before]
    changed = [change for key in after if key in before for change in json_changes(before[key], after[key], at(key))]
    yield from removed + added + changed if isinstance(new, dict) else changed + removed + added


class JsonOutputParser(BaseCumulativeTransformOutputParser[Any]):
    """Reads JSON, bare or in a code fence. `pydantic_object` only shapes the format instructions."""

    pydantic_object: Any = None

    @property
    def _type(self) -> str:
        return "simple_json_output_parser"

    def parse(self, text: str) -> Any:
        return self.parse_result([Generation(text=text)])

    def parse_result(self, result: list[Generation], *, partial: bool = False) -> Any:
        if isinstance(result[0], ChatGeneration):
            raise_if_refused(result[0].message)
        text = result[0].text.strip()
        try:
            return parse_json_markdown(text, parser=parse_partial_json)
        except JSONDecodeError as error:
            if partial:
                return None
            raise OutputParserException(f"Invalid json output: {text}", llm_output=text) from error

    def _diff(self, prev: Any | None, next: Any) -> Any:
        return list(json_changes(prev, next))

    @staticmethod
    def _get_schema(pydantic_object: Any) -> dict[str, Any]:
        return json_schema_of_model(pydantic_object)

    @older_json_instructions
    def get_format_instructions(self) -> str:
        if self.pydantic_object is None:
            return default_text("langchain_core.output_parsers.json:JsonOutputParser.get_format_instructions#1")
        template = default_text("langchain_core.output_parsers.format_instructions:JSON_FORMAT_INSTRUCTIONS")
        return template.format(schema=schema_for_prompt(self._get_schema(self.pydantic_object)))


SimpleJsonOutputParser = JsonOutputParser
