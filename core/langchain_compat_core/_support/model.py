"""The base of every pydantic class that old programs subclass."""

from __future__ import annotations

from pydantic import BaseModel, ConfigDict


class CompatModel(BaseModel):
    """A pydantic 2 model whose subclasses may keep the habits of pydantic 1."""

    model_config = ConfigDict(
        arbitrary_types_allowed=True, coerce_numbers_to_str=True, defer_build=True, protected_namespaces=()
    )
