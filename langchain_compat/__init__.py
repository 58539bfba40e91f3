"""The legacy LangChain API: write `langchain_compat` where you wrote `langchain`."""
