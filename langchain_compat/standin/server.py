"""The loopback server. How it answers is up to a responder: the stand-in model, a forwarder or a replay."""

from __future__ import annotations

import contextlib
import json
import os
import socket
import socketserver
import threading
from collections.abc import Iterable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from langchain_compat.standin.exchange import Exchange, Request, Responder, Response, failure, parse_body
from langchain_compat.standin.model import StandInModel
from langchain_compat.standin.startup.divert import DUMMY_KEY
from langchain_compat.standin.streams import encode_events

HOST = "127.0.0.1"
# The variables that each vendor's clients read, in today's and older spellings, and the path that they expect there.
ADDRESSES = {
    "openai": {"OPENAI_API_BASE": "/v1", "OPENAI_BASE_URL": "/v1", "AZURE_OPENAI_ENDPOINT": ""},
    "anthropic": {"ANTHROPIC_BASE_URL": "", "ANTHROPIC_API_URL": ""},
    "ollama": {"OLLAMA_HOST": "", "OLLAMA_BASE_URL": "", "OLLAMA_API_BASE": ""},
}
_KEYS = ("OPENAI_API_KEY", "AZURE_OPENAI_API_KEY", "ANTHROPIC_API_KEY")


class StandIn:
    """A model server that listens on loopback for the length of a `with` block.

    ```python
    with StandIn(replies=["Paris"]) as server:
        subprocess.run(command, env={**os.environ, **server.environment()})
    server.exchanges[0].request.body["messages"]
    ```

    `replies` scripts the stand-in model (see `StandInModel`). A `responder` replaces that model, and is called from
    many threads. `exchanges` lists what arrived, in order; a long-lived server turns that off with `remember=False`.
    """

    def __init__(
        self, replies: Iterable[Any] | None = None, *, responder: Responder | None = None, remember: bool = True
    ) -> None:
        if replies is not None and responder is not None:
            raise ValueError("pass replies or a responder, not both")
        self.responder = responder or StandInModel(replies or ())
        self.exchanges: list[Exchange] = []
        self._remember = remember

    def __enter__(self) -> StandIn:
        self._server, self._owner = _Server(self.answer), os.getpid()
        self.port: int = self._server.server_address[1]
        threading.Thread(target=self._server.serve_forever, args=(0.02,), name="stand-in", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        if os.getpid() == self._owner:  # A forked child shares the sockets, and must leave them to its parent.
            self._server.shutdown()
            self._server.server_close()

    @property
    def origin(self) -> str:
        """The address without a path, as Azure's, Anthropic's and Ollama's clients want it."""
        return f"http://{HOST}:{self.port}"

    @property
    def url(self) -> str:
        """The base URL for OpenAI's clients."""
        return f"{self.origin}/v1"

    def environment(self, *, keys: bool = True, vendors: Iterable[str] = tuple(ADDRESSES)) -> dict[str, str]:
        """The variables that send the vendors' clients here, past any proxy. `keys=False` leaves out the dummy keys."""
        bypassed = [host.strip() for name in ("no_proxy", "NO_PROXY") for host in os.getenv(name, "").split(",")]
        no_proxy = "*" if "*" in bypassed else ",".join(dict.fromkeys(filter(None, [*bypassed, HOST])))
        variables = {name: self.origin + path for vendor in vendors for name, path in ADDRESSES[vendor].items()}
        variables |= {"NO_PROXY": no_proxy, "no_proxy": no_proxy}
        if os.getenv("OPENAI_PROXY"):  # LangChain applies this one whatever NO_PROXY says.
            variables["OPENAI_PROXY"] = ""
        if keys:
            variables |= dict.fromkeys(_KEYS, DUMMY_KEY)
        return variables

    def answer(self, request: Request) -> Response:
        """Answer a request as if it had arrived over the network."""
        exchange = Exchange(request)
        if self._remember:
            self.exchanges.append(exchange)
        try:
            exchange.response = self.responder(request)
        except Exception as error:
            # Nearly always a malformed request. With 400, clients show the cause and do not retry.
            message = f"The stand-in cannot answer this: {type(error).__name__}: {error}"
            exchange.response = failure(400, message, request.vendor)
        return exchange.response


class _Server(ThreadingHTTPServer):
    request_queue_size = 4096
    allow_reuse_address = False

    def __init__(self, answer: Responder) -> None:
        self.answer = answer
        self.connections: set[socket.socket] = set()
        super().__init__((HOST, 0), _Handler)

    def server_bind(self) -> None:
        socketserver.TCPServer.server_bind(self)  # HTTPServer would also ask DNS for our name, which can take seconds.

    def server_close(self) -> None:
        super().server_close()
        for connection in list(self.connections):  # Clients keep them open for their next request.
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def handle(self) -> None:
        self.server.connections.add(self.connection)
        with contextlib.suppress(OSError):  # A client may leave at any point.
            super().handle()
        self.server.connections.discard(self.connection)

    def _answer(self) -> None:
        try:
            raw = b"".join(self._read_body())
        except ValueError:
            return self.send_error(400, "The length of the request's body is not a number.")
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, self.path, parse_body(raw), headers, raw)
        return self._send(self.server.answer(request), request)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _answer

    def _read_body(self) -> Iterator[bytes]:
        if self.headers.get("Transfer-Encoding", "").lower() != "chunked":
            yield self.rfile.read(max(int(self.headers.get("Content-Length", 0)), 0))
            return
        while (size := int(self.rfile.readline().partition(b";")[0], 16)) > 0:
            yield self.rfile.read(size)
            self.rfile.readline()
        while self.rfile.readline().strip():
            pass

    def _send(self, response: Response, request: Request) -> None:
        content_type, data = _encode(response, request)
        headers = {"content-type": content_type, **response.headers}
        if response.wire is None:
            headers["content-length"] = str(len(data))
        else:
            data, headers["transfer-encoding"] = b"", "chunked"
        reason = self.responses.get(response.status, ("",))[0]
        lines = [f"HTTP/1.1 {response.status} {reason}", *(f"{name}: {value}" for name, value in headers.items())]
        self.wfile.write("\r\n".join([*lines, "", ""]).encode("latin-1", "replace") + data)
        if response.wire is not None:
            for piece in filter(None, response.wire):
                self.wfile.write(b"%x\r\n%b\r\n" % (len(piece), piece))
            self.wfile.write(b"0\r\n\r\n")


def _encode(response: Response, request: Request) -> tuple[str, bytes]:
    if response.events is not None:
        return encode_events(response.events, request)
    body = b"" if response.body is None else response.body
    return "application/json", body if isinstance(body, bytes) else json.dumps(body).encode()
