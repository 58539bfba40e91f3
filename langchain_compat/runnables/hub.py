"""A prompt from the hub, as a Runnable that remembers its name."""

from __future__ import annotations

from typing import Any

from langchain_compat._seam import RunnableBindingBase
from langchain_compat.hub import pull


class HubRunnable(RunnableBindingBase[Any, Any]):
    owner_repo_commit: str

    def __init__(
        self, owner_repo_commit: str, *, api_url: str | None = None, api_key: str | None = None, **kwargs: Any
    ) -> None:
        bound = kwargs.pop("bound", None) or pull(owner_repo_commit, api_url=api_url, api_key=api_key)
        super().__init__(bound=bound, owner_repo_commit=owner_repo_commit, **kwargs)
