import pytest

from langchain_compat._seam import BaseDocumentCompressor, Document, RunnableLambda
from langchain_compat.retrievers.contextual_compression import ContextualCompressionRetriever
from langchain_compat.retrievers.document_compressors.base import DocumentCompressorPipeline
from langchain_compat.retrievers.document_compressors.llm_compressors import LLMChainExtractor
from langchain_compat.retrievers.multi_query import MultiQueryRetriever
from langchain_compat.retrievers.self_query.translators import _get_builtin_translator
from langchain_compat.text_splitter.character import CharacterTextSplitter

ECHO = RunnableLambda(lambda query: [Document(query)])


async def test_a_pipeline_takes_splitters_and_compressors_without_callbacks():
    class Last(BaseDocumentCompressor):
        def compress_documents(self, documents, query):
            return documents[-1:]

    words = CharacterTextSplitter(" ", chunk_size=1, chunk_overlap=0)
    upper = LLMChainExtractor(llm_chain=RunnableLambda(lambda inputs: inputs["context"].upper()))
    pipeline = DocumentCompressorPipeline(transformers=[words, Last(), upper])
    retriever = ContextualCompressionRetriever(base_compressor=pipeline, base_retriever=ECHO)
    assert retriever.invoke("owl fox") == await retriever.ainvoke("owl fox") == [Document("FOX")]


async def test_a_reply_that_was_not_parsed_is_split_into_lines():
    retriever = MultiQueryRetriever(
        retriever=ECHO, llm_chain=RunnableLambda(lambda _: "owl\n\nfox\nowl"), include_original=True
    )
    assert await retriever.ainvoke("elk") == [Document("owl"), Document("fox"), Document("elk")]


@pytest.mark.hosted
def test_a_subclass_of_a_known_store_gets_its_translator():
    known = type("Qdrant", (), {"__module__": "langchain_qdrant", "metadata_payload_key": "meta"})
    translator = _get_builtin_translator(type("Own", (known,), {})())
    assert (type(translator).__name__, translator.metadata_key) == ("QdrantTranslator", "meta")
