"""Tools that calculate, wait, and ask a person."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, Field

from langchain_compat._seam import ASYNC, IO, SYNC, BaseTool, CompatModel, Tool, default_text, run_sync
from langchain_compat.protocols import AnyModel


def calculator_tool(llm: AnyModel) -> BaseTool:
    """Return the tool that `load_tools` calls `llm-math`."""
    from langchain_compat.chains.llm_math import LLMMathChain

    chain = LLMMathChain.from_llm(llm)
    description = default_text("langchain_community.agent_toolkits.load_tools:_get_llm_math#3")
    return Tool("Calculator", chain.run, description, coroutine=chain.arun)


def _show_question(text: str) -> None:
    print(f"\n\n{text}")


class HumanInputRun(BaseTool, CompatModel):
    """Shows a question with `prompt_func`, and returns what `input_func` reads."""

    name: str = "human"
    description: str = Field(
        default_factory=lambda: default_text("langchain_community.tools.human.tool:HumanInputRun.description")
    )
    prompt_func: Callable[[str], None] = Field(default_factory=lambda: _show_question)
    input_func: Callable[[], Any] = Field(default_factory=lambda: input)

    def _run(self, query: str, run_manager: Any = None) -> Any:
        self.prompt_func(query)
        return self.input_func()


class SleepInput(BaseModel):
    __doc__ = default_text("langchain_community.tools.sleep.tool:SleepInput.__doc__")

    sleep_time: int = Field(description=default_text("langchain_community.tools.sleep.tool:SleepInput#1"))


class SleepTool(BaseTool, CompatModel):
    """Pauses the agent."""

    name: str = "sleep"
    description: str = Field(
        default_factory=lambda: default_text("langchain_community.tools.sleep.tool:SleepTool.description")
    )
    args_schema: Any = SleepInput

    def _run(self, sleep_time: int | str, run_manager: Any = None) -> str:
        return run_sync(_wait(SYNC, sleep_time))

    async def _arun(self, sleep_time: int | str, run_manager: Any = None) -> str:
        return await _wait(ASYNC, sleep_time)


async def _wait(io: IO, seconds: int | str) -> str:
    await io.sleep(float(seconds))  # An agent that writes plain text gives a string.
    return default_text("langchain_community.tools.sleep.tool:SleepTool._run#1").format(sleep_time=seconds)
