"""The stand-in model: deterministic answers in OpenAI's shapes."""

from __future__ import annotations

import json
import threading
from collections import deque
from collections.abc import Iterable
from typing import Any

from langchain_compat.standin.exchange import Request, Response, as_batch, failure
from langchain_compat.standin.improvise import fingerprint, improvise_message, improvise_text
from langchain_compat.standin.streams import deliver
from langchain_compat.standin.vectors import embed, recode

MODELS = ("gpt-3.5-turbo", "gpt-3.5-turbo-instruct", "gpt-4", "text-davinci-003", "text-embedding-ada-002")
CREATED = 1672531200
_REQUIRED = {"chat": "messages", "completion": "prompt", "embedding": "input", "moderations": "input"}
_MESSAGE_KEYS = {"content", "function_call", "tool_calls", "refusal"}


class StandInModel:
    """A responder that needs no model.

    It gives out `replies` in turn, one for each prompt, and improvises once they are used up. A reply is a text, an
    assistant message as a dict, or an HTTP status to fail with. `{"when": text, "reply": reply}` stands outside the
    turn and answers every prompt that holds the text, which suits concurrent programs.
    """

    def __init__(self, replies: Iterable[Any] = ()) -> None:
        if isinstance(replies, str | dict):
            raise ValueError("the replies must be a list")
        self._queue: deque[Any] = deque()
        self._rules: list[tuple[str, Any]] = []
        self._lock = threading.Lock()
        for number, reply in enumerate(replies, 1):
            if isinstance(reply, dict) and reply.keys() == {"when", "reply"} and isinstance(reply["when"], str):
                self._rules.append((reply["when"], _checked(reply["reply"], number)))
            else:
                self._queue.append(_checked(reply, number))

    @property
    def unused(self) -> int:
        """How many replies still wait for their turn."""
        return len(self._queue)

    def __call__(self, request: Request) -> Response:
        kind = request.kind
        if kind.partition("/")[0] in ("models", "engines"):
            return _describe_models(kind.partition("/")[2])
        if kind not in _REQUIRED:
            served = "chat/completions, completions, embeddings, moderations and models"
            return failure(404, f"The stand-in serves {served}, not {request.endpoint or '/'}.")
        if request.fields.get(_REQUIRED[kind]) is None:
            return failure(400, f"The request needs a JSON body with '{_REQUIRED[kind]}'.")
        if kind == "embedding":
            return _embeddings(request)
        return _moderations(request) if kind == "moderations" else self._complete(request)

    def _complete(self, request: Request) -> Response:
        fields, chat = request.fields, request.kind == "chat"
        prompts = [_transcript(fields["messages"])] if chat else list(map(str, as_batch(fields["prompt"])))
        choices: list[dict[str, Any]] = []
        for prompt in prompts:
            for _ in range(fields.get("n") or 1):
                reply = self._scripted(prompt)
                if isinstance(reply, int):
                    return failure(reply, f"The stand-in was scripted to fail with status {reply}.")
                if reply is None:
                    reply = improvise_message(prompt, fields) if chat else {"content": improvise_text(prompt)}
                choices.append({"index": len(choices), "logprobs": None, **_choice(reply, prompt, chat=chat)})
        asked = sum(map(_count_tokens, prompts))
        said = sum(_count_tokens(choice["message"]["content"] if chat else choice["text"]) for choice in choices)
        completion = {
            "id": f"stand-in-{fingerprint(''.join(prompts))}",
            "object": "chat.completion" if chat else "text_completion",
            "created": CREATED,
            "model": _model_of(request),
            "choices": choices,
            "usage": {"prompt_tokens": asked, "completion_tokens": said, "total_tokens": asked + said},
        }
        return deliver(completion, request)

    def _scripted(self, prompt: str) -> Any:
        for text, reply in self._rules:
            if text in prompt:
                return reply
        with self._lock:
            return self._queue.popleft() if self._queue else None


def _checked(reply: Any, number: int) -> Any:
    if isinstance(reply, str):
        return {"content": reply}
    if isinstance(reply, int) and 400 <= reply < 600:
        return reply
    if isinstance(reply, dict) and reply.keys() & _MESSAGE_KEYS and isinstance(reply.get("content") or "", str):
        try:
            _choice(reply, "", chat=True)
        except (AttributeError, KeyError, TypeError):
            raise ValueError(f'reply {number}: write each call as {{"name": ..., "arguments": {{...}}}}') from None
        return reply
    raise ValueError(
        f"reply {number} must be a text (in quotes, if it looks like a number), an error status from 400 to 599, "
        'a message with "content", "function_call" or "tool_calls", or {"when": text, "reply": ...}'
    )


def _choice(reply: dict[str, Any], prompt: str, *, chat: bool) -> dict[str, Any]:
    if not chat:
        return {"text": reply.get("content") or "", "finish_reason": "stop"}
    message, reason = {"role": "assistant", "content": None, **reply}, "stop"
    if reply.get("function_call"):
        message["function_call"], reason = _function(reply["function_call"]), "function_call"
    if reply.get("tool_calls"):
        reason = "tool_calls"
        message["tool_calls"] = [
            {
                "id": call.get("id") or f"call_{fingerprint(prompt)}_{index}",
                "type": "function",
                "function": _function(call.get("function", call)),
            }
            for index, call in enumerate(reply["tool_calls"])
        ]
    return {"message": message, "finish_reason": reason}


def _function(call: dict[str, Any]) -> dict[str, Any]:
    arguments = call.get("arguments", {})
    return {"name": call["name"], "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments)}


def _transcript(messages: list[dict[str, Any]]) -> str:
    contents = (message.get("content") or "" for message in messages)
    return "\n".join(
        content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
        for content in contents
    )


def _count_tokens(item: str | list[int] | None) -> int:
    return len(item.split() if isinstance(item, str) else item or ())


def _model_of(request: Request) -> str:
    return request.fields.get("model") or request.deployment or "stand-in"


def _embeddings(request: Request) -> Response:
    items, model = as_batch(request.fields["input"]), _model_of(request)
    # Programs size their indexes for the real model.
    size = request.fields.get("dimensions") or (3072 if model.endswith("3-large") else 1536)
    encoding = request.fields.get("encoding_format")
    data = [
        {"object": "embedding", "index": index, "embedding": recode(embed(item, size), encoding)}
        for index, item in enumerate(items)
    ]
    tokens = sum(map(_count_tokens, items))
    usage = {"prompt_tokens": tokens, "total_tokens": tokens}
    return Response({"object": "list", "model": model, "data": data, "usage": usage})


def _moderations(request: Request) -> Response:
    results = [{"flagged": False, "categories": {}, "category_scores": {}} for _ in as_batch(request.fields["input"])]
    return Response({"id": "stand-in", "model": _model_of(request), "results": results})


def _describe_models(name: str) -> Response:
    models = [
        {"id": model, "object": "model", "created": CREATED, "owned_by": "stand-in"}
        for model in ([name] if name else MODELS)
    ]
    return Response(models[0] if name else {"object": "list", "data": models})
