"""Models and handlers of a user's own, as the how-to guides write them."""

import asyncio
import json
import logging
import uuid
from typing import Optional

from kit import pinned, raises


def recorder(*events, base=None):
    """Make a handler that keeps `(event, arguments, keywords)` in `heard`."""
    from langchain_core.callbacks import BaseCallbackHandler

    def method(event):
        return lambda self, *args, **kwargs: self.heard.append((event, args, kwargs))

    handler = type("Recorder", (base or BaseCallbackHandler,), {event: method(event) for event in events})()
    handler.heard = []
    return handler


def names(handler):
    return [event for event, _, _ in handler.heard]


def tokens_of(handler):
    return [details["token"] for _, _, details in handler.heard if details.get("token")]


def parrot(**fields):
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage, AIMessageChunk
    from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
    from pydantic import Field

    class ChatParrot(BaseChatModel):
        model_name: str = Field(default="bird-1", alias="model")
        temperature: Optional[float] = None
        seen: list = Field(default_factory=list)

        @property
        def _llm_type(self):
            return "parrot"

        @property
        def _identifying_params(self):
            return {"model_name": self.model_name}

        def _generate(self, messages, stop=None, run_manager=None, **kwargs):
            self.seen.append([[one.content for one in messages], stop, kwargs])
            if messages[-1].content == "fail":
                raise ValueError("squawk")
            usage = {"input_tokens": len(messages), "output_tokens": 3, "total_tokens": len(messages) + 3}
            said = AIMessage(
                str(messages[-1].content)[:3], usage_metadata=usage, response_metadata={"model_name": self.model_name}
            )
            return ChatResult(
                generations=[ChatGeneration(message=said, generation_info={"why": "done"})], llm_output={"calls": 1}
            )

        def _stream(self, messages, stop=None, run_manager=None, **kwargs):
            for letter in messages[-1].content[:3]:
                if letter == "!":
                    raise ValueError("squawk")
                usage = {"input_tokens": 0, "output_tokens": 1, "total_tokens": 1}
                chunk = ChatGenerationChunk(message=AIMessageChunk(letter, usage_metadata=usage))
                if run_manager:
                    run_manager.on_llm_new_token(letter, chunk=chunk)
                yield chunk
            yield ChatGenerationChunk(message=AIMessageChunk("", response_metadata={"model_name": self.model_name}))

    return ChatParrot(**fields)


def echo(**fields):
    from langchain_core.language_models.llms import LLM
    from langchain_core.outputs import GenerationChunk

    class EchoLLM(LLM):
        n: int = 3
        calls: int = 0

        @property
        def _llm_type(self):
            return "echo"

        @property
        def _identifying_params(self):
            return {"n": self.n}

        def _call(self, prompt, stop=None, run_manager=None, **kwargs):
            self.calls += 1
            if prompt == "fail":
                raise ValueError("no echo")
            return prompt[: kwargs.get("n", self.n)]

        def _stream(self, prompt, stop=None, run_manager=None, **kwargs):
            for letter in prompt[: self.n]:
                if letter == "!":
                    raise ValueError("no echo")
                chunk = GenerationChunk(text=letter)
                if run_manager:
                    run_manager.on_llm_new_token(letter, chunk=chunk)
                yield chunk

    return EchoLLM(**fields)


def texts(result):
    return [[one.text for one in candidates] for candidates in result.generations]


def case_chat_model_answers_carry_usage_and_metadata():
    model = parrot(model="bird-2")
    answer = model.invoke([("system", "be brief"), "hello"], stop=["x"], tone="dry")
    chunks = list(model.stream("hello"))
    whole = sum(chunks[1:], chunks[0])
    return [
        answer.content,
        answer.usage_metadata,
        answer.response_metadata,
        model.seen,
        whole.content,
        whole.usage_metadata,
        whole.response_metadata,
        len({one.id for one in chunks}),
    ]


def case_chat_generate_reports_each_conversation():
    from langchain_core.messages import HumanMessage

    handler, given = recorder("on_chat_model_start", "on_llm_end"), uuid.uuid4()
    result = parrot().generate([[HumanMessage("one")], [HumanMessage("two")]], callbacks=[handler], run_id=given)
    ends = [[texts(args[0]), args[0].llm_output] for event, args, _ in handler.heard if event == "on_llm_end"]
    return [texts(result), result.llm_output, [run.run_id == given for run in result.run], names(handler), ends]


def case_start_events_describe_the_model():
    described = []
    for model in (parrot(temperature=0.5, tags=["own"], metadata={"own": 1}), echo(name="short")):
        handler = recorder("on_llm_start")
        model.invoke("hello", {"callbacks": [handler], "tags": ["call"], "metadata": {"call": 2}}, stop=["x"])
        [(_, (serialized, prompts), details)] = handler.heard
        metadata = {
            key: value for key, value in details.pop("metadata").items() if key not in ("lc_versions", "ls_integration")
        }
        del details["run_id"]
        described.append(
            [serialized["name"], serialized["id"][-1], prompts, metadata, {**details, "tags": sorted(details["tags"])}]
        )
    return described


def case_streamed_start_events_list_their_options():
    options = []
    for model in (parrot(), echo()):
        handler = recorder("on_llm_start")
        list(model.stream("hello", {"callbacks": [handler]}, stop=["x"], k=1))
        options.append([handler.heard[0][2][key] for key in ("options", "invocation_params", "batch_size")])
    return options


def case_each_token_is_reported_once():
    tokens = []
    for model in (parrot(), echo()):
        handler = recorder("on_llm_new_token", "on_llm_end")
        list(model.stream("hello", {"callbacks": [handler]}))
        tokens.append(tokens_of(handler) + texts(handler.heard[-1][1][0]))
    return tokens


def case_errors_reach_handlers_with_what_had_arrived():
    seen = []
    for model in (parrot(), echo()):
        handler = recorder("on_llm_error", "on_llm_end")
        config = {"callbacks": [handler]}
        seen.append(raises(lambda: model.invoke("fail", config)))
        seen.append(raises(lambda: list(model.stream("ab!", config))))
        seen.append([[event, texts(details["response"])] for event, _, details in handler.heard])
    return seen


def case_http_errors_reach_handlers_with_their_response():
    from types import SimpleNamespace

    error = RuntimeError("busy")
    error.response = SimpleNamespace(status_code=429, headers={"retry-after": "1"}, json=lambda: {"why": "busy"})

    class Busy(type(parrot())):
        def _generate(self, *args, **kwargs):
            raise error

    handler = recorder("on_llm_error")
    raises(lambda: Busy(callbacks=[handler]).invoke("hi"))
    return handler.heard[0][2]["response"].generations[0][0].message.response_metadata


@pinned("1.x")
def case_a_stream_can_be_required_to_finish():
    try:
        list(parrot(require_finish_signal=True).stream("hello"))
    except Exception as error:
        return [type(error).__name__, error.raw_message.content, error.is_retryable]


@pinned("1.x")
def case_models_get_media_as_standard_blocks():
    from langchain_core.messages import HumanMessage

    blocks = [
        "look",
        {"type": "image_url", "image_url": {"url": "https://example.com/a.png"}},
        {"type": "image", "source_type": "base64", "data": "QQ==", "mime_type": "image/png"},
        {"type": "input_audio", "input_audio": {"data": "QQ==", "format": "wav"}},
        {"type": "file", "file": {"file_data": "data:application/pdf;base64,QQ==", "filename": "a.pdf"}},
    ]
    model, message = parrot(), HumanMessage(list(blocks))
    model.invoke([message])
    seen = [{k: v for k, v in block.items() if k != "id"} for block in model.seen[0][0][0][1:]]
    return [seen, message.content == blocks]


def case_streaming_can_be_turned_off_or_forced():
    kinds = [
        [type(chunk).__name__ for chunk in parrot(disable_streaming=setting).stream("hi", **kwargs)][:1]
        for setting in (True, "tool_calling")
        for kwargs in ({}, {"tools": [{"name": "t"}]})
    ]
    handler = recorder("on_llm_new_token")
    forced = parrot().invoke("hello", {"callbacks": [handler]}, stream=True)
    return [kinds, type(forced).__name__, forced.content, tokens_of(handler)]


async def case_sync_models_serve_async_calls():
    chat, llm = parrot(), echo()
    return [
        (await chat.ainvoke("hello")).content,
        "".join([chunk.content async for chunk in chat.astream("hello")]),
        [one.content for one in await chat.abatch(["one", "two"])],
        await llm.ainvoke([("human", "hello")]),
        [token async for token in llm.astream("hello")],
        await llm.abatch(["one", "three"], n=2),
        texts(await llm.agenerate(["one", "two"])),
    ]


async def case_events_of_models_inside_a_function():
    from langchain_core.runnables import RunnableLambda

    async def ask(text, config):
        return (await parrot().ainvoke(text, config)).content + await echo().ainvoke(text, config)

    seen = []
    async for event in RunnableLambda(ask).astream_events("hi", version="v2"):
        chunk = event["data"].get("chunk")
        if getattr(chunk, "content", None) != "":
            seen.append([event["event"], event["name"], sorted(event["data"]), len(event["parent_ids"])])
    return seen


async def case_events_of_a_completion_model():
    events = [event async for event in echo().astream_events("hi", version="v2")]
    return [[one["event"], repr(one["data"])] for one in events]


def case_llm_batches_keep_a_config_for_each_prompt():
    handler = recorder("on_llm_start", "on_llm_end")
    configs = [{"callbacks": [handler], "tags": [name], "run_name": name} for name in "ab"]
    answers = echo().batch(["first", "second"], configs)
    starts = [[args[1], one["tags"], one["name"], one["batch_size"]] for _, args, one in handler.heard[:2]]
    failed = echo().batch(["fine", "fail"], {"max_concurrency": 1}, return_exceptions=True)
    return [answers, names(handler), starts, [str(one) for one in failed], echo().batch([])]


def case_llm_cache_asks_only_for_what_it_lacks():
    from langchain_core.caches import InMemoryCache

    handler = recorder("on_llm_start")
    model = echo(cache=InMemoryCache(maxsize=2), callbacks=[handler])
    first, second = model.generate(["one", "two"]), model.generate(["two", "three"])
    model.invoke("one")
    asked = [args[1] for _, args, _ in handler.heard]
    return [texts(first), texts(second), len(second.run), asked, raises(lambda: echo(cache=True).invoke("x"))]


def case_cache_helpers_serve_a_generate_of_ones_own():
    from langchain_core.caches import InMemoryCache
    from langchain_core.language_models.llms import aget_prompts, get_prompts, update_cache

    cache, prompts = InMemoryCache(), ["one", "three"]
    known, key, indexes, missing = get_prompts({"n": 3}, prompts[:1], cache)
    output = update_cache(cache, known, key, indexes, echo().generate(missing), prompts)
    again = asyncio.run(aget_prompts({"n": 3}, prompts, cache))
    return [key, indexes, missing, output, known[0][0].text, list(again[0]), again[1:]]


def case_a_cached_answer_skips_the_rate_limiter():
    from langchain_core.caches import InMemoryCache
    from langchain_core.rate_limiters import BaseRateLimiter

    class Counting(BaseRateLimiter):
        count = 0

        def acquire(self, *, blocking=True):
            self.count += 1
            return True

        async def aacquire(self, *, blocking=True):
            return self.acquire()

    handler = recorder("on_chat_model_start", "on_llm_end")
    model = parrot(cache=InMemoryCache(), rate_limiter=Counting(), callbacks=[handler])
    answers = [model.invoke(text).content for text in ("one", "one", "two")]
    list(model.stream("one"))
    return [answers, model.rate_limiter.count, len(model.seen), len(handler.heard)]


async def case_a_subclass_sees_every_request_before_the_cache():
    from langchain_core.messages import HumanMessage

    asked = []

    class Watched(type(parrot())):
        def _generate_with_cache(self, messages, *args, **kwargs):
            asked.append(sorted(kwargs))
            return super()._generate_with_cache(messages, *args, **kwargs)

        async def _agenerate_with_cache(self, messages, *args, **kwargs):
            asked.append("async")
            return await super()._agenerate_with_cache(messages, *args, **kwargs)

    model = Watched()
    return [model.invoke("one", k=1).content, (await model._call_async([HumanMessage("two")])).content, asked]


def case_structured_output_on_a_model_that_binds_tools():
    from langchain_core.messages import AIMessage
    from langchain_core.outputs import ChatGeneration, ChatResult
    from langchain_core.utils.function_calling import convert_to_openai_tool
    from pydantic import BaseModel

    class Person(BaseModel):
        """Someone."""

        age: int

    class Caller(type(parrot())):
        def bind_tools(self, tools, **kwargs):
            return self.bind(tools=[convert_to_openai_tool(one) for one in tools], **kwargs)

        def _generate(self, messages, stop=None, run_manager=None, **kwargs):
            self.seen.append([sorted(kwargs), kwargs["tool_choice"]])
            call = {"name": kwargs["tools"][0]["function"]["name"], "args": json.loads(messages[0].content), "id": "1"}
            return ChatResult(generations=[ChatGeneration(message=AIMessage("", tool_calls=[call]))])

    model = Caller()
    bad = model.with_structured_output(Person, include_raw=True).invoke('{"age": "old"}')
    return [
        repr(model.with_structured_output(Person).invoke('{"age": 3}')),
        model.with_structured_output(Person.model_json_schema()).invoke('{"age": 3}'),
        [list(bad), bad["parsed"], type(bad["parsing_error"]).__name__],
        model.seen[0],
        raises(lambda: parrot().with_structured_output(Person)),
    ]


def case_model_fields_are_configurable():
    from langchain_core.runnables import ConfigurableField

    model = echo().configurable_fields(n=ConfigurableField(id="length"))
    chat = parrot().configurable_fields(model_name=ConfigurableField(id="model"))
    return [
        model.with_config(configurable={"length": 1}).invoke("hello"),
        model.batch(["hello", "hello"], [{"configurable": {"length": n}} for n in (2, 4)]),
        list(model.stream("hello", {"configurable": {"length": 2}})),
        chat.invoke("hi").response_metadata["model_name"],
    ]


def case_usage_is_counted_by_model():
    from langchain_core.callbacks import get_usage_metadata_callback

    with get_usage_metadata_callback() as counted:
        parrot().batch(["one", "two"])
        list(parrot(model="bird-2").stream("hello"))
    parrot().invoke("uncounted")
    return counted.usage_metadata


def case_fake_models():
    from langchain_core.language_models import fake_chat_models as fakes
    from langchain_core.messages import AIMessage

    call = AIMessage("", additional_kwargs={"function_call": {"name": "go", "arguments": '{"a": 1, "b": 2}'}})
    generic = fakes.GenericFakeChatModel(messages=iter(["two words", call]))
    listed = fakes.FakeListChatModel(responses=["ab", "cd", "ef"], error_on_chunk_number=1)
    return [
        [chunk.content for chunk in generic.stream("x") if chunk.content],
        [chunk.additional_kwargs for chunk in generic.stream("x") if chunk.additional_kwargs],
        [one.content for one in listed.batch(["x", "y"])],
        raises(lambda: list(listed.stream("x"))),
        fakes.ParrotFakeChatModel().invoke("me").type,
        fakes.FakeChatModel().invoke("x").content,
        fakes.FakeMessagesListChatModel(responses=[AIMessage("whole")]).invoke("x").content,
    ]


def case_handlers_may_call_their_base_class():
    from langchain_core.callbacks import AsyncCallbackHandler, StreamingStdOutCallbackHandler

    class Framed(StreamingStdOutCallbackHandler):
        raise_error = True

        def on_llm_start(self, serialized, prompts, **kwargs):
            super().on_llm_start(serialized, prompts)
            print("[", end="")

        def on_chat_model_start(self, serialized, messages, **kwargs):
            super().on_chat_model_start(serialized, messages)
            print("(", end="")

        def on_llm_end(self, response, **kwargs):
            super().on_llm_end(response)
            print("]")

    class Waiting(AsyncCallbackHandler):
        raise_error = True

        async def on_llm_end(self, response, *, run_id, parent_run_id=None, tags=None, **kwargs):
            await super().on_llm_end(response, run_id=run_id, parent_run_id=parent_run_id, tags=tags, **kwargs)
            print("end", tags)

    for model in (echo(), parrot()):
        list(model.stream("hello", {"callbacks": [Framed(), Waiting()], "tags": ["t"]}))


def case_a_failing_handler_is_logged_unless_it_asks_to_raise():
    from langchain_core.callbacks import BaseCallbackHandler

    class Broken(BaseCallbackHandler):
        def on_llm_end(self, response, **kwargs):
            raise KeyError("oops")

    class Strict(Broken):
        raise_error = True

    logged, sink = [], logging.Handler()
    sink.emit = lambda record: logged.append(record.getMessage())
    logging.getLogger("langchain_core").addHandler(sink)
    try:
        return [
            echo(callbacks=[Broken()]).invoke("hello"),
            raises(lambda: echo(callbacks=[Strict()]).invoke("x")),
            logged,
        ]
    finally:
        logging.getLogger("langchain_core").removeHandler(sink)


def case_handlers_of_an_object_are_not_inherited():
    from langchain_core.tools import StructuredTool

    own, passed = (recorder("on_tool_start", "on_llm_start", "on_tool_end") for _ in range(2))
    tool = StructuredTool.from_function(
        lambda text: echo().invoke(text), name="ask", description="Asks.", callbacks=[own]
    )
    tool.invoke({"text": "hello"}, {"callbacks": [passed]})
    _, (serialized, text), details = passed.heard[0]
    return [names(own), names(passed), serialized, text, details["inputs"], details["name"]]


def case_runs_started_by_hand():
    from langchain_core.callbacks import CallbackManager, CallbackManagerForChainRun
    from langchain_core.callbacks.base import ChainManagerMixin

    handler = recorder("on_chain_start", "on_text", "on_llm_start", "on_chain_end")
    manager = CallbackManager.configure([handler], inheritable_tags=["all"], local_tags=["top"])
    run = manager.on_chain_start({"name": "mine"}, {"q": 1}, name="mine")
    run.on_text("half", color="green")
    echo().invoke("hello", {"callbacks": run.get_child("step")})
    run.on_chain_end({"a": 2})
    CallbackManagerForChainRun.get_noop_manager().on_text("unheard")
    heard = [[event, sorted(one["tags"]), one["parent_run_id"] == run.run_id] for event, _, one in handler.heard]
    return [heard, sorted(handler.heard[1][2]), isinstance(run, ChainManagerMixin)]


async def case_a_handler_feeds_a_queue_while_the_call_runs():
    from langchain_core.callbacks import AsyncCallbackHandler

    queue = asyncio.Queue()

    class Feeder(AsyncCallbackHandler):
        async def on_llm_new_token(self, token, **kwargs):
            await queue.put(token)

        async def on_llm_end(self, response, **kwargs):
            await queue.put(None)

    task, tokens = asyncio.create_task(parrot(callbacks=[Feeder()]).ainvoke("hello", stream=True)), []
    while (token := await queue.get()) is not None:
        tokens.append(token)
    return ["".join(tokens), (await task).content]


async def case_cancelling_a_call_ends_its_runs():
    from langchain_core.output_parsers import StrOutputParser

    started = asyncio.Event()

    class Stuck(type(parrot())):
        async def _agenerate(self, *args, **kwargs):
            started.set()
            await asyncio.Event().wait()

    handler = recorder("on_llm_error", "on_chain_error")
    task = asyncio.create_task((Stuck() | StrOutputParser()).ainvoke("hi", {"callbacks": [handler]}))
    await started.wait()
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)
    return [[event, type(args[0]).__name__] for event, args, _ in handler.heard]


async def case_inline_handlers_share_context_variables_with_the_call():
    import contextvars

    from langchain_core.callbacks import AsyncCallbackHandler

    user, seen = contextvars.ContextVar("user", default=None), []

    class Setter(AsyncCallbackHandler):
        run_inline = True

        async def on_chat_model_start(self, serialized, messages, **kwargs):
            user.set("ada")

        async def on_llm_end(self, response, **kwargs):
            seen.append(user.get())

    await parrot().ainvoke("hi", {"callbacks": [Setter()]})
    return seen


def case_a_configure_hook_adds_a_handler_to_every_run():
    import contextvars

    from langchain_core.tracers.context import _configure_hooks, register_configure_hook

    slot, handler = contextvars.ContextVar("slot", default=None), recorder("on_chain_start", "on_llm_end")
    register_configure_hook(slot, inheritable=True)
    chain = (lambda text: text.upper()) | echo()
    token = slot.set(handler)
    chain.batch(["hello"])
    slot.reset(token)
    chain.invoke("unheard")
    _configure_hooks.pop()
    return names(handler)


def case_a_wrapper_passes_the_run_on_in_its_keywords():
    class Wrapper(type(echo())):
        def _stream(self, prompt, stop=None, **kwargs):
            yield from super()._stream(prompt.upper(), stop, **kwargs)

    handler = recorder("on_llm_new_token")
    return [list(Wrapper(callbacks=[handler]).stream("hello")), tokens_of(handler)]


async def case_a_direct_subclass_needs_only_invoke():
    from langchain_core.language_models import BaseLanguageModel

    class Upper(BaseLanguageModel):
        def invoke(self, input, config=None, **kwargs):
            return input.upper()

        def generate_prompt(self, *args, **kwargs):
            raise NotImplementedError

        agenerate_prompt = predict = apredict = predict_messages = apredict_messages = generate_prompt

    return [await Upper().ainvoke("a"), list(Upper().stream("b")), await Upper().abatch(["c"])]


def case_a_copy_of_a_config_stays_in_its_run():
    import copy

    from langchain_core.runnables import RunnableLambda

    def compare(_, config):
        return copy.deepcopy(config)["callbacks"].parent_run_id == config["callbacks"].parent_run_id

    return RunnableLambda(compare).invoke(None)
