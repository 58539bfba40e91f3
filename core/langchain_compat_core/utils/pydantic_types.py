"""Types that cover both pydantics. They are apart because importing `pydantic.v1` is slow."""

from __future__ import annotations

from typing import TypeVar

from pydantic import BaseModel, v1

PydanticBaseModel = BaseModel | v1.BaseModel
TypeBaseModel = type[BaseModel] | type[v1.BaseModel]
TBaseModel = TypeVar("TBaseModel", bound=PydanticBaseModel)
