"""The loopback server. How it answers is up to a responder: the stand-in model, a forwarder or a replay."""

from __future__ import annotations

import contextlib
import json
import os
import socket
import threading
from collections.abc import Iterable, Iterator
from http.server import BaseHTTPRequestHandler
from typing import Any

from langchain_compat.standin.exchange import Exchange, Request, Responder, Response, failure, parse_body
from langchain_compat.standin.model import StandInModel
from langchain_compat.standin.streams import encode_events

HOST = "127.0.0.1"
DUMMY_KEY = "sk-stand-in"
BACKLOG = 4096


class StandIn:
    """An OpenAI-shaped server that listens for the length of a `with` block.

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
        self._connections: set[socket.socket] = set()

    def __enter__(self) -> StandIn:
        self._listener = socket.create_server((HOST, 0), backlog=BACKLOG)
        self.port: int = self._listener.getsockname()[1]
        self._owner = os.getpid()
        self._closing = threading.Event()
        self._acceptor = threading.Thread(target=self._accept, name="stand-in", daemon=True)
        self._acceptor.start()
        return self

    def __exit__(self, *_: object) -> None:
        if os.getpid() != self._owner:  # A forked child shares the sockets, and must leave them to its parent.
            return
        self._closing.set()
        with contextlib.suppress(OSError):  # A connection is the portable way to wake accept().
            socket.create_connection((HOST, self.port), timeout=1).close()
        self._acceptor.join()
        self._listener.close()
        for connection in list(self._connections):
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    @property
    def origin(self) -> str:
        """The address without a path, as Azure's clients want it."""
        return f"http://{HOST}:{self.port}"

    @property
    def url(self) -> str:
        """The base URL for OpenAI's clients."""
        return f"{self.origin}/v1"

    def environment(self, *, keys: bool = True) -> dict[str, str]:
        """The variables that send every OpenAI client here, past any proxy. `keys=False` leaves out the dummy keys.

        LangChain's Azure classes for openai 1 and later refuse to start while OPENAI_API_BASE is set.
        """
        bypassed = [host.strip() for name in ("no_proxy", "NO_PROXY") for host in os.getenv(name, "").split(",")]
        no_proxy = "*" if "*" in bypassed else ",".join(dict.fromkeys(filter(None, [*bypassed, HOST])))
        variables = {
            "OPENAI_API_BASE": self.url,
            "OPENAI_BASE_URL": self.url,
            "AZURE_OPENAI_ENDPOINT": self.origin,
            "NO_PROXY": no_proxy,
            "no_proxy": no_proxy,
        }
        if os.getenv("OPENAI_PROXY"):  # LangChain applies this one whatever NO_PROXY says.
            variables["OPENAI_PROXY"] = ""
        if keys:
            variables |= {"OPENAI_API_KEY": DUMMY_KEY, "AZURE_OPENAI_API_KEY": DUMMY_KEY}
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
            exchange.response = failure(400, f"The stand-in cannot answer this: {type(error).__name__}: {error}")
        return exchange.response

    def _accept(self) -> None:
        while not self._closing.is_set():
            try:
                connection, _ = self._listener.accept()
            except OSError:  # Out of file descriptors: the client waits in the backlog until one is free.
                self._closing.wait(0.01)
                continue
            self._connections.add(connection)
            threading.Thread(target=self._serve, args=(connection,), name="stand-in", daemon=True).start()

    def _serve(self, connection: socket.socket) -> None:
        with connection, contextlib.suppress(OSError):  # A client may leave at any point.
            _Handler(connection, (HOST, 0), self)  # type: ignore[arg-type]
        self._connections.discard(connection)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: StandIn  # type: ignore[assignment]

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _handle(self) -> None:
        try:
            raw = b"".join(self._read_body())
        except ValueError:
            self.close_connection = True
            return self._send(failure(400, "The length of the request's body is not a number."))
        headers = {name.lower(): value for name, value in self.headers.items()}
        return self._send(self.server.answer(Request(self.command, self.path, parse_body(raw), headers, raw)))

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _handle

    def _read_body(self) -> Iterator[bytes]:
        if self.headers.get("Transfer-Encoding", "").lower() != "chunked":
            yield self.rfile.read(max(int(self.headers.get("Content-Length", 0)), 0))
            return
        while (size := int(self.rfile.readline().partition(b";")[0], 16)) > 0:
            yield self.rfile.read(size)
            self.rfile.readline()
        while self.rfile.readline().strip():
            pass

    def _send(self, response: Response) -> None:
        streamed = response.events is not None
        headers = {"content-type": "text/event-stream" if streamed else "application/json", **response.headers}
        if response.wire is None:
            data = _encode(response)
            headers["content-length"] = str(len(data))
        else:
            data = b""
            headers["transfer-encoding"] = "chunked"
        reason = self.responses.get(response.status, ("",))[0]
        lines = [f"HTTP/1.1 {response.status} {reason}", *(f"{name}: {value}" for name, value in headers.items())]
        self.wfile.write("\r\n".join([*lines, "", ""]).encode("latin-1", "replace") + data)
        if response.wire is not None:
            for piece in filter(None, response.wire):
                self.wfile.write(b"%x\r\n%b\r\n" % (len(piece), piece))
            self.wfile.write(b"0\r\n\r\n")


def _encode(response: Response) -> bytes:
    if response.events is not None:
        return encode_events(response.events)
    if response.body is None:
        return b""
    return response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
