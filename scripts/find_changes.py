"""Write the tables of what changed in which release: `changes.tsv` and `wordings.tsv` in `mapping/`.

It reads the source of the releases in `releases_read.txt`, and runs none of it. Where unread releases lie between the
last without a change and the first with it, the change is put halfway. To bisect further, name a release in one of
the gaps that this prints: `python scripts/find_changes.py langchain==0.0.300`.
"""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from known_changes import CHANGES, Change
from older_wordings import edits_between, in_shape_of, meaning, wording_in
from pin_prompts import release_sources
from prompt_reader import ROOT, Sources, digest, read_digests, replace_file
from releases import unpacked

READ = Path(__file__).with_name("releases_read.txt")
TABLES = ROOT / "mapping" / "langchain_compat_mapping"
MANUAL, MANUAL_HEAD = ROOT / "docs" / "releases.md", "| Before | This was so | Name |"


class Release(NamedTuple):
    package: str
    version: str

    @property
    def number(self) -> tuple[int, ...]:
        return tuple(map(int, self.version.split(".")))

    @property
    def module(self) -> str:
        return self.package.replace("-", "_")

    @property
    def folder(self) -> Path:
        return unpacked(*self) / self.module


class Row(NamedTuple):
    name: str
    last_without: Release
    first_with: Release
    details: tuple[str, ...]

    @property
    def candidates(self) -> range:
        """The last numbers of the releases that may have brought it. A new series is taken to start at 0."""
        *series, last = self.first_with.number
        *earlier_series, earlier = self.last_without.number
        return range(earlier + 1 if series == earlier_series else 0, last + 1)

    @property
    def came_with_1_0(self) -> bool:
        return self.last_without.number < (1,) <= self.first_with.number

    @property
    def is_estimate(self) -> bool:
        return len(self.candidates) > 1 and not self.came_with_1_0

    @property
    def since(self) -> str:
        *series, _ = self.first_with.number
        halfway = self.candidates[len(self.candidates) // 2]
        return "1.0.0" if self.came_with_1_0 else ".".join(map(str, (*series, halfway)))

    def __str__(self) -> str:
        read = f"{self.last_without.version} {self.first_with.version}"
        return "\t".join((self.name, self.first_with.module, self.since, read, *self.details))


@cache
def sources_of(release: Release) -> Sources:
    return Sources({release.module: release.folder})


def row_of(change: Change, read: list[Release]) -> Row:
    def has(release: Release) -> bool:
        files = (release.folder / f"{name}.py" for name in change.files.split())
        return any(re.search(change.mark, path.read_text(encoding="utf-8")) for path in files if path.exists())

    for earlier, later in pairwise(release for release in read if release.module == change.package):
        if has(later) and not has(earlier):
            return Row(change.name, earlier, later, (change.places, change.before))
    raise SystemExit(f"{change.name}: no two releases of {change.package} that were read differ in {change.mark}")


def wording_rows(key: str, shipped: object, read: list[Release]) -> Iterator[Row]:
    """Yield a row for each wording that a later release replaced, oldest first."""
    modules = ("langchain", key.partition(".")[0])
    found = [(one, wording_in(sources_of(one), key, shipped)) for one in read if one.module in modules]
    for (earlier, old), (later, new) in pairwise((one, wording) for one, wording in found if wording is not None):
        if meaning(old) != meaning(new):
            older = in_shape_of(shipped, old)
            edits = json.dumps(list(edits_between(shipped, older)), separators=(",", ":"))
            yield Row(key, earlier, later, (digest(older), edits))


def write_manual(changes: list[Row]) -> None:
    """Rewrite the table that ends the manual's page, in the order of `known_changes.py`."""
    lines = [MANUAL.read_text(encoding="utf-8").partition(MANUAL_HEAD)[0] + MANUAL_HEAD, "| --- | --- | --- |"]
    for row in changes:
        about = "about " * row.is_estimate
        since = f"{row.first_with.package} {about}{row.since}"
        lines.append(f"| {since} | {row.details[1].replace('|', '&#124;')} | `{row.name}` |")
    replace_file(MANUAL, "".join(f"{line}\n" for line in lines))


def show_gaps(rows: list[Row]) -> None:
    gaps = defaultdict(list)
    for row in rows:
        if row.is_estimate:
            gaps[row.last_without, row.first_with].append(row.name.removeprefix("langchain."))
    for (earlier, later), names in sorted(gaps.items()):
        print(*earlier, "to", later.version, f"({len(names)}):", *names[:8])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("more", nargs="*", metavar="PACKAGE==VERSION", help="releases to read from now on")
    pins = {*READ.read_text(encoding="utf-8").split(), *parser.parse_args().more}
    read = sorted((Release(*pin.split("==")) for pin in pins), key=lambda one: (one.package, one.number))
    shipped = release_sources()
    changes = [row_of(change, read) for change in CHANGES]
    wordings = [row for key in read_digests(ROOT) for row in wording_rows(key, shipped.select(key), read)]
    for name, rows, columns in (
        ("changes.tsv", sorted(changes), "places, what releases did before"),
        ("wordings.tsv", wordings, "digest of the wording before, its edits to the shipped JSON"),
    ):
        header = (
            f"# Generated by scripts/find_changes.py: name, package, since, last read without and first with, {columns}"
        )
        replace_file(TABLES / name, "".join(f"{line}\n" for line in (header, *rows)))
    replace_file(READ, "".join(f"{package}=={version}\n" for package, version in read))
    write_manual(changes)
    show_gaps(changes + wordings)
    return 0


if __name__ == "__main__":
    sys.exit(main())
