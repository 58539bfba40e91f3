"""Filtering messages, and merging neighbours of one kind."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial, wraps
from typing import TYPE_CHECKING, Any

from langchain_compat_core.messages.ai import AIMessage
from langchain_compat_core.messages.base import BaseMessage
from langchain_compat_core.messages.tool import ToolMessage
from langchain_compat_core.messages.utils import (
    MessageLikeRepresentation,
    convert_to_messages,
    message_chunk_to_message,
    message_class_of,
    whole_type_of,
)

if TYPE_CHECKING:
    from langchain_compat_core.prompt_values import PromptValue

MessageKinds = str | type[BaseMessage] | Sequence[str | type[BaseMessage]]


def runnable_without_messages(function: Callable[..., list[BaseMessage]]) -> Callable[..., Any]:
    """Make a function of messages return a Runnable when it is given only its options."""

    @wraps(function)
    def call(messages: Any = None, **options: Any) -> Any:
        if messages is not None:
            return function(messages, **options)
        from langchain_compat_core.runnables.function import RunnableLambda

        return RunnableLambda(partial(function, **options), name=function.__name__)

    return call


def _is_message_type(message: BaseMessage, type_: MessageKinds) -> bool:
    kinds = [type_] if isinstance(type_, (str, type)) else type_
    return any(message.type == kind if isinstance(kind, str) else isinstance(message, kind) for kind in kinds)


@runnable_without_messages
def filter_messages(
    messages: Iterable[MessageLikeRepresentation] | PromptValue,
    *,
    include_names: Sequence[str] | None = None,
    exclude_names: Sequence[str] | None = None,
    include_types: Sequence[str | type[BaseMessage]] | None = None,
    exclude_types: Sequence[str | type[BaseMessage]] | None = None,
    include_ids: Sequence[str] | None = None,
    exclude_ids: Sequence[str] | None = None,
    exclude_tool_calls: Sequence[str] | bool | None = None,
) -> list[BaseMessage]:
    """Keep the messages that meet any `include_` condition, if one is given, and no `exclude_` condition."""

    def matcher(names: Any, types: Any, ids: Any) -> Callable[[BaseMessage], bool]:
        names, ids = ({given} if isinstance(given, str) else set(given or ()) for given in (names, ids))
        return lambda message: message.name in names or message.id in ids or _is_message_type(message, types or ())

    included = matcher(include_names, include_types, include_ids)
    excluded = matcher(exclude_names, exclude_types, exclude_ids)
    kept = [message for message in convert_to_messages(messages) if not excluded(message)]
    if include_names or include_types or include_ids:
        kept = list(filter(included, kept))
    if not exclude_tool_calls:
        return kept
    ids = None if exclude_tool_calls is True else set(exclude_tool_calls)
    return [left for message in kept if (left := _without_calls(message, ids)) is not None]


def _without_calls(message: BaseMessage, ids: set[str] | None) -> BaseMessage | None:
    """Remove some tool calls and their results, or with `None` all of them."""
    if isinstance(message, ToolMessage):
        return None if ids is None or message.tool_call_id in ids else message
    if not (isinstance(message, AIMessage) and message.tool_calls):
        return message
    if ids is None or not (calls := [call for call in message.tool_calls if call["id"] not in ids]):
        return None
    content = message.content
    if isinstance(content, list):
        content = [b for b in content if isinstance(b, str) or b.get("type") != "tool_use" or b.get("id") not in ids]
    return message.model_copy(update={"tool_calls": calls, "content": content})


@runnable_without_messages
def merge_message_runs(
    messages: Iterable[MessageLikeRepresentation] | PromptValue, *, chunk_separator: str = "\n"
) -> list[BaseMessage]:
    """Join each run of messages of one kind into a single message. Tool results stay apart."""
    runs: list[list[BaseMessage]] = []
    for message in convert_to_messages(messages or ()):
        if runs and _continues(runs[-1][0], message):
            runs[-1].append(message)
        else:
            runs.append([message])
    return [run[0] if len(run) == 1 else _merged(run, chunk_separator) for run in runs]


def _continues(first: BaseMessage, message: BaseMessage) -> bool:
    kind = whole_type_of(message.__class__)
    if kind in (None, "tool") or not isinstance(message, type(first)):
        return False
    speaker = {"chat": "role", "function": "name"}.get(str(kind))
    return speaker is None or getattr(first, speaker) == getattr(message, speaker)


def _merged(run: list[BaseMessage], separator: str) -> BaseMessage:
    chunk_class = message_class_of(f"{message_class_of(whole_type_of(run[0].__class__)).__name__}Chunk")
    chunks: list[Any] = []
    is_text, has_text = True, False
    for message in run:
        fields = {key: value for key, value in message if key != "type"}
        is_text = is_text and isinstance(message.content, str)
        if is_text and has_text and message.content:
            fields["content"] = f"{separator}{message.content}"
        has_text = has_text or bool(message.content)
        chunks.append(chunk_class(**{**fields, "response_metadata": {}} if chunks else fields))
    return message_chunk_to_message(chunks[0] + chunks[1:])
