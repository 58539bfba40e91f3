import pytest

from langchain_compat_core.documents.base import Document
from langchain_compat_core.indexing.api import IndexingException, index
from langchain_compat_core.indexing.base import InMemoryRecordManager
from langchain_compat_core.indexing.in_memory import InMemoryDocumentIndex


def test_a_document_that_was_not_written_is_not_recorded():
    class Full(InMemoryDocumentIndex):
        def upsert(self, items, /, **kwargs):
            return {"succeeded": [], "failed": [item.id for item in items]}

    records = InMemoryRecordManager("notes")
    with pytest.raises(IndexingException, match="upsert"):
        index([Document("owl")], records, Full())
    assert index([Document("owl")], records, InMemoryDocumentIndex())["num_added"] == 1


def test_a_source_that_fails_midway_cleans_up_nothing():
    def failing():
        yield Document("fox")
        raise OSError("gone")

    records, store = InMemoryRecordManager("notes"), InMemoryDocumentIndex()
    index([Document("owl")], records, store)
    with pytest.raises(OSError, match="gone"):
        index(failing(), records, store, cleanup="full", batch_size=1)
    assert [document.page_content for document in store.store.values()] == ["owl", "fox"]
