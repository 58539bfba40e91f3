"""One answer from a chat model."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any, Literal

from langchain_compat_core.messages.base import BaseMessage, BaseMessageChunk, revive_message, text_of_content
from langchain_compat_core.outputs.generation import Generation, merged_generation_info
from langchain_compat_core.utils._models import AnyKindOf, fill_unchecked

if TYPE_CHECKING:
    from typing_extensions import Self


class ChatGeneration(Generation):
    """A message from a model. `text` is always the text of that message."""

    text: str = ""
    message: Annotated[BaseMessage, AnyKindOf(BaseMessage, revive_message)]
    type: Literal["ChatGeneration"] = "ChatGeneration"  # type: ignore[assignment]

    def __init__(self, **fields: Any) -> None:
        base, tag = _PLAIN_KINDS.get(type(self), _A_SUBCLASS)
        message: Any = fields.get("message")
        if len(fields) == 1 and isinstance(message, base) and type(text := message.content) is str:
            values = {"text": text, "generation_info": None, "type": tag, "message": message}
            fill_unchecked(self, values, {"text", "message"}, None)
            return
        super().__init__(**fields)
        self.set_text()

    def set_text(self) -> Self:
        # Before 1.0 a block with `text` needed no type.
        self.__dict__["text"] = text_of_content(self.message.content, ("text", None))
        self.__pydantic_fields_set__.add("text")
        return self


class ChatGenerationChunk(ChatGeneration):
    """A piece of a streamed answer. Add a chunk, or a list of them, to get a longer one."""

    message: Annotated[BaseMessageChunk, AnyKindOf(BaseMessageChunk, revive_message)]
    type: Literal["ChatGenerationChunk"] = "ChatGenerationChunk"  # type: ignore[assignment]

    def __add__(self, other: ChatGenerationChunk | list[ChatGenerationChunk]) -> ChatGenerationChunk:
        others = other if isinstance(other, list) else [other]
        if not all(issubclass(kind, ChatGenerationChunk) for kind in set(map(type, others))):
            raise TypeError(f"unsupported operand type(s) for +: '{type(self)}' and '{type(other)}'")
        message = self.message + ([chunk.message for chunk in other] if isinstance(other, list) else other.message)
        if info := merged_generation_info([self, *others]):
            return ChatGenerationChunk(message=message, generation_info=info)
        return ChatGenerationChunk(message=message)


# What each class takes as its message, and its `type`. A subclass may validate more, so it has no short way.
_PLAIN_KINDS: dict[type, tuple[Any, str]] = {
    ChatGeneration: (BaseMessage, "ChatGeneration"),
    ChatGenerationChunk: (BaseMessageChunk, "ChatGenerationChunk"),
}
_A_SUBCLASS = ((), "")


def merge_chat_generation_chunks(chunks: list[ChatGenerationChunk]) -> ChatGenerationChunk | None:
    """Add up a stream's chunks in linear time, or return `None` if there were none."""
    return chunks[0] + chunks[1:] if len(chunks) > 1 else next(iter(chunks), None)


def chat_generation_from_fields(fields: dict[str, Any]) -> ChatGeneration:
    """Rebuild a chat generation from its `model_dump()`."""
    return (ChatGenerationChunk if fields.get("type") == "ChatGenerationChunk" else ChatGeneration)(**fields)
