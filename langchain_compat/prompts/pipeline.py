"""A prompt that is made of other prompts."""

from __future__ import annotations

from typing import Any

from pydantic import Field, model_validator
from typing_extensions import Self

from langchain_compat._seam import ASYNC, IO, SYNC, BasePromptTemplate, CompatModel, PromptValue, run_sync
from langchain_compat.protocols import AnyPrompt


class PipelinePromptTemplate(BasePromptTemplate[str], CompatModel):
    """Fills in named prompts in turn. Each result is a variable for the later ones, and for `final_prompt`."""

    input_variables: list[str] = Field(default_factory=list)
    final_prompt: AnyPrompt
    pipeline_prompts: list[tuple[str, AnyPrompt]]

    @model_validator(mode="after")
    def get_input_variables(self) -> Self:
        # No release listed the variables that only the final prompt reads, though `format` needs them too.
        read = {name for _, prompt in self.pipeline_prompts for name in prompt.input_variables}
        made = {name for name, _ in self.pipeline_prompts}
        self.input_variables = sorted(read - made - set(self.partial_variables))
        return self

    @classmethod
    def get_lc_namespace(cls) -> list[str]:
        return ["langchain", "prompts", "pipeline"]

    def format_prompt(self, **kwargs: Any) -> PromptValue:
        return run_sync(self._fill(SYNC, kwargs))

    async def aformat_prompt(self, **kwargs: Any) -> PromptValue:
        return await self._fill(ASYNC, kwargs)

    def format(self, **kwargs: Any) -> str:
        return self.format_prompt(**kwargs).to_string()

    async def aformat(self, **kwargs: Any) -> str:
        return (await self.aformat_prompt(**kwargs)).to_string()

    async def _fill(self, io: IO, given: dict[str, Any]) -> PromptValue:
        values = {name: value() if callable(value) else value for name, value in self.partial_variables.items()} | given

        def fill(prompt: AnyPrompt, method: str) -> Any:
            return io.call(prompt, method, **{name: values[name] for name in prompt.input_variables})

        for name, prompt in self.pipeline_prompts:
            values[name] = await fill(prompt, "format_messages" if hasattr(prompt, "format_messages") else "format")
        result: PromptValue = await fill(self.final_prompt, "format_prompt")
        return result
