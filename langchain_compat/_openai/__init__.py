"""What the old OpenAI classes and those of `langchain_openai` share."""
