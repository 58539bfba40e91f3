"""One spelling for the requests that mean the same to the API."""

from __future__ import annotations

import contextlib
import hashlib
import json
from typing import Any
from urllib.parse import parse_qsl

from langchain_compat._commands.report.diff import canonical
from langchain_compat.standin.exchange import Request, as_batch
from langchain_compat.standin.routes.shapes import without
from langchain_compat.standin.routes.table import ROUTES

# What the API assumes for a field that is left out.
_ASSUMED: dict[str, Any] = {
    "best_of": 1,
    "echo": False,
    "frequency_penalty": 0,
    "function_call": "auto",
    "functions": [],
    "logit_bias": {},
    "logprobs": False,
    "n": 1,
    "parallel_tool_calls": True,
    "presence_penalty": 0,
    "response_format": {"type": "text"},
    "stop": [],
    "stream": False,
    "temperature": 1,
    "tool_choice": "auto",
    "tools": [],
    "top_p": 1,
}
_ASSUMED_BY_OLLAMA: dict[str, Any] = {
    "format": "",
    "images": [],
    "raw": False,
    "stream": True,
    "tools": [],
}
# These choose how the answer is packed. The model never sees them.
_PACKAGING = ("encoding_format", "stream_options")


def normalize_request(request: Request) -> dict[str, Any]:
    """The request as one JSON object: its `endpoint`, its query and the fields of its body that say something."""
    assumed = {**_ASSUMED, "max_tokens": 16} if request.kind == "completion" else _ASSUMED
    given = request.fields
    if request.vendor == "ollama":
        assumed = _ASSUMED_BY_OLLAMA
        if isinstance(options := given.get("options") or {}, dict):
            given = given | {"options": {name: it for name, it in options.items() if it is not None}}
    fields = {
        name: value
        for name, value in given.items()
        if value is not None
        and name not in _PACKAGING
        and not (name in assumed and canonical(value) == canonical(assumed[name]))
    }
    for name, respell in _SPELLINGS.items():
        if name in fields and (name, request.kind) != ("input", "responses"):
            with contextlib.suppress(AttributeError, KeyError, TypeError):  # A malformed field is compared as it is.
                fields[name] = respell(fields[name])
    if request.deployment and "/deployments/" in request.path:
        fields.pop("model", None)  # Azure goes by the deployment, and each client fills `model` in its own way.
        fields["deployment"] = request.deployment
    elif request.deployment:
        fields["model"] = request.deployment
    if isinstance(request.body, bytes):
        fields["body"] = describe_bytes(request)
    elif request.body is not None and not isinstance(request.body, dict):
        fields["body"] = request.body
    endpoint = request.endpoint if request.method == "POST" else f"{request.method} {request.endpoint}"
    return {"endpoint": endpoint, **dict(parse_qsl(request.path.partition("?")[2])), **fields}


def uses_functions(fields: dict[str, Any]) -> bool:
    return "functions" in fields


def numbered_calls(fields: dict[str, Any]) -> dict[str, Any]:
    """An id only pairs a tool call with its result, so each becomes the place of its call among the others."""
    numbers: dict[Any, int] = {}

    def numbered(part: dict[str, Any], key: str) -> dict[str, Any]:
        return {**part, key: numbers.setdefault(part[key], len(numbers) + 1)} if part.get(key) else part

    def message(given: dict[str, Any]) -> dict[str, Any]:
        calls = [numbered(call, "id") for call in given.get("tool_calls") or ()]
        return numbered({**given, "tool_calls": calls} if calls else given, "tool_call_id")

    with contextlib.suppress(AttributeError, KeyError, TypeError):  # A malformed request is compared as it is.
        return {**fields, "messages": list(map(message, fields["messages"]))}
    return fields


def as_chat(fields: dict[str, Any]) -> dict[str, Any]:
    """A normalized request in the fields of OpenAI's chat with tools, so that two routes can be compared.

    Embeddings take the fields of OpenAI's. Fields that have no counterpart stay as they are.
    """
    if route := ROUTES.get(str(fields["endpoint"])):
        with contextlib.suppress(AttributeError, KeyError, TypeError):  # A malformed request is compared as it is.
            asked = route.question(fields)
            if route.kind == "completion":
                asked = {**without(asked, "prompt"), "messages": [{"role": "user", "content": asked["prompt"]}]}
            chat = normalize_request(Request("POST", "/chat/completions", asked))
            return chat if route.kind == "embedding" else _with_tools(chat)
    return fields


def _with_tools(fields: dict[str, Any]) -> dict[str, Any]:
    chat = without(fields, "functions", "function_call")
    if uses_functions(fields):
        chat["tools"] = [{"type": "function", "function": function} for function in fields["functions"]]
    if "tools" in chat:
        chat["tools_sent_as"] = "functions" if uses_functions(fields) else "tools"
    if choice := fields.get("function_call"):
        chat["tool_choice"] = {"type": "function", "function": choice} if isinstance(choice, dict) else choice
    return {**chat, "messages": list(map(_without_ids, fields["messages"]))}


def _without_ids(message: dict[str, Any]) -> dict[str, Any]:
    """Functions and Ollama's tools have no ids: a result follows its call."""
    if message.get("role") in ("function", "tool"):
        return {**without(message, "name", "tool_call_id", "tool_name"), "role": "tool"}
    calls = [{"function": message["function_call"]}] if "function_call" in message else message.get("tool_calls")
    if not calls:
        return message
    return {**without(message, "function_call"), "tool_calls": [without(call, "id") for call in calls]}


def describe_bytes(request: Request) -> str:
    """An upload's size and digest, without the random boundary of a form."""
    boundary = request.headers.get("content-type", "").partition("boundary=")[2].strip('"')
    data = request.body.replace(boundary.encode(), b"")
    return f"{len(data)} bytes, sha256 {hashlib.sha256(data).hexdigest()[:16]}"


def _message(message: dict[str, Any]) -> dict[str, Any]:
    fields = {name: value for name, value in message.items() if value is not None and value != []}
    content = fields.get("content")
    if isinstance(content, list) and len(content) == 1 and content[0].keys() == {"type", "text"}:
        fields["content"] = content[0]["text"]
    if "function_call" in fields:
        fields["function_call"] = _call(fields["function_call"])
    if "tool_calls" in fields:
        fields["tool_calls"] = [
            {"id": call.get("id"), "function": _call(call["function"])} for call in fields["tool_calls"]
        ]
    if fields.get("content") == "" and fields.keys() & {"function_call", "tool_calls"}:
        del fields["content"]
    return fields


def _call(call: dict[str, Any]) -> dict[str, Any]:
    """Some releases send the model's arguments back as they came, and others parse and write them again."""
    try:
        return {**call, "arguments": json.loads(call["arguments"])}
    except (TypeError, ValueError):
        return call


def _function(function: dict[str, Any]) -> dict[str, Any]:
    unsaid = {"strict": False, "description": ""}
    return {name: value for name, value in function.items() if value is not None and value != unsaid.get(name)}


def _unbatched(value: Any) -> Any:
    items = as_batch(value)
    return items[0] if len(items) == 1 else items


_SPELLINGS: dict[str, Any] = {
    "messages": lambda messages: list(map(_message, messages)),
    "functions": lambda functions: list(map(_function, functions)),
    "tools": lambda tools: [{**tool, "function": _function(tool["function"])} for tool in tools],
    "prompt": _unbatched,
    "input": _unbatched,
    "stop": lambda stop: [stop] if isinstance(stop, str) else sorted(set(stop)),
}
