"""`AgentExecutor`: ask the agent, run the tools that it names, and repeat.

Programs override its private methods, so each keeps its old name and arguments, and the loop goes through them all.
"""

from __future__ import annotations

import os
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator, Sequence
from contextlib import aclosing
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

from pydantic import InstanceOf, model_validator
from typing_extensions import Self

from langchain_compat import _seam
from langchain_compat._seam import (
    ASYNC,
    IO,
    SYNC,
    AgentAction,
    AgentFinish,
    AgentStep,
    AsyncCallbackManagerForChainRun,
    BaseTool,
    CallbackManagerForChainRun,
    Callbacks,
    OutputParserException,
    Runnable,
    RunnableConfig,
    default_text,
    ensure_config,
    iterate_sync,
    overrides,
    run_sync,
    strictly_before,
    var_child_runnable_config,
    without_link,
    written_before,
    written_since,
)
from langchain_compat.agents.base import AgentPlanner, TakenSteps, final_answer
from langchain_compat.agents.loop import AgentLoop, with_run_config
from langchain_compat.agents.runnable import RunnablePlanner, agent_of_runnable
from langchain_compat.chains.base import ChainRun, FlowChain, Values

if TYPE_CHECKING:
    from langchain_compat.agents.agent_iterator import AgentExecutorIterator

NextStepOutput: TypeAlias = list[AgentFinish | AgentAction | AgentStep]
_Tools: TypeAlias = dict[str, BaseTool]
_Colors: TypeAlias = dict[str, str]


class AgentExecutor(FlowChain):
    """Runs an agent with its tools until it gives an answer, or reaches a limit.

    Args:
        agent: A single-action or multi-action agent, or a Runnable such as the `create_*_agent` functions return.
        tools: What the agent may use.
        return_intermediate_steps: Also return each action with its result, as `intermediate_steps`.
        max_iterations: The most turns, or None for no limit.
        max_execution_time: Seconds. A sync run checks between steps; an async one also cancels the step in progress.
        early_stopping_method: At a limit, "force" gives a fixed answer, and "generate" asks the model for one.
        handle_parsing_errors: What to tell the model when its reply cannot be parsed: a text, or a function of the
            error. False raises, and True lets the parser say.
        trim_intermediate_steps: How many of the latest steps the agent sees, or a function that chooses them.

    Example:
        >>> agent = ZeroShotAgent.from_llm_and_tools(agent_llm, tools)
        >>> AgentExecutor(agent=agent, tools=tools, max_iterations=5).invoke({"input": "What is a fig like?"})["output"]
        'Sweet.'
    """

    agent: Any
    tools: Sequence[InstanceOf[BaseTool]]
    return_intermediate_steps: bool = False
    max_iterations: int | None = 15
    max_execution_time: float | None = None
    early_stopping_method: str = "force"
    handle_parsing_errors: bool | str | Callable[[OutputParserException], str] = False
    trim_intermediate_steps: int | Callable[[TakenSteps], TakenSteps] = -1

    @model_validator(mode="before")
    @classmethod
    def validate_runnable_agent(cls, values: object) -> Any:
        if not isinstance(values, dict) or not isinstance(values.get("agent"), Runnable):
            return values
        values = dict(values)
        values["agent"] = agent_of_runnable(values["agent"], values.pop("stream_runnable", True))
        return values

    @model_validator(mode="after")
    def validate_tools(self) -> Self:
        if not hasattr(self.agent, "plan"):
            raise ValueError(f"agent must be an agent or a Runnable, but got {type(self.agent).__name__}")
        allowed, given = self.agent.get_allowed_tools(), [tool.name for tool in self.tools]
        if allowed is not None and set(allowed) != set(given):
            raise ValueError(f"Allowed tools ({allowed}) different than provided tools ({given})")
        return self

    @classmethod
    def from_agent_and_tools(
        cls, agent: Any, tools: Sequence[BaseTool], callbacks: Callbacks = None, **kwargs: Any
    ) -> Self:
        return cls(agent=agent, tools=tools, callbacks=callbacks, **kwargs)

    @property
    def _action_agent(self) -> Any:
        return self.agent

    @property
    def input_keys(self) -> list[str]:
        keys: list[str] = self.agent.input_keys
        return keys

    @property
    def output_keys(self) -> list[str]:
        return [*self.agent.return_values, *["intermediate_steps"] * self.return_intermediate_steps]

    def lookup_tool(self, name: str) -> BaseTool:
        return {tool.name: tool for tool in self.tools}[name]

    def save(self, file_path: str | os.PathLike[str]) -> None:
        raise ValueError(
            "Saving not supported for agent executors. If you are trying to save the agent, please use the "
            "`.save_agent(...)`"
        )

    def save_agent(self, file_path: str | os.PathLike[str]) -> None:
        self.agent.save(file_path)

    # Ways in

    async def _execute(self, io: IO, input: object, config: RunnableConfig, *args: Any, **kwargs: Any) -> Values:
        outputs: Values = await with_run_config(config, super()._execute(io, input, config, *args, **kwargs))
        return outputs

    async def _flow(self, io: IO, inputs: Values, run: ChainRun) -> Values:
        loop = AgentLoop(self, inputs)
        *_, finish = [event async for event in loop._events(io, run)]
        outputs: Values = await io.call(self, "_return", finish, loop.intermediate_steps, run_manager=run)
        return outputs

    def iter(
        self, inputs: object, callbacks: Callbacks = None, *, include_run_info: bool = False, async_: bool = False
    ) -> AgentExecutorIterator:
        """Return the run as an iterator, which takes one turn each time that it is read."""
        from langchain_compat.agents.agent_iterator import AgentExecutorIterator

        return AgentExecutorIterator(self, inputs, callbacks, tags=self.tags, include_run_info=include_run_info)

    def stream(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Iterator[Values]:
        """Yield each action before its tool runs, each step after, and then the outputs."""
        return iterate_sync(self._report(SYNC, input, config, **kwargs))

    def astream(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> AsyncIterator[Values]:
        return self._report(ASYNC, input, config, **kwargs)

    async def _report(
        self, io: IO, input: object, config: RunnableConfig | None, include_run_info: bool = False, **_: Any
    ) -> AsyncGenerator[Values, None]:
        from langchain_compat.agents.agent_iterator import report_loop

        loop = AgentLoop(self, await io.call(self, "prep_inputs", input))
        async with aclosing(report_loop(io, loop, ensure_config(config), True, include_run_info)) as chunks:
            async for chunk in chunks:
                yield chunk

    # One turn

    def _should_continue(self, iterations: int, time_elapsed: float) -> bool:
        if self.max_iterations is not None and iterations >= self.max_iterations:
            return False
        return self.max_execution_time is None or time_elapsed < self.max_execution_time

    def _take_next_step(
        self,
        name_to_tool_map: _Tools,
        color_mapping: _Colors,
        inputs: Values,
        intermediate_steps: TakenSteps,
        run_manager: CallbackManagerForChainRun | None = None,
    ) -> AgentFinish | TakenSteps:
        events = self._iter_next_step(name_to_tool_map, color_mapping, inputs, intermediate_steps, run_manager)
        return self._consume_next_step(list(events))

    async def _atake_next_step(
        self,
        name_to_tool_map: _Tools,
        color_mapping: _Colors,
        inputs: Values,
        intermediate_steps: TakenSteps,
        run_manager: AsyncCallbackManagerForChainRun | None = None,
    ) -> AgentFinish | TakenSteps:
        events = self._aiter_next_step(name_to_tool_map, color_mapping, inputs, intermediate_steps, run_manager)
        return self._consume_next_step([event async for event in events])

    def _consume_next_step(self, values: NextStepOutput) -> AgentFinish | TakenSteps:
        if values and isinstance(values[-1], AgentFinish):
            return values[-1]
        return [(event.action, event.observation) for event in values if isinstance(event, AgentStep)]

    def _iter_next_step(
        self,
        name_to_tool_map: _Tools,
        color_mapping: _Colors,
        inputs: Values,
        intermediate_steps: TakenSteps,
        run_manager: CallbackManagerForChainRun | None = None,
    ) -> Iterator[AgentFinish | AgentAction | AgentStep]:
        return iterate_sync(self._turn(SYNC, name_to_tool_map, color_mapping, inputs, intermediate_steps, run_manager))

    def _aiter_next_step(
        self,
        name_to_tool_map: _Tools,
        color_mapping: _Colors,
        inputs: Values,
        intermediate_steps: TakenSteps,
        run_manager: AsyncCallbackManagerForChainRun | None = None,
    ) -> AsyncIterator[AgentFinish | AgentAction | AgentStep]:
        return self._turn(ASYNC, name_to_tool_map, color_mapping, inputs, intermediate_steps, run_manager)

    async def _turn(
        self, io: IO, tools: _Tools, colors: _Colors, inputs: Values, steps: TakenSteps, run: ChainRun | None
    ) -> AsyncGenerator[AgentFinish | AgentAction | AgentStep, None]:
        """Yield the agent's answer, or else its actions and then their steps."""
        actions = await self._next_actions(io, inputs, steps, run)
        if not isinstance(actions, list):
            yield actions
            return
        for action in actions:
            yield action
        perform = self._performer(io)
        if io.is_async and len(actions) > 1:
            limit = ensure_config().get("max_concurrency")
            for step in await io.map(lambda one: perform(tools, colors, one, run), actions, limit):
                yield step
        else:
            for action in actions:
                yield await io.wait(perform(tools, colors, action, run))

    def _performer(self, io: IO) -> Callable[..., Any]:
        if type(self) is not AgentExecutor and strictly_before("action_by_own_method"):
            own = AgentExecutor._aperform_agent_action if io.is_async else AgentExecutor._perform_agent_action
            return partial(own, self)
        return io.method(self, "_perform_agent_action")

    async def _next_actions(
        self, io: IO, inputs: Values, steps: TakenSteps, run: ChainRun | None
    ) -> list[AgentAction] | AgentFinish | AgentStep:
        """Ask the agent. A reply that cannot be parsed gives the finished step that says so."""
        shown = self._prepare_intermediate_steps(steps)
        try:
            decision = await io.call(self.agent, "plan", shown, callbacks=run and run.get_child(), **inputs)
        except OutputParserException as error:
            return await self._explain_mistake(io, error, run)
        if isinstance(decision, AgentAction):
            return [decision]
        return decision if isinstance(decision, AgentFinish) else _as_actions(decision)

    def _prepare_intermediate_steps(self, intermediate_steps: TakenSteps) -> TakenSteps:
        trim = self.trim_intermediate_steps
        if callable(trim):
            return trim(intermediate_steps)
        return intermediate_steps[-trim:] if trim > 0 else intermediate_steps

    async def _explain_mistake(self, io: IO, error: OutputParserException, run: ChainRun | None) -> AgentStep:
        from langchain_compat.agents.tools import ExceptionTool

        handling, log = self.handle_parsing_errors, without_link(str(error))
        if handling is False:
            # Programs written for 0.0.240 cut the model's reply out of the parser's own message.
            explains = isinstance(self.agent, RunnablePlanner) or written_since("parse_error_explained")
            if not explains or written_before("parse_error_explained"):
                raise error
            raise OutputParserException(
                "An output parsing error occurred. In order to pass this error back to the agent and have it try "
                f"again, pass `handle_parsing_errors=True` to the AgentExecutor. This is the error: {log}",
                observation=error.observation,
                llm_output=error.llm_output,
            ) from error
        if handling is not True:
            advice = handling(error) if callable(handling) else handling
        elif error.send_to_llm:
            advice, log = str(error.observation), str(error.llm_output)
        else:
            advice = default_text("langchain.agents.agent:AgentExecutor._iter_next_step#2")
        action = AgentAction("_Exception", advice, log)
        if run and not io.is_async:  # No release told async handlers of this action.
            run.on_agent_action(action, color="green")
        return AgentStep(action=action, observation=await self._use_tool(io, ExceptionTool(), advice, None, run))

    # One tool

    def _perform_agent_action(
        self,
        name_to_tool_map: _Tools,
        color_mapping: _Colors,
        agent_action: AgentAction,
        run_manager: CallbackManagerForChainRun | None = None,
    ) -> AgentStep:
        observation = run_sync(self._act(SYNC, name_to_tool_map, color_mapping, agent_action, run_manager))
        return AgentStep(action=agent_action, observation=observation)

    async def _aperform_agent_action(
        self,
        name_to_tool_map: _Tools,
        color_mapping: _Colors,
        agent_action: AgentAction,
        run_manager: AsyncCallbackManagerForChainRun | None = None,
    ) -> AgentStep:
        observation = await self._act(ASYNC, name_to_tool_map, color_mapping, agent_action, run_manager)
        return AgentStep(action=agent_action, observation=observation)

    async def _act(self, io: IO, tools: _Tools, colors: _Colors, action: AgentAction, run: ChainRun | None) -> Any:
        if run:
            await io.wait(run.on_agent_action(action, color="green"))
        if (tool := tools.get(action.tool)) is not None:
            return await self._use_tool(io, tool, action.tool_input, colors.get(action.tool), run)
        from langchain_compat.agents.tools import InvalidTool

        mistake = {"requested_tool_name": action.tool, "available_tool_names": list(tools)}
        return await self._use_tool(io, InvalidTool(), mistake, None, run)

    def _use_tool(
        self, io: IO, tool: BaseTool, tool_input: str | Values, color: str | None, run: ChainRun | None
    ) -> Any:
        options, callbacks = self.agent.tool_run_logging_kwargs(), run and run.get_child()
        if tool.return_direct:
            options = {**options, "llm_prefix": ""}
        # The real core hands a tool only the config that it is given. Ours needs none when there is nothing to inherit.
        if _seam.HOSTED or var_child_runnable_config.get() is not None:
            options = {**options, "config": ensure_config({"callbacks": callbacks})}
        return io.call(tool, "run", tool_input, verbose=self.verbose, color=color, callbacks=callbacks, **options)

    # The end

    def _get_tool_return(self, next_step_output: tuple[AgentAction, Any]) -> AgentFinish | None:
        """Return a tool's answer as the agent's own, if the tool is `return_direct`."""
        action, observation = next_step_output
        for tool in self.tools:
            if tool.return_direct and tool.name == action.tool:
                return AgentFinish({next(iter(self.agent.return_values), "output"): observation}, "")
        return None

    async def _stopped_response(self, io: IO, steps: TakenSteps, inputs: Values, run: ChainRun) -> Any:
        agent, method = self.agent, self.early_stopping_method
        if method != "generate":
            return agent.return_stopped_response(method, steps, **inputs)
        try:
            if isinstance(agent, RunnablePlanner) and not overrides(agent, AgentPlanner, "return_stopped_response"):
                return await agent._final_pass(io, self._prepare_intermediate_steps(steps), run.get_child(), inputs)
            return await io.blocking(agent.return_stopped_response, method, steps, **inputs)
        except OutputParserException as error:
            if self.handle_parsing_errors is False:
                raise
            # No turn is left for a correction, so the reply stands as it is.
            return final_answer(error.llm_output or AgentPlanner._forced_answer, error.llm_output or "")

    def _return(
        self, output: AgentFinish, intermediate_steps: TakenSteps, run_manager: CallbackManagerForChainRun | None = None
    ) -> Values:
        return run_sync(self._finish(SYNC, output, intermediate_steps, run_manager))

    async def _areturn(
        self,
        output: AgentFinish,
        intermediate_steps: TakenSteps,
        run_manager: AsyncCallbackManagerForChainRun | None = None,
    ) -> Values:
        return await self._finish(ASYNC, output, intermediate_steps, run_manager)

    async def _finish(self, io: IO, finish: AgentFinish, steps: TakenSteps, run: ChainRun | None) -> Values:
        if run:
            await io.wait(run.on_agent_finish(finish, color="green", verbose=self.verbose))
        if self.return_intermediate_steps:
            return {**finish.return_values, "intermediate_steps": steps}
        return finish.return_values


def _as_actions(decision: object) -> list[AgentAction]:
    actions: list[Any] = list(decision) if isinstance(decision, (list, tuple, Iterator)) else [decision]
    for action in actions:
        if not hasattr(action, "tool_input"):
            raise ValueError(
                "An agent must give an AgentAction, a list of them or an AgentFinish, "
                f"but gave {type(action).__name__}. A Runnable agent must end in an agent output parser."
            )
    return actions
