"""A history in a JSON file."""

from __future__ import annotations

import copy
import errno
import json
import os
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from langchain_compat._seam import BaseMessage, decode_text, write_atomically
from langchain_compat.memory.chat_message_histories.stored import (
    DamagedHistoryError,
    StoredHistory,
    is_message_record,
    message_from_record,
    message_to_record,
)

_Records = list[dict[str, Any]]


class FileChatMessageHistory(StoredHistory):
    """Keeps messages in one JSON list, which threads and processes may share.

    Writers take turns by a lock file and replace the file whole, so readers need no lock.
    """

    # These defaults also serve the histories that old releases pickled.
    encoding: str | None = None
    ensure_ascii: bool = True
    # The bytes last seen, and their records. The file is still read each time, so no change to it goes unnoticed.
    _parsed: tuple[bytes, _Records] = (b"[]", [])

    def __init__(
        self, file_path: str | os.PathLike[str], *, encoding: str | None = None, ensure_ascii: bool = True
    ) -> None:
        self.file_path = Path(file_path)
        self.encoding = encoding
        self.ensure_ascii = ensure_ascii
        if not self.file_path.exists():
            with self._lock():
                if not self.file_path.exists():
                    self._replace("[]", [])

    def clear(self) -> None:
        with self._lock():
            self._load()  # A damaged file may hold all that is left of a conversation.
            self._beside("summary").unlink(missing_ok=True)
            self._replace("[]", [])

    def _read_from(self, start: int) -> list[BaseMessage]:
        return [message_from_record(_detached(record), self.file_path) for record in self._load()[1][start:]]

    def _append_whole(self, messages: Sequence[BaseMessage]) -> None:
        added = json.dumps([message_to_record(message) for message in messages], ensure_ascii=self.ensure_ascii)
        with self._lock():
            data, records = self._load()
            # What is stored stays as it was written, and need not be encoded again.
            text = f"{self._decode(data).rstrip()[:-1].rstrip()}, {added[1:]}" if records else added
            self._replace(text, records + json.loads(added))

    def _read_note(self) -> str | None:
        try:
            return self._beside("summary").read_text("ascii", errors="replace")
        except FileNotFoundError:
            return None

    def _write_note(self, note: str) -> None:
        path = self._beside("summary")
        path.touch(self.file_path.stat().st_mode & 0o666)  # As private as the messages.
        write_atomically(path, note)

    def _beside(self, kind: str) -> Path:
        target = Path(os.path.realpath(self.file_path))
        return target.with_name(f".{target.name}.{kind}")

    def _lock(self) -> AbstractContextManager[Any]:
        from filelock import FileLock

        return FileLock(self._beside("lock")).acquire(poll_interval=0.005)

    def _decode(self, data: bytes) -> str:
        return decode_text(data, self.file_path, self.encoding)

    def _load(self) -> tuple[bytes, _Records]:
        try:
            data = Path(self.file_path).read_bytes()
        except FileNotFoundError:
            data = "[]".encode(self.encoding or "utf-8")
        parsed = self._parsed
        if data != parsed[0]:
            self._parsed = parsed = data, self._parse(data)
        return parsed

    def _parse(self, data: bytes) -> _Records:
        try:
            text = self._decode(data)
        except ValueError:
            raise self._damaged(f"it is not {self.encoding or 'Unicode'} text; is encoding= right?") from None
        try:
            records = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise self._damaged(str(error) if text.strip() else "it is empty") from None
        if not isinstance(records, list):
            raise self._damaged("it is not a JSON list")
        if not all(map(is_message_record, records)):
            raise self._damaged(f"entry {[*map(is_message_record, records)].index(False) + 1} is not a message")
        return records

    def _damaged(self, cause: str) -> DamagedHistoryError:
        return DamagedHistoryError(
            f"{self.file_path} is damaged ({cause}), and was left as it is. Repair it, or move it away to start afresh."
        )

    def _replace(self, text: str, records: _Records) -> None:
        if os.path.exists(self.file_path) and not os.access(self.file_path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(self.file_path))
        data = text.encode(self.encoding or "utf-8")
        write_atomically(self.file_path, data)
        self._parsed = data, records

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_parsed"}


def _detached(record: dict[str, Any]) -> dict[str, Any]:
    """Copy what a caller could reach through the message, and edit."""
    data = record["data"].items()
    return {**record, "data": {key: copy.deepcopy(value) if value else copy.copy(value) for key, value in data}}
