"""Parsers that pick values out of a reply with regular expressions."""

from __future__ import annotations

import re
from typing import Any

from langchain_compat._seam import BaseOutputParser, CompatModel


class RegexParser(BaseOutputParser[dict[str, str]], CompatModel):
    """Names the groups of the first match. Without one, the whole reply goes to `default_output_key`."""

    regex: str
    output_keys: list[str]
    default_output_key: str | None = None

    @classmethod
    def is_lc_serializable(cls) -> bool:
        return True

    @classmethod
    def get_lc_namespace(cls) -> list[str]:
        return ["langchain", "output_parsers", "regex"]

    @property
    def _type(self) -> str:
        return "regex_parser"

    def parse(self, text: str) -> dict[str, str]:
        if match := re.search(self.regex, text):
            return {key: match[number] for number, key in enumerate(self.output_keys, 1)}
        if self.default_output_key is None:
            raise ValueError(f"Could not parse output: {text}")
        return {key: text if key == self.default_output_key else "" for key in self.output_keys}


class RegexDictParser(BaseOutputParser[dict[str, str]], CompatModel):
    """Reads `Label: value` for each label, and leaves out the values that equal `no_update_value`."""

    regex_pattern: str = r"{}:\s?([^.'\n']*)\.?"
    output_key_to_format: dict[str, str]
    no_update_value: str | None = None

    @property
    def _type(self) -> str:
        return "regex_dict_parser"

    def parse(self, text: str) -> dict[str, str]:
        values = {}
        for key, label in self.output_key_to_format.items():
            found = re.findall(self.regex_pattern.format(re.escape(label)), text)
            if len(found) != 1:
                fault = "Multiple matches" if found else "No match"
                raise ValueError(f"{fault} found for output key: {key} with expected format {label} on text {text}")
            if found[0] != self.no_update_value:
                values[key] = found[0]
        return values


def load_output_parser(config: dict[str, Any]) -> dict[str, Any]:
    """Replace the saved form under `output_parsers` with the parser. Only a regex parser was ever saved there."""
    if (saved := config.get("output_parsers")) is not None:
        if saved["_type"] != "regex_parser":
            raise ValueError(f"Unsupported output parser {saved['_type']}")
        config["output_parsers"] = RegexParser(**saved)
    return config
