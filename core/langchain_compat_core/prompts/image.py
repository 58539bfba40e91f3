"""A template for the address of an image."""

from __future__ import annotations

from typing import Any

from pydantic import Field, model_validator
from typing_extensions import Self

from langchain_compat_core.prompt_values import ImagePromptValue, ImageURL, PromptValue
from langchain_compat_core.prompts.base import BasePromptTemplate
from langchain_compat_core.prompts.string import DEFAULT_FORMATTER_MAPPING

_KEYS = ("url", "path", "detail")


class ImagePromptTemplate(BasePromptTemplate[ImageURL]):
    """Fills in the `url` and the `detail` of an image. It never reads a file."""

    input_variables: list[str] = Field(default_factory=list)
    template: dict[str, Any] = Field(default_factory=dict)
    template_format: str = "f-string"

    @model_validator(mode="after")
    def _keep_keys_free(self) -> Self:
        if taken := set(_KEYS).intersection(self.input_variables):
            raise ValueError(
                "input_variables for the image template cannot contain any of 'url', 'path', or 'detail'. "
                f"Found: {taken}"
            )
        return self

    @classmethod
    def get_lc_namespace(cls) -> list[str]:
        return ["langchain", "prompts", "image"]

    @property
    def _prompt_type(self) -> str:
        return "image-prompt"

    def format(self, **kwargs: Any) -> ImageURL:
        render, values = (
            DEFAULT_FORMATTER_MAPPING[self.template_format],
            self._merge_partial_and_user_variables(**kwargs),
        )
        filled = {key: render(text, **values) if isinstance(text, str) else text for key, text in self.template.items()}
        chosen: list[Any] = [values.get(key) or filled.get(key) for key in _KEYS]
        url, path, detail = chosen
        if path:
            raise ValueError(
                "Loading images from 'path' has been removed as of 0.3.15 for security reasons. "
                "Please specify images by 'url'."
            )
        if not url or not isinstance(url, str):
            raise ValueError("url must be a string." if url else "Must provide url.")
        return {"url": url, "detail": detail} if detail else {"url": url}

    def format_prompt(self, **kwargs: Any) -> PromptValue:
        return ImagePromptValue(image_url=self.format(**kwargs))

    def pretty_repr(self, html: bool = False) -> str:
        raise NotImplementedError
