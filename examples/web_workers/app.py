"""A chat service as people wrote them in 2023. Conversations live in Redis, so any worker can take any turn.

    REDIS_URL=redis://127.0.0.1:6379/0 langchain-compat run --offline -m uvicorn app:app --workers 4
    curl 127.0.0.1:8000/conversations/ada --json '{"text": "I keep bees."}'

Leave out --offline to use a real model. Whoever knows a conversation's name can join it: add your own sign-in.
"""

import os

from fastapi import FastAPI
from langchain.chains import ConversationChain
from langchain.chat_models import ChatOpenAI
from langchain.memory import ConversationBufferWindowMemory, RedisChatMessageHistory
from pydantic import BaseModel

REDIS_URL = os.environ["REDIS_URL"]
ONE_DAY = 24 * 60 * 60

app = FastAPI()
llm = ChatOpenAI(model_name=os.environ.get("MODEL", "gpt-3.5-turbo"))


class Turn(BaseModel):
    text: str


@app.post("/conversations/{name}")
def take_turn(name: str, turn: Turn):
    history = RedisChatMessageHistory(name, url=REDIS_URL, ttl=ONE_DAY)
    conversation = ConversationChain(llm=llm, memory=ConversationBufferWindowMemory(k=10, chat_memory=history))
    return {"answer": conversation.predict(input=turn.text), "worker": os.getpid()}


@app.get("/health")
def health():
    return {"worker": os.getpid()}
