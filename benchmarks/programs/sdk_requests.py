"""Prints requests per second through the OpenAI SDK, one at a time and 50 at once: sdk_requests.py chain|bare COUNT."""

import asyncio
import json
import sys
import time

AT_ONCE = 50


def through_a_chain():
    from langchain.chains import LLMChain
    from langchain.prompts import PromptTemplate

    try:
        from langchain_openai import ChatOpenAI
    except ImportError:  # 0.0.240
        from langchain.chat_models import ChatOpenAI

    chain = LLMChain(llm=ChatOpenAI(), prompt=PromptTemplate.from_template("Describe a {fruit}."))
    return lambda: chain.run("fig"), lambda: chain.arun("fig")


def bare():
    import openai

    client, async_client = openai.OpenAI(), openai.AsyncOpenAI()
    request = {"model": "gpt-3.5-turbo", "messages": [{"role": "user", "content": "Describe a fig."}]}

    async def ask_async():
        return (await async_client.chat.completions.create(**request)).choices[0].message.content

    return lambda: client.chat.completions.create(**request).choices[0].message.content, ask_async


async def rates(ask, ask_async, count):
    async def in_turn(count):
        return [ask() for _ in range(count)]

    async def at_once(count):
        async def lane():
            return [await ask_async() for _ in range(count // AT_ONCE)]

        return [answer for answers in await asyncio.gather(*(lane() for _ in range(AT_ONCE))) for answer in answers]

    async def rate(send):
        await send(AT_ONCE)  # Imports and first connections.
        start = time.perf_counter()
        answers = await send(count)
        seconds = time.perf_counter() - start
        assert set(answers) == {"ok"}, "wrong answer"
        return len(answers) / seconds

    return {"in_turn": await rate(in_turn), "at_once": await rate(at_once)}


callers = {"chain": through_a_chain, "bare": bare}[sys.argv[1]]()
print(json.dumps(asyncio.run(rates(*callers, int(sys.argv[2])))))
