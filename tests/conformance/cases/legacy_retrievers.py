"""Retrievers, compressors, stores and indexes, beyond what `retrieval` covers."""

import datetime
import json
import sqlite3
from contextlib import closing
from pathlib import Path

from kit import digest, pinned, raises

TOPICS = ("owl", "fox", "elk")
NOTES = ["owl owl owl fox", "owl owl fox", "owl elk elk", "fox fox elk"]


def scripted(reply):
    """A model that answers with `reply(prompt)`, and the digests of its prompts."""
    from langchain.llms.base import LLM

    prompts = []

    class Scripted(LLM):
        @property
        def _llm_type(self):
            return "scripted"

        def _call(self, prompt, stop=None, run_manager=None, **kwargs):
            prompts.append(digest(prompt))
            return reply(prompt)

    return Scripted(), prompts


def counting():
    from langchain.embeddings.base import Embeddings

    class Counting(Embeddings):
        def __init__(self):
            self.batches = []

        def embed_documents(self, texts):
            self.batches.append(list(texts))
            return [self.embed_query(text) for text in texts]

        def embed_query(self, text):
            return [float(text.count(topic)) for topic in TOPICS]

    return Counting()


def documents(notes=NOTES):
    from langchain.schema import Document

    return [Document(page_content=note, metadata={"n": n}) for n, note in enumerate(notes)]


def texts(found):
    return [document.page_content for document in found]


def shelf(notes=NOTES):
    """A store that counts the query in each text, and keeps the options of each search."""
    from langchain.vectorstores.base import VectorStore

    class Shelf(VectorStore):
        def __init__(self):
            self.rows, self.searches = documents(notes), []

        def add_texts(self, texts, metadatas=None, **kwargs):
            added = documents(texts)
            for document, metadata in zip(added, metadatas):
                document.metadata = dict(metadata)
            self.rows += added
            return kwargs.get("ids", [])

        def delete(self, ids=None, **kwargs):
            self.searches.append(sorted(ids))

        def _similarity_search_with_relevance_scores(self, query, k=4, **kwargs):
            self.searches.append([query, k, kwargs])
            scored = [(row, row.page_content.count(query) / 4) for row in self.rows if query in row.page_content]
            return sorted(scored, key=lambda pair: -pair[1])[:k]

        def similarity_search(self, query, k=4, **kwargs):
            return [row for row, _ in self._similarity_search_with_relevance_scores(query, k, **kwargs)]

        @classmethod
        def from_texts(cls, texts, embedding, metadatas=None, **kwargs):
            made = cls()
            made.add_texts(texts, metadatas)
            return made

    return Shelf()


def case_multi_query_unites_what_each_wording_finds():
    from langchain.retrievers.multi_query import MultiQueryRetriever

    llm, prompts = scripted(lambda _: "elk\nfox\n")
    retriever = MultiQueryRetriever.from_llm(retriever=shelf().as_retriever(), llm=llm)
    return texts(retriever.get_relevant_documents("beasts")), prompts


def case_multi_query_with_a_chain_and_parser_of_its_own():
    from langchain.chains import LLMChain
    from langchain.prompts import PromptTemplate
    from langchain.retrievers.multi_query import LineList, MultiQueryRetriever
    from langchain.schema import BaseOutputParser

    class Commas(BaseOutputParser):
        def parse(self, text):
            return LineList(lines=text.split(","))

    llm, _ = scripted(lambda prompt: prompt)
    chain = LLMChain(llm=llm, prompt=PromptTemplate.from_template("{question},elk"), output_parser=Commas())
    retriever = MultiQueryRetriever(retriever=shelf().as_retriever(), llm_chain=chain, parser_key="lines")
    return texts(retriever.get_relevant_documents("owl owl"))


def case_rephrasing():
    from langchain.retrievers import RePhraseQueryRetriever

    llm, prompts = scripted(lambda _: "elk")
    return texts(RePhraseQueryRetriever.from_llm(shelf().as_retriever(), llm).get_relevant_documents("Hi!")), prompts


async def case_ensemble_and_merger():
    from langchain.retrievers import EnsembleRetriever, MergerRetriever

    members = [shelf().as_retriever(), shelf(["owl owl elk", NOTES[2]]).as_retriever()]
    kinds = [
        EnsembleRetriever(retrievers=members),
        EnsembleRetriever(retrievers=members, weights=[0.1, 0.9]),
        MergerRetriever(retrievers=members),
    ]
    uneven = raises(lambda: EnsembleRetriever(retrievers=members, weights=[1]).invoke("owl"), "number of weights")
    return [[texts(each.invoke("owl")), texts(await each.ainvoke("owl"))] for each in kinds], uneven


def case_ensemble_hands_its_members_their_configuration():
    from langchain.callbacks.base import BaseCallbackHandler
    from langchain.retrievers import EnsembleRetriever
    from langchain_core.runnables import ConfigurableField

    seen = []

    class Watcher(BaseCallbackHandler):
        def on_retriever_start(self, serialized, query, parent_run_id=None, tags=None, **kwargs):
            seen.append([kwargs["name"], parent_run_id is not None, tags])

    member = shelf().as_retriever().configurable_fields(search_kwargs=ConfigurableField(id="search"))
    config = {"configurable": {"search": {"k": 1}}, "callbacks": [Watcher()]}
    ensemble = EnsembleRetriever(retrievers=[member])
    return texts(ensemble.invoke("owl", config)), [spec.id for spec in ensemble.config_specs], seen


async def case_parent_documents_in_a_folder():
    from langchain.retrievers import ParentDocumentRetriever
    from langchain.storage import LocalFileStore
    from langchain.text_splitter import CharacterTextSplitter

    store, files = shelf([]), LocalFileStore("parents")
    words = CharacterTextSplitter(separator=" ", chunk_size=3, chunk_overlap=0)
    retriever = ParentDocumentRetriever(vectorstore=store, byte_store=files, child_splitter=words)
    retriever.add_documents(documents(), ids=["a", "b", "c", "d"])
    return (
        texts(retriever.invoke("elk")),
        texts(await retriever.ainvoke("fox")),
        store.rows[0].metadata,
        json.loads(Path("parents/a").read_text()),
        raises(lambda: retriever.add_documents(documents(), ids=["a"]), "uneven"),
    )


def case_recent_documents_outrank_relevant_ones():
    from langchain.retrievers import TimeWeightedVectorStoreRetriever

    def best(decay_rate):
        retriever = TimeWeightedVectorStoreRetriever(vectorstore=shelf([]), decay_rate=decay_rate, k=1)
        yesterday = datetime.datetime.now() - datetime.timedelta(days=1)
        retriever.add_documents(documents()[:1], current_time=yesterday)
        retriever.add_documents(documents()[2:3])
        [found] = retriever.get_relevant_documents("owl")
        return found.page_content, sorted(found.metadata), found.metadata["last_accessed_at"] > yesterday

    return best(0.0001), best(0.9)


def case_embedding_filters_in_a_pipeline_embed_once():
    from langchain.document_transformers import EmbeddingsRedundantFilter
    from langchain.retrievers.document_compressors import DocumentCompressorPipeline, EmbeddingsFilter

    model = counting()
    steps = [EmbeddingsRedundantFilter(embeddings=model), EmbeddingsFilter(embeddings=model, similarity_threshold=0.3)]
    kept = DocumentCompressorPipeline(transformers=steps).compress_documents(documents(), "owl")
    return (
        [[each.page_content, round(float(each.state["query_similarity_score"]), 6)] for each in kept],
        model.batches,
        raises(lambda: EmbeddingsFilter(embeddings=model, k=None), "Must specify one of"),
    )


def case_model_as_filter():
    from langchain.retrievers.document_compressors import LLMChainFilter

    llm, prompts = scripted(lambda prompt: "YES" if "elk" in prompt else "NO")
    return texts(LLMChainFilter.from_llm(llm).compress_documents(documents(), "Antlers?")), sorted(prompts)


def case_cross_encoder_reranks():
    from langchain.retrievers.document_compressors import CrossEncoderReranker
    from langchain.retrievers.document_compressors.cross_encoder import BaseCrossEncoder

    class Counter(BaseCrossEncoder):
        def score(self, text_pairs):
            return [text.count(query) for query, text in text_pairs]

    return texts(CrossEncoderReranker(model=Counter(), top_n=2).compress_documents(documents(), "fox"))


def case_listwise_reranking():
    from langchain.retrievers.document_compressors import LLMListwiseRerank

    seen = []

    class Ranker:
        def with_structured_output(self, schema):
            def rank(prompt):
                seen.append([digest(prompt.to_string()), digest(json.dumps(schema.model_json_schema()))])
                return schema(ranked_document_ids=[2, 0, 3])

            return rank

    return texts(LLMListwiseRerank.from_llm(Ranker(), top_n=2).compress_documents(documents(), "elk")), seen


def case_long_context_reorder():
    from langchain.document_transformers import LongContextReorder

    return ["".join(texts(LongContextReorder().transform_documents(documents("abcdefg"[:n])))) for n in range(8)]


@pinned("0.3.30")
def case_query_constructor_prompts():
    from langchain.chains.query_constructor.base import AttributeInfo, get_query_constructor_prompt

    fields = [AttributeInfo(name="n", description="Its place", type="integer"), {"name": "né", "type": "string"}]
    pairs = [("Early owls", {"query": "owl", "filter": 'lt("n", 2)'})]
    variants = [{}, {"enable_limit": True}, {"examples": pairs}, {"allowed_comparators": ["eq"]}]
    return [digest(get_query_constructor_prompt("Notes", fields, **each).format(query="Owls?")) for each in variants]


def case_filter_language():
    from langchain.chains.query_constructor.parser import get_parser

    def shown(node):
        if hasattr(node, "operator"):
            return {node.operator.value: [shown(part) for part in node.arguments]}
        return [node.comparator.value, node.attribute, node.value]

    good = [
        'and(eq("a", 1), or(gt("b", -2.5), not(in(\'c\', ["x", 3, []]))))',
        ' and( lte("a", 1e3) )',
        'or(eq("a", TRUE), ne("b", false), like("c", "it\'s (so), \\"so\\" ok"), contain("猫", ""))',
        'and(gte("day", "2023-01-31"), lt("day", 2024-02-01), eq("at", "2023-01-31T10:00:00Z"), eq("n", .5))',
    ]
    bad = ["", "eq", 'eq("a", 1', 'eq("a", 1) x', "eq(a, 1)", 'near("a", 1)', 'eq("a", 1,)', 'eq("a" 1)', '"a"']
    return [shown(get_parser().parse(text)) for text in good], [
        bool(raises(lambda: get_parser().parse(text))["raises"]) for text in bad
    ]


@pinned("0.3.30")
async def case_self_query():
    from langchain.chains.query_constructor.base import AttributeInfo
    from langchain.chains.query_constructor.ir import Comparator, Operator, Visitor
    from langchain.retrievers.self_query.base import SelfQueryRetriever

    class Lists(Visitor):
        allowed_comparators, allowed_operators = [Comparator.EQ, Comparator.LT], [Operator.AND]

        def visit_operation(self, operation):
            return [part.accept(self) for part in operation.arguments]

        def visit_comparison(self, comparison):
            return [comparison.attribute, comparison.comparator.value, comparison.value]

        def visit_structured_query(self, query):
            return query.query, {"where": query.filter.accept(self)} if query.filter else {}

    replies = [
        {"query": "owl", "filter": 'and(lt("n", 2), eq("n", 1))', "limit": 1},
        {"query": "", "filter": "NO_FILTER"},
        {"query": "owl", "filter": 'gt("n", 2)'},
        {"query": "owl", "filter": 'eq("colour", "red")'},
    ]
    llm, prompts = scripted(lambda _: f"```json\n{json.dumps(replies.pop(0))}\n```")
    store, fields = shelf(), [AttributeInfo(name="n", description="Its place", type="integer")]
    retriever = SelfQueryRetriever.from_llm(llm, store, "Notes", fields, Lists(), enable_limit=True)
    found = [texts(retriever.invoke("One early owl")), texts(await retriever.ainvoke("All"))]
    refused = [raises(lambda: retriever.invoke("?"), "disallowed comparator", "invalid attributes") for _ in range(2)]
    unknown = raises(lambda: SelfQueryRetriever.from_llm(llm, store, "Notes", fields), "not supported")
    return found, store.searches, prompts, refused, unknown


def case_embedding_cache_keys_and_files():
    from langchain.embeddings import CacheBackedEmbeddings
    from langchain.storage import LocalFileStore

    model, files = counting(), LocalFileStore("cache")
    cached = CacheBackedEmbeddings.from_bytes_store(model, files, namespace="counting-")
    vectors = [cached.embed_documents(["owl", "猫 fox"]), cached.embed_documents(["elk", "owl"])]
    keys = sorted(files.yield_keys())
    return vectors, model.batches, keys, [value.decode() for value in files.mget(keys)]


async def case_embedding_cache_with_batches_queries_and_other_hashes():
    from langchain.embeddings import CacheBackedEmbeddings
    from langchain.storage import InMemoryByteStore

    results = []
    for algorithm in ("sha256", "sha512", "blake2b"):
        model, store = counting(), InMemoryByteStore()
        options = {"batch_size": 3, "query_embedding_cache": True, "key_encoder": algorithm}
        cached = CacheBackedEmbeddings.from_bytes_store(model, store, **options)
        await cached.aembed_documents(NOTES)
        results.append([await cached.aembed_query("elk"), model.batches, digest(" ".join(store.yield_keys()))])
    return results


@pinned("0.3.30")
def case_file_store():
    from langchain.storage import LocalFileStore

    store = LocalFileStore("store")
    store.mset([("a/b", b"1"), ("a/c.txt", b"2"), ("ab", b"3")])
    store.mdelete(["a/c.txt", "absent"])
    refused = [raises(lambda: store.mset([(key, b"")]), "Invalid") for key in ("../out", "a b", "")]
    return (
        store.mget(["a/b", "absent"]) == [b"1", None],
        sorted(store.yield_keys()),
        list(store.yield_keys(prefix="a")),
        refused,
    )


def case_sql_records_have_the_same_table_and_keys():
    from langchain.indexes import SQLRecordManager, index

    records, store = SQLRecordManager("notes", db_url="sqlite:///records.db"), shelf([])
    records.create_schema()
    options = {"cleanup": "incremental", "source_id_key": lambda document: f"s{document.metadata['n']}"}
    counts = [dict(index(documents(notes), records, store, **options)) for notes in (NOTES, [NOTES[0], "猫头鹰"])]
    with closing(sqlite3.connect("records.db")) as database:
        schema = sorted(" ".join(sql.split()) for (sql,) in database.execute("SELECT sql FROM sqlite_master") if sql)
        rows = database.execute("SELECT key, namespace, group_id FROM upsertion_record ORDER BY key").fetchall()
    records.engine.dispose()
    return counts, store.searches, schema, rows


def case_index_creator_answers_from_a_file():
    from langchain.document_loaders import TextLoader
    from langchain.indexes import VectorstoreIndexCreator

    Path("notes.txt").write_text("\n\n".join(NOTES * 30))
    llm, prompts = scripted(lambda _: "It hoots.\nSOURCES: notes.txt")
    creator = VectorstoreIndexCreator(embedding=counting(), vectorstore_cls=type(shelf([])))
    made = creator.from_loaders([TextLoader("notes.txt")])
    return made.query("owl", llm=llm), made.query_with_sources("owl", llm=llm), len(made.vectorstore.rows), prompts


def case_docstore():
    from langchain.docstore import InMemoryDocstore

    store = InMemoryDocstore({})
    store.add(dict(zip("ab", documents())))
    return store.search("a").page_content, store.search("z"), raises(lambda: store.add({"a": None}), "already exist")


def case_directory_of_csv_and_text_files():
    from langchain.document_loaders import CSVLoader, DirectoryLoader, TextLoader

    for name, content in {
        "a.txt": "a",
        "in/b.txt": "b\r\n",
        ".git/c.txt": "c",
        "d.csv": "x,y\n1,2,3, 4\n\n5\n",
    }.items():
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        Path("in", name).write_bytes(content.encode())
    Path("in/bad.txt").write_bytes(b"caf\xe9 au lait")

    def load(glob, **options):
        found = DirectoryLoader("in", glob, **{"loader_cls": TextLoader, "silent_errors": True, **options}).load()
        return sorted([each.page_content, *each.metadata.values()] for each in found)

    return (
        [load("*.txt"), load("*.txt", recursive=True, use_multithreading=True), load("**/*.txt", load_hidden=True)],
        load("*.csv", loader_cls=CSVLoader),
        raises(lambda: load("*.txt", silent_errors=False), "Error loading in/bad.txt"),
        raises(DirectoryLoader("absent", loader_cls=TextLoader).load, "Directory not found"),
    )
