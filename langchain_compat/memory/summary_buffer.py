"""A memory of the recent messages, after a summary of the older ones."""

from __future__ import annotations

import hashlib
import json
import logging
import threading
import zlib
from typing import Any, NamedTuple

from pydantic import PrivateAttr, model_validator
from typing_extensions import Self

from langchain_compat._seam import ASYNC, IO, SYNC, BaseMessage, run_sync, written_before
from langchain_compat.memory.chat_memory import BaseChatMemory
from langchain_compat.memory.chat_message_histories.access import Words, editable_messages, read_history, read_words
from langchain_compat.memory.chat_message_histories.stored import StoredHistory
from langchain_compat.memory.summary import SummarizerMixin, check_summary_prompt
from langchain_compat.memory.tokens import TokenTally, count_tokens
from langchain_compat.memory.utils import get_buffer_string
from langchain_compat.protocols import AnyModel

logger = logging.getLogger(__name__)

# A backlog is summarized in parts of this many tokens, or of the memory's limit if that is more.
_PART_TOKENS = 2000
# Held only to compare and swap. A caller that was overtaken while the model wrote discards its summary.
_SWAPPING = threading.Lock()


class _Covered(NamedTuple):
    """The first `length` messages of a store, which a summary stands for. `digest` tells if they are still the same."""

    length: int = 0
    digest: str | int = 0

    @classmethod
    def of(cls, words: list[Words]) -> _Covered:
        return cls(len(words), hashlib.sha256(_encoded(words)).hexdigest()) if words else cls()

    def holds_for(self, words: list[Words]) -> bool:
        if not 0 < self.length <= len(words):
            return not self.length
        if isinstance(self.digest, str):
            return self == self.of(words[: self.length])
        return self.digest == zlib.crc32(_encoded(words[self.length - 1][:2]))  # All that version 1 of the note kept.


def _encoded(value: object) -> bytes:
    return json.dumps(value, sort_keys=True, default=str).encode()


class _Note(NamedTuple):
    """A summary as a history stores it."""

    summary: str
    max_token_limit: int
    covered: _Covered

    @classmethod
    def parse(cls, text: str) -> _Note | None:
        try:
            saved = json.loads(text)
            covered = _Covered(int(saved["length"]), saved["digest" if "version" in saved else "last"])
            return cls(str(saved["summary"]), saved["max_token_limit"], covered)
        except (KeyError, TypeError, ValueError):
            return None

    def as_json(self) -> str:
        fields = {"version": 2, "summary": self.summary, "max_token_limit": self.max_token_limit}
        return json.dumps({**fields, **self.covered._asdict()})


class ConversationSummaryBufferMemory(BaseChatMemory, SummarizerMixin):
    """Shows the latest messages that fit `max_token_limit`, after `moving_summary_buffer`, a summary of the rest.

    Summarized messages are dropped from a history in memory. A stored history keeps them, and keeps the summary too,
    which is made again if one of them is edited or deleted.

    Args:
        llm: The model that counts tokens and writes the summary.
        max_token_limit: The most tokens of messages to show.
        prompt: Asks for the next summary, given `{summary}` and `{new_lines}`.
        **kwargs: Those of `ConversationBufferMemory`.

    Example:
        >>> ConversationChain(llm=llm, memory=ConversationSummaryBufferMemory(llm=llm, max_token_limit=500))
    """

    max_token_limit: int = 2000
    moving_summary_buffer: str = ""
    memory_key: str = "history"

    _tally: TokenTally = PrivateAttr(default_factory=TokenTally)
    _covered: _Covered = PrivateAttr(default_factory=_Covered)

    @model_validator(mode="after")
    def validate_prompt_input_variables(self) -> Self:
        check_summary_prompt(self.prompt)
        return self

    @property
    def memory_variables(self) -> list[str]:
        return [self.memory_key]

    @property
    def buffer(self) -> Any:
        if written_before("summary_buffer_as_shown"):
            return self.chat_memory.messages
        return self.load_memory_variables({})[self.memory_key]

    async def abuffer(self) -> Any:
        return (await self.aload_memory_variables({}))[self.memory_key]

    def load_memory_variables(self, inputs: dict[str, Any]) -> dict[str, Any]:
        return run_sync(self._load(SYNC))

    async def aload_memory_variables(self, inputs: dict[str, Any]) -> dict[str, Any]:
        return await self._load(ASYNC)

    def save_context(self, inputs: dict[str, Any], outputs: dict[str, Any]) -> None:
        super().save_context(inputs, outputs)
        self.prune()

    async def asave_context(self, inputs: dict[str, Any], outputs: dict[str, Any]) -> None:
        await super().asave_context(inputs, outputs)
        await self.aprune()

    def prune(self) -> None:
        """Work the messages that exceed the limit into the summary. If the model fails, none is lost."""
        run_sync(self._prune(SYNC))

    async def aprune(self) -> None:
        await self._prune(ASYNC)

    def clear(self) -> None:
        super().clear()
        self.moving_summary_buffer, self._covered = "", _Covered()

    async def aclear(self) -> None:
        await super().aclear()
        self.moving_summary_buffer, self._covered = "", _Covered()

    async def _load(self, io: IO) -> dict[str, Any]:
        messages = await editable_messages(io, self.chat_memory)
        if messages is None:
            messages = await self._prune_stored(io)
        if summary := self.moving_summary_buffer:
            messages = [self.summary_message_cls(content=summary), *messages]
        shown = messages if self.return_messages else get_buffer_string(messages, self.human_prefix, self.ai_prefix)
        return {self.memory_key: shown}

    async def _prune(self, io: IO) -> None:
        messages = await editable_messages(io, self.chat_memory)
        if messages is None:
            await self._prune_stored(io)
        while messages:
            seen = list(messages)
            if not (overflow := self._tally.overflow(self.llm, seen, self.max_token_limit)):
                return
            summary = await io.call(self, "predict_new_summary", seen[:overflow], self.moving_summary_buffer)
            with _SWAPPING:
                if messages and messages[0] is seen[0]:
                    self.moving_summary_buffer = summary
                    del messages[:overflow]
                    return

    async def _prune_stored(self, io: IO) -> list[BaseMessage]:
        """Bring the summary up to date with the store, and return the messages that it does not cover."""
        while True:
            # In this order, neither summary can be ahead of the messages.
            covered, note = self._covered, await self._read_note(io)
            words = await read_words(io, self.chat_memory)
            if not covered.holds_for(words):  # The store was cleared or edited, or it expired.
                self._swap(covered, _Covered(), "")
                continue
            if note is not None:
                covered = await self._catch_up(io, covered, _Note.parse(note), words)
            recent = (await read_history(io, self.chat_memory, covered.length))[: len(words) - covered.length]
            overflow = self._tally.overflow(self.llm, recent, self.max_token_limit)
            for part in _in_parts(self.llm, recent[:overflow], max(self.max_token_limit, _PART_TOKENS)):
                summary = await io.call(self, "predict_new_summary", part, self.moving_summary_buffer)
                before, covered = covered, _Covered.of(words[: covered.length + len(part)])
                if not self._swap(before, covered, summary):
                    break
                await self._write_note(io, _Note(summary, self.max_token_limit, covered))
            else:
                return recent[overflow:]

    async def _catch_up(self, io: IO, ours: _Covered, note: _Note | None, words: list[Words]) -> _Covered:
        """Go on from where an earlier process, or another worker, got to. A stale note is removed."""
        given = "" if ours.length else self.moving_summary_buffer  # A program may restore the summary itself.
        if note is None or not (note.covered == ours or note.covered.holds_for(words)):
            await self._write_note(io, None)
            if note is not None and given == note.summary:
                self._swap(ours, ours, "")
            return ours
        if not isinstance(note.covered.digest, str):
            note = note._replace(covered=_Covered.of(words[: note.covered.length]))
            await self._write_note(io, note)
        is_further = note.max_token_limit == self.max_token_limit and note.covered.length >= ours.length
        if not is_further or note.covered == ours:
            return ours
        self._swap(ours, note.covered, given or note.summary)
        return note.covered

    def _swap(self, expected: _Covered, covered: _Covered, summary: str) -> bool:
        with _SWAPPING:
            if self._covered != expected:
                return False
            self._covered, self.moving_summary_buffer = covered, summary
            return True

    async def _read_note(self, io: IO) -> str | None:
        history = self.chat_memory
        return await history._perform(io, "_read_note") if isinstance(history, StoredHistory) else None

    async def _write_note(self, io: IO, note: _Note | None) -> None:
        if isinstance(self.chat_memory, StoredHistory):
            try:
                await self.chat_memory._perform(io, "_write_note", note and note.as_json())
            except Exception as error:  # Such as a database user who may only insert. The turn itself is saved.
                logger.warning("The summary could not be stored, and will be made again after a restart: %s", error)


def _in_parts(llm: AnyModel, messages: list[BaseMessage], budget: int) -> list[list[BaseMessage]]:
    parts: list[list[BaseMessage]] = []
    room = 0
    for message in messages:
        size = count_tokens(llm, [message])
        if size > room or not parts:
            parts.append([])
            room = budget
        parts[-1].append(message)
        room -= size
    return parts
