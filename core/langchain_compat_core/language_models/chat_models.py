"""Chat models: messages in, a message out."""

from __future__ import annotations

import builtins
import json
import os
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import aclosing
from typing import Any, ClassVar, Literal
from uuid import UUID

from pydantic import Field, model_validator
from typing_extensions import Self

from langchain_compat_core._support.io import ASYNC, IO, SYNC, iterate_in_thread, iterate_sync, run_sync
from langchain_compat_core._support.old_api.calls import OldChatCalls
from langchain_compat_core._support.old_api.changes import strictly_before, written_before
from langchain_compat_core._support.old_api.signatures import overrides
from langchain_compat_core._support.old_api.steps import Steps
from langchain_compat_core._support.pydantic1.projects import is_project_code
from langchain_compat_core.callbacks.manager import AsyncCallbackManagerForLLMRun, CallbackManagerForLLMRun
from langchain_compat_core.callbacks.scope import Callbacks
from langchain_compat_core.language_models import replies
from langchain_compat_core.language_models.base import (
    Answer,
    BaseLanguageModel,
    LanguageModelInput,
    ModelInput,
    as_prompt_value,
)
from langchain_compat_core.language_models.runs import (
    RunLabels,
    cache_in_use,
    call_model,
    result_of,
    run_infos,
    start_runs,
    sync_run,
)
from langchain_compat_core.language_models.streams import ReplyStream
from langchain_compat_core.load.dump import dumpd
from langchain_compat_core.messages.ai import AIMessage, AIMessageChunk
from langchain_compat_core.messages.base import BaseMessage
from langchain_compat_core.outputs.chat_generation import (
    ChatGeneration,
    ChatGenerationChunk,
    merge_chat_generation_chunks,
)
from langchain_compat_core.outputs.chat_result import ChatResult
from langchain_compat_core.outputs.llm_result import LLMResult
from langchain_compat_core.prompt_values import PromptValue
from langchain_compat_core.runnables.base import Runnable
from langchain_compat_core.runnables.config import RunnableConfig, ensure_config

_Settings = builtins.dict[str, Any]
_FOR_TRACING_ONLY = ("ls_structured_output_format", "structured_output_format")


class BaseChatModel(OldChatCalls, BaseLanguageModel[AIMessage], ABC):
    """A chat model. Implement `_generate` and `_llm_type`, and `_stream` if it can stream."""

    rate_limiter: Any = Field(default=None, exclude=True)
    disable_streaming: bool | Literal["tool_calling"] = False
    require_finish_signal: bool | None = None
    """Treat a stream that ends without a finish reason as an error."""
    output_version: str | None = Field(default_factory=lambda: os.environ.get("LC_OUTPUT_VERSION"), repr=False)
    """With "v1", the content of answers is a list of standard blocks."""
    profile: _Settings | None = Field(default=None, exclude=True)

    _model_type: ClassVar[Literal["chat", "llm"]] = "chat"

    @model_validator(mode="after")
    def _find_profile(self) -> Self:
        if self.profile is None and (profile := self._resolve_model_profile()) is not None:
            self.profile = profile
        return self

    def _resolve_model_profile(self) -> _Settings | None:
        """Return what the model can do. Partner packages override this."""
        return None

    @property
    @abstractmethod
    def _llm_type(self) -> str:
        """The `_type` of this model in saved files."""

    @abstractmethod
    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> ChatResult: ...

    async def _agenerate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: AsyncCallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> ChatResult:
        run = sync_run(run_manager)
        result: ChatResult = await ASYNC.blocking(call_model, self._generate, messages, stop, run, kwargs)
        return result

    def _stream(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> Iterator[ChatGenerationChunk]:
        raise NotImplementedError

    def _astream(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: AsyncCallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> AsyncIterator[ChatGenerationChunk]:
        return iterate_in_thread(iter(call_model(self._stream, messages, stop, sync_run(run_manager), kwargs)))

    def _combine_llm_outputs(self, llm_outputs: list[_Settings | None]) -> _Settings:
        return {}

    @property
    def OutputType(self) -> Any:
        from langchain_compat_core.messages.any_message import AnyMessage

        return AnyMessage

    def bind_tools(
        self, tools: Sequence[Any], *, tool_choice: Any = None, **kwargs: Any
    ) -> Runnable[LanguageModelInput, AIMessage]:
        raise NotImplementedError(f"{type(self).__name__} does not implement bind_tools.")

    def with_structured_output(
        self, schema: Any, *, include_raw: bool = False, **kwargs: Any
    ) -> Runnable[LanguageModelInput, Any]:
        """Make the model answer in a schema, by offering that as its only tool."""
        from langchain_compat_core.language_models.structured import structured_by_tool

        if unknown := kwargs.keys() - {"method", "strict"}:
            raise ValueError(f"Received unsupported arguments {sorted(unknown)}")
        if not overrides(self, BaseChatModel, "bind_tools"):
            raise NotImplementedError("with_structured_output is not implemented for this model.")
        return structured_by_tool(self.bind_tools([schema], tool_choice="any"), schema, include_raw)

    # Whole answers

    def generate_prompt(
        self, prompts: list[PromptValue], stop: list[str] | None = None, callbacks: Callbacks = None, **kwargs: Any
    ) -> LLMResult:
        return self.generate([prompt.to_messages() for prompt in prompts], stop=stop, callbacks=callbacks, **kwargs)

    async def agenerate_prompt(
        self, prompts: list[PromptValue], stop: list[str] | None = None, callbacks: Callbacks = None, **kwargs: Any
    ) -> LLMResult:
        conversations = [prompt.to_messages() for prompt in prompts]
        return await self.agenerate(conversations, stop=stop, callbacks=callbacks, **kwargs)

    def generate(
        self,
        messages: list[list[BaseMessage]],
        stop: list[str] | None = None,
        callbacks: Callbacks = None,
        *,
        tags: list[str] | None = None,
        metadata: _Settings | None = None,
        run_name: str | None = None,
        run_id: UUID | None = None,
        **kwargs: Any,
    ) -> LLMResult:
        """Answer each conversation: in turn, or all at once under async."""
        labels = RunLabels(callbacks, tags, metadata, run_name, run_id)
        return run_sync(self._converse(SYNC, messages, stop, labels, kwargs))

    async def agenerate(
        self,
        messages: list[list[BaseMessage]],
        stop: list[str] | None = None,
        callbacks: Callbacks = None,
        *,
        tags: list[str] | None = None,
        metadata: _Settings | None = None,
        run_name: str | None = None,
        run_id: UUID | None = None,
        **kwargs: Any,
    ) -> LLMResult:
        labels = RunLabels(callbacks, tags, metadata, run_name, run_id)
        return await self._converse(ASYNC, messages, stop, labels, kwargs)

    def _has_shortcut(self, is_async: bool) -> bool:
        is_plain = not is_async and self.rate_limiter is None
        return is_plain and _BATCH_STEPS.can_skip(self) and cache_in_use(self) is None

    def _answer_one_prompt(self, prompt: ModelInput, stop: list[str] | None, labels: RunLabels) -> Answer:
        messages = prompt if type(prompt) is list else as_prompt_value(prompt).to_messages()
        [run] = start_runs(SYNC, self, [messages], stop, {}, labels)
        try:
            given = replies.with_standard_media(messages)
            if self._should_stream(async_api=False, run_manager=run):
                result = run_sync(self._streamed_result(SYNC, given, stop, run, {}))
            else:
                result = call_model(self._generate, given, stop, run, {})
            replies.complete_result(result, run.run_id, self.output_version)
        except BaseException as error:
            run_sync(_report_failure(SYNC, [run], error, []))
            raise
        if run._is_watched:
            run.on_llm_end(result_of([result.generations], result.llm_output))
        self._combine_llm_outputs([result.llm_output])  # Programs override it to tally their usage.
        return result.generations

    async def _converse(
        self, io: IO, conversations: list[list[BaseMessage]], stop: Any, labels: RunLabels, kwargs: _Settings
    ) -> LLMResult:
        kwargs = kwargs and _for_the_model(kwargs)
        started = start_runs(io, self, conversations, stop, kwargs, labels)
        runs = await started if io.is_async else started
        try:
            if io.is_async and len(runs) > 1:
                results = await self._reply_to_all(conversations, stop, runs, kwargs)
            else:
                results = []
                for index, messages in enumerate(conversations):
                    results.append(await self._reply(io, messages, stop, runs[index], kwargs))
        except BaseException as error:
            await _report_failure(io, runs, error, [])
            raise
        generations, outputs = [], []
        for index, result in enumerate(results):
            generations.append(result.generations)
            outputs.append(result.llm_output)
            if runs[index]._is_watched:
                await io.wait(runs[index].on_llm_end(result_of([result.generations], result.llm_output)))
        whole = result_of(generations, self._combine_llm_outputs(outputs))
        whole.__dict__["run"] = run_infos(runs)
        return whole

    async def _reply_to_all(
        self, conversations: list[list[BaseMessage]], stop: Any, runs: list[Any], kwargs: _Settings
    ) -> list[ChatResult]:
        return await ASYNC.map(lambda i: self._reply(ASYNC, conversations[i], stop, runs[i], kwargs), range(len(runs)))

    def _reply(self, io: IO, messages: list[BaseMessage], stop: Any, run: Any, kwargs: _Settings) -> Any:
        messages, cls = replies.with_standard_media(messages), type(self)
        # Programs override or patch these two to watch every request.
        if (cls._agenerate_with_cache if io.is_async else cls._generate_with_cache) not in _OWN_STEPS:
            return io.call(self, "_generate_with_cache", messages, stop=stop, run_manager=run, **kwargs)
        return self._recall_or_ask(io, messages, stop, run, kwargs)

    def _generate_with_cache(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        run = run_manager or CallbackManagerForLLMRun.get_noop_manager()
        return run_sync(self._recall_or_ask(SYNC, messages, stop, run, kwargs))

    async def _agenerate_with_cache(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        run = run_manager or AsyncCallbackManagerForLLMRun.get_noop_manager()
        return await self._recall_or_ask(ASYNC, messages, stop, run, kwargs)

    async def _call_async(
        self, messages: list[BaseMessage], stop: list[str] | None = None, callbacks: Callbacks = None, **kwargs: Any
    ) -> BaseMessage:
        first: Any = (await self.agenerate([messages], stop=stop, callbacks=callbacks, **kwargs)).generations[0][0]
        message: BaseMessage = first.message
        return message

    async def _recall_or_ask(
        self, io: IO, messages: list[BaseMessage], stop: Any, run: Any, kwargs: _Settings
    ) -> ChatResult:
        cache = cache_in_use(self)
        if cache is not None:
            key = replies.cache_prompt(messages), self._get_llm_string(stop=stop, **kwargs)
            if isinstance(cached := await io.call(cache, "lookup", *key), list):
                return replies.from_cache(cached)
        if self.rate_limiter is not None:
            await io.call(self.rate_limiter, "acquire", blocking=True)
        if self._should_stream(async_api=io.is_async, run_manager=run, **kwargs):
            result = await self._streamed_result(io, messages, stop, run, kwargs)
        else:
            asked = call_model(self._agenerate if io.is_async else self._generate, messages, stop, run, kwargs)
            result = await asked if io.is_async else asked
        replies.complete_result(result, run.run_id, self.output_version)
        if cache is not None:
            await io.call(cache, "update", *key, result.generations)
        return result

    def _get_llm_string(self, stop: list[str] | None = None, **kwargs: Any) -> str:
        """Spell out the settings of a request, as the key of a cache."""
        if not self.is_lc_serializable():
            return str(sorted(self._get_invocation_params(stop=stop, **kwargs).items()))
        model = json.dumps(replies.without_reprs(dumpd(self)), sort_keys=True, default=str)
        return f"{model}---{sorted({**kwargs, 'stop': stop}.items())}"

    # Streamed answers

    def _should_stream(self, *, async_api: bool, run_manager: Any = None, **kwargs: Any) -> bool:
        asked = kwargs.get("stream")
        chosen = self.__dict__.get("streaming") if "streaming" in self.__pydantic_fields_set__ else None
        handlers = run_manager.handlers if run_manager else ()
        if not (asked or chosen is True or (handlers and any(hasattr(h, "tap_output_aiter") for h in handlers))):
            return False
        if (chosen is False and not written_before("streaming_false_forbids")) or ("stream" in kwargs and not asked):
            return False
        if self.disable_streaming is True or (self.disable_streaming == "tool_calling" and kwargs.get("tools")):
            return False
        return overrides(self, BaseChatModel, "_stream") or (async_api and overrides(self, BaseChatModel, "_astream"))

    def stream(
        self,
        input: LanguageModelInput,
        config: RunnableConfig | None = None,
        *,
        stop: list[str] | None = None,
        **kwargs: Any,
    ) -> Iterator[AIMessageChunk]:
        return iterate_sync(self._tokens(SYNC, input, config, stop, kwargs))

    def astream(
        self,
        input: LanguageModelInput,
        config: RunnableConfig | None = None,
        *,
        stop: list[str] | None = None,
        **kwargs: Any,
    ) -> AsyncIterator[AIMessageChunk]:
        return self._tokens(ASYNC, input, config, stop, kwargs)

    async def _tokens(
        self, io: IO, input: Any, config: RunnableConfig | None, stop: Any, kwargs: _Settings
    ) -> AsyncIterator[Any]:
        if not self._should_stream(async_api=io.is_async, **{**kwargs, "stream": True}):
            yield await io.invoke(self, input, config, stop=stop, **kwargs)
            return
        messages, kwargs = self._convert_input(input).to_messages(), _for_the_model(kwargs)
        [run] = await io.wait(
            start_runs(io, self, [messages], stop, kwargs, RunLabels.of(ensure_config(config)), options=kwargs)
        )
        kept: list[ChatGenerationChunk] = []
        is_watched = run._is_watched
        try:
            if self.rate_limiter is not None:
                await io.call(self.rate_limiter, "acquire", blocking=True)
            given, reports = replies.with_standard_media(messages), is_watched and _reports_its_tokens(self, io)
            async with aclosing(ReplyStream(io, self, given, stop, run, kwargs, model_reports=reports)) as reply:
                while (chunk := await reply.read()) is not None:
                    if is_watched:
                        kept.append(chunk)
                    yield chunk.message
        except BaseException as error:
            await _report_failure(io, [run], error, kept)
            raise
        if is_watched:
            await io.wait(run.on_llm_end(LLMResult(generations=[[merge_chat_generation_chunks(kept)]])))

    async def _streamed_result(
        self, io: IO, messages: list[BaseMessage], stop: Any, run: Any, kwargs: _Settings
    ) -> ChatResult:
        chunks = []
        async with aclosing(ReplyStream(io, self, messages, stop, run, kwargs)) as reply:
            while (chunk := await reply.read()) is not None:
                chunks.append(chunk)
        return replies.generate_from_stream(iter(chunks))


_BATCH_STEPS = Steps(BaseChatModel, "generate_prompt", "generate", "_generate_with_cache")
_OWN_STEPS = (BaseChatModel._generate_with_cache, BaseChatModel._agenerate_with_cache)


async def _report_failure(io: IO, runs: list[Any], error: BaseException, chunks: list[ChatGenerationChunk]) -> None:
    if runs and runs[0]._is_watched:
        from langchain_compat_core.language_models.failures import report_chat_failure

        await report_chat_failure(io, runs, error, chunks)


def _reports_its_tokens(model: BaseChatModel, io: IO) -> bool:
    """Older releases left that to the model. A library's model is today's, and leaves it to us."""
    own = model._astream if io.is_async and overrides(model, BaseChatModel, "_astream") else model._stream
    return strictly_before("core_reports_tokens") and is_project_code(getattr(own, "__globals__", {}))


def _for_the_model(kwargs: _Settings) -> _Settings:
    return {name: value for name, value in kwargs.items() if name not in _FOR_TRACING_ONLY}


class SimpleChatModel(BaseChatModel):
    """A chat model that answers with text. Implement `_call` and `_llm_type`."""

    @abstractmethod
    def _call(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> str: ...

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> ChatResult:
        text = self._call(messages, stop=stop, run_manager=run_manager, **kwargs)
        return ChatResult(generations=[ChatGeneration(message=AIMessage(content=text))])
