"""Sends every model request of this process to our server, whatever address the program gave its client.

It patches the HTTP libraries that model clients use, at the point where a request would leave. The patches are in
`_PATCHES`, not in the hook's table, because they must also work in a Python that lacks us.
"""

from __future__ import annotations

import copy
import json
import os
import re
import sys
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urlsplit

SERVER = "_LANGCHAIN_COMPAT_SERVER"
DUMMY_KEY = "sk-stand-in"
ADDRESS_HEADER = "x-langchain-compat-address"
_ENDPOINT = re.compile(
    r"(?:(?P<ollama>/api/(?:generate|chat|embed|embeddings))"
    r"|/(?:chat/completions|completions|embeddings|moderations|responses|messages|complete))/?$"
)
_DEPLOYMENT = re.compile(r"/(?:openai/deployments|engines)/[^/]+/.*")
_CLIENTS = re.compile(r"(?i)(?:async)?(?:azure)?(?:openai|anthropic)\w*/|ollama-python/|langchain-(?:partner|openai)")
_HOSTS = re.compile(
    r"api\.(?:openai|anthropic|ai21|cohere|deepseek|groq|replicate|voyageai)\.com"
    r"|api\.(?:cohere|fireworks|mistral|perplexity|together|x)\.ai|api\.together\.xyz"
    r"|.*\.openai\.azure\.com|bedrock-runtime\..*\.amazonaws\.com"
    r"|(?:generativelanguage|.*aiplatform)\.googleapis\.com|(?:api-inference|router)\.huggingface\.co"
)
# This file may be loaded twice, by its path and by its name. Both copies must know of one server.
_state: dict[str, str] = vars(sys).setdefault("_langchain_compat_divert", {})


def start() -> None:
    """From now on, divert to the server that the environment names, if any. A later call only changes the server."""
    if SERVER not in os.environ:
        return
    if not _state:
        sys.meta_path.insert(0, _Finder())
        for name in _PATCHES.keys() & sys.modules.keys():
            _patch(sys.modules[name])
    _state["origin"] = os.environ[SERVER]


def is_for_a_model(url: str, agent: str, body: Any) -> bool:
    """A web app may have an /api/chat or a /messages too, so a path counts only where a model is named."""
    parts = urlsplit(url)
    if _CLIENTS.match(agent) or _HOSTS.fullmatch(parts.hostname or ""):
        return True
    if not _ENDPOINT.search(parts.path):
        return False
    if _DEPLOYMENT.search(parts.path) or parts.path.endswith("/chat/completions"):
        return True
    try:
        return "model" in (body if isinstance(body, dict) else json.loads(body))
    except (TypeError, ValueError):
        return False


def route_in(path: str) -> str:
    """A path without what a gateway has put before the API's own."""
    if found := _DEPLOYMENT.search(path):
        return found[0]
    if (found := _ENDPOINT.search(path)) and "/threads/" not in path:
        return found["ollama"] or f"/v1{found[0]}"
    if path.endswith("/models"):
        return "/v1/models"
    return path[max(path.rfind("/v1/"), 0) :]


def _detour(url: str, headers: Mapping[str, Any], body: Any) -> tuple[str, dict[str, str]] | None:
    """The address that a model request is to have, and the headers that it gains. None for any other request."""
    origin, agent = _state["origin"], next((headers[name] for name in headers if name.lower() == "user-agent"), "")
    if url.startswith(f"{origin}/"):  # The client may still have been given a proxy.
        return url, {}
    if not is_for_a_model(url, str(agent), body):
        return None
    parts = urlsplit(url)
    return f"{origin}{route_in(parts.path)}?{parts.query}".rstrip("?"), {ADDRESS_HEADER: url}


def _httpx(httpx: Any) -> None:
    if re.match(r"0\.1?\d\.", httpx.__version__):  # googletrans pins 0.13. No model's SDK runs on one before 0.23.
        return
    send, send_async = httpx.HTTPTransport.handle_request, httpx.AsyncHTTPTransport.handle_async_request
    plain = {"verify": False, "trust_env": False}  # Our server has no TLS, and loading certificates is slow.

    def diverted(request: Any) -> Any:
        body = request.read() if isinstance(request.stream, httpx.ByteStream) else None
        if not (detour := _detour(str(request.url), request.headers, body)):
            return None
        headers = request.headers.copy()
        headers.update({**detour[1], "connection": "close"})
        extensions = request.extensions
        return httpx.Request(request.method, detour[0], headers=headers, stream=request.stream, extensions=extensions)

    def handle_request(self: Any, request: Any) -> Any:
        ours = diverted(request)
        return send(httpx.HTTPTransport(**plain), ours) if ours else send(self, request)

    async def handle_async_request(self: Any, request: Any) -> Any:
        ours = diverted(request)
        return await (send_async(httpx.AsyncHTTPTransport(**plain), ours) if ours else send_async(self, request))

    httpx.HTTPTransport.handle_request = handle_request
    httpx.AsyncHTTPTransport.handle_async_request = handle_async_request


def _urllib3(urllib3: Any) -> None:
    """This carries requests and boto3."""
    send = urllib3.HTTPConnectionPool.urlopen

    def urlopen(self: Any, method: str, url: str, body: Any = None, headers: Any = None, *more: Any, **how: Any) -> Any:
        given = self.headers if headers is None else headers
        host = f"[{self.host}]" if ":" in self.host else self.host
        address = f"{self.scheme}://{host}{f':{self.port}' if self.port else ''}{url}" if url[:1] == "/" else url
        if detour := _detour(address, given, body):
            self, url = urllib3.connection_from_url(detour[0]), urllib3.util.parse_url(detour[0]).request_uri
            headers = {**given, **detour[1], "Connection": "close"}
        return send(self, method, url, body, headers, *more, **how)

    urllib3.HTTPConnectionPool.urlopen = urlopen


def _aiohttp(aiohttp: Any) -> None:
    send = aiohttp.ClientSession._request

    async def _request(self: Any, method: str, str_or_url: Any, **how: Any) -> Any:
        headers = dict(how.get("headers") or {})
        body = how.get("json") or how.get("data")
        url = self._build_url(str_or_url) if getattr(self, "_base_url", None) else str_or_url
        if detour := _detour(str(url), {**self.headers, **headers}, body):
            str_or_url, how = detour[0], {**how, "headers": {**headers, **detour[1]}, "proxy": None}
        return await send(self, method, str_or_url, **how)

    aiohttp.ClientSession._request = _request


def _urllib(urllib: Any) -> None:
    send = urllib.AbstractHTTPHandler.do_open

    def do_open(self: Any, http_class: Any, req: Any, **how: Any) -> Any:
        if detour := _detour(req.full_url, dict(req.header_items()), req.data):
            http_class, req, how = urllib.http.client.HTTPConnection, copy.copy(req), {}
            req.full_url, req.headers, req._tunnel_host = detour[0], {**req.headers, **detour[1]}, None
        return send(self, http_class, req, **how)

    urllib.AbstractHTTPHandler.do_open = do_open


def _grpc(grpc: Any) -> None:
    """Our server has no gRPC, so a channel to a model, as Google's older SDKs open, is refused."""
    open_channel = grpc.secure_channel

    def secure_channel(target: str, *more: Any, **how: Any) -> Any:
        if _HOSTS.fullmatch(target.rpartition("/")[2].partition(":")[0]):
            raise ConnectionError(f'langchain-compat cannot answer for {target} over gRPC; pass transport="rest"')
        return open_channel(target, *more, **how)

    grpc.secure_channel = secure_channel


def _openai(openai: Any) -> None:
    """Its module-level client refuses to choose between OpenAI and Azure, and we set the variables of both."""

    def has_azure() -> bool:
        has_own_address = openai.azure_endpoint not in (None, _state["origin"])
        return has_own_address or os.getenv("AZURE_OPENAI_API_KEY", DUMMY_KEY) != DUMMY_KEY

    def has_openai() -> bool:
        return os.getenv("OPENAI_API_KEY", DUMMY_KEY) != DUMMY_KEY

    openai._has_azure_credentials, openai._has_openai_credentials = has_azure, has_openai


_PATCHES: dict[str, Callable[[Any], None]] = {
    "aiohttp": _aiohttp,
    "grpc": _grpc,
    "grpc.aio": _grpc,
    "httpx": _httpx,
    "httpx2": _httpx,
    "openai": _openai,
    "urllib.request": _urllib,
    "urllib3": _urllib3,
}


def _patch(module: Any) -> None:
    try:
        _PATCHES[module.__name__](module)
    except AttributeError as error:
        # Going on would let requests out, with the program's key, from a run that was promised to be offline.
        message = f"langchain-compat cannot divert the model requests of this version of {module.__name__} ({error})"
        raise RuntimeError(f"{message}; upgrade langchain-compat, or install another version") from None


class _Finder:
    """Finds nothing itself, and patches each library as soon as it has been imported."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in _PATCHES:
            return None
        later = (finder for finder in sys.meta_path[sys.meta_path.index(self) + 1 :] if hasattr(finder, "find_spec"))
        spec: Any = next(filter(None, (finder.find_spec(name, path) for finder in later)), None)
        if spec is not None and spec.has_location:
            run, spec.loader = spec.loader.exec_module, copy.copy(spec.loader)

            def exec_module(module: Any) -> None:
                run(module)
                _patch(module)

            spec.loader.exec_module = exec_module
        return spec
