"""The retry decorator that custom models put around their requests."""

from __future__ import annotations

import inspect
import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import wraps
from types import SimpleNamespace
from typing import Any

from langchain_compat_core._support.io import ASYNC, IO, SYNC, run_sync

logger = logging.getLogger(__name__)

_SHORTEST_PAUSE, _LONGEST_PAUSE = 4, 10


class _Outcome(Future[Any]):
    failed = True


def create_base_retry_decorator(
    error_types: Sequence[type[BaseException]], max_retries: int = 1, run_manager: Any = None
) -> Callable[[Any], Any]:
    """Retry a sync or async function on the given errors, 4 to 10 seconds apart. `max_retries` counts all attempts."""
    retried = tuple(error_types)

    async def attempts(io: IO, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        number, idle, start = 1, 0, time.monotonic()
        while True:
            try:
                return await io.wait(function(*args, **kwargs))
            except retried as error:
                if number >= max_retries:
                    raise
                outcome = _Outcome()
                outcome.set_exception(error)
                pause = min(max(2 ** (number - 1), _SHORTEST_PAUSE), _LONGEST_PAUSE)
                name = getattr(function, "__qualname__", function)
                logger.warning(
                    "Retrying %s in %s seconds as it raised %s: %s.", name, pause, type(error).__name__, error
                )
            idle += pause
            if run_manager:
                # Handlers expect the attributes of tenacity's RetryCallState.
                state = SimpleNamespace(fn=function, args=args, kwargs=kwargs, outcome=outcome, attempt_number=number)
                state.idle_for, state.next_action = idle, SimpleNamespace(sleep=pause)
                state.seconds_since_start = time.monotonic() - start
                await _tell(io, run_manager, state)
            await io.sleep(pause)
            number += 1

    def decorate(function: Any) -> Any:
        @wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            return run_sync(attempts(SYNC, function, args, kwargs))

        @wraps(function)
        async def acall(*args: Any, **kwargs: Any) -> Any:
            return await attempts(ASYNC, function, args, kwargs)

        return acall if inspect.iscoroutinefunction(function) else call

    return decorate


async def _tell(io: IO, run_manager: Any, state: Any) -> None:
    if not io.is_async and hasattr(run_manager, "get_sync"):
        run_manager = run_manager.get_sync()
    if inspect.isawaitable(told := run_manager.on_retry(state)):
        await told
