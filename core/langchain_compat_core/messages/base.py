"""What all messages and message chunks share."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, cast

from pydantic import ConfigDict, Field

from langchain_compat_core._support.ids import LC_AUTO_PREFIX, LC_ID_PREFIX
from langchain_compat_core._support.old_api.changes import strictly_before, strictly_since, written_before
from langchain_compat_core._support.old_api.older_texts import older_shown_fields
from langchain_compat_core._support.old_api.older_values import older_message_dict
from langchain_compat_core._support.pydantic1.projects import is_project_code
from langchain_compat_core.load.serializable import Serializable
from langchain_compat_core.utils._merge import ListMerger, merge_dicts
from langchain_compat_core.utils._models import fill_unchecked

if TYPE_CHECKING:
    from typing_extensions import Self

    from langchain_compat_core.messages.content import ContentBlock
    from langchain_compat_core.prompts.chat import ChatPromptTemplate

MessageContent = str | list[str | dict[Any, Any]]


# All the fields of a message that is given only text. Subclasses are never listed, as they may validate more.
TEXT_ONLY_FIELDS: dict[type, Callable[[str], dict[str, Any]]] = {}


class TextAccessor(str):
    """A message's text, which may also be called: `text` was a method in 0.3."""

    __slots__ = ()

    def __call__(self) -> str:
        return str(self)


class BaseMessage(Serializable):
    """One turn of a conversation."""

    content: MessageContent
    additional_kwargs: dict[Any, Any] = Field(default_factory=dict)
    response_metadata: dict[Any, Any] = Field(default_factory=dict)
    type: str
    name: str | None = None
    id: str | None = None

    model_config = ConfigDict(extra="allow")

    def __init__(
        self, content: MessageContent | None = None, content_blocks: list[ContentBlock] | None = None, **kwargs: Any
    ) -> None:
        kind = type(self)
        if content_blocks is not None:
            kwargs.update(self._fields_of_blocks(content_blocks, kwargs))
        elif not kwargs and type(content) is str and kind in TEXT_ONLY_FIELDS:
            fill_unchecked(self, TEXT_ONLY_FIELDS[kind](content), {"content"}, {})
            return
        else:
            kwargs["content"] = content
        self._validate(kwargs)

    def _fields_of_blocks(self, blocks: list[ContentBlock], given: dict[str, Any]) -> dict[str, Any]:
        return {"content": blocks}

    def _validate(self, fields: dict[str, Any]) -> None:
        """Initialize from raw fields. Subclasses extend this, which costs less than a pydantic validator."""
        # Old releases saved these two on every message.
        fields.pop("is_chunk", None)
        if not fields.get("example", True):
            del fields["example"]
        super().__init__(**fields)
        # `type` was an abstract property in 0.0.240, and pydantic takes a subclass's property for the default.
        if isinstance(declared := self.__dict__.get("type"), property):
            self.__dict__["type"] = declared.__get__(self)

    def __setstate__(self, state: dict[Any, Any]) -> None:
        kind, fields = type(self), state["__dict__"]
        if "__pydantic_fields_set__" in state and fields.keys() == kind.model_fields.keys():
            kind.model_rebuild()
            super().__setstate__(state)
        else:  # Pickled by a release with other fields, perhaps under pydantic 1.
            fields = {**fields, **(state.get("__pydantic_extra__") or {})}
            if not kind.model_fields["type"].is_required():
                fields.pop("type", None)
            self._validate(fields)

    def __eq__(self, other: object) -> bool:
        """Compare all fields, except an id that 1.x made up for a message that was given none."""
        if isinstance(other, BaseMessage) and self.id != other.id:
            return _is_made_up(self.id) and _is_made_up(other.id) and self == other.model_copy(update={"id": self.id})
        return super().__eq__(other)

    @classmethod
    def is_lc_serializable(cls) -> bool:
        return True

    @classmethod
    def get_lc_namespace(cls) -> list[str]:
        return ["langchain", "schema", "messages"]

    @property
    def content_blocks(self) -> list[ContentBlock]:
        """The content as standard blocks, whichever provider's format it was given in."""
        from langchain_compat_core.messages.block_translators.standard import standard_input_blocks

        return standard_input_blocks(self.content)

    @property
    def text(self) -> TextAccessor:
        """The text of the content, without images and other blocks."""
        text = TextAccessor(text_of_content(self.content))
        was_method = strictly_since("message_text") and written_before("text_as_property")
        # Today's libraries read it as a property, whatever the project's release.
        return cast("Any", text.__call__) if was_method and is_project_code(sys._getframe(1).f_globals) else text

    @older_shown_fields
    def __repr_args__(self) -> Any:
        return super().__repr_args__()

    def __add__(self, other: Any) -> ChatPromptTemplate:
        from langchain_compat_core.prompts.chat import ChatPromptTemplate

        prompt: ChatPromptTemplate = ChatPromptTemplate(messages=[self]) + other
        return prompt

    def pretty_repr(self, html: bool = False) -> str:
        """Show the message under a ruled title, which `html` makes bold."""
        title = get_msg_title_repr(f"{self.type.title()} Message", bold=html)
        name = "" if self.name is None or written_before("pretty_print_with_name") else f"\nName: {self.name}"
        return f"{title}{name}\n\n{self.content}"

    def pretty_print(self) -> None:
        from langchain_compat_core.utils.interactive_env import is_interactive_env

        print(self.pretty_repr(html=is_interactive_env()))


class ExampleFlag:
    """`example`, a field of human and AI messages up to 0.3. It is stored only when true."""

    __slots__ = ()

    @property
    def example(self: Any) -> bool:
        return bool(self.__pydantic_extra__.get("example"))

    @example.setter
    def example(self: Any, value: bool) -> None:
        if value:
            self.__pydantic_extra__["example"] = value
        else:
            self.__pydantic_extra__.pop("example", None)


class BaseMessageChunk(BaseMessage):
    """A piece of a streamed message. Add a chunk, or a list of them, to get a longer one."""

    # A field that all the pieces must agree on, and what an error calls its values.
    _shared_field: ClassVar[tuple[str, str] | None] = None

    def __add__(self, other: Any) -> Self:  # type: ignore[override]
        others = other if isinstance(other, (list, tuple)) else (other,)
        if not all(issubclass(kind, BaseMessageChunk) for kind in set(map(type, others))):
            raise TypeError(f'unsupported operand type(s) for +: "{type(self).__name__}" and "{type(other).__name__}"')
        return type(self)(**self._joined_fields([self, *others]))

    def _joined_fields(self, chunks: list[Any]) -> dict[str, Any]:
        """Return the fields of the sum of `chunks`, of which this is the first."""
        fields: dict[str, Any] = {"content": merge_content(*[chunk.content for chunk in chunks])}
        if type(fields["content"]) is list and _blocks_stay_apart(chunks):
            fields["content"] = [block for chunk in chunks for block in chunk.content]
        if extras := [chunk.additional_kwargs for chunk in chunks if chunk.additional_kwargs]:
            fields["additional_kwargs"] = merge_dicts(*extras)
        if metadata := [chunk.response_metadata for chunk in chunks if chunk.response_metadata]:
            fields["response_metadata"] = merge_dicts(*metadata)
        if self.id is not None:
            fields["id"] = self.id
        if self.__pydantic_extra__ and self.__pydantic_extra__.get("example"):
            fields["example"] = True
        if "type" in self.__pydantic_fields_set__:
            fields["type"] = self.type
        if self._shared_field:
            field, plural = self._shared_field
            fields[field] = value = getattr(self, field)
            if any(chunk.type == self.type and getattr(chunk, field) != value for chunk in chunks):
                raise ValueError(f"Cannot concatenate {self.type}s with different {plural}.")
        return fields


def revive_message(fields: dict[str, Any]) -> BaseMessage:
    """For `AnyKindOf`. A program that never needs this need not import every kind of message."""
    from langchain_compat_core.messages.utils import message_from_fields

    return message_from_fields(fields)


def _blocks_stay_apart(chunks: list[Any]) -> bool:
    """A library of today names its provider, and its blocks are whole only once they are merged."""
    are_plain = all(type(one.content) is list and "model_provider" not in one.response_metadata for one in chunks)
    return are_plain and strictly_before("blocks_merged_by_index")


def _is_made_up(id: str | None) -> bool:
    return id is None or (id.startswith(LC_AUTO_PREFIX) and not id.startswith(LC_ID_PREFIX))


def text_only_fields(type: str) -> Callable[[str], dict[str, Any]]:
    """Make the entry of `TEXT_ONLY_FIELDS` for a class that adds no field."""
    return lambda text: {
        "content": text,
        "additional_kwargs": {},
        "response_metadata": {},
        "type": type,
        "name": None,
        "id": None,
    }


def text_of_content(content: MessageContent, block_types: tuple[str | None, ...] = ("text",)) -> str:
    """Join the strings and the text blocks of a message's content."""
    if isinstance(content, str):
        return content
    texts = (
        part if isinstance(part, str) else part.get("type") in block_types and part.get("text") for part in content
    )
    return "".join(text for text in texts if isinstance(text, str))


def merge_content(first_content: MessageContent, *contents: MessageContent) -> MessageContent:
    """Join contents. The result is text if they all are, and otherwise a list of blocks."""
    pieces: list[Any] = ["" if first_content is None else first_content, *contents]
    try:
        return "".join(pieces)
    except TypeError:
        start = next(position for position, piece in enumerate(pieces) if not isinstance(piece, str))
    merger = ListMerger(["".join(pieces[:start]), *pieces[start]] if start else pieces[0])
    for piece in pieces[start + 1 :]:
        if isinstance(piece, str):
            merger.add_text(piece)
        else:
            merger.extend(piece)
    return merger.result()


@older_message_dict
def message_to_dict(message: BaseMessage) -> dict[str, Any]:
    """Return the form in which chat histories store a message."""
    return {"type": message.type, "data": message.model_dump()}


def _message_to_dict(message: BaseMessage) -> dict[str, Any]:
    """The name of `message_to_dict` until 0.0.339."""
    return message_to_dict(message)


def messages_to_dict(messages: Sequence[BaseMessage]) -> list[dict[str, Any]]:
    return [message_to_dict(message) for message in messages]


def get_msg_title_repr(title: str, *, bold: bool = False) -> str:
    """Centre a title in a rule of 80 columns."""
    from langchain_compat_core.utils.input import get_bolded_text

    label = f" {title} "
    rule = "=" * ((80 - len(label)) // 2)
    return rule + (get_bolded_text(label) if bold else label) + rule + "=" * (len(label) % 2)
