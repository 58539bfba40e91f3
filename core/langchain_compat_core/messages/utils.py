"""Turning dicts, pairs and chunks into messages, and messages into one text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal

from langchain_compat_core.exceptions import ErrorCode, create_message
from langchain_compat_core.messages.ai import AIMessage
from langchain_compat_core.messages.base import BaseMessage, BaseMessageChunk, text_of_content
from langchain_compat_core.messages.human import HumanMessage

if TYPE_CHECKING:
    from langchain_compat_core.prompt_values import PromptValue

MessageLikeRepresentation = (
    BaseMessage | list[str] | tuple[str, str | list[str | dict[str, Any]]] | str | dict[str, Any]
)

# A message's `type`, and the module and name of its class. Each is imported when first met.
_WHOLE_CLASSES = {
    "ai": ("ai", "AIMessage"),
    "human": ("human", "HumanMessage"),
    "chat": ("chat", "ChatMessage"),
    "system": ("system", "SystemMessage"),
    "function": ("function", "FunctionMessage"),
    "tool": ("tool", "ToolMessage"),
}
MESSAGE_CLASS_HOMES = {
    **_WHOLE_CLASSES,
    **{f"{name}Chunk": (module, f"{name}Chunk") for module, name in _WHOLE_CLASSES.values()},
    "remove": ("modifier", "RemoveMessage"),
}
_TYPE_OF_ROLE = {
    **{type: type for type in ("human", "ai", "system", "function", "tool", "remove")},
    "user": "human",
    "assistant": "ai",
    "developer": "system",
}
_TYPE_OF_CLASS_NAME = {name: type for type, (_, name) in MESSAGE_CLASS_HOMES.items() if type in _TYPE_OF_ROLE}
# The keys of a message dict that are fields; the rest go to `additional_kwargs`.
_COMMON_KEYS = ("name", "tool_call_id", "tool_calls", "id", "response_metadata")
_OWN_KEYS = {"human": ("example",), "ai": ("example",), "tool": ("artifact", "status")}


@cache
def message_class_of(type: str) -> type[BaseMessage]:
    """Return the class of the messages that have this `type`."""
    if type not in MESSAGE_CLASS_HOMES:
        raise ValueError(f"Got unexpected message type: {type}")
    module, name = MESSAGE_CLASS_HOMES[type]
    return getattr(import_module(f"langchain_compat_core.messages.{module}"), name)  # type: ignore[no-any-return]


@cache
def whole_type_of(kind: type) -> str | None:
    """Say which of the six kinds of message a class, or the chunk class, belongs to."""
    homes = {
        (f"langchain_compat_core.messages.{module}", name): type for type, (module, name) in _WHOLE_CLASSES.items()
    }
    return next((homes[home] for base in kind.__mro__ if (home := (base.__module__, base.__name__)) in homes), None)


def message_from_fields(fields: dict[str, Any]) -> BaseMessage:
    """Rebuild a message from its `model_dump()`."""
    kind = message_class_of(fields["type"]) if fields.get("type") in MESSAGE_CLASS_HOMES else BaseMessage
    return kind(**fields)


def _message_from_dict(message: dict[str, Any]) -> BaseMessage:
    # Around 0.0.310 a chunk's data gave the type of the whole message.
    fields = {key: value for key, value in message["data"].items() if key != "type"}
    return message_class_of(message["type"])(**fields)


def messages_from_dict(messages: Sequence[dict[str, Any]]) -> list[BaseMessage]:
    """Undo `messages_to_dict`."""
    return [_message_from_dict(message) for message in messages]


def message_chunk_to_message(chunk: BaseMessage) -> BaseMessage:
    """Return the whole message that a sum of chunks stands for."""
    if not isinstance(chunk, BaseMessageChunk):
        return chunk
    whole = next(
        kind for kind in type(chunk).__mro__ if issubclass(kind, BaseMessage) and not issubclass(kind, BaseMessageChunk)
    )
    dropped = () if whole is BaseMessage else ("type", "tool_call_chunks", "chunk_position")
    return whole(**{key: value for key, value in chunk if key not in dropped})


def messages_equal_ignoring_ids(
    left: BaseMessage | Sequence[BaseMessage], right: BaseMessage | Sequence[BaseMessage]
) -> bool:
    """Compare two messages, or two lists of them, in everything but their ids."""

    def same(one: object, other: object) -> bool:
        if not (isinstance(one, BaseMessage) and isinstance(other, BaseMessage)):
            return False
        return one == other.model_copy(update={"id": one.id})

    if isinstance(left, BaseMessage) or isinstance(right, BaseMessage):
        return same(left, right)
    return len(left) == len(right) and all(map(same, left, right))


def _coercion_failure(message: str) -> str:
    return create_message(message=message, error_code=ErrorCode.MESSAGE_COERCION_FAILURE)


def _from_openai_call(call: dict[str, Any]) -> dict[str, Any]:
    if "function" not in call:
        return call
    import json

    args = call["function"]["arguments"]
    args = json.loads(args, strict=False) if isinstance(args, str) else args
    return {"name": call["function"]["name"], "args": args, "id": call["id"], "type": "tool_call"}


def _create_message_from_message_type(message_type: str, content: Any, **given: Any) -> BaseMessage:
    if (type := _TYPE_OF_ROLE.get(message_type)) is None:
        raise ValueError(
            _coercion_failure(
                f"Unexpected message type: '{message_type}'. "
                "Use one of 'human', 'user', 'ai', 'assistant', 'function', 'tool', 'system', or 'developer'."
            )
        )
    if not given and type == message_type != "remove":
        return message_class_of(type)(content)
    fields = {key: given.pop(key, None) for key in _COMMON_KEYS}
    given.update(given.pop("additional_kwargs", None) or {})
    fields.update({key: given.pop(key, None) for key in _OWN_KEYS.get(type, ())})
    if message_type == "developer":
        given["__openai_role__"] = "developer"
    if fields["tool_calls"]:
        fields["tool_calls"] = [_from_openai_call(call) for call in fields["tool_calls"]]
    fields.update(additional_kwargs=given or None, content=None if type == "remove" else content)
    return message_class_of(type)(**{key: value for key, value in fields.items() if value is not None})


def _convert_to_message(message: MessageLikeRepresentation) -> BaseMessage:
    if isinstance(message, BaseMessage):
        return message
    if isinstance(message, str):
        return HumanMessage(message)
    if isinstance(message, dict):
        fields = _unwrap_serialized(message)
        role_key = "role" if "role" in fields else "type"
        if role_key not in fields or "content" not in fields:
            raise ValueError(_coercion_failure(f"Message dict must contain 'role' and 'content' keys, got {message}"))
        return _create_message_from_message_type(fields.pop(role_key), fields.pop("content") or "", **fields)
    if not isinstance(message, Sequence):
        raise NotImplementedError(_coercion_failure(f"Unsupported message type: {type(message)}"))
    if len(message) != 2:
        raise NotImplementedError("Message as a sequence must be (role string, template)")
    return _create_message_from_message_type(message[0], message[1])


def _unwrap_serialized(message: dict[str, Any]) -> dict[str, Any]:
    """Return a copy of a message dict's fields, which `dumpd` keeps one level down."""
    match message:
        case {"lc": 1, "type": "constructor", "id": [*_, str(name)], "kwargs": dict(fields)}:
            if type := _TYPE_OF_CLASS_NAME.get(name.removesuffix("Chunk")):
                return {**fields, "type": type}
    return dict(message)


def convert_to_messages(messages: Iterable[MessageLikeRepresentation] | PromptValue) -> list[BaseMessage]:
    """Make messages of strings, `(role, content)` pairs, OpenAI-style dicts or a prompt value."""
    if hasattr(messages, "to_messages"):
        return messages.to_messages()
    return [_convert_to_message(message) for message in messages]


def get_buffer_string(
    messages: Sequence[BaseMessage],
    human_prefix: str = "Human",
    ai_prefix: str = "AI",
    *,
    system_prefix: str = "System",
    function_prefix: str = "Function",
    tool_prefix: str = "Tool",
    message_separator: str = "\n",
    format: Literal["prefix", "xml"] = "prefix",
) -> str:
    """Write a conversation as one text: lines of `Human: …`, or XML elements that no content can break out of."""
    if format not in ("prefix", "xml"):
        raise ValueError(f"Unrecognized format={format!r}. Supported formats are 'prefix' and 'xml'.")
    prefixes = {
        "human": human_prefix,
        "ai": ai_prefix,
        "system": system_prefix,
        "function": function_prefix,
        "tool": tool_prefix,
    }
    write = _prefixed_line
    if format == "xml":
        from langchain_compat_core.messages.xml import message_as_xml as write

        prefixes = {kind: prefix.lower() for kind, prefix in prefixes.items()}
    lines = []
    for message in messages:
        if (kind := whole_type_of(message.__class__)) is None:
            raise ValueError(f"Got unsupported message type: {message}")
        lines.append(write(message.role if kind == "chat" else prefixes[kind], message))  # type: ignore[attr-defined]
    return message_separator.join(lines)


def _prefixed_line(role: str, message: BaseMessage) -> str:
    calls = isinstance(message, AIMessage) and (message.tool_calls or message.additional_kwargs.get("function_call"))
    return f"{role}: {text_of_content(message.content)}{calls or ''}"
