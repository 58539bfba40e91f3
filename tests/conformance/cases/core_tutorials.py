"""Whole small programs of the kind that tutorials and public repositories hold."""

import copy
import pickle
import re
from operator import itemgetter
from typing import List
from unittest import mock

from kit import pinned, raises


def chat(*responses, **fields):
    from langchain_core.language_models import FakeListChatModel

    return FakeListChatModel(responses=list(responses), **fields)


def scripted(*messages):
    from langchain_core.language_models import GenericFakeChatModel

    return GenericFakeChatModel(messages=iter(messages))


def prompt(template):
    from langchain_core.prompts import ChatPromptTemplate

    return ChatPromptTemplate.from_template(template)


def as_text():
    from langchain_core.output_parsers import StrOutputParser

    return StrOutputParser()


def library():
    from langchain_core.embeddings import Embeddings
    from langchain_core.vectorstores import InMemoryVectorStore

    class Letters(Embeddings):
        def embed_query(self, text):
            return [text.count(letter) + 0.1 for letter in "cdf"]

        def embed_documents(self, texts):
            return [self.embed_query(text) for text in texts]

    texts = ["cats purr", "dogs bark", "fish swim"]
    return InMemoryVectorStore.from_texts(texts, Letters(), metadatas=[{"page": n} for n in range(3)])


def case_retrieval_streams_its_sources_before_its_answer():
    from langchain_core.runnables import RunnablePassthrough

    retriever = library().as_retriever(search_kwargs={"k": 1})
    chain = (
        RunnablePassthrough.assign(context=itemgetter("question") | retriever | (lambda found: found[0].page_content))
        .assign(answer=prompt("{context}: {question}") | chat("yes") | as_text())
        .pick(["context", "answer"])
    )
    chunks = [chunk for chunk in chain.stream({"question": "dogs?"}) if any(chunk.values())]
    return [chunks, chain.batch([{"question": "cats?"}, {"question": "fish?"}])]


def case_search_settings_change_for_one_call():
    from langchain_core.runnables import ConfigurableField

    retriever = library().as_retriever().configurable_fields(search_kwargs=ConfigurableField(id="search"))
    settings = [{"k": 1}, {"k": 2, "filter": lambda document: document.metadata["page"] > 1}]
    found = retriever.batch(["cats", "cats"], [{"configurable": {"search": one}} for one in settings])
    return [[document.page_content for document in documents] for documents in found]


def case_a_loop_of_tool_calls():
    from langchain_core.messages import AIMessage, HumanMessage
    from langchain_core.runnables import RunnableConfig
    from langchain_core.tools import ToolException, tool

    @tool(response_format="content_and_artifact")
    def divide(a: int, b: int, config: RunnableConfig):
        """Divide a by b."""
        if not b:
            raise ToolException("b is zero")
        return {"for": config["configurable"]["user"], "result": a / b}, [a, b]

    divide.handle_tool_error = True
    calls = [{"name": "divide", "args": {"a": "6", "b": b}, "id": f"call-{b}"} for b in (3, 0)]
    model, messages = scripted(AIMessage("", tool_calls=calls), "It is 2."), [HumanMessage("6 / 3?")]
    while (answer := model.invoke(messages)).tool_calls:
        messages += [answer, *divide.batch(answer.tool_calls, {"configurable": {"user": "ada"}})]
    return [[one.content, one.artifact, one.status, one.tool_call_id] for one in messages[2:]] + [answer.content]


async def case_a_chatbot_trims_its_history():
    from langchain_core.chat_history import InMemoryChatMessageHistory
    from langchain_core.messages import trim_messages
    from langchain_core.runnables.history import RunnableWithMessageHistory

    history, sent = InMemoryChatMessageHistory(), []

    def note(messages):
        sent.append([message.content for message in messages])
        return messages

    trimmer = trim_messages(max_tokens=3, token_counter=len, start_on="human")
    bot = RunnableWithMessageHistory(trimmer | note | chat("a1", "a2", "a3"), lambda session_id: history)
    config = {"configurable": {"session_id": "1"}}
    bot.invoke("q1", config)
    list(bot.stream("q2", config))
    [event async for event in bot.astream_events("q3", config, version="v2")]
    return [sent, [message.content for message in history.messages]]


def case_a_function_routes_to_a_chain_that_streams():
    from langchain_core.runnables import RunnableLambda

    experts = {"math": prompt("Sum: {question}") | chat("42"), "other": prompt("{question}") | chat("no")}
    classify = prompt("Topic of {question}?") | chat("math", "art") | as_text()
    route = RunnableLambda(lambda known: experts.get(known["topic"], experts["other"]))
    chain = {"topic": classify, "question": itemgetter("question")} | route | as_text()
    return [[token for token in chain.stream({"question": "?"}) if token] for _ in range(2)]


def case_a_bad_answer_is_asked_for_again_with_its_error():
    from langchain_core.output_parsers import PydanticOutputParser
    from pydantic import BaseModel

    class People(BaseModel):
        names: List[str]

    first = prompt("{text}") | chat('{"names": 3}', '```json\n{"names": ["Ada"]}\n```')
    first |= PydanticOutputParser(pydantic_object=People)
    again = (lambda given: {"text": print(type(given["error"]).__name__, given["error"].llm_output)}) | first
    return first.with_fallbacks([again], exception_key="error").invoke({"text": "Ada"}).names


async def case_a_filter_moves_the_input_to_the_first_event_that_passes():
    from langchain_core.output_parsers import JsonOutputParser

    chain = scripted('{"a": [1, 2]}') | JsonOutputParser().with_config(run_name="mine")
    return [
        [one["event"], one["data"]] async for one in chain.astream_events("x", version="v2", include_names=["mine"])
    ]


async def case_a_tool_reports_progress_and_streams_its_model():
    from langchain_core.callbacks import dispatch_custom_event
    from langchain_core.tools import tool

    @tool
    def summarize(text: str):
        """Summarize a text."""
        dispatch_custom_event("progress", {"done": 0.5})
        return (chat("ok").with_config(tags=["inner"]) | as_text()).invoke(text)

    seen = []
    async for event in summarize.astream_events({"text": "long"}, version="v2", exclude_types=["chain", "parser"]):
        if getattr(event["data"].get("chunk"), "content", None) != "":
            seen.append([event["event"], event["name"], "inner" in event["tags"]])
    return seen


@pinned("1.x")
def case_events_have_no_sync_form_before_v3():
    return raises(lambda: list(chat("a").stream_events("x")), "astream_events")


def case_a_tracer_writes_a_log():
    from langchain_core.tracers.stdout import FunctionCallbackHandler

    lines = []
    chain = (lambda number: str(number)) | library().as_retriever() | len
    chain.invoke(1, {"callbacks": [FunctionCallbackHandler(lines.append)], "run_name": "count"})
    return re.sub(r"\[[\d.]+m?s\]", "", "".join(lines))


def case_ids_name_the_modules_of_langchain_core():
    from langchain_core.load import dumpd
    from langchain_core.runnables import RunnableLambda

    drawn = (RunnableLambda(str) | chat("a")).get_graph().to_json()["nodes"]
    ids = [node["data"]["id"] for node in drawn if node["type"] == "runnable"]
    return [ids, dumpd(library().as_retriever())["id"], type(chat("a")).lc_id()]


def case_chains_are_copied_pickled_and_mocked():
    chain = prompt("{a}") | chat("real") | as_text()
    answers = [made.invoke({"a": 1}) for made in (copy.deepcopy(chain), pickle.loads(pickle.dumps(chain)))]
    with mock.patch.object(type(chain.steps[1]), "_call", return_value="mocked") as call:
        answers.append(chain.invoke({"a": 2}))
    return [answers, call.call_args.args[0][0].content, sorted(call.call_args.kwargs)]


def case_examples_are_chosen_by_meaning():
    from langchain_core.example_selectors import MaxMarginalRelevanceExampleSelector
    from langchain_core.prompts import ChatPromptTemplate, FewShotChatMessagePromptTemplate

    store = library()
    examples = [{"q": animal, "a": animal[0], "note": "-"} for animal in ("cat", "dog", "fish")]
    selector = MaxMarginalRelevanceExampleSelector.from_examples(
        examples, store.embeddings, type(store), 1, ["q"], 3, ["q", "a"]
    )
    turn = ChatPromptTemplate([("human", "{q}"), ("ai", "{a}")])
    shots = FewShotChatMessagePromptTemplate(example_selector=selector, example_prompt=turn, input_variables=["q"])
    return [ChatPromptTemplate([shots, ("human", "{q}")]).format(q="dodo"), selector.select_examples({"q": "cc"})]


def case_mustache_is_read_piece_by_piece():
    from langchain_core.utils import mustache

    tags = ["a}} b", "#a }}\nb", "{a}}}c", "=<% %>=}}x", "! c}}", "&a}}"]
    return [
        [mustache.parse_tag(tag, "{{", "}}") for tag in tags],
        raises(lambda: mustache.parse_tag("a", "{{", "}}"), "unclosed tag"),
        [mustache.grab_literal(text, "{{") for text in ("a{{b", "a")],
        [mustache.l_sa_check("", text, False) for text in ("a\n ", "\na", " ")],
        [mustache.r_sa_check(" \nx", kind, True) for kind in ("section", "variable")],
    ]


def case_helpers_that_integrations_import():
    from pathlib import Path

    from langchain_core._api import as_import_path, get_relative_path
    from langchain_core._api.internal import is_caller_internal
    from langchain_core.env import get_runtime_environment
    from langchain_core.language_models import is_openai_data_block
    from langchain_core.output_parsers.format_instructions import JSON_FORMAT_INSTRUCTIONS

    source = Path("app", "tools.py").resolve()
    source.parent.mkdir()
    source.touch()
    blocks = [
        {"type": "image_url", "image_url": {"url": "u"}},
        {"type": "file", "file": {"file_id": "f"}},
        {"type": "file"},
    ]
    return [
        as_import_path(source, suffix="run", relative_to=source.parents[1]),
        get_relative_path(str(source), relative_to=source.parent),
        is_caller_internal(1),
        sorted(get_runtime_environment()),
        [[is_openai_data_block(block, kind) for kind in (None, "image")] for block in blocks],
        "{schema}" in JSON_FORMAT_INSTRUCTIONS,
    ]
