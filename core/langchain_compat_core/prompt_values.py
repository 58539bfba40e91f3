"""A filled-in prompt, which suits both text models and chat models."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import repeat
from typing import Annotated, Any, Literal

from pydantic import GetPydanticSchema
from typing_extensions import TypedDict

from langchain_compat_core.load.serializable import Serializable
from langchain_compat_core.messages.base import BaseMessage, revive_message
from langchain_compat_core.messages.human import HumanMessage
from langchain_compat_core.utils._models import AnyKindOf, blank, fill_unchecked


class PromptValue(Serializable, ABC):
    """The input of any language model."""

    @classmethod
    def is_lc_serializable(cls) -> bool:
        return True

    @classmethod
    def get_lc_namespace(cls) -> list[str]:
        return ["langchain", "schema", "prompt"]

    @abstractmethod
    def to_string(self) -> str:
        """Return the prompt for a text model."""

    @abstractmethod
    def to_messages(self) -> list[BaseMessage]:
        """Return the prompt for a chat model."""


class StringPromptValue(PromptValue):
    """A text, which a chat model gets as one human message."""

    text: str
    type: Literal["StringPromptValue"] = "StringPromptValue"

    @classmethod
    def get_lc_namespace(cls) -> list[str]:
        return ["langchain", "prompts", "base"]

    def to_string(self) -> str:
        return self.text

    def to_messages(self) -> list[BaseMessage]:
        return [HumanMessage(self.text)]


class ChatPromptValue(PromptValue):
    """Messages, which a text model gets as a transcript."""

    messages: Annotated[Sequence[BaseMessage], AnyKindOf(BaseMessage, revive_message, lists=1)]

    @classmethod
    def get_lc_namespace(cls) -> list[str]:
        return ["langchain", "prompts", "chat"]

    def to_string(self) -> str:
        from langchain_compat_core.messages.utils import get_buffer_string

        return get_buffer_string(self.messages)

    def to_messages(self) -> list[BaseMessage]:
        return list(self.messages)


def text_value(text: str) -> StringPromptValue:
    """Build the value of a text, without pydantic where there is nothing to check."""
    if type(text) is not str:
        return StringPromptValue(text=text)
    return fill_unchecked(blank(StringPromptValue), {"text": text, "type": "StringPromptValue"}, {"text"}, None)


def chat_value(messages: list[BaseMessage]) -> ChatPromptValue:
    """Do the same for messages."""
    if type(messages) is not list or not all_messages(messages):
        return ChatPromptValue(messages=messages)
    return fill_unchecked(blank(ChatPromptValue), {"messages": messages[:]}, {"messages"}, None)


def all_messages(items: list[Any]) -> bool:
    return all(map(isinstance, items, repeat(BaseMessage)))


def _schema_of_every_kind(source: Any, handler: Any) -> Any:
    from langchain_compat_core.messages.any_message import AnyMessage

    return handler.generate_schema(Sequence[AnyMessage])


class ChatPromptValueConcrete(ChatPromptValue):
    """A `ChatPromptValue` whose schema spells out each kind of message."""

    messages: Annotated[Sequence[BaseMessage], GetPydanticSchema(_schema_of_every_kind)]
    type: Literal["ChatPromptValueConcrete"] = "ChatPromptValueConcrete"


class ImageURL(TypedDict, total=False):
    """Where an image is, and how closely a model should look at it."""

    detail: Literal["auto", "low", "high"]
    url: str


class ImagePromptValue(PromptValue):
    """An image."""

    image_url: ImageURL
    type: Literal["ImagePromptValue"] = "ImagePromptValue"

    def to_string(self) -> str:
        return self.image_url.get("url", "")

    def to_messages(self) -> list[BaseMessage]:
        return [HumanMessage([dict(self.image_url)])]
