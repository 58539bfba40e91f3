"""`create_sql_agent` as it was before agents were Runnables. `langchain_community` has today's, and the tools."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Sequence
from typing import Any

from langchain_compat import _seam
from langchain_compat._seam import BaseCallbackManager
from langchain_compat.agents.agent_types import AgentType
from langchain_compat.agents.executor import AgentExecutor
from langchain_compat.agents.mrkl import ZeroShotAgent
from langchain_compat.agents.openai_functions_agent import OpenAIFunctionsAgent
from langchain_compat.agents.wording import texts_or_defaults
from langchain_compat.protocols import AnyModel

_FOR_THE_EXECUTOR = ("max_iterations", "max_execution_time", "early_stopping_method", "verbose")


@_seam.used_before("sql_agent_by_runnable")
def older_sql_agent(
    today: Callable[..., Any],
    /,
    llm: AnyModel,
    toolkit: Any,
    agent_type: str = AgentType.ZERO_SHOT_REACT_DESCRIPTION,
    callback_manager: BaseCallbackManager | None = None,
    prefix: str | None = None,
    suffix: str | None = None,
    format_instructions: str | None = None,
    input_variables: list[str] | None = None,
    top_k: int = 10,
    *,
    agent_executor_kwargs: dict[str, Any] | None = None,
    extra_tools: Sequence[Any] = (),
    **kwargs: Any,
) -> AgentExecutor:
    texts = importlib.import_module("langchain_community.agent_toolkits.sql.prompt")
    settings = {name: kwargs.pop(name) for name in _FOR_THE_EXECUTOR if name in kwargs} | (agent_executor_kwargs or {})
    tools = [*toolkit.get_tools(), *extra_tools]
    prefix = (texts.SQL_PREFIX if prefix is None else prefix).format(dialect=toolkit.dialect, top_k=top_k)
    agent: Any
    if agent_type == AgentType.ZERO_SHOT_REACT_DESCRIPTION:
        parts = (prefix, suffix or texts.SQL_SUFFIX, format_instructions, input_variables)
        agent = ZeroShotAgent.from_llm_and_tools(
            llm, tools, callback_manager, kwargs.pop("output_parser", None), *parts, **kwargs
        )
    elif agent_type == AgentType.OPENAI_FUNCTIONS:
        messages: list[Any] = [
            _seam.SystemMessage(content=prefix),
            ("human", "{input}"),
            _seam.AIMessage(content=suffix or texts.SQL_FUNCTIONS_SUFFIX),
            _seam.MessagesPlaceholder(variable_name="agent_scratchpad"),
        ]
        agent = OpenAIFunctionsAgent(
            llm=llm, tools=tools, prompt=_seam.ChatPromptTemplate.from_messages(messages), **kwargs
        )
    else:
        raise ValueError(f"Agent type {agent_type} not supported at the moment.")
    return AgentExecutor.from_agent_and_tools(agent, tools, callback_manager=callback_manager, **settings)


@_seam.used_before("sql_prefix_in_text_agent")
def sql_agent_without_its_prompt(today: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """These releases ignored the prefix and the suffix of a text agent, even the caller's."""
    if len(args) <= 2 and kwargs.get("agent_type") in (None, AgentType.ZERO_SHOT_REACT_DESCRIPTION):
        kwargs |= texts_or_defaults("mrkl", prefix=None, suffix=None)
    if _seam.written_before("agents_stream"):  # Hosted, the agent is langchain-classic's, which asks no table.
        kwargs.setdefault("stream_runnable", False)
    return today(*args, **kwargs)
