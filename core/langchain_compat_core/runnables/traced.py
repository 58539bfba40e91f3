"""Doing a Runnable's work as a run: reported to handlers, and inherited by the calls inside it."""

from __future__ import annotations

from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from contextlib import aclosing
from contextvars import copy_context
from typing import Any, TypeVar

from langchain_compat_core._support.io import IO, aclose_stream, close_stream, iterate_sync
from langchain_compat_core._support.listeners import anyone_hears
from langchain_compat_core._support.signatures import accepts
from langchain_compat_core.callbacks.manager import AsyncCallbackManager, CallbackManager
from langchain_compat_core.load.dump import dumpd
from langchain_compat_core.load.serializable import to_json_not_implemented
from langchain_compat_core.runnables.chunks import join_chunks
from langchain_compat_core.runnables.config import (
    RunnableConfig,
    ensure_config,
    get_config_list,
    var_child_runnable_config,
    with_callbacks,
)
from langchain_compat_core.tracers.context import ambient_handlers_exist

_T = TypeVar("_T")
_END: Any = object()


def needs_no_run(config: RunnableConfig | None) -> bool:
    """Say whether a leaf may skip its run: nobody listens, and calls inside it already inherit this config."""
    inherited = var_child_runnable_config.get()
    if config is not None and config is not inherited:
        return False
    callbacks = inherited and inherited.get("callbacks")
    return not getattr(callbacks, "handlers", callbacks) and not ambient_handlers_exist()


def manager_for(io: IO, config: RunnableConfig) -> Any:
    kind = AsyncCallbackManager if io.is_async else CallbackManager
    return kind.configure(config["callbacks"], None, False, config["tags"], None, config["metadata"])


def serialized_form(runnable: Any) -> Any:
    """Describe a Runnable for a handler. One that cannot be described must still run."""
    try:
        return dumpd(runnable)
    except Exception:
        return to_json_not_implemented(runnable)


def start_run(runnable: Any, manager: Any, input: Any, config: RunnableConfig, **details: Any) -> Any:
    """Start a chain run on a sync or async manager. `config` is complete, and gives up its `run_id`."""
    run_id = config.pop("run_id", None)
    if not manager.handlers or not anyone_hears(manager.handlers, "on_chain_start"):
        return manager.on_chain_start(None, input, run_id)
    serialized = details.pop("serialized", None) or runnable._described()
    name = config.get("run_name") or runnable.get_name()
    return manager.on_chain_start(serialized, input, run_id, name=name, **details)


def child_config(config: RunnableConfig, run: Any, tag: str | None = None) -> RunnableConfig:
    return with_callbacks(config, run.get_child(tag))


async def run_traced(
    io: IO,
    runnable: Any,
    body: Callable[[Any, RunnableConfig], Awaitable[_T]],
    input: Any,
    config: RunnableConfig | None,
    **details: Any,
) -> _T:
    """Await `body(run, config)` between the start and the end of a run. The body makes its children's configs."""
    config = ensure_config(config)
    run = await io.wait(start_run(runnable, manager_for(io, config), input, config, **details))
    try:
        output = await body(run, config)
    except BaseException as error:
        await io.wait(run.on_chain_error(error))
        raise
    if run.handlers:
        await io.wait(run.on_chain_end(output))
    return output


async def call_in_config(io: IO, config: RunnableConfig, func: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Call a sync or async function so that the calls inside it inherit `config`."""
    if not io.is_async:
        context = copy_context()
        context.run(var_child_runnable_config.set, config)
        return context.run(func, *args, **kwargs)
    outer = var_child_runnable_config.get()
    var_child_runnable_config.set(config)
    try:
        return await func(*args, **kwargs)
    finally:
        var_child_runnable_config.set(outer)  # Not `reset`, which fails when a stream is closed by another task.


def wanted_by(func: Callable[..., Any], config: Any, run: Any) -> dict[str, Any]:
    """Return whichever of `config` and `run_manager` a function declares."""
    wanted = {"config": config} if accepts(func, "config") else {}
    if accepts(func, "run_manager"):
        wanted["run_manager"] = run
    return wanted


def call_traced(
    io: IO,
    runnable: Any,
    func: Callable[..., Any],
    input: Any,
    config: RunnableConfig | None,
    kwargs: dict[str, Any],
    **details: Any,
) -> Any:
    """Return the coroutine that calls `func(input)` as a run."""

    def body(run: Any, config: RunnableConfig) -> Awaitable[Any]:
        child = child_config(config, run)
        return call_in_config(io, child, func, input, **{**kwargs, **wanted_by(func, child, run)})

    return run_traced(io, runnable, body, input, config, **details)


async def batch_traced(
    io: IO,
    runnable: Any,
    body: Callable[[list[Any], list[RunnableConfig]], Awaitable[list[Any]]],
    inputs: list[Any],
    config: Any,
    return_exceptions: bool,
    **details: Any,
) -> list[Any]:
    """Await `body(runs, configs)`, which returns an output or an exception for each input, as one run each."""
    if not inputs:
        return []
    configs = get_config_list(config, len(inputs))
    runs = [
        await io.wait(start_run(runnable, manager_for(io, one), input, one, **details))
        for input, one in zip(inputs, configs, strict=True)
    ]
    try:
        outputs = await body(runs, configs)
    except BaseException as error:
        for run in runs:
            await io.wait(run.on_chain_error(error))
        if return_exceptions and isinstance(error, Exception):
            return [error] * len(inputs)
        raise
    for run, output in zip(runs, outputs, strict=True):
        if run.handlers:
            await io.wait(run.on_chain_error(output) if isinstance(output, Exception) else run.on_chain_end(output))
    if not return_exceptions and (failure := next((o for o in outputs if isinstance(o, Exception)), None)):
        raise failure
    return outputs


def stream_traced(
    io: IO,
    runnable: Any,
    transformer: Callable[..., Any],
    inputs: Any,
    config: RunnableConfig | None,
    kwargs: dict[str, Any],
    **details: Any,
) -> Any:
    """Return the sync or async stream `transformer(inputs)`, as a run. Chunks are kept only if someone listens."""
    full = ensure_config(config)
    manager = manager_for(io, full)

    def open_stream(run: Any, chunks: Any) -> Any:
        child = child_config(full, run)
        arguments = {**kwargs, **wanted_by(transformer, child, run)}
        return (_astream_in if io.is_async else _stream_in)(child, lambda: transformer(chunks, **arguments))

    if not manager.handlers:
        return open_stream(manager._chain_run._within(manager, full.get("run_id")), inputs)
    reported = _reported(io, lambda: start_run(runnable, manager, {"input": ""}, full, **details), open_stream, inputs)
    return reported if io.is_async else iterate_sync(reported)


def _stream_in(config: RunnableConfig, open_stream: Callable[[], Any]) -> Iterator[Any]:
    context = copy_context()
    context.run(var_child_runnable_config.set, config)
    chunks = iter(context.run(open_stream))
    try:
        while (chunk := context.run(next, chunks, _END)) is not _END:
            yield chunk
    finally:
        context.run(close_stream, chunks)


async def _astream_in(config: RunnableConfig, open_stream: Callable[[], Any]) -> AsyncGenerator[Any, None]:
    chunks = None
    try:
        while True:
            outer = var_child_runnable_config.get()
            var_child_runnable_config.set(config)
            try:
                chunks = chunks or aiter(open_stream())
                chunk = await anext(chunks)
            except StopAsyncIteration:
                return
            finally:
                var_child_runnable_config.set(outer)
            yield chunk
    finally:
        await aclose_stream(chunks)


async def _reported(
    io: IO, start: Callable[[], Any], open_stream: Callable[[Any, Any], Any], inputs: Any
) -> AsyncGenerator[Any, None]:
    source = io.iterate(inputs)
    # Reading one chunk first makes the runs of a pipe start in the order of its steps.
    first = await anext(source, _END)
    received, sent = [] if first is _END else [first], []

    async def replay() -> AsyncGenerator[Any, None]:
        if first is not _END:
            yield first
        async for chunk in source:
            received.append(chunk)
            yield chunk

    run = await io.wait(start())
    try:
        async with aclosing(source):
            outputs = open_stream(run, replay() if io.is_async else iterate_sync(replay()))
            async with aclosing(io.iterate(tap_stream(io, run, outputs))) as chunks:
                try:
                    async for chunk in chunks:
                        sent.append(chunk)
                        yield chunk
                finally:
                    await (aclose_stream(outputs) if io.is_async else io.blocking(close_stream, outputs))
            received.extend([chunk async for chunk in source])
    except GeneratorExit:
        pass  # The reader has had enough, which is no failure.
    except BaseException as error:
        await io.wait(run.on_chain_error(error, inputs=join_chunks(received)))
        raise
    await io.wait(run.on_chain_end(join_chunks(sent), inputs=join_chunks(received)))


def tap_stream(io: IO, run: Any, chunks: Any) -> Any:
    """Pass a run's output through the handlers that publish chunks, such as the one behind `astream_events`."""
    name = "tap_output_aiter" if io.is_async else "tap_output_iter"
    for handler in run.handlers:
        if hasattr(handler, name):
            chunks = getattr(handler, name)(run.run_id, chunks)
    return chunks
