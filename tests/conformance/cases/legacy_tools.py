"""The ways in which old programs made tools and messages."""

from typing import Type

from kit import pinned


@pinned("0.0.240")
def case_from_function_takes_its_name_second():
    from langchain.tools import StructuredTool

    made = StructuredTool.from_function(lambda a, b: a + b, "add", "Adds.")
    return made.name, made.description.endswith("Adds."), made.run({"a": 1, "b": 2})


@pinned("0.0.240")
def case_numbers_are_taken_for_text_and_defaults_are_not_forced_on_run():
    from langchain.tools import BaseTool
    from pydantic import BaseModel

    class Query(BaseModel):
        query: int
        unused: int = 1

    class Search(BaseTool):
        name = "search"
        description = "Searches."
        args_schema: Type[BaseModel] = Query

        def _run(self, query):
            return query

        async def _arun(self, query):
            raise NotImplementedError

    from langchain.tools import tool

    @tool
    def echo(text: str):
        """Echo."""
        return text

    return Search().run({"query": "5"}), echo.run({"text": 5})


@pinned("0.0.240")
def case_input_hooks_may_be_overridden_with_one_argument():
    from langchain.tools import BaseTool

    class Split(BaseTool):
        name = "split"
        description = "Splits."

        def _parse_input(self, tool_input):
            return tool_input.strip()

        def _to_args_and_kwargs(self, tool_input):
            return tuple(tool_input.split(",")), {}

        def _run(self, a, b):
            return [a, b]

        async def _arun(self, a, b):
            raise NotImplementedError

    return Split().run(" x,y ")


@pinned("0.0.240")
def case_a_chain_is_a_tools_function_and_reports_to_its_handlers():
    from langchain.callbacks.base import BaseCallbackHandler
    from langchain.callbacks.manager import CallbackManager
    from langchain.chains import TransformChain
    from langchain.tools import Tool

    seen = []

    class Watcher(BaseCallbackHandler):
        def on_tool_start(self, serialized, input_str, **kwargs):
            seen.append(input_str)

        def on_chain_start(self, serialized, inputs, parent_run_id=None, **kwargs):
            seen.append(parent_run_id is not None)

    chain = TransformChain(input_variables=["a"], output_variables=["b"], transform=lambda given: {"b": given["a"] * 2})
    results = [Tool("t", func, "d").run("x", callbacks=[Watcher()]) for func in (chain.__call__, chain.run)]
    return results, Tool("t", chain.run, "d", callback_manager=CallbackManager([Watcher()]))("y"), seen


@pinned("0.0.240")
def case_messages_have_an_example_flag_and_subclasses_a_type_property():
    from langchain.schema import AgentAction, AgentFinish, BaseMessage, HumanMessage
    from langchain.schema.messages import _message_to_dict

    class Note(BaseMessage):
        @property
        def type(self):
            return "note"

    flags = [HumanMessage(content="a", **given).example for given in ({}, {"example": True})]
    decisions = AgentAction("t", ["a"], "").tool_input, AgentFinish({"output": 1}, "log")[0]
    return flags, _message_to_dict(Note(content="n"))["type"], decisions
