"""Gives the tools of `langchain_community` the names, descriptions and schemas that the project's release had."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

from langchain_compat._seam import default_data, default_text, used_before, written_before

# These texts differ in some release. `scripts/pin_prompts.py` ships them, and `find_changes.py` their older wordings.
_TOOL_TEXTS = (
    "langchain_community.tools.bing_search.tool:BingSearchResults.description",
    "langchain_community.tools.bing_search.tool:BingSearchResults.name",
    "langchain_community.tools.ddg_search.tool:DuckDuckGoSearchResults.description",
    "langchain_community.tools.ddg_search.tool:DuckDuckGoSearchResults.name",
    "langchain_community.tools.google_serper.tool:GoogleSerperResults.name",
    "langchain_community.tools.openweathermap.tool:OpenWeatherMapQueryRun.name",
    "langchain_community.tools.pubmed.tool:PubmedQueryRun.description",
    "langchain_community.tools.pubmed.tool:PubmedQueryRun.name",
    "langchain_community.tools.requests.tool:RequestsDeleteTool.description",
    "langchain_community.tools.requests.tool:RequestsGetTool.description",
    "langchain_community.tools.searx_search.tool:SearxSearchResults.name",
    "langchain_community.tools.sql_database.tool:InfoSQLDatabaseTool.description",
    "langchain_community.tools.sql_database.tool:ListSQLDatabaseTool.description",
    "langchain_community.tools.sql_database.tool:QuerySQLCheckerTool.description",
    "langchain_community.tools.stackexchange.tool:StackExchangeTool.name",
    "langchain_community.tools.wikipedia.tool:WikipediaQueryRun.name",
)
_LOADED_NAMES = (
    "langchain_community.agent_toolkits.load_tools:_get_dalle_image_generator#1",
    "langchain_community.agent_toolkits.load_tools:_get_news_api#5",
    "langchain_community.agent_toolkits.load_tools:_get_open_meteo_api#3",
    "langchain_community.agent_toolkits.load_tools:_get_podcast_api#5",
    "langchain_community.agent_toolkits.load_tools:_get_tmdb_api#6",
    "langchain_community.agent_toolkits.load_tools:_get_twilio#1",
)
_SQL_DESCRIPTIONS = {
    "langchain_community.agent_toolkits.sql.toolkit:SQLDatabaseToolkit.get_tools#1": "sql_db_list_tables",
    "langchain_community.agent_toolkits.sql.toolkit:SQLDatabaseToolkit.get_tools#2": "sql_db_schema",
}
_QUERY_CHECKER = "langchain_community.tools.sql_database.prompt:QUERY_CHECKER"
# The change that gave each tool an `args_schema`. Without one, a function call has the single argument `__arg1`.
_SCHEMAS = {
    "ArxivQueryRun": "arxiv_schema",
    "DuckDuckGoSearchResults": "duckduckgo_schema",
    "DuckDuckGoSearchRun": "duckduckgo_schema",
    "InfoSQLDatabaseTool": "sql_info_schema",
    "ListSQLDatabaseTool": "sql_tool_schemas",
    "QuerySQLCheckerTool": "sql_tool_schemas",
    "QuerySQLDatabaseTool": "sql_tool_schemas",
    "WikipediaQueryRun": "wikipedia_schema",
}


def is_reworded(key: str) -> bool:
    return bool(default_data(key) != default_data(key, lambda package: None))


def older_arguments(tool: str) -> dict[str, str]:
    """The arguments that give today's class of this name its old texts, with no patch."""
    keys = (key for key in _TOOL_TEXTS if f":{tool}." in key and is_reworded(key))
    return {key.rpartition(".")[2]: default_text(key) for key in keys}


def had_no_schema(tool: str) -> bool:
    return tool in _SCHEMAS and written_before(_SCHEMAS[tool])


def _reword(holder: Any, field: str, key: str, **names: str) -> None:
    """Change a text only if it is still the stock one."""
    shipped, older = default_data(key, lambda package: None), default_text(key)
    if older != shipped and getattr(holder, field, None) == (shipped.format(**names) if names else shipped):
        setattr(holder, field, older.format(**names) if names else older)


def patch_tools(module: Any) -> None:
    for name, tool in vars(module).items():
        keys = [key for key in _TOOL_TEXTS if key.startswith(f"{module.__name__}:{name}.")]
        if keys or name in _SCHEMAS:
            _patch_tool(tool, name, keys)


def _patch_tool(cls: Any, name: str, keys: list[str]) -> None:
    own, stock_schema = cls.__init__, cls.model_fields["args_schema"].default

    @wraps(own)
    def __init__(self: Any, /, *args: Any, **kwargs: Any) -> None:
        own(self, *args, **kwargs)
        for key in keys:
            _reword(self, key.rpartition(".")[2], key)
        if self.args_schema is stock_schema and had_no_schema(name):
            self.args_schema = None
        if cls.__name__ == "QuerySQLCheckerTool":
            _reword(getattr(self.llm_chain, "prompt", None), "template", _QUERY_CHECKER)

    cls.__init__ = __init__


def patch_load_tools(module: Any) -> None:
    module.load_tools = _older_names(module.load_tools)


@used_before("texts_of_1x")
def _older_names(today: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    tools = today(*args, **kwargs)
    for tool in tools:
        for key in _LOADED_NAMES:
            _reword(tool, "name", key)
    return tools


def patch_sql_toolkit(toolkit: Any) -> None:
    toolkit.get_tools = _older_sql_descriptions(toolkit.get_tools)


@used_before("texts_of_1x")
def _older_sql_descriptions(today: Callable[..., Any], toolkit: Any) -> Any:
    tools = today(toolkit)
    for tool in tools:
        for key, other_tool in _SQL_DESCRIPTIONS.items():
            _reword(tool, "description", key, name=other_tool)
    return tools


def patch_sql_agent(module: Any) -> None:
    from langchain_compat.agents.sql import older_sql_agent, sql_agent_without_its_prompt

    module.create_sql_agent = older_sql_agent(sql_agent_without_its_prompt(module.create_sql_agent))


def patch_pandas_agent(module: Any) -> None:
    from langchain_compat.agents.dataframes import older_pandas_agent

    module.create_pandas_dataframe_agent = older_pandas_agent(module.create_pandas_dataframe_agent)
