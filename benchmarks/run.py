"""Measure langchain-compat beside LangChain 0.0.240, 0.3.30 and langchain-classic.

Needs only Python 3.10 or 3.11, and installs faster with uv. Environments are kept in $RELEASES_DIR/bench (by default
.venv-releases/bench), and ours are made afresh whenever the wheel changes.
"""

from __future__ import annotations

import argparse
import subprocess
import sys

from chart import TITLE, bar_chart
from contenders import HOSTED, OURS, ROOT, install_all
from measure import BenchmarkError, measure
from report import between_markers, conditions, markdown, speed_ups

PAGE = ROOT / "docs" / "performance.md"
CHART = "performance.svg"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, metavar="N", help="take the best of N rounds (default: 3)")
    parser.add_argument("--quick", action="store_true", help="take rough figures in one short round")
    parser.add_argument("--no-build", action="store_true", help="measure the wheel of the last run again")
    parser.add_argument("--write", action="store_true", help="put the figures and the chart in docs/performance.md")
    args = parser.parse_args()
    if args.rounds is None:
        args.rounds = 1 if args.quick else 3
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    if args.quick and args.write:
        parser.error("the figures of --quick are too rough for --write")
    return args


def main(args: argparse.Namespace) -> None:
    contenders = install_all(rebuild=not args.no_build)
    starts, requests = (2, 100) if args.quick else (5, 500)
    figures = measure(contenders, rounds=args.rounds, starts=starts, requests=requests)
    text = f"{markdown(contenders, figures)}\n\n{conditions(contenders, args.rounds)}"
    print(text)

    chart = (PAGE.parent if args.write else ROOT / "dist") / CHART
    chart.parent.mkdir(exist_ok=True)
    chart.write_text(bar_chart(*(speed_ups(figures.microseconds, name) for name in (OURS, HOSTED))), "utf-8")
    print(f"Wrote {chart}", file=sys.stderr)
    if args.write:
        PAGE.write_text(between_markers(PAGE.read_text("utf-8"), f"![{TITLE}]({CHART})\n\n{text}"), "utf-8")
        print(f"Wrote {PAGE}", file=sys.stderr)


if __name__ == "__main__":
    try:
        main(parse_arguments())
    except (BenchmarkError, subprocess.SubprocessError) as error:
        sys.exit(f"benchmarks/run.py: {error}")
