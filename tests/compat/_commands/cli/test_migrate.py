import io
import json
import os
import sys
import textwrap
from pathlib import Path

import pytest
from processes import python, write

from langchain_compat._commands.cli.main import main
from langchain_compat._commands.migrate import names

HOOK = "import langchain_compat\nlangchain_compat.install()\n"


@pytest.fixture(autouse=True)
def alone_in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(names, "PathFinder", type("Nothing", (), {"find_spec": lambda name: None}))
    names.is_installed.cache_clear()
    yield
    names.is_installed.cache_clear()


@pytest.fixture
def migrate(capsys):
    """Migrate a text or bytes, check that a second pass changes nothing, and keep what was said in `.said`."""

    def run(source, to="compat", name="app.py", code=0):
        path = Path(name)
        path.write_bytes(source if isinstance(source, bytes) else textwrap.dedent(source).encode())
        assert main(["migrate", ".", "--to", to, "--write"]) == code
        run.said, result = capsys.readouterr().out, path.read_bytes()
        main(["migrate", ".", "--to", to])
        assert "Nothing to rewrite" in capsys.readouterr().out
        return result if isinstance(source, bytes) else result.decode()

    return run


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "from langchain.chains import LLMChain as C  # why",
            "from langchain_compat.chains import LLMChain as C  # why",
        ),
        (
            "from langchain.prompts.chat import ChatPromptTemplate",
            "from langchain_compat.prompts import ChatPromptTemplate",
        ),
        ("from langchain_core.runnables import RunnableLambda", "from langchain_compat.core import RunnableLambda"),
        (
            "from langchain_openai import ChatOpenAI",
            "from langchain_compat.partners.openai.chat_models import ChatOpenAI",
        ),
        ("from langchain.vectorstores import FAISS", "from langchain_community.vectorstores import FAISS"),
        ("from langchain.llms import Ollama", "from langchain_community.llms import Ollama"),
        ("from langchain.llms import Bedrock", "from langchain_aws import BedrockLLM as Bedrock"),
        ("from langchain.chat_models import ChatOllama", "from langchain_compat.chat_models import ChatOllama"),
        ("from langchain_core.pydantic_v1 import Field", "from pydantic.v1 import Field"),
        ("from langchain import hub", "from langchain_compat import hub"),
        ("from langchain.schema import *", "from langchain_compat.schema import *"),
        ("from langchain_core.messages import *\nAIMessage", "from langchain_compat.core import AIMessage\nAIMessage"),
        ("import os, langchain.llms", "import os, langchain_compat as langchain"),
        ("import langchain.llms as l\nl.OpenAI", "import langchain_compat.llms as l\nl.OpenAI"),
        ("import langchain_core.messages as m\nm.AIMessage", "from langchain_compat.core import AIMessage\nAIMessage"),
        ("from  langchain . chains \\\n  import LLMChain", "from  langchain_compat.chains \\\n  import LLMChain"),
        ("é = 'ü'; from langchain import OpenAI; b", "é = 'ü'; from langchain_compat import OpenAI; b"),
        ("patch('langchain.chains.LLMChain.run')", "patch('langchain_compat.chains.LLMChain.run')"),
        ("from .langchain import x  # import langchain", "from .langchain import x  # import langchain"),
    ],
)
def test_compat_imports(migrate, old, new):
    assert migrate(old) == new


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("from langchain.schema import AIMessage", "from langchain_core.messages import AIMessage"),
        ("from langchain_compat.core import AIMessage", "from langchain_core.messages import AIMessage"),
        ("from langchain_core.messages.ai import AIMessage", "from langchain_core.messages.ai import AIMessage"),
        ("from langchain_classic.chains import LLMChain", "from langchain_compat.chains import LLMChain"),
        (
            "from langchain.memory import SQLChatMessageHistory",
            "from langchain_compat.memory import SQLChatMessageHistory",
        ),
        ("from langchain.agents import create_agent", "from langchain.agents import create_agent"),
        ("from langchain.text_splitter import Language", "from langchain_text_splitters import Language"),
        ("import langchain\nlangchain.llms.OpenAI()('x')", "from langchain_openai import OpenAI\nOpenAI().invoke('x')"),
        ("import langchain\nlangchain.debug = True", "import langchain_compat as langchain\nlangchain.debug = True"),
        ("import langchain_core.messages as m\nm.AIMessage", "import langchain_core.messages as m\nm.AIMessage"),
        ("import langchain_core\nlangchain_core.__version__", "import langchain_core\nlangchain_core.__version__"),
        (
            "if x: from langchain import LLMChain, PromptTemplate",
            "if x: from langchain_compat import LLMChain; from langchain_core.prompts import PromptTemplate",
        ),
        (
            "from langchain import LLMChain, OpenAI  # noqa: F401",
            "from langchain_compat import LLMChain  # noqa: F401\nfrom langchain_openai import OpenAI  # noqa: F401",
        ),
    ],
)
def test_modern_imports(migrate, old, new):
    assert migrate(old, "modern") == new


def test_comments_follow_their_names_when_a_statement_splits(migrate):
    old = """\
        def f():
            from langchain import (  # all
                # about prompts
                PromptTemplate as P,  # p
                LLMChain, ConversationChain  # chains
                # last
            )  # after
    """
    assert migrate(old, "modern") == textwrap.dedent("""\
        def f():
            from langchain_core.prompts import (  # all
                # about prompts
                PromptTemplate as P,  # p
            )
            from langchain_compat import (
                LLMChain,
                ConversationChain,  # chains
                # last
            )  # after
    """)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "cp1252"])
def test_encoding_and_line_ends_stay(migrate, encoding, end):
    def spelled(imports):
        return f"# coding: {encoding.removesuffix('-sig')}\n# é\n\f\n{imports}\nx = 'é'".replace("\n", end).encode(
            encoding
        )

    new = "from langchain_compat import LLMChain\nfrom langchain_openai import OpenAI"
    assert migrate(spelled("from langchain import LLMChain, OpenAI"), "modern") == spelled(new)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("style", [{"indent": 1, "ensure_ascii": False}, {"indent": "\t"}, {"separators": (",", ":")}])
def test_a_notebook_changes_only_in_its_code(migrate, style, encoding):
    def notebook(imports, call):
        old = {"output_type": "stream", "source": ["from langchain import OpenAI"], "n": 1.0}
        cells = [
            {"cell_type": "markdown", "source": ["from langchain import OpenAI"]},
            {"outputs": [old], "cell_type": "code", "source": ["!pip install langchain\n", *imports, "%ls é"]},
            {"cell_type": "code", "source": f"%%time\nllm = OpenAI()\n{call}"},
        ]
        return json.dumps({"cells": cells, "nbformat": 4}, **style).encode(encoding)

    before = notebook(["from langchain import LLMChain, OpenAI\n"], "llm('é')")
    after = notebook(
        ["from langchain_compat import LLMChain\n", "from langchain_openai import OpenAI\n"], "llm.invoke('é')"
    )
    assert migrate(before, "modern", "a.ipynb") == after


def test_an_old_call_in_a_magic_keeps_the_hook(migrate):
    source = "%pip install x\nfrom langchain import OpenAI\n%time OpenAI().predict('x')"
    result = migrate(json.dumps({"cells": [{"cell_type": "code", "source": source}]}), "modern", "a.ipynb")
    assert json.loads(result)["cells"][0]["source"] == (
        f"%pip install x\n{HOOK}from langchain_compat import OpenAI\n%time OpenAI().predict('x')"
    )


MODELS = """\
from langchain_openai import ChatOpenAI, OpenAI
from langchain_community.vectorstores import FAISS
llm, other = 1, 2
text = OpenAI()
chat = ChatOpenAI()
found = FAISS.from_texts([]).as_retriever()
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("text('x', stop=['.'])", "text.invoke('x', stop=['.'])"),
        ("f'{text.predict(text=q)}'", "f'{text.invoke(q)}'"),
        ("chat([m]).content", "chat.invoke([m]).content"),
        ("chat.predict(chat.predict('x')).strip()", "chat.invoke(chat.invoke('x').content).content.strip()"),
        ("async def f(): await chat.apredict('x')", "async def f(): (await chat.ainvoke('x')).content"),
        ("found.get_relevant_documents(query='x')", "found.invoke('x')"),
        ("def f(chain): chain.get_relevant_documents('x')", "def f(chain): chain.invoke('x')"),
        ("OpenAI(callback_manager=m)", "OpenAI(callbacks=m)"),
        ("def f(text): text('x')", "def f(text): text('x')"),
        ("a, b = text, chat\nb.predict(a('x'))", "a, b = text, chat\nb.invoke(a.invoke('x')).content"),
        ("regression.predict('x')", "regression.predict('x')"),
    ],
)
def test_old_calls_are_rewritten_where_the_receiver_is_certain(migrate, old, new):
    assert migrate(MODELS + old, "modern") == MODELS + new


@pytest.mark.parametrize(
    "call",
    [
        "text('x', ['.'])",
        "text('x', callbacks=c)",
        "text(*given)",
        "text.predict_messages([m])",
        "map(chat.predict, texts)",
        "gather(chat.apredict('x'))",
        "def f():\n    global text\n    text = g()\ntext('x')",
        "either = text if x else chat\neither.predict('x')",
        "def f(llm): llm('x')",
        "class A:\n    def __init__(self): self.m = chat\n    def f(self): self.m([])",
        "for m in [text]: m('x')",
        "class A:\n    def get_relevant_documents(self, q): ...\nx.get_relevant_documents('x')",
        "mock.get_relevant_documents.return_value = []\nx.get_relevant_documents('x')",
    ],
)
def test_other_old_calls_stay_and_keep_the_hook(migrate, call):
    assert migrate(f'"""Doc."""\n{MODELS}{call}', "modern") == f'"""Doc."""\n{HOOK}{MODELS}{call}'
    assert "cannot be rewritten safely" in migrate.said


def test_imports_are_sorted_once_even_if_a_line_with_a_comment_is_split(migrate):
    source = "from langchain.chat_models import ChatOpenAI\nfrom langchain.schema import Document, AIMessage  # Why.\n"
    assert "# Why." in migrate(f"{source}ChatOpenAI(), Document, AIMessage\n", "lcel")


def test_compat_leaves_old_calls_alone_on_our_own_core(migrate):
    assert (
        migrate("from langchain import OpenAI\nOpenAI()('x')") == "from langchain_compat import OpenAI\nOpenAI()('x')"
    )
    assert "migrate again if you install langchain-core" in migrate.said


def test_compat_repairs_old_calls_where_an_integration_brings_the_real_core(migrate):
    assert migrate("from langchain import OpenAI, FAISS\nOpenAI()('x')").endswith("OpenAI().invoke('x')")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", "temperature=0.7"),
        ("model=M,", "model=M, temperature=0.7,"),
        ("temperature=t", "temperature=t"),
        ("max_tokens=5", 'extra_body={"max_tokens": 5}, temperature=0.7'),
        (
            "model='gpt-5.6-sol', max_tokens=5",
            "model='gpt-5.6-sol', max_tokens=5, temperature=0.7, reasoning_effort=\"none\"",
        ),
    ],
)
def test_old_defaults_are_written_out(migrate, old, new):
    result = migrate(f"from langchain.chat_models import ChatOpenAI as C\nM = 'gpt-4'\nC({old})", "modern")
    assert result == f"from langchain_openai import ChatOpenAI as C\nM = 'gpt-4'\nC({new})"


@pytest.mark.parametrize(
    ("use", "why"),
    [
        ("ChatOpenAI().bind(max_tokens=5)", "max_completion_tokens"),
        ("ChatOpenAI(**options)", "not plain to see"),
        ("ChatOpenAI(model='gpt-6-astra', temperature=0)", "refuses a temperature"),
        ("ChatOpenAI(engine='x')", "engine="),
        ("partial(ChatOpenAI)", "other than by calling"),
        ("class Mine(ChatOpenAI):\n    extra = None", "subclass"),
        ("import openai\nopenai.api_key = 'x'", "openai.api_key"),
    ],
)
def test_a_class_stays_ours_where_its_requests_would_change(migrate, use, why):
    result = migrate(f"from langchain.chat_models import ChatOpenAI\n{use}", "modern")
    assert result == f"from langchain_compat.chat_models import ChatOpenAI\n{use}"
    assert why in migrate.said


def test_a_class_that_another_module_borrows_stays_ours(migrate):
    write(Path(), {"user.py": "from app import ChatOpenAI\nChatOpenAI()\n"})
    assert "langchain_compat" in migrate("from langchain.chat_models import ChatOpenAI", "modern")


def test_modern_drops_an_unused_langchain_and_says_what_brings_classic_in(migrate):
    result = migrate("import langchain  # Old.\nfrom langchain.document_loaders import TextLoader\n", "modern")
    assert result == "# Old.\nfrom langchain_community.document_loaders import TextLoader\n"
    assert "TextLoader is now in langchain-community, which installs langchain-classic" in migrate.said


def test_calls_of_openai_0_keep_the_hook(migrate):
    assert migrate("import openai\nopenai.ChatCompletion.create()\n", "modern").startswith(HOOK)


def test_chroma_stays_in_the_package_that_has_persist(migrate, monkeypatch):
    monkeypatch.setattr(names.PathFinder, "find_spec", lambda name: name if name == "langchain_chroma" else None)
    assert "langchain_chroma" in migrate("from langchain.vectorstores import Chroma")
    assert "langchain_community" in migrate("from langchain.vectorstores import Chroma\ndb.persist()")


def test_a_module_of_the_program_is_not_taken_for_a_partner_package(migrate):
    source = (
        "import langchain_groq, langchain_helper\nlangchain_helper.ChatBot().predict('x')\nlangchain_groq.ChatGroq()"
    )
    assert migrate(source + "([m])", "modern") == source + ".invoke([m])"


@pytest.mark.parametrize(
    "definition",
    [
        "class T(BaseTool, v1.BaseModel): ...",
        "class T(BaseTool):\n    size: int = v1.Field(1)",
        "class Old(v1.BaseModel): ...\nclass T(BaseTool):\n    old: Old",
        "class T(BaseTool):\n    client = Client()",
        "class T(BaseTool):\n    _client = Client()",
        "class A(BaseTool): ...\nclass T(A):\n    class Config:\n        allow_mutation = False",
    ],
)
def test_other_pydantic_1_habits_keep_the_hook(migrate, definition):
    source = f"from pydantic import v1\nfrom langchain_core.tools import BaseTool\n{definition}"
    assert migrate(source, "modern") == HOOK + source


def test_a_field_with_a_regex_keeps_the_hook(migrate):
    source = "from pydantic import Field\nfrom langchain_core.tools import tool\nx = tool, Field(regex='a')\n"
    assert migrate(source, "modern") == HOOK + source


def test_pydantic_1_habits_are_repaired(migrate):
    template = """\
from pydantic import root_validator
from langchain_core.tools import BaseTool
class T(BaseTool):
    name{} = NAME
    limit{} = 2
    args_schema{} = Input
    key: Optional[str]{}
    @root_validator{}
    def check(cls, values): ...
"""
    repairs = (": str", ": int", ": type", " = None", "(skip_on_failure=True)")
    assert migrate(template.format(*[""] * 5), "modern") == template.format(*repairs)


PROGRAM = """
from unittest import mock
import langchain
import langchain_core.runnables as runnables
from langchain.chains import LLMChain
from langchain.llms.base import LLM
from langchain.pydantic_v1 import validator
from langchain.schema import BaseRetriever, Document

class Echo(LLM):
    suffix = None
    @validator("suffix")
    def shout(cls, value): return value.upper()
    @property
    def _llm_type(self): return "echo"
    def _call(self, prompt, stop=None): return prompt + self.suffix

class Notes(BaseRetriever):
    def get_relevant_documents(self, query): return [Document(page_content=query)]

llm = Echo(suffix="x")
print(llm("a"), LLMChain(llm=llm, prompt=langchain.PromptTemplate.from_template("{q}")).run("b"))
print((runnables.RunnablePassthrough() | Notes()).invoke("c")[0].page_content)
with mock.patch("langchain.chains.LLMChain.run", return_value="d"):
    print(LLMChain.run())
"""


@pytest.mark.parametrize(
    "to",
    [pytest.param("compat", marks=pytest.mark.own_core), pytest.param("modern", marks=pytest.mark.hosted)],
)
def test_the_result_runs_with_plain_python(migrate, to):
    assert ("install()" in migrate(PROGRAM, to)) == (to == "modern")
    done = python("app.py")
    assert done.stdout == "aX bX\nc\nd\n", done.stderr


FAISS = "from langchain.vectorstores import FAISS\n"
TOOLS = "from langchain.tools import BaseTool, StructuredTool\n"


@pytest.mark.parametrize(
    ("source", "needs_hook"),
    [
        (FAISS + "FAISS.load_local('index', embeddings)", True),
        (FAISS + "FAISS.deserialize_from_bytes(data, embeddings)", True),
        (FAISS + "FAISS.load_local('index', embeddings, allow_dangerous_deserialization=True)", False),
        (TOOLS + "StructuredTool.from_function(add, 'add', 'Adds.')", True),
        (TOOLS + "StructuredTool.from_function(add, None, 'add')", False),
        (TOOLS + "StructuredTool.from_function(add, name='add')", False),
        (TOOLS + "class Add(BaseTool):\n    def _parse_input(self, given): ...", True),
        (TOOLS + "class Add(BaseTool):\n    def _parse_input(self, given, tool_call_id): ...", False),
        ("from langchain_openai import ChatOpenAI\nChatOpenAI().bind_functions([add])", True),
        ("from langchain.chat_models import ChatOpenAI\nChatOpenAI().bind_functions([add])", False),
    ],
)
def test_what_only_the_hook_gives_to_real_classes_keeps_the_hook(migrate, source, needs_hook):
    assert migrate(source, "modern").startswith(HOOK) == needs_hook
    assert ("install()" in migrate.said) == needs_hook


CHAT = "from langchain.chat_models import ChatOpenAI\n"


@pytest.mark.parametrize(
    "source",
    [
        "class Bot:\n    model: ChatOpenAI\n    def ask(self): return self.model.predict('a')",
        "class Bot:\n    @property\n    def model(self): return ChatOpenAI()\nBot().model.predict('a')",
        "MODELS = {'fast': ChatOpenAI()}\nMODELS['fast'].predict('a')",
        "KINDS = {'chat': ChatOpenAI}\nKINDS[kind]().predict('a')",
        "async def make(): return ChatOpenAI()\nasync def ask():\n    model = await make()\n    model.predict('a')",
        "model = ChatOpenAI()\npool.map(model, questions)",
        "model = ChatOpenAI()\nloop.run_in_executor(None, model, messages)",
        "from langchain.tools import Tool, tool\n@tool\ndef search(text): ...\nTool(name='s', func=search)",
    ],
)
def test_a_model_or_tool_that_is_reached_indirectly_keeps_the_hook(migrate, source):
    assert migrate(CHAT + source, "modern").startswith(HOOK)


def test_a_model_is_followed_into_another_files_function_and_other_things_are_not(migrate):
    helper = "def {}(model, given): return model.predict(given)\n"
    write(Path(), {"asking.py": helper.format("ask"), "scoring.py": helper.format("score")})
    migrate(CHAT + "import asking, scoring\nasking.ask(ChatOpenAI(), 'a')\nscoring.score(Forest(), rows)", "modern")
    assert [Path(name).read_text().startswith(HOOK) for name in ("asking.py", "scoring.py")] == [True, False]


def test_a_pydantic_1_model_that_holds_documents_still_runs(migrate):
    migrate("""
        from langchain.pydantic_v1 import BaseModel
        from langchain.schema import Document

        class Found(BaseModel):
            documents: list[Document]

        print(Found(documents=[Document(page_content="a")]).documents[0].page_content)
    """)
    assert python("app.py").stdout == "a\n"


def test_an_unknown_name_stays_and_is_reported(migrate):
    result = migrate("from langchain.chains import LLMChain, Nothing", code=1)
    assert result == "from langchain_compat.chains import LLMChain\nfrom langchain.chains import Nothing"
    assert "app.py:1: blocker: no LangChain release" in migrate.said


def test_without_write_it_only_shows_a_diff(capsys):
    write(Path(), {"app.py": "from langchain import LLMChain"})
    assert main(["migrate", "app.py"]) == 0
    assert Path("app.py").read_text() == "from langchain import LLMChain"
    assert "\n+from langchain_compat import LLMChain\n\\ No newline at end of file\n" in capsys.readouterr().out


def test_a_redirected_diff_holds_the_bytes_of_the_file(monkeypatch):
    Path("app.py").write_bytes("from langchain import LLMChain  # 链\r\n".encode())
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\r\n"))  # As on Windows.
    main(["migrate", "app.py"])
    assert "\n+from langchain_compat import LLMChain  # 链\r\n".encode() in sys.stdout.buffer.getvalue()


@pytest.mark.parametrize("to", ["compat", "modern"])
def test_the_work_grows_in_step_with_a_notebooks_cells(to):
    def lines_run(count):
        code = "from langchain.chat_models import ChatOpenAI\nllm = ChatOpenAI()\nllm.predict('x')"
        Path("a.ipynb").write_text(json.dumps({"cells": [{"cell_type": "code", "source": code}] * count}))
        events, earlier = [], sys.gettrace()
        sys.settrace(trace := lambda *event: events.append(None) or trace)
        main(["migrate", ".", "--to", to, "--write"])
        sys.settrace(earlier)
        return len(events)

    lines_run(1)
    assert lines_run(160) < 4.4 * lines_run(40)


def test_a_failed_write_loses_nothing_and_the_rest_go_on(capsys, monkeypatch):
    def fail_once(descriptor):
        monkeypatch.setattr(os, "fsync", lambda descriptor: None)
        raise OSError(28, "No space left on device")

    write(Path(), dict.fromkeys(["a.py", "b.py"], "import langchain\n"))
    monkeypatch.setattr(os, "fsync", fail_once)
    assert main(["migrate", ".", "--write"]) == 1
    assert "a.py: skipped: not rewritten: No space left on device" in capsys.readouterr().out
    assert {path.name: path.read_text() for path in Path().iterdir()} == {
        "a.py": "import langchain\n",
        "b.py": "import langchain_compat as langchain\n",
    }
