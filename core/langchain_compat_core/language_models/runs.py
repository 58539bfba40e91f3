"""The steps of a model's run that are the same for text and for chat."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from langchain_compat_core._support.io import IO
from langchain_compat_core._support.signatures import accepts
from langchain_compat_core.outputs.generation import Generation
from langchain_compat_core.outputs.llm_result import LLMResult
from langchain_compat_core.outputs.run_info import RunInfo
from langchain_compat_core.utils._models import fill_unchecked


def call_model(method: Callable[..., Any], given: Any, stop: Any, run: Any, kwargs: dict[str, Any]) -> Any:
    """Call a subclass's `_call`, `_generate` or `_stream`. The oldest subclasses take no `run_manager`."""
    if not accepts(method, "run_manager"):
        return method(given, stop=stop, **kwargs)
    # Python calls a function faster when there is no `**` to unpack.
    return method(given, stop=stop, run_manager=run, **kwargs) if kwargs else method(given, stop=stop, run_manager=run)


def sync_run(run: Any) -> Any:
    return run.get_sync() if run is not None else None


def muted(run: Any) -> Any:
    """Return the run to give to `_stream`. Old models report their own tokens, and the caller reports them too."""
    quiet = type(run)._within(run, run.run_id if run.handlers else None)
    quiet.handlers = []
    return quiet


# Every call makes these three, from values that we know are valid. The first of each is built in full, which
# readies the class for being dumped.


def generation_of(text: Any) -> Generation:
    if type(text) is not str or not Generation.__pydantic_complete__:
        return Generation(text=text)
    made = object.__new__(Generation)
    fill_unchecked(made, {"text": text, "generation_info": None, "type": "Generation"}, {"text"}, None)
    return made


def result_of(generations: list[Any], llm_output: dict[str, Any] | None = None) -> LLMResult:
    if not LLMResult.__pydantic_complete__:
        return LLMResult(generations=generations, llm_output=llm_output)
    made = object.__new__(LLMResult)
    fields = {"generations": generations, "llm_output": llm_output, "run": None, "type": "LLMResult"}
    fill_unchecked(made, fields, {"generations", "llm_output", "run"}, None)
    return made


def run_infos(runs: Sequence[Any]) -> list[RunInfo] | None:
    if not RunInfo.__pydantic_complete__:
        return [RunInfo(run_id=run.run_id) for run in runs] or None
    infos = []
    for run in runs:
        infos.append(object.__new__(RunInfo))
        fill_unchecked(infos[-1], {"run_id": run.run_id}, {"run_id"}, None)
    return infos or None


async def report_failure(io: IO, runs: Sequence[Any], error: BaseException, so_far: Any = None) -> None:
    for run in runs:
        if run.handlers:
            await io.wait(run.on_llm_error(error, response=LLMResult(generations=[[so_far]] if so_far else [])))
