"""Cutting a conversation down to a number of tokens."""

from __future__ import annotations

import inspect
import json
import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from langchain_compat_core._support.old_api.changes import strictly_before, written_before
from langchain_compat_core.messages.ai import AIMessage
from langchain_compat_core.messages.base import BaseMessage
from langchain_compat_core.messages.openai_format import openai_role_of
from langchain_compat_core.messages.selection import MessageKinds, _is_message_type, runnable_without_messages
from langchain_compat_core.messages.system import SystemMessage
from langchain_compat_core.messages.utils import MessageLikeRepresentation, convert_to_messages

if TYPE_CHECKING:
    from langchain_compat_core.prompt_values import PromptValue
    from langchain_compat_core.tools.base import BaseTool

_Counter = Callable[[list[BaseMessage]], int]
_LARGEST_CORRECTION = 1.25


@runnable_without_messages
def trim_messages(
    messages: Iterable[MessageLikeRepresentation] | PromptValue,
    *,
    max_tokens: int,
    token_counter: Any,
    strategy: Literal["first", "last"] = "last",
    allow_partial: bool = False,
    end_on: MessageKinds | None = None,
    start_on: MessageKinds | None = None,
    include_system: bool = False,
    text_splitter: Any = None,
) -> list[BaseMessage]:
    """Keep the first or the last messages that fit in `max_tokens`.

    `token_counter` is a model, `"approximate"`, a function of a list of messages, or a function whose parameter is
    annotated `BaseMessage`. With `allow_partial`, one more message is kept in part: whole blocks, or else whole
    lines, or the pieces that `text_splitter` cuts.
    """
    if strategy not in ("first", "last"):
        raise ValueError(f"Unrecognized {strategy=}. Supported strategies are 'last' and 'first'.")
    if strategy == "first" and (start_on or include_system):
        raise ValueError(f"{'start_on' if start_on else 'include_system'} parameter is only valid with strategy='last'")
    count = _list_counter(token_counter)
    split = (getattr(text_splitter, "split_text", text_splitter) or _lines) if allow_partial else None
    given = convert_to_messages(messages)
    if strategy == "first":
        return _ending_on(_fitting(given, max_tokens, count, split, 1), end_on)

    given = _ending_on(given, end_on)
    system = given[:1] if include_system and given and isinstance(given[0], SystemMessage) else []
    budget = max(0, max_tokens - count(system)) if system else max_tokens
    if system and written_before("system_counted_apart"):
        # What a model adds to any conversation was counted once, where later it is twice.
        budget = max_tokens - (count(system * 2) - count(system))
    newest_first = _fitting(given[len(system) :][::-1], budget, count, split, -1)
    return system + _ending_on(newest_first, start_on)[::-1]


def _list_counter(counter: Any) -> _Counter:
    if isinstance(counter, str):
        if counter != "approximate":
            raise ValueError(f"Invalid token_counter shortcut '{counter}'. Available shortcuts: 'approximate'.")
        return count_tokens_approximately
    counter = getattr(counter, "get_num_tokens_from_messages", counter)
    if not callable(counter):
        raise ValueError(
            "'token_counter' expected to be a model that implements 'get_num_tokens_from_messages()' or a function. "
            f"Received object of type {type(counter)}."
        )
    if next(iter(inspect.signature(counter).parameters.values())).annotation in (BaseMessage, "BaseMessage"):
        return lambda messages: sum(map(counter, messages))
    return counter  # type: ignore[no-any-return]


def _lines(text: str) -> list[str]:
    *ended, last = text.split("\n")
    return [*(f"{line}\n" for line in ended), last]


def _ending_on(messages: list[BaseMessage], kinds: MessageKinds | None) -> list[BaseMessage]:
    end = len(messages)
    while kinds and end and not _is_message_type(messages[end - 1], kinds):
        end -= 1
    return messages[:end]


def _most(limit: int, budget: int, cost: Callable[[int], int]) -> int:
    """Return the largest number up to `limit` whose cost is within the budget, or 0."""
    return bisect_right(range(1, limit + 1), budget, key=cost)


def _fitting(
    messages: list[BaseMessage], budget: int, count: _Counter, split: Callable[[str], list[str]] | None, step: int
) -> list[BaseMessage]:
    """Keep the leading messages. With a `step` of -1 they are newest first, and a cut message keeps its end."""
    if not messages or count(messages) <= budget:
        return messages
    kept = messages[: _most(len(messages) - 1, budget, lambda size: count(messages[:size]))]
    if split is None or (len(kept) == len(messages) - 1 and strictly_before("any_message_cut")):
        return kept
    cut = messages[len(kept)]

    def holding(content: Any) -> BaseMessage:
        return cut.model_copy(update={"content": content})

    def part(pieces: Sequence[Any], size: int) -> Sequence[Any]:
        return pieces[:size] if step == 1 else pieces[-size:]

    blocks = [cut.content] if isinstance(cut.content, str) else cut.content
    if size := _most(len(blocks) - 1, budget, lambda size: count([*kept, holding(part(blocks, size))])):
        return [*kept, holding(part(blocks, size))]
    texts = (
        b if isinstance(b, str) else b.get("text")
        for b in blocks[::step]
        if isinstance(b, str) or b.get("type") == "text"
    )
    pieces = split(text) if (text := next(texts, None)) else []
    size = _most(len(pieces), budget - count(kept), lambda size: count([holding("".join(part(pieces, size)))]))
    return [*kept, holding("".join(part(pieces, size)))] if size else kept


def count_tokens_approximately(
    messages: Iterable[MessageLikeRepresentation],
    *,
    chars_per_token: float = 4.0,
    extra_tokens_per_message: float = 3.0,
    count_name: bool = True,
    tokens_per_image: int = 85,
    use_usage_metadata_scaling: bool = False,
    tools: list[BaseTool | dict[str, Any]] | None = None,
) -> int:
    """Estimate tokens from lengths. Scaling raises the estimate toward the last count that the provider reported."""
    given = convert_to_messages(messages)
    total: float = math.ceil(sum(len(json.dumps(_as_sent(tool))) for tool in tools or ()) / chars_per_token)
    providers: list[str | None] = []
    correction = 1.0
    for message in given:
        texts = [openai_role_of(message), getattr(message, "tool_call_id", ""), (count_name and message.name) or ""]
        for block in [message.content] if isinstance(message.content, str) else message.content:
            if isinstance(block, str):
                texts.append(block)
            elif block.get("type") in ("image", "image_url"):
                total += tokens_per_image
            else:
                texts.append(block.get("text", "") if block.get("type") == "text" else repr(block))
        if isinstance(message, AIMessage) and message.tool_calls and isinstance(message.content, str):
            texts.append(repr(message.tool_calls))  # Content in blocks holds its calls already.
        total += math.ceil(sum(map(len, texts)) / chars_per_token) + extra_tokens_per_message
        if isinstance(message, AIMessage):
            if (provider := message.response_metadata.get("model_provider")) or providers:
                providers.append(provider)
            if message.usage_metadata and total:
                correction = message.usage_metadata["total_tokens"] / total
    if use_usage_metadata_scaling and len(given) > 1 and len(set(providers)) == 1:
        total *= min(_LARGEST_CORRECTION, max(1.0, correction))
    return math.ceil(total)


def _as_sent(tool: BaseTool | dict[str, Any]) -> dict[str, Any]:
    if isinstance(tool, dict):
        return tool
    parameters = {key: value for key, value in tool._call_json_schema().items() if key not in ("title", "description")}
    return {"name": tool.name, "description": tool.description, "parameters": parameters}
