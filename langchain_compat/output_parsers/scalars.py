"""Parsers of one plain value."""

from __future__ import annotations

import re
from datetime import datetime, timedelta, timezone
from enum import Enum
from typing import Any

from pydantic import field_validator

from langchain_compat._seam import BaseOutputParser, CompatModel, OutputParserException, default_text, written_before

_ISO = "%Y-%m-%dT%H:%M:%S.%fZ"


class BooleanOutputParser(BaseOutputParser[bool], CompatModel):
    """Looks for one of two words, in any case."""

    true_val: str = "YES"
    false_val: str = "NO"

    @property
    def _type(self) -> str:
        return "boolean_output_parser"

    def parse(self, text: str) -> bool:
        yes, no = self.true_val, self.false_val
        # The longer comes first, so that "not relevant" is not also read as "relevant".
        either = "|".join(map(re.escape, sorted((yes, no), key=len, reverse=True)))
        found = {word.upper() for word in re.findall(rf"(?<!\w)(?:{either})(?!\w)", text, re.IGNORECASE)}
        if written_before("verdict_in_a_sentence"):
            found &= {text.strip().upper()}
        if len(found) > 1:
            raise ValueError(f"Ambiguous response. Both {yes} and {no} in received: {text}.")
        if not found:
            raise ValueError(
                f"BooleanOutputParser expected output value to include either {yes} or {no}. Received {text}."
            )
        return yes.upper() in found


class DatetimeOutputParser(BaseOutputParser[datetime], CompatModel):
    """Reads a moment in a `strptime` format."""

    format: str = _ISO

    @property
    def _type(self) -> str:
        return "datetime"

    def parse(self, response: str) -> datetime:
        try:
            return datetime.strptime(response.strip(), self.format)
        except ValueError as error:
            raise OutputParserException(f"Could not parse datetime string: {response}") from error

    def get_format_instructions(self) -> str:
        template = default_text("langchain.output_parsers.datetime:DatetimeOutputParser.get_format_instructions#6")
        return template.format(format=self.format, examples=", ".join(self._examples()))

    def _examples(self) -> list[str]:
        if self.format == _ISO:
            return [
                default_text("langchain.output_parsers.datetime:DatetimeOutputParser.get_format_instructions#2"),
                default_text("langchain.output_parsers.datetime:DatetimeOutputParser.get_format_instructions#3"),
                default_text("langchain.output_parsers.datetime:DatetimeOutputParser.get_format_instructions#4"),
            ]
        now = datetime.now(timezone.utc)
        last_year = now.replace(year=now.year - 1, day=28 if (now.month, now.day) == (2, 29) else now.day)
        return [moment.strftime(self.format) for moment in (now, last_year, now - timedelta(days=1))]


class EnumOutputParser(BaseOutputParser[Enum], CompatModel):
    """Reads the value of one member of an enum of strings."""

    enum: type[Enum]

    @field_validator("enum")
    @classmethod
    def _require_strings(cls, enum: type[Enum]) -> type[Enum]:
        if not all(isinstance(member.value, str) for member in enum):
            raise ValueError("Enum values must be strings")
        return enum

    @property
    def _valid_values(self) -> list[str]:
        return [member.value for member in self.enum]

    @property
    def OutputType(self) -> Any:
        return self.enum

    def parse(self, response: str) -> Enum:
        try:
            return self.enum(response.strip())
        except ValueError as error:
            message = f"Response '{response}' is not one of the expected values: {self._valid_values}"
            raise OutputParserException(message) from error

    def get_format_instructions(self) -> str:
        template = default_text("langchain.output_parsers.enum:EnumOutputParser.get_format_instructions#1")
        return template.format(", ".join(self._valid_values))
