"""What a program does with a chain besides calling it: it sets or reads an attribute, or makes a tool of it."""

from __future__ import annotations

import ast
import re
from typing import Any

from langchain_compat._commands.export.code import dict_of, flat, literal
from langchain_compat._commands.migrate.lcel.construction import Construction
from langchain_compat._commands.migrate.lcel.editing import StaysError, spellings
from langchain_compat._commands.migrate.lcel.flow import Flow
from langchain_compat._commands.migrate.lcel.plan import UNKNOWN_KEY, Plan, Shape
from langchain_compat._commands.migrate.lcel.rewrites.memory import rewrite_use
from langchain_compat._commands.migrate.usage import Function, keywords_of, last_word
from langchain_compat._seam import written_before, written_since

_READ_ONLY = ("template", "format", "format_messages", "format_prompt", "input_variables", "search_type", "vectorstore")
_INNER_CHAINS = ("combine_documents_chain", "combine_docs_chain")
# The attributes that mean the same as an argument, and that argument.
_SETTINGS = {
    "document_prompt": "document_prompt",
    "llm_chain.prompt": "prompt",
    "memory": "memory",
    "prompt": "prompt",
    "return_source_documents": "return_source_documents",
}
_LISTS_TOOLS = re.compile(r"create_(react|json_chat|xml|structured_chat)_agent|render_text_description")
_LISTS_NO_SIGNATURES = re.compile("(?i)chat|conversational|openai|structured")  # How these agent types begin.


def take_settings(made: Construction) -> list[ast.expr]:
    """Read `chain.prompt = x` right after the chain is made as an argument. Return the uses that this accounts for."""
    flow, uses = made.flow, []
    statement: Any = flow.parents[made.call]
    if not isinstance(statement, ast.Assign) or len(statement.targets) != 1:
        return []
    block = flow.block_of(statement)
    for later in block[block.index(statement) + 1 :]:
        if not isinstance(later, ast.Assign) or len(later.targets) != 1:
            break
        use: ast.expr = later.targets[0]
        words: list[str] = []
        while isinstance(use, ast.Attribute) and ast.unparse(use) != ast.unparse(statement.targets[0]):
            words.insert(0, use.attr)
            use = use.value
        is_inner = any(it in _INNER_CHAINS for it in words[:1])
        name = _SETTINGS.get(".".join(words[is_inner:]))
        if not name or ast.unparse(use) != ast.unparse(statement.targets[0]):
            break
        (made.inner_settings if is_inner else made.settings)[name] = later.value
        made.draft.remove(later)
        uses.append(use)
    return uses


def rewrite_attribute(made: Construction, plan: Plan, use: ast.expr) -> bool:
    """False if this is no read of an attribute that has a counterpart."""
    key, *others = plan.outputs
    match attribute := made.flow.parents[use]:
        case ast.Attribute(attr="memory") if made.memory:
            _reach_memory(made, attribute)
        case ast.Attribute(attr="output_key", ctx=ast.Load()) if key != UNKNOWN_KEY and not others:
            made.draft.replace(attribute, literal(key))
            made.rewriting.share(made, use)
        case _:
            return _reach_piece(made, use)
    return True


def _reach_memory(made: Construction, node: ast.Attribute) -> None:
    """`chain.memory` becomes the memory's own name where that can be seen, or else an attribute of the function."""
    assert made.memory
    name, memory = made.memory
    if not rewrite_use(made, memory, node):
        raise StaysError(node, "its memory is reached through it; keep the memory in a variable, and use that")
    if _is_in_sight(made, node.value):
        made.draft.replace(node, name)
    else:
        made.attributes["memory"] = name
        made.rewriting.share(made, node.value)


def _reach_piece(made: Construction, use: ast.expr) -> bool:
    """`chain.llm_chain.prompt.template` becomes `PROMPT.template`. Only reading is safe: a chain held a copy."""
    steps: list[Any] = [use]
    while isinstance(step := made.flow.parents[steps[-1]], ast.Attribute | ast.Subscript) and step.value is steps[-1]:
        steps.append(step)
    only_reads = last_word(steps[-1]) in _READ_ONLY and isinstance(getattr(steps[-1], "ctx", None), ast.Load)
    words = [last_word(it) for it in steps[1:]]
    for count in range(1, len(words)) if only_reads and _is_in_sight(made, use) else ():
        piece = made.pieces.get(".".join(it for it in words[:count] if it not in _INNER_CHAINS))
        if isinstance(piece, str | ast.Name):
            made.draft.replace(steps[count], piece if isinstance(piece, str) else made.keep(piece, "prompt"))
            return True
    return False


def _is_in_sight(made: Construction, use: ast.expr) -> bool:
    """Whether a use can only be this chain, and can see the names that were at hand where that was made."""
    flow, variables = made.flow, made.flow.variables(made.call)
    is_near = flow.usage(use) is flow.usage(made.call) and isinstance(use, ast.Name)
    return is_near and variables.scope(use) is variables.scope(made.call) and flow.origins(use) == [made.call]


def tool_function(flow: Flow, use: ast.expr) -> ast.expr | None:
    """`chain`, `chain.run` or the like, if that is the function of a `Tool`."""
    parent = flow.parents[use]
    function = parent if isinstance(parent, ast.Attribute) and parent.attr in ("run", "arun", "invoke") else use
    call = flow.enclosing(function, ast.Call)
    tool = next((it for it in flow.usage(use).names(call.func) if it.name == "Tool"), None) if call else None
    if not call or not tool or "args_schema" in (keywords := keywords_of(call)):
        return None
    keyword = keywords.get("coroutine" if last_word(function) == "arun" else "func")
    by_place = call.args[:1] if tool.rest else call.args[1:2]
    return function if function in (keyword and keyword.value, *by_place) else None


def rewrite_tool_function(made: Construction, shape: Shape, use: ast.expr, function: ast.expr) -> None:
    plan, method = shape.plan, "invoke" if function is use else last_word(function)
    if shape.takes_more:
        raise StaysError(use, "the variables of its prompt cannot be seen")
    is_bare_pipe = shape.parameters is None and plan.takes_bare
    if not isinstance(shape.returns, str) or not (len(plan.inputs) == 1 or (is_bare_pipe and method != "invoke")):
        raise StaysError(use, "it is a tool's function, which must take one text and give one")
    if shape.is_async or (method == "invoke" and plan.remembered):
        raise StaysError(use, "it is a tool's function in a form that is not rewritten; give the tool `chain.run`")
    if not written_before("signature_in_tool_listing") and (agent := _listing_of_tools(made)):
        raise StaysError(agent, "it is a tool's function, whose signature the model is shown; wrap it in a lambda")
    callee = made.quote(use, operand=True)
    if shape.parameters is None:
        callee += ".ainvoke" if method == "arun" else ".invoke"
    elif method == "arun":
        callee += ".aio"
    if method != "invoke" and (shape.parameters or is_bare_pipe):
        return made.draft.replace(function, callee)
    # A lambda looks its names up when it is called.
    if not isinstance(use, ast.Name) or made.flow.variables(use).may_change(use) or method == "arun":
        raise StaysError(use, "it is a tool's function in a form that is not rewritten; give the tool `chain.run`")
    text = next(it for it in spellings(plan.inputs[0]) if it != use.id)
    given = dict_of({plan.inputs[0]: text})
    answer = f"{callee}({text if shape.parameters else flat(given)})"
    result = flat(dict_of({plan.inputs[0]: text, shape.returns: answer})) if method == "invoke" else answer
    return made.draft.replace(function, f"lambda {text}: {result}")


def _listing_of_tools(made: Construction) -> ast.AST | None:
    """A place in the program that may write the signatures of tools into a prompt."""
    flow = made.flow
    for usage in sorted(flow.programs_with(flow.usage(made.call)), key=lambda it: it.source.path):
        for call in usage.all(ast.Call):
            words = " ".join(usage.dotted(call.func))
            if _LISTS_TOOLS.search(words):
                return call
            if not written_since("signature_in_tool_listing"):  # With no release known, the older agents list none.
                continue
            if "ZeroShotAgent" in words:
                return call
            if words.endswith(".initialize_agent"):
                kinds = [*call.args[2:3], *(it.value for it in call.keywords if it.arg == "agent")]
                names = [last_word(it) or str(flow.constant(it)) for kind in kinds for it in flow.origins(kind)]
                if not names or not all(map(_LISTS_NO_SIGNATURES.match, names)):
                    return call
    return None


def is_harmless(flow: Flow, end: ast.expr, *, tests_truth: bool) -> bool:
    """Whether a use only asks if there is a value at all."""
    match flow.parents[end]:
        case ast.Compare(ops=[ast.Is() | ast.IsNot() | ast.Eq() | ast.NotEq()], comparators=[ast.Constant(value=None)]):
            return True
        case ast.If() | ast.While() | ast.IfExp() | ast.Assert() | ast.UnaryOp(op=ast.Not()):
            return tests_truth
        case ast.Call(func=ast.Name(id="bool")):
            return tests_truth
        case ast.Expr():
            return not flow.usage(end).source.is_notebook
    return False


def is_out_of_reach(made: Construction) -> bool:
    """Whether code outside the project cannot be what uses it: it is in a notebook, a script or a local variable."""
    flow, usage = made.flow, made.flow.usage(made.call)
    if usage.source.is_notebook or made.variable is None:
        return usage.source.is_notebook
    if isinstance(flow.variables(made.call).scope(made.call), Function):
        return made.call not in usage.globals_named(made.variable)
    starts = (ast.unparse(getattr(it, "test", it)) for cell in usage.source.cells for it in cell.tree.body)
    is_script = any(it.startswith(("print(", "st.", "__name__ ==")) for it in starts)
    texts = (it.value for it in flow.all(ast.Constant) if isinstance(it.value, str))
    return is_script and not flow.is_imported(usage) and not any(it.endswith(f":{made.variable}") for it in texts)
