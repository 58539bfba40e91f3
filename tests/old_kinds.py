"""More chains for the generator in `old_programs.py`: summaries, function calls, routers and chains of chains."""

import random

from old_programs import HEADER, Chain, program, template

MORE_HEADER = """\
import enum
from typing import List, Optional

from langchain.chains import (
    AnalyzeDocumentChain,
    LLMMathChain,
    MapReduceDocumentsChain,
    QAGenerationChain,
    ReduceDocumentsChain,
    RefineDocumentsChain,
    create_extraction_chain,
    create_extraction_chain_pydantic,
    create_tagging_chain,
    create_tagging_chain_pydantic,
)
from langchain.chains.conversational_retrieval.prompts import CONDENSE_QUESTION_PROMPT, QA_PROMPT
from langchain.chains.openai_functions import create_openai_fn_chain, create_structured_output_chain
from langchain.chains.router import MultiPromptChain
from langchain.chains.router.llm_router import LLMRouterChain, RouterOutputParser
from langchain.chains.router.multi_prompt_prompt import MULTI_PROMPT_ROUTER_TEMPLATE
from langchain.memory import (
    CombinedMemory,
    ConversationEntityMemory,
    ConversationSummaryBufferMemory,
    ConversationSummaryMemory,
    ConversationTokenBufferMemory,
    ReadOnlySharedMemory,
)
from langchain.memory.prompt import ENTITY_MEMORY_CONVERSATION_TEMPLATE
from langchain.text_splitter import CharacterTextSplitter
from PYDANTIC import BaseModel, Field
"""
SCHEMAS = '''\
class Rig(str, enum.Enum):
    sloop = "sloop"


class Boat(BaseModel):
    """A boat."""

    name: str = Field(..., description="Its name")
    masts: int = Field(1, enum=[1, 2])


class Port(BaseModel):
    """A port."""

    city: str
    depth: Optional[float] = Field(None, description="In metres")


class Fleet(BaseModel):
    """Some boats."""

    label: str
    boats: List[Boat]
    flagship: Boat = Field(..., description="The first")
    rig: Optional[Rig] = None'''
BOAT = {"properties": {"name": {"type": "string"}, "masts": {"type": "integer"}}, "required": ["name"]}
CHAT = "llm = ChatOpenAI()"
SPLITTER = "text_splitter=CharacterTextSplitter(separator=' ', chunk_size=5, chunk_overlap=0)"
# By the question that follows the last example of the math prompt.
SUMS = {"question 0": "-(13 ** .3432) + 2 ** 10 // 3 % 7", "1": "floor(sqrt(2) * pi) - abs(-2) * arctan2(1, e)"}
SUMS |= {"question 1": "37593 * 67", "question 2": "log10(7 / 2)"}
REPLIES = [
    *({"when": f"718\n\nQuestion: {key}", "reply": f" ```text\n{text}\n```\n"} for key, text in SUMS.items()),
    {"when": "<< INPUT >>\ninput 1", "reply": '```json\n{"destination": " sea", "next_inputs": "Why salt?"}\n```'},
    {"when": "<< INPUT >>\n2", "reply": '```json\n{"destination": "land", "next_inputs": "Why dust?"}\n```'},
    {"when": "(for extraction):\nHuman: input", "reply": " Ann, Bodø,Ann"},
    {"when": "(for extraction):\nHuman: 1", "reply": "NONE\n"},
    {"when": "question/answer pair", "reply": '{"question": "Why?", "answer": "So."}'},
    {"when": "Note 1 on boats.\n---------\nQuestion", "reply": "Best.\nScore: 101"},
    {"when": "Choose for", "reply": {"function_call": {"name": "Port", "arguments": {"city": "Bodø"}}}},
    {"when": "List for", "reply": {"tool_calls": [{"name": "Boat", "arguments": {"name": "Ida"}}]}},
]


def shortened(rng, loud, kind):
    options = f"llm={rng.choice(['llm', 'OpenAI(temperature=0.1)'])}" + rng.choice(["", ", ai_prefix='Bot'"])
    options += f", max_token_limit={rng.randrange(8, 40)}" * ("Buffer" in kind)
    if "Summary" in kind and rng.random() < 0.3:
        options += f", prompt={template('{summary} Add {new_lines}')}"
    if rng.random() < 0.6:
        setup = [f"memory = Conversation{kind}Memory({options})"]
        return Chain(setup, f"ConversationChain(llm=llm, memory=memory{loud})", ["input"], ["response"], True)
    setup = [f"memory = Conversation{kind}Memory({options}, memory_key='chat_history', return_messages=True)"]
    made = f"ConversationalRetrievalChain.from_llm(llm, Notes(), CONDENSE_QUESTION_PROMPT, memory=memory{loud})"
    return Chain(setup, made, ["question"], ["answer"], True)


def sized_at_run_time(rng, loud):
    setup = [f"memory = ConversationBufferWindowMemory(k=len({rng.choice(['', 'a', 'ab'])!r}), ai_prefix='Bot')"]
    return Chain(setup, f"ConversationChain(llm=llm, memory=memory{loud})", ["input"], ["response"], True)


def with_entities(rng, loud):
    more = rng.choice(["", ", k=1", ", k=0, human_prefix='Me'"])
    setup = [f"memory = ConversationEntityMemory(llm=llm{more})"]
    made = f"ConversationChain(llm=llm, prompt=ENTITY_MEMORY_CONVERSATION_TEMPLATE, memory=memory{loud})"
    return Chain(setup, made, ["input"], ["response"])


def of_other_memories(rng, loud):
    setup = [
        "recent = ConversationBufferWindowMemory(k=1, memory_key='recent', input_key='topic')",
        "summary = ConversationSummaryMemory(llm=llm, input_key='topic')",
        "summary.save_context({'topic': 'Hi'}, {'text': 'Hello'})",
        f"both = CombinedMemory(memories=[recent, {rng.choice(['summary', 'ReadOnlySharedMemory(memory=summary)'])}])",
    ]
    made = f"LLMChain(llm=llm, prompt={template('{history} {recent} {topic}')}, memory=both{loud})"
    return Chain(setup, made, ["topic"], ["text"])


def extraction(rng, loud, job):
    schema = rng.choice([repr(BOAT), "Boat", "Port", *["Fleet"] * (job == "extraction")])
    is_typed = schema.isidentifier()
    made = f"create_{job}_chain{'_pydantic' * is_typed}({schema}, llm{loud * (not is_typed)})"
    return Chain([CHAT], made, ["input"], ["text"])


def function_call(rng, loud):
    function = {"name": "Port", "description": "A port.", "parameters": {"type": "object", **BOAT}}
    functions = rng.choice(["Fleet", "Boat, Port", repr(function)])
    prompt = template("Choose for {topic}" if functions != "Fleet" else "Tell of {topic}")
    return Chain([CHAT], f"create_openai_fn_chain([{functions}], llm, {prompt}{loud})", ["topic"], ["function"])


def structured_output(rng, loud):
    schema = rng.choice([repr({"type": "object", **BOAT}), "Boat", "Port", "Fleet"])
    made = f"create_structured_output_chain({schema}, llm, {template('Tell of {topic}')}{loud})"
    return Chain([CHAT], made, ["topic"], ["function"])


def routed(rng, loud):
    infos = [{"name": it, "description": f"On the {it}", "prompt_template": it + " {input}"} for it in ("sea", "land")]
    setup, more = [f"infos = {infos}"], loud + rng.choice(["", ", silent_errors=True"])
    if rng.random() < 0.3:
        return Chain(setup, f"MultiPromptChain.from_prompts(llm, infos{more})", ["input"], ["text"])
    one = "LLMChain(llm=llm, prompt=PromptTemplate.from_template(info['prompt_template']))"
    looped = f"routes = {{}}\nfor info in infos:\n    one = {one}\n    routes[info['name']] = one"
    default = rng.choice(
        [f"LLMChain(llm=llm, prompt={template('{input}')})", "ConversationChain(llm=llm, output_key='text')"]
    )
    routes, default = rng.choice(
        [
            (looped, default),
            (looped, "routes['land']"),
            (f"routes = {{info['name']: {one} for info in infos}}", default),
        ]
    )
    setup += [
        routes,
        "text = MULTI_PROMPT_ROUTER_TEMPLATE.format(destinations='sea, land')",
        "choice = PromptTemplate(template=text, input_variables=['input'], output_parser=RouterOutputParser())",
        "router = LLMRouterChain.from_llm(llm, choice)",
    ]
    made = f"MultiPromptChain(router_chain=router, destination_chains=routes, default_chain={default}{more})"
    return Chain(setup, made, ["input"], ["text"])


def map_reduce(rng, loud):
    layout = rng.choice(["", f", document_prompt={template('{source}: {page_content}')}"])
    setup = [
        f"each = LLMChain(llm=llm, prompt={template('Of {notes} tell {topic}')})",
        f"joining = {template('Join {parts}')}",
        f"join = LLMChain(llm=llm, prompt=joining{rng.choice(['', loud])})",
        f"stuff = StuffDocumentsChain(llm_chain=join{layout})",
    ]
    more = rng.choice(["", ", collapse_documents_chain=stuff"])
    reduce = f"ReduceDocumentsChain(combine_documents_chain=stuff, token_max={rng.choice([20, 3000])}{more}"
    if rng.random() < 0.2:
        return Chain(setup[1:], f"{reduce}{loud})", ["input_documents"], ["output_text"])
    steps = rng.random() < 0.3
    second = rng.choice([f"reduce_documents_chain={reduce})"] * 3 + ["combine_document_chain=stuff"])
    options = f"{second}, document_variable_name='notes', return_intermediate_steps={steps}{loud}"
    outputs = ["output_text"] + ["intermediate_steps"] * steps
    return Chain(setup, f"MapReduceDocumentsChain(llm_chain=each, {options})", ["input_documents", "topic"], outputs)


def refine(rng, loud):
    setup = [
        f"first = LLMChain(llm=llm, prompt=QA_PROMPT{loud})",
        f"again = LLMChain(llm=llm, prompt={template('Mend {old} by {context}')}{loud})",
    ]
    names = "document_variable_name='context', initial_response_name='old'"
    made = f"RefineDocumentsChain(initial_llm_chain=first, refine_llm_chain=again, {names}{loud})"
    return Chain(setup, made, ["input_documents", "question"], ["output_text"])


def rerank(rng, loud):
    if rng.random() < 0.3:
        made = f"RetrievalQA.from_chain_type(llm, chain_type='map_rerank', retriever=Notes(){loud})"
        return Chain([], made, ["query"], ["result"])
    loader, more = rng.choice(["load_qa_chain", "load_qa_with_sources_chain"]), rng.random() < 0.5
    options = ", metadata_keys=['source'], return_intermediate_steps=True" * more + loud
    outputs = ["output_text"] + ["source", "intermediate_steps"] * more
    return Chain([], f"{loader}(llm, chain_type='map_rerank'{options})", ["input_documents", "question"], outputs)


def long_text(rng, loud):
    more = rng.choice(["", f", {SPLITTER}"]) + loud
    if rng.random() < 0.4:
        return Chain([], f"QAGenerationChain.from_llm(llm{more})", ["text"], ["questions"])
    loader, inputs = rng.choice([("load_summarize_chain", []), ("load_qa_chain", ["question"])])
    made = f"AnalyzeDocumentChain(combine_docs_chain={loader}(llm, chain_type='map_reduce'){more})"
    return Chain([], made, ["input_document", *inputs], ["output_text"])


def arithmetic(rng, loud):
    made = rng.choice(["LLMMathChain.from_llm(llm", "LLMMathChain(llm=llm"]) + f"{loud})"
    return Chain(["calculate = None", "print(calculate)"], made, ["question"], ["answer"])


MAKERS = [
    arithmetic,
    lambda rng, loud: shortened(rng, loud, "Summary"),
    lambda rng, loud: shortened(rng, loud, "SummaryBuffer"),
    lambda rng, loud: shortened(rng, loud, "TokenBuffer"),
    lambda rng, loud: extraction(rng, loud, rng.choice(["extraction", "tagging"])),
    *(of_other_memories, function_call, structured_output, routed, map_reduce, refine, rerank, long_text),
    *(sized_at_run_time, with_entities),
]
CHAT_STORE = """\
from langchain.chains import ChatVectorDBChain
from langchain.vectorstores.base import VectorStore


class Store(VectorStore):
    add_texts = from_texts = None

    def similarity_search(self, query, k=4):
        return [Document(page_content=query), *DOCS][:k]


chat = ChatVectorDBChain.from_llm(ChatOpenAI(), Store(), top_k_docs_for_context=2, verbose=True)
print(plain(chat({"question": "Why?", "chat_history": [("Hi", "Hello")]})))
memory = ConversationSummaryBufferMemory(llm=ChatOpenAI(), max_token_limit=15, moving_summary_buffer="So far.")
for said in "Hi", "Ho hum", "Bye":
    memory.save_context({"input": said}, {"output": "Well"})
    print(memory.moving_summary_buffer, plain(memory.chat_memory.messages))
print(memory.predict_new_summary(memory.chat_memory.messages, "Before."))
"""
PIPES = """\
from langchain.chains import create_sql_query_chain
from langchain.chains.openai_functions import create_openai_fn_runnable, create_structured_output_runnable
from langchain.chains.openai_tools import create_extraction_chain_pydantic as by_tools


class SQLDatabase:
    dialect = "mysql"
    from_uri = classmethod(lambda cls, address: cls())

    def get_table_info(self, table_names):
        return f"Tables {table_names}"


llm, db = ChatOpenAI(), SQLDatabase.from_uri(f"mysql+pymysql://{__name__}")
print(create_sql_query_chain(llm, db, k=2).invoke({"question": "Who?", "table_names_to_use": ["boats"]}))
own = PromptTemplate.from_template("DIALECT {top_k} {table_info} {input}")
print(create_sql_query_chain(llm, db, own).invoke({"question": "Who?", "top_k": 9}))
prompt = PromptTemplate.from_template("Tell of {topic}")
print(create_structured_output_runnable(Fleet, llm, prompt).invoke({"topic": "a"}))
print(create_openai_fn_runnable([Boat], llm, prompt).invoke({"topic": "b"}))
port = {"name": "Port", "description": "A port.", "parameters": {}}
print(create_openai_fn_runnable([port, dict(port, name="Bay")], llm, prompt).invoke({"topic": "Choose for"}))
print(by_tools([Boat, Fleet], llm).invoke({"input": "List for me"}))
print(by_tools(Boat, llm, system_message="Be brief.").invoke({"input": "List for me"}))
"""
MEMORIES = """\
from langchain.memory import VectorStoreRetrieverMemory
from langchain.tools import Tool
from langchain.vectorstores.base import VectorStore


class Store(VectorStore):
    from_texts, texts = None, []

    def add_texts(self, texts, metadatas=None, **options):
        self.texts += texts

    def similarity_search(self, query, k=4):
        return [Document(page_content=it) for it in (query, *self.texts[-2:])]


llm = ChatOpenAI(model_name="-".join(["gpt", "3.5", "turbo"]))
found = VectorStoreRetrieverMemory(retriever=Store().as_retriever())
found.save_context({"input": "Hi", "mood": "glad"}, {"output": "Ho"})
talk = ConversationChain(llm=llm, memory=found)
print(talk.predict(input="Why?"), plain(talk("How?")), found.load_memory_variables({"prompt": "So"})["history"])
known = ConversationEntityMemory(llm=llm, return_messages=True)
turn = {"input": "input of Ann"}
print(plain(known.load_memory_variables(turn)))
known.save_context(turn, outputs={"output": "Yes"})
print(known.entity_store.store, plain(known.load_memory_variables(inputs=turn)))
brief = ConversationTokenBufferMemory(llm=llm, max_token_limit=20, input_key="b")
for said in "Hi", "Ho hum", "Bye":
    brief.save_context({"a": 1, "b": said}, {"output": "Well"})
    print(brief.load_memory_variables({})[brief.memory_key])
qa = RetrievalQA.from_chain_type(llm, retriever=Notes(), return_source_documents=True)
print(plain(qa("Why?")))


async def ask():
    print(plain(await qa.acall("How?")))


wait = asyncio.new_event_loop().run_until_complete  # One loop, since a model keeps its connections.
wait(ask())
talk = ConversationChain(llm=llm, memory=ConversationSummaryMemory(llm=llm, return_messages=True))
turns = ConversationBufferMemory(memory_key="chat_history", return_messages=True)
chat = ConversationalRetrievalChain.from_llm(llm, Notes(), memory=turns, get_chat_history=lambda it: it)
for said in "It's me", "Bye":
    print(talk.run(said), chat.run(said))
unseen = LLMChain(llm=llm, prompt=PromptTemplate.from_template("{notes} for {who}".lower()), verbose=True)
notes = StuffDocumentsChain(llm_chain=unseen, document_variable_name="notes")
print(notes.run(input_documents=DOCS, who="Ann"))
inner = load_qa_chain(llm, prompt=PromptTemplate.from_template("{context} So: {question}".lower()))
outer = RetrievalQA(combine_documents_chain=inner, retriever=Notes())
print(outer.run("Who?"), wait(outer.arun("When?")))
later = RetrievalQA.from_llm(llm, retriever=Notes())
later.memory = ConversationBufferMemory()
tool = Tool("later", later.run, "Answers.", coroutine=later.arun)
print(tool.run("a"), wait(tool.arun("b")), later.memory.buffer)
review = max(["Good", "Bad"])
first = LLMChain(llm=llm, prompt=PromptTemplate.from_template("Judge {Review}"))
steps = [first]
keys = ["Review"]
print(plain(SequentialChain(chains=steps, input_variables=keys)(review)))
"""
STEPS = """\
from langchain.chains import create_retrieval_chain
from langchain_core.chat_history import BaseChatMessageHistory
from langchain_core.runnables import RunnableLambda, RunnablePassthrough
from langchain_core.runnables.history import RunnableWithMessageHistory


class Past(BaseChatMessageHistory):
    messages, clear = [], None

    def add_message(self, message):
        self.messages.append(message)


llm, past = ChatOpenAI(), Past()
name = LLMChain(llm=llm, prompt=PromptTemplate.from_template("Name {topic}"))
qa = RetrievalQA.from_chain_type(llm, retriever=Notes(), return_source_documents=True)
print((name | RunnablePassthrough.assign(query=lambda it: it["text"]) | qa | plain).invoke({"topic": "a"}))
prompt = ChatPromptTemplate.from_messages([MessagesPlaceholder(variable_name="past"), ("human", "{said}")])
talk = LLMChain(llm=llm, prompt=max([prompt]), verbose=True)
keys = dict(history_messages_key="past", output_messages_key="text")
bot = RunnableWithMessageHistory(talk, lambda session_id: past, input_messages_key="said", **keys)
for said in "Hi", "Bye":
    print(plain(bot.invoke({"said": said}, {"configurable": {"session_id": "a"}})))
plainly = LLMChain(llm=llm, prompt=PromptTemplate.from_template("{past} {said}"), output_key="output")
bot = RunnableWithMessageHistory(plainly, lambda _: past, input_messages_key="said", history_messages_key="past")
print(bot.invoke({"said": "So"}, {"configurable": {"session_id": "a"}})["output"])
memory = ConversationBufferMemory()
load = RunnableLambda(memory.load_memory_variables)
memory.chat_memory.add_user_message(message="Psst")
print(load.invoke({}))
for search in Notes(), RunnableLambda(lambda it: DOCS[: len(it)]):
    rag = create_retrieval_chain(search, RunnableLambda(len))
    print(plain(rag.invoke({"input": "Why?"})))
"""


def header(release, *, version_1):
    """A project of 0.3 has pydantic 2. Before that its models were of pydantic 1, under one name or another."""
    pydantic = "pydantic" if release == "0.3.30" or not version_1 else "pydantic.v1"
    imports, _, rest = HEADER.partition("\nDOCS =")
    return f"{imports}{MORE_HEADER.replace('PYDANTIC', pydantic)}\n\n{SCHEMAS}\n\n\nDOCS ={rest}"


def kind_program(seed, release):
    """Each kind in turn."""
    version_1 = release != "0.0.240" or random.Random(-seed).random() < 0.6
    return program(seed, release, [MAKERS[seed % len(MAKERS)]], header(release, version_1=version_1))


def fixed_programs(release):
    programs = {"chat_store": {"app.py": header(release, version_1=True) + CHAT_STORE}}
    programs["memories"] = {"app.py": header(release, version_1=True) + MEMORIES}
    if release != "0.0.240":
        programs["steps"] = {"app.py": header(release, version_1=True) + STEPS}
        source = PIPES.replace("DIALECT", "In" if release == "0.0.354" else "{dialect}")
        programs["pipes"] = {"app.py": header(release, version_1=True) + source}
    return programs


TODAY = """\
llm, prompt = ChatOpenAI(), PromptTemplate.from_template("Tell of {topic}")
print(create_extraction_chain_pydantic(Fleet, llm).run("a"), create_tagging_chain({"properties": {}}, llm).run("b"))
print(create_structured_output_chain(Fleet, llm, prompt).run("c"), create_openai_fn_chain([Port], llm, prompt).run("d"))
print(LLMMathChain.from_llm(llm).run("question 1"))
"""
