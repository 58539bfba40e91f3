"""Where a name should be imported from, in each kind of migration."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from langchain_compat._commands.migrate.names import CLASSIC, Name, is_module, name_in, owner_of, stubbed_names
from langchain_compat.hook.locate import Kind
from langchain_compat_mapping import own_paths, paths
from langchain_compat_mapping.integrations import ADAPTED
from langchain_compat_mapping.moves import CORE_SUCCESSORS

EITHER_CORE = f"{paths.LEGACY}.core"
OPENAI_CLASSES = ("ChatOpenAI", "OpenAI", "OpenAIEmbeddings")
# Real packages have names of these modules too, but build on langchain-classic, take other arguments, or read and
# write other data.
_TRUE_LEGACY = tuple(
    f"{paths.LEGACY}.{module}"
    for module in "_openai.legacy agents cache chains indexes llms.loading load memory prompts.loading".split()
)
# The tables name langchain-classic for these, which has them as well.
_IN_LANGCHAIN_1 = {"init_chat_model": "langchain.chat_models", "init_embeddings": "langchain.embeddings"}
_GONE_MODULES = ("langchain_core.messages.content_blocks",)


class Target(NamedTuple):
    module: str
    name: str

    @property
    def is_ours(self) -> bool:
        return paths.is_ours(self.module)


# These added nothing to a class that the core still has.
MERE_BASES = {
    "AgentOutputParser": Target("langchain_core.output_parsers", "BaseOutputParser"),
    "ChatMessageHistory": Target("langchain_core.chat_history", "InMemoryChatMessageHistory"),
}


def is_old_openai(name: Name) -> bool:
    """Whether it is one of the classes that `langchain_openai` replaced, with other defaults."""
    return name.kind is Kind.OURS and name.name in OPENAI_CLASSES and not name.origin.startswith("langchain_openai")


def our_module(module: str) -> str | None:
    """The module of ours that serves all the names of an old one, or pydantic's."""
    package, dot, rest = module.partition(".")
    if rest.partition(".")[0] == "pydantic_v1":
        return "pydantic.v1" + rest.removeprefix("pydantic_v1")
    return paths.LEGACY + dot + rest if package in ("langchain", CLASSIC, paths.LEGACY) else None


def compat_target(name: Name) -> Target | None:
    location = name.location
    if name.kind is Kind.UNKNOWN:
        return None
    if name.kind is Kind.MODULE:
        parent, _, last = (our_module(str(name)) or "").rpartition(".")
        return Target(parent, last) if parent else None
    if name.kind is Kind.FOREIGN and location.home and location.name:
        return Target(location.home, location.name)
    if name.kind in (Kind.OURS, Kind.CORE):
        return _typed(name)
    owner = owner_of(location)
    if owner and name.kind is not Kind.PROMPT and paths.package_of(owner.module) not in (CLASSIC, *ADAPTED):
        return _unless_there(name, Target(*owner))
    return next(_served(name), Target(*owner) if owner else None)


def modern_target(name: Name) -> Target | None:
    location = name.location
    if name.kind not in (Kind.OURS, Kind.CORE):
        return compat_target(name)
    if name.name.startswith("__") and not our_module(name.module):
        return Target(name.module, name.name)
    if is_old_openai(name):
        return Target("langchain_openai", name.name)
    if name.name in MERE_BASES:
        return MERE_BASES[name.name]
    if name.name.startswith("format_tool_to_openai"):
        return Target("langchain_core.utils.function_calling", CORE_SUCCESSORS[name.name])
    today = _IN_LANGCHAIN_1.get(name.name, location.today)
    if name.kind is Kind.CORE and paths.package_of(today or "") != "langchain_core":
        today = paths.real_core_module(location.name)
    if not today or paths.package_of(today) == CLASSIC or (location.home or "").startswith(_TRUE_LEGACY):
        return compat_target(name)
    return _unless_there(name, Target(today, location.name))


def _unless_there(name: Name, target: Target) -> Target:
    """An import from the very module that defines a name is as modern as one from the package above it."""
    there = (
        name.module not in _GONE_MODULES
        and name.module == name.origin
        and name.module.startswith(f"{target.module}.")
        and name.name == target.name
    )
    return Target(name.module, name.name) if there else target


def _typed(name: Name) -> Target | None:
    """Stay as near to the old path as a type checker can follow."""
    location = name.location
    home = location.home or paths.LEGACY
    if location.symbol is None:
        return Target(module, name.name) if (module := our_module(name.module)) else None
    public = Target(own_paths.public_module(home, location.name), location.name)
    for target in _served(name):
        if target == public or target.name in stubbed_names(target.module):
            return target
    if name.kind is Kind.OURS:
        return public
    if paths.core_home(location.name) == home and paths.real_core_module(location.name):
        return Target(EITHER_CORE, location.name)
    # Our core's own module would give the wrong class beside the real core, if that has the name too.
    return next(
        _served(name),
        None if paths.package_of(location.today or "") == "langchain_core" else Target(home, location.name),
    )


def _served(name: Name) -> Iterator[Target]:
    """The paths under `langchain_compat` that give the same thing: the old path, then the packages above it."""
    for old in (name.module, name.origin):
        package, *parts = old.split(".")
        parts = ["text_splitter"] if package == "langchain_text_splitters" else parts
        for length in range(len(parts), 0 if parts else -1, -1):
            module = ".".join([paths.LEGACY, *parts[:length]])
            if is_module(module) and name_in(module, name.name).location[:4] == name.location[:4]:
                yield Target(module, name.name)
