"""The classes that a saved file may name. A class is `Name`, or `Name@origin` as in `symbols.tsv`."""

# fmt: off
_PROMPT_TYPES = {
    "chat": "ChatPromptTemplate", "dict-prompt": "DictPromptTemplate", "few_shot": "FewShotPromptTemplate",
    "few_shot_with_templates": "FewShotPromptWithTemplates", "image-prompt": "ImagePromptTemplate",
    "prompt": "PromptTemplate",
}
_CHAIN_TYPES = {
    "api_chain": "APIChain", "chat-vector-db": "ChatVectorDBChain",
    "elasticsearch_database_chain": "ElasticsearchDatabaseChain", "graph_aql_chain": "ArangoGraphQAChain",
    "graph_cypher_chain": "GraphCypherQAChain", "hyde_chain": "HypotheticalDocumentEmbedder",
    "llm_bash_chain": "LLMBashChain", "llm_chain": "LLMChain", "llm_checker_chain": "LLMCheckerChain",
    "llm_math_chain": "LLMMathChain", "llm_requests_chain": "LLMRequestsChain",
    "llm_summarization_checker_chain": "LLMSummarizationCheckerChain",
    "llm_symbolic_math_chain": "LLMSymbolicMathChain", "map_reduce_documents_chain": "MapReduceDocumentsChain",
    "map_rerank_documents_chain": "MapRerankDocumentsChain", "nat_bot_chain": "NatBotChain", "pal_chain": "PALChain",
    "pebblo_retrieval_qa": "PebbloRetrievalQA", "qa_with_sources_chain": "QAWithSourcesChain",
    "reduce_documents_chain": "ReduceDocumentsChain", "refine_documents_chain": "RefineDocumentsChain",
    "retrieval_qa": "RetrievalQA", "retrieval_qa_with_sources_chain": "RetrievalQAWithSourcesChain",
    "sql_database_chain": "SQLDatabaseChain", "sql_database_sequential_chain": "SQLDatabaseSequentialChain",
    "stuff_documents_chain": "StuffDocumentsChain", "vector_db_qa": "VectorDBQA",
    "vector_db_qa_with_sources_chain": "VectorDBQAWithSourcesChain",
}
_AGENT_TYPES = {
    "chat-conversational-react-description": "ConversationalChatAgent", "chat-zero-shot-react-description": "ChatAgent",
    "conversational-react-description": "ConversationalAgent", "openai-functions": "OpenAIFunctionsAgent",
    "openai-multi-functions": "OpenAIMultiFunctionsAgent", "react-docstore": "ReActDocstoreAgent",
    "self-ask-with-search": "SelfAskWithSearchAgent",
    "structured-chat-zero-shot-react-description": "StructuredChatAgent",
    "zero-shot-react-description": "ZeroShotAgent",
}
_PARSER_TYPES = {
    "agent_trajectory": "TrajectoryOutputParser", "api_requester": "APIRequesterOutputParser",
    "api_responder": "APIResponderOutputParser", "bash": "BashOutputParser",
    "boolean_output_parser": "BooleanOutputParser", "chat": "ChatOutputParser", "combining": "CombiningOutputParser",
    "comma-separated-list": "CommaSeparatedListOutputParser",
    "conversational": "ConvoOutputParser@langchain.agents.conversational.output_parser",
    "conversational_chat": "ConvoOutputParser@langchain.agents.conversational_chat.output_parser",
    "criteria_result": "CriteriaResultOutputParser", "datetime": "DatetimeOutputParser", "default": "StrOutputParser",
    "guardrails": "GuardrailsOutputParser", "json-agent": "JSONAgentOutputParser",
    "json_functions": "JsonOutputFunctionsParser@langchain_core.output_parsers.openai_functions",
    "kinetica_sql_output_parser": "KineticaSqlOutputParser", "list": "CommaSeparatedListOutputParser",
    "markdown-list": "MarkdownListOutputParser", "mrkl": "MRKLOutputParser",
    "numbered-list": "NumberedListOutputParser", "openai-functions-agent": "OpenAIFunctionsAgentOutputParser",
    "openai-tools-agent-output-parser": "OpenAIToolsAgentOutputParser", "output_fixing": "OutputFixingParser",
    "pairwise_string_result": "PairwiseStringResultOutputParser", "pydantic": "PydanticOutputParser",
    "react": "ReActOutputParser", "react-json-single-input": "ReActJsonSingleInputOutputParser",
    "react-single-input": "ReActSingleInputOutputParser", "regex_dict_parser": "RegexDictParser",
    "regex_parser": "RegexParser", "retry": "RetryOutputParser", "retry_with_error": "RetryWithErrorOutputParser",
    "self_ask": "SelfAskOutputParser", "simple_json_output_parser": "JsonOutputParser",
    "structured": "StructuredOutputParser", "structured_chat": "StructuredChatOutputParser",
    "structured_chat_with_retries": "StructuredChatOutputParserWithRetries",
    "tools-agent-output-parser": "ToolsAgentOutputParser", "xml": "XMLOutputParser",
    "xml-agent": "XMLAgentOutputParser", "yaml": "YamlOutputParser",
}
_LLM_TYPES = {
    "Anyscale LLM": "Anyscale", "ExLlamaV2": "ExLlamaV2", "IBM watsonx.ai": "WatsonxLLM",
    "LiteLLMRouter": "ChatLiteLLMRouter", "NIBittensorLLM": "NIBittensorLLM", "Sambastudio LLM": "SambaStudio",
    "Sambaverse LLM": "Sambaverse", "SparkLLM": "SparkLLM", "VolcEngineMaasLLM": "VolcEngineMaasLLM",
    "Yuan2.0": "Yuan2", "ai21": "AI21", "aleph_alpha": "AlephAlpha", "alpeh_alpha": "AlephAlpha",
    "amazon_api_gateway": "AmazonAPIGateway", "amazon_bedrock": "Bedrock", "amazon_bedrock_chat": "BedrockChat",
    "anthropic": "Anthropic", "anthropic-chat": "ChatAnthropic", "anthropic-llm": "Anthropic", "anyscale": "Anyscale",
    "anyscale-chat": "ChatAnyscale", "aphrodite": "Aphrodite", "arcee": "Arcee", "aviary": "Aviary",
    "azure": "AzureOpenAI@langchain_community.llms.openai",
    "azure-openai-chat": "AzureChatOpenAI@langchain_community.chat_models.azure_openai",
    "azureml_chat_endpoint": "AzureMLChatOnlineEndpoint", "azureml_endpoint": "AzureMLOnlineEndpoint",
    "baichuan": "BaichuanLLM", "baichuan-chat": "ChatBaichuan", "baichuan-llm": "BaichuanLLM",
    "baidu-qianfan-chat": "QianfanChatEndpoint", "baidu-qianfan-endpoint": "QianfanLLMEndpoint", "banana": "Banana",
    "bananadev": "Banana", "baseten": "Baseten", "beam": "Beam", "bigdl-llm": "BigdlLLM", "cerebriumai": "CerebriumAI",
    "chat-naver": "ChatClovaX", "chat-yuan2": "ChatYuan2", "chat_glm": "ChatGLM", "chat_glm_3": "ChatGLM3",
    "clarifai": "Clarifai", "cloudflare": "CloudflareWorkersAI", "cloudflare-workers-ai": "ChatCloudflareWorkersAI",
    "cohere": "Cohere", "cohere-chat": "ChatCohere", "coze-chat": "ChatCoze", "ctransformers": "CTransformers",
    "ctranslate2": "CTranslate2", "dappier-realtimesearch-chat": "ChatDappierAI", "databricks": "Databricks",
    "databricks-chat": "ChatDatabricks", "deepinfra": "DeepInfra", "deepinfra-chat": "ChatDeepInfra",
    "deepsparse": "DeepSparse", "edenai": "EdenAI", "edenai-chat": "ChatEdenAI", "ernie-bot-chat": "ErnieBotChat",
    "everlyai-chat": "ChatEverlyAI", "fake-chat-model": "FakeChatModel", "fake-list": "FakeListLLM",
    "fake-list-chat-model": "FakeListChatModel@langchain_core.language_models.fake_chat_models",
    "fake-messages-list-chat-model": "FakeMessagesListChatModel@langchain_core.language_models.fake_chat_models",
    "fireworks": "Fireworks", "fireworks-chat": "ChatFireworks", "forefrontai": "ForefrontAI", "friendli": "Friendli",
    "friendli-chat": "ChatFriendli", "generic-fake-chat-model": "GenericFakeChatModel",
    "giga-chat-model": "GigaChat@langchain_community.llms.gigachat", "google-palm-chat": "ChatGooglePalm",
    "google_palm": "GooglePalm", "gooseai": "GooseAI", "gpt-router-chat": "GPTRouter", "gpt4all": "GPT4All",
    "gradient": "GradientLLM", "hf_textgen_inference": "HuggingFaceTextGenInference",
    "huggingface-chat-wrapper": "ChatHuggingFace", "huggingface_endpoint": "HuggingFaceEndpoint",
    "huggingface_hub": "HuggingFaceHub", "huggingface_pipeline": "HuggingFacePipeline",
    "huggingface_textgen_inference": "HuggingFaceTextGenInference", "human-input": "HumanInputLLM",
    "human-input-chat-model": "HumanInputChatModel", "hunyuan-chat": "ChatHunyuan", "ipex-llm": "IpexLLM",
    "javelin-ai-gateway": "JavelinAIGateway", "javelin-ai-gateway-chat": "ChatJavelinAIGateway", "jinachat": "JinaChat",
    "kinetica-sqlassist": "ChatKinetica", "koboldai": "KoboldApiLLM", "konko": "Konko", "konko-chat": "ChatKonko",
    "layerup_security": "LayerupSecurity", "litellm-chat": "ChatLiteLLM", "llama-cpp-python": "ChatLlamaCpp",
    "llama.cpp": "LlamaCpp", "llamacpp": "LlamaCpp", "llamafile": "Llamafile", "manifest": "ManifestWrapper",
    "maritalk": "ChatMaritalk", "minimax": "Minimax", "mlflow": "Mlflow", "mlflow-ai-gateway": "MlflowAIGateway",
    "mlflow-ai-gateway-chat": "ChatMLflowAIGateway", "mlflow-chat": "ChatMlflow", "mlflow-gateway": "MlflowAIGateway",
    "mlx-chat-wrapper": "ChatMLX", "mlx_pipeline": "MLXPipeline", "modal": "Modal", "moonshot": "Moonshot",
    "mosaic": "MosaicML", "mosaicml": "MosaicML", "nebula": "Nebula", "nebula-chat": "ChatNebula",
    "nibittensor": "NIBittensorLLM", "nlpcloud": "NLPCloud", "oci": "OCIGenAI", "oci_generative_ai": "OCIGenAI",
    "oci_generative_ai_chat": "ChatOCIGenAI", "oci_generative_ai_completion": "OCIGenAI",
    "oci_model_deployment_endpoint": "OCIModelDeploymentLLM",
    "oci_model_deployment_tgi_endpoint": "OCIModelDeploymentTGI",
    "oci_model_deployment_vllm_endpoint": "OCIModelDeploymentVLLM",
    "oci_model_depolyment_chat_endpoint": "ChatOCIModelDeployment",
    "oci_model_depolyment_chat_endpoint_tgi": "ChatOCIModelDeploymentTGI",
    "oci_model_depolyment_chat_endpoint_vllm": "ChatOCIModelDeploymentVLLM", "octoai-chat": "ChatOctoAI",
    "octoai_endpoint": "OctoAIEndpoint", "ollama": "Ollama", "ollama-chat": "ChatOllama", "ollama-llm": "Ollama",
    "opaqueprompts": "OpaquePrompts", "openai": "OpenAI@langchain_community.llms.openai",
    "openai-chat": "OpenAIChat@langchain_community.llms.openai", "openai-codex-chat": "_ChatOpenAICodex",
    "openllm": "OpenLLM", "openllm_client": "OpenLLM", "openlm": "OpenLM", "outlines": "Outlines",
    "outlines-chat": "ChatOutlines", "pai_eas_chat_endpoint": "PaiEasChatEndpoint",
    "pai_eas_endpoint": "PaiEasEndpoint", "parrot-fake-chat-model": "ParrotFakeChatModel",
    "perplexitychat": "ChatPerplexity", "petals": "Petals", "pipeline_ai": "PipelineAI", "pipelineai": "PipelineAI",
    "predibase": "Predibase", "predictionguard": "PredictionGuard", "premai": "ChatPremAI",
    "promptlayer-openai-chat": "PromptLayerChatOpenAI", "qianfan_endpoint": "QianfanLLMEndpoint",
    "reka-chat": "ChatReka", "replicate": "Replicate", "rwkv": "RWKV", "rwkv-4": "RWKV",
    "sagemaker_endpoint": "SagemakerEndpoint", "sambanovacloud": "SambaNovaCloud",
    "sambanovacloud-chatmodel": "ChatSambaNovaCloud", "sambanovacloud-llm": "SambaNovaCloud",
    "sambastudio": "SambaStudio", "sambastudio-chatmodel": "ChatSambaStudio", "sambastudio-llm": "SambaStudio",
    "sambaverse": "Sambaverse", "self_hosted": "SelfHostedPipeline",
    "self_hosted_hugging_face": "SelfHostedHuggingFaceLLM", "self_hosted_llm": "SelfHostedPipeline",
    "selfhosted_huggingface_pipeline": "SelfHostedHuggingFaceLLM", "solar": "Solar", "spark-llm-chat": "ChatSparkLLM",
    "stochasticai": "StochasticAI", "textgen": "TextGen", "titan_takeoff": "TitanTakeoff",
    "titan_takeoff_pro": "TitanTakeoffPro", "together": "Together", "tongyi": "Tongyi", "vertexai": "VertexAI",
    "vertexai_model_garden": "VertexAIModelGarden", "vllm": "VLLM", "vllm-openai": "VLLMOpenAI",
    "vllm_openai": "VLLMOpenAI", "volc-engine-maas-chat": "VolcEngineMaasChat",
    "volc-engine-maas-llm": "VolcEngineMaasLLM", "wasm-chat": "LlamaEdgeChatService", "watsonxllm": "WatsonxLLM",
    "weight_only_quantization": "WeightOnlyQuantPipeline", "writer": "Writer", "writer-chat": "ChatWriter",
    "xinference": "Xinference", "yandex_gpt": "YandexGPT", "yi": "YiLLM", "yi-chat": "ChatYi", "yi-llm": "YiLLM",
    "you": "You", "you.com": "You", "yuan2": "Yuan2", "zhipuai": "ChatZhipuAI", "zhipuai-chat": "ChatZhipuAI",
}
# fmt: on

SAVED_TYPES = {
    "prompt": _PROMPT_TYPES,
    "chain": _CHAIN_TYPES,
    "agent": _AGENT_TYPES,
    "llm": _LLM_TYPES,
    "parser": _PARSER_TYPES,
}
"""For each kind of thing, the class of each `_type`. A file of unknown kind is looked up in this order."""

PLAIN_DATA_CLASSES = frozenset(
    """
    FewShotPromptTemplate FewShotChatMessagePromptTemplate LengthBasedExampleSelector NGramOverlapExampleSelector
    PromptTemplate ChatPromptTemplate MessagesPlaceholder HumanMessagePromptTemplate AIMessagePromptTemplate
    SystemMessagePromptTemplate ChatMessagePromptTemplate
    HumanMessage AIMessage SystemMessage ChatMessage FunctionMessage ToolMessage Document AgentStep
    StrOutputParser BooleanOutputParser CommaSeparatedListOutputParser DatetimeOutputParser JsonOutputParser
    MarkdownListOutputParser NumberedListOutputParser RegexDictParser RegexParser ResponseSchema RouterOutputParser
    StructuredOutputParser XMLOutputParser OutputFunctionsParser JsonOutputFunctionsParser JsonKeyOutputFunctionsParser
    JsonOutputToolsParser JsonOutputKeyToolsParser OpenAIFunctionsAgentOutputParser OpenAIToolsAgentOutputParser
    ToolsAgentOutputParser JSONAgentOutputParser ReActSingleInputOutputParser ReActJsonSingleInputOutputParser
    XMLAgentOutputParser ConstitutionalPrinciple
    ChatMessageHistory InMemoryChatMessageHistory ConversationBufferMemory ConversationBufferWindowMemory
    ConversationStringBufferMemory SimpleMemory CombinedMemory ReadOnlySharedMemory
    """.split()
)
"""Classes whose `repr` shows all their state, so that one can be rebuilt from a `not_implemented` node."""

UNNUMBERED_CLASSES = PLAIN_DATA_CLASSES | frozenset(
    """
    AnalyzeDocumentChain ConstitutionalChain ConversationChain ConversationalRetrievalChain EmbeddingRouterChain
    LLMRouterChain MapReduceChain MultiPromptChain MultiRetrievalQAChain MultiRouteChain QAGenerationChain
    SequentialChain SimpleSequentialChain TransformChain AgentExecutor LLMSingleActionAgent RunnableAgent
    RunnableMultiActionAgent XMLAgent Tool StructuredTool
    ConversationEntityMemory ConversationKGMemory ConversationSummaryBufferMemory ConversationSummaryMemory
    ConversationTokenBufferMemory VectorStoreRetrieverMemory InMemoryEntityStore NetworkxEntityGraph
    SemanticSimilarityExampleSelector MaxMarginalRelevanceExampleSelector FakeStreamingListLLM
    EnumOutputParser PydanticAttrOutputFunctionsParser PydanticOutputFunctionsParser PydanticToolsParser
    CharacterTextSplitter RecursiveCharacterTextSplitter LLMResult ChatResult
    """.split()
)
"""Classes that we write and build beside those with a `_type` or an `lc` id. Their id is their origin and name."""

MESSAGE_CLASSES = frozenset(
    """
    AIMessage AIMessageChunk HumanMessage HumanMessageChunk SystemMessage SystemMessageChunk ToolMessage
    ToolMessageChunk RemoveMessage
    """.split()
)
"""What `allowed_objects="messages"` allows."""

LOCAL_MODELS = frozenset(
    """
    Aphrodite Beam BigdlLLM CTransformers CTranslate2 ChatHuggingFace ChatLlamaCpp ChatMLX ChatOutlines Databricks
    DeepSparse ExLlamaV2 GPT4All GuardrailsOutputParser HubRunnable HuggingFacePipeline IpexLLM LlamaCpp MLXPipeline
    ManifestWrapper OpenLLM Outlines Petals RWKV SelfHostedHuggingFaceLLM SelfHostedPipeline TitanTakeoff VLLM
    WeightOnlyQuantPipeline
    """.split()
)
"""Classes that download, unpickle or run what their settings name. A file gets one only if the user registers it."""
