import time

import pytest

from langchain_compat_core.runnables.function import RunnableLambda


def test_pauses_grow_up_to_the_maximum(monkeypatch):
    pauses = []
    monkeypatch.setattr(time, "sleep", pauses.append)
    params = {"initial": 0.5, "exp_base": 3, "jitter": 0, "max": 4}
    with pytest.raises(ZeroDivisionError):
        RunnableLambda(lambda n: 1 / n).with_retry(stop_after_attempt=4, exponential_jitter_params=params).invoke(0)
    assert pauses == [0.5, 1.5, 4]


async def test_batch_retries_each_input_by_its_own_error_and_keeps_the_order():
    errors = {"fatal": [KeyError("fatal")], "flaky": [ValueError()], "down": [ValueError(n) for n in (3, 2, 1)]}

    def work(word):
        if errors.get(word):
            raise errors[word].pop()
        return word

    retrying = RunnableLambda(work).with_retry(
        retry_if_exception_type=lambda error: isinstance(error, ValueError), wait_exponential_jitter=False
    )
    outputs = await retrying.abatch(["fatal", "flaky", "fine", "down"], return_exceptions=True)
    assert list(map(repr, outputs)) == ["KeyError('fatal')", "'flaky'", "'fine'", "ValueError(3)"]
