"""Reading a chat model's `_stream`: one id for its chunks, a report of each, and a mark at the end."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from langchain_compat_core._support.io import IO, aclose_stream, close_stream
from langchain_compat_core.language_models.replies import ID_PREFIX, with_standard_blocks
from langchain_compat_core.language_models.runs import call_model, muted
from langchain_compat_core.messages.ai import AIMessageChunk
from langchain_compat_core.outputs.chat_generation import ChatGenerationChunk

if TYPE_CHECKING:
    from langchain_compat_core.language_models.chat_models import BaseChatModel
    from langchain_compat_core.messages.base import BaseMessage

_END: Any = object()


class ReplyStream:
    """The chunks of one answer. Every token passes here, and `read` costs less than a step of an async generator."""

    def __init__(
        self,
        io: IO,
        model: BaseChatModel,
        messages: list[BaseMessage],
        stop: Any,
        run: Any,
        kwargs: dict[str, Any],
        *,
        model_reports: bool = False,
    ) -> None:
        """With `model_reports`, handlers get the tokens that `_stream` reports, and not ours."""
        ours, models = (muted(run), run) if model_reports else (run, muted(run))
        self._io, self._model, self._run = io, model, ours
        self._id = f"{ID_PREFIX}{run.run_id}"
        self._standard = model.output_version == "v1"
        self._block_type, self._block_index = "", -1
        self._last: ChatGenerationChunk | None = None
        self._to_check: list[ChatGenerationChunk] | None = [] if model.require_finish_signal else None
        self._ended, self._is_watched = False, run._is_watched
        self._source = call_model(io.method(model, "_stream"), messages, stop, models, kwargs)
        self._chunks: Any = aiter(self._source) if io.is_async else iter(self._source)

    async def read(self) -> ChatGenerationChunk | None:
        """Return the next chunk, or None after the last."""
        if self._ended:
            return None
        chunk: ChatGenerationChunk = await anext(self._chunks, _END) if self._io.is_async else next(self._chunks, _END)
        if chunk is _END:
            return await self._end()
        fields = chunk.message.__dict__  # These need none of pydantic's assignment checks.
        if fields["id"] is None:
            fields["id"] = self._id
        elif self._id.startswith(ID_PREFIX):
            self._id = fields["id"]
        if chunk.generation_info:
            fields["response_metadata"] = {**chunk.generation_info, **fields["response_metadata"]}
        if self._standard:
            self._standardize(chunk)
        if self._to_check is not None:
            self._to_check.append(chunk)
        if self._is_watched:
            await self._io.wait(self._run.on_llm_new_token(chunk.message.content, chunk=chunk))
        self._last = chunk
        return chunk

    async def aclose(self) -> None:
        if self._io.is_async:
            await aclose_stream(self._source)
        else:
            close_stream(self._source)

    def _standardize(self, chunk: ChatGenerationChunk) -> None:
        chunk.message = message = with_standard_blocks(chunk.message)
        for block in message.content:  # Blocks with the same index merge when chunks are added.
            if block["type"] != self._block_type:
                self._block_type, self._block_index = block["type"], self._block_index + 1
            block.setdefault("index", self._block_index)

    async def _end(self) -> ChatGenerationChunk | None:
        """Return an empty chunk that marks the end, unless the model marked it."""
        self._ended = True
        if self._last is None:
            raise ValueError("No generation chunks were returned")
        if self._to_check is not None:
            from langchain_compat_core.language_models.failures import refuse_unfinished

            refuse_unfinished(self._model, self._to_check)
        last = self._last.message
        if not isinstance(last, AIMessageChunk) or last.chunk_position:
            return None
        empty: Any = "" if isinstance(last.content, str) else []
        closing = ChatGenerationChunk(message=AIMessageChunk(content=empty, chunk_position="last", id=self._id))
        await self._io.wait(self._run.on_llm_new_token("", chunk=closing))
        return closing
