"""Document, retrieval, math and grading chains beyond their first use, with their verbose output."""

from kit import digest, pinned, raises


def scripted(*replies):
    """A model that counts words as tokens. When its replies run out, it numbers its answers."""
    from langchain.llms.base import LLM

    prompts, queue = [], list(replies)

    class Scripted(LLM):
        @property
        def _llm_type(self):
            return "scripted"

        def get_num_tokens(self, text):
            return len(text.split())

        def _call(self, prompt, stop=None, run_manager=None, **kwargs):
            prompts.append(digest(prompt))
            return queue.pop(0) if queue else f"answer {len(prompts)}"

    return Scripted(), prompts


def template(text):
    from langchain.prompts import PromptTemplate

    return PromptTemplate.from_template(text)


def documents(*texts):
    from langchain.schema import Document

    return [Document(page_content=text, metadata={"source": f"s{n}"}) for n, text in enumerate(texts)]


def retriever(*texts):
    from langchain.schema import BaseRetriever

    class Fixed(BaseRetriever):
        def _get_relevant_documents(self, query, *, run_manager=None):
            return documents(*texts)

    return Fixed()


@pinned("0.3.30")
def case_verbose_map_reduce_with_a_collapse():
    from langchain.chains.question_answering import load_qa_chain
    from langchain.chains.summarize import load_summarize_chain

    own = {"token_max": 6, "verbose": True}
    llm, _ = scripted()
    summary = load_summarize_chain(
        llm, "map_reduce", map_prompt=template("M {text}"), combine_prompt=template("C {text}"),
        collapse_prompt=template("K {text}"), **own,
    ).run(documents(*"abc"))  # fmt: skip
    answer = load_qa_chain(
        llm, "map_reduce", question_prompt=template("M {context}"), combine_prompt=template("C {summaries}"),
        collapse_prompt=template("K {summaries}"), return_map_steps=True, **own,
    )({"input_documents": documents(*"abc"), "question": "?"}, return_only_outputs=True)  # fmt: skip
    return summary, answer


@pinned("0.3.30")
async def case_every_kind_of_chain_under_async():
    from langchain.chains.qa_with_sources import load_qa_with_sources_chain

    llm, prompts = scripted()
    given = {"input_documents": documents("a"), "question": "?"}
    answers = [await load_qa_with_sources_chain(llm, kind).arun(given) for kind in ("stuff", "map_reduce", "refine")]
    ranked = load_qa_with_sources_chain(scripted("Yes\nScore: 80")[0], "map_rerank", metadata_keys=["source"])
    return answers, prompts, await ranked.acall(given, return_only_outputs=True)


@pinned("0.3.30")
def case_retrieval_qa_from_llm_and_with_an_overridden_search():
    from langchain.chains import RetrievalQA

    class FirstOnly(RetrievalQA):
        def _get_docs(self, question, *, run_manager):
            return super()._get_docs(question, run_manager=run_manager)[:1]

    llm, prompts = scripted()
    result = FirstOnly.from_llm(llm, retriever=retriever("a", "b"), return_source_documents=True)("?")
    return result["result"], len(result["source_documents"]), prompts


@pinned("0.3.30")
def case_sources_chains_with_given_documents_and_a_token_limit():
    from langchain.chains import QAWithSourcesChain, RetrievalQAWithSourcesChain

    llm, prompts = scripted("extract", "It is.\nSOURCES: s0\nQUESTION: more", "Short. Source: s1")
    given = QAWithSourcesChain.from_llm(llm)({"docs": documents("a"), "question": "?"})
    limited = RetrievalQAWithSourcesChain.from_chain_type(
        llm, retriever=retriever("one two", "three four"), reduce_k_below_max_tokens=True, max_tokens_limit=3
    )
    return given, limited("?"), prompts


@pinned("0.3.30")
def case_conversational_retrieval_options():
    from langchain.chains import ConversationalRetrievalChain

    llm, prompts = scripted()
    asked = {"question": "And then?", "chat_history": [("First?", "This.")]}
    plain = ConversationalRetrievalChain.from_llm(
        llm, retriever("a"), rephrase_question=False, return_generated_question=True
    )
    empty = ConversationalRetrievalChain.from_llm(
        llm, retriever(), response_if_no_docs_found="None.", get_chat_history=str
    )
    as_text = raises(lambda: plain({**asked, "chat_history": "Human: hi"}), "Unsupported chat history format")
    return plain(asked, True), empty(asked, True), prompts, as_text


@pinned("0.3.30")
def case_chains_that_split_a_text():
    from langchain.chains import AnalyzeDocumentChain, MapReduceChain, QAGenerationChain
    from langchain.chains.summarize import load_summarize_chain
    from langchain.text_splitter import CharacterTextSplitter

    llm, prompts = scripted('{"question": "q"}', '{"question": "r"}')
    split = {"text_splitter": CharacterTextSplitter(chunk_size=3, chunk_overlap=0)}
    return [
        QAGenerationChain.from_llm(llm, **split).run("ab\n\ncd"),
        AnalyzeDocumentChain(combine_docs_chain=load_summarize_chain(llm, "refine"), **split)("ab\n\ncd"),
        MapReduceChain.from_params(llm, template("S {text}"), **split)("ab\n\ncd"),
        prompts,
    ]


@pinned("0.3.30")
def case_hypothetical_document_embedder():
    from langchain.chains import HypotheticalDocumentEmbedder
    from langchain.embeddings.base import Embeddings

    class Lengths(Embeddings):
        def embed_documents(self, texts):
            return [[float(len(text)), 1.0] for text in texts]

        def embed_query(self, text):
            return [0.0, 0.0]

    llm, prompts = scripted("four")
    hyde = HypotheticalDocumentEmbedder.from_llm(llm, Lengths(), "web_search")
    return [float(x) for x in hyde.embed_query("?")], hyde.embed_documents(["ab"]), prompts


@pinned("0.3.30")
def case_math_chain_results():
    from langchain.chains import LLMMathChain

    sums = ["37593 * 67", "37593**(1/5)", "7/2", "2**-1", "sqrt(16) + abs(-2)", "10 % 4", "log(e)", "3 > 2", "-pi"]
    llm, prompts = scripted(*(f"```text\n{one}\n```\n...more" for one in sums), "So. Answer: 4", "No idea")
    chain = LLMMathChain.from_llm(llm)
    answers = [chain.run("?") for _ in range(len(sums) + 1)]
    return answers, prompts[0], raises(lambda: chain.run("?"), "unknown format from LLM")


@pinned("0.3.30")
def case_verbose_math_chain():
    from langchain.chains import LLMMathChain

    return LLMMathChain(llm=scripted("```text\n1+1\n```")[0], verbose=True).run("One and one?")


@pinned("0.3.30")
def case_grading():
    from langchain.evaluation import load_evaluator
    from langchain.evaluation.qa import QAEvalChain, QAGenerateChain

    llm, prompts = scripted(" CORRECT", "Well. GRADE: incorrect", "It is short.\n\nY", "N", "QUESTION: Q?\nANSWER: A")
    case = {"input": "Sum?", "prediction": "4"}
    return [
        QAEvalChain.from_llm(llm).evaluate([{"query": "Sum?", "answer": "4"}], [{"result": "four"}]),
        load_evaluator("cot_qa", llm=llm).evaluate_strings(reference="5", **case),
        load_evaluator("criteria", llm=llm, criteria="conciseness").evaluate_strings(**case),
        load_evaluator("labeled_criteria", llm=llm, criteria={"a": "b?"}).evaluate_strings(reference="5", **case),
        QAGenerateChain.from_llm(llm).apply([{"doc": "text"}]),
        load_evaluator("exact_match", ignore_case=True).evaluate_strings(prediction="A", reference="a"),
        prompts,
    ]


@pinned("0.3.30")
def case_built_in_tools_describe_themselves_to_the_model():
    from langchain.agents import load_tools
    from langchain.tools import VectorStoreQATool, VectorStoreQAWithSourcesTool

    tools = load_tools(["llm-math", "human", "sleep"], llm=scripted()[0])
    stores = [kind.get_description("notes", "ferries") for kind in (VectorStoreQATool, VectorStoreQAWithSourcesTool)]
    texts = [
        *(f"{tool.name}: {tool.description}" for tool in tools),
        *stores,
        str(tools[2].args),
        tools[2].run({"sleep_time": 0}),
    ]
    return [digest(text) for text in texts]
