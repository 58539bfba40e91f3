"""The methods that build a new Runnable around an existing one. Each kind is imported when it is first used."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    from langchain_compat_core.runnables.base import RunnableSerializable

_In = TypeVar("_In")
_Out = TypeVar("_Out")


class Composable(Generic[_In, _Out]):
    def __or__(self, other: Any) -> RunnableSerializable[_In, Any]:
        return self.pipe(other)

    def __ror__(self, other: Any) -> RunnableSerializable[Any, _Out]:
        from langchain_compat_core.runnables.sequence import RunnableSequence

        return RunnableSequence(other, self)

    def pipe(self, *others: Any, name: str | None = None) -> RunnableSerializable[_In, Any]:
        """Feed this Runnable's output through the others, in order."""
        from langchain_compat_core.runnables.sequence import RunnableSequence

        return RunnableSequence(self, *others, name=name)
