"""Handlers as applications wrote them: what they are told, in what order, and by whom."""

import asyncio
import queue
import threading

from kit import openai_server, raises

EVENTS = """chain_start chain_end chain_error llm_start llm_new_token llm_end llm_error tool_start tool_end tool_error
retriever_start retriever_end retriever_error agent_action agent_finish text""".split()


def recorder(asynchronous=False, detail=lambda event, args, kwargs: None):
    """A handler whose `log` has each event, with its depth in the tree of runs."""
    from langchain.callbacks.base import AsyncCallbackHandler, BaseCallbackHandler

    log, depths = [], {None: -1}

    def method(event):
        def note(self, *args, **kwargs):
            depth = depths.setdefault(kwargs["run_id"], depths.get(kwargs.get("parent_run_id"), -1) + 1)
            more = detail(event, args, kwargs)
            log.append(f"{depth} {event}" + ("" if more is None else f" {more}"))

        async def anote(self, *args, **kwargs):
            note(self, *args, **kwargs)

        return anote if asynchronous else note

    base = AsyncCallbackHandler if asynchronous else BaseCallbackHandler
    return type("Recorder", (base,), {"log": log, **{f"on_{event}": method(event) for event in EVENTS}})()


def names(event, args, kwargs):
    if event.endswith("_start"):
        return kwargs.get("name") or args[0].get("name") or args[0]["id"][-1]


def scripted(*replies):
    from langchain.llms.base import LLM

    left = list(replies)

    class Scripted(LLM):
        @property
        def _llm_type(self):
            return "scripted"

        def _call(self, prompt, stop=None, run_manager=None, **kwargs):
            return left.pop(0) if len(left) > 1 else left[0]

        async def _acall(self, prompt, stop=None, run_manager=None, **kwargs):
            return self._call(prompt)

        def get_num_tokens(self, text):
            return len(text.split())

    return Scripted()


def retriever():
    from langchain.schema import BaseRetriever, Document

    class Fixed(BaseRetriever):
        def _get_relevant_documents(self, query, *, run_manager):
            return [Document(page_content=text, metadata={"source": text}) for text in "ab"]

        async def _aget_relevant_documents(self, query, *, run_manager):
            return self._get_relevant_documents(query, run_manager=None)

    return Fixed()


def agent(*replies, func=str.upper, kind="zero-shot-react-description", **options):
    from langchain.agents import Tool, initialize_agent

    async def later(text):
        return func(text)

    replies = replies or ("Hm\nAction: Up\nAction Input: a", "Final Answer: done")
    return initialize_agent([Tool("Up", func, "d", coroutine=later)], scripted(*replies), agent=kind, **options)


def case_events_of_an_agent():
    handler = recorder(detail=names)
    agent().run("q", callbacks=[handler])
    return handler.log


async def case_events_of_an_async_agent():
    handler = recorder(True, names)
    await agent().arun("q", callbacks=[handler])
    return handler.log


def case_keywords_of_agent_events():
    def keywords(event, args, kwargs):
        if event.startswith(("tool", "agent")):
            return {
                key: kwargs.get(key)
                for key in ("color", "name", "llm_prefix", "observation_prefix")
                if event != "tool_start"
            }

    handler = recorder(detail=keywords)
    agent().run("q", callbacks=[handler])
    return handler.log


def case_constructor_handlers_of_an_agent():
    handler = recorder()
    agent(callbacks=[handler]).run("q")
    return handler.log


def case_callback_manager_of_an_agent():
    from langchain.callbacks.manager import CallbackManager

    handler = recorder()
    agent(callback_manager=CallbackManager([handler])).run("q")
    return handler.log


def case_failing_tool_is_reported_upwards():
    handler = recorder()
    return raises(lambda: agent(func=int).run("q", callbacks=[handler])), handler.log


def case_tool_function_takes_callbacks():
    from langchain.chains import LLMChain

    handler = recorder(detail=names)
    agent(func=LLMChain.from_string(scripted("x"), "{a}").run).run("q", callbacks=[handler])
    return handler.log


def case_events_of_conversational_retrieval():
    from langchain.chains import ConversationalRetrievalChain

    handler = recorder(detail=lambda event, args, kwargs: sorted(args[1]) if event == "chain_start" else None)
    chain = ConversationalRetrievalChain.from_llm(scripted("x"), retriever())
    chain({"question": "q", "chat_history": [("a", "b")]}, callbacks=[handler])
    return handler.log


async def case_events_of_async_map_reduce():
    from langchain.chains import RetrievalQAWithSourcesChain

    handler = recorder(True, names)
    chain = RetrievalQAWithSourcesChain.from_chain_type(scripted("x\nSOURCES: a"), "map_reduce", retriever=retriever())
    return await chain.acall("q", callbacks=[handler]), handler.log


def case_from_llm_hands_callbacks_to_its_parts():
    from langchain.chains import ConversationalRetrievalChain

    handler = recorder(detail=names)
    chain = ConversationalRetrievalChain.from_llm(scripted("x"), retriever(), callbacks=[handler])
    chain({"question": "q", "chat_history": [("a", "b")]})
    return handler.log


def case_handler_with_exact_old_signatures():
    from langchain.callbacks.base import BaseCallbackHandler
    from langchain.chains import RetrievalQA

    class Panel(BaseCallbackHandler):
        raise_error = True

        def __init__(self):
            self.seen = []

        def on_retriever_start(self, serialized: dict, query: str, **kwargs):
            self.seen.append(query)

        def on_retriever_end(self, documents, **kwargs):
            self.seen += [doc.metadata["source"] for doc in documents]

        def on_llm_start(self, serialized, prompts, **kwargs):
            self.seen.append(kwargs["invocation_params"]["_type"])

        def on_llm_end(self, response, *, run_id, parent_run_id=None, **kwargs):
            self.seen.append(response.generations[0][0].text)

    panel = Panel()
    RetrievalQA.from_llm(scripted("x"), retriever=retriever()).run("q", callbacks=[panel])
    return panel.seen


def case_handler_that_is_no_subclass():
    from langchain.chains import LLMChain

    class Duck:
        ignore_chain = ignore_llm = raise_error = run_inline = False

        def __getattr__(self, name):
            if not name.startswith("on_"):
                raise AttributeError(name)
            return lambda *args, **kwargs: print(name)

    return LLMChain.from_string(scripted("x"), "{a}").run("q", callbacks=[Duck()])


def case_handler_method_set_on_the_instance():
    from langchain.callbacks.base import BaseCallbackHandler
    from langchain.chains import LLMChain

    handler, seen = BaseCallbackHandler(), []
    chain = LLMChain.from_string(scripted("x"), "{a}")
    chain.run("q", callbacks=[handler])
    handler.on_text = lambda text, **kwargs: seen.append(text)
    handler.on_chain_start = lambda serialized, inputs, **kwargs: seen.append(serialized["id"])
    chain.run("q", callbacks=[handler])
    return seen


def case_handler_that_is_a_pydantic_model():
    from langchain.callbacks.base import BaseCallbackHandler
    from pydantic import BaseModel

    class Counter(BaseModel, BaseCallbackHandler):
        ends: int = 0

        def on_llm_end(self, response, **kwargs):
            self.ends += 1

    counter = Counter()
    scripted("x")("q", callbacks=[counter])
    return counter.ends


def case_ignore_flags():
    handler = recorder()
    type(handler).ignore_llm = type(handler).ignore_agent = True
    agent().run("q", callbacks=[handler])
    return handler.log


def case_callbacks_are_assigned_later():
    from langchain.chains import ConversationChain
    from langchain.chat_models import ChatOpenAI

    handler = recorder()
    with openai_server("a b"):
        chain = ConversationChain(llm=ChatOpenAI(streaming=True, callbacks=[]))
        chain.llm.callbacks.append(handler)
        chain.predict(input="q")
        chain.llm.callbacks = None
        chain.predict(input="q")
    return handler.log


def case_manager_is_edited_later():
    from langchain.callbacks.base import BaseCallbackManager
    from langchain.callbacks.manager import AsyncCallbackManager
    from langchain.chat_models import ChatOpenAI

    first, second = recorder(), recorder()
    manager = BaseCallbackManager([])
    manager.add_handler(first)
    with openai_server("a"):
        ChatOpenAI(callback_manager=manager).predict("q")
        ChatOpenAI(callback_manager=AsyncCallbackManager(handlers=[second]), streaming=True).predict("q")
    return first.log, second.log


def case_tokens_through_a_queue_from_a_thread():
    from langchain.callbacks.streaming_stdout import StreamingStdOutCallbackHandler
    from langchain.chains import ConversationChain
    from langchain.chat_models import ChatOpenAI

    tokens = queue.Queue()

    class ToQueue(StreamingStdOutCallbackHandler):
        def __init__(self, target):
            super().__init__()
            self.target = target

        def on_llm_new_token(self, token, **kwargs):
            self.target.put(token)

        def on_llm_end(self, *args, **kwargs):
            self.target.put(None)

    with openai_server("a b c"):
        chain = ConversationChain(llm=ChatOpenAI(streaming=True, callbacks=[ToQueue(tokens)]), verbose=False)
        worker = threading.Thread(target=chain.run, args=["q"])
        worker.start()
        seen = list(iter(lambda: tokens.get(timeout=20), None))
        worker.join()
    return seen, chain.memory.buffer


async def case_tokens_through_the_async_iterator():
    from langchain.callbacks import AsyncIteratorCallbackHandler
    from langchain.chat_models import ChatOpenAI
    from langchain.schema import HumanMessage

    with openai_server("a b c"):
        handler = AsyncIteratorCallbackHandler()
        model = ChatOpenAI(streaming=True, verbose=True, callbacks=[handler])
        task = asyncio.create_task(model.agenerate(messages=[[HumanMessage(content="q")]]))
        seen = [token async for token in handler.aiter()]
        return "".join(seen), (await task).generations[0][0].text


def case_only_the_final_answer_is_streamed():
    from langchain.agents import Tool, initialize_agent
    from langchain.callbacks.streaming_stdout_final_only import FinalStreamingStdOutCallbackHandler
    from langchain.llms import OpenAI

    with openai_server("So Final Answer: it is done"):
        handler = FinalStreamingStdOutCallbackHandler(answer_prefix_tokens=["Final", "Answer:"])
        llm = OpenAI(model_name="m", streaming=True, callbacks=[handler])
        return initialize_agent([Tool("Up", str.upper, "d")], llm).run("q")


def case_handler_stops_a_stream():
    from langchain.callbacks.base import BaseCallbackHandler
    from langchain.chains import ConversationChain
    from langchain.chat_models import ChatOpenAI

    class Stop(BaseCallbackHandler):
        raise_error = True

        def on_llm_new_token(self, token, **kwargs):
            raise KeyError("stop")

    with openai_server("a b"):
        chain = ConversationChain(llm=ChatOpenAI(streaming=True))
        return raises(lambda: chain.run("q", callbacks=[Stop()])), chain.memory.buffer


def case_stdout_subclass_collects_an_agents_thoughts():
    from langchain.callbacks import StdOutCallbackHandler

    class Loud(StdOutCallbackHandler):
        def on_agent_action(self, action, color=None, **kwargs):
            print("action", action.tool, action.tool_input, color)

    executor = agent(verbose=True)
    executor.agent.llm_chain.prompt.template = "{input}{agent_scratchpad}"
    return executor.run("q", callbacks=[Loud(color="blue")])


def case_module_level_verbose_agent():
    import langchain

    langchain.verbose = True
    try:
        executor = agent()
        executor.agent.llm_chain.prompt.template = "{input}{agent_scratchpad}"
        return executor.run("q")
    finally:
        langchain.verbose = False


def case_cost_of_an_agent_and_of_threads():
    from langchain.agents import Tool, initialize_agent
    from langchain.callbacks import get_openai_callback
    from langchain.chat_models import ChatOpenAI

    with openai_server("Action: Ask\nAction Input: a", "b", "Final Answer: c"), get_openai_callback() as cost:
        llm = ChatOpenAI(model_name="gpt-4")
        initialize_agent([Tool("Ask", llm.predict, "d")], llm).run("q")
    return cost.successful_requests, cost.total_tokens, round(cost.total_cost, 6)


def case_custom_model_streams_through_its_run_manager():
    from langchain.chains import LLMChain
    from langchain.chat_models.base import SimpleChatModel

    class Words(SimpleChatModel):
        @property
        def _llm_type(self):
            return "words"

        def _call(self, messages, stop=None, run_manager=None):
            for word in messages[0].content.split():
                run_manager.on_llm_new_token(word, verbose=self.verbose)
            return "done"

        async def _agenerate(self, messages, stop=None, run_manager=None):
            raise NotImplementedError

    handler = recorder(detail=lambda event, args, kwargs: args[0] if "token" in event else None)
    return LLMChain.from_string(Words(), "{a}").run("x y", callbacks=[handler]), handler.log


def case_chain_groups_and_tagged_children():
    from langchain.chains import LLMChain, SimpleSequentialChain

    handler = recorder(detail=lambda event, args, kwargs: sorted(kwargs["tags"]) if event.endswith("start") else None)
    steps = [LLMChain.from_string(scripted("x"), "{a}") for _ in "ab"]
    SimpleSequentialChain(chains=steps, tags=["own"]).run("q", callbacks=[handler], tags=["call"])
    return handler.log


def case_chain_called_inside_a_lambda_inherits():
    from langchain.chains import LLMChain
    from langchain.schema.runnable import RunnableLambda

    chain, handler = LLMChain.from_string(scripted("x"), "{a}"), recorder()
    RunnableLambda(lambda text: chain.run(text)).invoke("q", {"callbacks": [handler]})
    return handler.log


async def case_events_of_a_legacy_chain_are_streamed():
    from langchain.chains import ConversationalRetrievalChain
    from langchain.chat_models import ChatOpenAI

    with openai_server("a b"):
        chain = ConversationalRetrievalChain.from_llm(ChatOpenAI(), retriever())
        events = chain.astream_events({"question": "q", "chat_history": []}, version="v2")
        return [[event["event"], event["name"]] async for event in events]


def case_serialized_chain_shows_its_prompt():
    from langchain.chains import LLMChain

    def template(event, args, kwargs):
        return args[0]["kwargs"]["prompt"]["kwargs"]["template"] if event == "chain_start" else None

    handler = recorder(detail=template)
    LLMChain.from_string(scripted("x"), "{a}!").run("q", callbacks=[handler])
    return handler.log


def case_model_settings_that_handlers_read():
    from langchain.chat_models import ChatOpenAI

    def model(event, args, kwargs):
        if event == "llm_start":
            return (
                [kwargs["invocation_params"][key] for key in ("model_name", "model", "temperature", "_type")],
                args[0]["id"],
                args[1],
            )
        return args[0].llm_output["token_usage"]["total_tokens"], args[0].llm_output["model_name"]

    handler = recorder(detail=model)
    with openai_server("a"):
        ChatOpenAI(model="m", callbacks=[handler]).predict("q")
    return handler.log
