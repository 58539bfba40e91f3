"""Every rewrite, by the call that it replaces."""

from __future__ import annotations

from collections.abc import Callable

from langchain_compat._commands.migrate.lcel.construction import Construction
from langchain_compat._commands.migrate.lcel.rewrites import (
    agents,
    builders,
    conversational,
    documents,
    functions,
    llm,
    memory,
    retrieval,
    saved,
    sequential,
)

REWRITES: dict[str, Callable[[Construction], object]] = {
    "LLMChain": llm.llm_chain,
    "LLMChain.from_string": llm.from_string,
    "ConversationChain": llm.conversation,
    "SequentialChain": sequential.sequential,
    "SimpleSequentialChain": sequential.simple_sequential,
    "TransformChain": sequential.transform,
    "ConversationBufferMemory": memory.buffer,
    "ConversationBufferWindowMemory": memory.buffer,
    "load_qa_chain": documents.loader,
    "load_qa_with_sources_chain": documents.loader,
    "load_summarize_chain": documents.loader,
    "StuffDocumentsChain": documents.stuff_class,
    "RetrievalQA": retrieval.retrieval_qa,
    "RetrievalQA.from_chain_type": retrieval.retrieval_qa,
    "RetrievalQA.from_llm": retrieval.retrieval_qa,
    "VectorDBQA.from_chain_type": retrieval.retrieval_qa,
    "VectorDBQA.from_llm": retrieval.retrieval_qa,
    "RetrievalQAWithSourcesChain": retrieval.with_sources,
    "RetrievalQAWithSourcesChain.from_chain_type": retrieval.with_sources,
    "RetrievalQAWithSourcesChain.from_llm": retrieval.with_sources,
    "VectorDBQAWithSourcesChain.from_chain_type": retrieval.with_sources,
    "VectorDBQAWithSourcesChain.from_llm": retrieval.with_sources,
    "ConversationalRetrievalChain": conversational.conversational,
    "ConversationalRetrievalChain.from_llm": conversational.conversational,
    "create_stuff_documents_chain": builders.stuff_documents,
    "create_retrieval_chain": builders.retrieval,
    "create_history_aware_retriever": builders.history_aware,
    "create_tool_calling_agent": agents.tool_calling,
    "create_openai_tools_agent": agents.tool_calling,
    "create_openai_functions_agent": functions.agent,
    "OpenAIFunctionsAgent": functions.agent,
    "OpenAIFunctionsAgent.from_llm_and_tools": functions.agent,
    "initialize_agent": functions.initialize,
    "load_chain": saved.load_chain,
    "AgentExecutor": agents.executor,
    "AgentExecutor.from_agent_and_tools": agents.executor,
}
# What the other `create_*` functions made was a pipe or an agent, whose callers stay as they are.
CREATE_AN_LLM_CHAIN = {
    f"create_{name}"
    for name in "extraction_chain extraction_chain_pydantic tagging_chain tagging_chain_pydantic".split()
    + "structured_output_chain openai_fn_chain".split()
}


def reason_to_stay(kind: str) -> str:
    if "agent" in kind.lower():
        return agents.OTHER_REQUESTS
    if "Memory" in kind:
        return "only buffer and window memories are rewritten"
    return "there is no rewrite for it"
