"""Splitters that have a language toolkit find the sentences, and pack those."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

from langchain_compat._seam import require
from langchain_compat.text_splitter.base import TextSplitter


class NLTKTextSplitter(TextSplitter):
    """Finds sentences with NLTK. With `use_span_tokenize`, the white space between them is kept."""

    def __init__(
        self, separator: str = "\n\n", language: str = "english", *, use_span_tokenize: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        if use_span_tokenize and separator:
            raise ValueError("When use_span_tokenize is True, separator should be ''")
        tokenize = require("nltk.tokenize", type(self).__name__)
        self._tokenizer = tokenize._get_punkt_tokenizer(language) if use_span_tokenize else tokenize.sent_tokenize
        self._separator, self._language, self._use_span_tokenize = separator, language, use_span_tokenize

    def split_text(self, text: str) -> list[str]:
        if not self._use_span_tokenize:
            return self._merge_splits(self._tokenizer(text, language=self._language), self._separator)
        spans = list(self._tokenizer.span_tokenize(text))
        cuts = [start for start, _ in spans[:1]] + [end for _, end in spans]
        return self._merge_splits([text[start:end] for start, end in pairwise(cuts)], self._separator)


class SpacyTextSplitter(TextSplitter):
    """Finds sentences with a spaCy pipeline. `sentencizer` is a quick one that needs no model."""

    def __init__(
        self, separator: str = "\n\n", pipeline: str = "en_core_web_sm", max_length: int = 1_000_000, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        spacy = require("spacy", type(self).__name__)
        if pipeline == "sentencizer":
            self._tokenizer = spacy.blank("en")
            self._tokenizer.add_pipe(pipeline)
        else:
            self._tokenizer = spacy.load(pipeline, exclude=["ner", "tagger"])
        self._tokenizer.max_length = max_length
        self._separator = separator

    def split_text(self, text: str) -> list[str]:
        sentences = self._tokenizer(text).sents
        pieces = [sentence.text if self._strip_whitespace else sentence.text_with_ws for sentence in sentences]
        return self._merge_splits(pieces, self._separator)


class KonlpyTextSplitter(TextSplitter):
    """Finds Korean sentences with KoNLPy."""

    def __init__(self, separator: str = "\n\n", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.kkma = require("konlpy.tag", type(self).__name__).Kkma()
        self._separator = separator

    def split_text(self, text: str) -> list[str]:
        return self._merge_splits(self.kkma.sentences(text), self._separator)
