"""A saved file in today's `lc` format, with the proof that it behaves as before."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from langchain_compat._commands.check.observe import behaviour_of, notes_on
from langchain_compat._commands.check.offline import sealed
from langchain_compat._commands.check.opening import OfflineRevival
from langchain_compat._commands.check.structure import structure_of, without_keys
from langchain_compat._commands.check.walk import with_replaced
from langchain_compat._commands.report.diff import ABSENT, Change, diff
from langchain_compat._project.current import using_project
from langchain_compat._seam import is_lc_node, parse_saved_json
from langchain_compat.load.dump import dumpd
from langchain_compat.load.parts import MissingPart
from langchain_compat.load.source import SavedSource

# No release saved these, and whoever loads the file passes them in. Each has the class that it must be.
_LEFT_TO_THE_CALLER = {
    "retriever": "langchain_core.retrievers.BaseRetriever",
    "vectorstore": "langchain_core.vectorstores.VectorStore",
    "embeddings": "langchain_core.embeddings.Embeddings",
    "requests_wrapper": "langchain_community.utilities.requests.TextRequestsWrapper",
    "database": "langchain_community.utilities.sql_database.SQLDatabase",
}
_GAP = "\0a part that was never saved\0"


class NotUpgradedError(ValueError):
    def __init__(self, reason: str, changes: list[Change] | None = None) -> None:
        super().__init__(f"not upgraded: {reason}")
        self.changes = changes or []


@dataclass
class Upgrade:
    """`text` is None for a file that is in today's format already."""

    text: str | None
    notes: list[str] = field(default_factory=list)


def upgraded_path(path: Path) -> Path:
    """No two files of a folder are given the same name, short of differing only in case."""
    if path.suffix.lower() != ".json":
        return path.with_name(f"{path.name}.lc.json")
    if path.stem.lower().endswith(".lc"):
        return path.with_name(f"{path.stem[:-3]}.upgraded.lc.json")
    return path.with_name(f"{path.stem}.lc.json")


def upgrade_of(path: Path, source: SavedSource) -> Upgrade:
    with sealed():
        revival = OfflineRevival(source)
        data = _written(revival)
    if revival.format == "lc" and path.suffix.lower() == ".json" and not _differences(source.data, data):
        return Upgrade(None)
    text = json.dumps(data, indent=2, ensure_ascii=False).encode(errors="backslashreplace").decode() + "\n"
    new_source = SavedSource(parse_saved_json(text), str(upgraded_path(path)), text)
    before = behaviour_of(path, source)
    try:
        after = behaviour_of(path, new_source)
        with sealed():
            again = _written(OfflineRevival(new_source))
    except ValueError as error:
        raise NotUpgradedError(f"the new file would not work: {error}") from error
    # A run misses some parts, such as a fallback, so the new file must also give back all that was written to it.
    changes = diff(before["class"], after["class"], "class") + diff(before["runs"], after["runs"], "runs")
    if changes := changes or _differences(data, again):
        raise NotUpgradedError("the new file would behave differently", changes)
    notes = [f"{part.path} was never saved; pass it in when loading, as before" for part, _ in revival.substitutes]
    notes += [note.removeprefix(f"{source.file}: ") for note in revival.notes]
    notes += notes_on({"runs": before["runs"]})
    if without_keys(source.data) != source.data:
        notes.append("the old file holds a credential; the new one takes keys from the environment or secrets_map")
    return Upgrade(text, notes)


def _written(revival: OfflineRevival) -> Any:
    gaps = {f"{_GAP}{index}": _gap_for(part) for index, (part, _) in enumerate(revival.substitutes)}
    marks = {id(substitute): mark for mark, (_, substitute) in zip(gaps, revival.substitutes, strict=True)}
    marked = with_replaced(revival.value, marks)
    with using_project(release="1"):  # The file is for 1.x, whatever the project was written for.
        return _filled(dumpd(marked), gaps)


def _gap_for(part: MissingPart) -> Any:
    """The node that says what is missing. Where the old file says more than a node can, it is the better file."""
    if is_lc_node(part.saved, "not_implemented"):
        return without_keys({key: value for key, value in part.saved.items() if key not in ("graph", "name")})
    if part.role == "secret":
        return {"lc": 1, "type": "secret", "id": [part.was]}
    if part.role in _LEFT_TO_THE_CALLER and not part.saved:
        return {"lc": 1, "type": "not_implemented", "id": _LEFT_TO_THE_CALLER[part.role].split("."), "repr": None}
    if part.role == "llm" and part.was:
        reason = f"is a model of {part.was}, for which the stand-in can prove nothing"
    else:
        reason = f"was never saved{' in full' * bool(part.saved)}, and today's format cannot leave it open"
    raise NotUpgradedError(f"{part.path or 'the file'} {reason}; load the file in code, and write it with dumps")


def _filled(data: Any, gaps: dict[str, Any]) -> Any:
    if isinstance(data, list):
        return [_filled(item, gaps) for item in data]
    if isinstance(data, dict):
        return {key: _filled(item, gaps) for key, item in data.items()}
    return gaps.get(data, data) if isinstance(data, str) else data


def _differences(old: Any, new: Any) -> list[Change]:
    """Between two files. A field that is empty says no more than one that is absent."""
    empty: tuple[Any, ...] = (ABSENT, None, "", [], {})
    changes = diff(without_keys(structure_of(old)), without_keys(structure_of(new)))
    return [change for change in changes if change.old not in empty or change.new not in empty]
