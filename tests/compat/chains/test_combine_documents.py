import pytest

from langchain_compat._seam import Document, FakeEmbeddings, FakeListLLM, InMemoryVectorStore, RunnableLambda
from langchain_compat.chains.qa_with_sources.base import QAWithSourcesChain
from langchain_compat.chains.retrieval_qa import RetrievalQA, VectorDBQA
from langchain_compat.chains.router.multi_retrieval_qa import MultiRetrievalQAChain
from langchain_compat.chains.summarize import load_summarize_chain

DOCS = [Document(page_content=text, metadata={"source": text}) for text in "abc"]


def model(*replies):
    return FakeListLLM(responses=list(replies), custom_get_token_ids=lambda text: [0] * text.count("#"))


def test_summaries_that_never_get_shorter_end_in_an_error():
    with pytest.raises(ValueError, match="tries to collapse document to 3 tokens"):
        load_summarize_chain(model("# #"), "map_reduce", token_max=3).run(DOCS)


def test_the_last_allowed_collapse_may_succeed():
    chain = load_summarize_chain(
        model("##", "##", "##", "#", "#", "#", "end"), "map_reduce", token_max=3, collapse_max_retries=1
    )
    assert chain.run(DOCS) == "end"


def test_the_callers_dict_keeps_its_documents():
    given = {"docs": DOCS, "question": "?"}
    assert QAWithSourcesChain.from_chain_type(model("Yes.\nSOURCES: a"))(given)["sources"] == "a"
    assert given["docs"] is DOCS


async def test_an_overridden_sync_search_is_used_by_async_calls():
    class FirstOnly(RetrievalQA):
        def _get_docs(self, question):
            return DOCS[:1]

    chain = FirstOnly.from_llm(model("x"), retriever=RunnableLambda(lambda _: DOCS), return_source_documents=True)
    assert (await chain.acall("?"))["source_documents"] == DOCS[:1]


async def test_a_vector_store_is_searched_for_k_documents():
    store = InMemoryVectorStore.from_documents(DOCS, FakeEmbeddings(size=3))
    chain = VectorDBQA.from_chain_type(model("x"), vectorstore=store, k=2, return_source_documents=True)
    assert len((await chain.acall("?"))["source_documents"]) == 2


def test_small_talk_goes_to_the_routers_own_model():
    infos = [{"name": "a", "description": "d", "retriever": RunnableLambda(lambda _: DOCS)}]
    routes = [
        '{"destination": "DEFAULT", "next_inputs": "hi"}',
        "Hello.",
        '{"destination": "a", "next_inputs": "q"}',
        "A.",
    ]
    chain = MultiRetrievalQAChain.from_retrievers(model(*routes), infos)
    assert [chain.run("hi"), chain.run("q")] == ["Hello.", "A."]
