from types import SimpleNamespace

import pytest

from langchain_compat_core.language_models.retry import create_base_retry_decorator


def test_listed_errors_are_retried_with_growing_pauses(monkeypatch):
    pauses, states = [], []
    monkeypatch.setattr("time.sleep", pauses.append)

    @create_base_retry_decorator([KeyError], max_retries=6, run_manager=SimpleNamespace(on_retry=states.append))
    def fail():
        raise KeyError("again")

    with pytest.raises(KeyError):
        fail()
    assert pauses == [4, 4, 4, 8, 10]
    assert [state.attempt_number for state in states] == [1, 2, 3, 4, 5]
    assert isinstance(states[0].outcome.exception(), KeyError)


async def test_other_errors_pass_at_once():
    @create_base_retry_decorator([KeyError], max_retries=3)
    async def fail():
        raise ValueError("no")

    with pytest.raises(ValueError, match="no"):
        await fail()
