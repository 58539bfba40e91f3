"""The public names of the core in use: `from langchain_compat.core import RunnablePassthrough`.

They are the real `langchain_core`'s where that is installed, and else ours, so one import works alone and hosted.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from langchain_compat._seam import *  # noqa: F403
else:
    from langchain_compat._seam import __getattr__  # noqa: F401
