"""Tools that calculate, wait, and ask a person."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, Field

from langchain_compat._seam import ASYNC, IO, SYNC, BaseTool, CompatModel, Tool, run_sync
from langchain_compat.protocols import AnyModel


def calculator_tool(llm: AnyModel) -> BaseTool:
    """Return the tool that `load_tools` calls `llm-math`."""
    from langchain_compat.chains.llm_math import LLMMathChain

    chain = LLMMathChain.from_llm(llm)
    return Tool("Calculator", chain.run, "Works out the answer to a math question.", coroutine=chain.arun)


def _show_question(text: str) -> None:
    print(f"\n\n{text}")


class HumanInputRun(BaseTool, CompatModel):
    """Shows a question with `prompt_func`, and returns what `input_func` reads."""

    name: str = "human"
    description: str = "Asks a person for help when you are stuck or unsure. The input is your question."
    prompt_func: Callable[[str], None] = Field(default_factory=lambda: _show_question)
    input_func: Callable[[], Any] = Field(default_factory=lambda: input)

    def _run(self, query: str, run_manager: Any = None) -> Any:
        self.prompt_func(query)
        return self.input_func()


class SleepInput(BaseModel):
    sleep_time: int = Field(description="How many seconds to wait")


class SleepTool(BaseTool, CompatModel):
    """Pauses the agent."""

    name: str = "sleep"
    description: str = "Waits for a number of seconds."
    args_schema: Any = SleepInput

    def _run(self, sleep_time: int | str, run_manager: Any = None) -> str:
        return run_sync(_wait(SYNC, sleep_time))

    async def _arun(self, sleep_time: int | str, run_manager: Any = None) -> str:
        return await _wait(ASYNC, sleep_time)


async def _wait(io: IO, seconds: int | str) -> str:
    await io.sleep(float(seconds))  # An agent that writes plain text gives a string.
    return f"Waited for {seconds} seconds."
