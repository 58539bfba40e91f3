"""The command line. A command is a module with `configure(parser)` and `main(args) -> exit code`."""

from __future__ import annotations

import argparse
import importlib
import os
import sys
from collections.abc import Sequence

from langchain_compat.cli.errors import FINDINGS, WRONG_USE, UsageError

COMMANDS = {
    "run": "run old code unchanged, as python would",
    "check": "revive saved files and compare them with their baselines",
    "upgrade": "show or write saved files in today's format",
    "export": "print a saved chain as modern LCEL source",
    "scan": "list what an old codebase uses and what blocks it",
    "migrate": "show or write the rewritten imports",
    "record": "run a command and record its model traffic and output",
    "verify": "replay a recording to a command and report what differs",
}
INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    if not arguments or arguments[0] not in COMMANDS:
        _overview().parse_args(arguments or ["--help"])
        return WRONG_USE
    name = arguments[0]
    try:
        command = importlib.import_module(f"langchain_compat.cli.{name}")
        parser = argparse.ArgumentParser(prog=f"langchain-compat {name}", description=COMMANDS[name])
        command.configure(parser)
        code: int = command.main(parser.parse_args(arguments[1:]))
    except UsageError as error:
        print(f"langchain-compat {name}: {error}", file=sys.stderr)
        return WRONG_USE
    except BrokenPipeError:
        # The reader, such as `head`, has left. Without this, Python fails again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FINDINGS
    except KeyboardInterrupt:
        return INTERRUPTED
    return code


def _overview() -> argparse.ArgumentParser:
    from importlib.metadata import version

    from langchain_compat._seam import describe_mode

    parser = argparse.ArgumentParser(
        prog="langchain-compat", description="Run, check and migrate legacy LangChain code."
    )
    parser.add_argument(
        "--version", action="version", version=f"%(prog)s {version('langchain-compat')}, {describe_mode()}"
    )
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser
