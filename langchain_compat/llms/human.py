"""A person at the keyboard, in a model's place."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from langchain_compat._seam import LLM, CompatModel
from langchain_compat.llms.utils import enforce_stop_tokens


def _show(prompt: str) -> None:
    print(f"\n{prompt}")


def _read_lines(separator: str | None = None, stop: list[str] | None = None) -> str:
    lines = []
    while line := input():
        lines.append(line)
        if any(word in line for word in stop or ()):
            break
    return (separator or "\n").join(lines)


class HumanInputLLM(LLM, CompatModel):
    """Prints the prompt, and takes the lines typed up to an empty one as the answer."""

    input_func: Callable[..., str] = _read_lines
    prompt_func: Callable[..., None] = _show
    separator: str = "\n"
    input_kwargs: Mapping[str, Any] = {}
    prompt_kwargs: Mapping[str, Any] = {}

    @property
    def _llm_type(self) -> str:
        return "human-input"

    @property
    def _identifying_params(self) -> Mapping[str, Any]:
        return {}

    def _call(self, prompt: str, stop: list[str] | None = None, run_manager: Any = None, **kwargs: Any) -> str:
        self.prompt_func(prompt, **self.prompt_kwargs)
        answer = self.input_func(separator=self.separator, stop=stop, **self.input_kwargs)
        return enforce_stop_tokens(answer, stop or [])
