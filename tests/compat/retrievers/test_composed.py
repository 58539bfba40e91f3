from langchain_compat._seam import Document, RunnableLambda
from langchain_compat.retrievers import EnsembleRetriever
from langchain_compat.retrievers.document_compressors.base import DocumentCompressorPipeline

DOCS = [Document(page_content=text) for text in ("public", "private")]


async def test_a_filter_that_overrides_only_the_sync_method_holds_under_async():
    class PublicOnly(EnsembleRetriever):
        def _get_relevant_documents(self, query, *, run_manager):
            return super()._get_relevant_documents(query, run_manager=run_manager)[:1]

    class FirstOnly(DocumentCompressorPipeline):
        def compress_documents(self, documents, query, callbacks=None):
            return documents[:1]

    assert await PublicOnly(retrievers=[RunnableLambda(lambda _: DOCS)]).ainvoke("q") == DOCS[:1]
    assert await FirstOnly(transformers=[]).acompress_documents(DOCS, "q") == DOCS[:1]
