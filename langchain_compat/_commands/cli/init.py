"""`langchain-compat init`: show or write the settings and dependency files that make an old project run today."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

from packaging.requirements import Requirement

from langchain_compat._commands.cli._codebases import read_project, show
from langchain_compat._commands.cli._settings import add_setting_flags
from langchain_compat._commands.cli.errors import FINDINGS, FINE, UsageError
from langchain_compat._commands.init.by_hand import old_libraries, old_pythons, pins_in_code
from langchain_compat._commands.init.guess import guess_release
from langchain_compat._commands.init.needs import Needs, needs_of
from langchain_compat._commands.init.next_steps import next_commands
from langchain_compat._commands.init.plan import Plan
from langchain_compat._commands.migrate.findings import Level
from langchain_compat._commands.migrate.models import retired_models
from langchain_compat._commands.report.reporter import Reporter, counted, printable
from langchain_compat._openai.today.choice import answering_model
from langchain_compat._project.current import current_project, using_project
from langchain_compat._seam import SettingError, checked_setting, setting
from langchain_compat_mapping.companions import dotted
from langchain_compat_mapping.models import retirement_of


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", default=os.curdir, metavar="PATH", help="the project; by default, here")
    parser.add_argument("--write", action="store_true", help="change the files, instead of showing a diff")
    add_setting_flags(parser)
    parser.add_argument(
        "--source", metavar="URL", help="where to install langchain-compat from; by default, where this one came from"
    )
    parser.add_argument("--offline", action="store_true", help="do not ask the package index which pins conflict")


def main(args: argparse.Namespace) -> int:
    if not os.path.exists(args.path):
        raise UsageError(f"{printable(args.path)}: no such file or folder.")
    plan, reporter = Plan(current_project()), Reporter()
    code = read_project([os.path.relpath(plan.root)])
    needs = needs_of(code, plan.root)
    inner = [os.path.relpath(folder) for folder in sorted(needs.inner_projects)]
    if not needs.files and not any(pin.package.startswith("langchain") for pin in plan.project.pins.found):
        fix = f"name a project in it: {', '.join(inner)}" if inner else "name an old project"
        raise UsageError(printable(f"{plan.root} neither imports nor requires LangChain itself; {fix}."))
    for folder in inner:
        plan.note(Path(folder), Level.NOTE, "inner-project", "this is a project of its own; run init on it too")
    _choose_settings(plan, needs, reporter)
    ours = _us(plan, args.source)
    if not args.offline and sys.stderr.isatty():
        print("Asking the package index which pins still install…", file=sys.stderr)
    plan.require([*ours, *needs.requirements()], resolve=not args.offline)
    if args.write:
        plan.write()
    plan.show(reporter, written=args.write)
    findings = [*plan.findings, *old_libraries(plan), *old_pythons(plan.root), *pins_in_code(plan.root, code.files)]
    show(sorted(findings, key=lambda finding: list(Level).index(finding.level)), reporter)
    is_fine = not any(finding.level in (Level.BLOCKER, Level.SKIPPED) for finding in findings)
    reporter.summary(_summary(len(plan.changed), written=args.write), fine=is_fine)
    reporter.note("\n".join(next_commands(plan, code.files)), 1)
    return FINE if is_fine else FINDINGS


def _choose_settings(plan: Plan, needs: Needs, reporter: Reporter) -> None:
    project = plan.project
    release = project.release
    if release.origin:
        reporter.note(release.describe())
    elif not plan.declared.unreadable:  # The pin may be in that file, and a guess would overrule it for good.
        guess, how = guess_release(plan.root, needs.files, needs.modules)
        reporter.note(f"Written for langchain {dotted(guess)} ({how}). If that is wrong, pass --release.")
        release = project.release_named(dotted(guess))
    plan.keep_release(release.versions, strict=project.is_strict)

    models = [*(setting("models") or ()), *((_can_ask() and _ask_for_model(needs, reporter)) or ())]
    with using_project(models=models or None):  # An answer may replace only some.
        left = [each for each in needs.models if retirement_of(answering_model(each.retirement.model))]
    plan.findings += retired_models(left)
    if models:
        plan.set("models", models)

    if "core" not in project.settings and not release.modern:
        plan.set("core", "host" if needs.real_core_for else "own")
        if needs.real_core_for:
            reporter.note(f"It will run on the real langchain-core, for {needs.real_core_for}.")


def _can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def _ask_for_model(needs: Needs, reporter: Reporter) -> list[str] | None:
    if not (blockers := [finding for finding in retired_models(needs.models) if finding.level is Level.BLOCKER]):
        return None
    show(blockers, reporter)
    while True:
        try:
            answer = input("Which model shall answer instead? (Enter to decide later) ").strip()
            return checked_setting("models", answer, repr(answer)) if answer else None
        except EOFError:
            return None
        except SettingError as error:
            reporter.note(str(error))


def _us(plan: Plan, source: str | None) -> list[Requirement]:
    try:
        return plan.us(source)
    except ValueError as error:
        raise UsageError(f"--source: {printable(str(error))}.") from None


def _summary(changed: int, *, written: bool) -> str:
    if not changed:
        return "Nothing to change. Install and run with:"
    files = counted(changed, "file")
    return f"Wrote {files}. Now run:" if written else f"Would write {files}; add --write to do so. Then run:"
