"""The changes between releases that we follow, and how `find_changes.py` tells that a release has one."""

from __future__ import annotations

from typing import NamedTuple


class Change(NamedTuple):
    name: str
    package: str
    files: str
    """Modules of the package, as paths without `.py`."""
    mark: str
    """A pattern that one of those files holds from the change on."""
    before: str
    """What earlier releases did, for `scan` and the manual."""
    places: str = ""
    """Where `scan` warns: `Name`, `family:Name` or `.method`, with `+keyword` or `-keyword` that it has or lacks."""


_CHAT = "chat_models/base"
_PARTNER_CHAT = "langchain_openai:ChatOpenAI{0} langchain_openai:AzureChatOpenAI{0}"
_TOOLS = "tools tools/base tools/structured tools/render"
_FUNCTIONS = "utils/function_calling"
_FUNCTION_SENDERS = (
    ".bind_tools .bind_functions OpenAIFunctionsAgent OPENAI_FUNCTIONS create_openai_functions_agent "
    "create_openai_tools_agent create_tool_calling_agent format_tool_to_openai_function convert_to_openai_function "
    "convert_to_openai_tool convert_pydantic_to_openai_function"
)
_TEXT_AGENTS = "ZeroShotAgent ZERO_SHOT_REACT_DESCRIPTION create_react_agent create_json_chat_agent create_xml_agent"

# fmt: off
CHANGES = [
    # OpenAI
    Change("instruct_model", "langchain_community", "llms/openai", 'default="gpt-3.5-turbo-instruct"',
           "`OpenAI()` asked for text-davinci-003", "langchain:OpenAI-model-model_name"),
    Change("two_retries", "langchain", "chat_models/openai", "max_retries: int = 2",
           "`max_retries` was 6"),
    Change("sdk_on_httpx", "openai", "__init__", "httpx",
           "`max_retries` counted tries, 4 to 10 seconds apart, and `REQUESTS_CA_BUNDLE` named the certificates"),
    Change("null_content_beside_call", "langchain", "chat_models/openai adapters/openai", r'\["content"\] = None',
           "a function call was sent back with empty content, not null"),
    Change("query_sent_as_document", "langchain", "embeddings/openai", r"return self.embed_documents\(\[text\]\)",
           "`embed_query` sent its text as it was, and kept the vector's length"),
    Change("no_default_temperature", "langchain_openai", _CHAT, r"temperature: Optional\[float\] = None",
           "`ChatOpenAI` sent temperature 0.7 and n=1", _PARTNER_CHAT.format("-temperature")),
    Change("max_completion_tokens", "langchain_openai", _CHAT, 'alias="max_completion_tokens"',
           "`ChatOpenAI` sent its limit as `max_tokens`", "langchain_openai:ChatOpenAI+max_tokens"),
    Change("azure_max_completion_tokens", "langchain_openai", "chat_models/azure", '"max_completion_tokens"',
           "`AzureChatOpenAI` sent its limit as `max_tokens`", "langchain_openai:AzureChatOpenAI+max_tokens"),
    Change("usage_in_streams", "langchain_openai", _CHAT, r"self\.stream_usage = True",
           "a stream did not ask for its token counts", _PARTNER_CHAT.format("+streaming-stream_usage")),
    Change("structured_by_json_schema", "langchain_openai", _CHAT, r'\] = "json_schema"',
           "structured output used function calling", ".with_structured_output-method"),
    Change("structured_in_one_call", "langchain_openai", _CHAT, r"tool_choice=\w+,\s+parallel_tool_calls=False",
           "structured output did not send `parallel_tool_calls`"),
    Change("true_requires_any_tool", "langchain_openai", _CHAT, r'bool\):\s+tool_choice = "required"',
           "`tool_choice=True` named the one tool"),
    Change("logprobs_false_sent", "langchain_openai", _CHAT, r"logprobs: Optional\[bool\] = ",
           "`ChatOpenAI` did not send `logprobs`"),
    Change("logprobs_unset", "langchain_openai", _CHAT, r"logprobs: Optional\[bool\] = None",
           "`ChatOpenAI` sent `logprobs=False`, once it had that field"),
    Change("no_empty_logit_bias", "langchain_openai", "llms/base", r"self\.logit_bias is not None",
           "`OpenAI` sent an empty `logit_bias`"),
    Change("unnamed_tool_results", "langchain_openai", _CHAT, "supported_props",
           "a tool's result was sent with the tool's name"),
    Change("unicode_in_tool_calls", "langchain_openai", _CHAT, r'json\.dumps\(tool_call\["args"\], ensure_ascii',
           "a tool call was sent back with escapes for what is not ASCII"),

    # Integrations
    Change("litellm_without_limit", "langchain_community", "chat_models/litellm", r"max_tokens: Optional\[int\] = None",
           "`ChatLiteLLM` sent `max_tokens` 256", "ChatLiteLLM-max_tokens"),
    Change("litellm_without_temperature", "langchain_community", "chat_models/litellm",
           r"temperature: Optional\[float\] = None", "`ChatLiteLLM` sent temperature 1", "ChatLiteLLM-temperature"),
    Change("hub_reply_keeps_prompt", "langchain_community", "llms/huggingface_hub", "VALID_TASKS_DICT",
           "`HuggingFaceHub` cut the prompt from a generated text", "HuggingFaceHub"),
    Change("pypdf_metadata", "langchain_community", "document_loaders/parsers/pdf", '"producer": "PyPDF"',
           "`PyPDFLoader` did not strip a page, and gave only `source` and `page`"),
    Change("pymupdf_metadata", "langchain_community", "document_loaders/parsers/pdf", "_purge_metadata",
           "`PyMuPDFLoader` did not strip a page, and kept the names of the file's metadata"),

    # Tools
    Change("tool_description_without_signature", "langchain_core", _TOOLS, r'description_ = f"\{description_',
           "a tool made of a function had its signature in its description", "tool StructuredTool"),
    Change("tool_docstring_dedented", "langchain_core", _TOOLS, r"textwrap\.dedent\(description",
           "a tool's docstring kept its indentation"),
    Change("tool_schema_named_once", "langchain_core", _TOOLS, r"create_schema_from_function\(\s*name, source",
           "the schema of a tool `f` was called `fSchemaSchema`"),
    Change("signature_in_tool_listing", "langchain_core", _TOOLS, r"signature\(tool\.func\)",
           "prompts listed a tool as `name: description`", f"{_TEXT_AGENTS} render_text_description"),
    Change("tool_sent_as_model", "langchain", "tools/convert_to_openai", "convert_pydantic_to_openai_function",
           "a structured tool required all of its arguments"),
    Change("schemas_without_titles", "langchain_core", _FUNCTIONS, "_rm_titles",
           "a function's schema kept its titles and its description", _FUNCTION_SENDERS),
    Change("schema_for_tool_classes", "langchain_core", _FUNCTIONS, "tool_call_schema",
           "a `BaseTool` without `args_schema` took one text, `__arg1`"),
    Change("functions_by_pydantic", "langchain_core", _FUNCTIONS, "create_schema_from_function",
           "a plain function's schema had types only for scalars and models"),
    Change("int_as_integer", "langchain_core", _FUNCTIONS, '"int": "integer"',
           "a plain function's `int` was described as a number"),
    Change("chains_convert_by_core", "langchain", "chains/openai_functions/base", r"utils\.function_calling import",
           "`create_openai_fn_chain` described it so, whatever the core"),
    Change("docstring_for_plain_tools", "langchain_core", "tools/convert", r"or dec_func\.__doc__",
           "`@tool(infer_schema=False)` described a tool `f` as `f tool`"),
    Change("lower_case_list_of_callbacks", "langchain_core", "callbacks/base", r"Callbacks = .*list\[",
           "the signature of `chain.run`, as a prompt lists it, spelled its callbacks with `List`"),
    Change("lower_case_list_and_dict", "langchain", "chains/base", r"tags: Optional\[list\[",
           "that signature spelled its other types with `List` and `Dict`"),
    Change("pydantic_2_schemas", "langchain_core", "tools/base", "model_json_schema",
           "a tool's arguments had the schema of pydantic 1"),
    Change("wikipedia_schema", "langchain_community", "tools/wikipedia/tool", "args_schema",
           "the Wikipedia tool had no `args_schema`", "WikipediaQueryRun"),
    Change("duckduckgo_schema", "langchain", "tools/ddg_search/tool", "args_schema",
           "the DuckDuckGo tools had no `args_schema`"),
    Change("arxiv_schema", "langchain", "tools/arxiv/tool", "args_schema", "the arXiv tool had no `args_schema`"),
    Change("sql_info_schema", "langchain_community", "tools/sql_database/tool", "args_schema",
           "the tool that describes SQL tables had no `args_schema`"),
    Change("sql_tool_schemas", "langchain_community", "tools/sql_database/tool", "_QuerySQLCheckerToolInput",
           "the other SQL tools had no `args_schema`", "SQLDatabaseToolkit"),

    # Agents
    Change("invalid_tool_lists_tools", "langchain", "agents/tools", "available_tool_names",
           "a model that named no tool of its own was told to try another one"),
    Change("single_braces_in_tool_arguments", "langchain", "agents/structured_chat/base", r're\.sub\("}", "}}",',
           "the structured chat agent doubled the braces in its tools' arguments",
           "StructuredChatAgent STRUCTURED_CHAT_ZERO_SHOT_REACT_DESCRIPTION"),
    Change("structured_stop_on_new_line", "langchain", "agents/structured_chat/base", r'"\\nObservation"',
           "the structured chat agent stopped at `Observation` anywhere in a line", "create_structured_chat_agent"),
    Change("fence_may_name_json", "langchain", "agents/structured_chat/output_parser", r"\(\?:json",
           "the structured chat agent could not read a block that began with `json`"),
    Change("fence_on_one_line", "langchain", "agents/structured_chat/output_parser", r"\(\\W",
           "it then took a block with no line break after its fence for the answer"),
    Change("answer_before_action_wins", "langchain", "agents/mrkl/output_parser", "start_index",
           "the zero-shot agent refused an answer that an action followed"),
    Change("input_of_several_lines", "langchain", "agents/conversational/output_parser", "re.DOTALL",
           "the conversational agent gave a tool only the first line of its input"),
    Change("agents_stream", "langchain", "agents/agent", r"self\.runnable\.stream\(",
           "an agent made with `|` did not stream its model"),
    Change("streaming_false_forbids", "langchain_core", "language_models/chat_models", '"streaming" in',
           "`stream()` streamed from a chat model with `streaming=False` too"),
    Change("sql_agent_by_runnable", "langchain_community", "agent_toolkits/sql/base", "RunnableAgent",
           "`create_sql_agent` made a `ZeroShotAgent` or an `OpenAIFunctionsAgent`", "create_sql_agent"),
    Change("sql_prefix_in_text_agent", "langchain_community", "agent_toolkits/sql/base", r'prefix,\s+"\{tools\}"',
           "its text agent, once it was a Runnable, had the prompt of any other agent and no word of SQL"),
    Change("parse_error_explained", "langchain", "agents/agent", "An output parsing error occurred",
           "an executor raised the parser's own error"),

    # Chains and memory
    Change("inputs_checked_inside_run", "langchain", "chains/base", r"try:\s+self\._validate_inputs",
           "a chain checked its inputs before any callback"),
    Change("memory_saved_inside_run", "langchain", "chains/base", r"self\.prep_outputs\([^)]*\)\s+except",
           "a chain checked its outputs and saved memory after `on_chain_end`"),
    Change("chain_start_without_serialized", "langchain", "chains/base", r"on_chain_start\(\s+None",
           "`on_chain_start` got the serialized chain"),
    Change("empty_turns_skipped", "langchain", "chains/conversational_retrieval/base", r"len\(dialogue_turn\.content",
           "an empty message was part of the history that condenses a question"),
    Change("sources_in_any_case", "langchain", "chains/qa_with_sources/base", r"SOURCES\?:",
           "only `SOURCES: ` in capitals began an answer's sources"),
    Change("window_buffer_as_text", "langchain", "memory/buffer_window", "buffer_as_str",
           "a window memory's `buffer` was all of its messages"),
    Change("string_buffer_refuses_messages", "langchain", "memory/buffer", "@pre_init",
           "`ConversationStringBufferMemory` ignored `return_messages`"),
    Change("filter_limit_never_none", "langchain", "retrievers/document_compressors/embeddings_filter", "@pre_init",
           "`EmbeddingsFilter(k=None)` had no limit, where later it has 20"),
    Change("no_dict_is_value_error", "langchain_core", "runnables/passthrough", r"if not isinstance\(\w+, dict\)",
           "`assign` and `pick` raised `AssertionError` for an input that is no dict"),

    # Content blocks
    Change("empty_texts_dropped", "langchain_core", "prompts/chat", "if formatted_text|formatted_text != ",
           "a prompt kept a text block that came out empty"),
    Change("openai_media_converted", "langchain_core", "language_models/chat_models", "_normalize_messages",
           "a chat model got OpenAI's audio and file blocks as they were"),
    Change("media_blocks_of_1x", "langchain_core", "language_models/_utils", "_convert_legacy_v0|langchain_v0",
           "a chat model got media blocks with a `source_type`"),

    # What is printed
    Change("result_with_type", "langchain_core", "outputs/llm_result", r'Literal\["LLMResult',
           "an `LLMResult`, printed or in debug output, had no `type`"),
    Change("generation_with_type", "langchain", "schema/output", r'Literal\["Generation',
           "a generation in debug output had no `type`"),
    Change("pretty_print_with_name", "langchain_core", "messages/base", "Name: ",
           "`pretty_print` left out a message's name"),
    Change("stdout_handler_reads_name", "langchain_core", "callbacks/stdout", '"name" in kwargs',
           "with no serialized chain, `verbose` left out the line `> Entering new chain`"),
    Change("file_handler_without_bold", "langchain_core", "callbacks/file", r'"\\n\\n> Entering',
           "`FileCallbackHandler` wrote its headings in bold"),
    Change("unnumbered_debug_output", "langchain_core", "tracers/stdout", r'f"\{parent\.run_type',
           "debug output numbered each run"),
    Change("cached_tokens_shown", "langchain_community", "callbacks/openai_info", "Prompt Tokens Cached",
           "a printed `get_openai_callback` had no lines for cached and reasoning tokens"),

    # Parsers
    Change("fixing_by_runnable", "langchain", "output_parsers/fix", r"prompt \| llm",
           "the `retry_chain` of a fixing or retrying parser was an `LLMChain`"),
    Change("pydantic_error_shows_object", "langchain", "output_parsers/pydantic", "import (Json|Pydantic)Output",
           "`PydanticOutputParser` quoted the whole reply in its error", "OutputFixingParser"),
    Change("unicode_in_pydantic_instructions", "langchain_core", "output_parsers/pydantic", "ensure_ascii=False",
           "`PydanticOutputParser` escaped what is not ASCII in its instructions", "PydanticOutputParser"),
    Change("unicode_in_json_instructions", "langchain_core", "output_parsers/json", "ensure_ascii=False",
           "`JsonOutputParser` escaped what is not ASCII in its instructions", "JsonOutputParser+pydantic_object"),
    Change("list_cut_at_any_comma", "langchain_core", "output_parsers/list", r'text\.split\(","\)',
           "a list was cut only at a comma and a space"),
    Change("list_read_as_csv", "langchain_core", "output_parsers/list", r"csv\.reader",
           "quotes and line breaks meant nothing in a comma-separated list"),
    Change("troubleshooting_link", "langchain_core", "exceptions", "For troubleshooting",
           "a parser's error had no link"),
    Change("space_after_link", "langchain_core", "exceptions", r'\{error_code\.value\} "',
           "no space followed that link"),
    Change("texts_of_1x", "langchain_core", "exceptions", r"docs\.langchain\.com",
           "the core's instructions and errors had the wording of 0.3"),

    # Documents
    Change("literal_separators", "langchain", "text_splitter", "is_separator_regex",
           "a splitter's separators were patterns",
           "CharacterTextSplitter+separator RecursiveCharacterTextSplitter+separators MarkdownTextSplitter"),
    Change("separator_at_the_end", "langchain_text_splitters", "character", '== "end"',
           '`keep_separator="end"` kept it at the start'),
    Change("no_chunk_after_the_end", "langchain", "text_splitter", r"cur_idx == len\(input_ids\)",
           "a token splitter added chunks that lay wholly in the last overlap", "TokenTextSplitter"),
    Change("start_index_after_overlap", "langchain", "text_splitter", "previous_chunk_len|langchain_text_splitters",
           "`start_index` was the chunk's first place after the previous start"),
    Change("document_text_unescaped", "langchain_core", "documents/base", "def __str__",
           "`str(document)` escaped its text"),
    Change("document_metadata_first", "langchain_core", "documents/base", "class BaseMedia",
           "`repr(document)` began with its text"),
    Change("defaults_left_out_of_repr", "langchain", "load/serializable", "__repr_args__|langchain_core",
           "a message or a document, printed or put in a prompt, showed every field"),
    Change("messages_with_metadata", "langchain_core", "messages/base", "response_metadata",
           "such a message had no id, metadata or token counts"),
    Change("empty_dicts_in_repr", "langchain_core", "load/serializable", "model_fields",
           "a printed message, document or prompt left out empty dicts"),
]
# fmt: on
