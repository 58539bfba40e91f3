"""What a model says, and what that cost."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import reduce
from typing import TYPE_CHECKING, Any, Literal, cast

from pydantic import Field
from typing_extensions import NotRequired, TypedDict

from langchain_compat_core._support.ids import LC_AUTO_PREFIX, LC_ID_PREFIX
from langchain_compat_core._support.old_api.changes import strictly_before
from langchain_compat_core.messages.base import (
    TEXT_ONLY_FIELDS,
    BaseMessage,
    BaseMessageChunk,
    ExampleFlag,
    MessageContent,
)
from langchain_compat_core.messages.tool import (
    InvalidToolCall,
    ToolCall,
    ToolCallChunk,
    default_tool_chunk_parser,
    default_tool_parser,
    invalid_tool_call,
    tool_call,
    tool_call_chunk,
)
from langchain_compat_core.utils._merge import merge_lists

if TYPE_CHECKING:
    from typing_extensions import Self

    from langchain_compat_core.messages.content import ContentBlock

# For each field of calls: the `type` of its entries, the keys that they must have, and those that default to None.
_CALL_SHAPES = {
    "tool_calls": ("tool_call", ("name", "args", "id"), ()),
    "invalid_tool_calls": ("invalid_tool_call", (), ("name", "args", "id", "error")),
    "tool_call_chunks": ("tool_call_chunk", (), ("name", "args", "id", "index")),
}


class InputTokenDetails(TypedDict, total=False):
    """Kinds of input token. They need not add up to the total."""

    audio: int
    cache_creation: int
    cache_read: int


class OutputTokenDetails(TypedDict, total=False):
    """Kinds of output token. They need not add up to the total."""

    audio: int
    reasoning: int


class UsageMetadata(TypedDict):
    """Token counts, in one form for all providers."""

    input_tokens: int
    output_tokens: int
    total_tokens: int
    input_token_details: NotRequired[InputTokenDetails]
    output_token_details: NotRequired[OutputTokenDetails]


class AIMessage(BaseMessage, ExampleFlag):
    """A model's answer, with the tools that it wants called."""

    tool_calls: list[ToolCall] = Field(default_factory=list)
    invalid_tool_calls: list[InvalidToolCall] = Field(default_factory=list)
    usage_metadata: UsageMetadata | None = None
    type: Literal["ai"] = "ai"

    if TYPE_CHECKING:  # Type checkers would derive a signature of keywords only from the fields.

        def __init__(self, content: MessageContent | None = None, **kwargs: Any) -> None: ...

    def _fields_of_blocks(self, blocks: list[ContentBlock], given: dict[str, Any]) -> dict[str, Any]:
        calls = [block for block in blocks if block.get("type") == "tool_call"]
        return {"content": blocks, "tool_calls": given.get("tool_calls", calls)}

    def _validate(self, fields: dict[str, Any]) -> None:
        given = [field for field in _CALL_SHAPES if fields.get(field)]
        for field in given:
            fields[field] = [_shaped_call(call, *_CALL_SHAPES[field]) for call in fields[field]]
        if not given and isinstance(extras := fields.get("additional_kwargs"), dict) and extras.get("tool_calls"):
            # Calls in another format than OpenAI's simply stay where they are.
            with suppress(AttributeError, KeyError, TypeError):
                fields.update(self._fields_of_openai_calls(extras["tool_calls"]))
        super()._validate(fields)
        if self.tool_calls or self.invalid_tool_calls:
            self._shape_calls_as_released()

    def _shape_calls_as_released(self) -> None:
        if strictly_before("tool_calls_with_type"):
            for field in _CALL_SHAPES:
                for call in self.__dict__.get(field, ()):
                    call.pop("type", None)

    def _fields_of_openai_calls(self, raw_calls: list[dict[str, Any]]) -> dict[str, Any]:
        valid, invalid = default_tool_parser(raw_calls)
        return {"tool_calls": valid, "invalid_tool_calls": invalid}

    @property
    def lc_attributes(self) -> dict[str, Any]:
        return {"tool_calls": self.tool_calls, "invalid_tool_calls": self.invalid_tool_calls}

    @property
    def content_blocks(self) -> list[ContentBlock]:
        """The content and the tool calls as standard blocks, translated from the provider's format."""
        from langchain_compat_core.messages.block_translators.standard import standard_answer_blocks

        return standard_answer_blocks(self)

    def pretty_repr(self, html: bool = False) -> str:
        lines = [super().pretty_repr(html=html).strip()]
        for heading, calls in (("Tool Calls:", self.tool_calls), ("Invalid Tool Calls:", self.invalid_tool_calls)):
            if calls:
                lines += [heading, *map(_describe_call, calls)]
        return "\n".join(lines).strip()


class AIMessageChunk(AIMessage, BaseMessageChunk):
    """A piece of an `AIMessage`. Its `tool_calls` are what can be read so far from its `tool_call_chunks`."""

    type: Literal["AIMessageChunk"] = "AIMessageChunk"  # type: ignore[assignment]
    tool_call_chunks: list[ToolCallChunk] = Field(default_factory=list)
    chunk_position: Literal["last"] | None = None

    if TYPE_CHECKING:  # Type checkers would derive a signature of keywords only from the fields.

        def __init__(self, content: MessageContent | None = None, **kwargs: Any) -> None: ...

    def _validate(self, fields: dict[str, Any]) -> None:
        super()._validate(fields)
        if self.tool_call_chunks or self.tool_calls or self.invalid_tool_calls:
            self.init_tool_calls()._shape_calls_as_released()
        if self.chunk_position:
            self.init_server_tool_calls()

    def _fields_of_openai_calls(self, raw_calls: list[dict[str, Any]]) -> dict[str, Any]:
        return {"tool_call_chunks": default_tool_chunk_parser(raw_calls)}

    def init_tool_calls(self) -> Self:
        """Derive the tool calls from their pieces, or the pieces from the calls."""
        if not self.tool_call_chunks:
            import json

            texts: list[Any] = [{**call, "args": json.dumps(call["args"])} for call in self.tool_calls]
            self.tool_call_chunks = [
                tool_call_chunk(name=call["name"], args=call["args"], id=call["id"])
                for call in (*texts, *self.invalid_tool_calls)
            ]
            return self
        self.tool_calls, self.invalid_tool_calls = [], []
        for piece in self.tool_call_chunks:
            if (args := _partial_arguments(piece["args"])) is None:
                self.invalid_tool_calls.append(
                    invalid_tool_call(name=piece["name"], args=piece["args"], id=piece["id"])
                )
            else:
                self.tool_calls.append(tool_call(name=piece["name"] or "", args=args, id=piece["id"]))
        calls = {call["id"]: call for call in self.tool_calls if call["id"]}

        def finish(block: dict[str, Any]) -> dict[str, Any]:
            if block.get("type") != "tool_call_chunk" or block.get("id") not in calls:
                return block
            return {**calls[block["id"]], **({"extras": block["extras"]} if "extras" in block else {})}

        return self._finish_blocks(finish)

    def init_server_tool_calls(self) -> Self:
        """Parse the arguments of the tools that the provider ran itself, once they have all arrived."""
        return self._finish_blocks(_finished_server_call)

    def _finish_blocks(self, finish: Callable[[dict[str, Any]], dict[str, Any]]) -> Self:
        is_standard = self.response_metadata.get("output_version") == "v1"
        if self.chunk_position == "last" and is_standard and isinstance(self.content, list):
            self.content = [finish(block) if isinstance(block, dict) else block for block in self.content]
        return self

    def _joined_fields(self, chunks: list[Any]) -> dict[str, Any]:
        fields = super()._joined_fields(chunks)
        pieces, usages, ids = [], [], []
        for chunk in chunks:
            own = chunk.__dict__  # A chunk of another kind lacks most of these.
            if own.get("tool_call_chunks"):
                pieces.append(own["tool_call_chunks"])
            if own.get("usage_metadata") is not None:
                usages.append(own["usage_metadata"])
            if own.get("chunk_position"):
                fields["chunk_position"] = "last"
            if own["id"]:
                ids.append(own["id"])
        if pieces:
            fields["tool_call_chunks"] = merge_lists(self.tool_call_chunks and pieces.pop(0), *pieces)
        if usages:
            fields["usage_metadata"] = reduce(add_usage, usages, None)
        if ids:
            fields["id"] = min(dict.fromkeys(ids), key=_id_rank)
        return fields


def _text_only_answer(text: str) -> dict[str, Any]:
    return {
        "content": text,
        "additional_kwargs": {},
        "response_metadata": {},
        "type": "ai",
        "name": None,
        "id": None,
        "tool_calls": [],
        "invalid_tool_calls": [],
        "usage_metadata": None,
    }


def _text_only_chunk(text: str) -> dict[str, Any]:
    return {
        "content": text,
        "additional_kwargs": {},
        "response_metadata": {},
        "type": "AIMessageChunk",
        "name": None,
        "id": None,
        "tool_calls": [],
        "invalid_tool_calls": [],
        "usage_metadata": None,
        "tool_call_chunks": [],
        "chunk_position": None,
    }


TEXT_ONLY_FIELDS.update({AIMessage: _text_only_answer, AIMessageChunk: _text_only_chunk})


def _shaped_call(call: Any, type: str, required: tuple[str, ...], optional: tuple[str, ...]) -> Any:
    if not isinstance(call, Mapping):
        return call  # pydantic says what is wrong with it.
    return {key: call.get(key) for key in required + optional if key in call or key in optional} | {"type": type}


def _partial_arguments(text: str | None) -> dict[str, Any] | None:
    if not text:
        return {}
    if not text.lstrip().startswith("{"):
        return None
    from langchain_compat_core.utils.json import parse_partial_json

    try:
        return cast("dict[str, Any] | None", parse_partial_json(text))
    except (ValueError, RecursionError):
        return None


def _finished_server_call(block: dict[str, Any]) -> dict[str, Any]:
    import json

    if block.get("type") in ("server_tool_call", "server_tool_call_chunk"):
        with suppress(TypeError, ValueError):
            if isinstance(args := json.loads(block.get("args") or "{}"), dict):
                return {**block, "type": "server_tool_call", "args": args}
    return block


def _id_rank(id: str) -> int:
    """Prefer a provider's id, then a run's, then any other made-up one."""
    return 1 if id.startswith(LC_ID_PREFIX) else 2 if id.startswith(LC_AUTO_PREFIX) else 0


def _describe_call(call: Mapping[str, Any]) -> str:
    lines = [f"  {call.get('name', 'Tool')} ({call.get('id')})", f" Call ID: {call.get('id')}"]
    if call.get("error"):
        lines.append(f"  Error: {call['error']}")
    lines.append("  Args:")
    if isinstance(args := call.get("args"), dict):
        lines += [f"    {name}: {value}" for name, value in args.items()]
    elif isinstance(args, str):
        lines.append(f"    {args}")
    return "\n".join(lines)


def add_ai_message_chunks(left: AIMessageChunk, *others: AIMessageChunk) -> AIMessageChunk:
    """Add up any number of chunks, in linear time."""
    return type(left)(**left._joined_fields([left, *others]))


def add_usage(left: UsageMetadata | None, right: UsageMetadata | None) -> UsageMetadata:
    """Add two token counts, with their details."""
    return _combine_usage(left, right, operator.add)


def subtract_usage(left: UsageMetadata | None, right: UsageMetadata | None) -> UsageMetadata:
    """Subtract one token count from another, stopping at zero."""
    return _combine_usage(left, right, lambda total, part: max(total - part, 0))


def _combine_usage(
    left: UsageMetadata | None, right: UsageMetadata | None, combine: Callable[[int, int], int]
) -> UsageMetadata:
    if not (left and right):
        return left or right or {"input_tokens": 0, "output_tokens": 0, "total_tokens": 0}
    from langchain_compat_core.utils.usage import _dict_int_op

    return cast("UsageMetadata", _dict_int_op(left, right, combine))
