"""Programs that reach into chains, and call them in the oldest ways."""

from kit import digest, openai_server


def fake(*responses):
    from langchain.llms.fake import FakeListLLM

    return FakeListLLM(responses=list(responses) * 9)


def echo():
    from langchain.llms.base import LLM

    class Echo(LLM):
        @property
        def _llm_type(self):
            return "echo"

        def _call(self, prompt, stop=None, run_manager=None, **kwargs):
            return prompt

        def get_num_tokens(self, text):
            return len(text.split())

    return Echo()


def docs(*texts):
    from langchain.docstore.document import Document

    return [Document(page_content=text, metadata={"source": f"s{i}"}) for i, text in enumerate(texts)]


def retriever():
    from langchain.schema import BaseRetriever

    class Fixed(BaseRetriever):
        def _get_relevant_documents(self, query, *, run_manager):
            return docs("one", "two")

        async def _aget_relevant_documents(self, query, *, run_manager):
            return docs("one", "two")

    return Fixed()


def template(text):
    from langchain.prompts import PromptTemplate

    return PromptTemplate.from_template(text)


def case_template_is_edited_in_place():
    from langchain.chains import RetrievalQA

    qa = RetrievalQA.from_chain_type(echo(), "stuff", retriever=retriever())
    qa.run("q")
    qa.combine_documents_chain.llm_chain.prompt.template = "{context}|{question}"
    qa.combine_documents_chain.document_separator = "+"
    qa.combine_documents_chain.document_prompt = template("{source}:{page_content}")
    qa.return_source_documents = True
    return qa("q")["result"], sorted(qa("q"))


def case_system_message_is_replaced_in_a_chat_prompt():
    from langchain.chains import ConversationalRetrievalChain
    from langchain.chat_models import ChatOpenAI
    from langchain.prompts import SystemMessagePromptTemplate

    with openai_server("a") as server:
        qa = ConversationalRetrievalChain.from_llm(ChatOpenAI(), retriever())
        messages = qa.combine_docs_chain.llm_chain.prompt.messages
        messages[0] = SystemMessagePromptTemplate.from_template("S {context}")
        messages[1].prompt.template = "H {question}"
        qa({"question": "q", "chat_history": []})
    return server.requests[0]["body"]["messages"]


def case_default_prompt_is_edited():
    from langchain.chains import ConversationChain

    chain = ConversationChain(llm=echo())
    old = chain.prompt.template
    chain.prompt.template = "{history}>{input}"
    try:
        return chain.run("a"), chain.predict(input="b")
    finally:
        chain.prompt.template = old


def case_input_variables_are_appended():
    from langchain.chains import LLMChain

    chain = LLMChain(llm=echo(), prompt=template("{a}"))
    chain.run("x")
    chain.prompt.template += " {b}"
    chain.prompt.input_variables.append("b")
    return chain.run(a=1, b=2)


def case_model_settings_are_changed_later():
    from langchain.chains import LLMChain
    from langchain.chat_models import ChatOpenAI

    with openai_server("a b") as server:
        chain = LLMChain(llm=ChatOpenAI(), prompt=template("{a}"))
        chain.run("x")
        chain.llm.temperature, chain.llm.model_name, chain.llm.max_tokens = 0, "gpt-4", 5
        chain.llm.model_kwargs = {"top_p": 0.5}
        chain.llm.streaming = True
        chain.run("x")
    return server.requests[1]["body"]


def case_run_with_documents():
    from langchain.chains.question_answering import load_qa_chain

    chain = load_qa_chain(echo(), chain_type="stuff", prompt=template("{context}/{question}"), verbose=True)
    return chain.run(input_documents=docs("a", "b"), question="q"), chain.combine_docs(docs("c"), question="q")


def case_verbose_map_reduce():
    from langchain.chains.summarize import load_summarize_chain

    chain = load_summarize_chain(
        echo(), "map_reduce", True, map_prompt=template("m {text}"), combine_prompt=template("c {text}")
    )
    return (
        chain.run(docs("a", "b")),
        chain.llm_chain.prompt.template,
        chain.combine_document_chain.llm_chain.prompt.template,
    )


def case_token_max_in_the_call():
    from langchain.chains.summarize import load_summarize_chain

    chain = load_summarize_chain(
        fake("s"), "map_reduce", map_prompt=template("{text}"), combine_prompt=template("{text}"), reduce_llm=echo()
    )
    return chain.combine_docs(docs("a", "b"), 50), chain({"input_documents": docs("a"), "token_max": 50})["output_text"]


def case_verbose_refine():
    from langchain.chains.summarize import load_summarize_chain

    chain = load_summarize_chain(
        echo(),
        chain_type="refine",
        verbose=True,
        question_prompt=template("q {text}"),
        refine_prompt=template("{existing_answer}+{text}"),
        return_intermediate_steps=True,
    )
    return chain({"input_documents": docs("a", "b")}, return_only_outputs=True)


def case_refine_subclass_uses_the_private_steps():
    from langchain.chains.summarize import load_summarize_chain

    chain = load_summarize_chain(echo(), chain_type="refine")
    return (
        chain._construct_initial_inputs(docs("a")),
        chain._construct_refine_inputs(docs("b")[0], "r"),
        chain._construct_result(["x"], "x"),
    )


def case_verbose_conversational_retrieval():
    from langchain.chains import ConversationalRetrievalChain
    from langchain.memory import ConversationBufferMemory

    memory = ConversationBufferMemory(memory_key="chat_history", return_messages=True, output_key="answer")
    qa = ConversationalRetrievalChain.from_llm(
        echo(),
        retriever(),
        template("{chat_history}#{question}"),
        memory=memory,
        verbose=True,
        return_source_documents=True,
        combine_docs_chain_kwargs={"prompt": template("{context}?{question}")},
    )
    qa("a")
    return qa({"question": "b"})["answer"], sorted(qa("c"))


def case_history_as_lists_and_text():
    from langchain.chains import ConversationalRetrievalChain

    qa = ConversationalRetrievalChain.from_llm(
        echo(),
        retriever(),
        template("{chat_history}#{question}"),
        get_chat_history=lambda h: h,
        combine_docs_chain_kwargs={"prompt": template("{context}?{question}")},
    )
    return qa({"question": "a", "chat_history": "text"})["answer"], qa({"question": "a", "chat_history": ""})["answer"]


def case_retrieval_qa_subclass_filters_documents():
    from langchain.chains import RetrievalQA

    class First(RetrievalQA):
        def _get_docs(self, question):
            return self.retriever.get_relevant_documents(question)[:1]

    return First.from_chain_type(
        echo(), retriever=retriever(), chain_type_kwargs={"prompt": template("{context}{question}")}
    ).run("q")


def case_retrieval_qa_with_memory_inside():
    from langchain.chains import RetrievalQA
    from langchain.memory import ConversationBufferMemory

    memory = ConversationBufferMemory(memory_key="history", input_key="question")
    qa = RetrievalQA.from_chain_type(
        echo(),
        retriever=retriever(),
        verbose=True,
        chain_type_kwargs={"verbose": True, "prompt": template("{history}{context}{question}"), "memory": memory},
    )
    return qa.run({"query": "a"}), qa.run("b"), qa.combine_documents_chain.memory.buffer


def case_sequential_chain_reads_its_parts():
    from langchain.chains import LLMChain, SequentialChain

    a = LLMChain(llm=echo(), prompt=template("{x}!"), output_key="y", verbose=True)
    b = LLMChain(llm=echo(), prompt=template("{y}?"), output_key="z")
    chain = SequentialChain(chains=(a, b), input_variables=["x"], output_variables=["y", "z"], verbose=True)
    return chain("x"), chain.chains[0].output_key, chain.input_variables


def case_debug_output_of_a_chain():
    import re
    import contextlib
    import io

    import langchain
    from langchain.chains import LLMChain

    langchain.debug = True
    try:
        with contextlib.redirect_stdout(io.StringIO()) as out:
            LLMChain(llm=echo(), prompt=template("{a}")).run("x")
    finally:
        langchain.debug = False
    return re.sub(r"\[[\d.]+m?s\]", "[t]", out.getvalue())


def case_debug_output_of_retrieval_and_tools():
    import re
    import contextlib
    import io

    import langchain
    from langchain.agents import Tool
    from langchain.chains import RetrievalQA

    qa = RetrievalQA.from_chain_type(
        echo(), retriever=retriever(), chain_type_kwargs={"prompt": template("{context}{question}")}
    )
    langchain.debug = True
    try:
        with contextlib.redirect_stdout(io.StringIO()) as out:
            Tool("t", qa.run, "d").run("x")
    finally:
        langchain.debug = False
    return re.sub(r"\[[\d.]+m?s\]", "[t]", out.getvalue())


def case_chain_as_a_tool_function():
    from langchain.agents import Tool
    from langchain.chains import LLMChain, LLMMathChain

    math = LLMMathChain(llm=fake("```text\n2**3\n```"), verbose=True)
    chain = LLMChain(llm=echo(), prompt=template("{a}"))
    return Tool(name="m", func=math.run, description="d")("x"), Tool.from_function(chain, "c", "d").run("x")


def case_generate_example():
    from langchain.chains.example_generator import generate_example

    return digest(generate_example([{"q": "a"}, {"q": "b"}], echo(), template("Q: {q}")))


def case_parsers_in_a_chain():
    from langchain.chains import LLMChain
    from langchain.output_parsers import ResponseSchema, StructuredOutputParser
    from langchain.prompts import PromptTemplate

    parser = StructuredOutputParser.from_response_schemas([ResponseSchema(name="a", description="d")])
    prompt = PromptTemplate(
        template="{q}{f}",
        input_variables=["q"],
        partial_variables={"f": parser.get_format_instructions()},
        output_parser=parser,
    )
    chain = LLMChain(llm=fake('```json\n{"a": 1}\n```'), prompt=prompt)
    return chain.predict_and_parse(q="x"), chain.apply_and_parse([{"q": 1}])


def case_entity_store_is_printed():
    from langchain.chains.conversation.memory import ConversationEntityMemory
    from langchain.chains.conversation.prompt import ENTITY_MEMORY_CONVERSATION_TEMPLATE
    from langchain.chains import ConversationChain

    memory = ConversationEntityMemory(llm=fake("Ann", "hello", "likes tea"), k=10)
    chain = ConversationChain(llm=fake("hi"), prompt=ENTITY_MEMORY_CONVERSATION_TEMPLATE, memory=memory)
    chain.run(input="Ann")
    return chain.memory.entity_store.store, memory.entity_cache, len(memory.buffer)


def case_file_handler_and_verbose():
    from langchain.callbacks import FileCallbackHandler
    from langchain.chains import LLMChain

    handler = FileCallbackHandler("log.txt")
    LLMChain(llm=echo(), prompt=template("{a}"), callbacks=[handler], verbose=True).run("x")
    handler.file.flush()
    return open("log.txt").read()


def case_runs_are_collected():
    from langchain.callbacks import collect_runs
    from langchain.chains import LLMChain

    with collect_runs() as runs:
        LLMChain(llm=echo(), prompt=template("{a}")).run("x")
    run = runs.traced_runs[0]
    return run.name, run.inputs, run.outputs, [c.run_type for c in run.child_runs]
