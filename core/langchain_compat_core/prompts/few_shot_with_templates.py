"""A few-shot prompt whose prefix and suffix are prompts themselves."""

from __future__ import annotations

from typing import Any

from pydantic import model_validator
from typing_extensions import Self

from langchain_compat_core._support.io import IO
from langchain_compat_core.prompts.few_shot import FewShotText
from langchain_compat_core.prompts.string import StringPromptTemplate


class FewShotPromptWithTemplates(FewShotText):
    """Fills in its prefix and suffix first, and then the whole text with the variables that are left."""

    suffix: StringPromptTemplate
    prefix: StringPromptTemplate | None = None

    @model_validator(mode="after")
    def template_is_valid(self) -> Self:
        needed = self._frame_variables() - self.partial_variables.keys()
        if not self.validate_template:
            self.input_variables = sorted(needed)
        elif needed.difference(self.input_variables):
            raise ValueError(
                f"Got input_variables={self.input_variables}, but based on prefix/suffix expected {needed}"
            )
        return self

    @classmethod
    def get_lc_namespace(cls) -> list[str]:
        return ["langchain", "prompts", "few_shot_with_templates"]

    @property
    def _prompt_type(self) -> str:
        return "few_shot_with_templates"

    def _frame_variables(self) -> set[str]:
        return {name for part in (self.prefix, self.suffix) if part for name in part.input_variables}

    async def _format(self, io: IO, values: dict[str, Any]) -> str:
        async def filled(part: StringPromptTemplate | None) -> Any:
            return part and await io.call(part, "format", **{name: values[name] for name in part.input_variables})

        examples = await self._show_examples(io, self.example_prompt, "format", values)
        left = {name: values[name] for name in values.keys() - self._frame_variables()}
        return self._fill([await filled(self.prefix), *examples, await filled(self.suffix)], left)
