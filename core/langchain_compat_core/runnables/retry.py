"""Trying a failed call again."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

from typing_extensions import TypedDict

from langchain_compat_core._support.io import ASYNC, IO, SYNC, Body, run_sync
from langchain_compat_core.runnables.base import Configs, Input, Output
from langchain_compat_core.runnables.binding import RunnableBindingBase
from langchain_compat_core.runnables.config import RunnableConfig
from langchain_compat_core.runnables.traced import batch_traced, call_in_config, child_config, run_traced


class ExponentialJitterParams(TypedDict, total=False):
    """The pause after failure n is `initial * exp_base ** (n - 1)` plus up to `jitter`, at most `max` seconds."""

    initial: float
    max: float
    exp_base: float
    jitter: float


class RunnableRetry(RunnableBindingBase[Input, Output]):
    """What `with_retry` returns. A stream is not tried again: its reader may already have some of it."""

    retry_exception_types: tuple[type[BaseException], ...] | Callable[[BaseException], Any] = (Exception,)
    wait_exponential_jitter: bool = True
    exponential_jitter_params: ExponentialJitterParams | None = None
    max_attempt_number: int = 3

    def _tries_again(self, error: Any, attempt: int) -> bool:
        if not isinstance(error, Exception) or 0 < self.max_attempt_number <= attempt:
            return False
        test = self.retry_exception_types or Exception
        return isinstance(error, test) if isinstance(test, (tuple, type)) else bool(test(error))

    async def _pause(self, io: IO, attempt: int) -> None:
        if self.wait_exponential_jitter:
            given = self.exponential_jitter_params or {}
            growth = given.get("exp_base", 2) ** min(attempt - 1, 64)  # Higher powers overflow.
            seconds = given.get("initial", 1) * growth + random.uniform(0, given.get("jitter", 1))
            await io.sleep(max(0, min(seconds, given.get("max", math.inf))))

    def invoke(self, input: Input, config: RunnableConfig | None = None, **kwargs: Any) -> Output:
        return run_sync(self._invoke_on(SYNC, input, config, kwargs))

    async def ainvoke(self, input: Input, config: RunnableConfig | None = None, **kwargs: Any) -> Output:
        return await self._invoke_on(ASYNC, input, config, kwargs)

    def _invoke_on(self, io: IO, input: Input, config: RunnableConfig | None, kwargs: dict[str, Any]) -> Body[Output]:
        async def body(run: Any, config: RunnableConfig) -> Any:
            method = "ainvoke" if io.is_async else "invoke"
            for attempt in count(1):
                child = child_config(config, run, _tag(attempt))
                try:
                    return await call_in_config(io, child, self._forward, method, input, child, kwargs)
                except Exception as error:
                    if not self._tries_again(error, attempt):
                        raise
                await self._pause(io, attempt)
            return None

        return run_traced(io, self, body, input, config)

    async def _invoke_all(
        self, io: IO, inputs: Sequence[Input], config: Configs, return_exceptions: bool, kwargs: dict[str, Any]
    ) -> list[Output]:
        batch_once = super()._invoke_all

        async def body(runs: list[Any], configs: list[RunnableConfig]) -> list[Any]:
            outputs: dict[int, Any] = {}
            pending = list(range(len(inputs)))
            for attempt in count(1):
                children = [child_config(configs[i], runs[i], _tag(attempt)) for i in pending]
                results: list[Any]
                try:
                    results = await batch_once(io, [inputs[i] for i in pending], children, True, kwargs)
                except Exception as error:
                    results = [error] * len(pending)
                outputs.update(zip(pending, results, strict=True))
                if not (pending := [i for i in pending if self._tries_again(outputs[i], attempt)]):
                    break
                await self._pause(io, attempt)
            return list(outputs.values())

        return await batch_traced(io, self, body, list(inputs), config, return_exceptions)


def _tag(attempt: int) -> str | None:
    return f"retry:attempt:{attempt}" if attempt > 1 else None
