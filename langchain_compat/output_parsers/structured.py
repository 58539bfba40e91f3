"""The parser of a JSON object with named fields."""

from __future__ import annotations

from typing import Any

from typing_extensions import Self

from langchain_compat._seam import BaseOutputParser, CompatModel, default_text, parse_and_check_json_markdown


class ResponseSchema(CompatModel):
    """One field of the answer, as the model is told of it."""

    name: str
    description: str
    type: str = "string"


def _get_sub_string(schema: ResponseSchema) -> str:
    line = default_text("langchain.output_parsers.structured:line_template")
    return line.format(name=schema.name, description=schema.description, type=schema.type)


class StructuredOutputParser(BaseOutputParser[dict[str, Any]], CompatModel):
    """Reads a JSON object, and checks that it has every field."""

    response_schemas: list[ResponseSchema]

    @classmethod
    def from_response_schemas(cls, response_schemas: list[ResponseSchema]) -> Self:
        return cls(response_schemas=response_schemas)

    @property
    def _type(self) -> str:
        return "structured"

    def parse(self, text: str) -> dict[str, Any]:
        return parse_and_check_json_markdown(text, [schema.name for schema in self.response_schemas])

    def get_format_instructions(self, only_json: bool = False) -> str:
        template = default_text(
            "langchain.output_parsers.format_instructions:STRUCTURED_FORMAT_SIMPLE_INSTRUCTIONS"
            if only_json
            else "langchain.output_parsers.format_instructions:STRUCTURED_FORMAT_INSTRUCTIONS"
        )
        return template.format(format="\n".join(map(_get_sub_string, self.response_schemas)))
