"""The pandas agent as it was before agents were Runnables. `langchain_experimental` has today's, and the tool."""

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
from langchain_compat.chains.llm import LLMChain
from langchain_compat.protocols import AnyModel

_FOR_THE_EXECUTOR = "verbose return_intermediate_steps max_iterations max_execution_time early_stopping_method".split()


@_seam.used_before("sql_agent_by_runnable")
def older_pandas_agent(
    today: Callable[..., Any],
    /,
    llm: AnyModel,
    df: Any,
    agent_type: str = AgentType.ZERO_SHOT_REACT_DESCRIPTION,
    callback_manager: BaseCallbackManager | None = None,
    prefix: str | None = None,
    suffix: str | None = None,
    input_variables: list[str] | None = None,
    *,
    agent_executor_kwargs: dict[str, Any] | None = None,
    include_df_in_prompt: bool | None = True,
    number_of_head_rows: int = 5,
    extra_tools: Sequence[Any] = (),
    allow_dangerous_code: bool = False,
    **kwargs: Any,
) -> AgentExecutor:
    # The tool runs a model's Python, so it comes from today's function, which refuses unless the caller allows that.
    tools = today(llm, df, extra_tools=extra_tools, allow_dangerous_code=allow_dangerous_code).tools
    settings = {name: kwargs.pop(name) for name in _FOR_THE_EXECUTOR if name in kwargs} | (agent_executor_kwargs or {})
    frames = df if isinstance(df, list) else [df]
    heads = "\n\n".join(frame.head(number_of_head_rows).to_markdown() for frame in frames)
    facts = {"df_head": heads, "dfs_head": heads, "num_dfs": str(len(frames))}
    opening, ending = _stock_texts(agent_type, several=frames is df, with_heads=bool(include_df_in_prompt))
    opening, ending = opening if prefix is None else prefix, ending if suffix is None else suffix
    agent: Any
    if agent_type == AgentType.OPENAI_FUNCTIONS:
        opening = opening.format(**facts) if frames is df else opening
        system = _seam.SystemMessage(content=opening + (ending.format(**facts) if include_df_in_prompt else ending))
        agent = OpenAIFunctionsAgent.from_llm_and_tools(llm, tools, callback_manager, system_message=system, **kwargs)
    else:
        prompt = ZeroShotAgent.create_prompt(tools, opening, ending, input_variables=input_variables)
        filled = prompt.partial(**{name: facts[name] for name in prompt.input_variables if name in facts})
        chain = LLMChain(llm=llm, prompt=filled, callback_manager=callback_manager)
        agent = ZeroShotAgent(llm_chain=chain, allowed_tools=[tool.name for tool in tools], **kwargs)
    return AgentExecutor.from_agent_and_tools(agent, tools, callback_manager=callback_manager, **settings)


def _stock_texts(agent_type: str, *, several: bool, with_heads: bool) -> tuple[str, str]:
    texts = vars(importlib.import_module("langchain_experimental.agents.agent_toolkits.pandas.prompt"))
    prefix, frames = ("MULTI_DF_PREFIX", "MULTI_DF") if several else ("PREFIX", "DF")
    if agent_type == AgentType.ZERO_SHOT_REACT_DESCRIPTION:
        return texts[prefix], texts[f"SUFFIX_WITH_{frames}" if with_heads else "SUFFIX_NO_DF"]
    if agent_type == AgentType.OPENAI_FUNCTIONS:
        return texts[f"{prefix}_FUNCTIONS"], texts[f"FUNCTIONS_WITH_{frames}"] if with_heads else ""
    raise ValueError(f"Agent type {agent_type} not supported at the moment.")
