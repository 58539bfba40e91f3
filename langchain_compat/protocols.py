"""What the legacy classes ask of their collaborators.

As field types, these accept an object of either core, or of neither, and pydantic does not copy it.
"""

from __future__ import annotations

from typing import Any, Protocol, runtime_checkable


@runtime_checkable
class AnyModel(Protocol):
    """A language model, or any Runnable that stands in its place, such as a model with bound arguments."""

    def invoke(self, input: Any, config: Any = ..., /) -> Any: ...


@runtime_checkable
class AnyPrompt(Protocol):
    input_variables: list[str]

    def format(self, **kwargs: Any) -> Any: ...

    def format_prompt(self, **kwargs: Any) -> Any: ...


@runtime_checkable
class AnyParser(Protocol):
    def parse_result(self, result: Any, /) -> Any: ...


@runtime_checkable
class AnyRetriever(Protocol):
    def invoke(self, input: str, config: Any = ..., /) -> Any: ...


@runtime_checkable
class AnyMemory(Protocol):
    @property
    def memory_variables(self) -> list[str]: ...

    def load_memory_variables(self, inputs: dict[str, Any]) -> dict[str, Any]: ...

    def save_context(self, inputs: dict[str, Any], outputs: dict[str, Any]) -> None: ...

    def clear(self) -> None: ...
