"""Facts about OpenAI's models: which are retired, how much each takes, and how tiktoken files its vocabularies."""

from __future__ import annotations

from typing import NamedTuple

TABLE_DATE = "2026-10-01"


class RetiredModel(NamedTuple):
    shutdown: str
    """The day from which OpenAI refuses it, as YYYY-MM-DD. Some are still to come."""
    successor: str
    note: str = ""

    @property
    def is_gone(self) -> bool:
        """Whether the day had come when this table was read. OpenAI has put such days off before."""
        return self.shutdown < TABLE_DATE

    def advice(self, model: str) -> str:
        event = f"retired {model} on" if self.is_gone else f"announced the shutdown of {model} for"
        return f"OpenAI {event} {self.shutdown}; use {self.successor}{self.note}"


_NEEDS_CHAT = ", a chat model, through ChatOpenAI or OpenAIChat"
_NEEDS_NEW_VECTORS = ", and embed your stored texts again"
_GPT_3 = "ada babbage curie davinci"
_FIRST_EMBEDDINGS = " ".join(
    [f"text-similarity-{size}-001 text-search-{size}-doc-001 text-search-{size}-query-001" for size in _GPT_3.split()]
    + [f"code-search-{size}-code-001 code-search-{size}-text-001" for size in ("ada", "babbage")]
)

# From https://developers.openai.com/api/docs/deprecations, as of TABLE_DATE. Where the successor named there is
# retired too, this has the one that followed it.
_SHUTDOWNS = (
    ("2024-01-04", "gpt-5.6-terra", _NEEDS_CHAT, f"{_GPT_3} text-ada-001 text-babbage-001 text-curie-001"),
    ("2024-01-04", "gpt-5.6-terra", _NEEDS_CHAT, "text-davinci-001 text-davinci-002 text-davinci-003 code-davinci-002"),
    ("2024-01-04", "text-embedding-3-small", _NEEDS_NEW_VECTORS, _FIRST_EMBEDDINGS),
    ("2024-09-13", "gpt-5.6-terra", "", "gpt-3.5-turbo-0301 gpt-3.5-turbo-0613 gpt-3.5-turbo-16k-0613"),
    ("2024-12-06", "gpt-6-luna", "", "gpt-4-vision-preview gpt-4-1106-vision-preview"),
    ("2025-06-06", "gpt-6-luna", "", "gpt-4-32k gpt-4-32k-0314 gpt-4-32k-0613"),
    ("2025-07-14", "gpt-6-luna", "", "gpt-4.5-preview"),
    ("2025-07-28", "gpt-5.6-sol", "", "o1-preview"),
    ("2025-10-27", "gpt-5.6-terra", "", "o1-mini"),
    ("2026-02-17", "gpt-5.6-sol", "", "chatgpt-4o-latest"),
    ("2026-03-26", "gpt-5.6-sol", "", "gpt-4-0314 gpt-4-0125-preview gpt-4-turbo-preview"),
    ("2026-07-23", "gpt-5.6-sol", "", "gpt-5-chat-latest gpt-5.1-chat-latest"),
    ("2026-09-28", "gpt-5.6-terra", _NEEDS_CHAT, "gpt-3.5-turbo-instruct babbage-002 davinci-002"),
    ("2026-09-28", "gpt-5.6-terra", "", "gpt-3.5-turbo-1106"),
    ("2026-10-23", "gpt-5.6-terra", "", "gpt-3.5-turbo gpt-3.5-turbo-0125 o4-mini o4-mini-2025-04-16"),
    ("2026-10-23", "gpt-5.6-sol", "", "gpt-4 gpt-4-0613 gpt-4-1106-preview gpt-4-turbo gpt-4-turbo-2024-04-09"),
    ("2026-10-23", "gpt-5.6-sol", "", "gpt-4o-2024-05-13 o1 o1-2024-12-17 o3-mini o3-mini-2025-01-31"),
    ("2026-10-23", "gpt-5.6-luna", "", "gpt-4.1-nano gpt-4.1-nano-2025-04-14"),
    ("2026-12-11", "gpt-5.6-sol", "", "gpt-5 gpt-5-2025-08-07 o3 o3-2025-04-16"),
    ("2026-12-11", "gpt-5.6-terra", "", "gpt-5-mini gpt-5-mini-2025-08-07"),
    ("2026-12-11", "gpt-5.6-luna", "", "gpt-5-nano gpt-5-nano-2025-08-07"),
    ("2027-01-14", "gpt-6-luna", "", "gpt-4o gpt-4o-2024-08-06 gpt-4o-2024-11-20 gpt-4o-mini gpt-4o-mini-2024-07-18"),
    ("2027-01-14", "gpt-6-luna", "", "gpt-4.1 gpt-4.1-2025-04-14 gpt-4.1-mini gpt-4.1-mini-2025-04-14"),
)

RETIRED_MODELS: dict[str, RetiredModel] = {
    model: RetiredModel(day, successor, note) for day, successor, note, models in _SHUTDOWNS for model in models.split()
}

# The sizes that LangChain assumed, since `max_tokens=-1` must ask for as much as it did.
CONTEXT_SIZES: dict[str, int] = {
    model: size
    for size, models in {
        2040: "text-babbage-001",
        2048: "code-cushman-001 code-cushman-002",
        2049: f"{_GPT_3} text-ada-001 text-curie-001",
        4096: "gpt-3.5-turbo gpt-3.5-turbo-0301 gpt-3.5-turbo-0613 gpt-3.5-turbo-instruct",
        4097: "text-davinci-002 text-davinci-003",
        8001: "code-davinci-001 code-davinci-002",
        8192: "gpt-4 gpt-4-0314 gpt-4-0613",
        16385: "gpt-3.5-turbo-16k gpt-3.5-turbo-16k-0613",
        32768: "gpt-4-32k gpt-4-32k-0314 gpt-4-32k-0613",
        128000: "gpt-4o gpt-4o-2024-05-13 gpt-4o-mini",
    }.items()
    for model in models.split()
}

# For each vocabulary, its file name in tiktoken's cache and the SHA-256 of its content.
TIKTOKEN_VOCABULARIES: dict[str, tuple[str, str]] = {
    "r50k_base": (
        "0ea1e91bbb3a60f729a8dc8f777fd2fc07cd8df4",
        "306cd27f03c1a714eca7108e03d66b7dc042abe8c258b44c199a7ed9838dd930",
    ),
    "p50k_base": (
        "ec7223a39ce59f226a68acc30dc1af2788490e15",
        "94b5ca7dff4d00767bc256fdd1b27e5b17361d7b8a5f968547f9f23eb70d2069",
    ),
    "cl100k_base": (
        "9b5ad71b2ce5302211f9c61530b329a4922fc6a4",
        "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7",
    ),
    "o200k_base": (
        "fb374d419588a4632f3f557e76b4b70aebbca790",
        "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d",
    ),
}
