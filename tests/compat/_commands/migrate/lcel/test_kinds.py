"""Summaries, function calls, routers and chains of chains, before and after. `test_generated.py` runs such code."""

import ast
import math
import operator
import re
from textwrap import dedent

import pytest

from langchain_compat.chains.arithmetic import evaluate_arithmetic

IMPORTS = """\
from langchain import chains, memory as memories
from langchain.chains import LLMChain, MultiPromptChain, StuffDocumentsChain
from langchain.chains.router.llm_router import LLMRouterChain, RouterOutputParser
from langchain.chat_models import ChatOpenAI
from langchain.memory import ConversationBufferMemory, ConversationSummaryMemory, ConversationTokenBufferMemory
from langchain.prompts import PromptTemplate
from pydantic import BaseModel

llm = ChatOpenAI(temperature=0)
prompt = PromptTemplate.from_template("Name a {thing}.")
"""
BOAT = "class Boat(BaseModel):\n    name: str\n\n\n"
ROUTER = """\
choice = PromptTemplate(template=text, input_variables=["input"], output_parser=RouterOutputParser())
router = LLMRouterChain.from_llm(llm, choice)
routes = {}
for name in names:
    routes[name] = LLMChain(llm=llm, prompt=load(name))
ask = MultiPromptChain(router_chain=router, destination_chains=routes, default_chain=routes["sea"])
"""
REDUCE = """\
each = LLMChain(llm=llm, prompt=prompt)
stuff = StuffDocumentsChain(llm_chain=each)
reduce = chains.ReduceDocumentsChain(combine_documents_chain=stuff, token_max=9)
chains.MapReduceDocumentsChain(llm_chain=each, reduce_documents_chain=reduce).run(docs)
"""


def test_a_summary_is_a_record_that_carries_its_model(migrate):
    result = migrate("""\
        def load():
            return ConversationSummaryMemory(llm=ChatOpenAI(temperature=1), buffer=saved)
        memory = load()
        memory.save_context({"input": said}, {"output": answer})
        print(memory.buffer, memory.chat_memory.messages)
        memory.clear()
        """)
    assert result == dedent("""\
        def load():
            return SimpleNamespace(
                messages=[],
                summary=saved,
                summarize=MEMORY_PROMPT | ChatOpenAI(temperature=1) | StrOutputParser(),
            )
        memory = load()
        remember(memory, said, answer)
        print(memory.summary, memory.messages)
        forget(memory)
        """)


@pytest.mark.parametrize(
    ("model", "count"),
    [
        ("llm", "lambda messages: llm.get_num_tokens_from_messages(messages) + len(messages)"),
        ('ChatOpenAI(model="gpt-4", temperature=0)', "temperature=0).get_num_tokens_from_messages"),
    ],
)
def test_tokens_are_counted_as_the_old_model_did(migrate, model, count):
    assert f"{count},\n" in migrate(f"m = ConversationTokenBufferMemory(llm={model}, max_token_limit=n)\nm.clear()\n")


def test_a_read_only_memory_is_read_and_never_added_to(migrate):
    result = migrate("""\
        past = ConversationBufferMemory(memory_key="thing")
        look = memories.ReadOnlySharedMemory(memory=past)
        LLMChain(llm=llm, prompt=prompt, memory=look).run(other=a)
        """)
    assert result.startswith("past = []\nlook = past\n")
    assert "thing = get_buffer_string(look)" in result
    assert "extend" not in result


def test_extraction_is_a_pipe_with_the_old_function(migrate):
    result = migrate(f"{BOAT}find = chains.create_extraction_chain_pydantic(Boat, llm)\nfind.run(a)\n")
    assert result == BOAT + dedent("""\
        find = (
            EXTRACTION_PROMPT
            | llm.bind(
                functions=[extraction_function(Boat.model_json_schema())],
                function_call={"name": "information_extraction"},
            )
            | JsonOutputFunctionsParser()
            | itemgetter("info")
            | (lambda found: [Boat.model_validate(it) for it in found])
        )
        find.invoke(a)
        """)
    assert "today's OpenAI models want `tools`" in migrate.said


def test_structured_output_keeps_the_model_around_the_answer(migrate):
    result = migrate(f"{BOAT}find = chains.create_structured_output_runnable(Boat, llm, prompt)\n")
    assert '    """\n\n    output: Boat\n\n\nfind = (\n' in result
    assert "functions=[convert_to_openai_function(_OutputFormatter)]" in result


def test_a_router_picks_from_the_dict(migrate):
    assert migrate(f"{ROUTER}ask.run(a)\n") == dedent("""\
        choice = PromptTemplate(template=text, input_variables=["input"])
        router = choice | llm | StrOutputParser() | parse_route
        routes = {}
        for name in names:
            routes[name] = load(name) | llm | StrOutputParser()
        default_chain = routes["sea"]


        def ask(input):
            name, question = router.invoke({"input": input})
            if name:
                answer = routes[name].invoke({"input": question})
            else:
                answer = default_chain.invoke({"input": question})
            return answer


        ask(a)
        """)


def test_reducing_counts_with_the_prompt_of_its_chain_and_gives_up_in_the_end(migrate):
    result = migrate(REDUCE)
    assert "= prompt.format(thing=format_docs(group))\n        return llm.get_num_tokens(text) <= 9\n" in result
    assert "    for _ in range(20):\n" in result
    assert "    return stuff(docs=parts)\n\n\ndef ask(docs):\n" in result


def test_a_long_text_is_split_and_the_best_answer_kept(migrate):
    result = migrate("""\
        from langchain.chains.question_answering import load_qa_chain
        read = chains.AnalyzeDocumentChain(combine_docs_chain=load_qa_chain(llm, chain_type="map_rerank"))
        read.run(input_document=a, question=b)
        """)
    assert '    best = max(replies, key=lambda it: int(it["score"]))\n    return best["answer"]\n' in result
    assert "splitter.create_documents([input_document])\n    return combine_docs_chain(docs, question)\n" in result


@pytest.fixture
def math_answer(migrate):
    migrate("chains.LLMMathChain.from_llm(llm).run(a)\n")
    helpers = {"ast": ast, "math": math, "operator": operator, "re": re}
    exec(migrate.whole[migrate.whole.index("def calculate") : migrate.whole.index("llm = ")], helpers)
    return lambda expression: helpers["math_answer"](f"```text\n{expression}\n```")


def test_written_arithmetic_agrees_with_ours(math_answer):
    for expression in "2 ** 70", "-7 // 2 % 3", "ceil(e) / abs(-4)", "arcsinh(1) + log(pi)", "2 ** -1":
        assert math_answer(expression) == f"Answer: {evaluate_arithmetic(expression)}"


def test_written_arithmetic_runs_no_code_and_takes_no_time(math_answer):
    for expression in "print(1)", "(1).real", "'a' * 9", "9 ** 9 ** 9", "factorial(10 ** 9)", "1 << 99", "1 / 0", "1 +":
        with pytest.raises(ValueError, match=r"is not arithmetic|Cannot work out"):
            math_answer(expression)


def test_sql_is_asked_for_in_the_dialect_of_the_address(migrate):
    result = migrate('db = SQLDatabase.from_uri(f"postgresql://{host}")\nchains.create_sql_query_chain(llm, db)\n')
    assert '    "You are a PostgreSQL expert.' in migrate.whole
    assert '    | SQL_PROMPT.partial(top_k="5")\n    | llm.bind(stop=["\\nSQLResult:"])\n' in result


def test_an_imported_default_becomes_a_constant_of_the_same_name(migrate):
    source = "from langchain.chains.conversation.prompt import PROMPT as TALK, DEFAULT_TEMPLATE\nprint(TALK)\n"
    result = migrate(source)
    assert '\nTALK = PromptTemplate.from_template(\n    "The following is a friendly' in result
    assert "import" not in result


def test_an_imported_default_that_is_changed_stays(migrate):
    source = "from langchain.chains.conversation.prompt import PROMPT\nPROMPT.template = mine\n"
    assert migrate(source) == source.replace("langchain.", "langchain_compat.")


@pytest.mark.parametrize(
    ("source", "release", "why"),
    [
        ("ConversationSummaryMemory(llm=llm, chat_memory=kept).clear()", "0.3.30", "chat_memory= has no counterpart"),
        ("ConversationTokenBufferMemory(llm=given).clear()", "0.3.30", "not seen to count tokens"),
        ("ConversationTokenBufferMemory(llm=ChatAnthropic()).clear()", "0.3.30", "not seen to count tokens"),
        ("chains.ConversationChain(llm=llm, memory=ConversationSummaryMemory(llm=llm)).arun(a)", "0.3.30", "awaited"),
        ("memories.ReadOnlySharedMemory(memory=ConversationBufferMemory()).clear()", "0.3.30", "its .clear is used"),
        (
            "class A(BaseModel):\n    a: Optional[str] = None\nchains.create_tagging_chain_pydantic(A, llm).run(a)",
            "0.0.240",
            "import its base from pydantic.v1",
        ),
        (
            f"{BOAT}class A(BaseModel):\n    a: Boat\nchains.create_tagging_chain_pydantic(A, llm).run(a)",
            "0.3.30",
            "left the models inside this one out",
        ),
        ("chains.create_structured_output_runnable(schema, llm)", "0.3.30", "one dict or one pydantic model"),
        (
            f"{ROUTER}ask.run(a)\nroutes['x'] = LLMChain(llm=llm, prompt=prompt)",
            "0.3.30",
            "dict of its destinations",
        ),
        (f"{ROUTER}ask.run(a)\nprint(routes['sea'].prompt)", "0.3.30", "dict of its destinations"),
        (f"{ROUTER}ask.run(a)\nchoice.output_parser.parse(b)", "0.3.30", "serve only this router"),
        (f"{ROUTER}ask.run(a)\nrouter.route(b)", "0.3.30", "its .route is used"),
        (REDUCE.replace("chain=each)", "chain=each, verbose=True)"), "0.3.30", "a chain inside it is verbose"),
        ("chains.APIChain.from_llm_and_api_docs(llm, docs).run(a)", "0.3.30", "checks each address"),
        ("chains.create_sql_query_chain(llm, SQLDatabase.from_uri(address))", "0.3.30", "the kind of database"),
        (
            "for db in dbs:\n    chains.create_sql_query_chain(llm, db, prompt)",
            "0.3.30",
            "made in a loop",
        ),
        (
            "from pydantic import v1\nclass A(v1.BaseModel):\n    title: str\n"
            "chains.create_structured_output_runnable(A, llm)",
            "0.0.354",
            "left a field called title out",
        ),
    ],
)
def test_what_would_not_be_the_same_stays_whole(migrate, source, release, why):
    assert migrate(f"{source}\n", ".", "--release", release, code=1) == f"{source}\n"
    assert why in migrate.said
