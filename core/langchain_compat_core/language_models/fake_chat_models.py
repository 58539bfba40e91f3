"""Chat models with scripted answers, for tests."""

from __future__ import annotations

import re
import time
from collections.abc import AsyncIterator, Iterator
from typing import Any

from langchain_compat_core._support.io import ASYNC, IO, SYNC, iterate_sync, run_sync
from langchain_compat_core.language_models.chat_models import BaseChatModel, SimpleChatModel
from langchain_compat_core.language_models.fake import take_fake_response
from langchain_compat_core.messages.ai import AIMessage, AIMessageChunk
from langchain_compat_core.messages.base import BaseMessage
from langchain_compat_core.outputs.chat_generation import ChatGeneration, ChatGenerationChunk
from langchain_compat_core.outputs.chat_result import ChatResult


def _result_of(message: BaseMessage) -> ChatResult:
    return ChatResult(generations=[ChatGeneration(message=message)])


class FakeMessagesListChatModel(BaseChatModel):
    """Gives its messages in turn."""

    responses: list[BaseMessage]
    sleep: float | None = None
    i: int = 0

    @property
    def _llm_type(self) -> str:
        return "fake-messages-list-chat-model"

    def _generate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        if self.sleep is not None:
            time.sleep(self.sleep)
        return _result_of(take_fake_response(self))


class FakeListChatModelError(Exception):
    """The failure that `error_on_chunk_number` asks for."""


class FakeListChatModel(SimpleChatModel):
    """Gives its texts in turn, and streams them one character at a time."""

    responses: list[str]
    sleep: float | None = None
    i: int = 0
    error_on_chunk_number: int | None = None

    @property
    def _llm_type(self) -> str:
        return "fake-list-chat-model"

    @property
    def _identifying_params(self) -> dict[str, Any]:
        return {"responses": self.responses}

    def _call(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **kwargs: Any
    ) -> str:
        if self.sleep is not None:
            time.sleep(self.sleep)
        response: str = take_fake_response(self)
        return response

    def _stream(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **kwargs: Any
    ) -> Iterator[ChatGenerationChunk]:
        return iterate_sync(self._spell(SYNC))

    def _astream(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **kwargs: Any
    ) -> AsyncIterator[ChatGenerationChunk]:
        return self._spell(ASYNC)

    async def _spell(self, io: IO) -> AsyncIterator[ChatGenerationChunk]:
        response = take_fake_response(self)
        last, sleep, failing = len(response) - 1, self.sleep, self.error_on_chunk_number
        for number, character in enumerate(response):
            if sleep is not None:
                await io.sleep(sleep)
            if number == failing:
                raise FakeListChatModelError
            chunk = AIMessageChunk(content=character, chunk_position="last" if number == last else None)
            yield ChatGenerationChunk(message=chunk)

    def batch(self, inputs: list[Any], config: Any = None, *, return_exceptions: bool = False, **kwargs: Any) -> Any:
        return run_sync(self._one_by_one(SYNC, inputs, config, return_exceptions, kwargs))

    async def abatch(
        self, inputs: list[Any], config: Any = None, *, return_exceptions: bool = False, **kwargs: Any
    ) -> Any:
        return await self._one_by_one(ASYNC, inputs, config, return_exceptions, kwargs)

    async def _one_by_one(
        self, io: IO, inputs: list[Any], config: Any, return_exceptions: bool, kwargs: dict[str, Any]
    ) -> list[Any]:
        """Answer in order, so that a test knows which input gets which response."""
        configs = config if isinstance(config, list) else [config] * len(inputs)
        answers = []
        for input, own_config in zip(inputs, configs, strict=True):
            try:
                answers.append(await io.invoke(self, input, own_config, **kwargs))
            except Exception as error:
                if not return_exceptions:
                    raise
                answers.append(error)
        return answers


class FakeChatModel(SimpleChatModel):
    """Always says "fake response"."""

    @property
    def _llm_type(self) -> str:
        return "fake-chat-model"

    @property
    def _identifying_params(self) -> dict[str, Any]:
        return {"key": "fake"}

    def _call(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **kwargs: Any
    ) -> str:
        return "fake response"


class GenericFakeChatModel(BaseChatModel):
    """Draws its answers from an iterator, and streams them word by word."""

    messages: Iterator[AIMessage | str]

    @property
    def _llm_type(self) -> str:
        return "generic-fake-chat-model"

    def _generate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        answer = next(self.messages)
        return _result_of(AIMessage(content=answer) if isinstance(answer, str) else answer)

    def _stream(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **kwargs: Any
    ) -> Iterator[ChatGenerationChunk]:
        answer = self._generate(messages, stop=stop, run_manager=run_manager, **kwargs).generations[0].message
        if not isinstance(answer, AIMessage):
            raise ValueError(f"Expected invoke to return an AIMessage, but got {type(answer)} instead.")
        if answer.content and not isinstance(answer.content, str):
            raise ValueError("Expected content to be a string.")
        words = re.split(r"(\s)", str(answer.content)) if answer.content else []
        pieces = [AIMessageChunk(content=word, id=answer.id) for word in words]
        if pieces and not answer.additional_kwargs:
            pieces[-1].chunk_position = "last"
        for extra in _split_extras(answer.additional_kwargs):
            pieces.append(AIMessageChunk(content="", id=answer.id, additional_kwargs=extra))
        for piece in pieces:
            chunk = ChatGenerationChunk(message=piece)
            if run_manager:
                run_manager.on_llm_new_token(piece.content, chunk=chunk)
            yield chunk


def _split_extras(additional_kwargs: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Give each entry on its own, and the texts of a function call cut at their commas."""
    for key, value in additional_kwargs.items():
        if key != "function_call":
            yield {key: value}
            continue
        for field, text in value.items():
            for part in re.split("(,)", text) if isinstance(text, str) else [text]:
                yield {key: {field: part}}


class ParrotFakeChatModel(BaseChatModel):
    """Answers with the last message that it was sent."""

    @property
    def _llm_type(self) -> str:
        return "parrot-fake-chat-model"

    def _generate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        if not messages:
            raise ValueError("messages list cannot be empty.")
        return _result_of(messages[-1])
