"""`Chain`, as 0.0.240 defined it, on a Runnable. `run`, `apply`, `__call__` and `invoke` all end in `_execute`."""

from __future__ import annotations

import builtins
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, cast

from pydantic import BaseModel, Field, create_model, field_validator

from langchain_compat import _seam
from langchain_compat._seam import (
    ASYNC,
    HOSTED,
    IO,
    PATCHED,
    SYNC,
    AsyncCallbackManager,
    AsyncCallbackManagerForChainRun,
    CallbackManager,
    CallbackManagerForChainRun,
    Callbacks,
    CompatModel,
    OldCallbackKeyword,
    RunnableSerializable,
    Steps,
    accepts,
    anyone_hears,
    ensure_config,
    get_verbose,
    overrides,
    overrides_only_sync,
    run_sync,
    var_child_runnable_config,
    written_before,
    written_since,
)
from langchain_compat.chains.wire_signatures import spell_as_langchain_did
from langchain_compat.protocols import AnyMemory

if TYPE_CHECKING:
    from langchain_compat._seam import RunnableConfig

RUN_KEY = "__run"
Values: TypeAlias = builtins.dict[str, Any]
ChainRun: TypeAlias = CallbackManagerForChainRun | AsyncCallbackManagerForChainRun
"""The run of a chain, sync or async to match the `io` beside it."""
_Way: TypeAlias = Literal["call", "apply", "iter"]


class _Incomplete(builtins.dict[str, Any]):
    """Inputs that failed their check. Later releases raise only once the run has started, so that handlers hear."""


class Chain(OldCallbackKeyword, RunnableSerializable[Values, Values], CompatModel, ABC):
    """A call with named inputs and outputs. To write one, implement `input_keys`, `output_keys` and `_call`.

    Args:
        memory: Adds its variables to the inputs of each call, and is then told the outputs.
        callbacks: Handlers for this chain's own events. Those passed to a call also hear what runs inside it.
        verbose: Print the chain's progress.
        tags, metadata: Labels that handlers get with each of its runs.

    Example:
        >>> class Shout(Chain):
        ...     input_keys = property(lambda self: ["text"])
        ...     output_keys = property(lambda self: ["loud"])
        ...
        ...     def _call(self, inputs, run_manager=None):
        ...         return {"loud": inputs["text"].upper()}
        >>> Shout().run("hi")
        'HI'
    """

    memory: AnyMemory | None = None
    callbacks: Callbacks = Field(default=None, exclude=True)
    callback_manager: Any = Field(default=None, exclude=True)
    verbose: bool = Field(default_factory=get_verbose)
    tags: list[str] | None = None
    metadata: Values | None = None

    @field_validator("verbose", mode="before")
    @classmethod
    def _default_verbose(cls, verbose: bool | None) -> bool:
        return get_verbose() if verbose is None else verbose

    @property
    @abstractmethod
    def input_keys(self) -> list[str]: ...

    @property
    @abstractmethod
    def output_keys(self) -> list[str]: ...

    @abstractmethod
    def _call(self, inputs: Values, run_manager: CallbackManagerForChainRun | None = None) -> Values:
        """Do the chain's work. An override may leave out `run_manager`."""

    async def _acall(self, inputs: Values, run_manager: AsyncCallbackManagerForChainRun | None = None) -> Values:
        outputs: Values = await ASYNC.blocking(_call_body, self._call, inputs, run_manager and run_manager.get_sync())
        return outputs

    # Ways in

    def invoke(
        self,
        input: Any,
        config: RunnableConfig | None = None,
        *,
        return_only_outputs: bool = False,
        include_run_info: bool = False,
        **kwargs: Any,
    ) -> Values:
        """Run the chain, and return a dict of its inputs and outputs.

        Args:
            input: A dict with each of `input_keys` that memory does not supply, or the value of the only one.
            config: `callbacks`, `tags`, `metadata`, `run_name` and `run_id` for this call.
            return_only_outputs: Leave the inputs out of the result.
            include_run_info: Add the run's id to the result, under `__run`.

        Example:
            >>> LLMChain.from_string(llm, "Describe a {fruit}.").invoke({"fruit": "fig"})
            {'fruit': 'fig', 'text': 'Sweet.'}
        """
        return run_sync(self._execute(SYNC, input, ensure_config(config), return_only_outputs, include_run_info))

    async def ainvoke(
        self,
        input: Any,
        config: RunnableConfig | None = None,
        *,
        return_only_outputs: bool = False,
        include_run_info: bool = False,
        **kwargs: Any,
    ) -> Values:
        return await self._execute(ASYNC, input, ensure_config(config), return_only_outputs, include_run_info)

    def __call__(
        self,
        inputs: Any,
        return_only_outputs: bool = False,
        callbacks: Callbacks = None,
        *,
        tags: list[str] | None = None,
        metadata: Values | None = None,
        run_name: str | None = None,
        include_run_info: bool = False,
    ) -> Values:
        """Run the chain on a dict, or on the value of its one input. Return the inputs and the outputs."""
        config = _config(callbacks, tags, metadata, run_name)
        return self.invoke(inputs, config, return_only_outputs=return_only_outputs, include_run_info=include_run_info)

    async def acall(
        self,
        inputs: Any,
        return_only_outputs: bool = False,
        callbacks: Callbacks = None,
        *,
        tags: list[str] | None = None,
        metadata: Values | None = None,
        run_name: str | None = None,
        include_run_info: bool = False,
    ) -> Values:
        config = _config(callbacks, tags, metadata, run_name)
        return await self.ainvoke(
            inputs, config, return_only_outputs=return_only_outputs, include_run_info=include_run_info
        )

    def run(
        self,
        *args: Any,
        callbacks: Callbacks = None,
        tags: list[str] | None = None,
        metadata: Values | None = None,
        **kwargs: Any,
    ) -> Any:
        """Run a chain that has one output, and return that output.

        Args:
            *args: The value of the only input, or a dict of all inputs.
            callbacks, tags, metadata: For this call, and for what runs inside it.
            **kwargs: The inputs by name, in place of `args`.

        Example:
            >>> LLMChain.from_string(llm, "Describe a {fruit}.").run(fruit="fig")
            'Sweet.'
        """
        key = self._run_output_key
        return self.__call__(_run_input(args, kwargs), callbacks=callbacks, tags=tags, metadata=metadata)[key]

    async def arun(
        self,
        *args: Any,
        callbacks: Callbacks = None,
        tags: list[str] | None = None,
        metadata: Values | None = None,
        **kwargs: Any,
    ) -> Any:
        key = self._run_output_key
        return (await self.acall(_run_input(args, kwargs), callbacks=callbacks, tags=tags, metadata=metadata))[key]

    def apply(self, input_list: list[Values], callbacks: Callbacks = None) -> list[Values]:
        """Call the chain on each input in turn."""
        return [self(inputs, callbacks=callbacks) for inputs in input_list]

    async def aapply(self, input_list: list[Values], callbacks: Callbacks = None) -> list[Values]:
        return [await self.acall(inputs, callbacks=callbacks) for inputs in input_list]

    @property
    def _run_output_key(self) -> str:
        keys = self.output_keys
        if len(keys) != 1:
            raise ValueError(f"`run` not supported when there is not exactly one output key. Got {keys}.")
        return keys[0]

    # The one path

    async def _execute(
        self,
        io: IO,
        input: object,
        config: RunnableConfig,
        return_only_outputs: bool,
        include_run_info: bool,
    ) -> Values:
        # Every call passes here, so each step is chosen in place, and not looked up through `io`.
        is_async = io.is_async
        inputs = await self.aprep_inputs(input) if is_async else self.prep_inputs(input)
        run = await start_chain_run(io, self, inputs, config) if is_async else start_chain_run(io, self, inputs, config)
        finish = self.aprep_outputs if is_async else self.prep_outputs
        # 0.0.240 checks the outputs and saves memory after on_chain_end, and handlers rely on that order.
        finishes_in_run = run.handlers and _hears_the_end(run) and written_since("memory_saved_inside_run")
        try:
            if type(inputs) is _Incomplete:
                self._validate_inputs(inputs)
            outputs = await _call_body(self._acall, inputs, run) if is_async else _call_body(self._call, inputs, run)
            if finishes_in_run:
                result: Values = await io.wait(finish(inputs, outputs, return_only_outputs))
        except BaseException as error:
            await io.wait(run.on_chain_error(error))
            raise
        if HOSTED or PATCHED or run.handlers:
            await io.wait(run.on_chain_end(outputs))
        if not finishes_in_run:
            finished: Any = finish(inputs, outputs, return_only_outputs)
            result = await finished if is_async else finished
        if include_run_info:
            result[RUN_KEY] = _seam.RunInfo(run_id=run.run_id)
        return result

    def _described(self) -> Any:
        try:
            return _seam.dumpd(self)
        except Exception:  # A chain that cannot be described must still run.
            return self.to_json_not_implemented()

    # Before and after

    def prep_inputs(self, inputs: Any) -> Values:
        """Name a lone value, add the memory's variables, and check that no input is missing."""
        named = self._named(inputs)
        if (memory := self.memory) is not None:
            named = {**named, **memory.load_memory_variables(named)}
        return self._checked(named)

    async def aprep_inputs(self, inputs: Any) -> Values:
        if not _prefers_async(self, "prep_inputs", "aload_memory_variables"):
            return self.prep_inputs(inputs)
        named = self._named(inputs)
        if self.memory is not None:
            named = {**named, **await ASYNC.call(self.memory, "load_memory_variables", named)}
        return self._checked(named)

    def prep_outputs(self, inputs: Values, outputs: Values, return_only_outputs: bool = False) -> Values:
        """Check that no output is missing, and save the turn to memory."""
        self._validate_outputs(outputs)
        if self.memory is not None:
            self.memory.save_context(inputs, outputs)
        return outputs if return_only_outputs else {**inputs, **outputs}

    async def aprep_outputs(self, inputs: Values, outputs: Values, return_only_outputs: bool = False) -> Values:
        if not _prefers_async(self, "prep_outputs", "asave_context"):
            return self.prep_outputs(inputs, outputs, return_only_outputs)
        self._validate_outputs(outputs)
        if self.memory is not None:
            await ASYNC.call(self.memory, "save_context", inputs, outputs)
        return outputs if return_only_outputs else {**inputs, **outputs}

    def _named(self, inputs: object) -> Values:
        if isinstance(inputs, builtins.dict):
            return inputs
        keys = set(self.input_keys)
        if self.memory is not None:
            keys.difference_update(self.memory.memory_variables)
        if len(keys) != 1 and not (keys and written_since("inputs_checked_inside_run")):
            raise ValueError(
                f"A single string input was passed in, but this chain expects multiple inputs ({keys}). "
                "Call it with a dict that has a value for each."
            )
        return {keys.pop(): inputs}

    def _checked(self, inputs: Values) -> Values:
        try:
            self._validate_inputs(inputs)
        except ValueError:
            if not written_since("inputs_checked_inside_run"):
                raise
            return _Incomplete(inputs)
        return inputs

    def _validate_inputs(self, inputs: Values) -> None:
        for key in self.input_keys:
            if key not in inputs:
                raise ValueError(f"Missing some input keys: {set(self.input_keys).difference(inputs)}")

    def _validate_outputs(self, outputs: Values) -> None:
        for key in self.output_keys:
            if key not in outputs:
                raise ValueError(f"Missing some output keys: {set(self.output_keys).difference(outputs)}")

    # Describing and saving

    def get_input_schema(self, config: RunnableConfig | None = None) -> type[BaseModel]:
        return _schema("ChainInput", self.input_keys)

    def get_output_schema(self, config: RunnableConfig | None = None) -> type[BaseModel]:
        return _schema("ChainOutput", self.output_keys)

    @property
    def _chain_type(self) -> str:
        raise NotImplementedError("Saving not supported for this chain type.")

    def dict(self, **kwargs: Any) -> Values:
        """Return the chain's fields as plain data, with its `_type` if it has one."""
        fields = CompatModel.dict(self, **kwargs)
        try:
            return {**fields, "_type": self._chain_type}
        except NotImplementedError:
            return fields

    def save(self, file_path: str | os.PathLike[str]) -> None:
        """Write the chain, without its secrets, to a JSON or YAML file that `load_chain` reads."""
        _seam.save_to_file(self, file_path)


spell_as_langchain_did(Chain)
_HOOKS = Steps(Chain, "prep_inputs", "prep_outputs")


class FlowChain(Chain):
    """A chain whose work is written once, in `_flow`, for both `_call` and `_acall`."""

    @abstractmethod
    async def _flow(self, io: IO, inputs: Values, run: ChainRun) -> Values:
        """Do the chain's work, awaiting only `io`. `run` is a sync or an async run manager, to match."""

    def _call(self, inputs: Values, run_manager: CallbackManagerForChainRun | None = None) -> Values:
        return run_sync(self._flow(SYNC, inputs, run_manager or CallbackManagerForChainRun.get_noop_manager()))

    async def _acall(self, inputs: Values, run_manager: AsyncCallbackManagerForChainRun | None = None) -> Values:
        if overrides_only_sync(self, FlowChain, "_call"):
            return await super()._acall(inputs, run_manager)  # A subclass changed the work, and only for sync calls.
        return await self._flow(ASYNC, inputs, run_manager or AsyncCallbackManagerForChainRun.get_noop_manager())


def start_chain_run(io: IO, chain: Chain, inputs: Values, config: RunnableConfig, way: _Way = "call") -> Any:
    """Start the run of a chain, on a sync or an async manager. `config` is complete."""
    manager = (AsyncCallbackManager if io.is_async else CallbackManager).configure(
        config["callbacks"],
        chain.callbacks,
        chain.verbose,
        config["tags"],
        chain.tags,
        config["metadata"],
        chain.metadata,
    )
    is_heard = PATCHED or (manager.handlers and anyone_hears(manager.handlers, "on_chain_start"))
    if not (is_heard or HOSTED):  # Hosted, a patch of the manager goes unnoticed.
        return manager.on_chain_start(None, inputs, config.get("run_id"))
    # An executor's iterator went on giving the serialized chain.
    is_wanted = is_heard and (way == "iter" or not written_since("chain_start_without_serialized"))
    described = chain._described() if is_wanted else None
    if way == "apply" and written_before("apply_with_name"):
        return manager.on_chain_start(described, inputs, config.get("run_id"))
    is_nameless = way == "iter" and written_since("iterator_with_run_name")
    name = config.get("run_name") or (None if is_nameless else chain.get_name())
    return manager.on_chain_start(described, inputs, config.get("run_id"), name=name)


async def call_chain(
    io: IO, chain: Chain, inputs: object, callbacks: Callbacks, return_only_outputs: bool = False
) -> Values:
    """Call a chain that is part of another through `__call__` or `acall`, which its subclass may override."""
    call = chain.acall if io.is_async else chain
    outputs: Values = await io.wait(call(inputs, return_only_outputs=return_only_outputs, callbacks=callbacks))
    return outputs


def _hears_the_end(run: ChainRun) -> bool:
    return anyone_hears(run.handlers, "on_chain_end") or anyone_hears(run.handlers, "on_chain_error")


def _prefers_async(chain: Chain, hook: str, memory_method: str) -> bool:
    """Async calls used the sync hooks until 0.1, so a subclass that overrides only those still gets them."""
    memory = chain.memory
    if _HOOKS.intact(chain) or getattr(type(chain), hook) is vars(Chain)[hook]:
        return memory is not None and hasattr(memory, memory_method)
    return overrides(chain, Chain, f"a{hook}") and (memory is None or hasattr(memory, memory_method))


def _call_body(body: Callable[..., Any], inputs: Values, run: ChainRun) -> Any:
    return body(inputs, run_manager=run) if accepts(body, "run_manager") else body(inputs)


def _config(
    callbacks: Callbacks, tags: list[str] | None, metadata: Values | None, run_name: str | None
) -> RunnableConfig | None:
    if callbacks is None and var_child_runnable_config.get() and written_before("calls_inherit_config"):
        callbacks, tags, metadata = [], tags or [], metadata or {}
    if tags is None and metadata is None and run_name is None:
        return None if callbacks is None else {"callbacks": callbacks}
    return cast("RunnableConfig", {"callbacks": callbacks, "tags": tags, "metadata": metadata, "run_name": run_name})


def _run_input(args: tuple[Any, ...], kwargs: Values) -> Any:
    forms = "`run` supported with either positional arguments or keyword arguments"
    if not args:
        if not kwargs:
            raise ValueError(f"{forms}, but none were provided.")
        return kwargs
    if kwargs:
        raise ValueError(f"{forms} but not both. Got args: {args} and kwargs: {kwargs}.")
    if len(args) > 1:
        raise ValueError("`run` supports only one positional argument.")
    return args[0]


def _schema(name: str, keys: Sequence[str]) -> type[BaseModel]:
    # Aliases, because a key may be anything: `json`, `_private`, `two words`.
    fields: Any = {
        key if key.isidentifier() and key[0] != "_" and not hasattr(BaseModel, key) else f"field_{index}": (
            Any,
            Field(None, alias=key),
        )
        for index, key in enumerate(keys)
    }
    return create_model(name, **fields)
