import pickle

from langchain_compat_core.rate_limiters import InMemoryRateLimiter


def test_tokens_accrue_up_to_the_size_of_the_bucket(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr("time.monotonic", lambda: clock[0])
    limiter = pickle.loads(pickle.dumps(InMemoryRateLimiter(requests_per_second=2, max_bucket_size=3)))
    assert not limiter.acquire(blocking=False)
    clock[0] = 60
    assert [limiter.acquire(blocking=False) for _ in range(4)] == [True, True, True, False]


async def test_a_blocking_call_waits_for_its_token():
    assert await InMemoryRateLimiter(requests_per_second=1000, check_every_n_seconds=0.001).aacquire()
