"""These tests import real packages inside their bodies, so that they can be collected where those are absent."""

from contextlib import ExitStack

import pytest
from kit import openai_server

import langchain_compat


@pytest.fixture(autouse=True)
def hook():
    langchain_compat.install()


@pytest.fixture
def serve():
    """Start a scripted OpenAI server, and point new clients at it."""
    with ExitStack() as stack:
        yield lambda *replies: stack.enter_context(openai_server(*replies))


@pytest.fixture
def fake():
    from langchain_core.language_models import FakeListLLM

    return lambda *responses: FakeListLLM(responses=list(responses))


@pytest.fixture
def embeddings():
    from langchain_core.embeddings import DeterministicFakeEmbedding

    return DeterministicFakeEmbedding(size=2)
