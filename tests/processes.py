"""Running a fresh Python, for behaviour that happens once in a process."""

import os
import subprocess
import sys
import textwrap


def write(folder, files):
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")


def python(*arguments, cwd=None, stdin="", **variables):
    environment = {**os.environ, **{name: str(value) for name, value in variables.items()}}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=environment, input=stdin, capture_output=True, text=True, timeout=120)


def output_of(source, **options):
    done = python("-c", textwrap.dedent(source), **options)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def fake_package(name, version, source=""):
    """Return the files of an installed package."""
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    return {f"{name}/__init__.py": source, f"{name}-{version}.dist-info/METADATA": metadata}
