from typing import Optional
from unittest import mock

import pydantic
import pytest
from pydantic import v1

from langchain_compat.hook.placeholders import placeholder

REASON = "Shelf needs shelves; run: pip install shelves"


@pytest.fixture
def Shelf():
    return placeholder("langchain.shelves", "Shelf", "shelves", REASON)


def test_what_old_programs_do_at_import_time_works(Shelf):
    class Mine(Shelf[int]):
        def find(self, strategy=Shelf.COSINE): ...

    for base in (pydantic.BaseModel, v1.BaseModel):
        holder = type(base)("Holder", (base,), {"__annotations__": {"shelf": Optional[Shelf]}, "shelf": None})
        assert holder().shelf is None
    assert not isinstance("text", Shelf | None)
    assert Mine.__missing_package__ == "shelves"


@pytest.mark.parametrize("use", [lambda s: s(), lambda s: s.from_texts(["a"]), lambda s: type(s)("Mine", (s,), {})()])
def test_first_use_says_what_to_install(Shelf, use):
    with pytest.raises(ImportError, match=REASON):
        use(Shelf)


def test_a_method_can_be_patched(Shelf):
    with mock.patch.object(Shelf, "from_texts", return_value="store"):
        assert Shelf.from_texts([]) == "store"


def test_a_missing_error_can_be_named_in_except():
    with pytest.raises(KeyError):
        try:
            raise KeyError
        except placeholder("langchain.shelves", "ShelfError", "shelves", REASON):
            pytest.fail("caught")


@pytest.mark.parametrize("use", [str, "{}".format, lambda text: "Say: " + text])
def test_a_missing_constant_never_passes_for_text(use):
    with pytest.raises(ImportError, match=REASON):
        use(placeholder("langchain.shelves", "PREFIX", "shelves", REASON, is_value=True))
