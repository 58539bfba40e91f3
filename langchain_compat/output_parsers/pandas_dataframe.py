"""The parser that answers a model's request from a pandas DataFrame."""

from __future__ import annotations

import re
from typing import Any

from pydantic import field_validator

from langchain_compat._seam import BaseOutputParser, CompatModel, OutputParserException, default_text

_ADVICE = "Please check the format instructions."
# The reply names a method of a column. Old releases called any, even those that draw or use the clipboard.
_SIDE_EFFECTS = re.compile(r"_.*|to_clipboard|plot|hist|info")


class PandasDataFrameOutputParser(BaseOutputParser[dict[str, Any]], CompatModel):
    """Reads `column:name`, `row:number` or `operation:name`, each with an optional `[selection]`."""

    dataframe: Any

    @field_validator("dataframe")
    @classmethod
    def _require_dataframe(cls, given: Any) -> Any:
        if not hasattr(given, "columns") or not hasattr(given, "iloc"):
            raise ValueError("Wrong type for 'dataframe', must be a subclass of Pandas DataFrame (pd.DataFrame)")
        return given

    def get_format_instructions(self) -> str:
        template = default_text("langchain.output_parsers.format_instructions:PANDAS_DATAFRAME_FORMAT_INSTRUCTIONS")
        return template.format(columns=", ".join(map(str, self.dataframe.columns)))

    def parse_array(self, array: str, original_request_params: str) -> tuple[list[Any], str]:
        """Read `[1,2]`, `[1..3]` or `[a,b]`, and return it with the name that stands before it."""
        items: Any = []
        if span := re.fullmatch(r"\[(\d+)\.\.(\d+)\]", array):
            items = range(int(span[1]), int(span[2]) + 1)
        elif re.fullmatch(r"\[\w+(, *\w+)*\]", array):
            items = re.findall(r"\w+", array)
            items = list(map(int, items)) if all(map(str.isdecimal, items)) else items
        if not items:
            raise OutputParserException(f"Invalid array format in '{original_request_params}'. {_ADVICE}")
        if isinstance(items[-1], int) and items[-1] > (last := self.dataframe.index.max()):
            raise OutputParserException(
                f"The maximum index {items[-1]} exceeds the maximum index of the Pandas DataFrame {last}."
            )
        return list(items), original_request_params.partition("[")[0]

    def parse(self, request: str) -> dict[str, Any]:
        if request.count(":") != 1:
            raise OutputParserException(f"Request '{request}' is not correctly formatted. {_ADVICE}")
        kind, target = request.strip().split(":")
        if kind in ("Invalid column", "Invalid operation"):
            raise OutputParserException(f"{request}. {_ADVICE}")
        chosen = None
        if array := re.search(r"\[.*?\]", target):
            chosen, target = self.parse_array(array[0], target)
        try:
            return self._answer(kind, target, chosen)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            if kind in ("column", "row"):
                raise OutputParserException(f"Requested index {target} is out of bounds.") from error
            raise OutputParserException(f"Unsupported request type '{kind}'. {_ADVICE}") from error

    def _answer(self, kind: str, target: str, chosen: list[Any] | None) -> dict[str, Any]:
        frame = self.dataframe
        if kind == "row":
            values = (frame[frame.columns.intersection(chosen)] if chosen else frame).iloc[int(target)]
        else:
            values = (frame[frame.index.isin(chosen)] if chosen else frame)[target]
        if kind in ("column", "row"):
            return {target: values.loc[chosen[0]] if chosen and len(chosen) == 1 else values}
        if _SIDE_EFFECTS.fullmatch(kind):
            raise AttributeError(kind)
        return {kind: getattr(values, kind)()}
