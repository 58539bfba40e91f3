"""From a project's pins to the release that it was written for."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import NamedTuple

from langchain_compat._project.pins import OURS, Pin
from langchain_compat._project.ranges import ANY, Range, parse_range
from langchain_compat_mapping.companions import SISTERS, TRACKED, Version, current_beside, dotted, known_versions

# The first version of each package that needs langchain-core 1.x.
FIRST_MODERN: dict[str, Version] = {**dict.fromkeys(("langchain", *SISTERS), (1,)), "langchain_community": (0, 4)}


class Release(NamedTuple):
    versions: dict[str, Version]
    """By package. With no release known, it has only what the project pins."""
    origin: str = ""
    """The file, flag or variable that named the release."""
    too_old: bool = False
    """Whether the project asks for a release before the oldest that we know, and gets that one."""
    modern: bool = False
    """Whether the project was written for 1.x."""
    exact: bool = False
    """Whether one version was named. Code behind a range may be much older than the range's newest release."""

    @property
    def version(self) -> str | None:
        return dotted(self.versions["langchain"]) if "langchain" in self.versions else None

    def describe(self) -> str:
        """Say which release it is and where that comes from. It must have an origin."""
        origin = os.path.relpath(self.origin) if os.path.isabs(self.origin) else self.origin
        if self.modern:
            return f"Written for LangChain 1.x ({origin}), so no legacy release applies."
        if self.too_old:
            return f"Written for a langchain before {self.version} ({origin}), so it gets {self.version}, the nearest."
        return f"Written for langchain {self.version} ({origin})."


def pinned_release(pins: Sequence[Pin]) -> Release:
    ranges = _ranges(pins)
    decisive = [package for package in FIRST_MODERN if package in ranges]
    if not decisive:
        return Release(_versions(ranges, {}))
    deciding = [pin for pin in pins if pin.package == decisive[0] and parse_range(pin.spec) != ANY]
    origin = next((pin for pin in deciding if parse_range(pin.spec) == ranges[pin.package]), deciding[0]).path
    admits_modern = ranges.get("langchain", ANY).high > (1, 0, 0)
    if admits_modern and any(ranges[package].low >= FIRST_MODERN[package] for package in decisive):
        return Release({}, origin, modern=True)
    return _release(ranges, origin, exact=bool(ranges[decisive[0]].exact))


def named_release(text: str, origin: str, pins: Sequence[Pin]) -> Release:
    """Pins still count for their own packages, unless they belong to another release or were edited for us."""
    wanted = parse_range(f"={text}")
    if wanted.low >= (1,):
        return Release({}, origin, modern=True)
    ranges = _ranges(pins)
    pinned = ranges.get("langchain", ANY)
    if not wanted.overlaps(pinned) or any(pin.package == OURS for pin in pins):
        ranges, pinned = {}, ANY
    legacy = {
        name: it for name, it in ranges.items() if it.high != ANY.high and it.low < FIRST_MODERN.get(name, ANY.high)
    }
    wanted = wanted.narrowed(pinned)
    return _release({**legacy, "langchain": wanted}, origin, exact=bool(wanted.exact))


def _ranges(pins: Sequence[Pin]) -> dict[str, Range]:
    ranges: dict[str, Range] = {}
    for pin in pins:
        ranges[pin.package] = ranges.get(pin.package, ANY).narrowed(parse_range(pin.spec))
    return {package: each for package, each in ranges.items() if each != ANY and package != OURS}


def _release(ranges: dict[str, Range], origin: str, *, exact: bool) -> Release:
    wanted, releases = ranges.get("langchain", ANY), known_versions("langchain")
    fitting = [index for index, release in enumerate(releases) if wanted.admits(release)]
    for sister in SISTERS:  # An installer steps back to a langchain that goes with the other pins.
        if sister in ranges and len(fitting) > 1:
            fitting = [index for index in fitting if known_versions(sister)[index] < ranges[sister].high] or fitting[:1]
    release = max(releases[0], min(releases[-1], releases[fitting[-1]] if fitting else wanted.low[:3]))
    versions = {**_versions(ranges, current_beside(release)), "langchain": release}
    return Release(versions, origin, too_old=wanted.high <= releases[0], exact=exact)


def _versions(ranges: dict[str, Range], beside: dict[str, Version]) -> dict[str, Version]:
    versions = dict(beside)
    for package in TRACKED[1:]:
        wanted = ranges.get(package)
        if wanted is None or (wanted.admits(beside[package]) if beside else wanted.high == ANY.high):
            continue
        nearest = wanted.exact or max(filter(wanted.admits, known_versions(package)), default=None)
        versions[package] = nearest or wanted.low[:3]
    return versions
