"""A user's project: where it is, what its settings file says, and which release it was written for."""

from __future__ import annotations

import os
import warnings
from functools import cached_property
from typing import TYPE_CHECKING, Any

from langchain_compat._project.pins import OURS, Pins, dependency_files, names_in, parse_toml, read_loosely
from langchain_compat._seam import SETTINGS_PREFIX, TRUST_SETTINGS, SettingError, checked_setting, variable_setting
from langchain_compat_mapping.companions import Version, version_of

if TYPE_CHECKING:
    from langchain_compat._project.release import Release

SETTINGS_FILE = "langchain-compat.toml"
TABLE = "langchain-compat"
# How much a script's start pays for the notebooks beside it.
MOST_NOTEBOOKS, NOTEBOOK_HEAD = 20, 16_000


class UserProject:
    """The project of a script, a notebook or a folder. Each file is read once, when something first needs it."""

    def __init__(self, start: str | os.PathLike[str]) -> None:
        self.start = os.path.realpath(start)
        self.folder = self.start if os.path.isdir(self.start) else os.path.dirname(self.start)
        self._releases: dict[str | None, Release] = {}

    @cached_property
    def root(self) -> str | None:
        """The nearest folder with a settings file or a dependency file. The search ends at a repository's root."""
        folder = self.folder
        while not _is_root(folder):
            if os.path.exists(os.path.join(folder, ".git")) or folder == os.path.dirname(folder):
                return None
            folder = os.path.dirname(folder)
        return folder

    @cached_property
    def settings_file(self) -> str | None:
        if self.root is None:
            return None
        own, shared = os.path.join(self.root, SETTINGS_FILE), os.path.join(self.root, "pyproject.toml")
        if os.path.isfile(own):
            return own
        # Most have no table of ours, and one that is broken or unreadable must not stop the program.
        text = read_loosely(shared) if os.path.isfile(shared) and os.access(shared, os.R_OK) else ""
        return shared if f"tool.{TABLE}" in text.replace('"', "") else None

    @cached_property
    def settings(self) -> dict[str, Any]:
        """What the settings file says."""
        if (path := self.settings_file) is None:
            return {}
        settings = {}
        for key, value in _settings_table(path).items():
            name = key.replace("-", "_")
            if name in TRUST_SETTINGS:
                variable = SETTINGS_PREFIX + name.upper()
                warnings.warn(f"{path}: {key} is ignored, since only {variable} can loosen trust.", stacklevel=1)
            else:
                settings[name] = checked_setting(name, value, f"{path}: {ascii(key)[1:-1]} = {value!r}")
        if "hub_dir" in settings:
            settings["hub_dir"] = os.path.dirname(path) / settings["hub_dir"]
        return settings

    @cached_property
    def pins(self) -> Pins:
        """A notebook's own `pip install` line comes first. Those beside a script count only if nothing else does."""
        pins = Pins()
        if self.start.endswith(".ipynb"):
            pins.read_notebook(self.start)
        if self.root:
            pins.read_folder(self.root)
        if not self.start.endswith(".ipynb") and not any(pin.package.startswith("langchain") for pin in pins.found):
            for name in sorted(name for name in names_in(self.folder) if name.endswith(".ipynb"))[:MOST_NOTEBOOKS]:
                pins.read_notebook(os.path.join(self.folder, name), NOTEBOOK_HEAD)
        return pins

    @property
    def release(self) -> Release:
        """The release in force: that of the flag or the variable, of the settings file, or of the pins."""
        return self.release_named(variable_setting("release"))

    @property
    def is_strict(self) -> bool:
        chosen = variable_setting("strict")
        return bool(self.settings.get("strict", self.release.exact) if chosen is None else chosen)

    def setting(self, name: str) -> Any:
        if name == "release" and name not in self.settings:
            return self.release_named(None).version
        return self.settings.get(name)

    def versions(self, release: str | None) -> dict[str, Version]:
        return self.release_named(release).versions

    def release_named(self, named: str | None) -> Release:
        if named not in self._releases:
            self._releases[named] = self._find_release(named)
        return self._releases[named]

    def _find_release(self, named: str | None) -> Release:
        from langchain_compat._project.release import named_release, pinned_release

        own = self.settings.get("release")
        if named and named != own:
            return named_release(named, f"--release or {SETTINGS_PREFIX}RELEASE", self.pins.found)
        pins = self.pins.found
        release = named_release(own, self.settings_file or "", pins) if own else pinned_release(pins)
        if own and not named and any(pin.package == OURS for pin in pins):
            release = release._replace(exact=False)  # `init` or `migrate` may have guessed it, and `strict` says.
        kept = {name.replace("-", "_"): version_of(text) for name, text in self.settings.get("written_for", {}).items()}
        return release if release.modern else release._replace(versions=release.versions | kept)


def _is_root(folder: str) -> bool:
    names = dependency_files(folder)
    if names == ["setup.py"]:  # Many an application has a module of that name.
        path = os.path.join(folder, *names)
        if not (os.path.isfile(path) and "install_requires" in read_loosely(path)):
            names = []
    return bool(names) or os.path.isfile(os.path.join(folder, SETTINGS_FILE))


def _settings_table(path: str) -> dict[str, Any]:
    try:
        document = parse_toml(read_loosely(path))
    except (OSError, ValueError) as error:
        raise SettingError(f"{path}: the settings cannot be read: {error}.") from None
    # Our own file needs no heading, but one that was moved here from pyproject.toml has it.
    table = document["tool"].get(TABLE, {}) if isinstance(document.get("tool"), dict) else document
    if not isinstance(table, dict):
        raise SettingError(f"{path}: tool.{TABLE} must be a table; start it with [tool.{TABLE}].")
    return table
