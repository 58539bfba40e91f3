"""A template for a dict, such as one content block of a message."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal

from pydantic import model_validator
from typing_extensions import Self

from langchain_compat_core.prompts.string import DEFAULT_FORMATTER_MAPPING, get_template_variables
from langchain_compat_core.runnables.base import RunnableSerializable
from langchain_compat_core.runnables.config import RunnableConfig
from langchain_compat_core.runnables.traced import serialized_form


class DictPromptTemplate(RunnableSerializable[dict[str, Any], dict[str, Any]]):
    """Treats every text among the values, at any depth, as a template. Keys stay as they are."""

    template: dict[str, Any]
    template_format: Literal["f-string", "mustache"]

    @model_validator(mode="after")
    def validate_template(self) -> Self:
        _ = self.input_variables
        return self

    @classmethod
    def is_lc_serializable(cls) -> bool:
        return True

    @classmethod
    def get_lc_namespace(cls) -> list[str]:
        return ["langchain_core", "prompts", "dict"]

    @property
    def _prompt_type(self) -> str:
        return "dict-prompt"

    @property
    def input_variables(self) -> list[str]:
        names: set[str] = set()
        _map_texts(self.template, lambda text: names.update(get_template_variables(text, self.template_format)))
        return sorted(names)

    def format(self, **kwargs: Any) -> dict[str, Any]:
        render = DEFAULT_FORMATTER_MAPPING[self.template_format]
        return dict(_map_texts(self.template, lambda text: render(text, **kwargs)))

    async def aformat(self, **kwargs: Any) -> dict[str, Any]:
        return self.format(**kwargs)

    def invoke(self, input: dict[str, Any], config: RunnableConfig | None = None, **kwargs: Any) -> dict[str, Any]:
        return self._call_with_config(lambda values: self.format(**values), input, config, run_type="prompt")

    def _described(self) -> Any:
        return serialized_form(self)

    def pretty_repr(self, *, html: bool = False) -> str:
        raise NotImplementedError


def _map_texts(value: Any, change: Callable[[str], Any]) -> Any:
    if isinstance(value, dict):
        return {key: _map_texts(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_map_texts(item, change) for item in value)
    return change(value) if isinstance(value, str) else value
