"""What every tool does: check its input, run, and report."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import deepcopy
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import BaseModel, Field, PlainSerializer, SkipValidation, ValidationError

from langchain_compat_core._support.io import ASYNC, IO, SYNC, run_sync
from langchain_compat_core._support.old_api.calls import OldToolCalls
from langchain_compat_core._support.old_api.changes import written_before
from langchain_compat_core._support.old_api.older_tools import older_arguments
from langchain_compat_core._support.old_api.signatures import accepts, overrides
from langchain_compat_core._support.old_api.written_for import written_for
from langchain_compat_core._support.pydantic1.model import CompatModel
from langchain_compat_core.callbacks.manager import (
    AsyncCallbackManager,
    AsyncCallbackManagerForToolRun,
    CallbackManager,
    CallbackManagerForToolRun,
)
from langchain_compat_core.callbacks.scope import Callbacks
from langchain_compat_core.messages.tool import ToolCall
from langchain_compat_core.runnables.base import RunnableSerializable
from langchain_compat_core.runnables.config import RunnableConfig, ensure_config
from langchain_compat_core.runnables.traced import call_in_config, child_config, needs_no_run
from langchain_compat_core.tools.injection import FILTERED_ARGS, ToolParameters, tool_parameters
from langchain_compat_core.tools.results import answer_to_call, answer_to_error, content_and_artifact
from langchain_compat_core.tools.schema import (
    create_schema_from_function,
    method_schema,
    schema_facts,
    shared_json_schema,
    visible_schema,
)
from langchain_compat_core.utils.pydantic import ModelClass, is_basemodel_subclass, pydantic_v1_class

ArgsSchema = type | dict[str, Any]
MessageContentBlock = str | dict[str, Any]
ToolExceptionHandlerOutput = str | list[MessageContentBlock]


class ToolException(Exception):
    """A failure that the tool's `handle_tool_error` may turn into an answer for the model."""


class SchemaAnnotationError(TypeError):
    """A tool class says that its `args_schema` is a model, where it is a model class."""


def _schema_as_json(schema: ArgsSchema) -> Any:
    try:
        return schema if isinstance(schema, dict) else shared_json_schema(schema)
    except (RuntimeError, TypeError, ValueError):  # It has a field that JSON cannot describe.
        return str(schema)


class BaseTool(RunnableSerializable[str | dict[str, Any] | ToolCall, Any], OldToolCalls):
    """Something that a model can ask to have run. A subclass gives `name`, `description` and `_run`."""

    name: str
    description: str
    args_schema: Annotated[
        ArgsSchema | None, SkipValidation, PlainSerializer(_schema_as_json, when_used="json-unless-none")
    ] = None
    return_direct: bool = False
    verbose: bool = False
    callbacks: Callbacks = Field(default=None, exclude=True)
    tags: list[str] | None = None
    metadata: dict[str, Any] | None = None
    handle_tool_error: bool | str | Callable[[ToolException], Any] | None = False
    handle_validation_error: bool | str | Callable[[Any], str] | None = False
    response_format: Literal["content", "content_and_artifact"] = "content"
    extras: dict[str, Any] | None = None

    def __init__(self, **kwargs: Any) -> None:
        schema = kwargs.get("args_schema")
        if not (schema is None or isinstance(schema, dict) or is_basemodel_subclass(schema)):
            raise TypeError(
                f"args_schema must be a subclass of pydantic BaseModel or a JSON schema dict. Got: {schema}."
            )
        super().__init__(**kwargs)

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        super().__pydantic_init_subclass__(**kwargs)
        field = cls.model_fields.get("args_schema")
        if field and field.annotation in (BaseModel, pydantic_v1_class("BaseModel")):
            raise SchemaAnnotationError(
                f"Tool definition for {cls.__name__} must include valid type annotations for argument 'args_schema' "
                "to behave as expected. Write: args_schema: Type[BaseModel] = YourSchema"
            )

    @abstractmethod
    def _run(self, *args: Any, **kwargs: Any) -> Any:
        """Do the work. Declare `run_manager`, or a parameter of type `RunnableConfig`, to be given one."""

    async def _arun(self, *args: Any, **kwargs: Any) -> Any:
        """Do the work without blocking; by default, `_run` in a thread."""
        if hasattr(kwargs.get("run_manager"), "get_sync"):
            kwargs["run_manager"] = kwargs["run_manager"].get_sync()
        return await ASYNC.blocking(self._run, *args, **kwargs)

    @property
    @older_arguments
    def args(self) -> dict[str, Any]:
        """The JSON schema of each argument that a model must supply."""
        return deepcopy(self._call_json_schema().get("properties", {}))  # type: ignore[no-any-return]

    @property
    def is_single_input(self) -> bool:
        return len(self.args.keys() - {"kwargs"}) == 1

    @property
    def tool_call_schema(self) -> ArgsSchema:
        """The schema that a model sees, which leaves out injected arguments."""
        if isinstance(self.args_schema, dict):
            return {**self.args_schema, "description": self.description} if self.description else self.args_schema
        visible: type = visible_schema(self.get_input_schema(), self.name, self.description)
        return visible

    def _call_json_schema(self) -> dict[str, Any]:
        schema = self.tool_call_schema
        return schema if isinstance(schema, dict) else shared_json_schema(schema)

    def get_input_schema(self, config: RunnableConfig | None = None) -> ModelClass:
        if isinstance(self.args_schema, dict):
            return super().get_input_schema(config)
        if self.args_schema is not None:
            return self.args_schema
        if method := getattr(self._run, "__func__", None):
            return method_schema(self.name, method, tool_parameters(method).config)
        return create_schema_from_function(self.name, self._run)

    def invoke(
        self, input: str | dict[str, Any] | ToolCall, config: RunnableConfig | None = None, **kwargs: Any
    ) -> Any:
        tool_input, options = _prep_run_args(input, config, **kwargs)
        return self.run(tool_input, **options)

    async def ainvoke(
        self, input: str | dict[str, Any] | ToolCall, config: RunnableConfig | None = None, **kwargs: Any
    ) -> Any:
        tool_input, options = _prep_run_args(input, config, **kwargs)
        return await self.arun(tool_input, **options)

    def run(
        self,
        tool_input: str | dict[str, Any],
        verbose: bool | None = None,
        start_color: str | None = "green",
        color: str | None = "green",
        callbacks: Callbacks = None,
        *,
        tags: list[str] | None = None,
        metadata: dict[str, Any] | None = None,
        run_name: str | None = None,
        run_id: UUID | None = None,
        config: RunnableConfig | None = None,
        tool_call_id: str | None = None,
        **kwargs: Any,
    ) -> Any:
        """Run the tool. Given the id of a model's call, it answers with a `ToolMessage`."""
        scope, start = (callbacks, verbose, tags, metadata), (start_color, color, run_name, run_id, kwargs)
        return run_sync(self._use(SYNC, tool_input, tool_call_id, config, scope, start))

    async def arun(
        self,
        tool_input: str | dict[str, Any],
        verbose: bool | None = None,
        start_color: str | None = "green",
        color: str | None = "green",
        callbacks: Callbacks = None,
        *,
        tags: list[str] | None = None,
        metadata: dict[str, Any] | None = None,
        run_name: str | None = None,
        run_id: UUID | None = None,
        config: RunnableConfig | None = None,
        tool_call_id: str | None = None,
        **kwargs: Any,
    ) -> Any:
        scope, start = (callbacks, verbose, tags, metadata), (start_color, color, run_name, run_id, kwargs)
        return await self._use(ASYNC, tool_input, tool_call_id, config, scope, start)

    async def _use(
        self, io: IO, tool_input: Any, call_id: str | None, config: Any, scope: tuple[Any, ...], start: tuple[Any, ...]
    ) -> Any:
        callbacks, verbose, tags, metadata = scope
        start_color, color, run_name, run_id, details = start
        verbose = verbose or self.verbose
        watched = verbose or self.callbacks or getattr(callbacks, "handlers", callbacks)
        if not (watched or tags or metadata or run_id) and needs_no_run(config):
            return await self._answer(io, tool_input, call_id, config, None)

        kind: Any = AsyncCallbackManager if io.is_async else CallbackManager
        manager = kind.configure(callbacks, self.callbacks, verbose, tags, self.tags, metadata, self.metadata)
        shown = self._filter_injected_args(tool_input) if manager._is_watched and isinstance(tool_input, dict) else None
        run = await io.wait(
            manager.on_tool_start(
                {"name": self.name, "description": self.description},
                str(tool_input if shown is None else shown) if manager._is_watched else "",
                run_id,
                **{"color": start_color, "name": run_name, "inputs": shown, "tool_call_id": call_id, **details},
            )
        )
        ending = {"color": color, "name": self.name, **details}
        try:
            output = await self._answer(io, tool_input, call_id, config, run, ending)
        except BaseException as error:
            await io.wait(run.on_tool_error(error, tool_call_id=call_id))
            raise
        await io.wait(run.on_tool_end(output, **ending))
        return output

    async def _answer(
        self, io: IO, tool_input: Any, call_id: str | None, config: Any, run: Any, ending: dict[str, Any] | None = None
    ) -> Any:
        """Run the tool and handle its errors. If anyone listens, `ending` has the keywords that end the `run`."""
        artifact, status = None, "success"
        try:
            if accepts(spread := self._to_args_and_kwargs, "tool_call_id"):
                args, kwargs = spread(tool_input, call_id)
            else:  # Until 0.2 this was given the parsed input, and nothing else.
                args, kwargs = spread(self._parsed(tool_input, call_id))
            function, wanted = self._prepare(io, run, config)
            if run is not None:
                inner = child_config(ensure_config(config), run)
                content = await call_in_config(io, inner, function, *args, **{**kwargs, **wanted})
            else:
                content = function(*args, **{**kwargs, **wanted})
                content = await content if io.is_async else content
            if self.response_format == "content_and_artifact":
                content, artifact = content_and_artifact(content)
        except ToolException as error:
            if not self.handle_tool_error:
                raise
            if ending and written_before("tool_error_in_own_color"):
                ending["color"] = "red"
            default = error.args[0] if error.args else "Tool execution error"
            content, status = answer_to_error(error, self.handle_tool_error, default), "error"
        except ValueError as error:
            is_invalid = isinstance(error, (ValidationError, pydantic_v1_class("ValidationError")))
            if not (is_invalid and self.handle_validation_error):
                raise
            content = answer_to_error(error, self.handle_validation_error, "Tool input validation error")
            status = "error"
        return content if call_id is None else answer_to_call(content, artifact, call_id, self.name, status)

    def _prepare(self, io: IO, run: Any, config: Any) -> tuple[Callable[..., Any], dict[str, Any]]:
        """Return what to call, and the run manager and config if it asks for them."""
        parameters = tool_parameters(self._arun if io.is_async and overrides(self, BaseTool, "_arun") else self._run)
        wanted = {}
        if "run_manager" in parameters.names:
            wanted["run_manager"] = run or silent_tool_run(io)
        if parameters.config:
            wanted[parameters.config] = config or ensure_config()
        return io.method(self, "_run"), wanted

    def _parameters(self) -> ToolParameters:
        """Return the parameters of the user's code."""
        return tool_parameters(self._run)

    @property
    def _injected_args_keys(self) -> frozenset[str]:
        return self._parameters().injected or tool_parameters(self._arun).injected

    def _filter_injected_args(self, tool_input: dict[str, Any]) -> dict[str, Any]:
        """Return the input as handlers see it. Injected values may be secrets."""
        hidden = {*FILTERED_ARGS, *self._injected_args_keys}
        if isinstance(self.args_schema, type):
            hidden |= schema_facts(self.args_schema).injected
        return {name: value for name, value in tool_input.items() if name not in hidden}

    def _parse_input(self, tool_input: str | dict[str, Any], tool_call_id: str | None = None) -> str | dict[str, Any]:
        """Check the input against `args_schema`. A text is checked as the first argument, and passed on as it is."""
        if (schema := self.args_schema) is None:
            return tool_input
        if isinstance(schema, dict):
            if isinstance(tool_input, str):
                raise ValueError("String tool inputs are not allowed when using tools with JSON schema args_schema.")
            return tool_input
        facts = schema_facts(schema)
        if isinstance(tool_input, str):
            facts.validate({facts.names[0]: tool_input})
            return tool_input

        parameters = self._parameters()
        if call_ids := facts.call_ids | parameters.call_ids:
            if tool_call_id is None:
                raise ValueError(
                    "When tool includes an InjectedToolCallId argument, tool must always be invoked with a full model "
                    "ToolCall of the form: {'args': {...}, 'name': '...', 'type': 'tool_call', 'id': '...'}"
                )
            tool_input = {**tool_input, **dict.fromkeys(call_ids, tool_call_id)}
        parsed = facts.validate(tool_input)
        given = parsed.model_fields_set if hasattr(parsed, "model_fields_set") else parsed.__fields_set__

        def takes_default(name: str) -> bool:
            # Up to 0.3 defaults were not passed, so a function may lack a parameter that its schema has.
            has_place = name not in parameters.variadic and (name in parameters.names or parameters.takes_any_keyword)
            return has_place and not written_for("langchain_core")

        arguments = {name: value for name, value in parsed if name in given or takes_default(name)}
        return arguments | {name: tool_input[name] for name in self._injected_args_keys if name in tool_input}

    def _parsed(self, tool_input: Any, call_id: str | None) -> Any:
        if (schema := self.args_schema) is None:
            if getattr(self._parse_input, "__func__", None) is _PARSE_INPUT:
                return tool_input
        elif isinstance(schema, type) and not isinstance(tool_input, dict) and not schema_facts(schema).names:
            return {}  # An agent writes some input even for a tool that takes none.
        # An override from before 0.3 takes no `tool_call_id`.
        parse = self._parse_input
        return parse(tool_input, call_id) if accepts(parse, "tool_call_id") else parse(tool_input)

    def _to_args_and_kwargs(
        self, tool_input: str | dict[str, Any], tool_call_id: Any = ...
    ) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """Parse the input, which is parsed already if `tool_call_id` is left out, into the arguments of `_run`."""
        parsed = tool_input if tool_call_id is ... else self._parsed(tool_input, tool_call_id)
        if isinstance(parsed, dict):
            return (), dict(parsed)
        if isinstance(parsed, str):
            return (parsed,), {}
        raise TypeError(f"Invalid tool input type: {type(parsed)}")


_PARSE_INPUT = BaseTool._parse_input


def silent_tool_run(io: IO) -> Any:
    return (AsyncCallbackManagerForToolRun if io.is_async else CallbackManagerForToolRun).get_noop_manager()


def _is_tool_call(value: Any) -> bool:
    return isinstance(value, dict) and value.get("type") == "tool_call"


def _prep_run_args(value: Any, config: RunnableConfig | None, **kwargs: Any) -> tuple[Any, dict[str, Any]]:
    """Turn the arguments of `invoke` into those of `run`."""
    if _is_tool_call(value):
        value, kwargs["tool_call_id"] = dict(value["args"]), value["id"]
    if config is None and needs_no_run(None):
        return value, kwargs
    full = ensure_config(config)
    options = {key: full.get(key) for key in ("callbacks", "tags", "metadata", "run_name")}
    return value, {**options, "run_id": full.pop("run_id", None), "config": full, **kwargs}


class BaseToolkit(CompatModel, ABC):
    """A set of tools that belong together."""

    @abstractmethod
    def get_tools(self) -> list[BaseTool]:
        """Return the tools."""
