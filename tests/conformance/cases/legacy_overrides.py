"""Methods that programs override, mock or call themselves, and that no short path may go around."""

from unittest import mock

from kit import openai_server, pinned


def case_streaming_goes_through_an_overridden_generate():
    from langchain.chat_models import ChatOpenAI
    from langchain.schema import SystemMessage

    class Guarded(ChatOpenAI):
        def _generate(self, messages, stop=None, run_manager=None, **kwargs):
            return super()._generate([SystemMessage(content="Be brief."), *messages], stop, run_manager, **kwargs)

    with openai_server("one two") as server:
        answer = Guarded(streaming=True).predict("Count")
    [request] = server.requests
    return answer, request["body"]["stream"], [message["role"] for message in request["body"]["messages"]]


def case_streaming_goes_through_a_mocked_generate():
    from langchain.chat_models import ChatOpenAI
    from langchain.schema import AIMessage, ChatGeneration, ChatResult

    result = ChatResult(generations=[ChatGeneration(message=AIMessage(content="mocked"))])
    with openai_server() as server, mock.patch.object(ChatOpenAI, "_generate", return_value=result):
        return ChatOpenAI(streaming=True).predict("Count"), len(server.requests)


def case_predict_goes_through_call():
    from langchain.chat_models import ChatOpenAI
    from langchain.llms.fake import FakeListLLM
    from langchain.schema import AIMessage, HumanMessage

    class Loud(FakeListLLM):
        def __call__(self, prompt, stop=None, **kwargs):
            return prompt.upper()

    messages, loud = [HumanMessage(content="hi")], Loud(responses=["unused"])
    with openai_server(), mock.patch.object(ChatOpenAI, "__call__", return_value=AIMessage(content="mocked")):
        chat = [ChatOpenAI().predict("hi"), ChatOpenAI().predict_messages(messages).content]
    return loud.predict("hi"), loud.predict_messages(messages).content, chat


def case_a_chain_combines_the_outputs_of_one_answer_too():
    from langchain.chains import LLMChain
    from langchain.chat_models import ChatOpenAI

    tally = []

    class Counted(ChatOpenAI):
        def _combine_llm_outputs(self, llm_outputs):
            tally.extend(output["token_usage"]["total_tokens"] for output in llm_outputs)
            return {}

    with openai_server():
        LLMChain.from_string(Counted(), "{question}").run("Why?")
    return tally


@pinned("0.0.240")
def case_a_prompt_that_supplies_a_variable_itself_keeps_the_declared_ones():
    from langchain.prompts import PromptTemplate

    class WithTools(PromptTemplate):
        def format(self, **kwargs):
            return self.template.format(tools="search", **kwargs)

    prompt = WithTools(template="{tools}: {question}", input_variables=["question"], validate_template=False)
    return prompt.input_variables, prompt.format_prompt(question="Why?").to_string()


def case_call_takes_a_mock_run_manager():
    from langchain.callbacks.manager import CallbackManagerForChainRun
    from langchain.chains import LLMChain
    from langchain.llms.fake import FakeListLLM

    run = mock.create_autospec(CallbackManagerForChainRun, instance=True)
    run.get_child.return_value = None
    outputs = LLMChain.from_string(FakeListLLM(responses=["ok"]), "{question}")._call({"question": "Why?"}, run)
    return outputs, run.on_text.call_count


def case_a_manager_may_set_its_attributes_itself():
    from langchain.callbacks.manager import CallbackManager

    class Own(CallbackManager):
        def __init__(self):
            self.handlers, self.inheritable_handlers, self.parent_run_id = [], [], None
            self.tags, self.inheritable_tags, self.metadata, self.inheritable_metadata = ["a"], ["a"], {}, {}

    return Own().on_chain_start({}, {}).get_child().tags, CallbackManager([]).tags
