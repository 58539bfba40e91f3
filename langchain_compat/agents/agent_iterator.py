"""Running an executor one step at a time."""

from __future__ import annotations

from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import aclosing
from typing import TYPE_CHECKING, Any
from uuid import UUID

from langchain_compat import _seam
from langchain_compat._seam import (
    ASYNC,
    IO,
    SYNC,
    AddableDict,
    AgentAction,
    AgentFinish,
    Callbacks,
    RunnableConfig,
    ensure_config,
    iterate_sync,
)
from langchain_compat.agents.loop import AgentLoop, with_run_config
from langchain_compat.chains.base import RUN_KEY, Values, start_chain_run

if TYPE_CHECKING:
    from langchain_compat.agents.executor import AgentExecutor


class AgentExecutorIterator(AgentLoop):
    """Yields `{"intermediate_step": [...]}` after each turn, and then the outputs. Read it with `for` or `async for`.

    With `yield_actions` it yields `{"actions": ...}` before each tool runs and `{"steps": ...}` after, instead.
    """

    def __init__(
        self,
        agent_executor: AgentExecutor,
        inputs: object,
        callbacks: Callbacks = None,
        *,
        tags: list[str] | None = None,
        metadata: Values | None = None,
        run_name: str | None = None,
        run_id: UUID | None = None,
        include_run_info: bool = False,
        yield_actions: bool = False,
        async_: bool = False,
    ) -> None:
        super().__init__(agent_executor, agent_executor.prep_inputs(inputs))
        self.callbacks, self.tags, self.metadata = callbacks, tags, metadata
        self.run_name, self.run_id = run_name, run_id
        self.include_run_info, self.yield_actions = include_run_info, yield_actions

    @property
    def inputs(self) -> Values:
        return self._inputs

    @inputs.setter
    def inputs(self, inputs: object) -> None:
        self._inputs = self._agent_executor.prep_inputs(inputs)

    @property
    def agent_executor(self) -> AgentExecutor:
        return self._agent_executor

    @agent_executor.setter
    def agent_executor(self, agent_executor: AgentExecutor) -> None:
        self._agent_executor = agent_executor
        self.inputs = self._inputs

    def __iter__(self) -> Iterator[AddableDict]:
        return iterate_sync(self._chunks(SYNC))

    def __aiter__(self) -> AsyncIterator[AddableDict]:
        return self._chunks(ASYNC)

    def _chunks(self, io: IO) -> AsyncGenerator[AddableDict, None]:
        config: Any = {key: getattr(self, key) for key in ("callbacks", "tags", "metadata", "run_name", "run_id")}
        self.reset()
        return report_loop(io, self, ensure_config(config), self.yield_actions, self.include_run_info)


async def report_loop(
    io: IO, loop: AgentLoop, config: RunnableConfig, detailed: bool, include_run_info: bool
) -> AsyncGenerator[AddableDict, None]:
    """Run a loop as one traced run of its executor, and yield what happens."""
    executor, inputs = loop._agent_executor, loop._inputs
    run = await io.wait(start_chain_run(io, executor, inputs, config, "iter"))
    try:
        async with aclosing(loop._events(io, run, detailed)) as events:
            # The config is set for each event, so that the reader's own calls between two do not inherit it.
            while not isinstance(event := await with_run_config(config, anext(events)), AgentFinish):
                if not isinstance(event, list):
                    key = "actions" if isinstance(event, AgentAction) else "steps"
                    yield AddableDict({key: [event], "messages": event.messages})
                elif not detailed:
                    yield AddableDict(intermediate_step=event)
        outputs = await io.call(executor, "_return", event, loop.intermediate_steps, run_manager=run)
    except BaseException as error:
        await io.wait(run.on_chain_error(error))
        raise
    messages = {"messages": event.messages}
    await io.wait(run.on_chain_end({**outputs, **messages}))
    last = AddableDict(await io.call(executor, "prep_outputs", inputs, outputs, True), **messages)
    if include_run_info:
        last[RUN_KEY] = _seam.RunInfo(run_id=run.run_id)
    yield last
