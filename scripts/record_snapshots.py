"""Record the snapshots in tests/conformance again, by running its programs on the real releases."""

from __future__ import annotations

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from releases import RELEASES, offline_environment, python_of

CONFORMANCE = Path(__file__).resolve().parent.parent / "tests" / "conformance"


def run_on(release: str, topics: list[str]) -> dict[str, dict[str, Any]]:
    print(f"Running on {release}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder, "results.json")
        command = [python_of(release), CONFORMANCE / "programs.py", results, *topics]
        subprocess.run(command, check=True, env=offline_environment())
        return json.loads(results.read_text())


def store(topic: str, fresh: dict[str, dict[str, Any]]) -> None:
    """Write each distinct result once, with the releases that gave it. Releases that were not run keep theirs."""
    path = CONFORMANCE / "__snapshots__" / f"{topic}.json"
    source = (CONFORMANCE / "cases" / f"{topic}.py").read_text(encoding="utf-8")
    results: dict[str, dict[str, Any]] = {}
    for case, entries in (json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}).items():
        if f"def case_{case}(" in source:
            results[case] = {r: entry["result"] for entry in entries for r in entry["releases"] if r not in fresh}
    for release, cases in fresh.items():
        for case, result in cases.items():
            results.setdefault(case, {})[release] = result
    snapshots = {case: grouped(by_release) for case, by_release in results.items()}
    path.write_text(json.dumps(snapshots, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def grouped(by_release: dict[str, Any]) -> list[dict[str, Any]]:
    groups: list[dict[str, Any]] = []
    for release, result in sorted(by_release.items()):
        same = next((group for group in groups if group["result"] == result), None)
        if same:
            same["releases"].append(release)
        else:
            groups.append({"releases": [release], "result": result})
    return groups


def main() -> None:
    known = sorted(path.stem for path in (CONFORMANCE / "cases").glob("*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", default=known, help="files in cases/, without .py; default: all")
    parser.add_argument("--release", action="append", choices=RELEASES, help="may be repeated; default: all")
    args = parser.parse_args()
    runs = {release: run_on(release, args.topics) for release in args.release or RELEASES}
    for topic in args.topics:
        store(topic, {release: results[topic] for release, results in runs.items()})


if __name__ == "__main__":
    main()
