"""`load_chain` of a fixed file becomes a function that builds the pipe, as `export` writes it."""

from __future__ import annotations

import ast
import re
from pathlib import Path

from langchain_compat._commands.export.code import call_of
from langchain_compat._commands.migrate.lcel.construction import Construction
from langchain_compat._commands.migrate.lcel.editing import StaysError, spellings
from langchain_compat._commands.migrate.lcel.plan import Plan
from langchain_compat._commands.migrate.usage import last_word
from langchain_compat._project.current import current_project
from langchain_compat._seam import setting

_VERBOSE = re.compile(rb'verbose"?: *true', re.IGNORECASE)


def load_chain(made: Construction) -> Plan:
    from langchain_compat._commands.export.export import exported

    options = made.arguments("path")
    path = _fixed_file(made, options.fixed("path"))
    if setting("models"):
        raise StaysError(made.call, "the `models` setting may replace its model; run export, and name the model")
    try:
        writer, chain, result = exported(path)
    except Exception as error:  # Whatever is wrong with the file, the program meets it as it did before.
        raise StaysError(made.call, f"{path.name}: {error}") from None
    if len(chain.output_keys) != 1 or _VERBOSE.search(path.read_bytes()) or any("<key>" in it for it in writer.remarks):
        raise StaysError(made.call, f"{path.name} has several outputs, is verbose or holds a key; see what export says")
    if type(chain).__name__ != "LLMChain" and any(it.style == "apply" for it in made.callers):
        raise StaysError(made.call, "`apply` is not rewritten for this chain; call it in a loop")
    for module, name in writer.imports:
        made.draft.imported(made.call, module, name)
    for remark in writer.remarks:
        made.draft.note(made.call, remark)
    function = made.helper(writer.as_function(next(spellings(f"build_{path.stem}")), result))
    pipe = call_of(function, *(made.quote(options.need(name)) for name in writer.parameters.values()))
    return Plan(tuple(chain.input_keys), tuple(chain.output_keys), pipe, reserved=("stop",))


def _fixed_file(made: Construction, name: object) -> Path:
    folders = made.flow.usage(made.call).source.path.parent, Path(current_project().root or ".")
    found = {path.resolve() for folder in folders if isinstance(name, str) and (path := folder / name).is_file()}
    if len(found) != 1:
        raise StaysError(made.call, f"{name} is not one file that is in the project")
    for call in made.flow.all(ast.Call):
        if last_word(call.func) in ("save", "open", "Path") and any(made.flow.constant(it) == name for it in call.args):
            raise StaysError(call, f"the program may write {name} itself")
    return found.pop()
