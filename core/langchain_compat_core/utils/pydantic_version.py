"""pydantic's version as a comparable object. It is apart because it needs `packaging`, and we do not."""

from __future__ import annotations

import pydantic

from langchain_compat_core._support.extras import require

PYDANTIC_VERSION = require("packaging.version", "PYDANTIC_VERSION").parse(pydantic.VERSION)
