"""Running whichever function a model called."""

from __future__ import annotations

from collections.abc import Mapping
from operator import itemgetter
from typing import Any

from typing_extensions import TypedDict

from langchain_compat._seam import JsonOutputFunctionsParser, RouterRunnable, RunnableBindingBase


class OpenAIFunction(TypedDict):
    name: str
    description: str
    parameters: dict[str, Any]


class OpenAIFunctionsRouter(RunnableBindingBase[Any, Any]):
    """Gives the arguments of a message's `function_call` to the Runnable of that name."""

    functions: list[OpenAIFunction] | None = None

    def __init__(self, runnables: Mapping[str, Any], functions: list[OpenAIFunction] | None = None) -> None:
        if functions is not None and (names := sorted(f["name"] for f in functions)) != sorted(runnables):
            raise ValueError(f"The functions {names} do not match the runnables {sorted(runnables)}.")
        choice = {"key": itemgetter("name"), "input": itemgetter("arguments")}
        router = JsonOutputFunctionsParser(args_only=False) | choice | RouterRunnable(runnables)
        super().__init__(bound=router, kwargs={}, functions=functions)
