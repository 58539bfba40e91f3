"""Where a model's answers are kept for the next identical request."""

from __future__ import annotations

import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from langchain_compat_core._support.io import ASYNC
from langchain_compat_core.outputs.generation import Generation

RETURN_VAL_TYPE = Sequence[Generation]
_EVICTION = threading.Lock()  # Shared, so that a cache holds no lock and can be pickled with its model.


class BaseCache(ABC):
    """Answers by prompt and `llm_string`, which spells out the model's settings."""

    @abstractmethod
    def lookup(self, prompt: str, llm_string: str) -> RETURN_VAL_TYPE | None: ...

    @abstractmethod
    def update(self, prompt: str, llm_string: str, return_val: RETURN_VAL_TYPE) -> None: ...

    @abstractmethod
    def clear(self, **kwargs: Any) -> None: ...

    async def alookup(self, prompt: str, llm_string: str) -> RETURN_VAL_TYPE | None:
        return await ASYNC.blocking(self.lookup, prompt, llm_string)

    async def aupdate(self, prompt: str, llm_string: str, return_val: RETURN_VAL_TYPE) -> None:
        await ASYNC.blocking(self.update, prompt, llm_string, return_val)

    async def aclear(self, **kwargs: Any) -> None:
        await ASYNC.blocking(self.clear, **kwargs)


class InMemoryCache(BaseCache):
    """A cache in a dict. Past `maxsize`, the oldest entry goes."""

    def __init__(self, *, maxsize: int | None = None) -> None:
        if maxsize is not None and maxsize <= 0:
            raise ValueError("maxsize must be greater than 0")
        self._cache: dict[tuple[str, str], RETURN_VAL_TYPE] = {}
        self._maxsize = maxsize

    def lookup(self, prompt: str, llm_string: str) -> RETURN_VAL_TYPE | None:
        return self._cache.get((prompt, llm_string))

    def update(self, prompt: str, llm_string: str, return_val: RETURN_VAL_TYPE) -> None:
        with _EVICTION:
            self._cache[prompt, llm_string] = return_val
            if self._maxsize is not None and len(self._cache) > self._maxsize:
                del self._cache[next(iter(self._cache))]

    def clear(self, **kwargs: Any) -> None:
        self._cache = {}

    async def alookup(self, prompt: str, llm_string: str) -> RETURN_VAL_TYPE | None:
        return self.lookup(prompt, llm_string)

    async def aupdate(self, prompt: str, llm_string: str, return_val: RETURN_VAL_TYPE) -> None:
        self.update(prompt, llm_string, return_val)

    async def aclear(self, **kwargs: Any) -> None:
        self.clear()
