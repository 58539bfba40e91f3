"""Old programs give what real releases gave. Only `scripts/record_snapshots.py` writes these snapshots."""

import json
from functools import cache

import pytest
from programs import TOPICS, cases_of, result_of, snapshot_path
from syrupy.data import SnapshotCollections
from syrupy.extensions.json import JSONSnapshotExtension

import langchain_compat

CASES = [
    pytest.param(topic, name, id=f"{topic}.{name}", marks=[pytest.mark.own_core] * topic.startswith("core_"))
    for topic in TOPICS
    for name in cases_of(topic)
]


@cache
def recorded(topic):
    return json.loads(snapshot_path(topic).read_text(encoding="utf-8"))


def as_text(result):
    return json.dumps(result, indent=1, ensure_ascii=False, sort_keys=True)


class ReleaseSnapshots(JSONSnapshotExtension):
    """A result is right if any release gave it, or the release that the case is pinned to."""

    def serialize(self, data, **_):
        return as_text(data)

    def read_snapshot(self, *, index, **_):
        topic, name = index.split(".")
        pin = getattr(cases_of(topic)[name], "pinned", None)
        self.accepted = [entry["result"] for entry in recorded(topic)[name] if not pin or pin in entry["releases"]]
        return as_text(self.accepted[-1])

    def matches(self, *, serialized_data, snapshot_data):
        return json.loads(serialized_data) in self.accepted

    def discover_snapshots(self, **_):
        return SnapshotCollections()

    @classmethod
    def write_snapshot(cls, **_):
        raise pytest.UsageError("These snapshots come from real releases: run scripts/record_snapshots.py.")


@pytest.mark.parametrize(("topic", "name"), CASES)
def test_program_gives_what_a_release_gave(topic, name, snapshot):
    langchain_compat.install()
    assert result_of(cases_of(topic)[name]) == snapshot(name=f"{topic}.{name}", extension_class=ReleaseSnapshots)


@pytest.mark.parametrize("topic", TOPICS)
def test_every_snapshot_has_its_program(topic):
    assert set(recorded(topic)) == set(cases_of(topic))
