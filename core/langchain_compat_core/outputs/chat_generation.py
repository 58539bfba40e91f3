"""One answer from a chat model."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any, Literal

from langchain_compat_core.messages.base import BaseMessage, BaseMessageChunk, text_of_content
from langchain_compat_core.messages.utils import message_from_fields
from langchain_compat_core.outputs.generation import Generation, merged_generation_info
from langchain_compat_core.utils._models import AnyKindOf, fill_unchecked

if TYPE_CHECKING:
    from typing_extensions import Self


class ChatGeneration(Generation):
    """A message from a model. `text` is always the text of that message."""

    text: str = ""
    message: Annotated[BaseMessage, AnyKindOf(BaseMessage, message_from_fields)]
    type: Literal["ChatGeneration"] = "ChatGeneration"  # type: ignore[assignment]

    def __init__(self, **fields: Any) -> None:
        kind, message = type(self), fields.get("message")
        # Looking through the MRO is several times quicker than `isinstance` is on a pydantic class.
        if len(fields) == 1 and _MESSAGE_BASES.get(kind) in type(message).__mro__ and kind.__pydantic_complete__:
            text = message.content  # type: ignore[union-attr]
            if type(text) is str:
                values = {"text": text, "generation_info": None, "type": kind.__name__, "message": message}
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

    message: Annotated[BaseMessageChunk, AnyKindOf(BaseMessageChunk, message_from_fields)]
    type: Literal["ChatGenerationChunk"] = "ChatGenerationChunk"  # type: ignore[assignment]

    def __add__(self, other: ChatGenerationChunk | list[ChatGenerationChunk]) -> ChatGenerationChunk:
        others = other if isinstance(other, list) else [other]
        if not all(issubclass(kind, ChatGenerationChunk) for kind in set(map(type, others))):
            raise TypeError(f"unsupported operand type(s) for +: '{type(self)}' and '{type(other)}'")
        message = self.message + ([chunk.message for chunk in other] if isinstance(other, list) else other.message)
        if info := merged_generation_info([self, *others]):
            return ChatGenerationChunk(message=message, generation_info=info)
        return ChatGenerationChunk(message=message)


_MESSAGE_BASES: dict[type, type] = {ChatGeneration: BaseMessage, ChatGenerationChunk: BaseMessageChunk}


def merge_chat_generation_chunks(chunks: list[ChatGenerationChunk]) -> ChatGenerationChunk | None:
    """Add up a stream's chunks in linear time, or return `None` if there were none."""
    return chunks[0] + chunks[1:] if len(chunks) > 1 else next(iter(chunks), None)


def chat_generation_from_fields(fields: dict[str, Any]) -> ChatGeneration:
    """Rebuild a chat generation from its `model_dump()`."""
    return (ChatGenerationChunk if fields.get("type") == "ChatGenerationChunk" else ChatGeneration)(**fields)
