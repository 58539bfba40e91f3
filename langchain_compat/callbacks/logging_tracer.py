"""What `langchain.debug` prints, sent to a logger."""

from __future__ import annotations

import logging
from functools import partial
from typing import Any
from uuid import UUID

from langchain_compat._seam import FunctionCallbackHandler, get_bolded_text, get_colored_text


class LoggingCallbackHandler(FunctionCallbackHandler):
    name: str = "logging_callback_handler"

    def __init__(
        self, logger: logging.Logger, log_level: int = logging.INFO, extra: dict[str, Any] | None = None, **kwargs: Any
    ) -> None:
        super().__init__(function=partial(logger.log, log_level, extra=extra), **kwargs)

    def on_text(self, text: str, *, run_id: UUID, **kwargs: Any) -> None:
        run = self.run_map.get(str(run_id))
        heading = f"[{self.get_breadcrumbs(run)}] New text:" if run else "New text:"
        self.function_callback(f"{get_colored_text('[text]', 'blue')} {get_bolded_text(heading)}\n{text}")
