"""What a release ignored, refused or left out. Programs that ran on it came to rely on that."""

import json
from typing import List, Optional

from kit import openai_server, raises


def answering(*replies):
    from langchain.llms.fake import FakeListLLM

    return FakeListLLM(responses=list(replies))


def listener(log, *events):
    from langchain.callbacks.base import BaseCallbackHandler

    def method(event):
        return lambda self, *args, **kwargs: log.append(event)

    return type("Listener", (BaseCallbackHandler,), {event: method(event) for event in events})()


def case_an_optional_field_without_a_default():
    from langchain.schema import BaseOutputParser

    class Parser(BaseOutputParser):
        prefix: Optional[str]

        def parse(self, text):
            return text

    return raises(Parser)


def case_a_fraction_for_a_whole_number():
    from langchain.llms.fake import FakeListLLM

    return raises(lambda: FakeListLLM(responses=["a"], i=0.5))


async def case_options_of_one_search():
    from langchain.schema import Document
    from langchain.vectorstores.base import VectorStore

    class Numbers(VectorStore):
        add_texts = from_texts = embeddings = None

        def similarity_search(self, query, k=4, **kwargs):
            return [Document(page_content=str(number)) for number in range(k)]

    retriever = Numbers().as_retriever(search_kwargs={"k": 3})
    return len(retriever.get_relevant_documents("q", k=1)), len(await retriever.aget_relevant_documents("q", k=2))


def case_messages_as_dicts():
    from langchain.schema import AIMessage, ChatMessage, FunctionMessage, HumanMessage, SystemMessage, messages_to_dict

    said = [
        SystemMessage(content="a"),
        HumanMessage(content="b", example=True),
        AIMessage(content="c", additional_kwargs={"function_call": {"name": "f", "arguments": "{}"}}),
        FunctionMessage(content="d", name="f"),
        ChatMessage(content="e", role="judge"),
    ]
    return [sorted(record["data"].keys() - {"id", "example"}) for record in messages_to_dict(said)]


def case_a_prompt_is_dumped():
    from langchain.load.dump import dumps
    from langchain.prompts import PromptTemplate

    prompt = PromptTemplate(template="{a}", input_variables=["a"])
    return sorted(json.loads(dumps(prompt))["kwargs"])


def case_a_few_shot_prompt_is_printed():
    from langchain.prompts import FewShotPromptTemplate, PromptTemplate

    example = PromptTemplate(template="{a}", input_variables=["a"])
    print(FewShotPromptTemplate(examples=[{"a": "b"}], example_prompt=example, suffix="{c}", input_variables=["c"]))


def case_a_chain_inside_a_tool_of_an_agent():
    from langchain.agents import Tool, initialize_agent
    from langchain.chains import LLMChain

    inner, log = LLMChain.from_string(answering("x"), "{a}"), []
    model = answering("Action: Ask\nAction Input: a", "Final Answer: b")
    agent = initialize_agent([Tool("Ask", lambda text: inner.run(text), "Asks.")], model)
    agent.run("q", callbacks=[listener(log, "on_llm_start", "on_tool_start", "on_tool_end")])
    return log


def case_an_agent_streams_verbosely():
    from langchain.agents import Tool, initialize_agent

    agent = initialize_agent([Tool("Ask", lambda text: text, "Asks.")], answering("Final Answer: b"), verbose=True)
    return [chunk["output"] for chunk in agent.stream({"input": "q"})]


def case_handlers_of_a_refine_chain():
    from langchain.chains.question_answering import load_qa_chain
    from langchain.schema import Document

    log = []
    chain = load_qa_chain(answering("x"), "refine", callbacks=[listener(log, "on_chain_end")])
    chain.run(input_documents=[Document(page_content="a")], question="q")
    return log


def case_structured_output_of_a_plain_model():
    from langchain_openai import ChatOpenAI
    from pydantic import BaseModel

    class Stop(BaseModel):
        name: str

    class Trip(BaseModel):
        """A journey.

        It has stops.
        """

        days: int
        first: Stop
        stops: List[str] = []
        note: str = ""

    call = {"name": "Trip", "arguments": '{"days": 2, "first": {"name": "Oslo"}}'}
    with openai_server({"tool_calls": [{"id": "1", "type": "function", "function": call}]}) as server:
        trip = ChatOpenAI(model="m").with_structured_output(Trip, method="function_calling").invoke("q")
    [offered] = [tool["function"] for tool in server.requests[0]["body"]["tools"]]
    return type(trip).__name__, offered["description"], sorted(offered["parameters"]["properties"])
