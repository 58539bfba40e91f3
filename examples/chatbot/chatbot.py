"""A chatbot as people wrote them in July 2023, for langchain==0.0.240. One line in, one answer out."""

import os
import sys

from langchain.callbacks.streaming_stdout import StreamingStdOutCallbackHandler
from langchain.chains import ConversationChain
from langchain.chat_models import ChatOpenAI
from langchain.memory import ConversationBufferMemory

streaming = "--stream" in sys.argv
llm = ChatOpenAI(
    model_name=os.environ.get("MODEL", "gpt-3.5-turbo"),
    max_tokens=60,
    streaming=streaming,
    callbacks=[StreamingStdOutCallbackHandler()],
)
conversation = ConversationChain(llm=llm, memory=ConversationBufferMemory())

for line in sys.stdin:
    print("You:", line.strip())
    print("Bot: ", end="")
    answer = conversation.predict(input=line.strip())
    print("" if streaming else answer)
