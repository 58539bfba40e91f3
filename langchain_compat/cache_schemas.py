"""The tables of the SQLAlchemy caches. They are apart from the caches because importing them needs SQLAlchemy."""

from __future__ import annotations

from typing import Any

from langchain_compat._seam import require

_sql = require("sqlalchemy", "SQLAlchemyCache")
_Base: Any = require("sqlalchemy.orm", "SQLAlchemyCache").declarative_base()


class FullLLMCache(_Base):  # type: ignore[misc]
    """One row for each generation."""

    __tablename__ = "full_llm_cache"
    prompt = _sql.Column(_sql.String, primary_key=True)
    llm = _sql.Column(_sql.String, primary_key=True)
    idx = _sql.Column(_sql.Integer, primary_key=True)
    response = _sql.Column(_sql.String)


class FullMd5LLMCache(_Base):  # type: ignore[misc]
    """One row for each generation, found by the digest of its prompt."""

    __tablename__ = "full_md5_llm_cache"
    id = _sql.Column(_sql.String, primary_key=True)
    prompt_md5 = _sql.Column(_sql.String, index=True)
    llm = _sql.Column(_sql.String, index=True)
    idx = _sql.Column(_sql.Integer, index=True)
    prompt = _sql.Column(_sql.String)
    response = _sql.Column(_sql.String)
