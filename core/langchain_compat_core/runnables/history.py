"""A Runnable that is given the messages of its conversation so far, and adds each turn to them."""

from __future__ import annotations

import inspect
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from typing import Any

from pydantic import BaseModel, SkipValidation

from langchain_compat_core._support.io import ASYNC, IO, SYNC, run_sync
from langchain_compat_core.messages.ai import AIMessage
from langchain_compat_core.messages.base import BaseMessage
from langchain_compat_core.messages.human import HumanMessage
from langchain_compat_core.messages.utils import convert_to_messages
from langchain_compat_core.runnables.base import Configs, Runnable
from langchain_compat_core.runnables.binding import RunnableBindingBase
from langchain_compat_core.runnables.chunks import join_chunks
from langchain_compat_core.runnables.config import RunnableConfig, ensure_config
from langchain_compat_core.runnables.function import RunnableLambda
from langchain_compat_core.runnables.shapes import schema_of_fields, schema_of_type
from langchain_compat_core.runnables.traced import invoke_child, native_stream, run_traced
from langchain_compat_core.runnables.utils import ConfigurableFieldSpec, get_unique_config_specs

MessagesOrDictWithMessages = Sequence[BaseMessage] | dict[str, Any]
GetSessionHistoryCallable = Callable[..., Any]

_SESSION_ID = ConfigurableFieldSpec("session_id", str, "Session ID", "Unique identifier for a session.", "", True)


class RunnableWithMessageHistory(RunnableBindingBase[Any, Any]):
    """Loads a conversation before each call, and saves the new input and the output after it.

    A turn is saved whole, in one `add_messages` call, and only if the call or stream finished.
    """

    get_session_history: GetSessionHistoryCallable
    input_messages_key: str | None = None
    output_messages_key: str | None = None
    history_messages_key: str | None = None
    """Where the input gets the earlier messages. Without it, they go in front of the new ones."""
    history_factory_config: SkipValidation[Sequence[ConfigurableFieldSpec]]
    """The keys of `configurable` that `get_session_history` takes. By default, `session_id`."""

    def __init__(
        self,
        runnable: Runnable[Any, Any],
        get_session_history: GetSessionHistoryCallable,
        *,
        input_messages_key: str | None = None,
        output_messages_key: str | None = None,
        history_messages_key: str | None = None,
        history_factory_config: Sequence[ConfigurableFieldSpec] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(
            bound=runnable,
            get_session_history=get_session_history,
            input_messages_key=input_messages_key,
            output_messages_key=output_messages_key,
            history_messages_key=history_messages_key,
            history_factory_config=history_factory_config or [_SESSION_ID],
            **kwargs,
        )

    def get_name(self, suffix: str | None = None, *, name: str | None = None) -> str:
        return Runnable.get_name(self, suffix, name=name or self.name or "RunnableWithMessageHistory")

    @property
    def config_specs(self) -> list[ConfigurableFieldSpec]:
        return get_unique_config_specs([*self.bound.config_specs, *self.history_factory_config])

    def get_input_schema(self, config: RunnableConfig | None = None) -> type[BaseModel]:
        messages: Any = Sequence[BaseMessage]
        if not self.input_messages_key:
            return schema_of_type("RunnableWithChatHistoryInput", messages)
        taken = str | BaseMessage | messages if self.history_messages_key else messages
        return schema_of_fields("RunnableWithChatHistoryInput", {self.input_messages_key: (taken, ...)})

    def get_output_schema(self, config: RunnableConfig | None = None) -> type[BaseModel]:
        return schema_of_type("RunnableWithChatHistoryOutput", self.OutputType)

    def _merge_configs(self, *configs: RunnableConfig | None) -> RunnableConfig:
        config = ensure_config(super()._merge_configs(*configs))
        config["configurable"]["message_history"] = self._history_for(config["configurable"])
        return config

    def _history_for(self, configurable: dict[str, Any]) -> Any:
        keys = [spec.id for spec in self.history_factory_config]
        parameters = inspect.signature(self.get_session_history).parameters
        if not parameters and len(keys) == 1:
            return self.get_session_history()
        if missing := sorted(set(keys) - set(configurable)):
            example = {"configurable": dict.fromkeys(missing, "[your-value-here]")}
            raise ValueError(
                f"Missing keys {missing} in config['configurable'] Expected keys are {sorted(keys)}. "
                f"Pass them in the config: chain.invoke(input, {example})"
            )
        if len(keys) == 1:
            return self.get_session_history(configurable[keys[0]])
        if set(keys) != set(parameters):
            raise ValueError(
                f"Expected keys {sorted(keys)} do not match parameter names {sorted(parameters)} "
                "of get_session_history."
            )
        return self.get_session_history(**{key: configurable[key] for key in keys})

    def _get_input_messages(self, input_val: Any) -> list[BaseMessage]:
        value = _entry(input_val, self.input_messages_key, "input")
        if isinstance(value, list) and len(value) == 1 and isinstance(value[0], list):
            value = value[0]
        return _as_messages(value, HumanMessage)

    def _get_output_messages(self, output_val: Any) -> list[BaseMessage]:
        return _as_messages(_entry(output_val, self.output_messages_key, "output"), AIMessage)

    def _enter_history(self, value: Any, config: RunnableConfig) -> list[BaseMessage]:
        return self._shown(config["configurable"]["message_history"].messages, value)

    async def _aenter_history(self, value: Any, config: RunnableConfig) -> list[BaseMessage]:
        history = config["configurable"]["message_history"]
        if not _has_async(history, "aget_messages"):
            return await ASYNC.blocking(self._enter_history, value, config)
        return self._shown(await history.aget_messages(), value)

    def _shown(self, earlier: Sequence[BaseMessage], value: Any) -> list[BaseMessage]:
        return list(earlier) if self.history_messages_key else [*earlier, *self._get_input_messages(value)]

    async def _load(self, io: IO, input: Any, run: Any, config: RunnableConfig) -> Any:
        """Return the input for `bound`."""
        key = self.history_messages_key or self.input_messages_key
        if key and not isinstance(input, dict):
            raise ValueError(f"The input must be a dict, so that the history can be put under {key!r}.")
        loader: Any = RunnableLambda(self._enter_history, self._aenter_history, name="load_history")
        messages = await invoke_child(io, loader, input, config, run, None, {})
        return {**input, key: messages} if key else messages

    async def _save(self, io: IO, asked: list[BaseMessage], output: Any, config: RunnableConfig) -> None:
        history, turn = config["configurable"]["message_history"], [*asked, *self._get_output_messages(output)]
        if io.is_async and _has_async(history, "aadd_messages"):
            await history.aadd_messages(turn)
        elif hasattr(history, "add_messages"):
            await io.blocking(history.add_messages, turn)
        else:  # All that a history had in 0.0.x.
            for message in turn:
                await io.blocking(history.add_message, message)

    def _forward(self, method: str, input: Any, config: RunnableConfig | None, kwargs: dict[str, Any]) -> Any:
        io = ASYNC if method.startswith("a") else SYNC
        config, kwargs = self._merge_configs(config), {**self.kwargs, **kwargs}

        async def turn(run: Any, config: RunnableConfig) -> Any:
            asked, given = self._get_input_messages(input), await self._load(io, input, run, config)
            output = await invoke_child(io, self.bound, given, config, run, None, kwargs)
            await self._save(io, asked, output, config)
            return output

        def streamed_turn(chunks: Any, run_manager: Any, config: RunnableConfig) -> Any:
            return native_stream(io, self._stream_turn(io, chunks, run_manager, config, kwargs))

        if method.endswith("invoke"):
            call = run_traced(io, self, turn, input, config)
            return call if io.is_async else run_sync(call)
        if method.endswith("stream"):
            input = native_stream(io, SYNC.iterate([input]))
        return io.method(self, "_transform_stream_with_config")(input, streamed_turn, config)

    async def _stream_turn(
        self, io: IO, chunks: Any, run: Any, config: RunnableConfig, kwargs: dict[str, Any]
    ) -> AsyncGenerator[Any, None]:
        input, sent = join_chunks([chunk async for chunk in io.iterate(chunks)]), []
        asked, given = self._get_input_messages(input), await self._load(io, input, run, config)
        async with aclosing(io.stream(self.bound, "stream", given, config, **kwargs)) as outputs:
            async for chunk in outputs:
                sent.append(chunk)
                yield chunk
        await self._save(io, asked, join_chunks(sent) if sent else [], config)

    async def _invoke_all(
        self, io: IO, inputs: Sequence[Any], config: Configs, return_exceptions: bool, kwargs: dict[str, Any]
    ) -> list[Any]:
        """Take a turn for each input, and do not hand the batch to `bound`."""
        return await Runnable._invoke_all(self, io, inputs, config, return_exceptions, kwargs)


def _has_async(history: Any, method: str) -> bool:
    # An SQL history has the async methods in either mode, but they raise unless its engine is async.
    return hasattr(history, method) and getattr(history, "async_mode", True)


def _entry(value: Any, key: str | None, usual_key: str) -> Any:
    if not isinstance(value, dict):
        return value
    key = key or (next(iter(value)) if len(value) == 1 else usual_key)
    if key not in value:
        raise KeyError(f"{key!r} is not among the {usual_key} keys {list(value)}; set {usual_key}_messages_key.")
    return value[key]


def _as_messages(value: Any, kind: Callable[..., BaseMessage]) -> list[BaseMessage]:
    if isinstance(value, str):
        return [kind(content=value)]
    if isinstance(value, BaseMessage):
        return [value]
    if isinstance(value, (list, tuple)):
        return convert_to_messages(value)
    raise ValueError(f"Expected str, BaseMessage, list[BaseMessage], or tuple[BaseMessage]. Got {value}.")
