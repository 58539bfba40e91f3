"""The parser of a reply that answers in several formats."""

from __future__ import annotations

from typing import Any

from pydantic import field_validator

from langchain_compat._seam import BaseOutputParser, CompatModel, default_text

_REFUSED = {"combining": "Cannot nest combining parsers", "list": "Cannot combine list parsers"}


class CombiningOutputParser(BaseOutputParser[dict[str, Any]], CompatModel):
    """Gives each paragraph to the next parser, and merges the dicts that they return."""

    parsers: list[Any]

    @field_validator("parsers")
    @classmethod
    def validate_parsers(cls, parsers: list[Any]) -> list[Any]:
        if len(parsers) < 2:
            raise ValueError("Must have at least two parsers")
        for parser in parsers:
            if parser._type in _REFUSED:
                raise ValueError(_REFUSED[parser._type])
        return parsers

    @classmethod
    def is_lc_serializable(cls) -> bool:
        return True

    @classmethod
    def get_lc_namespace(cls) -> list[str]:
        return ["langchain", "output_parsers", "combining"]

    @property
    def _type(self) -> str:
        return "combining"

    def parse(self, text: str) -> dict[str, Any]:
        pairs = zip(self.parsers, text.split("\n\n"), strict=False)
        return {key: value for parser, part in pairs for key, value in parser.parse(part.strip()).items()}

    def get_format_instructions(self) -> str:
        first = default_text("langchain.output_parsers.combining:CombiningOutputParser.get_format_instructions#1")
        later = default_text("langchain.output_parsers.combining:CombiningOutputParser.get_format_instructions#3")
        each = (parser.get_format_instructions() for parser in self.parsers)
        return "\n".join((later if index else first).format(text) for index, text in enumerate(each))
