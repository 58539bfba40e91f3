"""Which core the legacy layer stands on, decided once by what is installed."""

from __future__ import annotations

import os
import re
import warnings
from functools import cache
from importlib.machinery import PathFinder

from langchain_compat_core._support.extras import MissingPackageError
from langchain_compat_core._support.settings import SettingError, setting

NEWEST_TESTED = (1, 9)


class OldLangChainError(ImportError):
    """A LangChain older than 1.0 is installed, and would run in our place."""


def package_folder(package: str) -> str | None:
    """Return where a package really is. `sys.modules` depends on import order, and `find_spec` sees our own hook."""
    spec = PathFinder.find_spec(package)
    return os.path.dirname(spec.origin) if spec and spec.origin and spec.submodule_search_locations else None


def installed_version(package: str) -> str | None:
    folder = package_folder(package)
    if folder is None:
        return None
    # The name of the record beside the package spares us importlib.metadata, which is slow to import.
    record = re.compile(rf"{package}-(\d[^-]*)\.dist-info")
    site = os.path.dirname(folder)
    versions = [match[1] for name in (os.listdir(site) if os.path.isdir(site) else ()) if (match := record.match(name))]
    if len(versions) == 1:
        return versions[0]
    from importlib import metadata

    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


@cache
def ignores_installed() -> bool:
    """Whether the user asked for our core, whatever LangChain packages are installed."""
    return bool(setting("core") == "own")


@cache
def is_hosted() -> bool:
    if ignores_installed():
        return False
    version = refuse_if_old("langchain_core")
    if package_folder("langchain_core") is None:
        if setting("core") == "host":
            raise MissingPackageError(
                "LANGCHAIN_COMPAT_CORE=host needs langchain-core; unset it, or run: pip install langchain-core"
            )
        return False
    if version and _major_minor(version) > NEWEST_TESTED:
        warnings.warn(
            f"langchain-core {version} is newer than {NEWEST_TESTED[0]}.{NEWEST_TESTED[1]}, the last that this "
            "langchain-compat was tested with. If old code misbehaves, run: pip install -U langchain-compat",
            stacklevel=2,
        )
    return True


def refuse_if_old(package: str) -> str | None:
    """Return the installed version of a LangChain package, unless it is from before 1.0."""
    version = installed_version(package)
    if version and _major_minor(version) < (1, 0):
        name = package.replace("_", "-")
        raise OldLangChainError(
            f"{name} {version} is installed, and would run in place of langchain-compat; "
            f"run `pip uninstall {name}` or `pip install -U {name}`, or set LANGCHAIN_COMPAT_CORE=own to ignore it"
        )
    return version


def describe_mode() -> str:
    """Say in a few words which core is in use."""
    try:
        if is_hosted():
            return f"hosted on langchain-core {installed_version('langchain_core') or 'of unknown version'}"
    except (OldLangChainError, MissingPackageError, SettingError) as error:
        return f"without a core: {error}"
    return "alone, on its own core"


def _major_minor(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in re.findall(r"\d+", version)[:2])
