"""Parsers of a reply's `function_call`."""

from __future__ import annotations

import json
from typing import Any

from pydantic import model_validator

from langchain_compat_core.exceptions import OutputParserException
from langchain_compat_core.messages.base import BaseMessage
from langchain_compat_core.output_parsers.base import BaseGenerationOutputParser
from langchain_compat_core.output_parsers.json import json_changes
from langchain_compat_core.output_parsers.transform import BaseCumulativeTransformOutputParser
from langchain_compat_core.outputs.chat_generation import ChatGeneration
from langchain_compat_core.outputs.generation import Generation
from langchain_compat_core.utils.json import parse_partial_json

_NO_CALL = "Could not parse function call: 'function_call'"


def first_chat_message(result: list[Generation]) -> BaseMessage:
    if not isinstance(result[0], ChatGeneration):
        raise OutputParserException("This output parser can only be used with a chat generation.")
    return result[0].message


class OutputFunctionsParser(BaseGenerationOutputParser[Any]):
    """Gives the arguments as the model wrote them, or with `args_only=False` the whole call."""

    args_only: bool = True

    def parse_result(self, result: list[Generation], *, partial: bool = False) -> Any:
        call = first_chat_message(result).additional_kwargs.get("function_call")
        if call is None:
            raise OutputParserException(_NO_CALL)
        return call["arguments"] if self.args_only else dict(call)


class JsonOutputFunctionsParser(BaseCumulativeTransformOutputParser[Any]):
    """Gives the arguments as data. Unless `strict`, their strings may hold raw line breaks."""

    strict: bool = False
    args_only: bool = True

    @property
    def _type(self) -> str:
        return "json_functions"

    def _diff(self, prev: Any | None, next: Any) -> Any:
        return list(json_changes(prev, next))

    def parse(self, text: str) -> Any:
        raise NotImplementedError("This parser reads a message's function call; use invoke or parse_result.")

    def parse_result(self, result: list[Generation], *, partial: bool = False) -> Any:
        if len(result) != 1:
            raise OutputParserException(f"Expected exactly one result, but got {len(result)}")
        call = first_chat_message(result).additional_kwargs.get("function_call")
        if call is None and not partial:
            raise OutputParserException(_NO_CALL)
        if call is None or "arguments" not in call:
            return None
        try:
            arguments = (parse_partial_json if partial else json.loads)(call["arguments"], strict=self.strict)
        except (json.JSONDecodeError, TypeError) as error:
            if partial:
                return None
            raise OutputParserException(f"Could not parse function call data: {error}") from error
        return arguments if self.args_only else {**call, "arguments": arguments}


class JsonKeyOutputFunctionsParser(JsonOutputFunctionsParser):
    """Gives one of the arguments."""

    key_name: str

    def parse_result(self, result: list[Generation], *, partial: bool = False) -> Any:
        arguments = super().parse_result(result, partial=partial)
        return (arguments or {}).get(self.key_name) if partial else arguments[self.key_name]


class PydanticOutputFunctionsParser(OutputFunctionsParser):
    """Fills a pydantic model from the arguments. With a dict of models, the function's name picks one."""

    pydantic_schema: type[Any] | dict[str, type[Any]]

    @model_validator(mode="before")
    @classmethod
    def validate_schema(cls, values: dict[str, Any]) -> Any:
        several = isinstance(values.get("pydantic_schema"), dict)
        if several and values.get("args_only"):
            raise ValueError("If multiple pydantic schemas are provided then args_only should be False.")
        return {"args_only": not several, **values}

    def parse_result(self, result: list[Generation], *, partial: bool = False) -> Any:
        call = super().parse_result(result)
        model = self.pydantic_schema[call["name"]] if isinstance(self.pydantic_schema, dict) else self.pydantic_schema
        arguments = call if self.args_only else call["arguments"]
        return model.model_validate_json(arguments) if hasattr(model, "model_validate") else model.parse_raw(arguments)


class PydanticAttrOutputFunctionsParser(PydanticOutputFunctionsParser):
    """Gives one field of the filled model."""

    attr_name: str

    def parse_result(self, result: list[Generation], *, partial: bool = False) -> Any:
        return getattr(super().parse_result(result), self.attr_name)
