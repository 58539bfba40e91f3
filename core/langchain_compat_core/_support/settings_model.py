"""Every setting. Read them through `setting`, which keeps this module out of start-up."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from langchain_compat_core._support.settings import SETTINGS_PREFIX


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=SETTINGS_PREFIX, env_ignore_empty=True)

    core: Literal["own", "host"] | None = None
    """Which Runnable core the legacy classes stand on. By default, the real one where it is installed."""

    allow_jinja2: bool | None = None
    """Whether saved files may hold Jinja2 templates."""

    trusted_endpoints: Annotated[list[str] | None, NoDecode] = None
    """Addresses, separated by commas, that may get a key from the environment when a saved file names them."""

    hub_dir: Path | None = None
    """The folder that `hub.pull` reads first."""

    @field_validator("trusted_endpoints", mode="before")
    @classmethod
    def _split(cls, value: Any) -> Any:
        return value.replace(",", " ").split() if isinstance(value, str) else value
