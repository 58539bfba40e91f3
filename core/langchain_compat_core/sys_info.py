"""What a bug report needs to say about the machine."""

from __future__ import annotations

import platform
import sys
from collections.abc import Sequence
from importlib import metadata

from langchain_compat_core.version import VERSION


def get_runtime_environment() -> dict[str, str]:
    return {
        "library": "langchain-core",
        "library_version": VERSION,
        "platform": platform.platform(),
        "runtime": "python",
        "runtime_version": platform.python_version(),
    }


def print_sys_info(*, additional_pkgs: Sequence[str] = ()) -> None:
    """Print the system, and the versions of pydantic, of LangChain's packages and of `additional_pkgs`."""
    wanted = {"pydantic", *(name.lower().replace("_", "-") for name in additional_pkgs)}
    installed = {str(one.name).lower().replace("_", "-"): one.version for one in metadata.distributions()}
    wanted.update(name for name in installed if name.startswith(("langchain", "langgraph", "langsmith")))
    sections = {
        "System Information": {
            "OS": platform.system(),
            "OS Version": platform.version(),
            "Python Version": sys.version,
        },
        "Package Information": {name: installed.get(name, "not installed") for name in sorted(wanted)},
    }
    for title, facts in sections.items():
        print(f"\n{title}", "-" * len(title), *(f"> {name}: {fact}" for name, fact in facts.items()), sep="\n")


if __name__ == "__main__":
    print_sys_info()
