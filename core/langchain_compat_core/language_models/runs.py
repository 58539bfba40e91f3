"""The steps of a model's run that are the same for text and for chat."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from langchain_compat_core._support.io import IO
from langchain_compat_core._support.signatures import accepts
from langchain_compat_core.outputs.llm_result import LLMResult
from langchain_compat_core.outputs.run_info import RunInfo


def call_model(method: Callable[..., Any], given: Any, stop: Any, run: Any, kwargs: dict[str, Any]) -> Any:
    """Call a subclass's `_call`, `_generate` or `_stream`. The oldest subclasses take no `run_manager`."""
    if accepts(method, "run_manager"):
        return method(given, stop=stop, run_manager=run, **kwargs)
    return method(given, stop=stop, **kwargs)


def sync_run(run: Any) -> Any:
    return run.get_sync() if run is not None else None


def muted(run: Any) -> Any:
    """Return the run to give to `_stream`. Old models report their own tokens, and the caller reports them too."""
    quiet = type(run)._within(run, run.run_id if run.handlers else None)
    quiet.handlers = []
    return quiet


def run_infos(runs: Sequence[Any]) -> list[RunInfo]:
    return [RunInfo(run_id=run.run_id) for run in runs]


async def report_failure(io: IO, runs: Sequence[Any], error: BaseException, so_far: Any = None) -> None:
    for run in runs:
        if run.handlers:
            await io.wait(run.on_llm_error(error, response=LLMResult(generations=[[so_far]] if so_far else [])))
