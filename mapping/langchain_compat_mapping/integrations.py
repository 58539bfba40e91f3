"""What we know of the integrations that old programs use most. `moves.py` says which package has each."""

KEPT_BY_COMMUNITY = frozenset("Chroma HuggingFaceEmbeddings Ollama OllamaEmbeddings".split())
"""langchain-community still has the old code of these, and it works, so it is preferred to their partner package."""

ADAPTED = {"langchain_anthropic": "anthropic", "langchain_ollama": "ollama"}
"""An old path gives not the class of these packages, but its subclass in this module of `hook/adapters`."""

CLIENTS = {
    name: (module, requirement)
    for module, requirement, names in (
        ("arxiv", "arxiv", "ArxivAPIWrapper ArxivLoader ArxivRetriever"),
        ("bs4", "beautifulsoup4", "BSHTMLLoader WebBaseLoader"),
        ("chromadb", "chromadb>=1", "Chroma"),
        ("ddgs", "ddgs", "DuckDuckGoSearchAPIWrapper DuckDuckGoSearchResults DuckDuckGoSearchRun"),
        ("docx2txt", "docx2txt", "Docx2txtLoader"),
        ("faiss", "faiss-cpu", "FAISS"),
        ("fitz", "pymupdf", "PyMuPDFLoader"),
        ("gpt4all", "gpt4all", "GPT4All GPT4AllEmbeddings"),
        ("huggingface_hub", "huggingface-hub", "HuggingFaceHub HuggingFaceHubEmbeddings"),
        ("InstructorEmbedding", "InstructorEmbedding", "HuggingFaceInstructEmbeddings"),
        ("jq", "jq", "JSONLoader"),
        ("llama_cpp", "llama-cpp-python", "LlamaCpp LlamaCppEmbeddings"),
        ("networkx", "networkx", "ConversationKGMemory NetworkxEntityGraph"),
        ("nltk", "nltk", "NLTKTextSplitter"),
        ("openai", "openai", "AzureChatOpenAI AzureOpenAI AzureOpenAIEmbeddings ChatOpenAI OpenAI OpenAIChat"),
        ("openai", "openai", "OpenAIEmbeddings"),
        ("pypdf", "pypdf", "PyPDFDirectoryLoader PyPDFLoader"),
        ("rank_bm25", "rank-bm25", "BM25Retriever"),
        ("redis", "redis", "RedisChatMessageHistory RedisEntityStore"),
        ("sentence_transformers", "sentence-transformers", "HuggingFaceEmbeddings SentenceTransformerEmbeddings"),
        ("sentence_transformers", "sentence-transformers", "HuggingFaceBgeEmbeddings"),
        ("serpapi", "google-search-results", "SerpAPIWrapper"),
        ("spacy", "spacy", "SpacyTextSplitter"),
        ("sqlalchemy", "SQLAlchemy[asyncio]", "SQLAlchemyCache SQLChatMessageHistory SQLRecordManager"),
        ("supabase", "supabase", "SupabaseVectorStore"),
        ("tiktoken", "tiktoken", "TokenTextSplitter"),
        ("transformers", "transformers", "HuggingFacePipeline"),
        ("unstructured", "unstructured", "UnstructuredFileLoader UnstructuredPDFLoader UnstructuredURLLoader"),
        ("wikipedia", "wikipedia", "WikipediaAPIWrapper WikipediaLoader WikipediaQueryRun WikipediaRetriever"),
        ("youtube_transcript_api", "youtube-transcript-api>=1", "YoutubeLoader"),
    )
    for name in names.split()
}
"""What a class imports on first use, beside its own package: the module, and the requirement that brings it."""

_MESSAGES = (
    "it now calls Anthropic's Messages API, so the prompt is sent as messages and not as one text; "
    "Anthropic has retired claude-2, the default, so name a successor with --model claude-2=NEW"
)
_ROUTER = "it now calls router.huggingface.co, which serves fewer models; check that yours is among them"
_DDGS = "it now searches with ddgs, which asks other engines besides DuckDuckGo"

DIFFERENCES = {
    "Anthropic": _MESSAGES,
    "ChatAnthropic": _MESSAGES,
    "ChatOllama": "system= and template= are no longer sent; put the system text in a message",
    "DuckDuckGoSearchAPIWrapper": _DDGS,
    "DuckDuckGoSearchResults": _DDGS,
    "DuckDuckGoSearchRun": _DDGS,
    "HuggingFaceHub": _ROUTER,
    "HuggingFaceHubEmbeddings": _ROUTER,
    "Pinecone": "it now finds an index by its name, and uses the environment only to create one",
}
"""What stays different under an old path, for `scan`."""

REQUESTS_TOOLS = ("requests_get", "requests_post", "requests_patch", "requests_put", "requests_delete")
DANGEROUS_TOOLS = ("python_repl", "requests", *REQUESTS_TOOLS, "terminal")
"""`load_tools` gives these only with `allow_dangerous_tools`."""

REMOVED_TOOLS = ("pal-math", "pal-colored-objects")
