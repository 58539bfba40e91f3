import json
import sys
from types import SimpleNamespace

import pytest

from langchain_compat.text_splitter.character import CharacterTextSplitter, RecursiveCharacterTextSplitter
from langchain_compat.text_splitter.html_headers import HTMLHeaderTextSplitter
from langchain_compat.text_splitter.json_data import RecursiveJsonSplitter
from langchain_compat.text_splitter.markdown import ExperimentalMarkdownSyntaxTextSplitter
from langchain_compat.text_splitter.sentences import NLTKTextSplitter, SpacyTextSplitter
from langchain_compat.text_splitter.tokens import Tokenizer, split_text_on_tokens


@pytest.mark.parametrize("size", [10, 1000, 20_000])
def test_the_work_of_measuring_does_not_grow_with_the_chunk_size(size):
    measured = []
    text = "猫头鹰" * 10_000
    RecursiveCharacterTextSplitter(
        chunk_size=size,
        chunk_overlap=size // 2,
        length_function=lambda piece: measured.append(len(piece)) or len(piece),
    ).split_text(text)
    assert sum(measured) == 2 * len(text)


def test_a_json_chunk_is_not_written_out_again_for_each_value(monkeypatch):
    data, dumps, written = {f"key{n}": n for n in range(2000)}, json.dumps, []
    monkeypatch.setattr(json, "dumps", lambda value: written.append(dumps(value)) or written[-1])
    assert len(RecursiveJsonSplitter(10_000).split_json(data)) == 4
    assert sum(map(len, written)) == len(dumps(data))


def test_an_empty_object_at_the_edge_of_a_chunk_is_kept():
    assert RecursiveJsonSplitter(20, 5).split_json({"a": "x" * 9, "b": {}}) == [{"a": "x" * 9}, {"b": {}}]


def test_a_code_block_that_is_never_closed_is_kept():
    [_, block] = ExperimentalMarkdownSyntaxTextSplitter().split_text("# A\ntext\n```py\nx = 1\n")
    assert (block.page_content, block.metadata) == ("```py\nx = 1\n", {"Code": "py", "Header 1": "A"})


def test_start_indexes_are_right_when_the_overlap_is_in_words():
    splitter = CharacterTextSplitter(
        " ", chunk_size=3, chunk_overlap=1, length_function=lambda text: len(text.split()), add_start_index=True
    )
    chunks = splitter.create_documents(["alpha beta gamma delta epsilon zeta"])
    assert [chunk.metadata["start_index"] for chunk in chunks] == [0, 11, 23]


def test_a_token_window_that_cannot_advance_is_refused():
    with pytest.raises(ValueError, match="greater than chunk_overlap"):
        split_text_on_tokens(text="abcdef", tokenizer=Tokenizer(2, 2, "".join, list))


def test_deeply_nested_html_needs_no_recursion():
    [document] = HTMLHeaderTextSplitter([("h1", "title")]).split_text("<div>" * 5000 + "deep")
    assert document.page_content == "deep"


def test_sentences_come_from_the_toolkit(monkeypatch):
    toolkit = SimpleNamespace(sent_tokenize=lambda text, language: text.split("|"))
    monkeypatch.setitem(sys.modules, "nltk.tokenize", toolkit)
    assert NLTKTextSplitter(" ", chunk_size=7, chunk_overlap=0).split_text("Hi.|Ho.|Hum.") == ["Hi. Ho.", "Hum."]


def test_a_missing_toolkit_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(ImportError, match="pip install spacy"):
        SpacyTextSplitter()


def test_chunks_with_merged_separators_do_not_each_search_the_whole_text():
    class Watched(str):
        searched = 0

        def find(self, wanted, start, end=None):
            Watched.searched += len(self[start:end])
            return super().find(wanted, start, end)

    text = Watched("".join(f"paragraph {n}\n\n\n\n" for n in range(3000)) + "last " * 30)
    chunks = CharacterTextSplitter(chunk_size=100, chunk_overlap=0, add_start_index=True).create_documents([text])
    assert [chunk.metadata["start_index"] for chunk in chunks[-2:]] == [-1, text.index("last")]
    assert Watched.searched < 5 * len(text)
