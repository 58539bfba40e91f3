"""Completion models that answer from a list, for tests."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterator, Mapping
from typing import Any

from langchain_compat_core._support.io import ASYNC, IO, SYNC, iterate_sync
from langchain_compat_core.language_models.llms import LLM


def take_fake_response(model: Any) -> Any:
    """Return the model's next response, starting over after the last."""
    turn, responses = model.i, model.responses
    if not responses:
        raise IndexError(f"{type(model).__name__} has no responses; give it at least one.")
    model.i = turn + 1 if turn + 1 < len(responses) else 0
    return responses[turn]


class FakeListLLM(LLM):
    """Gives its responses in turn, whatever the prompt."""

    responses: list[str]
    sleep: float | None = None
    """Seconds before each chunk, in the streaming subclass."""
    i: int = 0

    @property
    def _llm_type(self) -> str:
        return "fake-list"

    @property
    def _identifying_params(self) -> Mapping[str, Any]:
        return {"responses": self.responses}

    def _call(self, prompt: str, stop: list[str] | None = None, run_manager: Any = None, **kwargs: Any) -> str:
        response: str = take_fake_response(self)
        return response

    async def _acall(self, prompt: str, stop: list[str] | None = None, run_manager: Any = None, **kwargs: Any) -> str:
        response: str = take_fake_response(self)
        return response


class FakeListLLMError(Exception):
    """The failure that `error_on_chunk_number` asks for."""


class FakeStreamingListLLM(FakeListLLM):
    """Streams each response one character at a time."""

    error_on_chunk_number: int | None = None

    def stream(self, input: Any, config: Any = None, *, stop: list[str] | None = None, **kwargs: Any) -> Iterator[str]:
        return iterate_sync(self._spell(SYNC, input, config))

    def astream(
        self, input: Any, config: Any = None, *, stop: list[str] | None = None, **kwargs: Any
    ) -> AsyncIterator[str]:
        return self._spell(ASYNC, input, config)

    async def _spell(self, io: IO, input: Any, config: Any) -> AsyncIterator[str]:
        for number, character in enumerate(await io.invoke(self, input, config)):
            if self.sleep is not None:
                await io.sleep(self.sleep)
            if number == self.error_on_chunk_number:
                raise FakeListLLMError
            yield character
