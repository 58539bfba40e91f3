"""Chat with a PDF, as people wrote it in July 2023, for langchain==0.0.240. One line in, one answer out."""

import os
import sys

from langchain.chains import ConversationalRetrievalChain
from langchain.chat_models import ChatOpenAI
from langchain.document_loaders import PyPDFLoader
from langchain.embeddings import HuggingFaceEmbeddings
from langchain.memory import ConversationBufferMemory
from langchain.text_splitter import RecursiveCharacterTextSplitter
from langchain.vectorstores import FAISS

PDF = os.path.join(os.path.dirname(__file__), "handbook.pdf")
INDEX = "faiss_index"

embeddings = HuggingFaceEmbeddings(model_name="sentence-transformers/all-MiniLM-L6-v2")
if not os.path.exists(INDEX):
    pages = PyPDFLoader(PDF).load()
    chunks = RecursiveCharacterTextSplitter(chunk_size=120, chunk_overlap=0).split_documents(pages)
    FAISS.from_documents(chunks, embeddings).save_local(INDEX)
    print(f"Indexed {len(pages)} pages in {len(chunks)} chunks.")
store = FAISS.load_local(INDEX, embeddings)

memory = ConversationBufferMemory(memory_key="chat_history", output_key="answer", return_messages=True)
qa = ConversationalRetrievalChain.from_llm(
    ChatOpenAI(model_name=os.environ.get("MODEL", "gpt-3.5-turbo"), temperature=0, max_tokens=40),
    store.as_retriever(search_kwargs={"k": 2}),
    memory=memory,
    return_source_documents=True,
)

for line in sys.stdin:
    result = qa({"question": line.strip()})
    source = result["source_documents"][0]
    print("You:", result["question"])
    print("Bot:", result["answer"])
    print(f"Page {source.metadata['page'] + 1}:", source.page_content)
print(f"Remembered {len(memory.chat_memory.messages)} messages.")
