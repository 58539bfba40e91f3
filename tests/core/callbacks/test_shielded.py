import asyncio

from langchain_compat_core.callbacks.manager import shielded


async def test_a_shielded_call_outlives_its_cancelled_caller():
    started, resume, finished = asyncio.Event(), asyncio.Event(), asyncio.Event()

    @shielded
    async def work():
        started.set()
        await resume.wait()
        finished.set()

    caller = asyncio.create_task(work())
    await started.wait()
    caller.cancel()
    resume.set()
    await asyncio.wait_for(finished.wait(), 5)
    await asyncio.gather(caller, return_exceptions=True)
    assert caller.cancelled()
