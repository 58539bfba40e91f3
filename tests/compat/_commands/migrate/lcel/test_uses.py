"""What a program does with a chain besides calling it, and what it gives a chain besides a prompt and a model."""

import json
from pathlib import Path

import pytest
from processes import write

from langchain_compat._commands.cli.main import main

IMPORTS = """\
from langchain.agents import Tool, create_react_agent, initialize_agent
from langchain.callbacks import StdOutCallbackHandler, StreamingStdOutCallbackHandler, StreamlitCallbackHandler
from langchain.chains import ConversationChain, LLMChain, RetrievalQA
from langchain.chains.question_answering import load_qa_chain
from langchain.chat_models import ChatOpenAI
from langchain.memory import ConversationBufferMemory
from langchain.prompts import PromptTemplate

llm = ChatOpenAI(temperature=0)
prompt = PromptTemplate.from_template("Name a {thing}.")
"""
CHAIN = "chain = LLMChain(llm=llm, prompt=prompt)\n"
PIPE = "chain = prompt | llm | StrOutputParser()\n"
QA = "qa = RetrievalQA.from_chain_type(llm, retriever=r)\n"


def test_what_is_set_right_after_a_chain_is_made_counts_as_an_argument(migrate):
    settings = "    qa.combine_documents_chain.llm_chain.prompt = mine\n    qa.return_source_documents = True\n"
    assert migrate(f"def ask(r, mine):\n    {QA}{settings}    return qa.invoke(query)['source_documents']\n") == (
        "def ask(r, mine):\n"
        "    answer_chain = mine | llm | StrOutputParser()\n\n"
        "    def qa(query):\n"
        "        docs = r.invoke(query)\n"
        "        return {\n"
        '            "result": answer_chain.invoke({"context": format_docs(docs), "question": query}),\n'
        '            "source_documents": docs,\n'
        "        }\n\n"
        "    return qa(query)['source_documents']\n"
    )


def test_what_is_set_after_a_call_keeps_the_chain(migrate):
    source = f"{CHAIN}chain.run(a)\nchain.prompt = other\nchain.run(a)\n"
    assert migrate(source, code=1) == source


def test_options_that_are_made_elsewhere_are_read_from_their_dict(migrate):
    made = "RetrievalQA.from_chain_type(llm, retriever=r, chain_type_kwargs=OPTIONS)"
    result = migrate(f"OPTIONS = {{'prompt': load()}}\ndef ask(r):\n    return {made}.run(a)\n")
    assert '    prompt_2 = OPTIONS["prompt"]\n    answer_chain = prompt_2 | llm' in result


def test_options_may_come_from_an_earlier_cell():
    made = "RetrievalQA.from_chain_type(llm, retriever=r, chain_type_kwargs=options).run(a)"
    cells = [IMPORTS, "mine = load()\noptions = {'prompt': mine}", made]
    write(Path(), {"a.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": it} for it in cells]})})
    assert main(["migrate", "--to", "lcel", "--write", "."]) == 0
    after = [cell["source"] for cell in json.loads(Path("a.ipynb").read_text())["cells"]]
    assert after[1].strip() == "mine = load()"
    assert "answer_chain = mine | llm" in after[2]


def test_memory_is_reached_from_afar_through_the_function(migrate):
    source = "def make():\n    return ConversationChain(llm=llm)\nbot = make()\nbot.run(a)\nprint(bot.memory.buffer)\n"
    result = migrate(source)
    assert "        return response\n\n    ask.memory = messages\n\n    return ask\n" in result
    assert result.endswith("bot(a)\nprint(get_buffer_string(bot.memory))\n")


def test_a_memory_of_a_class_is_not_taken_for_that_of_a_chain(migrate):
    other = (
        "class Bot:\n    def f(self):\n        self.memory = ConversationBufferMemory()\n        self.memory.clear()\n"
    )
    assert "self.memory = []" in migrate(f"{other}talk = ConversationChain(llm=llm)\ntalk.run(talk.memory.buffer)\n")


def test_the_output_key_is_written_out(migrate):
    assert migrate(f"{CHAIN}chain.run(chain.output_key)\n") == f'{PIPE}chain.invoke("text")\n'


def test_verbose_may_be_decided_at_run_time(migrate):
    result = migrate("def ask(loud):\n    return LLMChain(llm=llm, prompt=prompt, verbose=loud).run(a)\n")
    assert "| (show_prompt if loud else RunnablePassthrough())\n" in result
    assert 'with verbose("LLMChain") if loud else nullcontext():' in result


@pytest.mark.parametrize(
    ("made", "old", "new"),
    [
        (CHAIN, "Tool('n', chain.run, 'd')", "Tool('n', chain.invoke, 'd')"),
        (CHAIN, "Tool.from_function(chain.run, coroutine=chain.arun)", "(chain.invoke, coroutine=chain.ainvoke)"),
        (QA, "Tool(func=qa.run)", "Tool(func=qa)"),
        (QA, "Tool(func=qa)", 'Tool(func=lambda query: {"query": query, "result": qa(query)})'),
    ],
)
def test_a_tool_gets_a_function_that_gives_what_the_old_one_gave(migrate, made, old, new):
    assert migrate(f"{made}{old}\n").endswith(f"{new}\n")


@pytest.mark.parametrize("agent", ["initialize_agent(tools, llm)", "create_react_agent(llm, tools, p)"])
def test_a_tool_keeps_its_function_where_the_model_is_shown_the_signature(migrate, agent):
    source = f"{CHAIN}tools = [Tool(name='n', func=chain.run)]\nserve({agent})\n"
    assert migrate(source, ".", "--release", "0.2.17", code=1) == source
    assert "whose signature the model is shown" in migrate.said
    assert "func=chain.invoke" in migrate(source, ".", "--release", "0.1.20", code=1)


TOKENS = "class Tokens(StreamingStdOutCallbackHandler):\n    def on_chain_end(self):\n        pass\n"
STEPS = "class Steps(StreamingStdOutCallbackHandler):\n    def on_chain_end(self):\n        print()\n"


@pytest.mark.parametrize("handler", ["Tokens()", "StreamlitCallbackHandler(box)", "cl.AsyncLangchainCallbackHandler()"])
def test_a_call_keeps_handlers_that_do_not_tell_chains_apart(migrate, handler):
    result = migrate(f"{TOKENS}{STEPS}{CHAIN}handler = {handler}\nchain.run(a, callbacks=[handler])\n")
    assert result.endswith('chain.invoke(a, config={"callbacks": [handler]})\n')
    assert ("shows the steps of the new code" in migrate.said) == handler.startswith("cl.")


def test_callbacks_that_invoke_passed_over_are_dropped_with_a_note(migrate):
    assert migrate(f"{CHAIN}chain.invoke(a, callbacks=[h])\n") == f"{PIPE}chain.invoke(a)\n"
    assert "put them in `config`" in migrate.said


def test_a_part_is_awaited_and_given_callbacks_as_the_whole_is(migrate):
    made = "inner = load_qa_chain(llm)\nqa = RetrievalQA(combine_documents_chain=inner, retriever=r)\n"
    result = migrate(f"{made}await qa.arun(a, callbacks=[h])\n")
    assert "async def inner(docs, question, config=None):" in result
    assert "return await inner(docs, question=query, config=config)" in result
    assert migrate(f"{made}await qa.arun(a)\ninner.run(input_documents=d, question=a)\n", code=1).startswith(made)


def test_handlers_that_a_chain_never_called_are_dropped_with_a_note(migrate):
    result = migrate(f"{TOKENS}chain = LLMChain(llm=llm, prompt=prompt, callbacks=[Tokens()])\nchain.run(a)\n")
    assert result.endswith(f"{PIPE}chain.invoke(a)\n")
    assert "were never called" in migrate.said


@pytest.mark.parametrize(
    "source",
    [
        f"{STEPS}LLMChain(llm=llm, prompt=prompt, callbacks=[Steps()]).run(a)\n",
        "LLMChain(llm=llm, prompt=prompt, callbacks=[cl.LangchainCallbackHandler()]).run(a)\n",
        "some = []\nsome.append(Tracer())\nLLMChain(llm=llm, prompt=prompt, callbacks=some).run(a)\n",
        f"{CHAIN}chain.invoke(a, {{'callbacks': [StdOutCallbackHandler()]}})\n",
        f"{STEPS}{CHAIN}chain.run(a, callbacks=load())\n",
    ],
)
def test_a_chain_stays_if_a_handler_may_hear_the_difference(migrate, source):
    assert migrate(source, code=1) == source


def test_global_debug_output_keeps_only_the_chains_that_run_while_it_is_on(migrate):
    on, off = "langchain.debug = True\n", "langchain.debug = False\n"
    old, new = f"{CHAIN}chain.run(a)\n", f"{PIPE}chain.invoke(a)\n"
    result = migrate(f"import langchain\n{old}{on}{old}{off}{old}", code=1)
    assert result.endswith(f"{new}{on}{old}{off}{new}")


@pytest.mark.parametrize(
    "rest",
    ["print(getattr(cb, name))", "print('x' in locals())", "class A:\n    def f(self):\n        getattr(self, x)"],
)
def test_a_lookup_by_name_that_cannot_find_the_chain_does_not_keep_it(migrate, rest):
    assert migrate(f"{CHAIN}st.session_state.bot = chain\nst.session_state.bot.run(a)\n{rest}\n").startswith(PIPE)


@pytest.mark.parametrize("rest", ["st.session_state[name].run(a)", "getattr(st.session_state, name).run(a)"])
def test_a_lookup_by_name_in_the_session_keeps_it(migrate, rest):
    assert migrate(f"{CHAIN}chain.run(a)\nst.session_state.bot = chain\n{rest}\n", code=1).startswith(CHAIN)


def test_a_broken_file_that_cannot_import_the_chain_does_not_keep_it(migrate):
    assert migrate(f"{CHAIN}chain.run(a)\n", code=1, other="print chain.run(b)").startswith(PIPE)


def test_an_import_goes_although_a_parameter_has_its_name_or_a_star_offers_it(migrate):
    migrate(f"{CHAIN}def f(Tool):\n    chain.run(Tool)\n", user="from app import *\nprint(RetrievalQA)")
    assert [name for name in ("LLMChain", "import Tool", "RetrievalQA") if name in migrate.whole] == ["RetrievalQA"]


def test_what_nothing_uses_is_rewritten_only_where_nothing_else_could(migrate):
    assert migrate(f"{CHAIN}print(1)\n") == f"{PIPE}print(1)\n"
    assert migrate("def f():\n    memory = ConversationBufferMemory(size=2)\n") == "def f():\n    memory = []\n"
    assert migrate(f"{CHAIN}print(1)\n", code=1, server="serve('app:chain')").startswith(CHAIN)
