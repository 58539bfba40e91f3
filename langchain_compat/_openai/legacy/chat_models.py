"""`ChatOpenAI` as `langchain` and `langchain_community` had it."""

from __future__ import annotations

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from typing import Any

from pydantic import Field

from langchain_compat._openai.calls import add_stop_words, answers_in, reply_as_dict
from langchain_compat._openai.chat import OpenAIChatFlow
from langchain_compat._openai.legacy.adapters import (
    convert_delta_to_chunk,
    convert_dict_to_message,
    convert_message_to_dict,
)
from langchain_compat._openai.streams import read_events
from langchain_compat._openai.today.naming import model_named_by
from langchain_compat._seam import (
    IO,
    AIMessageChunk,
    BaseMessage,
    ChatGeneration,
    ChatGenerationChunk,
    ChatResult,
    written_before,
)

_FIRST_CHAT_MODEL = ("gpt-3.5-turbo", "gpt-3.5-turbo-0301")

# Programs import these private names.
_convert_dict_to_message = convert_dict_to_message
_convert_message_to_dict = convert_message_to_dict
_convert_delta_to_message_chunk = convert_delta_to_chunk


class ChatOpenAI(OpenAIChatFlow):
    """A chat model at OpenAI or any compatible address. It always sends a temperature, 0.7 by default."""

    openai_api_key: str | None = Field(default=None, alias="api_key", exclude=True, repr=False)
    temperature: float | None = 0.7
    n: int = 1

    @property
    def _default_params(self) -> dict[str, Any]:
        params = {"model": self.model_name, "stream": self.streaming, "n": self.n, "temperature": self.temperature}
        if written_before("params_without_timeout"):
            params = {"model": self.model_name, "request_timeout": self.request_timeout, "max_tokens": None, **params}
        params.update(self.model_kwargs)
        if self.max_tokens is not None:
            params["max_tokens"] = self.max_tokens
        return params

    @property
    def _client_params(self) -> dict[str, Any]:
        params = self._default_params
        if "request_timeout" in params and written_before("params_without_timeout"):
            unsaid = (("request_timeout", self.request_timeout), ("max_tokens", None))  # The client has the timeout.
            return dict(item for item in params.items() if item not in unsaid)
        return params

    def _create_message_dicts(
        self, messages: list[BaseMessage], stop: list[str] | None
    ) -> tuple[list[dict[str, Any]], dict[str, Any]]:
        params = dict(self._client_params)
        add_stop_words(params, stop)
        return [convert_message_to_dict(message) for message in messages], params

    def _create_chat_result(self, response: Any) -> ChatResult:
        reply = reply_as_dict(response)
        generations = []
        on_sdk_0 = written_before("sdk_on_httpx")  # It added no empty fields to a reply, and programs print results.
        for choice in answers_in(reply):
            info = {"finish_reason": choice.get("finish_reason")}
            if choice.get("logprobs") is not None or ("logprobs" in choice and not on_sdk_0):
                info["logprobs"] = choice["logprobs"]
            message = convert_dict_to_message(choice.get("message") or {})
            generations.append(ChatGeneration(message=message, generation_info=info))
        output = {
            "token_usage": reply.get("usage") or {},
            "model_name": model_named_by(self),
            "system_fingerprint": reply.get("system_fingerprint", ""),
        }
        if on_sdk_0:
            usage = reply.get("usage") or {}
            names = ("prompt_tokens", "completion_tokens", *usage)
            output["token_usage"] = {name: usage[name] for name in names if usage.get(name) is not None}
        return ChatResult(generations=generations, llm_output=output)

    async def _send(self, io: IO, messages: list[BaseMessage], stop: Any, kwargs: dict[str, Any]) -> Any:
        wire_messages, params = self._create_message_dicts(messages, stop)
        return await io.call(self, "completion_with_retry", messages=wire_messages, **{**params, **kwargs})

    async def _ask(self, io: IO, messages: list[BaseMessage], stop: Any, kwargs: dict[str, Any]) -> ChatResult:
        return self._create_chat_result(await self._send(io, messages, stop, kwargs))

    async def _ask_for_chunks(
        self, io: IO, messages: list[BaseMessage], stop: Any, kwargs: dict[str, Any]
    ) -> AsyncGenerator[ChatGenerationChunk, None]:
        kind: Any = AIMessageChunk
        async with aclosing(read_events(io, await self._send(io, messages, stop, kwargs))) as events:
            async for event in events:
                if not event.get("choices") or (choice := event["choices"][0]).get("delta") is None:
                    continue
                message = convert_delta_to_chunk(choice["delta"], kind)
                kind, reason = type(message), choice.get("finish_reason")
                if reason and isinstance(message, AIMessageChunk):
                    message.chunk_position = "last"  # Or the core adds an empty token that no old release sent.
                yield ChatGenerationChunk(
                    message=message, generation_info={"finish_reason": reason} if reason else None
                )

    def get_num_tokens_from_messages(self, messages: list[BaseMessage], tools: Sequence[Any] | None = None) -> int:
        """Count a conversation with the tokens that frame each message. Tools are not counted."""
        # Every old release counts plain "gpt-3.5-turbo" as its first snapshot, which framed messages differently.
        model = self.tiktoken_model_name or ""
        first = model.startswith("gpt-3.5-turbo-0301") if model else self.model_name in _FIRST_CHAT_MODEL
        per_message, per_name = (4, -1) if first else (3, 1)
        total = 3
        for message in map(convert_message_to_dict, messages):
            total += per_message + per_name * ("name" in message)
            total += sum(len(self.get_token_ids(str(value))) for value in message.values())
        return total


async def acompletion_with_retry(llm: ChatOpenAI, run_manager: Any = None, **kwargs: Any) -> Any:
    """Send a request through a model's async client, and return the SDK's reply."""
    return await OpenAIChatFlow.acompletion_with_retry(llm, **kwargs)
