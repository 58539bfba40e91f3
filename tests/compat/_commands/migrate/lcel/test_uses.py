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
        (QA, "Tool(func=qa.run, coroutine=qa.arun)", "Tool(func=qa, coroutine=qa.aio)"),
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
    assert ("func=chain.invoke" in migrate(source, code=1)) == agent.startswith("initialize")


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
    assert "await inner.aio(docs," in migrate(f"{made}await qa.arun(a)\ninner.run(input_documents=d, question=a)\n")


def test_a_part_whose_prompt_cannot_be_seen_passes_all_its_inputs_on(migrate):
    result = migrate("""
        from langchain.chains import SequentialChain
        step = LLMChain(llm=llm, prompt=load(), verbose=True)
        SequentialChain(chains=[step], input_variables=["a", "b"]).run(a=1, b=2)
        """)
    assert "def step(**inputs):" in result
    assert "text = step(a=a, b=b)" in result


def test_a_memory_may_be_set_right_after_the_chain_is_made(migrate):
    result = migrate(f"memory = ConversationBufferMemory()\n{CHAIN}chain.memory = memory\nchain.run(a)\n")
    assert "memory.extend([HumanMessage(thing), AIMessage(text)])" in result
    assert "chain.memory" not in result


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


def test_global_verbose_output_keeps_only_the_chains_that_run_while_it_is_on(migrate):
    on, off = "langchain.verbose = True\n", "langchain.verbose = False\n"
    old, new = f"{CHAIN}chain.run(a)\n", f"{PIPE}chain.invoke(a)\n"
    result = migrate(f"import langchain\n{old}{on}{old}{off}{old}", code=1)
    assert result.endswith(f"{new}set_verbose(True)\n{old}set_verbose(False)\n{new}")


def test_debug_output_is_a_trace_of_the_new_steps_and_silences_a_verbose_chain(migrate):
    on, loud = "import langchain\nlangchain.debug = True\n", "LLMChain(llm=llm, prompt=prompt, verbose=True).run(a)\n"
    assert migrate(f"{on}{CHAIN}chain.run(a)\n") == f"set_debug(True)\n{PIPE}chain.invoke(a)\n"
    assert "the debug output now shows the steps of the new code" in migrate.said
    assert "verbose" not in migrate(on + loud)
    assert loud in migrate(f"{on}def ask():\n    {loud}ask()\nlangchain.debug = False\nask()\n", code=1)


@pytest.mark.parametrize(
    ("made", "old", "new"),
    [
        (
            CHAIN,
            "(chain | f).invoke({'thing': a})",
            "(RunnablePassthrough.assign(text=chain) | f).invoke({'thing': a})",
        ),
        (
            QA,
            "({'query': f} | qa).invoke(a)",
            'RunnableLambda(lambda inputs: {**inputs, "result": qa(inputs["query"])})',
        ),
        (
            CHAIN,
            "RunnableWithMessageHistory(chain, get, input_messages_key='thing').invoke(a)",
            "History(RunnablePassthrough.assign(text=chain), get,",
        ),
    ],
)
def test_a_step_of_a_pipe_still_adds_to_a_dict(migrate, made, old, new):
    assert new in migrate(f"{made}{old}\n")


@pytest.mark.parametrize(
    "use",
    [
        "(chain | f).invoke(a)",
        "(f | chain).invoke({'thing': a})",
        "({'thing': f} | chain).stream(a)",
        "serve({'thing': f} | chain)",
        "({'thing': f} | chain).invoke(a, {'callbacks': [StdOutCallbackHandler()]})",
    ],
)
def test_a_step_stays_if_it_may_get_a_lone_value_or_be_watched(migrate, use):
    assert migrate(f"{CHAIN}{use}\n", code=1) == f"{CHAIN}{use}\n"


@pytest.mark.parametrize(("message", "shown"), [("'{history}'", "as_printed(memory)"), ("Past('history')", "memory")])
def test_messages_that_are_filled_into_a_text_keep_their_old_spelling(migrate, message, shown):
    result = migrate(f"""
        from langchain.prompts import ChatPromptTemplate, MessagesPlaceholder as Past
        memory = ConversationBufferMemory(return_messages=True)
        chat = ChatPromptTemplate.from_messages([{message}, '{{input}}'])
        ConversationChain(llm=llm, prompt=chat, memory=memory).run(a)
        """)
    assert f'"history": {shown}}}' in result


@pytest.mark.parametrize(
    ("made", "given", "why"),
    [
        ("LLMChain(llm=llm, prompt=prompt, memory=it).run(a)", "ConversationBufferMemory()", "memory= may be None"),
        ("load_qa_chain(llm, prompt=it).run(input_documents=d, question=a)", "prompt", "prompt= may be None"),
    ],
)
def test_an_argument_that_is_only_sometimes_none_keeps_the_chain(migrate, made, given, why):
    source = f"def ask(it=None):\n    return {made}\nask()\n"
    assert "StrOutputParser" in migrate(source)
    assert migrate(f"{source}ask({given})\n", code=1).startswith(source)
    assert why in migrate.said


def test_a_window_of_unknown_size_becomes_a_deque(migrate):
    made = "from langchain.memory import ConversationBufferWindowMemory as Window\nmemory = Window(k=size())\n"
    assert migrate(f"{made}memory.buffer\n") == "memory = deque(maxlen=2 * int(size()))\nget_buffer_string(memory)\n"
    migrate(f"{made}memory.chat_memory.messages\n", code=1)
    assert "all its messages are read" in migrate.said


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("memory.load_memory_variables(inputs={})", '{"history": get_buffer_string(memory)}'),
        (
            "RunnableLambda(memory.load_memory_variables)",
            'RunnableLambda(lambda _: {"history": get_buffer_string(memory)})',
        ),
        ("x = {'q': a}\nmemory.save_context(x, {'o': b})", 'memory.extend([HumanMessage(x["q"]), AIMessage(b)])'),
        ("memory.chat_memory.add_messages(some)", "memory.extend(some)"),
    ],
)
def test_each_use_of_a_memory_gives_what_it_gave(migrate, old, new):
    assert migrate(f"memory = ConversationBufferMemory()\n{old}\n").endswith(f"\n{new}\n")


@pytest.mark.parametrize(("setting", "moves"), [("", True), ("import openai\nopenai.api_key = key\n", False)])
def test_the_old_count_of_tokens_is_made_up_for_only_if_the_model_moves(migrate, setting, moves):
    made = "from langchain.memory import ConversationTokenBufferMemory as Brief\nBrief(llm=llm).clear()\n"
    assert ("+ len(messages)" in migrate(setting + made)) == moves


def test_a_list_of_steps_may_have_a_name_if_nothing_else_uses_it(migrate):
    made = (
        f"{CHAIN}steps = [chain]\nfrom langchain.chains import SimpleSequentialChain as Row\nRow(chains=steps).run(a)\n"
    )
    assert migrate(made) == f"{PIPE}chain_2 = chain\nchain_2.invoke(a)\n"
    assert migrate(f"{made}steps[0].run(a)\n", code=1).startswith(CHAIN)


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


def test_an_import_that_a_quoted_type_names_is_kept(migrate):
    migrate("Maybe = Union['Tool', None]\n")
    assert "import Tool\n" in migrate.whole


def test_a_function_is_not_replaced_by_another_before_it_is_used(migrate):
    result = migrate(f"{QA}{QA}print(qa.run(a))\n")
    assert "def qa(" not in result
    assert "\nqa = qa_2\n" in result


def test_what_nothing_uses_is_rewritten_only_where_nothing_else_could(migrate):
    assert migrate(f"{CHAIN}print(1)\n") == f"{PIPE}print(1)\n"
    assert migrate("def f():\n    memory = ConversationBufferMemory(size=2)\n") == "def f():\n    memory = []\n"
    assert migrate(f"{CHAIN}print(1)\n", code=1, server="serve('app:chain')").startswith(CHAIN)
