"""Printing an answer as it arrives."""

from __future__ import annotations

import sys
from typing import Any

from langchain_compat_core.callbacks.base import BaseCallbackHandler


class StreamingStdOutCallbackHandler(BaseCallbackHandler):
    """Writes each token to standard output at once. The model must be streaming."""

    def on_llm_new_token(self, token: Any, **kwargs: Any) -> None:
        sys.stdout.write(str(token))
        sys.stdout.flush()
