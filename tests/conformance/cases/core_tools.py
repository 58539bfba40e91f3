"""Tools, their schemas, and the helpers around messages."""

from typing import Annotated, List, Literal, Optional

from kit import digest, pinned, raises


def call(args):
    return {"type": "tool_call", "name": "any", "args": args, "id": "c1"}


def outcome(function):
    try:
        return function()
    except Exception as error:
        return type(error).__name__


@pinned("1.x")
def case_schemas_come_from_signatures():
    from langchain_core.tools import tool
    from langchain_core.utils.function_calling import convert_to_json_schema, convert_to_openai_tool
    from pydantic import BaseModel, Field

    class Place(BaseModel):
        title: str

    @tool(parse_docstring=True)
    def book(
        places: List[Place],
        size: Annotated[int, "How many"],
        nights: Annotated[int, Field(gt=0)] = 1,
        kind: Literal["a", "b"] = Field("a", description="Which"),
        note: Optional[str] = None,
        loose=3,
        *args: int,
        **kwargs,
    ):
        """Book rooms.

        Second paragraph.

        Args:
            nights (int): How long,
                e.g.: two.
            note: Anything else.

        Returns:
            Nothing.
        """
        return [type(places[0]).__name__, size, nights, kind, note, loose, kwargs]

    described = [convert_to_openai_tool(book, strict=True), convert_to_json_schema(book)]
    return book.description, book.args, described, book.invoke({"places": [{"title": "t"}], "size": "2", "odd": 1})


@pinned("1.x")
def case_bad_docstrings_and_decorator_arguments_are_refused():
    from langchain_core.tools import BaseTool, Tool, tool
    from pydantic import BaseModel

    def bare(a: int):
        """No section."""

    def wrong(a: int):
        """Text.

        Args:
            b: Not there.
        """

    def misannotated():
        class Query(BaseModel):
            text: str

        class Bad(BaseTool):
            args_schema: BaseModel = Query

    attempts = [
        lambda: tool(bare, parse_docstring=True),
        lambda: tool(wrong, parse_docstring=True),
        lambda: tool(5),
        lambda: Tool("n", len, "d", args_schema=int),
        misannotated,
        lambda: tool(bare, infer_schema=False).description,
    ]
    return [outcome(attempt) for attempt in attempts]


@pinned("1.x")
async def case_injected_arguments_are_hidden_from_models_and_handlers():
    from langchain_core.callbacks import BaseCallbackHandler
    from langchain_core.runnables import RunnableConfig
    from langchain_core.tools import InjectedToolArg, InjectedToolCallId, tool

    seen = []

    class Watcher(BaseCallbackHandler):
        def on_tool_start(self, serialized, input_str, inputs=None, tool_call_id=None, **kwargs):
            seen.append([input_str, inputs, tool_call_id])

        def on_tool_end(self, output, name=None, **kwargs):
            seen.append([type(output).__name__, name])

    @tool
    def pay(sum: int, key: Annotated[str, InjectedToolArg], id: Annotated[str, InjectedToolCallId], c: RunnableConfig):
        """Pay."""
        return {"sum": sum, "key": key, "id": id, "user": c["configurable"]["user"]}

    config = {"callbacks": [Watcher()], "configurable": {"user": "ann"}}
    asked = call({"sum": 1, "key": "k", "id": "forged"})
    answers = [pay.invoke(asked, config).content, (await pay.ainvoke(asked, config)).content]
    refused = raises(lambda: pay.invoke({"sum": 1, "key": "k"}), "InjectedToolCallId")
    return list(pay.args), list(pay.get_input_schema().model_fields), answers, seen, refused


@pinned("1.x")
def case_schemas_of_pydantic_1_and_json():
    from langchain_core.tools import StructuredTool, tool
    from langchain_core.utils.function_calling import convert_to_openai_function
    from pydantic import v1

    class Query(v1.BaseModel):
        """Look things up."""

        words: List[str] = v1.Field(description="What")
        limit: Optional[int] = 3

    @tool
    def nested(query: Query):
        """Nested."""
        return query.limit

    old = StructuredTool.from_function(
        lambda **given: given, name="old", args_schema=Query, handle_validation_error=True
    )
    plain = {"type": "object", "description": "Plain.", "properties": {"a": {"type": "integer"}}}
    raw = StructuredTool.from_function(lambda **given: given, name="raw", args_schema=plain)
    results = [old.invoke({"words": [1]}), old.invoke(call({})).status, nested.invoke({"query": {"words": []}})]
    described = [convert_to_openai_function(made) for made in (old, nested, raw)]
    return described, results, raw.invoke({"a": "x"}), raises(lambda: raw.invoke("x"), "String tool inputs")


@pinned("1.x")
def case_results_become_tool_messages():
    from langchain_core.messages import ToolMessage
    from langchain_core.tools import Tool

    def answer(value, **options):
        return Tool("t", lambda _: value, "d", **options).invoke(call({"a": 1})).content

    values = [
        None,
        5,
        ["a", {"type": "text", "text": "b"}],
        [{"a": "é"}],
        [],
        {1},
        ToolMessage("own", tool_call_id="x"),
    ]
    return [answer(value) for value in values], outcome(lambda: answer("x", response_format="content_and_artifact"))


@pinned("1.x")
def case_typed_dicts_and_other_providers_tools_convert():
    from langchain_core.utils.function_calling import convert_to_openai_tool
    from typing_extensions import TypedDict

    class Part(TypedDict):
        size: int

    class Order(TypedDict):
        """An order.

        Args:
            parts: What to send.
        """

        parts: List[Part]
        rush: Annotated[Optional[bool], None, "Whether to hurry"]
        count: Annotated[int, 2]

    schema = {"type": "object", "properties": {"a": {"type": "string"}}}
    given = [
        Order,
        {"name": "n", "input_schema": schema},
        {"toolSpec": {"name": "n", "description": "d", "inputSchema": {"json": schema}}},
        {"title": "n", "description": "d", **schema},
        {"type": "web_search_preview_2025"},
        schema,
    ]
    return [outcome(lambda: convert_to_openai_tool(one, strict=strict)) for one in given for strict in (None, True)]


@pinned("1.x")
def case_runnables_and_retrievers_become_tools():
    from langchain_core.documents import Document
    from langchain_core.prompts import PromptTemplate
    from langchain_core.runnables import RunnableLambda
    from langchain_core.tools import create_retriever_tool, render_text_description_and_args
    from typing_extensions import TypedDict

    class Pair(TypedDict):
        a: int
        b: int

    def add(pair: Pair):
        return pair["a"] + pair["b"]

    def shout(text: str):
        return text.upper()

    typed, text = RunnableLambda(add).as_tool(description="d"), RunnableLambda(shout).as_tool()
    loose = RunnableLambda(lambda given: given["a"]).as_tool(name="n", description="d", arg_types={"a": int})
    found = RunnableLambda(lambda query: [Document(query, metadata={"n": n}) for n in (1, 2)])
    search = create_retriever_tool(found, "s", "d", document_prompt=PromptTemplate.from_template("{n}{page_content}"))
    results = [typed.invoke({"a": 1, "b": "2"}), text.invoke("a"), loose.invoke({"a": "1"}), search.invoke("q")]
    return (
        results,
        typed.args,
        text.name,
        digest(str(search.args)),
        digest(render_text_description_and_args([text])[-44:]),
    )


@pinned("1.x")
def case_worked_examples_become_messages():
    from langchain_core.utils.function_calling import tool_example_to_messages
    from pydantic import BaseModel

    class Tree(BaseModel):
        name: str

    made = tool_example_to_messages("An oak.", [Tree(name="oak")], ai_response="Done.")
    return [[message.type, digest(message.content)] for message in made], made[1].tool_calls[0]["args"]


@pinned("1.x")
def case_unfinished_json_is_read_at_every_length():
    from langchain_core.utils.json import parse_json_markdown, parse_partial_json

    text = '{"a": [1.5e3, true, {"b\\"": "x\\u00e9\n]"}], "c": null} and more'
    prefixes = [outcome(lambda: parse_partial_json(text[:end])) for end in range(len(text) + 1)]
    odd = [
        "[}",
        "{'a': 1}",
        "hello",
        '{"a": 1,}',
        'See ```json\n{"a": "```"}\n``` ok',
        '{"action_input": "a\tb"}',
        "1 2",
    ]
    return (
        prefixes,
        [outcome(lambda: parse_json_markdown(one)) for one in odd],
        parse_partial_json('["a\nb', strict=True),
    )


@pinned("1.x")
def case_references_and_links_are_resolved():
    from langchain_core.utils.html import extract_sub_links
    from langchain_core.utils.json_schema import dereference_refs

    node = {"type": "object", "properties": {"next": {"$ref": "#/$defs/a~1b", "description": "d"}}}
    schema = {
        "items": [{"$ref": "#/$defs/a~1b"}, {"$ref": "#/codes/400"}],
        "$defs": {"a/b": node},
        "codes": {400: {"x": 1}},
    }
    links = ["b?q=1", "/up", "//example.com/docs/c#top", "a.png", "mailto:x", "https://example.com.evil/docs/"]
    page = " ".join(f'<a href="{link}">' for link in links)
    return (
        dereference_refs(schema)["items"],
        [outcome(lambda: dereference_refs({"$ref": path})) for path in ("#/none", "other.json")],
        [sorted(extract_sub_links(page, "https://example.com/docs/", prevent_outside=only)) for only in (True, False)],
    )


@pinned("1.x")
def case_trimming_at_every_budget():
    from langchain_core import messages as m

    blocks = [{"type": "text", "text": "g h"}, {"type": "text", "text": "i j"}]
    talk = [m.SystemMessage("s"), m.HumanMessage("a b\nc\nd"), m.AIMessage(blocks), m.HumanMessage("e\nf")]

    def count(message: m.BaseMessage):
        texts = [message.content] if isinstance(message.content, str) else [block["text"] for block in message.content]
        return len("".join(texts))

    choices = [{"strategy": "first"}, {"include_system": True}, {"end_on": "ai", "start_on": m.HumanMessage}]
    return [
        [
            repr(
                [
                    one.content
                    for one in m.trim_messages(talk, max_tokens=n, token_counter=count, allow_partial=True, **how)
                ]
            )
            for n in range(19)
        ]
        for how in choices
    ]


@pinned("1.x")
def case_merging_and_filtering_tool_calls():
    from langchain_core import messages as m

    calls = [{"name": "f", "args": {}, "id": id} for id in "ab"]
    uses = [{"type": "tool_use", "id": id} for id in "ab"]
    talk = [m.AIMessage(uses, tool_calls=calls), *(m.ToolMessage(id, tool_call_id=id) for id in "ab")]
    kept = [
        [one.content for one in m.filter_messages(talk, exclude_tool_calls=ids)] for ids in (["a"], ["a", "b"], True)
    ]
    runs = [m.HumanMessage(content) for content in ("", "a", "", "b", ["c"], "d")]
    return kept, [one.content for one in m.merge_message_runs(runs, chunk_separator="|")]
