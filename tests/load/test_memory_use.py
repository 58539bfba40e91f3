"""A long-lived chain keeps nothing from its calls."""

import asyncio
import gc
import time
import tracemalloc

import pytest

from langchain_compat._seam import BaseCallbackHandler, ChatPromptTemplate, StrOutputParser
from langchain_compat.chains.llm import LLMChain

PATIENCE_SECONDS = 900
WARM_UP = 100
# Less than one pointer for each call, even in the short runs.
FLAT_BYTES = 8_000
PROMPT = ChatPromptTemplate.from_template("Describe fruit {number}.")

pytestmark = pytest.mark.parametrize(
    "count", [pytest.param(1_200, marks=pytest.mark.own_core), pytest.param(100_000, marks=pytest.mark.load)]
)


class Listener(BaseCallbackHandler):
    """Asks for every start, so that run ids and serialized forms are built, and keeps only a count."""

    run_inline = True
    starts = 0

    def on_chain_start(self, serialized, inputs, **kwargs):
        pass

    def on_chat_model_start(self, serialized, messages, **kwargs):
        self.starts += 1


async def bytes_kept(call, count):
    """Every call has an input of its own, so a cache that is keyed on inputs shows too."""
    deadline = time.monotonic() + PATIENCE_SECONDS

    async def held_after(numbers):
        for number in numbers:
            await call(number)
            assert time.monotonic() < deadline
        await asyncio.sleep(0)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    await call(0)  # Imports are slow under tracemalloc.
    tracemalloc.start()
    try:
        before = await held_after(range(1, WARM_UP))
        return await held_after(range(WARM_UP, WARM_UP + count)) - before
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("listening", [False, True], ids=["no handler", "handler"])
@pytest.mark.parametrize("way", ["run", "arun", "stream"])
async def test_memory_is_flat(llm, way, listening, count):
    chain, pipe = LLMChain(llm=llm, prompt=PROMPT), PROMPT | llm | StrOutputParser()
    listener = Listener()
    callbacks = [listener] if listening else None

    async def call(number):
        if way == "run":
            assert chain.run(number, callbacks=callbacks) == "ok"
        elif way == "arun":
            assert await chain.arun(number, callbacks=callbacks) == "ok"
        else:
            assert sum(map(bool, pipe.stream({"number": number}, {"callbacks": callbacks}))) == llm.tokens

    assert await bytes_kept(call, count) < FLAT_BYTES
    assert listener.starts == listening * (WARM_UP + count)


async def test_the_measure_notices_one_pointer_for_each_call(count):
    kept = []

    async def call(number):
        kept.append(None)

    assert await bytes_kept(call, count) > FLAT_BYTES
