"""Seeded small programs for old LangChain: a chain, its memory, where it is held, and how it is called.

As a script, it runs the programs in a folder, all in this process, and prints what each printed as JSON.
"""

import contextlib
import io
import json
import os
import random
import runpy
import ssl
import sys
import types
import urllib.request
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

HEADER = """\
import asyncio

from langchain.chains import (
    ConversationalRetrievalChain,
    ConversationChain,
    LLMChain,
    RetrievalQA,
    RetrievalQAWithSourcesChain,
    SequentialChain,
    SimpleSequentialChain,
    StuffDocumentsChain,
    TransformChain,
)
from langchain.chains.qa_with_sources import load_qa_with_sources_chain
from langchain.chains.question_answering import load_qa_chain
from langchain.chains.summarize import load_summarize_chain
from langchain.chat_models import ChatOpenAI
from langchain.llms import OpenAI
from langchain.memory import ConversationBufferMemory, ConversationBufferWindowMemory
from langchain.prompts import ChatPromptTemplate, HumanMessagePromptTemplate, MessagesPlaceholder, PromptTemplate
from langchain.schema import BaseRetriever, Document

DOCS = [Document(page_content=f"Note {n} on boats.", metadata={"source": f"s{n}"}) for n in range(5)]


class Notes(BaseRetriever):
    def _get_relevant_documents(self, query, *, run_manager=None):
        return [*DOCS[:2], Document(page_content=query, metadata={"source": "q"})]

    async def _aget_relevant_documents(self, query, *, run_manager=None):
        return self._get_relevant_documents(query)


def shout(inputs):
    return {"loud": inputs["topic"].upper()}


def plain(value):
    if isinstance(value, dict):
        return [(key, plain(item)) for key, item in value.items()]
    if isinstance(value, list):
        return [plain(item) for item in value]
    return getattr(value, "content", getattr(value, "page_content", value))


"""
MODELS = ["ChatOpenAI()", "ChatOpenAI(temperature=0, max_tokens=40)", "OpenAI()", "OpenAI(temperature=0.2)"]


class Chain(NamedTuple):
    setup: list
    made: str
    inputs: list
    outputs: list
    memory: bool = False
    predicts: bool = False


def template(text):
    return f"PromptTemplate.from_template({text!r})"


def memory_of(rng, key, messages=False, **more):
    options = {"memory_key": key, **({"return_messages": True} if messages else {}), **more}
    kind, extra = rng.choice([("Buffer", {}), ("BufferWindow", {"k": 1}), ("Buffer", {"ai_prefix": "Bot"})])
    return f"memory = Conversation{kind}Memory({', '.join(f'{k}={v!r}' for k, v in {**options, **extra}.items())})"


def llm_chain(rng, loud):
    inputs, key = rng.choice([["topic"], ["topic", "tone"]]), rng.choice(["text", "reply"])
    text, setup, more = "Tell of " + " ".join(f"{{{name}}}" for name in inputs), [], f", output_key={key!r}"
    prompt, kind = template(text), rng.choice(["none", "none", "text", "listed", "messages"])
    if kind != "none":
        setup, more = [memory_of(rng, "past", kind != "text", input_key="topic")], f"{more}, memory=memory"
        turn = f"HumanMessagePromptTemplate.from_template({text!r})"
        chat = f"ChatPromptTemplate.from_messages([MessagesPlaceholder(variable_name='past'), {turn}])"
        prompt = chat if kind == "messages" else template("{past}\n" + text)
    made = f"LLMChain(llm=llm, prompt=prompt{more}{loud})"
    return Chain([*setup, f"prompt = {prompt}"], made, inputs, [key], kind != "none", predicts=True)


def conversation(rng, loud):
    if rng.random() < 0.4:
        return Chain([], f"ConversationChain(llm=llm{loud})", ["input"], ["response"], predicts=True)
    made = f"ConversationChain(llm=llm, memory=memory{loud})"
    return Chain([memory_of(rng, "history")], made, ["input"], ["response"], True, predicts=True)


def sequence(rng, loud):
    first = f"first = LLMChain(llm=llm, prompt={template('Name {topic}')}, output_key='name'{rng.choice(['', loud])})"
    if rng.random() < 0.3:
        first = "first = TransformChain(input_variables=['topic'], output_variables=['loud'], transform=shout)"
    middle = "loud" if "Transform" in first else "name"
    second = f"LLMChain(llm=llm, prompt={template(f'Rhyme {{{middle}}}')}, output_key='rhyme')"
    if rng.random() < 0.5:
        made = f"SimpleSequentialChain(chains=[first, {second}], strip_outputs={rng.random() < 0.5}{loud})"
        return Chain([first], made, ["input"], ["output"])
    outputs = rng.choice([["rhyme"], [middle, "rhyme"]])
    made = f"SequentialChain(chains=[first, second], input_variables=['topic'], output_variables={outputs}{loud})"
    return Chain([first, f"second = {second}"], made, ["topic"], outputs)


def over_documents(rng, loud):
    loader = rng.choice(["load_qa_chain", "load_summarize_chain", "load_qa_with_sources_chain"])
    kind = rng.choice(["stuff", "refine", "map_reduce"])
    inputs = ["input_documents"] + ["question"] * ("qa" in loader)
    steps = kind != "stuff" and rng.random() < 0.3
    more = ", return_intermediate_steps=True" * steps
    if kind == "map_reduce" and loader == "load_summarize_chain":
        more += rng.choice(["", f", token_max=17, combine_prompt={template('Join {text}')}"])
    if rng.random() < 0.1:
        inner = f"LLMChain(llm=llm, prompt={template('Sum up {notes}')})"
        return Chain([], f"StuffDocumentsChain(llm_chain={inner}{loud})", inputs[:1], ["output_text"])
    made = f"{loader}(llm, chain_type={kind!r}{more}{loud})"
    return Chain([], made, inputs, ["output_text"] + ["intermediate_steps"] * steps)


def retrieval(rng, loud):
    kind, sources = rng.choice(["stuff", "stuff", "refine", "map_reduce"]), rng.random() < 0.4
    more, setup = f"retriever=Notes(), return_source_documents={sources}{loud}", []
    outputs = ["source_documents"] * sources
    if rng.random() < 0.25:
        maker = rng.choice(["from_llm(llm, ", f"from_chain_type(llm, chain_type={kind!r}, "])
        return Chain([], f"RetrievalQAWithSourcesChain.{maker}{more})", ["question"], ["answer", "sources", *outputs])
    if kind == "stuff" and rng.random() < 0.5:
        setup = [f"prompt = {template('{context} So: {question}')}", "options = {'prompt': prompt}"]
        more += ", chain_type_kwargs=options"
    maker = "from_llm(llm, " if not setup and rng.random() < 0.2 else f"from_chain_type(llm=llm, chain_type={kind!r}, "
    return Chain(setup, f"RetrievalQA.{maker}{more})", ["query"], ["result", *outputs])


def chat_retrieval(rng, loud):
    remembers, sources = rng.random() < 0.5, rng.random() < 0.4
    setup = [memory_of(rng, "chat_history", messages=True, output_key="answer")] * remembers
    more = ", memory=memory" * remembers + rng.choice(["", "", ", max_tokens_limit=9"]) + loud
    made = f"ConversationalRetrievalChain.from_llm(llm, Notes(), return_source_documents={sources}{more})"
    inputs = ["question"] + ["chat_history"] * (not remembers)
    return Chain(setup, made, inputs, ["answer"] + ["source_documents"] * sources, remembers)


def call(rng, chain, holder, turn, awaited, can_invoke):
    fixed = {"input_documents": "DOCS", "chat_history": repr([("Hi", "Hello")] * turn)}
    values = {key: fixed.get(key) or rng.choice([f"'{key} {turn}'", f"str({turn})"]) for key in chain.inputs}
    given = "{" + ", ".join(f"{key!r}: {value}" for key, value in values.items()) + "}"
    keywords = ", ".join(f"{key}={value}" for key, value in values.items())
    lone, key = next(iter(values.values())) if len(values) == 1 else given, rng.choice(chain.outputs)
    a, wait = ("a", "await ") if awaited else ("", "")
    called = f"{holder}.acall" if awaited else holder
    if can_invoke and rng.random() < 0.4:
        called = f"{holder}.{a}invoke"
    styles = [
        f"print(plain(({wait}{called}({given}))[{key!r}]))",
        f"print(plain({wait}{called}({lone})))",
        f"result = {wait}{called}({given})\nprint(plain(result[{key!r}]))",
        f"print(plain({wait}{called}({given}, return_only_outputs=True)))",
        f"inputs = {given}\nprint(plain(({wait}{called}(inputs))[{key!r}]))",
    ]
    if len(chain.outputs) == 1:
        styles += [f"print({wait}{holder}.{a}run({keywords}))", f"print({wait}{holder}.{a}run({lone}))"] * 2
        styles += [f'print(f"Said: {{{wait}{holder}.{a}run({keywords})}}")']
    if chain.predicts:
        styles += [f"print({wait}{holder}.{a}predict({keywords}))"] * 2
        styles += [
            f"print({wait}{holder}.{a}run({keywords}, stop=['END']))",
            f"print({wait}{holder}.{a}apply([{given}]))",
        ]
    return rng.choice(styles)


MAKERS = [llm_chain, llm_chain, conversation, sequence, over_documents, retrieval, chat_retrieval]


def program(seed, release, makers=MAKERS, header=HEADER):
    """Return the files of a program that starts in `app.py`."""
    rng = random.Random(seed)
    maker = rng.choice(makers)
    awaited = rng.random() < 0.2 and maker not in (sequence, over_documents)
    chain = maker(rng, ", verbose=True" * (rng.random() < 0.3 and not awaited))
    setup = "\n".join([f"llm = {rng.choice(MODELS)}", *chain.setup]) + "\n"
    inner = indent(setup, "    ")
    memory = "memory" if chain.memory else "None"
    parts, app, holder, kept = rng.choice(
        [
            ("", f"{setup}chain = {chain.made}  # The chain.\n", "chain", "memory"),
            (f"{setup}chain = {chain.made}\n", "import parts\n", "parts.chain", "parts.memory"),
            (f"def build():\n{inner}    return {chain.made}, {memory}\n", "bot, kept = build()\n", "bot", "kept"),
            (
                f"class Desk:\n    def __init__(self):\n{indent(inner, '    ')}"
                f"        self.chain = {chain.made}\n        self.kept = {memory}\n",
                "desk = Desk()\n",
                "desk.chain",
                "desk.kept",
            ),
            ("", f"chains = {{}}\n{setup}chains['a'] = {chain.made}\nllm = prompt = None\n", "chains['a']", "memory"),
        ]
    )
    calls = [call(rng, chain, holder, turn, awaited, release != "0.0.240") for turn in range(3)]
    if chain.memory:
        look = ["print(plain({}.buffer))", "print(plain({}.load_memory_variables({{}})))", "{}.clear()"]
        look += ["{}.chat_memory.add_user_message('Psst')", "{}.save_context({{'topic': 'a'}}, {{'answer': 'b'}})"]
        calls.insert(2, rng.choice(look).format(kept))
    body = "\n".join(calls) + "\n"
    if awaited:
        body = f"async def main():\n{indent(body, '    ')}\n\nasyncio.run(main())\n"
    if not parts:
        return {"app.py": header + app + body}
    names = ", ".join(["DOCS", "plain", *(name for name in ("Desk", "build") if f"{name}(" in app)])
    return {"parts.py": header + parts, "app.py": f"import asyncio\n\nfrom parts import {names}\n\n{app}{body}"}


AGENT_HEADER = '''\
import asyncio
from typing import Type

from langchain.agents import {}
from langchain.memory import ConversationBufferMemory
from langchain.prompts import ChatPromptTemplate, MessagesPlaceholder
from langchain.schema import SystemMessage
from langchain.tools import BaseTool, Tool, tool
from {} import ChatOpenAI
from pydantic import BaseModel, Field


@tool
def tide(port: str, days: int = 1) -> dict:
    """Tell the tide.

    In metres."""
    return dict(Seen=port, days=days)


class Boat(BaseModel):
    """A boat."""

    boat: str = Field(..., description="Its name")


class Owner(BaseTool):
    name: str = "owner"
    description: str = "Who owns it."
    args_schema: Type[BaseModel] = Boat
    return_direct: bool = {}

    def _run(self, boat):
        return "Ann owns " + boat

    async def _arun(self, boat):
        return self._run(boat)


llm = ChatOpenAI(temperature=0)
tools = [tide, Tool(name="echo", func=lambda text: "Again " + text, description="Echo.")]
tools.append(Owner())
past = MessagesPlaceholder(variable_name="past")
'''
# The model calls `echo` until it is stopped. A later question comes first, since memory repeats the earlier ones.
CALLS = {"owner": {"boat": "Ida"}, "echo": {"__arg1": "ho"}, "nothing": {}, "tide": {"port": "Bodø"}}
REPLIES = [{"when": "List the tables.", "reply": "Action: sql_db_list_tables\nAction Input: all"}] + [
    rule
    for name, arguments in CALLS.items()
    for call in [{"name": name, "arguments": arguments}]
    for rule in [
        *({"when": seen, "reply": "Done."} for seen in {"nothing": ["valid tool"], "tide": ["Seen"]}.get(name, ())),
        {"when": f"Call {name}", "reply": {"function_call": call}},
        {"when": f"Use {name}", "reply": {"tool_calls": [call] * (1 + (name == "tide"))}},
    ]
]


FINDER = """\
from langchain.tools.retriever import create_retriever_tool

tools.append(create_retriever_tool(None, "find", "Find it."))
"""
PIPED_AGENTS = {
    "piped_functions": """\
from langchain.agents.format_scratchpad import format_to_openai_functions
from langchain.agents.output_parsers import OpenAIFunctionsAgentOutputParser
from langchain.schema.runnable import RunnablePassthrough
from langchain.tools.render import format_tool_to_openai_function

parser = OpenAIFunctionsAgentOutputParser()
chain = prompt | llm.bind(functions=[format_tool_to_openai_function(it) for it in tools]) | parser
agent = RunnablePassthrough.assign(
    agent_scratchpad=lambda x: format_to_openai_functions(x["intermediate_steps"])
) | chain""",
    "piped_tools": """\
from langchain.agents.format_scratchpad.openai_tools import format_to_openai_tool_messages
from langchain.agents.output_parsers.openai_tools import OpenAIToolsAgentOutputParser

agent = (
    {
        "input": lambda x: x["input"], MORE
        "agent_scratchpad": lambda x: format_to_openai_tool_messages(x["intermediate_steps"]),
    }
    | prompt
    | llm.bind_tools(tools)
    | OpenAIToolsAgentOutputParser()
)""",
}


def agent_program(seed, release):
    """Each kind of agent in turn, first quiet and then verbose."""
    kinds = ["initialize_agent", "OpenAIFunctionsAgent", "OpenAIFunctionsAgent.from_llm_and_tools"]
    if not release.startswith("0.0."):
        kinds += ["create_openai_functions_agent", "create_tool_calling_agent", *PIPED_AGENTS]
    rng, kind, loud = random.Random(seed), kinds[seed % len(kinds)], seed // len(kinds) % 2 == 1
    remembers, uses_tools = rng.random() < 0.5, kind.endswith(("calling_agent", "piped_tools"))
    awaited = rng.random() < 0.3 and not loud and not release.startswith("0.0.")
    options = "max_iterations=3" + ", verbose=True" * loud + ", memory=memory" * remembers
    options += rng.choice(["", ", handle_parsing_errors=True"])
    options += ", max_execution_time=60" * (seed % 3 == 1 and not awaited)
    system = rng.choice(["", "system_message=None, ", "system_message=SystemMessage(content='Be {brief}.'), "])
    extras = system + "extra_prompt_messages=[past]" * remembers
    is_pipe = kind.startswith(("create_", "piped_"))
    if kind == "initialize_agent":
        given = extras.replace("system_message=", "'system_message': ").replace(
            "extra_prompt_messages=", "'extra_prompt_messages': "
        )
        made = f"more = {{{given}}}\nbot = {kind}(tools, llm, AgentType.OPENAI_FUNCTIONS, agent_kwargs=more, {options})"
    else:
        if is_pipe:
            messages = "past, " * remembers + "('human', '{input}'), MessagesPlaceholder('agent_scratchpad')"
            made = f"prompt = ChatPromptTemplate.from_messages([{messages}])\n" + FINDER * (seed % 2)
            made += PIPED_AGENTS.get(kind, f"agent = {kind}(llm, tools, prompt)")
            made = made.replace("MORE", '"past": lambda x: x["past"],' * remembers)
        elif "." in kind:
            made = f"agent = {kind}(llm, tools, {extras})"
        else:
            made = f"prompt = {kind}.create_prompt({extras})\nagent = {kind}(llm=llm, tools=tools, prompt=prompt)"
        if seed % 4 == 0 and kind not in PIPED_AGENTS:
            made += "\nbrief = AgentExecutor(agent=agent, tools=tools, max_iterations=1)"
            made += "\nprint(brief({'input': 'Hello.', 'past': []})['output'])"
        made += f"\nbot = AgentExecutor(agent=agent, tools=tools, {options})"
    made = 'memory = ConversationBufferMemory(memory_key="past", return_messages=True)\n' * remembers + made
    styles = ["bot.invoke({{'input': {!r}}})['output']"] if is_pipe else ["bot.run({!r})"]
    styles = ["(await bot.ainvoke({{'input': {!r}}}))['output']"] if awaited else styles
    is_direct = not uses_tools or release == "0.3.30"  # Earlier releases refused that for tool calls.
    # `create_agent` has its own words for an unknown tool and for too many steps.
    names = ["tide"] + ["owner"] * is_direct if "tool_calling" in kind and not loud else reversed(CALLS)
    body = "".join(f"print({styles[0].format(('Use ' if uses_tools else 'Call ') + name)})\n" for name in names)
    if awaited:
        body = f"async def main():\n{indent(body, '    ')}\n\nasyncio.run(main())\n"
    imports = "AgentExecutor, AgentType" + f", {kind.partition('.')[0]}" * (kind not in PIPED_AGENTS)
    return {
        "app.py": AGENT_HEADER.format(imports, "langchain_openai" if uses_tools else "langchain.chat_models", is_direct)
        + f"{made}\n{body}"
    }


PRINTED = """\
from langchain.memory import ChatMessageHistory, ConversationEntityMemory, ConversationSummaryMemory

for_text = ConversationChain(llm=OpenAI(), memory=ConversationBufferMemory(return_messages=True))
print(for_text.run("It's me."), for_text.run("Who?"))
summary = ConversationSummaryMemory(llm=OpenAI(), return_messages=True, memory_key="past")
for_chat = LLMChain(llm=ChatOpenAI(), prompt=ChatPromptTemplate.from_template("{past} {line}"), memory=summary)
print(for_chat.run("One."), for_chat.run("Two."))
known = ConversationEntityMemory(llm=OpenAI(), return_messages=True)
for_names = LLMChain(llm=OpenAI(), prompt=PromptTemplate.from_template("{entities} {history} {input}"), memory=known)
print(for_names.run("One."), for_names.run("Two."))


def window(size):
    memory = ConversationBufferWindowMemory(k=size, chat_memory=ChatMessageHistory())
    return ConversationChain(llm=OpenAI(), memory=memory)


for talk in "", "a":
    chain = window(len(talk))
    print(chain.run("One."), chain.run("Two."), chain.run("Three."))
"""
SQL_AGENTS = """\
from langchain.agents import AgentType
from langchain_community.agent_toolkits import SQLDatabaseToolkit, create_sql_agent
from langchain_community.utilities import SQLDatabase
from langchain_openai import ChatOpenAI

llm, db = ChatOpenAI(temperature=0), SQLDatabase.from_uri("sqlite://")
kit = SQLDatabaseToolkit(db=db, llm=llm)
talker = create_sql_agent(llm, kit, top_k=3, max_iterations=2, verbose=True, handle_parsing_errors=True)
print(talker.run("List the tables."))
patient = create_sql_agent(llm, db=db, agent_executor_kwargs={"handle_parsing_errors": True})
print(patient.invoke({"input": "react-mumble?"}))
caller = create_sql_agent(llm, kit, AgentType.OPENAI_FUNCTIONS, prefix="Use {dialect}.")
print(caller.invoke("Call nothing")["output"])
user = create_sql_agent(llm=llm, db=db, agent_type="openai-tools", suffix="Well.", max_iterations=2, verbose=True)
print(user.invoke({"input": "Use echo"})["output"])
"""
STORE = """\
from langchain.chains import VectorDBQA, VectorDBQAWithSourcesChain
from langchain.vectorstores.base import VectorStore


class Store(VectorStore):
    add_texts = from_texts = None

    def similarity_search(self, query, k=4):
        return [Document(page_content=query, metadata={"source": "q"}), *DOCS][:k]


llm = ChatOpenAI()
print(VectorDBQA.from_chain_type(llm, vectorstore=Store()).run("Why?"))
print(plain(VectorDBQA.from_llm(OpenAI(), vectorstore=Store(), k=2, return_source_documents=True)("How?")))
loud = VectorDBQAWithSourcesChain.from_chain_type(llm, vectorstore=Store(), k=1, verbose=True)
print(plain(loud("Who?")), loud.combine_documents_chain.llm_chain.prompt.template)
brief = load_qa_chain(llm, chain_type="map_reduce")
print(brief.run(input_documents=DOCS[:1], question="What?"), brief.llm_chain.prompt.messages[0].prompt.template)
print(brief.combine_document_chain.llm_chain.prompt.messages[0].prompt.template)
print(plain(VectorDBQAWithSourcesChain.from_llm(OpenAI(), vectorstore=Store())({"question": "When?"})))
"""
BUILDERS = """\
from langchain.chains import create_history_aware_retriever, create_retrieval_chain
from langchain.chains.combine_documents import create_stuff_documents_chain

llm = ChatOpenAI()
search = create_history_aware_retriever(llm, Notes(), PromptTemplate.from_template("{chat_history} Reword {input}"))
answer = create_stuff_documents_chain(llm, PromptTemplate.from_template("{context} So: {input}"))
rag = create_retrieval_chain(search, answer)
for more in {}, {"chat_history": []}, {"chat_history": ["Hi"]}:
    print(plain(rag.invoke({"input": "Why?", **more})))
"""
RENAMED = """\
talk = ConversationChain(llm=ChatOpenAI(max_tokens=40))
print(talk.run("Hi"), talk.run("Bye"), talk.prompt.template)
print(RetrievalQA.from_chain_type(ChatOpenAI(model_name="gpt-3.5-turbo"), retriever=Notes()).run("Why?"))
"""
USES = """\
from langchain.callbacks.base import BaseCallbackHandler
from langchain.tools import Tool

OPTIONS = {"prompt": PromptTemplate.from_template("{context} So: {question}")}
llm = ChatOpenAI()


class Listener(BaseCallbackHandler):
    def on_llm_end(self, response, **kwargs):
        print("Heard")


def search(loud):
    qa = RetrievalQA.from_chain_type(llm, retriever=Notes(), chain_type_kwargs=OPTIONS, verbose=loud)
    return qa


def talk(loud):
    return ConversationChain(llm=llm, verbose=loud, callbacks=[Listener()])


for loud in True, False:
    for event in "Why?", dict(query="How?"):
        print(search(loud)(event)["result"])
    bot = talk(loud)
    print(bot.run("Hi", callbacks=[Listener()]), bot.memory.buffer, bot.output_key)
    print(load_qa_chain(llm, verbose=loud).run(input_documents=DOCS, question="Who?"))
print(search(False).apply([{"query": "When?", "id": 1}]), asyncio.run(asyncio.to_thread(talk(False).run, "Ho")))
mine = RetrievalQA.from_llm(llm, retriever=Notes())
mine.combine_documents_chain.llm_chain.prompt = OPTIONS["prompt"]
mine.combine_documents_chain.document_prompt = PromptTemplate.from_template("- {page_content}")
mine.return_source_documents = True
print(plain(mine("Where?")))
name = LLMChain(llm=llm, prompt=PromptTemplate.from_template("Name {topic}"))
print(SequentialChain(chains=[name], input_variables=["topic"]).apply([{"topic": "a"}]))
print(Tool("name", name, "Names.").run("b"))


async def ask():
    reword = LLMChain(llm=llm, prompt=PromptTemplate.from_template("{chat_history} Reword {question}"))
    answer = load_qa_chain(llm)
    chat = ConversationalRetrievalChain(retriever=Notes(), question_generator=reword, combine_docs_chain=answer)
    task = asyncio.create_task(chat.acall({"question": "Why?", "chat_history": [("a", "b")]}, callbacks=[Listener()]))
    print(await task)


asyncio.run(ask())
"""
LOADING = """\
import os

from langchain.chains import load_chain

os.chdir(os.path.dirname(__file__))
say = load_chain("say.json")
print(say.run("a"), plain(say({"x": "b"})), say.predict(x="c"), say.apply([{"x": "d"}]))
read = load_chain("read.json")
print(read.run(input_documents=DOCS, x="e"), plain(read({"input_documents": DOCS, "x": "f"})))
"""


def saved_chain(text, *variables):
    prompt = {"_type": "prompt", "input_variables": variables, "template": text}
    return {
        "_type": "llm_chain",
        "prompt": prompt,
        "llm": {"_type": "openai", "temperature": 0.1},
        "output_key": "said",
    }


def other_programs(release):
    """By name, programs for the rewrites that `program` does not make."""
    stuff = {
        "_type": "stuff_documents_chain",
        "llm_chain": saved_chain("{notes} So: {x}", "notes", "x"),
        "document_prompt": saved_chain("- {page_content}", "page_content")["prompt"],
        "document_variable_name": "notes",
    }
    saved = {"say.json": json.dumps(saved_chain("Say {x}", "x")), "read.json": json.dumps(stuff)}
    programs = {"store": {"app.py": HEADER + STORE}, "loading": {"app.py": HEADER + LOADING, **saved}}
    programs["uses"] = {"app.py": HEADER + USES}
    programs["printed"] = {"app.py": HEADER + PRINTED}
    programs["renamed"] = {"app.py": HEADER + RENAMED}
    if not release.startswith("0.0."):
        programs["builders"] = {"app.py": HEADER + BUILDERS}
        programs["sql"] = {"app.py": SQL_AGENTS}
    count = 6 if release.startswith("0.0.") else 14
    return programs | {f"agent{seed}": agent_program(seed, release) for seed in range(count)}


def run_all(folder):
    """A request for a model of the program's name marks where its requests begin."""
    # Counting real tokens would fetch a vocabulary.
    words = types.SimpleNamespace(encode=lambda text, **_: text.split())
    tiktoken = __import__("tiktoken")
    tiktoken.encoding_for_model = tiktoken.get_encoding = lambda name: words
    ssl.SSLContext.load_verify_locations = lambda *args, **kwargs: None  # It takes most of the time, and all is HTTP.
    printed = {}
    for home in sorted(Path(folder).iterdir()):
        urllib.request.urlopen(f"{os.environ['OPENAI_API_BASE']}/models/{home.name}").close()
        sys.path.insert(0, str(home))
        sys.modules.pop("parts", None)
        with contextlib.redirect_stdout(io.StringIO()) as output:
            try:
                runpy.run_path(str(home / "app.py"))
            except Exception as error:
                print(f"FAILED: {error!r}")
        printed[home.name] = output.getvalue()
        del sys.path[0]
    print(json.dumps(printed))


if __name__ == "__main__":
    run_all(sys.argv[1])
