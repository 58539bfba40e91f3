"""What holds for every way of composing Runnables."""

import asyncio
import copy
import cProfile
import gc
import itertools
import operator
import pickle
import threading
import time
from contextlib import aclosing
from contextvars import ContextVar
from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from processes import python

from langchain_compat_core.callbacks.base import BaseCallbackHandler
from langchain_compat_core.runnables.branch import RunnableBranch
from langchain_compat_core.runnables.chunks import add
from langchain_compat_core.runnables.function import RunnableLambda
from langchain_compat_core.runnables.generator import RunnableGenerator
from langchain_compat_core.runnables.parallel import RunnableParallel
from langchain_compat_core.runnables.passthrough import RunnablePassthrough
from langchain_compat_core.runnables.router import RouterRunnable
from langchain_compat_core.runnables.sequence import RunnableSequence


class Runs(BaseCallbackHandler):
    run_inline = raise_error = True

    def __init__(self):
        self.started, self.ended = [], []

    def on_chain_start(self, serialized, inputs, *, run_id, **kwargs):
        self.started.append(run_id)

    def on_chain_end(self, outputs, *, run_id, **kwargs):
        self.ended.append(run_id)

    on_chain_error = on_chain_end


@pytest.fixture(params=["unheard", "heard"])
def config(request):
    """Runs a test with and without a handler. Each run that starts must end, once."""
    runs = Runs()
    yield {"callbacks": [runs]} if request.param == "heard" else {}
    assert sorted(runs.started) == sorted(runs.ended)


def each_chunk(function):
    def transform(chunks):
        for chunk in chunks:
            yield function(chunk)

    async def atransform(chunks):
        async for chunk in chunks:
            yield function(chunk)

    return RunnableGenerator(transform, atransform)


def source(items):
    """Streams `items(input)`."""

    def func(value):
        yield from items(value)

    async def afunc(value):
        for item in items(value):
            yield item

    return RunnableLambda(func, afunc)


def inline(function):
    async def afunc(value):
        return function(value)

    return RunnableLambda(function, afunc)


async def collect(chunks):
    return [chunk async for chunk in chunks]


def fail(_):
    raise ValueError("broken")


SAME = each_chunk(lambda chunk: chunk)
WRAPPERS = {
    "pipe": lambda step: step | SAME | RunnablePassthrough(),
    "long pipe": lambda step: RunnableSequence(step, *[SAME] * 70),
    "binding": lambda step: step.with_config(tags=["t"]).with_retry(stop_after_attempt=1),
    "fallbacks": lambda step: inline(fail).with_fallbacks([step]),
    "branch": lambda step: RunnableBranch((lambda _: False, fail), step),
    "router": lambda step: inline(lambda value: {"key": "k", "input": value}) | RouterRunnable({"k": step}),
    "returned": lambda step: inline(lambda _: step),
    "parallel": lambda step: RunnableParallel(a=step, b=inline(str)).pick("a"),
    "assign": lambda step: inline(lambda v: {"v": v}).assign(a=inline(lambda d: d["v"]) | step, b=len).pick("a"),
}
every_wrapper = pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)


@every_wrapper
async def test_tokens_pass_one_by_one(wrap, config):
    log = []
    chain = wrap(source(lambda word: (log.append(f"made {letter}") or letter for letter in word)))
    for letter in chain.stream("abc", config):
        log.append(f"got {letter}")
    async for letter in chain.astream("abc", config):
        log.append(f"got {letter}")
    assert log == ["made a", "got a", "made b", "got b", "made c", "got c"] * 2


@every_wrapper
async def test_context_variables_reach_every_step(wrap, config):
    user = ContextVar("user")
    user.set("ann")
    chain = wrap(RunnableLambda(lambda _: user.get()))
    assert [chain.invoke("", config), *chain.stream("", config), *chain.batch(["", ""], config)] == ["ann"] * 4
    assert [await chain.ainvoke("", config), *await collect(chain.astream("", config))] == ["ann"] * 2


@every_wrapper
async def test_error_in_a_stream_reaches_the_reader_after_the_chunks_before_it(wrap, config):
    chain, got = wrap(source(lambda word: (fail(one) if one == "!" else one for one in word))), []
    with pytest.raises(ValueError, match="broken"):
        got.extend(chain.stream("ab!", config))
    with pytest.raises(ValueError, match="broken"):
        async for chunk in chain.astream("ab!", config):
            got.append(chunk)
    assert got == list("abab")


def endless(state):
    def items(_):
        try:
            yield from itertools.repeat("x")
        finally:
            state.append("closed")

    return source(items)


ABANDONED = {
    **WRAPPERS,
    "before a parallel": lambda step: step | {"flows": SAME, "waits": SAME | inline(fail)},
    "before an assign": lambda step: RunnableParallel(a=step).assign(b=fail),
}


@pytest.mark.parametrize("wrap", ABANDONED.values(), ids=ABANDONED)
def test_abandoned_stream_leaves_no_thread(wrap, config):
    before, state = set(threading.enumerate()), []
    chunks = wrap(endless(state)).stream("", config)
    assert len(list(itertools.islice(chunks, 3))) == 3
    chunks.close()
    assert (state, set(threading.enumerate()) - before) == (["closed"], set())


def pausing_endless(state):
    async def items(_):
        try:
            while True:
                yield "x"
                await asyncio.sleep(0)
        finally:
            state.append("closed")

    return RunnableLambda(items)


async def assert_no_other_task():
    gc.collect(1)  # A generator that was dropped unclosed now becomes a task.
    await asyncio.sleep(0)
    assert asyncio.all_tasks() == {asyncio.current_task()}


@pytest.mark.parametrize("method", ["astream", "astream_events", "astream_log"])
@pytest.mark.parametrize("wrap", ABANDONED.values(), ids=ABANDONED)
async def test_abandoned_async_stream_leaves_no_task(wrap, method, config):
    state = []
    async with aclosing(getattr(wrap(pausing_endless(state)), method)("", config)) as chunks:
        for _ in range(3 if method == "astream" else 200):
            await anext(chunks)
    assert state == ["closed"]
    await assert_no_other_task()


@pytest.mark.parametrize(
    "call",
    [
        lambda chain, config: chain.ainvoke("", config),
        lambda chain, config: chain.abatch(["", ""], config),
        lambda chain, config: collect(chain.astream("", config)),
        lambda chain, config: collect(chain.abatch_as_completed(["", ""], config)),
        lambda chain, config: collect(chain.astream_events("", config)),
    ],
)
@every_wrapper
async def test_cancelled_call_leaves_no_task(wrap, call, config):
    started = asyncio.Event()

    async def hang(_):
        started.set()
        await asyncio.Event().wait()

    task = asyncio.create_task(call(wrap(RunnableLambda(hang)), config))
    await started.wait()
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    await assert_no_other_task()


def test_program_that_keeps_a_half_read_parallel_stream_exits():
    program = (
        "from langchain_compat_core.runnables.parallel import RunnableParallel\n"
        "chunks = RunnableParallel(a=str, b=str).stream(1); next(chunks)"
    )
    done = python("-c", program)
    assert (done.returncode, done.stderr) == (0, "")


SIX = list(range(6))
CONCURRENT = {
    "batch": lambda step: (step, "batch", SIX),
    "pipe": lambda step: (step | str, "batch", SIX),
    "as completed": lambda step: (step, "batch_as_completed", SIX),
    "each": lambda step: (step.map(), "invoke", SIX),
    "retry": lambda step: (step.with_retry().with_fallbacks([step]), "batch", SIX),
    "parallel": lambda step: (RunnableParallel(dict.fromkeys("abcdef", step)), "invoke", 0),
    "streamed parallel": lambda step: (RunnableParallel(dict.fromkeys("abcdef", step)), "stream", 0),
}


@pytest.mark.parametrize("build", CONCURRENT.values(), ids=CONCURRENT)
async def test_max_concurrency_is_reached_and_not_passed(build):
    running, counts, meeting = [], [], threading.Barrier(2, timeout=10)

    def work(_):
        running.append(1)
        counts.append(len(running))
        meeting.wait()
        time.sleep(0.002)
        running.pop()

    chain, method, value = build(RunnableLambda(work))
    list(getattr(chain, method)(value, {"max_concurrency": 2}))
    later = getattr(chain, f"a{method}")(value, {"max_concurrency": 2})
    await (collect(later) if hasattr(later, "__aiter__") else later)
    assert (len(counts), max(counts)) == (12, 2)


@pytest.mark.parametrize("method", ["invoke", "stream", "ainvoke", "astream"])
async def test_recursion_limit_holds_through_a_pipe(method, config):
    calls = []
    loop = RunnablePassthrough() | (lambda value: calls.append(value) or loop)
    with pytest.raises(RecursionError, match="Recursion limit reached"):
        result = getattr(loop, method)(0, {**config, "recursion_limit": 4})
        list(result) if method == "stream" else await (collect(result) if method == "astream" else result)
    assert len(calls) == 5


def calls_made(action):
    """Count the calls of Python and C functions in this thread."""
    profile = cProfile.Profile()
    profile.runcall(action)
    return sum(entry.callcount for entry in profile.getstats())


CALLS = {
    "invoke": lambda chain, value, config: chain.invoke(value, config),
    "batch": lambda chain, value, config: chain.batch([value], config)[0],
    "stream": lambda chain, value, config: add(chain.stream(value, config)),
    "ainvoke": lambda chain, value, config: asyncio.run(chain.ainvoke(value, config)),
    "abatch": lambda chain, value, config: asyncio.run(chain.abatch([value], config))[0],
    "astream": lambda chain, value, config: add(asyncio.run(collect(chain.astream(value, config)))),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_pipe_of_2000_steps_takes_linear_work_and_no_deep_stack(call, config):
    def run(count):
        steps = [inline(lambda n: n + 1)] * (count // 2) + [each_chunk(lambda n: n + 1)] * (count // 2)
        assert call(reduce(operator.or_, steps), 0, config) == count

    run(2)
    assert calls_made(lambda: run(2000)) < 11 * calls_made(lambda: run(200))


class Token(str):
    """Counts the characters that adding tokens one at a time would copy."""

    copied = 0

    def __add__(self, other):
        Token.copied += len(self)
        return Token(str(self) + other)


@pytest.mark.parametrize("method", ["stream", "astream"])
def test_stream_of_100000_tokens_takes_linear_work(method, config):
    chain = (
        source(lambda count: itertools.repeat(Token("t"), count)) | {"text": SAME} | inline(lambda d: len(d["text"]))
    )
    assert CALLS[method](chain, 100_000, config) == 100_000
    assert Token.copied == 0
    few, many = (calls_made(lambda count=count: CALLS[method](chain, count, config)) for count in (500, 5000))
    assert many < 10 * few


TEXT_STEPS = st.recursive(
    st.sampled_from(
        [
            each_chunk(str.upper),
            inline(lambda text: text[::-1]),
            source(lambda text: [*text, "."]),
            RunnablePassthrough(),
        ]
    ),
    lambda steps: st.one_of(
        st.builds(operator.or_, steps, steps),
        st.builds(
            lambda step, name: WRAPPERS[name](step), steps, st.sampled_from(sorted(set(WRAPPERS) - {"long pipe"}))
        ),
        st.builds(lambda a, b: RunnableParallel(a=a, b=b) | inline(lambda both: both["a"] + both["b"]), steps, steps),
        st.builds(lambda a, b: RunnableBranch((inline(lambda text: len(text) % 2), a), b), steps, steps),
    ),
    max_leaves=6,
)


@settings(max_examples=60)
@given(TEXT_STEPS, st.text("abc ", max_size=5), st.booleans())
def test_stream_joined_equals_invoke_and_async_equals_sync(chain, text, heard):
    runs = Runs()
    results = {name: call(chain, text, {"callbacks": [runs] * heard}) for name, call in CALLS.items()}
    assert results == dict.fromkeys(CALLS, results["invoke"])
    assert sorted(runs.started) == sorted(runs.ended)


def test_compositions_survive_pickle_and_deepcopy():
    step = RunnableLambda(abs).with_config(tags=["t"]).with_listeners(on_end=id).with_retry()
    chain = {"a": step.with_fallbacks([step]), "b": RunnableBranch((bool, str), repr)} | RunnablePassthrough.assign(
        n=len
    )
    chain.invoke(0)
    for clone in (pickle.loads(pickle.dumps(chain)), copy.deepcopy(chain)):
        assert clone.invoke(-2) == {"a": 2, "b": "-2", "n": 2}
