"""What the rewritten code looks like, and what is left alone. `test_generated.py` runs such code."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from processes import write

from langchain_compat._commands.cli import migrate as command
from langchain_compat._commands.cli.main import main

IMPORTS = """\
from langchain.agents import AgentExecutor, Tool, create_tool_calling_agent, initialize_agent, tool
from langchain.chains import ConversationChain, LLMChain, RetrievalQA, SequentialChain, load_chain
from langchain.chat_models import ChatOpenAI
from langchain.memory import ConversationBufferMemory
from langchain.prompts import ChatPromptTemplate, PromptTemplate

llm = ChatOpenAI(temperature=0)
prompt = PromptTemplate.from_template("Name a {thing}.")
"""
CHAIN = "chain = LLMChain(llm=llm, prompt=prompt)\n"
QA = "qa = RetrievalQA.from_llm(llm, retriever=r)\n"
PIPE = "chain = prompt | llm | StrOutputParser()\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('chain.run("bay")', 'chain.invoke({"thing": "bay"})'),
        ("chain.run(input())", "chain.invoke(input())"),
        ("chain.predict(thing=a, **more)", 'chain.invoke({"thing": a, **more})'),
        ('x = chain({"thing": a})["text"].strip()', 'x = chain.invoke({"thing": a}).strip()'),
        ('r = chain.invoke({"thing": a})\nprint(r["text"])', 'r = chain.invoke({"thing": a})\nprint(r)'),
        ('print(chain("a"))', 'print(RunnablePassthrough.assign(text=chain).invoke({"thing": "a"}))'),
        ("print(chain(a, return_only_outputs=True))", 'print({"text": chain.invoke(a)})'),
        ("x = chain.apply(rows)", 'x = [{"text": answer} for answer in chain.batch(rows)]'),
        ("chain.run(a, callbacks=[h])", 'chain.invoke(a, config={"callbacks": [h]})'),
        ("chain.run(chain.run(thing=a))", 'chain.invoke(chain.invoke({"thing": a}))'),
        ('f"{chain.run(thing=a)}"', "f\"{chain.invoke({'thing': a})}\""),
        ("gather(chain.arun(a), chain.arun(b))", "gather(chain.ainvoke(a), chain.ainvoke(b))"),
        ("await cl.make_async(chain.run)(thing=a)", 'await cl.make_async(chain.invoke)({"thing": a})'),
        ("x = (await to_thread(chain, a))['text']", "x = await to_thread(chain.invoke, a)"),
        ('Tool(name="n", func=chain.run)', 'Tool(name="n", func=chain.invoke)'),
        ("chain.run(\n    thing=a,  # Why.\n)", '# Why.\nchain.invoke({"thing": a})'),
    ],
)
def test_each_call_gives_what_it_gave(migrate, old, new):
    assert migrate(f"{CHAIN}{old}\n") == f"{PIPE}{new}\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("x = qa.apply(rows)", 'x = [{**row, "result": qa(row["query"])} for row in rows]'),
        ("qa(event)", 'qa(event["query"] if isinstance(event, dict) else event)'),
        ("for it in ['Why?']:\n    qa(it)", "for it in ['Why?']:\n    qa(it)"),
        ("print(qa(a[:9])['result'])", "print(qa(a[:9]))"),
        ("await to_thread(qa.run, query=a)", "await to_thread(qa, a)"),
        ("create_task(qa.acall({'query': a}))", "create_task(qa(a))"),
        ("qa.run(a)\nawait qa.arun(b)", "qa(a)\nawait qa.aio(b)"),
        ("Query = df.x[5]\nprint(qa(Query))", "Query = df.x[5]\nprint(qa(Query))"),
        ("qa.invoke({'query': a}, verbose=True)", "qa(a)"),
    ],
)
def test_each_call_of_a_function_gives_what_it_gave(migrate, old, new):
    assert migrate(f"{QA}{old}\n").endswith(f"\n\n{new}\n")


def test_a_whole_file_reads_as_if_written_for_today(migrate):
    migrate("""
        class Desk:
            def __init__(self, store):
                # What was said.
                self.memory = ConversationBufferMemory(memory_key="past")
                self.chain: LLMChain = LLMChain(llm=llm, prompt=prompt, memory=self.memory)

            def ask(self, thing):
                return self.chain.run(thing), self.memory.buffer
        """)
    assert migrate.whole == textwrap.dedent("""\
        from collections.abc import Callable

        from langchain_core.messages import AIMessage, HumanMessage, get_buffer_string
        from langchain_core.output_parsers import StrOutputParser
        from langchain_core.prompts import PromptTemplate
        from langchain_openai import ChatOpenAI

        llm = ChatOpenAI(temperature=0)
        prompt = PromptTemplate.from_template("Name a {thing}.")

        class Desk:
            def __init__(self, store):
                # What was said.
                self.memory = []
                messages = self.memory
                reply_chain = prompt | llm | StrOutputParser()

                def chain(thing):
                    text = reply_chain.invoke({"thing": thing})
                    messages.extend([HumanMessage(thing), AIMessage(text)])
                    return text

                self.chain: Callable = chain

            def ask(self, thing):
                return self.chain(thing), get_buffer_string(self.memory)
        """)
    assert migrate.said.endswith("Nothing is left that needs langchain-compat or langchain-classic.\n")


@pytest.mark.parametrize(
    ("held", "used"),
    [
        ("st.session_state.bot = chain", 'st.session_state["bot"]'),
        ('cl.user_session.set("bot", chain)', 'cl.user_session.get("bot")'),
        ("KEY = 'bot'\nst.session_state[KEY] = chain", "st.session_state.bot"),
        ("@cl.on_chat_start\ndef start():\n    return chain", "chain"),
        ("class A: ...\nclass B(A):\n    def c(_):\n        return chain\nclass C(A):\n    c = 2", "B().c()"),
        ("import ast\nclass A:\n    c = chain\nhasattr(A, 'c'), getattr(ast, x)", "A().c"),
        ("bots = {}\nbots[user] = chain", "bots[other]"),
        ("bots = dict()\nbots.setdefault(user, chain)", "bots[other]"),
        ("bots = {}", "bots.setdefault(user, chain)"),
        ("bots = {'a': chain}\nif bots:\n    print(sorted(bots))", "bots[other]"),
        ("app.state.bot = chain", "request.app.state.bot"),
        ("app.config['BOT'] = chain", "current_app.config['BOT']"),
        ("@st.spinner('Wait')\ndef load():\n    return chain", "load()"),
        ("@st.cache_resource\ndef load():\n    return chain, 1\nbot, _ = load()", "bot"),
        ("class A:\n    def __init__(self, c):\n        self.c = c\nclass B:\n    c = 1\na = A(chain)", "a.c"),
        ("class A:\n    @property\n    def c(self):\n        return chain", "A().c"),
        ("bot = None\nif x:\n    bot = chain\nassert bot is not None", "bot"),
    ],
)
def test_a_chain_is_followed_to_its_callers(migrate, held, used):
    assert migrate(f"{CHAIN}{held}\n{used}.run(a)\n") == f"{PIPE}{held}\n{used}.invoke(a)\n"


@pytest.mark.parametrize(
    "use",
    [
        "from app import chain as c\nc.run(a)",
        "from app import *\nchain.run(a)",
        "import app\nm = app\nm.chain.run(a)",
        "import app\nst.session_state['m'] = app\ndef f():\n    st.session_state['m'].chain.run(a)",
    ],
)
def test_callers_in_other_files_change_too(migrate, use):
    assert migrate(CHAIN, user=use) == PIPE
    assert Path("user.py").read_text() == use.replace(".run", ".invoke")


def test_a_session_is_shared_by_the_pages_of_one_app_only(migrate):
    source, other = f"{CHAIN}st.session_state.bot = chain\nst.session_state.bot.run(a)\n", "st.session_state.bot.run(b)"
    apart = f"st.session_state.bot = load()\n{other}"
    assert migrate(source, **{"pages/one": other, "second/app": apart}).startswith(PIPE)
    assert Path("pages/one.py").read_text() == other.replace(".run", ".invoke")
    assert Path("second/app.py").read_text() == apart
    assert migrate(f"{source}st.Page('second/app.py')\n", code=1).startswith(CHAIN)


def test_a_function_keeps_a_value_whose_variable_is_deleted(migrate):
    assert "docs = retriever.invoke(query)" in migrate(f"def f(r):\n    {QA}    del r\n    qa.run(a)\n")


def test_one_name_for_two_chains_is_told_apart(migrate):
    other = "chain = LLMChain(llm=llm, prompt=prompt)\nchain.save('x.json')\n"
    assert migrate(f"{CHAIN}chain.run(a)\n{other}", code=1) == f"{PIPE}chain.invoke(a)\n{other}"


@pytest.mark.parametrize(
    ("rest", "why"),
    [
        ("print(chain.prompt)", "its .prompt is used, which the new code would not have (app.py:"),
        ("chain.prompt.template = 'x'", "its .prompt is used"),
        ("add_routes(app, chain)", "handed to add_routes"),
        ("for c in [chain]:\n    c.run(b)", "cannot be followed"),
        ("def get():\n    return chain\nDepends(get)", "callers that cannot all be seen"),
        ("if x:\n    chain = other()\nchain.run(b)", "may also be something"),
        ("while x:\n    chain.run(b)\n    chain = other()", "may also be something"),
        ("@route\ndef ask(c):\n    c.run(b)\nask(chain)", "handed to ask"),
        ("patch('langchain.chains.LLMChain.run')", "LLMChain is patched"),
        ("patch.object(LLMChain, 'run')", "LLMChain is patched"),
        ("patch('app.chain')", "chain is patched"),
        ("patch('app.ChatOpenAI')", "ChatOpenAI is patched"),
        ("isinstance(x, LLMChain)", "tested for"),
        ("globals()[name].run(b)", "globals()"),
        ("class A:\n    def f(self):\n        self.c = chain\n        getattr(self, x).run(b)", "computed name"),
        (
            "class A:\n    c = chain\n    def f(self):\n        self.c.run(b)\nclass B(A):\n    c = other()",
            "may also be",
        ),
        ("bots = {'a': chain}\nbots.setdefault(user, other())\nbots['a'].run(b)", "may also be"),
        ("st.session_state.setdefault('bot', chain)", "handed to setdefault"),
        ("agent.llm_chain = chain", "cannot be followed"),
        ("from langchain.globals import set_verbose\nset_verbose(True)\nchain.run(b)", "global verbose or debug"),
        ("chain(a, include_run_info=True)", "include_run_info="),
        ("given = {'thing': a, 'stop': ['x']}\nchain.run(given)", "may hold one of stop"),
        ("class H:\n    def on_chain_end(self): print()\nchain.run(b, callbacks=[H()])", "would hear of other chains"),
        ("StrOutputParser = 1", "has its own StrOutputParser"),
        ("s = SequentialChain(chains=[chain], input_variables=names)\ns(b)", "with a SequentialChain that stays"),
    ],
)
def test_a_chain_stays_whole_where_any_use_is_in_doubt(migrate, rest, why):
    result = migrate(f"{CHAIN}chain.run(a)\n{rest}\n", code=1)
    assert result.startswith(f"{CHAIN}chain.run(a)\n")
    assert "from langchain_compat.chains import LLMChain" in migrate.whole
    assert why in migrate.said


@pytest.mark.parametrize(
    ("source", "why"),
    [
        (CHAIN, "nothing in the project calls it"),
        ("LLMChain(llm=llm, prompt=prompt, callbacks=[h]).run(a)\n", "callbacks= has no counterpart"),
        ("m = ConversationBufferMemory()\npast.append(m.chat_memory.messages)\nm.clear()\n", "keep a copy"),
        ("m = given or ConversationBufferMemory()\nm.clear()\n", "which an empty list fails"),
        (f"{QA}def handle(event):\n    return qa.invoke(event)\n", "cannot be seen"),
        (f"{QA}qa.apply(['Why?'])\n", "lone values"),
        (f"{QA}class A:\n    ask = qa\nA().ask.run(a)\n", "would become a method"),
        (f"{QA}class A:\n    def f(self):\n        A.ask = qa\n        self.ask.run(a)\n", "would become a method"),
        ("initialize_agent([], llm, agent=kind).run(a)\n", "agent= is only known at run time"),
        (
            "qa = RetrievalQA.from_chain_type(llm, retriever=r)\nqa(request.json())\n",
            "inputs of this call cannot be seen",
        ),
        (
            "bots = {}\nfor r in rs:\n    bots[r] = RetrievalQA.from_llm(llm, retriever=r)\nbots[0].run(a)\n",
            "in a loop",
        ),
        ("m = ConversationBufferMemory()\nConversationChain(llm=llm, memory=m).run(a)\nif m:\n    save(m)\n", "stays"),
    ],
)
def test_what_cannot_be_said_the_same_way_stays(migrate, source, why):
    assert migrate(source, code=1) == source
    assert why in migrate.said


def test_a_caller_in_a_file_that_was_not_named_keeps_the_chain(migrate):
    assert migrate(f"{CHAIN}chain.run(a)\n", "app.py", code=1, user="from app import chain\nchain.run(b)").startswith(
        CHAIN
    )
    assert "a file that you did not name" in migrate.said


def test_a_file_that_does_not_parse_keeps_the_chains_that_it_names(migrate):
    assert migrate(f"{CHAIN}chain.run(a)\n", code=1, user="print app.chain.run(b)").startswith(CHAIN)


def test_a_failed_write_puts_the_other_files_back(monkeypatch, capsys):
    files = {"app.py": IMPORTS + CHAIN, "user.py": "from app import chain\nchain.run(a)\n"}
    write(Path(), files)
    monkeypatch.setattr(command.os, "access", lambda path, mode: os.path.basename(path) != "user.py")
    assert main(["migrate", "--to", "lcel", "--write", "."]) == 1
    assert {name: Path(name).read_text() for name in files} == files
    assert "user.py: skipped: no file is rewritten" in capsys.readouterr().out


def test_the_answer_is_a_plain_str_where_a_subclass_would_show(migrate):
    assert "StrOutputParser() | str\n" in migrate(f"import yaml\n{CHAIN}yaml.safe_dump(chain.run(a))\n")


def test_a_handler_that_writes_to_streamlit_stays_in_its_thread(migrate):
    result = migrate(f"import streamlit\n{CHAIN}print(chain('a', callbacks=[h]))\n")
    assert "RunnablePassthrough" not in result
    assert 'reply_chain.invoke({"thing": thing}, config)' in result


def test_sources_that_are_asked_for_at_run_time_are_always_returned(migrate):
    made = "qa = RetrievalQA.from_chain_type(llm, retriever=r, return_source_documents=not args.hide)\n"
    assert '"source_documents": docs' in migrate(f"{made}print(qa(query)['result'])\n")
    assert migrate(f"{made}print(qa(query))\n", code=1).startswith(made)


def test_the_comment_of_a_dead_import_is_kept(migrate):
    result = migrate("from langchain.schema import (\n    AIMessage,  # Not yet.\n    Document,\n)\nDocument\n")
    assert result == "from langchain_core.documents import (\n    Document,\n    # Not yet.\n)\nDocument\n"


def test_a_cause_is_named_by_its_line_in_the_new_file(migrate):
    migrate(f"ConversationChain(llm=llm).run(a)\n{CHAIN}print(chain.prompt)\n", code=1)
    line = migrate.whole.splitlines().index("print(chain.prompt)") + 1
    assert f"app.py:{line - 1}: left: " in migrate.said
    assert f"(app.py:{line})" in migrate.said


def test_an_import_inside_a_function_leaves_nothing_behind(migrate):
    result = migrate(
        "def f():\n    from langchain import LLMChain\n    return LLMChain(llm=llm, prompt=prompt).run(a)\n"
    )
    assert result == f"def f():\n    {PIPE}    return chain.invoke(a)\n"


def test_memory_is_reached_through_its_chain(migrate):
    result = migrate("talk = ConversationChain(llm=llm)\ntalk.run(a)\nprint(talk.memory.buffer)\n")
    assert result.endswith("talk(a)\nprint(get_buffer_string(messages))\n")


def test_a_prompt_is_read_through_its_chain_even_if_its_name_is_used_again(migrate):
    result = migrate(f"{CHAIN}chain.run(a)\nprompt = None\nprint(chain.prompt.template)\n")
    assert result == f"prompt_2 = prompt\n{PIPE}chain.invoke(a)\nprompt = None\nprint(prompt_2.template)\n"


def test_a_given_history_takes_the_place_of_its_memory(migrate):
    result = migrate("m = ConversationBufferMemory(chat_memory=kept)\nConversationChain(llm=llm, memory=m).run(a)\n")
    assert result.startswith("m = kept\n")
    assert "get_buffer_string(m.messages)" in result
    assert "m.add_messages([HumanMessage(input), AIMessage(response)])" in result


def test_a_tool_keeps_the_description_of_its_release(migrate):
    result = migrate('@tool\ndef tide(port: str, days=1) -> str:\n    """Tells."""\n', ".", "--release", "0.1.20")
    assert result.startswith('@tool(description="tide(port: str, days=1) -> str - Tells.")\n')


def test_the_chosen_model_is_written_out(migrate):
    migrate(f"{CHAIN}chain.run(a)\n", ".", "--model", "gpt-3.5-turbo=gpt-5.6-terra")
    assert 'ChatOpenAI(temperature=0, model="gpt-5.6-terra", reasoning_effort="none")' in migrate.whole
    assert "nothing adapts requests to the model any more" in migrate.said


def test_a_saved_chain_is_written_out(migrate):
    saved = {"_type": "prompt", "input_variables": ["x"], "template": "Say {x}"}
    write(Path(), {"say.json": json.dumps({"_type": "llm_chain", "prompt": saved, "llm": {"_type": "openai"}})})
    assert migrate('chain = load_chain("say.json")\nchain.run(a)\n') == 'chain = build_say()\nchain.invoke({"x": a})\n'
    assert '\n    prompt = PromptTemplate.from_template("Say {x}")\n' in migrate.whole


FUNCTIONS = "initialize_agent(tools, llm, agent='openai-functions').run(a)\n"


def test_a_functions_agent_becomes_a_loop_and_a_note_speaks_of_tools(migrate):
    result = migrate(f"tools = load()\n{FUNCTIONS}")
    assert "agent_prompt | llm.bind(functions=[convert_to_openai_function(it) for it in tools])" in result
    assert 'return run_agent(next_step, tools, {"input": input})' in result
    assert "today's OpenAI models want `tools`" in migrate.said


@pytest.mark.parametrize(
    ("tools", "options", "why"),
    [
        ("tools = load()", "--release 0.1.20", "its tools cannot be seen"),
        ("tools = []\ntools.append(Search())", "--release 0.1.20", "another schema"),
        ("@tool\ndef f(a: str = None): ...\ntools = [f]", "--release 0.2.17", "another schema"),
        ("@tool\ndef f(title: str): ...\ntools = [f]", "--release 0.1.20", "another schema"),
    ],
)
def test_a_functions_agent_stays_if_its_request_may_change(migrate, tools, options, why):
    assert migrate(f"{tools}\n{FUNCTIONS}", ".", *options.split(), code=1).endswith(FUNCTIONS)
    assert why in migrate.said


def test_a_model_that_named_the_results_of_tools_keeps_its_agent(migrate):
    source = "AgentExecutor(agent=create_tool_calling_agent(llm, tools, p), tools=tools).invoke({'input': a})\n"
    assert migrate(source, code=1) == source
    assert "each tool's name" in migrate.said


def test_ruff_finds_nothing_new_below_the_hook_or_in_a_notebook():
    cells = [
        "from langchain import LLMChain, PromptTemplate\nfrom langchain.chat_models import ChatOpenAI",
        "from langchain.prompts import PromptTemplate\nprompt = PromptTemplate.from_template('{x}')",
        "chain = LLMChain(llm=ChatOpenAI(), prompt=prompt)",
        "chain.run(1)",
    ]
    notebook = [{"cell_type": "code", "source": it, "metadata": {}, "outputs": []} for it in cells]
    notebook = {"cells": notebook, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    write(Path(), {"a.ipynb": json.dumps(notebook), "b.py": "import openai\n\nopenai.ChatCompletion.create()\n"})
    main(["migrate", "--to", "lcel", "--write", "."])
    assert "langchain_compat.install()" in Path("b.py").read_text()
    ruff = [sys.executable, "-m", "ruff", "check", "--isolated", "--select=E4,F", "--no-cache", "-q", "."]
    done = subprocess.run(ruff, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_tabs_and_line_ends_stay():
    source = IMPORTS + "def ask(r):\n\tqa = RetrievalQA.from_chain_type(llm, retriever=r)\n\treturn qa.run('Ø')\n"
    Path("app.py").write_bytes(source.replace("\n", "\r\n").encode())
    assert main(["migrate", "--to", "lcel", "--write", "."]) == 0
    result = Path("app.py").read_bytes().decode()
    assert "\r\n\tdef qa(query):\r\n\t\tdocs = r.invoke(query)\r\n" in result
    assert "\n" not in result.replace("\r\n", "")


def test_a_notebook_is_read_from_top_to_bottom():
    cells = ["%pip install x", IMPORTS, CHAIN + "chain.run(a)", " chain('b')", CHAIN + "%time chain.run(a)"]
    write(Path(), {"a.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": it} for it in cells]})})
    assert main(["migrate", "--to", "lcel", "--write", "."]) == 1
    after = [cell["source"] for cell in json.loads(Path("a.ipynb").read_text())["cells"]]
    shown = " RunnablePassthrough.assign(text=chain).invoke({\"thing\": 'b'})"
    assert [after[0], *after[2:]] == [cells[0], PIPE + "chain.invoke(a)", shown, cells[4]]


def test_an_import_goes_below_the_last_line_of_a_cell():
    cells = ["import os", IMPORTS + "LLMChain(llm=llm, prompt=prompt, verbose=True).run(os.sep)"]
    write(Path(), {"a.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": it} for it in cells]})})
    assert main(["migrate", "--to", "lcel", "--write", "."]) == 0
    assert (
        json.loads(Path("a.ipynb").read_text())["cells"][0]["source"]
        == "import os\nfrom contextlib import contextmanager"
    )


def test_dependency_files_follow(migrate):
    write(Path(), {"requirements.txt": "langchain==0.0.240\nopenai==0.27.8\npydantic<2\nrich\n"})
    migrate(f"{CHAIN}chain.run(a)\n")
    lines = Path("requirements.txt").read_text().split()
    assert {"rich", "langchain-core>=1", "langchain-openai>=1"} <= set(lines)
    assert not [line for line in lines if "==0." in line or "<2" in line or "compat" in line]


def test_scan_counts_what_is_left_by_kind(capsys):
    source = (
        f"{IMPORTS}{CHAIN}from langchain_community.vectorstores import FAISS\nimport openai\nopenai.Completion.create()"
    )
    write(
        Path(), {"app.py": source, "new.py": "from langchain.agents import create_agent\nimport langchain_core.tools"}
    )
    assert main(["scan", "--left", "--format", "json", "."]) == 1
    report = json.loads(capsys.readouterr().out)
    assert report["kinds"] == {"old-import": 13, "chain": 1, "integration": 1, "old-habit": 1}
    assert "langchain-community, which installs langchain-classic" in report["left"][-2]["message"]
    assert main(["scan", "--left", "new.py"]) == 0
