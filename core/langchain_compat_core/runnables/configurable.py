"""Runnables that a call's `configurable` changes or replaces."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Sequence
from enum import Enum
from functools import lru_cache, wraps
from inspect import isroutine
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, InstanceOf, SkipValidation

from langchain_compat_core._support.io import IO
from langchain_compat_core.runnables.base import Configs, Input, Output, Runnable, RunnableSerializable
from langchain_compat_core.runnables.config import RunnableConfig, ensure_config, get_config_list, merge_configs
from langchain_compat_core.runnables.kind import DelegatingRunnable, forwarded_attribute
from langchain_compat_core.runnables.utils import (
    AnyConfigurableField,
    ConfigurableField,
    ConfigurableFieldMultiOption,
    ConfigurableFieldSingleOption,
    ConfigurableFieldSpec,
    get_unique_config_specs,
)

if TYPE_CHECKING:
    from langchain_compat_core.runnables.graph import Graph

_Prepared = tuple[Runnable[Any, Any], RunnableConfig]


class DynamicRunnable(DelegatingRunnable[Input, Output]):
    """Works out from each call's config which Runnable takes the call. It has the attributes of `default` too."""

    default: InstanceOf[RunnableSerializable]  # type: ignore[type-arg]
    config: SkipValidation[RunnableConfig | None] = None

    @abstractmethod
    def _prepare(self, config: RunnableConfig | None = None) -> _Prepared: ...

    def prepare(self, config: RunnableConfig | None = None) -> _Prepared:
        """Return the Runnable that this config selects, and the config to call it with."""
        runnable, full = self._prepare(merge_configs(self.config, config))
        return runnable.prepare(full) if isinstance(runnable, DynamicRunnable) else (runnable, full)

    def with_config(self, config: RunnableConfig | None = None, **kwargs: Any) -> Runnable[Input, Output]:
        keywords: Any = kwargs
        return self.model_copy(update={"config": merge_configs(self.config, config, keywords)})

    @property
    def InputType(self) -> Any:
        return self.default.InputType

    @property
    def OutputType(self) -> Any:
        return self.default.OutputType

    def get_input_schema(self, config: RunnableConfig | None = None) -> type[BaseModel]:
        runnable, config = self.prepare(config)
        return runnable.get_input_schema(config)

    def get_output_schema(self, config: RunnableConfig | None = None) -> type[BaseModel]:
        runnable, config = self.prepare(config)
        return runnable.get_output_schema(config)

    def get_graph(self, config: RunnableConfig | None = None) -> Graph:
        runnable, config = self.prepare(config)
        return runnable.get_graph(config)

    def _forward(self, method: str, input: Any, config: RunnableConfig | None, kwargs: dict[str, Any]) -> Any:
        runnable, config = self.prepare(config)
        return getattr(runnable, method)(input, config, **kwargs)

    async def _invoke_all(
        self, io: IO, inputs: Sequence[Input], config: Configs, return_exceptions: bool, kwargs: dict[str, Any]
    ) -> list[Any]:
        prepared = [self.prepare(one) for one in get_config_list(config, len(inputs))]
        if all(runnable is self.default for runnable, _ in prepared):
            configs = [one for _, one in prepared]
            return list(
                await io.call(self.default, "batch", inputs, configs, return_exceptions=return_exceptions, **kwargs)
            )
        return await io.map(
            lambda i: prepared[i][0]._attempt(io, inputs[i], prepared[i][1], return_exceptions, kwargs),
            range(len(inputs)),
            prepared[0][1].get("max_concurrency"),
        )

    def __getattr__(self, name: str) -> Any:
        attribute = forwarded_attribute(self, "default", name)
        if not isroutine(attribute):
            return attribute

        @wraps(attribute)
        def on_the_selected(*args: Any, **kwargs: Any) -> Any:
            given = next((one for one in (kwargs.get("config"), *args) if _configures(one)), None)
            if given is None and not self.config:
                return attribute(*args, **kwargs)
            runnable, config = self.prepare(given)
            if given is not None:
                args = tuple(config if one is given else one for one in args)
                kwargs = {key: config if one is given else one for key, one in kwargs.items()}
            return getattr(runnable, name)(*args, **kwargs)

        return on_the_selected


def _configures(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("configurable"), dict)


class RunnableConfigurableFields(DynamicRunnable[Input, Output]):
    """What `configurable_fields` returns. A call that sets a field runs on a new, validated copy of `default`."""

    fields: SkipValidation[dict[str, AnyConfigurableField]]

    @property
    def config_specs(self) -> list[ConfigurableFieldSpec]:
        own = [self._spec(name, field) for name, field in self.fields.items()]
        return get_unique_config_specs([*own, *self.default.config_specs])

    def _spec(self, name: str, field: AnyConfigurableField) -> ConfigurableFieldSpec:
        declared = type(self.default).model_fields[name]
        if not isinstance(field, ConfigurableField):
            return make_options_spec(field, declared.description)
        annotation, description = field.annotation or declared.annotation, field.description or declared.description
        default = getattr(self.default, name)
        return ConfigurableFieldSpec(field.id, annotation, field.name, description, default, field.is_shared)

    def configurable_fields(self, **kwargs: AnyConfigurableField) -> RunnableSerializable[Input, Output]:
        return self.default.configurable_fields(**{**self.fields, **kwargs})

    def _prepare(self, config: RunnableConfig | None = None) -> _Prepared:
        config = ensure_config(config)
        given, changes = config["configurable"], {}
        for name, field in self.fields.items():
            if isinstance(field, ConfigurableFieldSingleOption):
                changes[name] = field.options[given.get(field.id) or field.default]
            elif isinstance(field, ConfigurableFieldMultiOption):
                changes[name] = [field.options[key] for key in given.get(field.id, field.default)]
            elif field.id in given:
                changes[name] = given[field.id]
        if not changes:
            return self.default, config
        kind = type(self.default)
        kept = {name: value for name, value in vars(self.default).items() if name in kind.model_fields}
        return kind(**{**kept, **changes}), config


class RunnableConfigurableAlternatives(DynamicRunnable[Input, Output]):
    """What `configurable_alternatives` returns."""

    which: SkipValidation[ConfigurableField]
    alternatives: dict[str, InstanceOf[Runnable[Any, Any]] | Callable[[], Any]]
    default_key: str = "default"
    prefix_keys: bool
    """Whether the keys that an alternative reads are written `which==alternative/key`."""

    @property
    def config_specs(self) -> list[ConfigurableFieldSpec]:
        which = self.which
        keys = _enum_of(which.name or which.id, (*self.alternatives, self.default_key))
        specs = [
            ConfigurableFieldSpec(which.id, keys, which.name, which.description, self.default_key, which.is_shared)
        ]
        for key, choice in [(self.default_key, self.default), *self.alternatives.items()]:
            for spec in choice.config_specs if isinstance(choice, RunnableSerializable) else ():
                specs.append(prefix_config_spec(spec, f"{which.id}=={key}") if self.prefix_keys else spec)
        return get_unique_config_specs(specs)

    def configurable_fields(self, **kwargs: AnyConfigurableField) -> RunnableSerializable[Input, Output]:
        return self.model_copy(update={"default": self.default.configurable_fields(**kwargs)})

    def _prepare(self, config: RunnableConfig | None = None) -> _Prepared:
        config = ensure_config(config)
        given = config["configurable"]
        key = given.get(self.which.id, self.default_key)
        if self.prefix_keys:
            prefix = f"{self.which.id}=={key}/"
            config["configurable"] = {name.removeprefix(prefix): value for name, value in given.items()}
        if key == self.default_key:
            return self.default, config
        if key not in self.alternatives:
            raise ValueError(f"Unknown alternative: {key}")
        choice = self.alternatives[key]
        return choice if isinstance(choice, Runnable) else choice(), config


def prefix_config_spec(spec: ConfigurableFieldSpec, prefix: str) -> ConfigurableFieldSpec:
    return spec if spec.is_shared else spec._replace(id=f"{prefix}/{spec.id}")


def make_options_spec(
    spec: ConfigurableFieldSingleOption | ConfigurableFieldMultiOption, description: str | None
) -> ConfigurableFieldSpec:
    keys = _enum_of(spec.name or spec.id, tuple(spec.options))
    annotation = keys if isinstance(spec, ConfigurableFieldSingleOption) else Sequence[keys]  # type: ignore[valid-type]
    description = spec.description or description
    return ConfigurableFieldSpec(spec.id, annotation, spec.name, description, spec.default, spec.is_shared)


class _Key(str, Enum):
    __str__ = str.__str__


@lru_cache(maxsize=1024)
def _enum_of(name: str, keys: tuple[str, ...]) -> Any:
    """Return the same class for the same keys, so that two specs of one field are equal."""
    return _Key(name, {key: key for key in keys})  # type: ignore[call-overload]
