"""What the histories in files and on servers share."""

from __future__ import annotations

import json
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, TypeGuard

from typing_extensions import Self

from langchain_compat._seam import (
    ASYNC,
    IO,
    BaseChatMessageHistory,
    BaseMessage,
    message_to_dict,
    messages_from_dict,
    written_before,
)
from langchain_compat.memory.utils import get_buffer_string

Record = dict[str, Any]


class DamagedHistoryError(ValueError):
    """A store holds something other than messages. It was left as it is."""


class StoredHistory(BaseChatMessageHistory):
    """A history that saves several messages whole or not at all, and can read its end alone.

    It also keeps one note, the summary that a memory made of the messages. The note is a key of the first message's
    record, which old releases pass over, so whatever deletes the conversation deletes it too.
    """

    @abstractmethod
    def _read_from(self, start: int) -> list[BaseMessage]:
        """Return `messages[start:]`."""

    @abstractmethod
    def _append_whole(self, messages: Sequence[BaseMessage]) -> None: ...

    @abstractmethod
    def _read_note(self) -> str | None:
        """Return the first record's note, or else one that is kept apart, as langchain-compat 0.1 kept them all."""

    @abstractmethod
    def _write_note(self, note: str | None) -> None:
        """Replace the note, or with None remove it."""

    def _read_records(self) -> list[Any]:
        """Return every message as it is stored, unchecked, which is many times quicker than building it."""
        return list(map(message_to_dict, self._read_from(0)))

    async def _off_loop(self, name: str, *args: object) -> Any:
        """Call one of the sync methods for an async caller."""
        return await ASYNC.blocking(getattr(self, name), *args)

    async def _perform(self, io: IO, name: str, *args: object) -> Any:
        return await self._off_loop(name, *args) if io.is_async else getattr(self, name)(*args)

    @property
    def messages(self) -> list[BaseMessage]:  # type: ignore[override]
        """A fresh list of all the messages. Editing it does not change the store."""
        return self._read_from(0)

    def get_messages(self) -> list[BaseMessage]:
        return self.messages

    def add_message(self, message: BaseMessage) -> None:
        self._append_whole([message])

    def add_messages(self, messages: Sequence[BaseMessage]) -> None:
        if type(self).add_message is not StoredHistory.add_message:
            for message in messages:
                self.add_message(message)
        elif batch := list(messages):
            self._append_whole(batch)

    async def aget_messages(self) -> list[BaseMessage]:
        messages: list[BaseMessage] = await self._off_loop("get_messages")
        return messages

    async def aadd_message(self, message: BaseMessage) -> None:
        await self._off_loop("add_message", message)

    async def aadd_messages(self, messages: Sequence[BaseMessage]) -> None:
        await self._off_loop("add_messages", messages)

    async def aclear(self) -> None:
        await self._off_loop("clear")

    def __str__(self) -> str:
        return get_buffer_string(self.messages)

    def __copy__(self) -> Self:
        clone = object.__new__(type(self))
        vars(clone).update(vars(self))
        return clone

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        """A copy is another handle on the same store, so it shares the connection."""
        return self.__copy__()


def message_to_record(message: BaseMessage) -> Record:
    """Return a message as 0.3 stored it, which every older release reads too."""
    record = message_to_dict(message)
    if (given := record["data"].get("id")) and given.startswith("lc_") and not given.startswith("lc_run-"):
        record["data"]["id"] = None  # 1.x makes up an id for a message that was given none.
        if written_before("messages_with_metadata"):
            del record["data"]["id"]
    if record["type"] in ("human", "ai"):
        data = {}
        for key, value in record["data"].items():
            data[key] = value
            if key == "id":
                data["example"] = False
        record["data"] = data
    return record


def note_in(record: object) -> str | None:
    return json.dumps(record["summary"]) if isinstance(record, dict) and "summary" in record else None


def with_note(record: Record, note: str | None) -> Record:
    bare = {key: value for key, value in record.items() if key != "summary"}
    return bare if note is None else {**bare, "summary": json.loads(note)}


def is_message_record(record: object) -> TypeGuard[Record]:
    if not isinstance(record, dict) or not isinstance(data := record.get("data"), dict):
        return False
    return isinstance(record.get("type"), str) and isinstance(data.get("content"), (str, list))


def message_from_record(record: object, place: object) -> BaseMessage:
    """Build the message that any release stored. `place` names the store in an error."""
    if not is_message_record(record):
        raise DamagedHistoryError(f"{place} holds an entry that is not a message; repair or remove that entry.")
    # Old releases wrote these on every message, and 1.x would keep them as extra fields.
    data = {key: value for key, value in record["data"].items() if key not in ("type", "is_chunk")}
    if not data.get("example"):
        data.pop("example", None)
    try:
        return messages_from_dict([{"type": record["type"], "data": data}])[0]
    except (KeyError, TypeError, ValueError) as error:
        raise DamagedHistoryError(f"{place} holds a message that cannot be read; repair it. {error}") from error


def message_to_json(message: BaseMessage) -> str:
    return json.dumps(message_to_record(message))


def message_from_json(text: str | bytes, place: object) -> BaseMessage:
    try:
        record = json.loads(text)
    except (TypeError, ValueError):
        record = None
    return message_from_record(record, place)
