"""Every setting. Read them through `setting`, which keeps this module out of start-up."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import StringConstraints, ValidationError, field_validator
from pydantic_settings import BaseSettings

from langchain_compat_core._support.settings import MODEL_PATTERN, RELEASE_PATTERN, VERSION_PATTERN, SettingError


class Settings(BaseSettings):
    models: list[str] | None = None
    """`NEW` answers in place of every retired text model, and `OLD=NEW` in place of that one."""

    release: str | None = None
    """The release of `langchain` that the project was written for. By default, the one that it pins."""

    written_for: dict[str, Annotated[str, StringConstraints(pattern=f"^{VERSION_PATTERN}$")]] | None = None
    """The versions of the packages beside that release. `init` keeps them here when it removes their pins."""

    strict: bool | None = None
    """Whether what the release refused or ignored is refused or ignored. By default, if the release is exact."""

    core: Literal["own", "host"] | None = None
    """Which Runnable core the legacy classes stand on. By default, the real one where it is installed."""

    downloads: bool | None = None
    """Whether a tokenizer's vocabulary may be fetched. By default it may."""

    allow_jinja2: bool | None = None
    """Whether saved files may hold Jinja2 templates."""

    trusted_endpoints: list[str] | None = None
    """Addresses, separated by commas, that may get a key from the environment when a saved file names them."""

    hub_dir: Path | None = None
    """The folder that `hub.pull` reads first."""

    @field_validator("trusted_endpoints", mode="before")
    @classmethod
    def _split_addresses(cls, value: Any) -> Any:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("models", mode="before")
    @classmethod
    def _split_models(cls, value: Any) -> Any:
        return [each for each in value.split(",") if each.strip()] if isinstance(value, str) else value

    @field_validator("models")
    @classmethod
    def _check_models(cls, value: list[str]) -> list[str]:
        models = ["=".join(name.strip() for name in each.split("=")) for each in value]
        if not all(re.fullmatch(MODEL_PATTERN, each) for each in models):
            raise ValueError("Write each model as NEW, or as OLD=NEW")
        return models

    @field_validator("release")
    @classmethod
    def _check_release(cls, value: str) -> str:
        release = value.strip().removeprefix("langchain").lstrip("=v")
        if not re.fullmatch(RELEASE_PATTERN, release):
            raise ValueError("Name a release of langchain, such as 0.0.354 or 0.1")
        return release


def validate_setting(name: str, value: Any, origin: str) -> Any:
    """Check one value by itself, so that a wrong variable does not stop the reading of another."""
    if name not in Settings.model_fields:
        raise SettingError(f"{origin} is not a setting. The settings are: {', '.join(Settings.model_fields)}.")
    settings = Settings.model_construct()
    try:
        Settings.__pydantic_validator__.validate_assignment(settings, name, value)
    except ValidationError as error:
        reason = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise SettingError(f"{origin} is not valid. {reason}.") from None
    return getattr(settings, name)
