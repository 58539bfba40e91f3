"""Old programs that use integrations, each against a server on loopback. Real releases run this file too.

`python programs.py NAME...` prints, as JSON, what each returned and what it sent.
"""

import asyncio
import hashlib
import json
import os
import sys
import tempfile
import threading
import traceback
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PDF = str(Path(__file__).parents[2] / "examples/pdf_chat/handbook.pdf")
MESSAGE = {"role": "assistant", "content": "Hi"}
USAGE = {"input_tokens": 1, "output_tokens": 1, "prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
MATCH = {"id": "1", "score": 0.5, "values": [1.0, 0.0], "metadata": {"text": "tea"}}
HUB_MODEL = {
    "id": "team/small",
    "pipeline_tag": "text-generation",
    "private": False,
    "downloads": 0,
    "likes": 0,
    "tags": [],
}
sent, bodies = [], []


def reply_to(path, body):
    index = {"name": "notes", "dimension": 2, "metric": "cosine", "host": ADDRESS, "deletion_protection": "disabled"}
    index |= {
        "vector_type": "dense",
        "spec": {"serverless": {"cloud": "aws", "region": "x"}},
        "status": {"ready": True, "state": "Ready"},
    }
    replies = {
        "/api/generate": {"model": "m", "response": "Hi", "done": True},
        "/api/chat": {"model": "m", "message": MESSAGE, "done": True},
        "/api/embeddings": {"embedding": [3.0, 4.0]},
        "/v1/complete": {"completion": "Hi"},
        "/v1/messages": {**MESSAGE, "content": [{"type": "text", "text": "Hi"}], "usage": USAGE, "type": "message"},
        "/chat/completions": {"choices": [{"index": 0, "message": MESSAGE, "finish_reason": "stop"}], "usage": USAGE},
        "/api/models/": HUB_MODEL,
        "feature-extraction": [[3.0, 4.0]],
        "team/small": [{"generated_text": f"{body.get('inputs')} Hi. Bye"}],
        "/invoke": {"completion": "Hi", "embedding": [3.0, 4.0]},
        "/query": {"matches": [MATCH], "namespace": ""},
        "/vectors/upsert": {"upsertedCount": 1},
        "/whoami": {"project_name": "p"},
        "/databases": ["notes"],
        "/indexes/notes": index,
        "/indexes": index if body else {"indexes": [index]},
    }
    return next((reply for part, reply in replies.items() if part in path), {"path": path})


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        if body:
            keys = {name: self.headers[name] for name in ("X-Team", "Api-Key") if name in self.headers}
            sent.append({"path": self.path, **keys, **without_empty(body)})
            bodies.append(body)
        reply = json.dumps(reply_to(self.path, body)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_POST

    def log_message(self, *_):
        pass


def without_empty(value):
    """Servers read these as absent. Today's clients leave them out, and state whether they stream."""
    if isinstance(value, list):
        return [without_empty(item) for item in value]
    if not isinstance(value, dict):
        return value
    items = {key: without_empty(item) for key, item in value.items() if key != "stream"}
    return {key: item for key, item in items.items() if item not in (None, "", [], {})}


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
ADDRESS = f"http://127.0.0.1:{server.server_port}"
os.environ.update(dict.fromkeys(["HF_ENDPOINT", "HF_INFERENCE_ENDPOINT", "ANTHROPIC_API_URL"], ADDRESS))
os.environ.update(dict.fromkeys(["ANTHROPIC_API_KEY", "HUGGINGFACEHUB_API_TOKEN", "OPENAI_API_KEY"], "key"))
os.environ.update(
    dict.fromkeys(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"], "key"), AWS_EC2_METADATA_DISABLED="true"
)
os.environ.update(ANONYMIZED_TELEMETRY="False", HF_HUB_DISABLE_TELEMETRY="1", LITELLM_LOCAL_MODEL_COST_MAP="True")


def lengths():
    from langchain.embeddings.base import Embeddings

    class Lengths(Embeddings):
        def embed_query(self, text):
            return [float(len(text)), 1.0]

        def embed_documents(self, texts):
            return [self.embed_query(text) for text in texts]

    return Lengths()


def texts(documents):
    return [document.page_content for document in documents]


def searches(store):
    found = store.similarity_search("cup", k=1), store.max_marginal_relevance_search("cup", k=1)
    return [*map(texts, found), texts(store.as_retriever(search_kwargs={"k": 1}).get_relevant_documents("kettles"))]


def ollama():
    from langchain.chat_models import ChatOllama
    from langchain.embeddings import OllamaEmbeddings
    from langchain.llms import Ollama

    where = {"base_url": ADDRESS, "headers": {"X-Team": "red"}}
    embeddings = OllamaEmbeddings(**where)
    return [
        Ollama(system="Be brief", template="{{ .Prompt }}", temperature=0, timeout=5, **where)("Hello", stop=["."]),
        ChatOllama(temperature=0.5, **where).predict("Hello"),
        embeddings.embed_documents(["tea", "cup"]),
        asyncio.run(embeddings.aembed_query("tea")),
    ]


def ollama_stops():
    from langchain.chat_models import ChatOllama
    from langchain.llms import Ollama

    models = [Ollama(base_url=ADDRESS), Ollama(base_url=ADDRESS, stop=["."]), ChatOllama(base_url=ADDRESS)]
    answers = [model.predict("Hello") for model in models]
    sent[:] = [body["options"].get("stop") for body in bodies[-len(models) :]]
    return answers


def anthropic():
    """The route has changed, so this gives only the settings that were sent."""
    from langchain.chat_models import ChatAnthropic
    from langchain.llms import Anthropic

    models = [ChatAnthropic(), ChatAnthropic(model="claude-instant-1", max_tokens_to_sample=9), Anthropic()]
    answers = [(model.predict("Hello"), model.max_tokens_to_sample) for model in models]
    sent[:] = [(body["model"], body.get("max_tokens") or body["max_tokens_to_sample"]) for body in sent]
    return answers


def anthropic_package():
    from langchain_anthropic import ChatAnthropic

    return ChatAnthropic(model="claude-3-haiku-20240307", anthropic_api_url=ADDRESS).invoke("Hello").content


def litellm():
    from langchain.chat_models import ChatLiteLLM

    return [ChatLiteLLM(api_base=ADDRESS, **limit).predict("Hello") for limit in ({}, {"max_tokens": 9})]


def bedrock():
    from langchain.embeddings import BedrockEmbeddings
    from langchain.llms import Bedrock

    where = {"region_name": "us-east-1", "endpoint_url": ADDRESS}
    return [Bedrock(model_id="anthropic.claude-v2", **where)("Hello"), BedrockEmbeddings(**where).embed_query("tea")]


def huggingface():
    from langchain.embeddings import HuggingFaceHubEmbeddings
    from langchain.llms import HuggingFaceHub

    model = HuggingFaceHub(repo_id="team/small", model_kwargs={"temperature": 0.1})
    answers = [model("Hello."), model("Hello.", stop=["Bye"])]
    answers.append(HuggingFaceHubEmbeddings(repo_id="sentence-transformers/small").embed_query("tea"))
    sent[:] = [(body["inputs"], body.get("parameters")) for body in sent]  # The routes have changed.
    return answers


def chroma():
    from chromadb.config import Settings
    from langchain.vectorstores import Chroma

    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(is_persistent=True, persist_directory=folder, anonymized_telemetry=False)
        Chroma.from_texts(["tea", "teapots"], lengths(), None, None, "notes", folder, settings).persist()
        Chroma("notes", lengths(), folder, settings).similarity_search("tea", include_metadata=True)
        store = Chroma("notes", lengths(), folder, settings)
        return searches(store), getattr(store.similarity_search("cup", k=1)[0], "id", None)


def faiss():
    from langchain.vectorstores import FAISS

    store = FAISS.from_texts(["tea", "teapots"], lengths())
    return searches(store), getattr(store.similarity_search("cup", k=1)[0], "id", None)


def qdrant():
    from langchain.vectorstores import Qdrant

    stores = [
        Qdrant.from_texts(["tea", "teapots"], lengths(), location=":memory:", vector_name=name) for name in (None, "v")
    ]
    return [searches(store) for store in stores]


def pinecone():
    import pinecone
    from langchain.vectorstores import Pinecone

    where = {"host": ADDRESS}
    if pinecone.__version__ < "3":  # That client makes up its hosts, unless it is given one in this way.
        from pinecone.core.client.configuration import Configuration

        where["openapi_config"] = Configuration(host=ADDRESS)
    pinecone.init(api_key="given", environment="here", **where)
    index = pinecone.Index("notes")
    store = Pinecone(index, lengths().embed_query, "text")
    store.add_texts(["tea"], ids=["1"])
    found = [pinecone.list_indexes(), searches(store), index.query([1.0, 2.0], top_k=1)["matches"][0]["id"]]
    for query in sent[1:]:  # 0.0.240 put its vector in a second list, which is not what the API describes.
        query["vector"] = query["vector"][0] if isinstance(query["vector"][0], list) else query["vector"]
    return found


def pdf():
    from langchain.document_loaders import PyMuPDFLoader, PyPDFLoader

    pages = [page for loader in (PyPDFLoader, PyMuPDFLoader) for page in loader(PDF).load()]
    return [(page.page_content[-20:], list(page.metadata), page.metadata["page"]) for page in pages]


def web():
    from langchain.document_loaders import WebBaseLoader
    from langchain.requests import Requests

    page = WebBaseLoader(f"{ADDRESS}/page").load()[0]
    return [page.page_content, list(page.metadata), Requests(headers={"X-Team": "red"}).post(ADDRESS, {"a": 1}).json()]


def bm25():
    from langchain.retrievers import BM25Retriever

    return texts(BM25Retriever.from_texts(["green tea", "a cup", "a pot"]).get_relevant_documents("tea"))


def tools():
    from langchain.agents import load_tools

    return [(tool.name, tool.description) for tool in load_tools(["serpapi", "wikipedia"], serpapi_api_key="key")]


def keep_only_digests():
    """Default prompts are LangChain's prose, which this repository does not hold."""
    sent[:] = [hashlib.sha256(json.dumps(body["messages"], sort_keys=True).encode()).hexdigest()[:16] for body in sent]


def dataframes():
    import pandas
    from langchain.agents import create_pandas_dataframe_agent
    from langchain.chat_models import ChatOpenAI

    model, frame = ChatOpenAI(openai_api_base=ADDRESS), pandas.DataFrame({"tea": ["green", "black"], "cups": [1, 2]})
    options = {"allow_dangerous_code": True, "max_iterations": 1}
    options["agent_executor_kwargs"] = {"handle_parsing_errors": True}
    answers = [
        create_pandas_dataframe_agent(model, frames, kind, **options).run("How many cups?")
        for kind in ("zero-shot-react-description", "openai-functions")
        for frames in (frame, [frame, frame])
    ]
    keep_only_digests()
    return answers


def python_agent():
    from langchain.agents.agent_toolkits import create_python_agent
    from langchain.chat_models import ChatOpenAI
    from langchain.tools import PythonREPLTool

    model = ChatOpenAI(openai_api_base=ADDRESS)
    answer = create_python_agent(model, PythonREPLTool(), "openai-functions").run("Add 1 and 2")
    keep_only_digests()
    return answer


def database():
    from langchain import SQLDatabase
    from langchain.chat_models import ChatOpenAI
    from langchain_experimental.sql import SQLDatabaseChain

    chain = SQLDatabaseChain.from_llm(ChatOpenAI(openai_api_base=ADDRESS), SQLDatabase.from_uri("sqlite://"))
    chain.return_sql = True
    answer = chain.run("How many cups?")
    keep_only_digests()
    return answer


def result_of(name):
    sent.clear()
    try:
        return {"returned": globals()[name](), "sent": list(sent)}
    except Exception:
        return {"failed": traceback.format_exc()}


if __name__ == "__main__":
    results = {name: result_of(name) for name in sys.argv[1:]}
    print("\n" + json.dumps(results))
