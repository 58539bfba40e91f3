"""Where to cut source code, coarsest place first. The order decides the chunks, so repeats and oddities stay."""

from __future__ import annotations

from enum import Enum

from langchain_compat._seam import written_before


class Language(str, Enum):
    """The languages that `RecursiveCharacterTextSplitter.from_language` knows."""

    CPP = "cpp"
    GO = "go"
    JAVA = "java"
    KOTLIN = "kotlin"
    JS = "js"
    TS = "ts"
    PHP = "php"
    PROTO = "proto"
    PYTHON = "python"
    R = "r"
    RST = "rst"
    RUBY = "ruby"
    RUST = "rust"
    SCALA = "scala"
    SWIFT = "swift"
    MARKDOWN = "markdown"
    LATEX = "latex"
    HTML = "html"
    SOL = "sol"
    CSHARP = "csharp"
    COBOL = "cobol"
    C = "c"
    LUA = "lua"
    PERL = "perl"
    HASKELL = "haskell"
    ELIXIR = "elixir"
    POWERSHELL = "powershell"
    VISUALBASIC6 = "visualbasic6"


_PROSE = ("\n\n", "\n", " ", "")


def _each(pattern: str, words: str) -> list[str]:
    """Put each word into a pattern. `_` stands for a space inside a word."""
    return [pattern % word.replace("_", " ") for word in words.split()]


def _code(keywords: str) -> list[str]:
    return [*_each("\n%s ", keywords), *_PROSE]


_C = _code("class void int float double if for while switch case")
_SEPARATORS: dict[str, list[str]] = {
    "c": _C,
    "cobol": [
        *_each("\n%s DIVISION.", "IDENTIFICATION ENVIRONMENT DATA PROCEDURE"),
        *_each("\n%s SECTION.", "WORKING-STORAGE LINKAGE FILE INPUT-OUTPUT"),
        *_each("\n%s ", "OPEN CLOSE READ WRITE IF ELSE MOVE PERFORM UNTIL VARYING ACCEPT DISPLAY"),
        *("\nSTOP RUN.", "\n", " ", ""),
    ],
    "cpp": _C,
    "csharp": _code(
        "interface enum implements delegate event class abstract public protected private static return "
        "if continue for foreach while switch break case else try throw finally catch"
    ),
    "elixir": _code("def defp defmodule defprotocol defmacro defmacrop if unless while case cond with for do"),
    "go": _code("func var const type if for switch case"),
    "haskell": [
        *_each("\n%s ", "main_:: main_= let in do where :: = data newtype type :: module import qualified"),
        *_each("\n%s ", "import_qualified class instance case | data"),
        "\n= {",
        *_code(","),
    ],
    "html": [
        *_each("<%s", "body div p br li h1 h2 h3 h4 h5 h6 span table tr td th ul ol"),
        *_each("<%s", "header footer nav head style script meta title"),
        "",
    ],
    "java": _code("class public protected private static if for while switch case"),
    "js": _code("function const let var class if for while switch case default"),
    "kotlin": _code("class public protected private internal companion fun val var if for while when case else"),
    "latex": [
        *_each("\n\\\\%s{", "chapter section subsection subsubsection"),
        *_each("\n\\\\begin{%s}", "enumerate itemize description list quote quotation verse verbatim align"),
        *("$$", "$", " ", ""),
    ],
    "lua": _code("local function if for while repeat"),
    "markdown": ["\n#{1,6} ", "```\n", "\n\\*\\*\\*+\n", "\n---+\n", "\n___+\n", *_PROSE],
    "php": _code("function class if foreach while do switch case"),
    "powershell": _code("function param if foreach for while switch class try catch finally"),
    "proto": _code("message service enum option import syntax"),
    "python": ["\nclass ", "\ndef ", "\n\tdef ", *_PROSE],
    "r": [
        "\nfunction ",
        *_each("\nset%s\\(", "Class Method Generic"),
        *_each("\n%s ", "if else for while repeat"),
        *_each("\n%s\\(", "library require"),
        *_PROSE,
    ],
    "rst": ["\n=+\n", "\n-+\n", "\n\\*+\n", "\n\n.. *\n\n", *_PROSE],
    "ruby": _code("def class if unless while for do begin rescue"),
    "rust": _code("fn const let if while for loop match const"),
    "scala": _code("class object def val var if for while match case"),
    "sol": _code(
        "pragma using contract interface library constructor type function event modifier error struct enum "
        "if for while do_while assembly"
    ),
    "swift": _code("func class struct enum if for while do switch case"),
    "ts": _code("enum interface namespace type class function const let var if for while switch case default"),
    "visualbasic6": [
        *_each(
            r"\n(?!End\s)(?:Public|Private|Friend|Global|Static)\s+?%s\s+",
            r"Sub Function Property\s+(?:Get|Let|Set) Type Enum",
        ),
        *_each(r"\n%s\s+", r"(?!End\s)If ElseIf Else Select\s+Case Case For Do While With"),
        *(r"\n\n", r"\n", " ", ""),
    ],
}


def separators_of_language(language: Language | str) -> list[str]:
    name = language.value if isinstance(language, Enum) else language
    if name == "latex" and written_before("latex_cut_at_environments"):  # A slip of escaping kept these from matching.
        return [separator for separator in _SEPARATORS[name] if "begin" not in separator]
    if name in _SEPARATORS:
        return list(_SEPARATORS[name])
    problem = "is not implemented yet" if name in list(Language) else "is not supported"
    raise ValueError(f"Language {language} {problem}! Please choose from {', '.join(_SEPARATORS)}.")
