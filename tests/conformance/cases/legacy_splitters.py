"""Splitters cut where the real releases cut, on thousands of seeded texts. A result is a digest of the chunks."""

import json
import random
from unittest import mock

from kit import digest, pinned, raises

WORDS = [
    *"the owl hunts by night while a fox digs under ".split(),
    *"Unpronounceablebeastliness naïve café 🦉 1.5 a|b (x) $$ $ * #".split(),
]
HANZI = "猫头鹰在夜里捕食狐狸住在山上的洞中我们看见了很多动物"
GAPS = [" "] * 12 + ["\n", "\n", "\n\n", "\n\n\n", ". ", ", ", "  ", "\t", "\r\n", " \n ", "\u00a0"]
STARTS = (
    "class def defp defmodule func fn fun function var let const val type enum struct interface namespace if else for "
    "foreach while do switch case when match loop default public private protected static internal void int float "
    "double try catch finally return import module message service option pragma contract event local repeat object "
    "begin rescue unless data where in param IF MOVE PERFORM Sub Function If Case With ## # ### | , = :: main"
).split() + [
    *("\tdef", "do while", "Public Sub", "End Sub", "Private Function", "DATA DIVISION.", "FILE SECTION.", "STOP RUN."),
    *("\\section{A}", "\\subsection{B}", "\\begin{itemize}", "\\begin{align}", "<div>", "<p>", "<li>", "<h2>", "<td>"),
    *("```\n", "***\n", "---\n", "___\n", "====\n", "\n..\n\n", "    ", "", "", ""),
]
OLD_LANGUAGES = "cpp go java js php proto python rst ruby rust scala swift markdown html sol".split()
NEW_LANGUAGES = "latex kotlin ts csharp cobol c lua haskell elixir powershell visualbasic6".split()


def prose(rng):
    return "".join(rng.choice(WORDS) + rng.choice(GAPS) for _ in range(rng.randrange(120)))


def chinese(rng):
    ends = ["。", "。", "，", "，", "！", "？\n", "。\n\n", "\u3000", " GPT "]
    return "".join(
        "".join(rng.choices(HANZI, k=rng.randrange(1, 40))) + rng.choice(ends) for _ in range(rng.randrange(20))
    )


def code(rng):
    lines = (
        f"{rng.choice(STARTS)} {' '.join(rng.choices(WORDS, k=rng.randrange(6)))}" for _ in range(rng.randrange(40))
    )
    return "\n".join(lines)


def markdown(rng):
    marks = ["# ", "## ", "## ", "### ", "#### ", "#", "", "", "", "", "  ", "- ", "**", "\t"]
    whole = [
        "",
        "",
        "---",
        "#",
        "**Bold**",
        "***Bolder***",
        "猫头鹰\u3000在夜里",
        "```py\n# note\n\n  x = 1\n```",
        "~~~\n## y\n~~~",
    ]
    return "\n".join(
        rng.choice(whole) if rng.random() < 0.35 else rng.choice(marks) + " ".join(rng.choices(WORDS[:8], k=2))
        for _ in range(rng.randrange(40))
    )


def html(rng, depth=0):
    parts = []
    for _ in range(rng.randrange(1, 6)):
        tag = rng.choice(["h1", "h2", "h2", "h3", "p", "p", "div", "b", "li"])
        inner = html(rng, depth + 1) if depth < 3 and rng.random() < 0.4 else rng.choice([*WORDS[:8], HANZI[:3], " "])
        stray = rng.choice(
            ["", "", "", " owl ", "<br>", "<hr/>", "<!-- aside -->", "&amp; &#233;", "</i>", "<span>", "1 < 2"]
        )
        parts.append(f"<{tag}>{inner}</{tag}>{stray}")
    page = "".join(parts)
    return page if depth or rng.random() < 0.3 else f"<!DOCTYPE html><html><title>T</title><body>{page}</body>z</html>"


def nested(rng, depth=0):
    def value():
        if depth < 4 and rng.random() < 0.3:
            return nested(rng, depth + 1)
        return rng.choice([rng.random(), None, True, HANZI[:5], "x" * rng.randrange(90), [1, {"a": "b" * 30}, [2]]])

    return {f"{rng.choice(WORDS)}{n}": value() for n in range(rng.randrange(1, 7))}


def sizes(rng):
    size = rng.choice([1, 5, 12, 30, 60, 100, 250])
    return {"chunk_size": size, "chunk_overlap": rng.choice([0, 0, 1, size // 5, size // 2, min(size, 30)])}


def over_many(split, makers=(prose, chinese, code), count=150):
    """Call `split(rng, text)` on `count` texts of each kind."""
    results = {}
    for make in makers:
        rng = random.Random(make.__name__)
        results[make.__name__] = digest(json.dumps([split(rng, make(rng)) for _ in range(count)], default=plain))
    return results


def plain(document):
    return [document.page_content, list(document.metadata.items())]


class Pairs:
    """Stands in for a tiktoken encoding: a token is two characters."""

    def encode(self, text, **_):
        return [text[start : start + 2] for start in range(0, len(text), 2)]

    def decode(self, tokens):
        return "".join(tokens)


def case_character_splitter():
    from langchain.text_splitter import CharacterTextSplitter

    def split(rng, text):
        separator = rng.choice(["\n\n", "\n", " ", "", "。", ", "])
        return CharacterTextSplitter(separator=separator, keep_separator=rng.random() < 0.3, **sizes(rng)).split_text(
            text
        )

    return over_many(split)


def case_recursive_splitter():
    from langchain.text_splitter import RecursiveCharacterTextSplitter

    def split(rng, text):
        separators = rng.choice([None, None, ["\n\n", "。", "，", ""], ["\n", " "], [";"]])
        return RecursiveCharacterTextSplitter(separators, rng.random() < 0.6, **sizes(rng)).split_text(text)

    return over_many(split)


def case_other_measures_of_length():
    from langchain.text_splitter import CharacterTextSplitter, RecursiveCharacterTextSplitter

    def split(rng, text):
        measure = rng.choice([lambda t: len(t.split()), lambda t: len(t.encode()), lambda t: len(t) // 4 + 2])
        kind = rng.choice([CharacterTextSplitter, RecursiveCharacterTextSplitter])
        return kind(length_function=measure, keep_separator=rng.random() < 0.5, **sizes(rng)).split_text(text)

    return over_many(split, count=80)


@pinned("0.3.30")
def case_literal_and_regex_separators_kept_at_either_end():
    from langchain.text_splitter import CharacterTextSplitter, RecursiveCharacterTextSplitter

    def split(rng, text):
        separators = rng.sample([".", "|", r"\s+", r"(?<=\. )", "(?=the)", "[。！？]", "$", "\n"], 3)
        options = {
            "is_separator_regex": rng.random() < 0.6,
            "keep_separator": rng.choice([True, False, "start", "end"]),
            "strip_whitespace": rng.random() < 0.7,
            **sizes(rng),
        }
        kinds = [CharacterTextSplitter(separators[0], **options), RecursiveCharacterTextSplitter(separators, **options)]
        return [splitter.split_text(text) for splitter in kinds]

    return over_many(split, count=100)


@pinned("0.3.30")
def case_start_indexes():
    from langchain.text_splitter import RecursiveCharacterTextSplitter

    def split(rng, text):
        return RecursiveCharacterTextSplitter(add_start_index=True, **sizes(rng)).create_documents([text], [{"n": 1}])

    return over_many(split, count=40)


def by_language(names):
    from langchain.text_splitter import Language, RecursiveCharacterTextSplitter

    def digests(language):
        def split(rng, text):
            return RecursiveCharacterTextSplitter.from_language(language, **sizes(rng)).split_text(text)

        separators = RecursiveCharacterTextSplitter.get_separators_for_language(language)
        return digest(json.dumps(separators)), over_many(split, [code], 25)["code"]

    return {name: digests(Language(name)) for name in names}


@pinned("0.3.30")
def case_first_languages():
    return by_language(OLD_LANGUAGES)


@pinned("0.3.30")
def case_later_languages():
    return by_language(NEW_LANGUAGES)


def case_r_language():
    from langchain_text_splitters import Language, RecursiveCharacterTextSplitter

    return digest(json.dumps(RecursiveCharacterTextSplitter.get_separators_for_language(Language.R)))


@pinned("0.3.30")
def case_named_splitters():
    from langchain_text_splitters import (
        JSFrameworkTextSplitter,
        LatexTextSplitter,
        MarkdownTextSplitter,
        PythonCodeTextSplitter,
    )

    def split(rng, text):
        kinds = (JSFrameworkTextSplitter, LatexTextSplitter, MarkdownTextSplitter, PythonCodeTextSplitter)
        return [kind(**sizes(rng)).split_text(text) for kind in kinds]

    return over_many(split, [code, markdown, html], 30)


@pinned("0.3.30")
def case_token_splitters():
    from langchain.text_splitter import RecursiveCharacterTextSplitter, TokenTextSplitter

    def split(rng, text):
        options = {"chunk_size": rng.randrange(8, 60), "chunk_overlap": rng.randrange(8)}
        makers = (
            TokenTextSplitter,
            TokenTextSplitter.from_tiktoken_encoder,
            RecursiveCharacterTextSplitter.from_tiktoken_encoder,
        )
        return [make(**options).split_text(text) for make in makers]

    with mock.patch("tiktoken.get_encoding", return_value=Pairs()):
        return over_many(split, count=40)


@pinned("0.3.30")
def case_markdown_headers():
    from langchain.text_splitter import MarkdownHeaderTextSplitter

    def split(rng, text):
        headers = rng.sample([("#", "one"), ("##", "two"), ("###", "three"), ("####", None), ("**", "bold")], 3)
        custom = rng.choice([None, {"**": 2}])
        return MarkdownHeaderTextSplitter(headers, rng.random() < 0.3, rng.random() < 0.5, custom).split_text(text)

    return over_many(split, [markdown], 300)


@pinned("0.3.30")
def case_markdown_syntax():
    from langchain_text_splitters import ExperimentalMarkdownSyntaxTextSplitter

    def split(rng, text):
        headers = rng.choice([None, [("#", "one"), ("###", "three")]])
        return ExperimentalMarkdownSyntaxTextSplitter(headers, rng.random() < 0.3, rng.random() < 0.5).split_text(text)

    return over_many(split, [markdown])


@pinned("0.3.30")
def case_html_headers():
    from langchain.text_splitter import HTMLHeaderTextSplitter

    def split(rng, text):
        headers = rng.sample([("h1", "one"), ("h2", "two"), ("h3", "three")], rng.randrange(1, 4))
        return HTMLHeaderTextSplitter(headers, rng.random() < 0.3).split_text(text)

    return over_many(split, [html], 200)


def case_json_data():
    from langchain.text_splitter import RecursiveJsonSplitter

    def split(rng, data):
        splitter = RecursiveJsonSplitter(rng.choice([60, 150, 400]), rng.choice([None, 20, 100]))
        return splitter.split_text(data, convert_lists=rng.random() < 0.5)

    return over_many(split, [nested], 200)


def case_subclass_that_uses_the_private_helpers():
    from langchain.text_splitter import TextSplitter, _split_text_with_regex

    class Sentences(TextSplitter):
        def split_text(self, text):
            return self._merge_splits(_split_text_with_regex(text, "[。！？]", self._keep_separator), "/")

    return Sentences(chunk_size=9, chunk_overlap=3).split_text("猫头鹰。在夜里！捕食？狐狸住在山上。洞"), raises(
        TextSplitter, "abstract"
    )
