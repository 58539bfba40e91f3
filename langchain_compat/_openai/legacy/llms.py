"""OpenAI's completion models as `langchain` and `langchain_community` had them."""

from __future__ import annotations

from typing import Any, ClassVar

from pydantic import ConfigDict, Field, model_validator
from typing_extensions import Self

from langchain_compat._openai.calls import add_stop_words, answers_in, reply_as_dict
from langchain_compat._openai.completions import AzureCompletionFlow, OpenAICompletionFlow, OpenAITextFlow
from langchain_compat._openai.settings import OpenAIAccess
from langchain_compat._openai.today.naming import model_named_by
from langchain_compat._seam import IO, Generation, GenerationChunk, LLMResult, get_bolded_text, written_before

_WHOLE_DEFAULTS = ("top_p", "frequency_penalty", "presence_penalty")
_FIRST_ORDER = ("deployment_name", "model_name", "temperature", "max_tokens", *_WHOLE_DEFAULTS, "n", "request_timeout")


class BaseOpenAI(OpenAICompletionFlow):
    """A completion model. Given the `model_name` of a chat model, it makes an `OpenAIChat` instead."""

    model_config = ConfigDict(validate_default=True)  # 0.3 made `top_p` 1.0 in this way, and cache keys spell it out.

    openai_api_key: str | None = Field(default=None, alias="api_key", exclude=True, repr=False)
    logit_bias: dict[str, float] | None = Field(default_factory=dict)

    def __new__(cls, **values: Any) -> Any:
        # Old releases look at this spelling only: `model="gpt-4"` stays on the completions route.
        name = str(values.get("model_name", ""))
        deployed = "deployment_name" in values or "azure_deployment" in values or "azure_endpoint" in values
        if name.startswith(("gpt-3.5-turbo", "gpt-4")) and "-instruct" not in name and not deployed:
            return OpenAIChat(**values)
        return super().__new__(cls)

    @model_validator(mode="after")
    def _default_model_of_the_release(self) -> Self:
        is_default = self.model_name == "gpt-3.5-turbo-instruct" and "model_name" not in self.model_fields_set
        if is_default and written_before("instruct_model"):
            vars(self)["model_name"] = "text-davinci-003"
        return self

    def _own_params(self) -> dict[str, Any]:
        return {"logit_bias": self.logit_bias}

    def __str__(self) -> str:
        """Print the parameters as the release did. `_identifying_params` must stay, since it is the key of caches."""
        shown = dict(self._identifying_params)
        if written_before("defaults_as_floats"):
            shown |= {name: int(shown[name]) for name in _WHOLE_DEFAULTS if name in shown and shown[name] % 1 == 0}
        if written_before("params_without_timeout"):
            shown |= {"request_timeout": self.request_timeout}
            shown = {name: shown[name] for name in (*_FIRST_ORDER, *shown) if name in shown}
        return f"{get_bolded_text(type(self).__name__)}\nParams: {shown}"


class OpenAI(BaseOpenAI):
    """A completion model at OpenAI or any compatible address."""


class AzureOpenAI(AzureCompletionFlow, BaseOpenAI):
    """A completion deployment at Azure."""

    logit_bias: dict[str, float] | None = Field(default_factory=dict)


class OpenAIChat(OpenAITextFlow):
    """A chat model used as a completion model: each prompt is one user message, after `prefix_messages`."""

    sdk_resource = "chat.completions"
    warns_of_unknown_keywords: ClassVar[bool] = False  # Even `temperature` is one.

    model_name: str = Field(default="gpt-3.5-turbo", alias="model")
    max_retries: int | None = 6
    prefix_messages: list[Any] = Field(default_factory=list)

    @property
    def _llm_type(self) -> str:
        return "openai-chat"

    def _get_chat_params(self, prompts: list[str], stop: list[str] | None = None) -> tuple[list[Any], dict[str, Any]]:
        if len(prompts) > 1:
            raise ValueError(f"OpenAIChat currently only supports single prompt, got {prompts}")
        params = {"model": self.model_name, **self._default_params}
        add_stop_words(params, stop)
        if params.get("max_tokens") == -1:
            del params["max_tokens"]  # The chat route has no limit unless it is given one.
        return [*self.prefix_messages, {"role": "user", "content": prompts[0]}], params

    def _request_for_stream(self, prompt: str, stop: Any, kwargs: dict[str, Any]) -> dict[str, Any]:
        messages, params = self._get_chat_params([prompt], stop)
        return {"messages": messages, **params, **kwargs}

    def _chunk_of(self, choice: dict[str, Any]) -> GenerationChunk:
        return GenerationChunk(text=(choice.get("delta") or {}).get("content") or "")

    async def _answer(
        self, io: IO, prompts: list[str], stop: Any, run_manager: Any, kwargs: dict[str, Any]
    ) -> LLMResult:
        messages, params = self._get_chat_params(prompts, stop)
        params.update(kwargs)
        if self.streaming or params.get("stream"):
            choice = await self._streamed_choice(io, prompts[0], stop, run_manager, kwargs)
            return LLMResult(generations=[[Generation(text=choice["text"])]])
        reply = reply_as_dict(await io.call(self, "completion_with_retry", messages=messages, **params))
        text = (answers_in(reply)[0].get("message") or {}).get("content") or ""
        output = {"token_usage": reply.get("usage") or {}, "model_name": model_named_by(self)}
        return LLMResult(generations=[[Generation(text=text)]], llm_output=output)


def completion_with_retry(llm: OpenAIAccess, run_manager: Any = None, **kwargs: Any) -> Any:
    """Send a request through a model's client, and return the SDK's reply."""
    return OpenAIAccess.completion_with_retry(llm, **kwargs)


async def acompletion_with_retry(llm: OpenAIAccess, run_manager: Any = None, **kwargs: Any) -> Any:
    return await OpenAIAccess.acompletion_with_retry(llm, **kwargs)


def update_token_usage(keys: set[str], response: dict[str, Any], token_usage: dict[str, Any]) -> None:
    """Add the named counts of a reply to `token_usage`."""
    for key in keys.intersection(response["usage"]):
        token_usage[key] = token_usage.get(key, 0) + response["usage"][key]
