"""New homes that LangChain's own deprecation notices do not name. Each is `module` or `module:new name`."""

MOVED = {
    "BedrockChat": "langchain_aws:ChatBedrock",
    "ChatLiteLLM": "langchain_litellm",
}
