"""The smaller chains and evaluators that tutorials use."""

import json
import logging
import re
from types import SimpleNamespace

from kit import digest, openai_server, raises


def echo(reply=None):
    from langchain.llms.base import LLM

    class Echo(LLM):
        @property
        def _llm_type(self):
            return "echo"

        def _call(self, prompt, stop=None, run_manager=None, **kwargs):
            return reply or f" {digest(prompt)} {stop} "

    return Echo()


def sent(server):
    return [
        digest(json.dumps([r["body"]["messages"], r["body"].get("functions")], sort_keys=True)) for r in server.requests
    ]


def database(dialect):
    return SimpleNamespace(dialect=dialect, get_table_info=lambda table_names=None: f"tables {table_names}")


def case_sql_query_chain_picks_the_prompt_of_the_dialect():
    from langchain.chains import create_sql_query_chain

    asked = {"question": "How many?", "table_names_to_use": ["a"]}
    return [create_sql_query_chain(echo(), database(name), k=3).invoke(asked) for name in ("sqlite", "other")]


def case_sql_query_chain_with_own_prompt():
    from langchain.chains import create_sql_query_chain
    from langchain.prompts import PromptTemplate

    good, bad = (PromptTemplate.from_template(t) for t in ("{input}{top_k}{table_info}{dialect}{who}", "{input}"))
    chain = create_sql_query_chain(echo(), database("mysql"), good)
    return chain.invoke({"question": "q", "who": "me"}), raises(
        lambda: create_sql_query_chain(echo(), database("mysql"), bad), "top_k"
    )


def case_citations_are_found_in_the_context():
    from langchain.chains import create_citation_fuzzy_match_chain
    from langchain.chat_models import ChatOpenAI

    answer = {"question": "q", "answer": [{"fact": "f", "substring_quote": ["grew up"]}]}
    call = {"function_call": {"name": "QuestionAnswer", "arguments": json.dumps(answer)}}
    with openai_server(call) as server:
        result = create_citation_fuzzy_match_chain(ChatOpenAI()).run(question="q", context="I grew up here")
    return sent(server), result.answer[0].substring_quote


def case_scores_and_comparisons():
    from langchain.chat_models import ChatOpenAI
    from langchain.evaluation import load_evaluator

    given = {"prediction": "p", "input": "i", "reference": "r"}
    with openai_server("Fine [[7]]", "[[10]]", "So [[B]]", "[[C]]", "none") as server:
        llm = ChatOpenAI()
        results = [
            load_evaluator("score_string", llm=llm).evaluate_strings(**given),
            load_evaluator("labeled_score_string", llm=llm, criteria={"a": "b"}, normalize_by=10).evaluate_strings(
                **given
            ),
            load_evaluator("pairwise_string", llm=llm, criteria=["depth", "own"]).evaluate_string_pairs(
                prediction_b="b", **given
            ),
            load_evaluator("labeled_pairwise_string", llm=llm).evaluate_string_pairs(prediction_b="b", **given),
            raises(lambda: load_evaluator("score_string", llm=llm).evaluate_strings(**given), "Invalid output"),
        ]
    return results, sent(server)


def case_json_evaluators():
    from langchain.evaluation import load_evaluator

    valid, equal = load_evaluator("json_validity"), load_evaluator("json_equality")
    return [valid.evaluate_strings(prediction=p) for p in ("{}", "nope")], [
        equal.evaluate_strings(prediction=p, reference="[1, 2]") for p in ("[2, 1]", "{}", "[1]")
    ]


def case_embedding_distances():
    from langchain.embeddings.base import Embeddings
    from langchain.evaluation import load_evaluator

    class Counts(Embeddings):
        def embed_documents(self, texts):
            return [self.embed_query(text) for text in texts]

        def embed_query(self, text):
            return [float(text.count(letter)) for letter in "abc"]

    one = load_evaluator("embedding_distance", embeddings=Counts()).evaluate_strings(prediction="aab", reference="bc")
    pair = load_evaluator("pairwise_embedding_distance", embeddings=Counts())
    return round(one["score"], 6), round(pair.evaluate_string_pairs(prediction="a", prediction_b="ab")["score"], 6)


def case_a_person_refuses_a_tool():
    from langchain.agents import Tool
    from langchain.callbacks import HumanApprovalCallbackHandler

    handler = HumanApprovalCallbackHandler(
        approve=lambda text: text == "ls", should_check=lambda tool: tool["name"] == "sh"
    )
    shell, other = Tool("sh", str.upper, "d", callbacks=[handler]), Tool("other", str.upper, "d", callbacks=[handler])
    return shell.run("ls"), raises(lambda: shell.run("rm"), "were rejected"), other.run("rm")


def case_logging_handler():
    from langchain.callbacks.tracers import LoggingCallbackHandler
    from langchain.chains import LLMChain

    class Keeper(logging.Logger):
        def isEnabledFor(self, level):
            return True

        def handle(self, record):
            lines.append([record.levelname, re.sub(r"\[[\d.]+m?s\]", "", record.getMessage()).split("\n")[0]])

    lines = []
    LLMChain.from_string(echo("a"), "{x}").run("q", callbacks=[LoggingCallbackHandler(Keeper("k"), logging.WARNING)])
    return lines


def case_functions_router():
    from langchain.runnables.openai_functions import OpenAIFunctionsRouter
    from langchain.schema import AIMessage

    router = OpenAIFunctionsRouter({"add": lambda given: given["a"] + 1, "other": lambda given: 0})
    return router.invoke(
        AIMessage(content="", additional_kwargs={"function_call": {"name": "add", "arguments": '{"a": 1}'}})
    )


def case_flare_retrieves_where_the_model_is_unsure():
    from langchain.chains import FlareChain
    from langchain.schema import AIMessage, BaseRetriever, Document
    from langchain.schema.runnable import RunnableLambda

    class Finder(BaseRetriever):
        def _get_relevant_documents(self, query, *, run_manager):
            return [Document(page_content=f"<{query}>")]

    def respond(given):
        if given["context"]:
            return AIMessage(content=given["context"])
        words = (
            [(" Sure", 0), (" FINISHED", 0)]
            if given["response"]
            else [("a", -9), (".", -9), *[(" b", 0)] * 5, (" c", -9), (" d", -9)]
        )
        return AIMessage(
            content="", response_metadata={"logprobs": {"content": [{"token": t, "logprob": p} for t, p in words]}}
        )

    ask = RunnableLambda(lambda given: given["uncertain_span"] + "?")
    return FlareChain(
        question_generator_chain=ask, response_chain=RunnableLambda(respond), retriever=Finder(), verbose=True
    ).run("q")


def case_hyde_from_its_oldest_path():
    from langchain.embeddings import FakeEmbeddings, HypotheticalDocumentEmbedder

    return len(HypotheticalDocumentEmbedder.from_llm(echo(), FakeEmbeddings(size=3), "web_search").embed_query("q"))
