"""A memory of the recent messages, after a summary of the older ones."""

from __future__ import annotations

import json
import logging
import threading
import zlib
from typing import Any, NamedTuple

from pydantic import PrivateAttr, model_validator
from typing_extensions import Self

from langchain_compat._seam import ASYNC, IO, SYNC, BaseMessage, run_sync
from langchain_compat.memory.chat_memory import BaseChatMemory
from langchain_compat.memory.chat_message_histories.access import editable_messages, read_history
from langchain_compat.memory.chat_message_histories.stored import StoredHistory
from langchain_compat.memory.summary import SummarizerMixin, check_summary_prompt
from langchain_compat.memory.tokens import TokenTally
from langchain_compat.memory.utils import get_buffer_string
from langchain_compat.protocols import AnyModel

logger = logging.getLogger(__name__)

# A backlog is summarized in parts of this many tokens, or of the memory's limit if that is more.
_PART_TOKENS = 2000
# Held only to compare and swap. A caller that was overtaken while the model wrote discards its summary.
_SWAPPING = threading.Lock()


class _Covered(NamedTuple):
    """The first `length` messages of a store, which the summary stands for. `last` tells if they are still there."""

    length: int = 0
    last: int = 0


def _checksum(message: BaseMessage) -> int:
    return zlib.crc32(json.dumps([message.type, message.content], sort_keys=True, default=str).encode())


class ConversationSummaryBufferMemory(BaseChatMemory, SummarizerMixin):
    """Shows the latest messages that fit `max_token_limit`, after `moving_summary_buffer`, a summary of the rest.

    Summarized messages are dropped from a history in memory. A stored history keeps them, and keeps the summary too.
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
        await self._adopt_stored_summary(io)
        while True:
            covered = self._covered
            recent = await self._messages_after(io, covered)
            if recent is None:  # The store was cleared, or it expired.
                self._swap(covered, _Covered(), "")
                continue
            overflow = self._tally.overflow(self.llm, recent, self.max_token_limit)
            for part in _in_parts(self.llm, recent[:overflow], max(self.max_token_limit, _PART_TOKENS)):
                summary = await io.call(self, "predict_new_summary", part, self.moving_summary_buffer)
                before, covered = covered, _Covered(covered.length + len(part), _checksum(part[-1]))
                if not self._swap(before, covered, summary):
                    break
                await self._store_summary(io, covered, summary)
            else:
                return recent[overflow:]

    async def _messages_after(self, io: IO, covered: _Covered) -> list[BaseMessage] | None:
        if not covered.length:
            return await read_history(io, self.chat_memory)
        messages = await read_history(io, self.chat_memory, covered.length - 1)
        return messages[1:] if messages and _checksum(messages[0]) == covered.last else None

    def _swap(self, expected: _Covered, covered: _Covered, summary: str) -> bool:
        with _SWAPPING:
            if self._covered != expected:
                return False
            self._covered, self.moving_summary_buffer = covered, summary
            return True

    async def _adopt_stored_summary(self, io: IO) -> None:
        """Go on from where an earlier process, or another worker, got to."""
        if not isinstance(self.chat_memory, StoredHistory):
            return
        ours = self._covered
        note = await self.chat_memory._perform(io, "_read_note")
        try:
            saved = json.loads(note)
            theirs, summary = _Covered(int(saved["length"]), saved["last"]), str(saved["summary"])
            further = saved["max_token_limit"] == self.max_token_limit and theirs.length > ours.length
        except (KeyError, TypeError, ValueError):  # Absent or unreadable: the messages can be summarized again.
            return
        if further and await self._messages_after(io, theirs) is not None:
            given = "" if ours.length else self.moving_summary_buffer  # A program may restore the summary itself.
            self._swap(ours, theirs, given or summary)

    async def _store_summary(self, io: IO, covered: _Covered, summary: str) -> None:
        if isinstance(self.chat_memory, StoredHistory):
            note = json.dumps({"summary": summary, "max_token_limit": self.max_token_limit, **covered._asdict()})
            try:
                await self.chat_memory._perform(io, "_write_note", note)
            except Exception as error:  # Such as a database user who may not create tables. The turn itself is saved.
                logger.warning("The summary could not be stored, and will be made again after a restart: %s", error)


def _in_parts(llm: AnyModel, messages: list[BaseMessage], budget: int) -> list[list[BaseMessage]]:
    parts: list[list[BaseMessage]] = []
    room = 0
    for message in messages:
        size = llm.get_num_tokens_from_messages([message])  # type: ignore[attr-defined]
        if size > room or not parts:
            parts.append([])
            room = budget
        parts[-1].append(message)
        room -= size
    return parts
