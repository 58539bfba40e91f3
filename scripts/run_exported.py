"""Runs exported source on the real LangChain 1.x for verify_exports.py. Jobs and results are JSON lines."""

from __future__ import annotations

import contextlib
import importlib.machinery
import inspect
import json
import os
import re
import sys
import types
import warnings
from typing import Any


def only_loopback(event: str, args: tuple[Any, ...]) -> None:
    if event == "socket.getaddrinfo" and args[0] != "127.0.0.1":
        raise RuntimeError(f"exported source is run offline, but {args[0]} was asked for")


def estimate_tokens(pattern: str) -> None:
    """Count tokens as `check` does. The real tiktoken would download a vocabulary."""
    encoding = types.SimpleNamespace(encode=lambda text, **_: re.findall(pattern, text, re.DOTALL))
    module = sys.modules.setdefault("tiktoken", types.ModuleType("tiktoken"))
    module.__spec__ = importlib.machinery.ModuleSpec("tiktoken", None)
    vars(module).update(Encoding=object, get_encoding=lambda _: encoding, encoding_for_model=lambda _: encoding)


def built(value: Any) -> Any:
    from langchain_core import documents, messages

    if isinstance(value, list):
        return list(map(built, value))
    if not isinstance(value, dict):
        return value
    fields = {key: built(item) for key, item in value.items() if key != "class"}
    name = value.get("class")
    return getattr(documents if name == "Document" else messages, name)(**fields) if name else fields


def plain(value: Any) -> Any:
    if hasattr(value, "to_messages"):
        return plain(value.messages) if hasattr(value, "messages") else value.text
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if hasattr(value, "content"):
        return {"class": type(value).__name__, "content": value.content}
    if hasattr(value, "page_content"):
        return {"class": "Document", "page_content": value.page_content, "metadata": value.metadata}
    return value


def result_of(job: dict[str, Any]) -> Any:
    from langchain_core.runnables import RunnableLambda

    module: dict[str, Any] = {}
    exec(job["source"], module)
    if build := module.get("build_chain"):
        documents = built(job["documents"])

        def retriever(search_kwargs: dict[str, Any] | None = None, **_: Any) -> Any:
            return RunnableLambda(lambda _: documents[: (search_kwargs or {}).get("k")])

        store = types.SimpleNamespace(as_retriever=retriever)
        names = inspect.signature(build).parameters
        module["chain"] = build(*(store if name.startswith("vectorstore") else retriever() for name in names))
    return plain(module["chain"].invoke(built(job["inputs"]), job["config"]))


def main() -> None:
    sys.addaudithook(only_loopback)
    warnings.simplefilter("ignore")

    for job in map(json.loads, sys.stdin):
        estimate_tokens(job["tokens"])
        os.environ["OPENAI_API_BASE"] = os.environ["OPENAI_BASE_URL"]
        if "Azure" in job["source"]:  # These classes refuse it, and AZURE_OPENAI_ENDPOINT keeps them on loopback.
            del os.environ["OPENAI_API_BASE"]
        try:
            with contextlib.redirect_stdout(sys.stderr):
                result = {"output": result_of(job)}
        except Exception as error:
            result = {"error": f"{type(error).__name__}: {error}"}
        print(json.dumps(result, default=repr), flush=True)


if __name__ == "__main__":
    main()
