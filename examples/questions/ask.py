"""Questions about a text file, as people asked them in early 2024, for langchain==0.1.20."""

import sys
from pathlib import Path

from langchain.chains import RetrievalQA
from langchain.chat_models import ChatOpenAI
from langchain.document_loaders import TextLoader
from langchain.prompts import PromptTemplate
from langchain.schema import BaseRetriever
from langchain.text_splitter import RecursiveCharacterTextSplitter


class KeywordRetriever(BaseRetriever):
    chunks: list
    k = 2

    def _get_relevant_documents(self, query, *, run_manager=None):
        words = set(query.lower().strip("?").split())
        return sorted(self.chunks, key=lambda chunk: -len(words & set(chunk.page_content.lower().split())))[: self.k]


documents = TextLoader(str(Path(__file__).parent / "notes" / "ferry.txt")).load()
chunks = RecursiveCharacterTextSplitter(chunk_size=100, chunk_overlap=0).split_documents(documents)
prompt = PromptTemplate(
    input_variables=["context", "question"],
    template="Answer from these notes only.\n\n{context}\n\nQuestion: {question}",
)
qa = RetrievalQA.from_chain_type(
    ChatOpenAI(),
    retriever=KeywordRetriever(chunks=chunks),
    chain_type_kwargs={"prompt": prompt},
    return_source_documents=True,
)

result = qa({"query": " ".join(sys.argv[1:]) or "What does a ticket cost?"})
print(result["result"])
print("From:", result["source_documents"][0].page_content)
