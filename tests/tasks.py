"""Finding tasks that a test has left on the event loop."""

import asyncio


async def other_tasks():
    """Every unfinished task but the caller's."""
    for _ in range(50):  # Older httpx leaves its inner generators for the loop to close, one in each turn.
        await asyncio.sleep(0)
    return asyncio.all_tasks() - {asyncio.current_task()}
