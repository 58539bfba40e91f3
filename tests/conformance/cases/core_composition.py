"""Runnables inside one another: their run trees, events, schemas and drawings."""

import asyncio
import contextvars
import re
from operator import itemgetter
from typing import Iterator, List

from kit import pinned, raises


def step(function, name=None):
    from langchain_core.runnables import RunnableLambda

    return RunnableLambda(function, name=name)


def double(number):
    return number * 2


def reject_odd(number):
    if number % 2:
        raise ValueError(f"{number} is odd")
    return number


def spell(word):
    yield from word


async def aspell(word):
    for letter in word:
        yield letter


def plain(value):
    if isinstance(value, dict):
        return {key: plain(one) for key, one in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(one) for one in value]
    if isinstance(value, BaseException):
        return f"error: {value}"
    if value is None or isinstance(value, (str, int, float)):
        return value
    return [type(value).__name__, getattr(value, "content", None)]


def tree(action):
    from langchain_core.tracers.run_collector import RunCollectorCallbackHandler

    def describe(run):
        children = sorted((describe(child) for child in run.child_runs), key=str)
        outputs = "failed" if run.error else plain(run.outputs)
        return [run.name, run.run_type, sorted(run.tags), plain(run.inputs), outputs, children]

    collector = RunCollectorCallbackHandler()
    result = action({"callbacks": [collector]})
    return plain(result), sorted((describe(run) for run in collector.traced_runs), key=str)


def chat_chain(answer="hi there"):
    from langchain_core.language_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage
    from langchain_core.output_parsers import StrOutputParser
    from langchain_core.prompts import ChatPromptTemplate

    model = GenericFakeChatModel(messages=iter([AIMessage(content=answer)] * 9))
    return ChatPromptTemplate.from_messages([("human", "{q}")]) | model | StrOutputParser()


async def events_of(runnable, given, version="v2", **options):
    return [
        [event["event"], event["name"], sorted(event["tags"]), len(event["parent_ids"]), plain(event["data"])]
        async for event in runnable.astream_events(given, version=version, **options)
    ]


def case_run_tree_of_assign_and_pick():
    from langchain_core.runnables import RunnablePassthrough

    chain = RunnablePassthrough.assign(a=lambda d: d["n"] + 1, b=itemgetter("n")).pick(["a", "n"])
    return tree(lambda config: chain.invoke({"n": 1}, config)), tree(
        lambda config: list(chain.stream({"n": 1}, config))
    )


def case_run_tree_of_a_branch():
    from langchain_core.runnables import RunnableBranch

    chain = RunnableBranch((lambda word: word == "no", double), (lambda word: word == "ab", step(spell)), len)
    return [
        tree(lambda config: call(config))
        for call in (lambda config: chain.invoke("xyz", config), lambda config: list(chain.stream("ab", config)))
    ]


def case_run_tree_of_retries():
    def action(method, given):
        failures = [ValueError("once")]

        def flaky(number):
            if number == 1 and failures:
                raise failures.pop()
            return number

        retrying = step(flaky).with_retry(wait_exponential_jitter=False)
        return tree(lambda config: getattr(retrying, method)(given, config))

    return action("invoke", 1), action("batch", [1, 2])


def case_run_tree_of_each_and_of_a_returned_runnable():
    chain = step(lambda _: step(double), "choose").map().with_config(tags=["item"])
    return chain.get_name(), tree(lambda config: chain.invoke([1, 2], config))


def case_run_tree_of_a_streamed_pipe_and_a_failed_batch():
    def upper(chunks):
        for chunk in chunks:
            yield chunk.upper()

    streamed = tree(lambda config: list((step(spell) | upper | len).stream("abc", config)))
    return streamed, tree(lambda config: (step(reject_odd) | double).batch([1, 2], config, return_exceptions=True))


def case_earlier_steps_finish_when_a_generator_stops_early():
    made = []

    def count(limit):
        for number in range(limit):
            made.append(number)
            yield str(number)

    def first_only(chunks):
        yield next(chunks)

    return list((step(count) | first_only).stream(3)), made


def case_fallback_streams_only_until_the_first_chunk():
    def late(_):
        yield "a"
        raise ValueError("late")

    def early(_):
        raise ValueError("early")
        yield

    got = []
    failed = raises(lambda: got.extend(step(late).with_fallbacks([step(spell)]).stream("xy")), "late")
    return list(step(early).with_fallbacks([step(spell)]).stream("xy")), got, failed


def case_fallbacks_pass_methods_on_to_every_runnable():
    from langchain_core.runnables import Runnable

    class Greeter(Runnable):
        def __init__(self, word):
            self.word = word

        def invoke(self, input, config=None):
            return reject_odd(len(self.word)) and self.word

        def longer(self) -> Runnable:
            return Greeter(self.word + "!")

    safe = Greeter("hi").with_fallbacks([Greeter("hey")])
    return safe.word, safe.invoke(0), safe.longer().invoke(0)


def case_binding_gives_its_config_to_forwarded_methods():
    from langchain_core.runnables import Runnable

    class Probe(Runnable):
        size = 3

        def invoke(self, input, config=None):
            return input

        def tags_of(self, prefix, config=None):
            return [prefix, *config["tags"]]

    bound = Probe().with_config(tags=["a"])
    return bound.size, bound.tags_of("p"), bound.tags_of("p", {"tags": ["b"]}), raises(lambda: bound.absent, "absent")


def case_options_and_prefixed_alternatives():
    from langchain_core.runnables import (
        ConfigurableField,
        ConfigurableFieldMultiOption,
        ConfigurableFieldSingleOption,
        RunnableSerializable,
    )

    class Say(RunnableSerializable[str, str]):
        word: str = "a"
        marks: List[str] = []

        def invoke(self, input, config=None):
            return self.word + input + "".join(self.marks)

    options = Say().configurable_fields(
        word=ConfigurableFieldSingleOption(id="word", options={"x": "X", "y": "Y"}, default="x"),
        marks=ConfigurableFieldMultiOption(id="marks", options={"bang": "!", "ask": "?"}, default=["ask"]),
    )
    other = Say(word="o").configurable_fields(word=ConfigurableField(id="word"))
    either = options.configurable_alternatives(ConfigurableField(id="kind"), prefix_keys=True, other=other)
    given = [
        {},
        {"kind==default/word": "y", "kind==default/marks": ["bang", "ask"]},
        {"kind": "other", "kind==other/word": "p"},
    ]
    schema = (either | len).get_config_jsonschema(include=["tags"])
    return either.batch(["-"] * 3, [{"configurable": one} for one in given]), schema


def case_schemas_of_functions():
    from langchain_core.runnables import RunnableGenerator

    def reads(given):
        return given["a"] + given.get("b", 0)

    def lengths(words: Iterator[str]) -> Iterator[int]:
        for word in words:
            yield len(word)

    def measure(text: str) -> int:
        return len(text)

    parts = [
        step(reads),
        step(itemgetter("x", "y")),
        step(itemgetter(0)),
        RunnableGenerator(lengths),
        step(measure).map(),
    ]
    return [[part.get_input_jsonschema(), part.get_output_jsonschema()] for part in parts]


def case_schemas_follow_assign_and_pick():
    from langchain_core.prompts import PromptTemplate
    from langchain_core.runnables import RunnableParallel, RunnablePassthrough

    def size(given) -> int:
        return len(given)

    front = RunnablePassthrough.assign(b=size) | PromptTemplate.from_template("{a}{b}")
    back = (step(str) | RunnableParallel(a=size, b=size)).assign(c=size)
    mixed = RunnableParallel(a=itemgetter("q"), b=RunnablePassthrough())
    return [
        sorted(front.get_input_jsonschema()["properties"]),
        back.get_output_jsonschema(),
        back.pick(["a", "c"]).get_output_jsonschema(),
        back.pick("c").get_output_jsonschema()["type"],
        sorted(mixed.get_input_jsonschema()["properties"]),
    ]


def case_lambda_shows_the_runnables_that_it_calls():
    inner = chat_chain().first | chat_chain().last
    outer = step(lambda given: inner.invoke(given), "outer")
    return len(outer.deps), [prompt.input_variables for prompt in outer.get_prompts()], outer.get_graph().to_json()


def case_mermaid_drawing():
    from langchain_core.runnables import RunnablePassthrough

    chain = (
        step(double)
        | {"a": step(double).with_config(metadata={"k": "v"}), "b": len}
        | RunnablePassthrough.assign(c=len)
    )
    return chain.get_graph().draw_mermaid(), chain.get_graph().draw_mermaid(with_styles=False)


def case_mermaid_drawing_of_a_graph_built_by_hand():
    from langchain_core.runnables.graph import CurveStyle, Graph

    graph = Graph()
    start, one, two, end = (graph.add_node(None, name) for name in ("__start__", "sub:one", "sub:two", "end node"))
    graph.add_edge(start, one, "a b c", conditional=True)
    graph.add_edge(one, two)
    graph.add_edge(two, end, "done")
    drawn = graph.draw_mermaid(curve_style=CurveStyle.STEP, wrap_label_n_words=2, frontmatter_config={"title": "Plan"})
    return drawn, graph.to_json(), raises(lambda: graph.add_node(None, "sub:one"), "already exists")


def case_reprs():
    from langchain_core.runnables import RunnablePassthrough

    named = step(lambda x: x + 1)
    return repr(named | {"a": step(double) | itemgetter("k"), "b": RunnablePassthrough()}), repr(step(aspell))


async def case_context_variables_set_in_a_step_stay_in_it():
    user = contextvars.ContextVar("user", default="nobody")

    async def aset(_):
        user.set("ann")

    async def aread(_):
        return user.get()

    sync = (step(lambda _: user.set("ann")) | (lambda _: user.get())).invoke(0)
    return sync, await (step(aset) | aread).ainvoke(0), user.get()


@pinned("1.x")
async def case_events_of_a_chat_pipe():
    return [
        event
        for event in await events_of(chat_chain(), {"q": "why"})
        if event[4].get("chunk") not in ("", ["AIMessageChunk", ""])
    ]


async def case_events_include_tokens_of_a_model_that_is_invoked():
    inner = chat_chain()

    async def ask(question, config):
        return await inner.ainvoke({"q": question}, config)

    events = await events_of(step(ask), "why")
    return [event[:4] for event in events if event[4].get("chunk") != ["AIMessageChunk", ""]]


async def case_events_in_version_one():
    chain = (step(double) | aspell_all).with_config(run_name="job")
    return sorted(await events_of(chain, "a", "v1"), key=str)


async def aspell_all(chunks):
    async for chunk in chunks:
        for letter in chunk:
            yield letter


async def case_custom_events():
    from langchain_core.callbacks import adispatch_custom_event, dispatch_custom_event

    def tell(number):
        dispatch_custom_event("sync", {"n": number})
        return number

    async def atell(number, config):
        await adispatch_custom_event("async", number, config=config)
        return number

    chain = step(tell) | atell
    custom = [event for event in await events_of(chain, 1) if event[0] == "on_custom_event"]
    return custom, step(tell).invoke(2), raises(lambda: dispatch_custom_event("lost", 1), "parent run id")


async def case_events_end_with_the_error_of_the_call():
    seen = []
    try:
        async for event in (step(double) | str | reject_odd).astream_events(1, version="v2", exclude_names=["str"]):
            seen.append([event["event"], event["name"]])
    except TypeError:
        return [event for event in seen if not event[0].endswith("_error")]


async def case_log_patches_and_states():
    chain = step(aspell) | {"same": aspell_all}
    root_ops = [
        plain(op) async for patch in chain.astream_log("ab") for op in patch.ops if op["path"].startswith(("/f", "/s"))
    ]
    states = [log.state async for log in (step(double) | double).astream_log(1, diff=False, include_names=["double"])]
    logs = {
        key: [one["final_output"], one["streamed_output"], one["tags"], sorted(one)]
        for key, one in states[-1]["logs"].items()
    }
    return root_ops, logs, states[0]["logs"], sorted(states[-1])


@pinned("1.x")
def case_debug_output():
    from langchain_core.language_models import FakeListLLM
    from langchain_core.tools import Tool
    from langchain_core.tracers.stdout import FunctionCallbackHandler

    lines = []
    chain = step(double) | FakeListLLM(responses=["fig"]) | Tool(name="loud", func=str.upper, description="Shouts.")
    chain.invoke("é", {"callbacks": [FunctionCallbackHandler(lines.append)]})
    return [re.sub(r"\[[\d.]+m?s\]", "[time]", line) for line in lines]


async def case_async_tracer_and_listeners():
    from langchain_core.tracers.base import AsyncBaseTracer

    seen = []

    class Tracer(AsyncBaseTracer):
        async def _persist_run(self, run):
            await asyncio.sleep(0)
            seen.append(["kept", run.name, [child.outputs for child in run.child_runs]])

    async def on_end(run, config):
        seen.append(["end", run.name, run.inputs, run.outputs, config["tags"]])

    chain = step(double).with_alisteners(on_end=on_end) | double
    return await chain.ainvoke(1, {"callbacks": [Tracer()], "tags": ["t"]}), seen


def case_collect_runs_and_chain_groups():
    from langchain_core.callbacks.manager import trace_as_chain_group
    from langchain_core.tracers.context import collect_runs

    with collect_runs() as collector:
        with trace_as_chain_group("both", inputs={"n": 1}, tags=["g"]) as group:
            step(double).invoke(1, {"callbacks": group})
            group.on_chain_end({"n": step(double).invoke(2, {"callbacks": group})})
    step(double).invoke(3)
    return [
        [run.name, run.inputs, run.outputs, [[c.outputs, c.tags] for c in run.child_runs]]
        for run in collector.traced_runs
    ]


def case_history_with_keys_and_its_own_config():
    from langchain_core.chat_history import InMemoryChatMessageHistory
    from langchain_core.runnables import ConfigurableFieldSpec
    from langchain_core.runnables.history import RunnableWithMessageHistory

    store = {}
    talk = RunnableWithMessageHistory(
        step(lambda given: {"answer": f"{len(given['say'])} seen", "other": 1}),
        lambda user, room: store.setdefault(f"{user}/{room}", InMemoryChatMessageHistory()),
        input_messages_key="say",
        output_messages_key="answer",
        history_factory_config=[ConfigurableFieldSpec(id=key, annotation=str) for key in ("user", "room")],
    )
    config = {"configurable": {"user": "ann", "room": "a"}}
    answers = [
        talk.invoke({"say": "one"}, config),
        *talk.batch([{"say": "two"}], config),
        *talk.stream({"say": "three"}, config),
    ]
    return answers, {key: plain(one.messages) for key, one in store.items()}, [spec.id for spec in talk.config_specs]


def case_subclass_batches_with_one_run_for_each_input():
    from langchain_core.runnables import Runnable

    class Bulk(Runnable):
        def invoke(self, input, config=None):
            return self.batch([input], config)[0]

        def batch(self, inputs, config=None, *, return_exceptions=False):
            def work(items, run_manager, config):
                return [ValueError("zero") if item == 0 else item + len(config) + len(run_manager) for item in items]

            return self._batch_with_config(work, inputs, config, return_exceptions=return_exceptions)

    return tree(lambda config: Bulk().batch([0, 1], config, return_exceptions=True)), raises(
        lambda: Bulk().invoke(0), "zero"
    )


def case_runnable_as_a_tool():
    tool = step(lambda given: given["a"] * 2).as_tool(name="twice", description="Doubles.", arg_types={"a": int})
    return tool.name, tool.invoke({"a": 4}), sorted(tool.args)
