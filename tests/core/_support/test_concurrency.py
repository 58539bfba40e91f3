import asyncio
import threading
from contextvars import ContextVar

import pytest

from langchain_compat_core._support import concurrency
from langchain_compat_core._support.concurrency import map_in_tasks, map_in_threads


async def test_no_items_give_no_results():
    assert map_in_threads(str, []) == await map_in_tasks(asyncio.sleep, []) == []


def test_exactly_limit_threads_work_together():
    meeting = threading.Barrier(3, timeout=10)

    def work(number):
        meeting.wait()
        return number, threading.current_thread()

    numbers, threads = zip(*map_in_threads(work, range(9), 3), strict=True)
    assert (numbers, len(set(threads))) == (tuple(range(9)), 3)
    assert [thread for thread in set(threads) if thread.is_alive()] == [threading.current_thread()]


def test_work_that_ends_within_the_head_start_stays_with_the_caller(monkeypatch):
    monkeypatch.setattr(concurrency, "_HEAD_START", 60)
    assert set(map_in_threads(lambda _: threading.get_ident(), range(100))) == {threading.get_ident()}


def test_each_item_sees_the_callers_context_and_cannot_change_it():
    user = ContextVar("user")
    user.set("ann")
    assert map_in_threads(lambda name: user.set(name).old_value, ["bo", "cy"], 1) == ["ann", "ann"]
    assert user.get() == "ann"


def test_no_item_starts_after_a_failure():
    started = []
    with pytest.raises(ZeroDivisionError):
        map_in_threads(lambda number: started.append(number) or 1 / number, [1, 0, 2], 1)
    assert started == [1, 0]


def test_error_of_the_earliest_item_wins():
    second_failed = threading.Event()

    def fail(number):
        if number == 0:
            second_failed.wait(10)
        second_failed.set()
        raise ValueError(number)

    with pytest.raises(ValueError, match="0"):
        map_in_threads(fail, [0, 1])


async def test_tasks_keep_to_the_limit():
    running = set()

    async def work(number):
        running.add(number)
        await asyncio.sleep(0)
        together = len(running)
        running.remove(number)
        return together

    assert max(await map_in_tasks(work, range(6), 2)) == 2


async def test_failed_task_cancels_the_others():
    async def work(number):
        await (asyncio.Event().wait() if number else asyncio.sleep(0))
        raise ValueError("first")

    with pytest.raises(ValueError, match="first"):
        await map_in_tasks(work, range(3))
    assert asyncio.all_tasks() == {asyncio.current_task()}
