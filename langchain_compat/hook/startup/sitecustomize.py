"""Starts the hook in the child processes of `langchain-compat run`, which puts this folder on their PYTHONPATH.

Any Python may run this file, so it does nothing in one that lacks us. It then runs the sitecustomize that it hid.
"""

import os
import sys


def _start_hook():  # type: () -> None
    from importlib.util import find_spec

    if find_spec("langchain_compat") is None:
        return
    try:
        from langchain_compat import install

        install()
    except (ImportError, ValueError) as error:
        sys.stderr.write("langchain-compat: the hook is off in this process: " + str(error) + "\n")


def _run_hidden():  # type: () -> None
    this = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError as error:
        if getattr(error, "name", "sitecustomize") != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", this)


if __name__ == "sitecustomize":
    _here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != _here]
    try:
        _run_hidden()
    finally:
        if sys.version_info >= (3, 10):  # noqa: UP036
            _start_hook()
