"""`load_tools`: tools by name. Three are ours, and the rest are integrations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from langchain_compat._seam import BaseTool, Callbacks, MissingPackageError, mode, require
from langchain_compat.hook.resolve import import_integration
from langchain_compat.protocols import AnyModel
from langchain_compat_mapping.integrations import DANGEROUS_TOOLS, REMOVED_TOOLS, REQUESTS_TOOLS

_OURS = ("sleep", "human", "llm-math")
_INTEGRATIONS = """
    arxiv awslambda bing-search dalle-image-generator dataforseo-api-search dataforseo-api-search-json ddg-search
    eleven_labs_text2speech golden-query google-books google-finance google-jobs google-lens google-scholar
    google-search google-search-results-json google-serper google-serper-results-json google-trends
    google_cloud_texttospeech graphql memorize merriam-webster metaphor-search news-api open-meteo-api
    openweathermap-api podcast-api pubmed read_file reddit_search sceneXplain searchapi searchapi-results-json
    searx-search searx-search-results-json serpapi stackexchange tmdb-api twilio wikipedia wolfram-alpha
"""


def get_all_tool_names() -> list[str]:
    """List the names that `load_tools` knows."""
    return [*_OURS, *_INTEGRATIONS.split(), *DANGEROUS_TOOLS]


def load_tools(
    tool_names: Sequence[str],
    llm: AnyModel | None = None,
    callbacks: Callbacks = None,
    allow_dangerous_tools: bool = False,
    **kwargs: Any,
) -> list[BaseTool]:
    """Build tools by name. Other keywords, such as API keys, go to the tools that take them.

    Tools that run a model's code or fetch its URLs are refused without `allow_dangerous_tools`.
    """
    if isinstance(tool_names, str):
        raise TypeError(f"tool_names must be a list of names; write [{tool_names!r}]")
    if (manager := kwargs.pop("callback_manager", None)) is not None:
        if callbacks is not None:
            raise ValueError("Cannot specify both callback_manager and callbacks arguments.")
        callbacks = manager
    names = [name for name in tool_names if name != "requests_all"]
    names += [*REQUESTS_TOOLS] * ("requests_all" in tool_names)
    for name in names:
        if name in DANGEROUS_TOOLS and not allow_dangerous_tools:
            raise ValueError(
                f"{name} is a dangerous tool: it lets a model run code or reach any address from this machine. "
                "To accept that, pass allow_dangerous_tools=True to load_tools."
            )
    tools = [_load(name, llm, allow_dangerous_tools, kwargs) for name in names]
    if callbacks is not None:
        for tool in tools:
            tool.callbacks = callbacks
    return tools


def _load(name: str, llm: AnyModel | None, dangerous: bool, options: dict[str, Any]) -> Any:
    from langchain_compat.tools import simple

    match name:
        case "llm-math":
            if llm is None:
                raise ValueError(f"Tool {name} requires an LLM to be provided")
            return simple.calculator_tool(llm)
        case "human":
            return simple.HumanInputRun(**{k: v for k, v in options.items() if k in ("prompt_func", "input_func")})
        case "sleep":
            return simple.SleepTool()
        case "python_repl":
            return require(
                "langchain_experimental.tools", f"The tool {name}", "langchain-experimental"
            ).PythonREPLTool()
        case _ if name in REMOVED_TOOLS:
            raise ValueError(f"The tool {name} runs a model's Python, and was removed from LangChain. Try llm-math.")
    # Without the real package, the hook would answer this import with the present module.
    if mode.is_usable("langchain_community"):
        community = import_integration("langchain_community.agent_toolkits.load_tools")
        return community.load_tools([name], llm=llm, allow_dangerous_tools=dangerous, **options)[0]
    if name not in get_all_tool_names():
        raise ValueError(f"Got unknown tool {name}; get_all_tool_names() lists the known ones")
    raise MissingPackageError(
        f"The tool {name} needs langchain-community; {mode.how_to_get('langchain_community')}",
        name="langchain_community",
    )
