import pytest

from langchain_compat_core.documents.base import Document
from langchain_compat_core.embeddings.fake import DeterministicFakeEmbedding
from langchain_compat_core.vectorstores.in_memory import InMemoryVectorStore


@pytest.fixture
def store():
    return InMemoryVectorStore.from_texts((text for text in ["owl", "fox"]), DeterministicFakeEmbedding(size=4))


def test_texts_from_a_generator_are_not_lost(store):
    assert [document.page_content for document in store.similarity_search("fox")] == ["fox", "owl"]


def test_a_query_with_no_direction_scores_nothing(store):
    assert [score for _, score in store.similarity_search_with_score_by_vector([0.0] * 4)] == [0.0, 0.0]


def test_a_vector_from_another_model_is_named_as_the_cause(store):
    with pytest.raises(ValueError, match="same model"):
        store.similarity_search_by_vector([1.0])


def test_a_dict_is_no_filter(store):
    with pytest.raises(TypeError, match="function that takes a Document"):
        store.similarity_search("owl", filter={"n": 1})


def test_too_few_ids_store_nothing(store):
    with pytest.raises(ValueError, match="1 ids and 2 texts"):
        store.add_documents([Document("a"), Document("b")], ids=["a"])
    assert len(store.store) == 2
