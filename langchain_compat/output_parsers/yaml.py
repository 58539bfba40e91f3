"""The parser that fills a pydantic model from YAML."""

from __future__ import annotations

import re
from typing import Any, Generic, TypeVar

from langchain_compat._seam import (
    BaseOutputParser,
    CompatModel,
    OutputParserException,
    default_text,
    json_schema_of_model,
    schema_for_prompt,
    validate_as_model,
)

T = TypeVar("T")


class YamlOutputParser(BaseOutputParser[T], CompatModel, Generic[T]):
    """Reads YAML, bare or in a code fence, into a model of pydantic 1 or 2."""

    pydantic_object: type[Any]
    pattern: re.Pattern[str] = re.compile(r"^```(?:ya?ml)?(?P<yaml>[^`]*)", re.MULTILINE | re.DOTALL)

    @property
    def _type(self) -> str:
        return "yaml"

    @property
    def OutputType(self) -> Any:
        return self.pydantic_object

    def parse(self, text: str) -> T:
        import yaml

        fenced = self.pattern.search(text.strip())
        try:
            parsed: T = validate_as_model(self.pydantic_object, yaml.safe_load(fenced["yaml"] if fenced else text))
        except (yaml.YAMLError, ValueError) as error:
            message = f"Failed to parse {self.pydantic_object.__name__} from completion {text}. Got: {error}"
            raise OutputParserException(message, llm_output=text) from error
        return parsed

    def get_format_instructions(self) -> str:
        schema = schema_for_prompt(json_schema_of_model(self.pydantic_object), ensure_ascii=True)
        return default_text("langchain.output_parsers.format_instructions:YAML_FORMAT_INSTRUCTIONS").format(
            schema=schema
        )
