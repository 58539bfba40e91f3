"""One request through the SDK, and its reply as plain data."""

from __future__ import annotations

import inspect
import json
import re
import sys
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator
from contextlib import aclosing, contextmanager, nullcontext
from functools import lru_cache
from typing import Any

from langchain_compat._openai.clients import http_library, openai_sdk
from langchain_compat._seam import IO, aclose_stream

_RENAMED_SINCE_SDK_0 = {
    "engine": "model",
    "deployment_id": "model",
    "headers": "extra_headers",
    "request_timeout": "timeout",
}
_CREDENTIALS = frozenset({"api_key", "api_base", "api_type", "api_version", "organization"})
_LINE_END = re.compile(rb"\r\n|\n|\r")


class IncompleteStreamError(ConnectionError):
    """A stream ended before the model had finished."""


class EmptyReplyError(ValueError):
    """The server reported success, but its reply holds no answer."""


def sdk_arguments(create: Callable[..., Any], params: dict[str, Any]) -> dict[str, Any]:
    """Fit a request to `create`. openai 0.x sent any keyword in the body, and compatible servers have their own."""
    if misplaced := sorted(_CREDENTIALS.intersection(params)):
        raise ValueError(f"{misplaced[0]} cannot change from call to call; pass it to the model's constructor.")
    known = _keywords(getattr(create, "__func__", None))
    if known is None or known.issuperset(params):
        return params
    arguments = {key: value for key, value in params.items() if key in known}
    extra = {}
    for key, value in params.items():
        if key in _RENAMED_SINCE_SDK_0:
            if value is not None:
                arguments[_RENAMED_SINCE_SDK_0[key]] = value
        elif key not in known:
            extra[key] = value
    if extra:
        arguments["extra_body"] = {**extra, **(arguments.get("extra_body") or {})}
    return arguments


@lru_cache(maxsize=64)
def _keywords(function: Callable[..., Any] | None) -> frozenset[str] | None:
    """The keywords of an SDK method, or None for a user's own client, which gets the request as it is."""
    parameters = inspect.signature(function).parameters if function else {}
    return frozenset(parameters) if "extra_body" in parameters else None


@contextmanager
def explaining_retirement(model: object) -> Iterator[None]:
    """Add to the server's refusal of a retired model what became of it. The error keeps its class."""
    try:
        yield
    except Exception as error:
        status, code = getattr(error, "status_code", None), str(getattr(error, "code", ""))
        if status in (404, 410) or (status == 400 and code.startswith("model_")):
            from langchain_compat_mapping.models import RETIRED_MODELS

            if retired := RETIRED_MODELS.get(str(model)):
                text = f"{error}\n{retired.advice(str(model))}."
                error.args = (text,)
                error.message = text  # type: ignore[attr-defined]
        raise


def reply_as_dict(reply: Any) -> dict[str, Any]:
    if isinstance(reply, dict):
        return reply
    if isinstance(reply, (str, bytes, list)) or reply is None:
        raise EmptyReplyError(f"The server's reply is not OpenAI's JSON; check the address. It was: {reply!r:.200}")
    data: dict[str, Any] = reply.model_dump(warnings=False) if hasattr(reply, "model_dump") else reply.dict()
    return data


def answers_in(reply: dict[str, Any], key: str = "choices", expected: int = 1) -> list[dict[str, Any]]:
    """Return the choices or vectors of a reply, in the order of the request."""
    answers = reply.get(key)
    if not answers:
        detail = reply.get("error") or {name: value for name, value in reply.items() if value is not None}
        raise EmptyReplyError(f"The server's reply has no {key}: {detail!s:.500}")
    if len(answers) < expected:
        raise EmptyReplyError(f"The server's reply has {len(answers)} {key} for {expected} inputs.")
    return sorted(answers, key=lambda answer: answer.get("index") or 0)


async def read_events(io: IO, stream: Any) -> AsyncGenerator[dict[str, Any], None]:
    """Give the events of a streamed reply, raise if it was cut short, and release its connection whatever happens."""
    openai = sys.modules.get("openai")  # A client of the user's own needs no SDK.
    from_sdk = openai is not None and type(stream) in (openai.Stream, openai.AsyncStream)
    # A user's own client or wrapper shows no end marker, so its end is taken on trust.
    finished, answered = not from_sdk, False
    source = io.method(stream.response, "iter_bytes")() if from_sdk else stream
    source = source if io.is_async else io.iterate(source)
    abandoned = False
    try:
        async with aclosing(_decode(source, stream.response)) if from_sdk else nullcontext(source) as events:
            async for event in events:
                if event is None:
                    finished = True
                    break
                data = reply_as_dict(event)
                for choice in data.get("choices") or ():
                    answered = True
                    finished = finished or bool(choice.get("finish_reason"))
                yield data
    except GeneratorExit:
        # The event loop closes a generator that is dropped, and with it the connection. Waiting for that here would
        # collide with the end of `asyncio.run`, which closes this generator and each one around it at the same time.
        abandoned = io.is_async
        raise
    finally:
        if not abandoned:
            await aclose_stream(source)
            if from_sdk:
                await io.call(stream.response, "close")
    if not finished:
        raise IncompleteStreamError("The server closed the stream before the answer was complete; ask again.")
    if not answered:
        raise EmptyReplyError("The server's streamed reply has no choices.")


async def _decode(blocks: AsyncIterator[bytes], response: Any) -> AsyncGenerator[Any, None]:
    """Decode server-sent events, with None for `[DONE]`.

    The SDK hides that marker, and some servers send nothing else to tell a whole answer from a cut one.
    """
    openai, http = openai_sdk(), http_library()
    unread = b""
    try:
        payload: list[bytes] = []
        after_return = False
        async for block in blocks:
            # A CRLF may arrive in two halves.
            *lines, unread = _LINE_END.split(unread + (block.removeprefix(b"\n") if after_return else block))
            after_return = block.endswith(b"\r")
            for line in lines:
                if line.startswith(b"data:"):
                    payload.append(line[5:])
                elif payload and not line:
                    yield _event(b"\n".join(payload), response)
                    payload = []
    except http.TimeoutException as error:
        raise openai.APITimeoutError(request=response.request) from error
    except http.RequestError as error:
        raise IncompleteStreamError(f"The stream broke before the answer was complete: {error}") from error
    if unread.startswith(b"data:"):
        payload.append(unread[5:])
    if payload:  # The last event had no blank line after it: either it is whole, or the stream was cut inside it.
        try:
            last = _event(b"\n".join(payload), response)
        except ValueError:
            return
        yield last


def _event(payload: bytes, response: Any) -> Any:
    text = payload.strip()
    if text == b"[DONE]":
        return None
    event = (json.loads(text) if text else None) or {}
    if isinstance(event, dict) and (error := event.get("error")):
        message = error.get("message") if isinstance(error, dict) else error
        raise openai_sdk().APIError(str(message or "An error occurred during streaming"), response.request, body=error)
    return event


def add_stop_words(params: dict[str, Any], stop: list[str] | None) -> None:
    """Put a call's stop words among a model's parameters, which may have none of their own."""
    if stop is None:
        return
    if "stop" in params:
        raise ValueError("`stop` found in both the input and default params.")
    params["stop"] = stop


def sum_token_usage(total: dict[str, Any], usage: dict[str, Any] | None) -> dict[str, Any]:
    """Add one reply's counts, nested ones too, to a total."""
    summed = dict(total)
    for key, count in (usage or {}).items():
        so_far = summed.get(key)
        if isinstance(count, dict):
            summed[key] = sum_token_usage(so_far or {}, count)
        elif isinstance(count, (int, float)) and so_far is not None:
            summed[key] = so_far + count
        elif so_far is None:
            summed[key] = count
    return summed
