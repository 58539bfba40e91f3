"""Reviving a file for a check: every model is ours and asks the stand-in, and nothing is missing."""

from __future__ import annotations

import os
import re
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from langchain_compat import _seam
from langchain_compat._commands.check.discovery import sniffed
from langchain_compat._commands.check.offline import InProcessClient
from langchain_compat._commands.check.structure import without_keys
from langchain_compat._commands.check.substitutes import SUBSTITUTE_MAKERS, SubstituteStep, fit_substitutes
from langchain_compat._openai.settings import OpenAIAccess
from langchain_compat._seam import SavedFileError, is_partner_openai
from langchain_compat.load import clients
from langchain_compat.load.builder import SavedBuilder
from langchain_compat.load.parts import MissingPart, SavedPath, dotted_path
from langchain_compat.load.revival import detect_format
from langchain_compat.load.source import SavedSource, read_saved
from langchain_compat.standin.server import StandIn
from langchain_compat.standin.startup.divert import DUMMY_KEY
from langchain_compat_mapping.saved_types import SAVED_TYPES

_OWN_CLIENTS = {
    "OpenAI": ("legacy.llms", "partner.llms"),
    "AzureOpenAI": ("legacy.llms", "partner.llms"),
    "OpenAIChat": ("legacy.llms", "legacy.llms"),
    "ChatOpenAI": ("legacy.chat_models", "partner.chat_models"),
    "AzureChatOpenAI": ("legacy.azure", "partner.chat_models"),
}
_MARKS = re.compile(
    rb"""(?<!\w)(?:_type|input_variables|lc)["']?\s*:|"additional_kwargs"|"data"\s*:\s*\{\s*"content"|"""
    rb"""\A\W*(?:"name": null,\s*)?"?memory": null,\s*"verbose":"""  # How a chain starts whose save() failed.
)
_STEP_PLACE = r"(?:^|\.)(?:first|last|bound|default|runnable|(?:middle|fallbacks|steps_*|branches\.\d+)\.[^.]+)$"
_TELLING_KEYS = {"llm", "llm_chain", "prompt", "input_variables", "model_name", "verbose", "load_from_llm_and_tools"}


class OfflineRevival(SavedBuilder):
    """A file built as the loaders build it. `value` is the object, and `server` has the requests that it sends."""

    def __init__(self, source: SavedSource, replies: list[Any] | None = None) -> None:
        keys = dict.fromkeys(("OPENAI_API_KEY", "AZURE_OPENAI_API_KEY"), DUMMY_KEY)
        super().__init__(source, supply=self._substitute, secrets_map=keys, secrets_from_env=False)
        self.server = StandIn(replies)
        self.substitutes: list[tuple[MissingPart, Any]] = []
        self.side_files: dict[str, Any] = {}
        self._owners: list[dict[str, Any]] = [source.data if isinstance(source.data, dict) else {}]
        detected = detect_format(source.data)
        if detected is None:
            reason = "this is no saved chain, prompt, model, agent or history: it has no `_type` and no `lc` object."
            raise SavedFileError(reason, file=source.file)
        self.format, slot = detected
        if self.format == "messages":
            self.value: Any = [self.message(record, (index,)) for index, record in enumerate(source.data)]
        else:
            self.value = self.run(slot)
        if self.substitutes:
            fit_substitutes(self.value, (substitute for _, substitute in self.substitutes))

    def build_object(
        self, cls: Any, saved: dict[str, Any], path: SavedPath, node: Any, serial_id: tuple[str, ...]
    ) -> Any:
        is_model = hasattr(cls, "_llm_type")
        if is_model and not clients.is_openai_client(cls) and not cls.__name__.startswith(("Fake", "Parrot")):
            return self.missing(path, "llm", cls.__name__, saved)  # Even building one may call its vendor.
        self._owners.append({**saved, "class": cls.__name__})
        try:
            built = super().build_object(cls, saved, path, node, serial_id)
        finally:
            self._owners.pop()
        return _connected(built) if is_model else built

    def choose_client(
        self, cls: type, saved: dict[str, Any], path: SavedPath, node: Any
    ) -> tuple[type, dict[str, Any]]:
        """Use our own classes even beside the real ones, so that a baseline is the same in both modes."""
        cls, settings = super().choose_client(cls, saved, path, node)
        own = _own_client(cls.__name__, partner=is_partner_openai(cls))
        settings = settings if own is cls else clients.with_model_kwargs(own, settings)
        return own, {**settings, "client": InProcessClient(self.server)}

    def build_side_file(self, name: Any, path: SavedPath, named_at: SavedPath) -> Any:
        built = super().build_side_file(name, path, named_at)
        file = self.locate_side_file(name)
        self.side_files[dotted_path(path)] = built if isinstance(built, str) else read_saved(file).data
        return built

    def _substitute(self, part: MissingPart) -> Any:
        if part.was in _model_names():
            part = part._replace(role="llm")
        elif part.path.rpartition(".")[2] == "chat_memory":
            part = part._replace(role="history")
        elif not part.path or (part.role == "prompt" and part.was and "_type" in (part.saved or ())):
            # With a stand-in for the whole file, or for a prompt whose type is misspelt, nothing would be checked.
            return NotImplemented
        substitute = self._made_for(part)
        if substitute is not NotImplemented:
            self.substitutes.append((part, substitute))
        return substitute

    def _made_for(self, part: MissingPart) -> Any:
        owner = self._owners[-1]
        if part.role == "llm":
            cls = _own_client("ChatOpenAI" if "chat" in (part.was or "").lower() else "OpenAI", partner=False)
            client = InProcessClient(self.server)
            return _connected(cls(model="stand-in", temperature=None, max_tokens=None, client=client))
        if part.role == "message" and isinstance(part.saved, dict) and "prompt" in part.saved:
            prompt = self.build(part.saved["prompt"], (*part.path.split("."), "prompt"), "prompt")
            return _seam.ChatMessagePromptTemplate(role="unknown", prompt=prompt)
        if part.role in ("object", "chain", "function") and re.search(_STEP_PLACE, part.path):
            return SubstituteStep()
        maker = SUBSTITUTE_MAKERS.get(part.role)
        return maker(part, owner) if maker else NotImplemented


def _connected(model: Any) -> Any:
    if isinstance(model, OpenAIAccess):
        model.client.serve(model)
    return model


@cache
def _own_client(name: str, *, partner: bool) -> Any:
    return getattr(import_module(f"langchain_compat._openai.{_OWN_CLIENTS[name][partner]}"), name)


@cache
def _model_names() -> frozenset[str]:
    from langchain_compat_mapping.serializable import SERIALIZABLE_MAPPING

    by_id = (serial_id[-1] for serial_id in SERIALIZABLE_MAPPING if {"llms", "chat_models"}.intersection(serial_id))
    by_type = SAVED_TYPES["llm"]
    return frozenset([*by_id, *by_type, *(reference.partition("@")[0] for reference in by_type.values())])


def read_if_saved(path: Path) -> SavedSource | None:
    """Read a file that was found in a folder, or return None if it is some other program's."""
    start = sniffed(path)
    if not _MARKS.search(start):
        return None
    try:
        source = read_saved(path)
    except SavedFileError:
        if re.search(rb"""input_variables|model_name|"lc"\s*:\s*1""", start) or _is_broken(start, path.suffix.lower()):
            raise
        return None
    data = source.data
    if isinstance(data, dict) and "_type" in data and "lc" not in data:  # Other programs use this key too.
        is_known = any(str(data["_type"]) in types for types in SAVED_TYPES.values())
        if is_known or _TELLING_KEYS & data.keys() or str(data["_type"]).endswith("_chain"):
            return source
        return None
    return source if detect_format(data) else None


def _is_broken(text: bytes, suffix: str) -> bool:
    """Whether a file that we cannot parse is none of the dialects that other programs read."""
    if suffix == ".json":  # JSON with comments, a template, or JSON Lines.
        return not re.search(rb"(?m)(?:^|\s)/[/*]|,\s*[}\]]|\{[{%]|[}\]]\s*\n[{\[]", text)
    return not re.search(rb"(?m)\{[{%]|<%|\S\s*\n---|(?:^|\s)!\w", text)  # A template, several documents, or tags.


def complaint(error: BaseException, path: Path) -> tuple[int | None, str]:
    """The line, if it is known, and one sentence on why a file cannot be used."""
    line = None
    if isinstance(error, SavedFileError) and error.file in (None, os.fspath(path)):
        line, text = error.line, ": ".join(filter(None, (error.path, error.reason)))
    elif isinstance(error, OSError) and error.strerror:
        text = error.strerror if error.filename in (None, os.fspath(path)) else f"{error.filename}: {error.strerror}"
    elif isinstance(error, ValueError | ImportError):
        text = str(error)
    else:
        text = f"{type(error).__name__}: {error}"
    # The loaders advise on their own arguments, which a command does not have.
    text = re.sub(r" To supply it, pass .*|,? or pass init_validator=None", "", text.strip().partition("\n")[0])
    return line, without_keys(text)
