"""Questions that are answered from what a search finds."""

from __future__ import annotations

from collections.abc import Callable

from langchain_compat._commands.export.code import Code, call_of, literal
from langchain_compat._commands.migrate.lcel.callers import is_pure
from langchain_compat._commands.migrate.lcel.construction import Construction, Options
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.plan import Body, Plan, Values, require
from langchain_compat._commands.migrate.lcel.prompts import default_prompt, users_model, users_prompt
from langchain_compat._commands.migrate.lcel.rewrites.documents import DOCUMENTS, given_chain, joiner, stuffing
from langchain_compat._commands.migrate.lcel.rewrites.llm import asking
from langchain_compat._commands.migrate.lcel.rewrites.loaders import QA, SOURCES, over_documents
from langchain_compat._commands.migrate.lcel.rewrites.sequential import finished
from langchain_compat._seam import written_before

_SPLIT_SOURCES = r'''
    def split_sources(reply):
        """Return the answer, and the sources that the model named after it."""
        if not re.search("(?i)SOURCES?:", reply):
            return reply, ""
        answer, sources = re.split(r"(?i)SOURCES?:|QUESTION:\s", reply)[:2]
        return answer, sources.partition("\n")[0].strip()
'''
_SPLIT_SOURCES_IN_CAPITALS = r'''
    def split_sources(reply):
        """Return the answer, and the sources that the model named after it."""
        answer, *sources = re.split(r"SOURCES:\s", reply, maxsplit=1)
        return answer, "".join(sources)
'''


def retrieval_qa(made: Construction) -> Plan:
    options = made.arguments("llm prompt" if made.kind.endswith("from_llm") else "llm chain_type chain_type_kwargs")
    combine = _plain_prompt(made, options) if made.kind.endswith("from_llm") else _combining(made, options, QA)
    search, answer = searching(made, options), answering(made, combine)
    key, output = options.fixed("input_key", "query"), options.fixed("output_key", "result")
    outputs = (output, *_sources(made, options))

    def steps(body: Body, values: Values) -> Values:
        docs = body.assign("docs", search(body, values[key]))
        return dict(zip(outputs, [answer(body, {DOCUMENTS: docs, "question": values[key]}), docs], strict=False))

    return finished(made, options, Plan((key,), outputs, steps=steps))


def with_sources(made: Construction) -> Plan:
    from_llm = made.kind.endswith("from_llm")
    options = made.arguments("llm" if from_llm else "llm chain_type chain_type_kwargs")
    if from_llm:
        prompts = {
            name: node
            for name in ("document_prompt", "question_prompt", "combine_prompt")
            if (node := options.get(name))
        }
        combine = over_documents(
            made, SOURCES, "map_reduce", users_model(made, options.need("llm")), Options(made, prompts)
        )
    else:
        combine = _combining(made, options, SOURCES)
    search, answer = searching(made, options), answering(made, combine)
    outputs = ("answer", "sources", *_sources(made, options))
    if options.fixed("reduce_k_below_max_tokens"):
        raise StaysError(made.call, "reduce_k_below_max_tokens= has no counterpart in the code that would be written")
    options.get("max_tokens_limit")  # It counted only together with that.
    split = made.helper(_SPLIT_SOURCES_IN_CAPITALS if written_before("sources_in_any_case") else _SPLIT_SOURCES, "re")

    def steps(body: Body, values: Values) -> Values:
        docs = body.assign("docs", search(body, values["question"]))
        reply = body.named("reply", answer(body, {DOCUMENTS: docs, **values}))
        parts = body.local("answer"), body.local("sources")
        body.write(f"{', '.join(parts)} = {split}({reply})")
        return dict(zip(outputs, [*parts, docs], strict=False))

    inputs = dict.fromkeys(["question", *(key for key in combine.inputs if key != DOCUMENTS)])
    return finished(
        made, options, Plan(tuple(inputs), outputs, steps=steps, is_open=combine.is_open, reserved=combine.reserved)
    )


def searching(made: Construction, options: Options) -> Callable[[Body, Code], Code]:
    if "VectorDB" not in made.kind:
        retriever = made.pieces["retriever"] = made.keep(options.need("retriever"), "retriever")
        return lambda body, question: body.invoke(retriever, question)
    store = made.keep(options.need("vectorstore"), "vectorstore")
    count = literal(options.fixed("top_k_docs_for_context" if "Chat" in made.kind else "k", 4))
    return lambda body, question: call_of(f"{store}.similarity_search", question, k=count)


def answering(made: Construction, combine: Plan) -> Callable[[Body, Values], Code]:
    if len(combine.outputs) != 1:
        raise StaysError(made.call, "the chain that combines its documents has several outputs, which is an error")

    def answer(body: Body, values: Values) -> Code:
        require(made, combine.inputs, values)
        assert combine.steps
        return combine.steps(body, combine.select(values))[combine.outputs[0]]

    return answer


def _sources(made: Construction, options: Options) -> list[str]:
    """Where that is decided at run time, they are always returned, if no caller can tell."""
    node = options.left.get("return_source_documents")
    by_key = made.is_only_called and "memory" not in options.left and all(it.reads is not None for it in made.callers)
    if node and by_key and made.flow.constant(node) is ... and is_pure(node):
        return ["source_documents"] * bool(options.get("return_source_documents"))
    return ["source_documents"] * bool(options.fixed("return_source_documents"))


def _combining(made: Construction, options: Options, family: str) -> Plan:
    if "." not in made.kind:
        return given_chain(made, options, "combine_documents_chain")
    model, kind = users_model(made, options.need("llm")), options.fixed("chain_type", "stuff")
    return over_documents(made, family, kind, model, options.nested("chain_type_kwargs"))


def _plain_prompt(made: Construction, options: Options) -> Plan:
    model = users_model(made, options.need("llm"))
    inner = made.inner_options({"prompt": node} if (node := options.get("prompt")) else {})
    if node := inner.get("prompt"):
        prompt = users_prompt(made, node)
    else:
        prompt = default_prompt(made, "QA_PROMPT", f"{QA}.stuff_prompt:PROMPT_SELECTOR", model)
    join = joiner(made, inner, "retrieval_qa.base:BaseRetrievalQA.from_llm#2")
    return stuffing(made, asking(made, prompt, model), "context", join, verbose=False)
