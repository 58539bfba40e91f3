"""How older releases read the JSON in a model's reply. This is a decorator: see `used_before`."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any

from langchain_compat_core._support.old_api.changes import used_before, written_before

_ESCAPES = str.maketrans({"\n": r"\n", "\r": r"\r", "\t": r"\t"})


@used_before("json_may_be_unfinished")
def older_json_in_markdown(today: Callable[..., Any], json_string: str, *, parser: Any = json.loads) -> Any:
    """JSON that was cut short was an error, which programs retry or have mended."""
    up_to_fence = str.partition if written_before("json_to_the_last_fence") else str.rpartition
    inside, closed, _ = up_to_fence(json_string.partition("```")[2], "```")
    text = (inside.removeprefix("json") if closed else json_string).strip()
    try:
        return parser(text)
    except json.JSONDecodeError:
        # Models leave line breaks and quotes in an agent's input, which then reaches to the last quote.
        if not (given := re.search(r'(?s)"action_input":\s*"(.*)"', text)):
            raise
    escaped = re.sub(r'(?<!\\)"', r'\\"', given[1].translate(_ESCAPES))
    return parser(text[: given.start(1)] + escaped + text[given.end(1) :])
