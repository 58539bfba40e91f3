import http.client
import json
import socket

import openai
import pytest
from processes import output_of

from langchain_compat.standin.exchange import Request, Response
from langchain_compat.standin.server import StandIn

HELLO = [{"role": "user", "content": "hello"}]


@pytest.fixture
def server():
    with StandIn() as server:
        yield server


def client_of(server):
    return openai.OpenAI(base_url=server.url, api_key="k", max_retries=0)


def test_the_environment_points_current_and_azure_clients_at_it(server, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", "http://127.0.0.1:9")
    monkeypatch.setenv("no_proxy", "intranet")
    for name, value in server.environment().items():
        monkeypatch.setenv(name, value)
    plain = openai.OpenAI().chat.completions.create(model="m", messages=HELLO)
    azure = openai.AzureOpenAI(api_version="v").chat.completions.create(model="mine", messages=HELLO)
    assert plain.choices[0].message.content == azure.choices[0].message.content == "This is stand-in reply 2cf24dba."
    assert [exchange.request.deployment for exchange in server.exchanges] == [None, "mine"]
    assert "intranet" in server.environment()["NO_PROXY"]


@pytest.mark.parametrize(
    ("path", "kind", "deployment"),
    [
        ("/v1/chat/completions", "chat", None),
        ("/v1/engines/davinci/completions", "completion", "davinci"),
        ("/v1/openai/deployments/d/embeddings?api-version=1", "embedding", "d"),
        ("//openai/deployments/d/chat/completions", "chat", "d"),
        ("/v1/models/gpt-4", "models/gpt-4", None),
    ],
)
def test_routes_of_every_generation_are_understood(path, kind, deployment):
    assert (Request("POST", path).kind, Request("POST", path).deployment) == (kind, deployment)


def test_a_stream_spells_the_reply_and_ends_with_usage():
    with StandIn(["one two\nthree "]) as server:
        options = {"include_usage": True}
        events = list(
            client_of(server).chat.completions.create(model="m", messages=HELLO, stream=True, stream_options=options)
        )
    assert [event.choices[0].delta.content for event in events[:-1]] == ["", "one", " two", "\nthree", " ", None]
    assert events[-1].usage.total_tokens == 4


def test_malformed_requests_get_errors_that_name_the_cause(server):
    with pytest.raises(openai.BadRequestError, match="'messages'"):
        client_of(server).post("/chat/completions", body={}, cast_to=object)
    with pytest.raises(openai.BadRequestError, match="cannot answer"):
        client_of(server).chat.completions.create(model="m", messages=[5])
    with pytest.raises(openai.NotFoundError, match="not images/generations"):
        client_of(server).images.generate(prompt="x")


def test_one_connection_serves_many_requests_even_chunked_ones():
    with StandIn(responder=lambda request: Response(request.body)) as server:
        connection = http.client.HTTPConnection("127.0.0.1", server.port)
        connection.connect()
        first = connection.sock
        for body in (b'{"a": 1}', iter([b'{"a"', b": 1}"]), b'{"a": 1}'):
            connection.request("POST", "/v1/anything", body)
            assert json.load(connection.getresponse()) == {"a": 1}
        assert connection.sock is first
    assert first.recv(1) == b""
    connection.close()


def test_it_stands_a_thousand_connections_at_once(server):
    resource = pytest.importorskip("resource")
    if resource.getrlimit(resource.RLIMIT_NOFILE)[0] < 2200:
        pytest.skip("this process may not open that many sockets")
    clients = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(1000)]
    for client in clients:
        client.sendall(b"GET /v1/models HTTP/1.1\r\n\r\n")
    assert {client.recv(12) for client in clients} == {b"HTTP/1.1 200"}
    for client in clients:
        client.close()


def test_it_imports_only_the_standard_library():
    code = "import sys, langchain_compat.standin.server; print({'pydantic', 'openai', 'asyncio'} & {*sys.modules})"
    assert output_of(code) == "set()"
