"""The edits of `migrate`, and what it has to say about them."""

from __future__ import annotations

import ast
from collections import defaultdict

from langchain_compat._commands.migrate.cells import Edit, Located
from langchain_compat._commands.migrate.findings import Finding, Level
from langchain_compat._commands.migrate.imported import langchain_imports, named_by, names_in_strings, names_used
from langchain_compat._commands.migrate.keeping import Keeper
from langchain_compat._commands.migrate.names import Name, is_installed, is_langchain
from langchain_compat._commands.migrate.packages import missing_package
from langchain_compat._commands.migrate.pins import anthropic_limit, needs_adapting, pins, structured_output
from langchain_compat._commands.migrate.project import Project
from langchain_compat._commands.migrate.statements import Clause, insert_before, rewrite_imports
from langchain_compat._commands.migrate.survey import obstacle_to
from langchain_compat._commands.migrate.targets import Target, compat_target, is_old_openai, modern_target, our_module
from langchain_compat._commands.migrate.unpinned import patched, unpinned
from langchain_compat._commands.migrate.unused import UnusedImports, repeated
from langchain_compat._commands.migrate.usage import Import, Usage
from langchain_compat.hook.locate import Kind
from langchain_compat_mapping import paths
from langchain_compat_mapping.moves import PARTNER_PACKAGES

_INSTALL = ("import langchain_compat", "langchain_compat.install()")
_IMPORTS_FOLLOW = "# ruff: noqa: E402 - the hook must come before these imports."
_NOT_ADAPTED = "nothing adapts requests to the model any more, and today's models refuse stop, n and functions"
_STRICTER_PARSER = "today's PydanticOutputParser finds JSON inside prose only after langchain_compat.install()"


class Migration:
    """What holds for all the files."""

    def __init__(self, project: Project, *, modern: bool, lcel: bool = False) -> None:
        """With `lcel`, the imports are also tidied: the unused go, and the rest are merged and sorted."""
        self.project, self.modern, self.lcel = project, modern, lcel
        self.unused = UnusedImports(project) if modern else None
        self.keeper = Keeper(project) if modern else None
        self.requirements: set[str] = set()
        usages = project.relevant.values()
        self.calls_persist = any("persist" in usage.attributes for usage in usages)
        packages = {paths.package_of(it.module) for usage in usages for it in usage.imports}
        self.has_openai = "langchain_openai" in packages
        self.hosted = modern or is_installed("langchain_core") or any(map(_brings_the_real_core, usages))
        """Whether the result will stand on the real core, which has no old habits without the hook."""


class Rewrite:
    """The migration of one file."""

    def __init__(self, migration: Migration, usage: Usage) -> None:
        self._migration, self._usage = migration, usage
        self.edits: list[Edit] = []
        self.findings: list[Finding] = list(usage.source.problems)
        self._clauses: dict[ast.alias, list[Clause]] = {}
        self._kept: dict[Name, str | None] = {}
        self._pinned: set[Name] = set()
        self._needs_hook = False
        self._repair_habits()
        self._move_imports()
        self._move_strings()
        if migration.modern and migration.has_openai:
            self.edits += structured_output(usage)
        self.edits += anthropic_limit(usage)
        for place, why in patched(usage):
            self._keep_hook(place, why)
        for node, name in names_used(usage):
            if self._clauses.get(node) == []:  # type: ignore[arg-type]
                continue
            if obstacle := obstacle_to(name):
                level = Level.WARNING if usage.is_guarded(node) else Level.BLOCKER
                self.findings.append(usage.finding(node, level, *obstacle))
            elif name.name == "PydanticOutputParser" and migration.hosted and not self._needs_hook:
                self._note(node, "differs", _STRICTER_PARSER)
            elif str(name) == "langchain.__version__":
                self._note(node, "differs", "__version__ is now that of langchain-compat")
        if self._needs_hook:
            self._install_hook()
        self.edits = list(dict.fromkeys(self.edits))

    def _repair_habits(self) -> None:
        for habit in self._migration.project.habits(self._usage):
            if habit.breaks == "never":
                continue
            if habit.breaks == "hosted" and not self._migration.hosted:
                self._note(habit.node, "hosted", f"{habit.advice}; migrate again if you install langchain-core")
            elif habit.repair:
                self.edits += habit.repair
            else:
                self._keep_hook(habit.node, f"{habit.advice}; it cannot be rewritten safely")

    def _move_imports(self) -> None:
        imports = langchain_imports(self._usage)
        modules: dict[tuple[str, ast.AST], list[Import]] = defaultdict(list)
        unused = set(self._migration.unused.of(self._usage)) if self._migration.unused else set()
        for imported in imports:
            name = named_by(imported)
            if imported in unused and (self._migration.lcel or imported.name is None):
                self._clauses[imported.alias] = []
            elif imported.name == "*":
                self._move_star(imported, [it for it in imports if it.alias is imported.alias and it is not imported])
            elif name.kind is Kind.MODULE:
                modules[imported.local, self._usage.parents[imported.statement]].append(imported)
            elif imported.alias.name != "*" and name.kind is not Kind.UNKNOWN:
                self._clauses[imported.alias] = [
                    self._clause(imported.alias, name, imported.local, imported.alias.asname)
                ]
        for group in modules.values():
            if not self._import_directly(group):
                for imported in group:
                    self._move_module(imported)
        if self._migration.lcel:
            self._clauses |= {it.alias: [] for it in repeated(self._usage, self._clauses)}
        editable = defaultdict(list)
        for statement in dict.fromkeys(it.statement for it in imports if it.alias in self._clauses):
            cell = self._usage.cell(statement)
            if statement.lineno in cell.magic_lines:
                self._keep_hook(statement, "an import inside a magic is left as it is")
            else:
                editable[cell].append(statement)
        for cell, statements in editable.items():
            self.edits += rewrite_imports(cell, statements, self._clauses, merge=self._migration.lcel)

    def _target(self, name: Name) -> Target | None:
        migration, name = self._migration, name._replace(rest=())
        if name.name == "Chroma" and migration.calls_persist and name.location.today:
            return Target(name.location.today, name.name)  # langchain-chroma has no `persist`.
        if migration.keeper is None:
            return compat_target(name)
        target = modern_target(name)
        if name not in self._kept:
            self._kept[name] = migration.keeper.reason(self._usage, name) if target and not target.is_ours else None
        return compat_target(name) if self._kept[name] else target

    def _clause(self, node: Located, name: Name, local: str, spelled_alias: str | None = None) -> Clause:
        """Import a name from its target, and do what moving it there entails."""
        target = self._target(name)
        if target is None:
            self._keep_hook(node, f"only the hook serves {name}")
            target = Target(name.module, name.name)
        elif why := self._kept.get(name._replace(rest=())):
            self._note(node, "kept", f"{name.name} stays on langchain_compat: {why}")
        elif not target.is_ours and name.kind is not Kind.FOREIGN:
            if name not in self._pinned:
                self._pinned.add(name)
                self.edits += pins(self._usage, name)
                for difference in unpinned(self._usage, name):
                    self._keep_hook(node, difference)
                if needs_adapting(self._usage, name):
                    self._note(node, "differs", _NOT_ADAPTED)
            if name.kind is not Kind.INTEGRATION and paths.package_of(target.module) == "langchain_community":
                self._note(
                    node, "classic", f"{name.name} is now in langchain-community, which installs langchain-classic"
                )
            if not self._usage.is_guarded(node):
                self._migration.requirements.update(missing_package(target.module))
            if name.kind is Kind.INTEGRATION and target.name != name.name:
                self._note(node, "renamed", f"{name.name} is now {target.module}.{target.name}; check its arguments")
        return Clause(target.module, target.name, local if local != target.name else spelled_alias)

    def _move_star(self, star: Import, used: list[Import]) -> None:
        """The star stays where it can, since other modules may take names through this one."""
        if named_by(star).kind is Kind.UNKNOWN:
            return
        if ours := our_module(star.module):
            self._clauses[star.alias] = [Clause(ours, "*")]
            if self._migration.modern and is_langchain(ours):
                self._note(star.alias, "kept", "a star import stays on langchain_compat; import the names to move them")
        elif not self._is_modern(used, star.module):
            if used and self._usage.source.path.name != "__init__.py":
                self._clauses[star.alias] = [self._clause(star.alias, named_by(it), it.local) for it in used]
            else:
                self._keep_hook(star.alias, f"only the hook serves all of {star.module}")

    def _is_modern(self, used: list[Import], module: str) -> bool:
        targets = (self._target(named_by(imported)) for imported in used)
        return bool(used) and all(target and target.module == module for target in targets)

    def _import_directly(self, group: list[Import]) -> bool:
        """Turn `import langchain` and `langchain.llms.OpenAI` into `from … import OpenAI`, if that gains anything."""
        usage = self._usage
        references = dict(pair for imported in group for pair in usage.references(imported))
        targets = {name: self._target(name) for name in references.values()}
        uses = {use for imported in group for use in imported.uses}
        if not uses or len(references) != len(uses) or any(usage.bindings(use) != group for use in uses):
            return False
        if all(target == (name.module, name.name) for name, target in targets.items()):
            return all(self._clause(node, name, name.name) for node, name in references.items())
        swappable = all(our_module(str(named_by(imported))) for imported in group)
        if swappable and (not self._migration.modern or all(it and it.is_ours for it in targets.values())):
            return False
        spellings = {name.name: target for name, target in targets.items()}
        for node, name in references.items():
            plain = name.location.symbol and isinstance(getattr(node, "ctx", None), ast.Load)
            if not plain or usage.is_taken(name.name) or spellings[name.name] != targets[name]:
                return False
            if targets[name] is None or not usage.cell(node).can_edit(node):
                return False
        clauses = [self._clause(node, name, name.name) for node, name in references.items()]
        self.edits += [usage.cell(node).replace(node, name.name) for node, name in references.items()]
        for imported in group:
            own = [it for it, name in zip(clauses, references.values(), strict=True) if name.module == imported.module]
            self._clauses[imported.alias] = list(dict.fromkeys(clauses if imported is group[0] else own or clauses))
        return True

    def _move_module(self, imported: Import) -> None:
        module = str(named_by(imported))
        ours = our_module(module)
        if ours is None:
            if imported.uses or not (self._migration.modern and _exists_today(module)):
                self._keep_hook(imported.alias, f"only names imported one by one can leave {module}")
            return
        names = [name for _, name in self._usage.references(imported)]
        if any(name.kind is Kind.UNKNOWN for name in names) and not is_langchain(ours):
            return
        if self._migration.modern and any((it := self._target(name)) and not it.is_ours for name in names):
            self._note(imported.alias, "kept", f"{module} stays on langchain_compat; import its names to move them")
        if ours == module:
            return
        parent, _, last = ours.rpartition(".")
        if imported.name:
            clause = Clause(parent, last, imported.local if imported.local != last else imported.alias.asname)
        else:  # Our root package imports its modules on first use, so it can stand for `import langchain.llms`.
            clause = Clause(None, ours if imported.alias.asname else paths.LEGACY, imported.local)
        self._clauses[imported.alias] = [clause]

    def _move_strings(self) -> None:
        for node, name in names_in_strings(self._usage):
            old, cell = str(node.value), self._usage.cell(node)
            if name.kind is Kind.MODULE:
                new = our_module(old) or (old if self._migration.hosted and is_installed(old) else None)
            else:
                target = compat_target(name) if is_old_openai(name) else self._target(name)
                new = ".".join([*target, *name.rest]) if target else None
            if new and new != old and cell.can_edit(node) and old in cell.source(node):
                self.edits.append(cell.replace(node, cell.source(node).replace(old, new)))
            elif new != old and name.kind is not Kind.UNKNOWN:
                self._keep_hook(node, f"the path {old!r} cannot be rewritten")

    def _keep_hook(self, node: Located, why: str) -> None:
        self._needs_hook = True
        self._note(node, "needs-hook", f"{why}, so this file calls langchain_compat.install()")

    def _note(self, node: Located, code: str, message: str) -> None:
        self.findings.append(self._usage.finding(node, Level.NOTE, code, message))

    def _install_hook(self) -> None:
        usage = self._usage
        if any("langchain_compat.install" in usage.dotted(call.func) for call in usage.all(ast.Call)):
            return
        statements = (
            (cell, statement)
            for cell in usage.source.cells
            for statement in cell.tree.body
            if statement.lineno not in cell.magic_lines and not _must_come_first(statement)
        )
        if first := next(statements, None):
            cell, statement = first
            imports_follow = any(isinstance(it, ast.Import | ast.ImportFrom) for it in cell.tree.body)
            excuse = [_IMPORTS_FOLLOW] * (self._migration.lcel and imports_follow and not statement.col_offset)
            self.edits.insert(0, insert_before(cell, statement, [*_INSTALL, *excuse]))


def _exists_today(module: str) -> bool:
    symbols = filter(None, (paths.symbol_at(module, name) for name in paths.names_in(module)))
    return "." not in module or any(symbol.today == module for symbol in symbols)


def _must_come_first(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.ImportFrom):
        return statement.module == "__future__"
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _brings_the_real_core(usage: Usage) -> bool:
    """Every integration package depends on `langchain-core`."""
    if any(paths.package_of(imported.module) in (*PARTNER_PACKAGES, "langgraph") for imported in usage.imports):
        return True
    owned = (Kind.INTEGRATION, Kind.NOT_IMPLEMENTED)
    return any(name.kind in owned and name.location.candidates for _, name in names_used(usage))
