"""Every rewrite, by the call that it replaces."""

from __future__ import annotations

from collections.abc import Callable

from langchain_compat._commands.migrate.lcel.construction import Construction
from langchain_compat._commands.migrate.lcel.rewrites import (
    agents,
    arithmetic,
    builders,
    conversational,
    documents,
    entities,
    functions,
    llm,
    loaders,
    long_text,
    map_reduce,
    memory,
    recalled,
    retrieval,
    routers,
    saved,
    sequential,
    shared_memory,
    sql,
    sql_agent,
    structured,
    summaries,
    text_agents,
)

REWRITES: dict[str, Callable[[Construction], object]] = {
    "LLMChain": text_agents.planning_chain,
    "LLMChain.from_string": llm.from_string,
    "ConversationChain": llm.conversation,
    "SequentialChain": sequential.sequential,
    "SimpleSequentialChain": sequential.simple_sequential,
    "TransformChain": sequential.transform,
    "ConversationBufferMemory": memory.buffer,
    "ConversationBufferWindowMemory": memory.buffer,
    "ConversationSummaryMemory": summaries.shortened,
    "ConversationSummaryBufferMemory": summaries.shortened,
    "ConversationTokenBufferMemory": summaries.shortened,
    "ConversationEntityMemory": entities.entities,
    "VectorStoreRetrieverMemory": recalled.vector_store,
    "ReadOnlySharedMemory": shared_memory.read_only,
    "CombinedMemory": shared_memory.combined,
    "load_qa_chain": loaders.loader,
    "load_qa_with_sources_chain": loaders.loader,
    "load_summarize_chain": loaders.loader,
    "StuffDocumentsChain": documents.stuff_class,
    "RefineDocumentsChain": documents.refine_class,
    "MapReduceDocumentsChain": map_reduce.map_reduce_class,
    "ReduceDocumentsChain": map_reduce.reduce_class,
    "AnalyzeDocumentChain": long_text.analyze_document,
    "QAGenerationChain.from_llm": long_text.qa_generation,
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
    "ChatVectorDBChain": conversational.conversational,
    "ChatVectorDBChain.from_llm": conversational.conversational,
    "LLMRouterChain.from_llm": routers.router,
    "MultiPromptChain": routers.multi_prompt,
    "MultiRouteChain": routers.multi_prompt,
    "MultiPromptChain.from_prompts": routers.from_prompts,
    "create_extraction_chain": structured.extraction,
    "create_extraction_chain_pydantic": structured.extraction,
    "create_tagging_chain": structured.extraction,
    "create_tagging_chain_pydantic": structured.extraction,
    "create_structured_output_chain": structured.structured_output,
    "create_structured_output_runnable": structured.structured_output,
    "create_openai_fn_chain": structured.function_call,
    "create_openai_fn_runnable": structured.function_call,
    "LLMMathChain": arithmetic.math_chain,
    "LLMMathChain.from_llm": arithmetic.math_chain,
    "create_sql_query_chain": sql.query_chain,
    "create_sql_agent": sql_agent.sql_agent,
    "create_stuff_documents_chain": builders.stuff_documents,
    "create_retrieval_chain": builders.retrieval,
    "create_history_aware_retriever": builders.history_aware,
    "create_tool_calling_agent": agents.tool_calling,
    "create_openai_tools_agent": agents.tool_calling,
    "create_openai_functions_agent": functions.agent,
    "OpenAIFunctionsAgent": functions.agent,
    "OpenAIFunctionsAgent.from_llm_and_tools": functions.agent,
    "initialize_agent": text_agents.initialize,
    **{f"{name}.from_llm_and_tools": text_agents.from_llm_and_tools for name in text_agents.CLASSES},
    **dict.fromkeys(text_agents.AROUND_A_CHAIN, text_agents.around_a_chain),
    "create_react_agent": text_agents.created,
    "create_json_chat_agent": text_agents.created,
    "create_structured_chat_agent": text_agents.created,
    "create_self_ask_with_search_agent": text_agents.created_self_ask,
    "load_chain": saved.load_chain,
    "AgentExecutor": agents.executor,
    "AgentExecutor.from_agent_and_tools": agents.executor,
}
# What the other `create_*` functions made was a pipe or an agent, whose callers stay as they are.
CREATE_A_CHAIN = {
    kind for kind, rewrite in REWRITES.items() if rewrite.__module__ == structured.__name__ and "_chain" in kind
} | {"create_sql_agent"}


def reason_to_stay(kind: str) -> str:
    if kind.startswith(("APIChain", "LLMRequestsChain")):
        return "it checks each address that it fetches, redirects included, and short code would not"
    if kind in ("create_csv_agent", "create_pandas_dataframe_agent", "create_python_agent"):
        return "it runs the Python that a model writes, with a tool that only langchain-experimental has"
    return "there is no rewrite for it"
