"""What splitters, retrievers, memories and parsers hand on, where releases differ."""

from kit import digest


def recorder(*replies):
    """A model that keeps its prompts, and counts words as tokens."""
    from langchain.llms.base import LLM

    prompts, left = [], list(replies)

    class Recorder(LLM):
        @property
        def _llm_type(self):
            return "recorder"

        def _call(self, prompt, stop=None, run_manager=None, **kwargs):
            prompts.append(prompt)
            return left.pop(0) if len(left) > 1 else left[0]

        def get_num_tokens(self, text):
            return len(text.split())

    return Recorder(), prompts


def finder(*documents):
    from langchain.schema import BaseRetriever

    queries = []

    class Finder(BaseRetriever):
        def _get_relevant_documents(self, query, *, run_manager=None):
            queries.append(query)
            return list(documents)

        async def _aget_relevant_documents(self, query, *, run_manager=None):
            raise NotImplementedError

    return Finder(), queries


def case_blank_lines_among_generated_queries():
    from langchain.retrievers.multi_query import MultiQueryRetriever

    retriever, queries = finder()
    MultiQueryRetriever.from_llm(retriever, recorder("one\n\ntwo")[0]).get_relevant_documents("?")
    return queries


def case_headers_inside_code_blocks():
    from langchain.text_splitter import MarkdownHeaderTextSplitter

    split = MarkdownHeaderTextSplitter([("#", "title")]).split_text
    texts = [f"# A\n{fence}\n# note\n\nx = 1\n{fence}\nEnd" for fence in ("```", "~~~")]
    return [[(it.page_content, it.metadata) for it in split(text)] for text in texts]


def case_characters_that_do_not_print_in_markdown():
    from langchain.text_splitter import MarkdownHeaderTextSplitter

    chunks = MarkdownHeaderTextSplitter([("#", "title")]).split_text("# A\none\ttwo\u00a0three")
    return [it.page_content for it in chunks]


def case_where_a_repeated_chunk_starts():
    from langchain.text_splitter import CharacterTextSplitter

    splitter = CharacterTextSplitter(separator=" ", chunk_size=5, chunk_overlap=0, add_start_index=True)
    return [it.metadata["start_index"] for it in splitter.create_documents(["ab cd cd cd cd"])]


def case_latex_environments():
    from langchain.text_splitter import LatexTextSplitter

    text = "One two.\n\\begin{itemize} three four five \\end{itemize}"
    return LatexTextSplitter(chunk_size=48, chunk_overlap=0).split_text(text)


def case_the_buffer_of_memories_with_a_limit():
    from langchain.memory import ConversationSummaryBufferMemory, ConversationTokenBufferMemory

    memories = [kind(llm=recorder("")[0]) for kind in (ConversationSummaryBufferMemory, ConversationTokenBufferMemory)]
    for memory in memories:
        memory.save_context({"input": "Hi"}, {"output": "Ho"})
    return [it.buffer if isinstance(it.buffer, str) else [message.content for message in it.buffer] for it in memories]


def case_which_of_two_like_documents_an_ensemble_keeps():
    from langchain.retrievers import EnsembleRetriever
    from langchain.schema import Document

    members = [finder(Document(page_content="same", metadata={"source": name}))[0] for name in "ab"]
    return [it.metadata for it in EnsembleRetriever(retrievers=members).get_relevant_documents("?")]


def case_dashes_inside_a_markdown_list():
    from langchain.output_parsers.list import MarkdownListOutputParser

    return MarkdownListOutputParser().parse("Fruit - the best:\n- fig\n* lime")


def case_json_that_a_model_is_asked_to_mend():
    from langchain.output_parsers import OutputFixingParser, ResponseSchema, StructuredOutputParser

    parser = StructuredOutputParser.from_response_schemas([ResponseSchema(name="a", description="A")])
    asked = []
    for reply in "No.", '{"b": 1}', '{"a": "cut', '```json\n{"a": 1}', '{"a": 1} // Note', '{"a": "x\ny"}', '{"a": 1,}':
        model, prompts = recorder('{"a": "mended"}')
        result = OutputFixingParser.from_llm(model, parser).parse(reply)
        asked.append([result, [prompt.partition("Error:")[2][:200] for prompt in prompts]])
    return asked


def case_the_instructions_for_a_date():
    import re

    from langchain.output_parsers import DatetimeOutputParser

    return digest(re.sub(r"\d+", "0", DatetimeOutputParser().get_format_instructions()))


def case_verdicts_in_a_sentence():
    from langchain.output_parsers.boolean import BooleanOutputParser

    def verdict(reply):
        try:
            return BooleanOutputParser().parse(reply)
        except ValueError:
            return "refused"

    return [verdict(reply) for reply in ("yes", "YES, it is", "Not known", "No, not yes")]


def case_words_beside_a_function_call():
    from langchain.agents import OpenAIFunctionsAgent
    from langchain.chat_models import ChatOpenAI
    from kit import openai_server

    reply = {"role": "assistant", "content": "Wait.", "function_call": {"name": "f", "arguments": "{}"}}
    with openai_server(reply):
        return OpenAIFunctionsAgent.from_llm_and_tools(ChatOpenAI(), []).plan([], input="?").log


def case_quotes_and_line_breaks_in_an_agents_input():
    from langchain.output_parsers.json import parse_json_markdown

    return parse_json_markdown('So:\n```json\n{"action": "say", "action_input": "One\ntwo"}\n```')


def case_two_blocks_of_json():
    from langchain.output_parsers.json import parse_json_markdown

    try:
        return parse_json_markdown('```json\n{"a": 1}\n```\nOr:\n```json\n{"a": 2}\n```')
    except ValueError:
        return "refused"


def case_history_trimmed_by_a_counter_with_overhead():
    from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, trim_messages

    history = [SystemMessage("s"), HumanMessage("a"), AIMessage("b"), HumanMessage("c")]
    kept = trim_messages(history, max_tokens=6, include_system=True, token_counter=lambda some: 3 + len(some))
    return [message.content for message in kept]
