import pytest

from langchain_compat._seam import FakeListLLM, PromptTemplate
from langchain_compat.chains.code_running import BashOutputParser, LLMBashChain, PALChain


@pytest.mark.parametrize("kind", [LLMBashChain, PALChain])
def test_the_prompt_shows_and_the_model_is_never_asked(kind):
    llm = FakeListLLM(responses=["one", "two"])
    chain = kind(llm=llm, prompt=PromptTemplate.from_template("Do {question}"))
    assert chain.prompt.format(question="it") == "Do it"
    with pytest.raises(ValueError, match="would execute code that a model wrote"):
        chain.run("it")
    assert llm.i == 0


def test_commands_are_read_from_their_blocks():
    assert BashOutputParser().parse("First\n```bash\nls\n\npwd\n```") == ["ls", "pwd"]
