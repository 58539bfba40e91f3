"""The methods that describe a Runnable, or watch it run. Their work is imported when it is first used."""

from __future__ import annotations

from collections.abc import AsyncIterator, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

from langchain_compat_core._support.old_api.changes import written_before

if TYPE_CHECKING:
    from pydantic import BaseModel

    from langchain_compat_core.runnables.config import RunnableConfig
    from langchain_compat_core.runnables.graph import Graph
    from langchain_compat_core.runnables.schema import StreamEvent
    from langchain_compat_core.runnables.utils import ConfigurableFieldSpec

_Names = Sequence[str] | None


class Introspectable:
    @property
    def InputType(self) -> Any:
        """The type that this Runnable takes. By default, the first type argument of its class."""
        from langchain_compat_core.runnables.shapes import generic_types

        return generic_types(type(self))[0]

    @property
    def OutputType(self) -> Any:
        """The type that this Runnable returns. By default, the second type argument of its class."""
        from langchain_compat_core.runnables.shapes import generic_types

        return generic_types(type(self))[1]

    @property
    def input_schema(self) -> type[BaseModel]:
        return self.get_input_schema()

    @property
    def output_schema(self) -> type[BaseModel]:
        return self.get_output_schema()

    def get_input_schema(self: Any, config: RunnableConfig | None = None) -> type[BaseModel]:
        """Return a pydantic model of the input, which may depend on the config."""
        from langchain_compat_core.runnables.shapes import schema_of_type

        return schema_of_type(self.get_name("Input"), self.InputType, type(self).__module__)

    def get_output_schema(self: Any, config: RunnableConfig | None = None) -> type[BaseModel]:
        """Return a pydantic model of the output, which may depend on the config."""
        from langchain_compat_core.runnables.shapes import schema_of_type

        return schema_of_type(self.get_name("Output"), self.OutputType, type(self).__module__)

    def get_input_jsonschema(self, config: RunnableConfig | None = None) -> dict[str, Any]:
        from langchain_compat_core._support.pydantic1.schemas import json_schema_of_model

        return json_schema_of_model(self.get_input_schema(config))

    def get_output_jsonschema(self, config: RunnableConfig | None = None) -> dict[str, Any]:
        from langchain_compat_core._support.pydantic1.schemas import json_schema_of_model

        return json_schema_of_model(self.get_output_schema(config))

    @property
    def config_specs(self) -> list[ConfigurableFieldSpec]:
        """The keys of `configurable` that this Runnable reads."""
        return []

    def config_schema(self: Any, *, include: _Names = None) -> type[BaseModel]:
        """Return a pydantic model of `configurable`, and of the other config keys named in `include`."""
        from langchain_compat_core.runnables.shapes import schema_of_config

        return schema_of_config(self.get_name("Config"), self.config_specs, include or ())

    def get_config_jsonschema(self, *, include: _Names = None) -> dict[str, Any]:
        return self.config_schema(include=include).model_json_schema()

    def get_graph(self, config: RunnableConfig | None = None) -> Graph:
        """Return the steps of this Runnable as a graph, which can be drawn."""
        from langchain_compat_core.runnables.graph import graph_of_one

        return graph_of_one(self, config)

    def get_prompts(self, config: RunnableConfig | None = None) -> list[Any]:
        """Return the prompt templates among this Runnable's steps."""
        from langchain_compat_core.prompts.base import BasePromptTemplate

        nodes = self.get_graph(config).nodes.values()
        return [node.data for node in nodes if isinstance(node.data, BasePromptTemplate)]

    def astream_events(
        self,
        input: Any,
        config: RunnableConfig | None = None,
        *,
        version: str = "v2",
        include_names: _Names = None,
        include_types: _Names = None,
        include_tags: _Names = None,
        exclude_names: _Names = None,
        exclude_types: _Names = None,
        exclude_tags: _Names = None,
        **kwargs: Any,
    ) -> AsyncIterator[StreamEvent]:
        """Stream, and yield an event for the start, each chunk and the end of every run inside the call."""
        from langchain_compat_core.tracers.event_stream import stream_run_events
        from langchain_compat_core.tracers.watching import RunFilter

        wanted = RunFilter(include_names, include_types, include_tags, exclude_names, exclude_types, exclude_tags)
        return stream_run_events(self, input, config, version, wanted, kwargs)

    def stream_events(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> NoReturn:
        """LangChain has this only for its v3 protocol, and refuses other versions too."""
        if written_before("stream_events"):
            raise AttributeError(f"{type(self).__name__!r} object has no attribute 'stream_events'")
        version = kwargs.get("version", "v2")
        raise NotImplementedError(f"stream_events(version={version!r}) is not supported. Use astream_events().")

    def astream_log(
        self,
        input: Any,
        config: RunnableConfig | None = None,
        *,
        diff: bool = True,
        with_streamed_output_list: bool = True,
        include_names: _Names = None,
        include_types: _Names = None,
        include_tags: _Names = None,
        exclude_names: _Names = None,
        exclude_types: _Names = None,
        exclude_tags: _Names = None,
        **kwargs: Any,
    ) -> AsyncIterator[Any]:
        """Stream, and yield JSON patches that add up to the state of the call, or without `diff`, each state."""
        from langchain_compat_core.tracers.log_stream import stream_run_log
        from langchain_compat_core.tracers.watching import RunFilter

        wanted = RunFilter(include_names, include_types, include_tags, exclude_names, exclude_types, exclude_tags)
        return stream_run_log(self, input, config, diff, with_streamed_output_list, wanted, kwargs)
