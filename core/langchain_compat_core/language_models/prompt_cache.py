"""The two halves of a cached completion, for subclasses that write their own `generate`."""

from __future__ import annotations

from typing import Any, TypeAlias

from langchain_compat_core._support.io import ASYNC, IO, SYNC, run_sync
from langchain_compat_core.caches import BaseCache
from langchain_compat_core.language_models.runs import _resolve_cache
from langchain_compat_core.outputs.generation import Generation
from langchain_compat_core.outputs.llm_result import LLMResult

_Choice: TypeAlias = BaseCache | bool | None
_Answers: TypeAlias = dict[int, list[Generation]]
_Lookup: TypeAlias = tuple[_Answers, str, list[int], list[str]]


def get_prompts(params: dict[str, Any], prompts: list[str], cache: _Choice = None) -> _Lookup:
    """Return the cached answers by index, the cache key of `params`, and the indexes and texts still to be asked."""
    return run_sync(_look_up(SYNC, params, prompts, cache))


async def aget_prompts(params: dict[str, Any], prompts: list[str], cache: _Choice = None) -> _Lookup:
    return await _look_up(ASYNC, params, prompts, cache)


async def _look_up(io: IO, params: dict[str, Any], prompts: list[str], choice: _Choice) -> _Lookup:
    cache, key = _resolve_cache(cache=choice), str(sorted(params.items()))
    found = [] if cache is None else [await io.call(cache, "lookup", prompt, key) for prompt in prompts]
    known = {index: answer for index, answer in enumerate(found) if isinstance(answer, list)}
    missing = [index for index in range(len(prompts)) if index not in known]
    return known, key, missing, [prompts[index] for index in missing]


def update_cache(
    cache: _Choice,
    existing_prompts: _Answers,
    llm_string: str,
    missing_prompt_idxs: list[int],
    new_results: LLMResult,
    prompts: list[str],
) -> dict[str, Any] | None:
    """Put new answers in the cache and in `existing_prompts`, and return their `llm_output`."""
    return run_sync(_store(SYNC, cache, existing_prompts, llm_string, missing_prompt_idxs, new_results, prompts))


async def aupdate_cache(
    cache: _Choice,
    existing_prompts: _Answers,
    llm_string: str,
    missing_prompt_idxs: list[int],
    new_results: LLMResult,
    prompts: list[str],
) -> dict[str, Any] | None:
    return await _store(ASYNC, cache, existing_prompts, llm_string, missing_prompt_idxs, new_results, prompts)


async def _store(
    io: IO, choice: _Choice, known: _Answers, key: str, missing: list[int], fresh: LLMResult, prompts: list[str]
) -> dict[str, Any] | None:
    cache = _resolve_cache(cache=choice)
    for index, answer in zip(missing, fresh.generations, strict=False):
        known[index] = answer
        if cache is not None:
            await io.call(cache, "update", prompts[index], key, answer)
    return fresh.llm_output
