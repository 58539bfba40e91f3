"""Write the tables in mapping/ that come from real releases: `python scripts/generate_tables.py`."""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import cache

from releases import RELEASES, python_of
from survey import Place, Release, is_langchain

from langchain_compat_mapping.paths import MODULES, NOTHING, SYMBOLS, listed_as, package_of

TODAY = "1.x"

# Paths that public programs import, from releases before those that we read. Each is given a path that we do read.
EARLIER = {
    "langchain.callbacks:CallbackManager": "langchain.callbacks.manager",
    "langchain.callbacks.base:AsyncCallbackManager": "langchain.callbacks.manager",
    "langchain.callbacks.base:CallbackManager": "langchain.callbacks.manager",
}
# Private names of integrations are left out, but for these and the modules that we implement.
PRIVATE_NAMES = {"_get_embedding_collection_store"}
PRIVATE_MODULES = ("openai", "openai_info", "chat_message_histories", "cache")
# Copies that LangChain kept beside the core's own.
COPIES_OF_CORE = {
    "DeterministicFakeEmbedding",
    "FakeEmbeddings",
    "FakeListChatModel",
    "FakeListLLM",
    "FakeMessagesListChatModel",
    "FakeStreamingListLLM",
    "InMemoryCache",
    "maximal_marginal_relevance",
}


class History:
    """Follows each name through the releases, so that one thing has one origin however often it moved."""

    def __init__(self, releases: dict[str, Release]) -> None:
        self.today = releases[TODAY]
        self.newest_first = [*(releases[name] for name in reversed(releases) if name != TODAY), self.today]
        self.paths: dict[Place, list[Place]] = defaultdict(list)  # From a definition to all that led to it.
        self.latest: dict[Place, tuple[Release, Place]] = {}  # From a path to its definition.
        self.starred: set[Place] = set()
        for release in self.newest_first:
            for module in release.modules:
                self.starred.update(Place(listed_as(module), name) for name in release.star_names(module))
                for name in sorted(release.names(module)):
                    if found := release.definition(Place(module, name)):
                        self.latest.setdefault(Place(listed_as(module), name), (release, found))
                        self.paths[listed(found)].append(Place(listed_as(module), name))
        self.origin = cache(self._origin)

    def _origin(self, path: Place) -> Place:
        release, found = self.latest[path]
        found = listed(found)
        if not is_langchain(found.module):
            return found
        age = self.newest_first.index
        for other in (found, *self.paths[found]):
            later, definition = self.latest[other]
            if age(later) < age(release) and is_langchain(definition.module):
                return self.origin(other)
        return found

    def definition(self, origin: Place) -> tuple[Release, Place]:
        return self.latest[origin]

    def offered_today(self) -> dict[Place, str]:
        """Map each origin to the shortest path in 1.x that exports it, within the package that defines it."""
        offers = defaultdict(list)
        for module, content in self.today.modules.items():
            for name in self.today.names(module):
                found = self.today.definition(Place(module, name))
                if not found or package_of(found.module) != package_of(module):
                    continue
                exported = name in (content.exports or ()) and module != "langchain_classic"  # Its root warns.
                if found.module == module or (exported and found.module.startswith(module + ".")):
                    offers[found].append(module)
        shortest = {found: min(modules, key=len) for found, modules in offers.items()}
        today = {}
        for found in sorted(shortest):
            today[self.origin(listed(found))] = shortest[found]
        for found in sorted(shortest):  # What moved between 0.3 and 1.x is found by a path that both have.
            for path in self.paths[listed(found)]:
                today.setdefault(self.origin(path), shortest[found])
        return today


def listed(place: Place) -> Place:
    return place._replace(module=listed_as(place.module))


def is_wanted(path: Place, origin: Place) -> bool:
    if not path.name.startswith("_") or path.name in PRIVATE_NAMES:
        return True
    if package_of(origin.module) == "langchain_community":
        return any(part in PRIVATE_MODULES for part in origin.module.split("."))
    return is_langchain(origin.module)


def import_tables(history: History) -> tuple[list[str], list[str]]:
    """Return the lines of modules.tsv and of symbols.tsv."""
    modules: dict[str, dict[str, str]] = {
        listed_as(module): {} for release in history.newest_first for module in release.modules
    }
    for module in list(modules):
        while module := module.rpartition(".")[0]:
            modules.setdefault(module, {})
    origins = {path: history.origin(path) for path in history.latest}
    for text, module in EARLIER.items():
        path = Place(*text.split(":"))
        origins.setdefault(path, origins[Place(module, path.name)])

    today = history.offered_today()
    in_core = {o.name: o for o in origins.values() if package_of(o.module) == "langchain_core"}
    details: dict[tuple[str, str], list[str]] = {}
    uses: Counter[tuple[str, str]] = Counter()
    for path, origin in origins.items():
        if not is_wanted(path, origin):
            continue
        if is_langchain(origin.module):
            release, found = history.definition(origin)
            content = release.modules[found.module]
            target = listed(content.renamed.get(found.name, Place("", "")))
            same = origins.get(target) if target in origins and is_wanted(target, origins[target]) else None
            if origin.name in COPIES_OF_CORE and origin != in_core[origin.name]:
                same = in_core[origin.name]
            same_as = f"{same.name}@{same.module}" if same and is_langchain(same.module) else NOTHING
            source, row = origin.module, [content.defined[found.name], today.get(origin, NOTHING), same_as]
        elif f"{path.module}.{path.name}" in modules:
            continue
        else:
            source, row = origin.module if origin.name == path.name else ":".join(origin), ["foreign"]
        while row[-1] == NOTHING:
            row.pop()
        modules.setdefault(path.module, {})[path.name] = source
        details[path.name, source] = row
        uses[path.name, source] += 1

    ranked = sorted(details, key=lambda key: (key[0], -uses[key], key[1]))
    first = dict(reversed(ranked))

    def references(module: str, starred: bool) -> str:
        return " ".join(
            name if source == first[name] else f"{name}@{'.' if source == module else source}"
            for name, source in sorted(modules[module].items())
            if (Place(module, name) in history.starred) == starred
        )

    return (
        [f"{m}\t{references(m, True) or NOTHING}\t{references(m, False)}".rstrip() for m in sorted(modules)],
        ["\t".join([*key, *details[key]]) for key in ranked],
    )


def write_table(path: str, columns: str, lines: list[str]) -> None:
    with open(path, "w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in [f"# Generated by scripts/generate_tables.py: {columns}", *lines])


def write_import_tables(releases: dict[str, Release]) -> None:
    modules, symbols = import_tables(History(releases))
    write_table(MODULES.path, "module, names that `import *` gave, other names; `name@origin` if not the first", modules)
    write_table(SYMBOLS.path, "name, origin, kind, module in 1.x, the symbol that it renames", symbols)


def main() -> None:
    sites = {name: next(python_of(name).parent.parent.glob("lib/python*/site-packages")) for name in RELEASES}
    write_import_tables({name: Release(site) for name, site in sites.items()})


if __name__ == "__main__":
    main()
