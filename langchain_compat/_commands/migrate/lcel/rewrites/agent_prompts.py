"""The prompts that text agents put together from a prefix, their tools, instructions and a suffix."""

from __future__ import annotations

import ast
from itertools import groupby
from typing import NamedTuple

from langchain_compat._commands.export.code import Code, Quoted, call_of, list_of, literal
from langchain_compat._commands.migrate.lcel.construction import Construction, Options
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.plan import Body
from langchain_compat._commands.migrate.lcel.prompts import Prompt, fields_of, users_prompt
from langchain_compat._commands.migrate.lcel.rewrites.loops import SCRATCHPAD
from langchain_compat._commands.migrate.lcel.templates import Templates
from langchain_compat._commands.migrate.lcel.tools import check_tools
from langchain_compat._seam import default_data, default_text, escape_braces, written_before, written_since

_DESCRIBE = r"""
    def describe(tools):
        lines = [$line for it in tools]  # if line
        return {"tools": $listing, "tool_names": ", ".join(it.name for it in tools)}
"""
_CALL_FORM = """
    def call_form(tool):
        if not isinstance(tool, StructuredTool):
            return ""
        form = f"{tool.name}{signature(tool.func or tool.coroutine)} - "
        return form.replace("{", "{{").replace("}", "}}")
"""
_ARGUMENTS = '''
    def arguments_of(tool):
        """Keep the order in which the model has always seen each argument's details."""  # if ordered
        order = "title", "description", "default", "type", "items"  # if ordered
        shown = {name: {key: it[key] for key in order if key in it} for name, it in tool.args.items()}  # if ordered
        shown = tool.args  # if not ordered
        return str(shown).replace("{", $left).replace("}", $right)  # if escaped
        return shown  # if not escaped
'''


class Toolbox(NamedTuple):
    node: ast.expr
    code: str


class _Piece(NamedTuple):
    text: str | ast.expr
    names_tools: bool = False
    """Whether the tools are filled into it, before it is used as a template."""


def describing(made: Construction, tools: Toolbox, form: str, *, in_template: bool = True) -> str:
    """Code for the `tools` and `tool_names` of a prompt. `form` is `plain`, `bullets`, `rendered` or `arguments`."""
    templates, is_rendered = Templates(Body(made), line=True), not written_before("signature_in_tool_listing")
    line = "> " * (form == "bullets") + "{it.name}: {it.description}"
    if form == "arguments":
        braces = 4 if written_before("single_braces_in_tool_arguments") else 2
        ordered = check_tools(made.flow, tools.node) and written_before("pydantic_2_schemas")
        templates.holds |= {"ordered": ordered, "escaped": in_template}
        templates.parts |= {"left": literal("{" * braces), "right": literal("}" * braces)}
        arguments = f"{templates.define(_ARGUMENTS)}(it)" if ordered or in_template else "it.args"
        line = "{render_text_description([it])}" if is_rendered and not in_template else line
        line += f", args: {{{arguments}}}"
    elif form == "rendered" and in_template and is_rendered and not written_since("signature_in_tool_listing"):
        if made.rewriting.hazards.mentions(made.call, "tool", "StructuredTool"):  # See `agents.mrkl`.
            line = f"{{it.name}}: {{{templates.define(_CALL_FORM)}(it)}}{{it.description}}"
    elif form == "rendered" and is_rendered:
        templates.holds["line"] = False
    listing = r'"\n".join(lines)' if templates.holds["line"] else "render_text_description(tools)"
    templates.parts |= {"line": f'f"{line}"', "listing": listing}
    return f"**{templates.define(_DESCRIBE)}({tools.code})"


def zero_shot(made: Construction, options: Options, tools: Toolbox) -> tuple[Code, Prompt]:
    pieces = _pieces(options, "mrkl", "prefix", "suffix")
    template = _joined(made, "REACT_TEMPLATE", pieces, describing(made, tools, "rendered"))
    return call_of(f"{made.imported('PromptTemplate')}.from_template", template), _variables(made, options, pieces)


def conversational(made: Construction, options: Options, tools: Toolbox) -> tuple[Code, Prompt]:
    speaker = options.fixed("ai_prefix", "AI")
    speakers = {"ai_prefix": speaker, "human_prefix": options.fixed("human_prefix", "Human")}
    pieces, filling = _pieces(options, "conversational", "prefix", "suffix"), [describing(made, tools, "bullets")]
    if isinstance(instructions := pieces[2].text, str):
        pieces[2] = _Piece(instructions.replace("{ai_prefix}", escape_braces(speaker)), names_tools=True)
    else:
        filling += [f"{name}={literal(text)}" for name, text in speakers.items()]
    template = _joined(made, "REACT_TEMPLATE", pieces, *filling)
    prompt = _variables(made, options, pieces, "input", "chat_history")
    return call_of(f"{made.imported('PromptTemplate')}.from_template", template), prompt


def chat(made: Construction, options: Options, tools: Toolbox) -> tuple[Code, Prompt]:
    pieces = _pieces(options, "chat", "system_message_prefix", "system_message_suffix")
    human = _Piece(_text(options, "chat", "human_message"))
    system = _joined(made, "AGENT_SYSTEM_TEMPLATE", pieces, describing(made, tools, "plain"))
    messages = [_message("system", system), _message("human", _code(made, human.text))]
    return _chat_prompt(made, messages), _variables(made, options, [*pieces, human], "input")


def structured_chat(made: Construction, options: Options, tools: Toolbox) -> tuple[Code, Prompt]:
    pieces = _pieces(options, "structured_chat", "prefix", "suffix")
    human = _Piece(options.get("human_message_template") or f"{{input}}\n\n{{{SCRATCHPAD}}}")
    between = options.items("memory_prompts") if "memory_prompts" in options.left else []
    system = _joined(made, "AGENT_SYSTEM_TEMPLATE", pieces, describing(made, tools, "arguments"))
    messages = [_message("system", system), *map(made.quote, between), _message("human", _code(made, human.text))]
    return _chat_prompt(made, messages), _variables(made, options, [*pieces, *map(_Piece, between), human], "input")


def conversational_chat(made: Construction, options: Options, tools: Toolbox) -> tuple[Code, Prompt]:
    system = _Piece(options.get("system_message") or _default("conversational_chat", "prefix"))
    instructions = _default("conversational_chat", "format_instructions")
    if options.left.get("output_parser"):
        raise StaysError(options.left["output_parser"], "its prompt holds the instructions of the program's own parser")
    if given := options.get("human_message"):
        name = made.draft.constant(made.call, "AGENT_INSTRUCTIONS", Quoted(instructions))
        human = f"{made.quote(given, operand=True)}.format(format_instructions={name})"
    else:
        text = _default("conversational_chat", "suffix").format(format_instructions=instructions)
        human = made.draft.constant(made.call, "AGENT_QUESTION_TEMPLATE", Quoted(text))
    messages = [
        _message("system", _joined(made, "AGENT_SYSTEM_TEMPLATE", [system])),
        call_of(made.imported("MessagesPlaceholder"), '"chat_history"'),
        _message("human", call_of(f"{human}.format", describing(made, tools, "bullets"))),
        call_of(made.imported("MessagesPlaceholder"), literal(SCRATCHPAD)),
    ]
    own = users_prompt(made, system.text).variables if isinstance(system.text, ast.expr) else ()
    declared = options.words("input_variables") if "input_variables" in options.left else ()
    variables = [*(declared if own is None else own), "input", "chat_history", SCRATCHPAD]
    return _chat_prompt(made, messages), Prompt("", tuple(dict.fromkeys(variables)))


def self_ask(made: Construction, options: Options, tools: Toolbox) -> tuple[Code, Prompt]:
    data = default_data("langchain.agents.self_ask_with_search.prompt:PROMPT")
    text = (data["args"] or [data["kwargs"]["dict"]["template"]])[0]
    name = made.draft.constant(made.call, "SELF_ASK_TEMPLATE", Quoted(text))
    return call_of(f"{made.imported('PromptTemplate')}.from_template", name), Prompt("", ("input",))


def docstore(made: Construction, options: Options, tools: Toolbox) -> tuple[Code, Prompt]:
    examples, suffix, _ = default_data("langchain.agents.react.wiki_prompt:WIKI_PROMPT")["args"]
    name = made.draft.constant(made.call, "DOCSTORE_TEMPLATE", Quoted("\n\n".join(["", *examples, suffix])))
    return call_of(f"{made.imported('PromptTemplate')}.from_template", name), Prompt("", ("input",))


def _default(agent: str, name: str) -> str:
    return default_text(f"langchain.agents.{agent}.prompt:{name.upper()}")


def _text(options: Options, agent: str, name: str) -> str | ast.expr:
    return options.get(name) or _default(agent, name)


def _pieces(options: Options, agent: str, first: str, last: str) -> list[_Piece]:
    instructions = _Piece(_text(options, agent, "format_instructions"), names_tools=True)
    tools = _Piece("{tools}", names_tools=True)
    return [_Piece(_text(options, agent, first)), tools, instructions, _Piece(_text(options, agent, last))]


def _joined(made: Construction, wish: str, pieces: list[_Piece], *filling: str) -> Code:
    """The pieces as paragraphs. Default ones that follow each other become one constant."""
    codes: list[Code] = []
    for is_default, group in groupby(pieces, lambda piece: isinstance(piece.text, str)):
        run = list(group)
        if is_default:
            fills = any(piece.names_tools for piece in run)
            texts = (str(it.text) if it.names_tools or not fills else escape_braces(str(it.text)) for it in run)
            name = made.draft.constant(made.call, wish, Quoted("\n\n".join(texts)))
            codes.append(call_of(f"{name}.format", *filling) if fills else name)
        else:
            for text, fills in run:
                assert isinstance(text, ast.expr)
                codes.append(
                    call_of(f"{made.quote(text, operand=True)}.format", *filling) if fills else made.quote(text)
                )
    return codes[0] if len(codes) == 1 else call_of(r'"\n\n".join', list_of(codes))


def _variables(made: Construction, options: Options, pieces: list[_Piece], *usual: str) -> Prompt:
    """Those of the pieces. If any cannot be seen, those that the program declares, or else the `usual` ones."""
    declared = options.words("input_variables") if "input_variables" in options.left else [*usual] or None
    found = [
        fields_of(text) if isinstance(text, str) else users_prompt(made, text).variables
        for text, names_tools in pieces
        if not names_tools
    ]
    names = declared if None in found else [name for names in found for name in names or ()]
    if None not in found and SCRATCHPAD not in (names or ()):
        raise StaysError(made.call, f"its prompt has no {{{SCRATCHPAD}}}, which the agent added; write it at the end")
    return Prompt("", None if names is None else tuple(dict.fromkeys(names)))


def _code(made: Construction, text: str | ast.expr) -> str:
    return literal(text) if isinstance(text, str) else made.quote(text)


def _message(role: str, template: Code) -> Code:
    return list_of([literal(role), template], "()")


def _chat_prompt(made: Construction, messages: list[Code]) -> Code:
    return call_of(f"{made.imported('ChatPromptTemplate')}.from_messages", list_of(messages))
