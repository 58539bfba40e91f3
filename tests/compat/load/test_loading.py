from processes import python

PROGRAM = """
from langchain.prompts import load_prompt
from langchain_core.prompts import ChatPromptTemplate
from langchain_openai import ChatOpenAI

ChatPromptTemplate.from_messages([("system", "{a}"), ("human", "{b}")]).partial(a="1").save("p.yaml")
ChatOpenAI(model="gpt-4o", api_key="sk-private").save("m.json")
print(repr(load_prompt("p.yaml").format(b="2")), "sk-private" in open("m.json").read())
"""


def test_an_old_program_saves_prompts_and_models_of_either_core(tmp_path):
    (tmp_path / "old.py").write_text(PROGRAM)
    done = python("-m", "langchain_compat", "run", "old.py", cwd=tmp_path)
    assert done.stdout == "'System: 1\\nHuman: 2' False\n", done.stderr
