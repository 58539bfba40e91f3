"""Vector stores, retrievers, key-value stores and indexing in the core."""

import json
import random
from pathlib import Path

from kit import digest, raises


def seeded_store(count=60):
    from langchain_core.embeddings import Embeddings
    from langchain_core.vectorstores import InMemoryVectorStore

    class Seeded(Embeddings):
        def embed_documents(self, texts):
            return [self.embed_query(text) for text in texts]

        def embed_query(self, text):
            rng = random.Random(text)
            return [rng.uniform(-1, 1) for _ in range(8)]

    names = [f"t{n}" for n in range(count)]
    return InMemoryVectorStore.from_texts(names, Seeded(), [{"n": n} for n in range(count)], ids=names)


def ids(documents):
    return [document.id for document in documents]


def case_rankings_of_random_vectors():
    store = seeded_store()
    searches = [
        lambda query: ids(store.similarity_search(query, k=7)),
        lambda query: ids(store.similarity_search(query, filter=lambda document: document.metadata["n"] % 3 == 0)),
        lambda query: ids(store.max_marginal_relevance_search(query, k=6, lambda_mult=0.3)),
        lambda query: [round(score, 9) for _, score in store.similarity_search_with_score(query)],
    ]
    return [digest(json.dumps([search(f"q{n}") for n in range(20)])) for search in searches]


def case_store_is_saved_and_read_back():
    store = seeded_store(2)
    store.dump("saved/store.json")
    again = type(store).load("saved/store.json", store.embeddings)
    return digest(Path("saved/store.json").read_text()), ids(again.similarity_search("t1"))


async def case_retriever_reports_its_run_and_takes_options():
    from langchain_core.callbacks import BaseCallbackHandler

    seen = []

    class Watcher(BaseCallbackHandler):
        def on_retriever_start(self, serialized, query, tags=None, metadata=None, **kwargs):
            seen.append([query, tags, metadata, kwargs["name"]])

        def on_retriever_error(self, error, **kwargs):
            seen.append(type(error).__name__)

    retriever, config = seeded_store().as_retriever(metadata={"own": 1}), {"callbacks": [Watcher()], "tags": ["t"]}
    found = [
        ids(retriever.invoke("q", config, k=1)),
        ids(await retriever.ainvoke("q", {**config, "run_name": "r"}, k=2)),
    ]
    return found, raises(lambda: retriever.invoke("q", config, filter=lambda _: 1 / 0)), seen


async def case_hook_without_run_manager_gets_an_async_twin():
    from langchain_core.documents import Document
    from langchain_core.retrievers import BaseRetriever

    class Bare(BaseRetriever):
        def _get_relevant_documents(self, query):
            return [Document(page_content=query, id="1")]

    return ids(Bare().invoke("a", unused=1)), ids(await Bare().ainvoke("a")), raises(BaseRetriever, "abstract")


async def case_index_keys_for_each_algorithm():
    from langchain_core.documents import Document
    from langchain_core.indexing import InMemoryRecordManager, aindex

    async def stream():
        for text in ("owl", "猫", "owl", "fox"):
            yield Document(page_content=text, metadata={"b": [1], "a": "é"})

    results = []
    for encoder in ("sha1", "sha256", "sha512", "blake2b", lambda document: document.page_content):
        store = seeded_store(0)
        counts = await aindex(stream(), InMemoryRecordManager("n"), store, key_encoder=encoder, batch_size=3)
        results.append([counts, list(store.store)])
    return results


def case_scoped_cleanup_of_a_document_index():
    from langchain_core.documents import Document
    from langchain_core.indexing import InMemoryRecordManager, index
    from langchain_core.indexing.in_memory import InMemoryDocumentIndex

    records, store = InMemoryRecordManager("n"), InMemoryDocumentIndex(top_k=9)

    def run(*entries):
        documents = [Document(page_content=entry, metadata={"source": entry[0]}) for entry in entries]
        counts = index(documents, records, store, cleanup="scoped_full", source_id_key="source", batch_size=1)
        return counts, [document.page_content for document in store.invoke("x")]

    return run("a1", "a2x", "b1"), run("a3", "a2x"), run()


async def case_key_value_stores_and_loaders_get_async_twins():
    from langchain_core.document_loaders import BaseLoader
    from langchain_core.documents import Document
    from langchain_core.stores import InMemoryStore

    class Eager(BaseLoader):
        def load(self):
            return [Document(page_content="word " * 2000, metadata={"n": 1})]

    store = InMemoryStore()
    await store.amset([("ab", 1), ("ac", 2), ("b", 3)])
    await store.amdelete(["ac", "absent"])
    return (
        await store.amget(["ab", "ac"]),
        [key async for key in store.ayield_keys(prefix="a")],
        len(await Eager().aload()),
        [[len(chunk.page_content), chunk.metadata] for chunk in Eager().load_and_split()],
        raises(BaseLoader().load, "does not implement lazy_load"),
    )


def case_fake_embeddings():
    from langchain.embeddings import DeterministicFakeEmbedding, FakeEmbeddings

    vectors = DeterministicFakeEmbedding(size=3).embed_documents(["owl", "猫"])
    return [[round(float(x), 9) for x in vector] for vector in vectors], len(FakeEmbeddings(size=5).embed_query("owl"))
