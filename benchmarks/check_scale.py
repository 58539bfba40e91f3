"""How `check` scales: `python benchmarks/check_scale.py [COUNT ...]` times it on copies of the example files."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent.parent / "examples" / "saved_chains"


def measure(*arguments: str) -> str:
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "langchain_compat", "check", *arguments], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return f"{time.perf_counter() - start:.1f} s | {usage.ru_utime + usage.ru_stime:.1f} s | {peak:.0f} MiB"


def main() -> None:
    files = sorted(path for path in EXAMPLES.iterdir() if path.is_file() and ".inputs." not in path.name)
    print("| Files | Command | Elapsed | CPU, all processes | Largest process |\n| --- | --- | --- | --- | --- |")
    for count in map(int, sys.argv[1:] or ["1000", "10000"]):
        with tempfile.TemporaryDirectory() as folder:
            for number, path in zip(range(count), cycle(files)):
                Path(folder, f"{number}_{path.name}").write_bytes(path.read_bytes())
            for option in ("--update", "--strict"):
                print(f"| {count:,} | `{option}` | {measure(option, folder)} |", flush=True)


if __name__ == "__main__":
    main()
