"""The base of the entries of a chat prompt."""

from __future__ import annotations

from abc import abstractmethod
from typing import TYPE_CHECKING, Any

from langchain_compat_core.load.serializable import Serializable
from langchain_compat_core.prompts.string import print_pretty

if TYPE_CHECKING:
    from langchain_compat_core.messages.base import BaseMessage
    from langchain_compat_core.prompts.chat import ChatPromptTemplate


class BaseMessagePromptTemplate(Serializable):
    """Makes any number of messages from named values."""

    @classmethod
    def is_lc_serializable(cls) -> bool:
        return True

    @classmethod
    def get_lc_namespace(cls) -> list[str]:
        return ["langchain", "prompts", "chat"]

    @property
    @abstractmethod
    def input_variables(self) -> list[str]:
        """The names that `format_messages` needs."""

    @abstractmethod
    def format_messages(self, **kwargs: Any) -> list[BaseMessage]:
        """Fill in the variables."""

    async def aformat_messages(self, **kwargs: Any) -> list[BaseMessage]:
        return self.format_messages(**kwargs)

    def pretty_repr(self, html: bool = False) -> str:
        raise NotImplementedError

    def pretty_print(self) -> None:
        print_pretty(self)

    def __add__(self, other: Any) -> ChatPromptTemplate:
        from langchain_compat_core.prompts.chat import ChatPromptTemplate

        return ChatPromptTemplate([self]).__add__(other)
