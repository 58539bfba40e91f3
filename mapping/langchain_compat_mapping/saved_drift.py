"""How saved files differ from release to release, and from today's classes."""

SLOTS = {
    "llm": "llm",
    "prompt": "prompt",
    "prefix": "prompt",
    "suffix": "prompt",
    "chain": "chain",
    "chains": "chain",
    "generator": "chain",
    "parser": "parser",
    "parsers": "parser",
    "agent": "agent",
    "memory": "memory",
    "messages": "message",
    "selector": "example_selector",
    "tools": "tools",
    **dict.fromkeys(["first", "middle", "last", "bound"], "runnable"),
}
"""What a field holds, by the last word of its name. A `_type` means something only within its kind."""

_CLIENT = {"openai_api_key", "model_name", "model_kwargs", "n", "streaming"}
SHAPES = {
    "prompt": (
        ({"messages"}, "ChatPromptTemplate"),
        ({"pipeline_prompts"}, "PipelinePromptTemplate"),
        ({"example_prompt", "suffix"}, "FewShotPromptTemplate"),
        ({"template"}, "PromptTemplate"),  # Prompts had no `_type` before 0.0.70.
        ({"template_path"}, "PromptTemplate"),
    ),
    "chain": (
        ({"chains", "strip_outputs"}, "SimpleSequentialChain"),
        ({"chains", "input_variables"}, "SequentialChain"),
        ({"first", "middle", "last"}, "RunnableSequence"),
        ({"llm", "prompt", "return_final_only"}, "LLMChain"),  # 0.3 wrote no `_type` below the top.
    ),
    "llm": (
        ({"bound", "kwargs"}, "RunnableBinding"),
        # The first chat models, and any model inside an agent of 0.3, were written as their bare fields.
        (_CLIENT | {"best_of", "deployment_name"}, "AzureOpenAI@langchain_community.llms.openai"),
        (_CLIENT | {"best_of"}, "OpenAI@langchain_community.llms.openai"),
        (_CLIENT | {"deployment_name"}, "AzureChatOpenAI@langchain_community.chat_models.azure_openai"),
        (_CLIENT, "ChatOpenAI@langchain_community.chat_models.openai"),
    ),
    "message": (
        ({"variable_name"}, "MessagesPlaceholder"),
        ({"prompt", "role"}, "ChatMessagePromptTemplate"),
        ({"examples", "example_prompt"}, "FewShotChatMessagePromptTemplate"),
    ),
    "example_selector": (({"examples", "max_length"}, "LengthBasedExampleSelector"),),
}
"""The class of an object that was written without a `_type`, by keys that only this class has."""

RENAMED_CLASSES = {
    "NoOpOutputParser": "StrOutputParser",
    "SimpleJsonOutputParser": "JsonOutputParser",
    "_HashedDocument": "Document",
    "_ChatModelBinding": "RunnableBinding",
}

RENAMED_FIELDS = {
    "RunnableParallel": {"steps": "steps__"},
    "RunnableMap": {"steps": "steps__"},
    "ReduceDocumentsChain": {
        "combine_document_chain": "combine_documents_chain",
        "collapse_document_chain": "collapse_documents_chain",
    },
    "MapReduceDocumentsChain": {
        "return_map_steps": "return_intermediate_steps",
        "combine_documents_chain": "combine_document_chain",
        "collapse_documents_chain": "collapse_document_chain",
    },
    "RefineDocumentsChain": {"return_refine_steps": "return_intermediate_steps"},
    "StructuredPrompt": {"schema": "schema_"},
    "ChatPromptTemplate": {"prompt_messages": "messages"},  # Early JavaScript releases.
    "TransformChain": {"transform_cb": "transform", "atransform_cb": "atransform"},
}

OLD_ARGUMENTS = frozenset(["combine_document_chain", "collapse_document_chain", "template_format"])
"""Arguments that classes still take, though they have no field of that name."""

OBSOLETE_FIELDS = frozenset(["is_chunk", "example", "return_values", "lc_kwargs"])
"""Fields that did nothing for the classes that have lost them."""

REBUILT_FIELDS = frozenset(
    """
    input_types input_type custom_input_type custom_output_type client async_client root_client root_async_client
    bash_process code_validations encoding_matcher example_text_lengths
    """.split()
)
"""Fields whose unsaved values are type hints, or objects that the class makes for itself."""

DISPENSABLE_FIELDS = frozenset(["callbacks", "callback_manager", "cache", "rate_limiter"])
"""Fields whose unsaved values do not change a request or an answer. Loading goes on without them, and warns."""

SUPPLIED_FIELDS = {
    "retriever": "retriever",
    "vectorstore": "vectorstore",
    "requests_wrapper": "requests_wrapper",
    "base_embeddings": "embeddings",
    "database": "database",
    "graph": "graph",
    "tools": "tools",
    "llm": "llm",
}
"""Fields that files leave out, each with the keyword by which the caller gives it."""

NAMED_VALUES = {
    "builtins": """
        str int float bool list dict len BaseException Exception ValueError TypeError KeyError IndexError LookupError
        RuntimeError TimeoutError ConnectionError OSError AssertionError AttributeError NotImplementedError
        ArithmeticError ZeroDivisionError
    """.split(),
    "openai": """
        OpenAIError APIError APIStatusError APIConnectionError APITimeoutError RateLimitError InternalServerError
        BadRequestError AuthenticationError
    """.split(),
    "langchain_core": ["SystemMessage", "HumanMessage", "AIMessage", "OutputParserException"],
}
"""Classes and functions that a file holds by name only, and that are safe to hand to the field that held them."""

YAML_SEQUENCES = ("tuple", "list")
YAML_WRAPPERS: dict[str, str | int] = {"SecretStr": "_secret_value", "AgentType": 0, "set": 0, "frozenset": 0}
"""Python objects in YAML that only wrap a value, with the place of that value in their state."""

OPENAI_CLASSES = {
    "OpenAI": ("langchain_community.llms.openai", True),
    "AzureOpenAI": ("langchain_community.llms.openai", True),
    "OpenAIChat": ("langchain_community.llms.openai", False),
    "ChatOpenAI": ("langchain_community.chat_models.openai", True),
    "AzureChatOpenAI": ("langchain_community.chat_models.azure_openai", True),
}
"""The origin of each old client, and whether `langchain_openai` has a class of the same name and id."""

OPENAI_RENAMED = {
    "model": "model_name",
    "stream": "streaming",
    "timeout": "request_timeout",
    "base_url": "openai_api_base",
    "api_base": "openai_api_base",
    "api_key": "openai_api_key",
    "api_type": "openai_api_type",
    "api_version": "openai_api_version",
    "organization": "openai_organization",
    "max_completion_tokens": "max_tokens",
    "stop_sequences": "stop",
    # JavaScript.
    "open_ai_api_key": "openai_api_key",
    "azure_openai_api_key": "openai_api_key",
    "azure_openai_api_version": "openai_api_version",
    "azure_openai_api_deployment_name": "deployment_name",
}
AZURE_RENAMED = {"engine": "deployment_name", "azure_deployment": "deployment_name"}

PARTNER_MARKS = frozenset(["max_completion_tokens", "stream_usage", "output_version", "use_responses_api"])
"""Settings that only `langchain_openai` wrote."""

OPENAI_SECRETS = {
    "openai_api_key": ("AZURE_OPENAI_API_KEY", "OPENAI_API_KEY"),
    "azure_ad_token": ("AZURE_OPENAI_AD_TOKEN",),
}

INHERITED_TYPES = frozenset([("parser", "list")])
"""Each was the `_type` of an abstract class, with one subclass in the release and any number in programs."""

OLD_COMPLETION_MODEL = "text-davinci-003"
"""The model of an `OpenAI` that was given none, in all but the last releases that wrote only what was given."""

OLD_CHAT_TEMPERATURE = 0.7
"""What a chat model sent when it was given none, until langchain-openai 0.3."""

LATER_FIELDS = frozenset(
    ["name", "tags", "metadata", "optional_variables", "collapse_max_retries", "response_if_no_docs_found"]
)
"""Fields that early releases refuse. `save()` writes one only when it is in use."""

_SPLITTER = ("chunk_size", "chunk_overlap", "length_function", "keep_separator", "add_start_index", "strip_whitespace")
SPLITTER_ARGUMENTS = {
    "CharacterTextSplitter": ("separator", "is_separator_regex", *_SPLITTER),
    "RecursiveCharacterTextSplitter": ("separators", "is_separator_regex", *_SPLITTER),
}
"""A splitter keeps each argument in a private attribute of the same name."""
