"""The interface of example selectors."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any

from langchain_compat_core._support.io import ASYNC


class BaseExampleSelector(ABC):
    """Keeps examples, and picks those that suit an input."""

    @abstractmethod
    def add_example(self, example: dict[str, str]) -> Any:
        """Keep one more example."""

    async def aadd_example(self, example: dict[str, str]) -> Any:
        return await ASYNC.blocking(self.add_example, example)

    @abstractmethod
    def select_examples(self, input_variables: dict[str, str]) -> list[dict[str, Any]]:
        """Return the examples to show, in order."""

    async def aselect_examples(self, input_variables: dict[str, str]) -> list[dict[str, Any]]:
        return await ASYNC.blocking(self.select_examples, input_variables)
