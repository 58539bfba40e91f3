"""Read one `LANGCHAIN_COMPAT_*` setting."""

from __future__ import annotations

import os
from typing import Any

SETTINGS_PREFIX = "LANGCHAIN_COMPAT_"


class SettingError(ValueError):
    """A `LANGCHAIN_COMPAT_*` variable has a value that it cannot have."""


def setting(name: str) -> Any:
    """Return a field of `Settings` as the environment has it now, or None when it is not set."""
    if not os.environ.get(SETTINGS_PREFIX + name.upper()):
        return None  # The usual case, which is spared the import of pydantic-settings.
    from pydantic import ValidationError

    from langchain_compat_core._support.settings_model import Settings

    try:
        return getattr(Settings(), name)
    except ValidationError as error:
        fault = error.errors()[0]
        variable = SETTINGS_PREFIX + str(fault["loc"][0]).upper()
        raise SettingError(f"{variable}={fault['input']!r} is not valid. {fault['msg']}.") from None
