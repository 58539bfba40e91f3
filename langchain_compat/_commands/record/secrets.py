"""Keeping keys out of recordings and reports."""

from __future__ import annotations

import base64
import contextlib
import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from langchain_compat._commands.record.masks import map_texts
from langchain_compat._commands.record.recording import Recording
from langchain_compat.standin.exchange import Exchange, Request, Response
from langchain_compat.standin.routes.table import ROUTES
from langchain_compat.standin.startup.divert import ADDRESS_HEADER, DUMMY_KEY

REDACTED = "<key>"
_SECRET_NAME = re.compile(r"(?i)(?:^|[-_]|api)(?:key|token|secret|password|authorization|sig)$")
# In a request, the value of every header and URL parameter is a secret, but for these.
_HARMLESS = re.compile(
    r"(?i)accept.*|content-.*|connection|expect|host|origin|transfer-encoding|user-agent|(?:http-)?referer|x-title"
    r"|x-stainless-.*|x-openai-client-user-agent|(?:anthropic|openai)-(?:beta|version)|idempotency-key|traceparent"
    r"|api-version|beta|after|before|limit|order"
)
# OpenAI's and Anthropic's keys, also as errors quote them: both ends, with stars between.
_KEY_SHAPE = r"(?<![A-Za-z0-9])sk-(?:(?=[\w-]*[A-Z\d])[\w-]{20,}|[\w-]*\*{3,}[\w-]*)"
_URL_PASSWORD = r"(?<=://)[^\s/:@]*:[^\s/@]+(?=@)"
SECRET_TEXT = re.compile(f"{_KEY_SHAPE}|{_URL_PASSWORD}")
# Shorter values are placeholders such as "EMPTY", or ordinary words, and blanking them would spoil the prompts.
SHORTEST_KEY, SHORTEST_OTHER_SECRET = 8, 16
# A header that takes more values than this is a request's id. Looking for them all would take quadratic time.
MOST_VALUES = 50


class Secrets:
    """Learns the keys that a run uses, from its environment, its command line and its requests, and blanks them."""

    def __init__(self, command: Sequence[str], upstreams: Sequence[str] = ()) -> None:
        self._known = [DUMMY_KEY]
        self._seen: set[tuple[str, str]] = set()
        self._values: Counter[str] = Counter()
        assignments = re.findall(r"""([\w-]+)=["']?([^\s"'&;]+)""", " ".join(command))
        options = [(name, value) for name, value in pairwise(command) if name.startswith("-")]
        for name, value in (*os.environ.items(), *assignments, *options):
            if _SECRET_NAME.search(name):
                self._learn(value, SHORTEST_KEY if re.search("(?i)api|openai", name) else SHORTEST_OTHER_SECRET)
        for upstream in upstreams:
            self._learn_address(re.sub(r"^\w+=", "", upstream))

    def learn_from(self, request: Request) -> None:
        self._learn_address(request.headers.get(ADDRESS_HEADER, request.path))
        for name, value in request.headers.items():
            if name != ADDRESS_HEADER:
                self._learn_value(name, value)

    def redact(self, text: str) -> str:
        for secret in self._known:
            text = text.replace(secret, REDACTED)
        return SECRET_TEXT.sub(REDACTED, text)

    def redact_request(self, request: Request) -> Request:
        path, _, query = request.path.partition("?")
        query = urlencode([(name, value) for name, value in parse_qsl(query) if _HARMLESS.fullmatch(name)])
        path = self.redact(f"{path}?{query}" if query else path)
        return replace(request, path=path, body=map_texts(request.body, self.redact))

    def redact_recording(self, recording: Recording) -> Recording:
        for exchange in recording.exchanges:
            self.learn_from(exchange.request)
        return replace(
            recording,
            command=list(map(self.redact, recording.command)),
            upstream=recording.upstream and self.redact(recording.upstream),
            masks=list(map(self.redact, recording.masks)),
            stdin=self.redact(recording.stdin),
            stdout=self.redact(recording.stdout),
            exchanges=[
                Exchange(self.redact_request(each.request), each.response and self._response(each))
                for each in recording.exchanges
            ],
            token_texts={tokens: self.redact(text) for tokens, text in recording.token_texts.items()},
        )

    def _response(self, exchange: Exchange) -> Response:
        request, response = exchange.request, exchange.response
        assert response is not None
        if isinstance(response.body, bytes):
            return replace(response, body=self.redact(response.body.decode("latin-1")).encode("latin-1"))
        events = map_texts(response.events, self.redact)
        if events and (route := ROUTES.get(request.endpoint)):
            # A stream may spell a key out over several events.
            with contextlib.suppress(AttributeError, LookupError, TypeError, ValueError):  # Keep a malformed one too.
                whole = route.read(replace(response, events=events))
                if (clean := map_texts(whole, self.redact)) != whole:
                    return route.write(clean, request)
        return replace(response, body=map_texts(response.body, self.redact), events=events)

    def _learn(self, value: str, shortest: int = SHORTEST_KEY) -> None:
        value = value.strip()
        if len(value) >= shortest or re.match(r"sk-\w{3}", value):
            self._known = sorted({*self._known, value, quote(value, safe="")}, key=len, reverse=True)

    def _learn_value(self, name: str, value: str) -> None:
        if _HARMLESS.fullmatch(name) or (name, value) in self._seen:
            return
        if self._values[name] >= MOST_VALUES and not _SECRET_NAME.search(name):
            return
        self._seen.add((name, value))
        self._values[name] += 1
        if value.startswith("Basic "):
            with contextlib.suppress(ValueError):
                self._learn(base64.b64decode(value[6:]).decode().partition(":")[2])
        self._learn(value.rpartition(" ")[2] if name.endswith("authorization") else value)
        # Cookies and gateways' settings hold several values.
        for part in re.findall(r"""[=:]\s*["']?([^\s"';,}]+)""", value):
            self._learn(part, SHORTEST_OTHER_SECRET)

    def _learn_address(self, address: str) -> None:
        url = urlsplit(address)
        self._learn(unquote(url.password or url.username or ""))
        for name, value in parse_qsl(url.query):
            self._learn_value(name, value)
