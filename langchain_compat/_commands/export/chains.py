"""The legacy chains as pipes. A pipe takes the chain's inputs, and gives its one output, or a dict if it has more."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from langchain_compat._commands.export.code import Code, Dotted, call_of, dict_of, literal, piped
from langchain_compat._commands.export.helpers import GROUP_DOCS, MERGE_METADATA, MOST_COLLAPSE_ROUNDS
from langchain_compat._commands.export.models import model_by_name
from langchain_compat._commands.export.parts import write_bound, write_step, write_template
from langchain_compat._commands.export.writer import SourceWriter
from langchain_compat._openai.settings import OpenAIAccess
from langchain_compat.chains.llm import language_model_in

_JOIN = """
    def $name(inputs):
        return $separator.join($text for doc in inputs[$documents])
"""
_REFINE = """
    def $name(inputs):
        answers = []
        for doc in inputs[$documents]:
            given = {$variable: $text, **inputs}
            if answers:
                answers.append($refine.invoke({$so_far: answers[-1], **given}))
            else:
                answers.append($first.invoke(given))
        return $result
"""
_MAP_REDUCE = """
    def $name(inputs):
        docs = inputs[$documents]
        answers = $ask.batch([{$variable: doc.page_content, **inputs} for doc in docs])
        mapped = [Document(answer, metadata=doc.metadata) for answer, doc in zip(answers, docs)]
        text = $reduce.invoke({**inputs, $mapped: mapped})
        return $result
"""
_RERANK = """
    def $name(inputs):
        docs = inputs[$documents]
        replies = $ask.batch([{$variable: doc.page_content, **inputs} for doc in docs])
        best, doc = max(zip(replies, docs), key=lambda pair: float(pair[0][$rank]))
        return $result
"""
_REDUCE = '''
    def $name(inputs):
        """Summarise the documents in groups until they fit in one prompt, and answer from that."""

        def fits(docs):
            text = $join({$final_documents: docs})
            return $model.get_num_tokens($prompt.format(**{**inputs, $variable: text})) <= $limit

        def collapse(docs):
            text = $collapse.invoke({**inputs, $collapse_documents: docs})
            return Document(text, metadata=$merge(docs))

        docs = inputs[$documents]
        for _ in range($rounds):
            if fits(docs):
                break
            docs = [collapse(group) for group in $group(docs, fits)]
        if not fits(docs):
            raise ValueError("The documents do not shrink to $limit tokens.")
        return $combine.invoke({**inputs, $final_documents: docs})
'''
_SPLIT_SOURCES = r"""
    def $name(inputs):
        answer, sources = inputs["reply"], ""
        if search("(?i)SOURCES?:", answer):
            answer, sources = split(r"(?i)SOURCES?:|QUESTION:\s", answer)[:2]
            sources = sources.partition("\n")[0].strip()
        return $result
"""
_NAME_INPUT = """
    def $name(given):
        return given if isinstance(given, dict) else {$key: given}
"""


def write_chain(writer: SourceWriter, chain: Any, *place: object) -> Code:
    with writer.inside(*place):
        name = type(chain).__name__
        if chain.memory is not None:
            raise writer.refusal("a pipe keeps no memory; today's LangChain keeps it in a LangGraph graph", "memory")
        if name not in _CHAINS:
            raise writer.refusal(f"{name} has no equivalent in today's LangChain that export can write")
        return _CHAINS[name](writer, chain)


def _chain_as_step(writer: SourceWriter, chain: Any) -> Code:
    """In a pipe, a chain gives its inputs back beside its outputs, and takes a lone input bare."""
    if len(chain.input_keys) != 1:
        return _adding_outputs(writer, chain)
    name_input = writer.function("name_input", _NAME_INPUT, key=literal(chain.input_keys[0]))
    return piped(_lambda(writer, name_input), _adding_outputs(writer, chain))


def _lambda(writer: SourceWriter, function: str) -> Code:
    return call_of(writer.runnable("RunnableLambda"), function)


def _assign(writer: SourceWriter, steps: dict[str, Code]) -> Code:
    return call_of(f"{writer.runnable('RunnablePassthrough')}.assign", **steps)


def _pick(writer: SourceWriter, keys: str | list[str]) -> Code:
    return call_of(writer.runnable("RunnablePick"), writer.write(keys))


def _adding_outputs(writer: SourceWriter, chain: Any, *place: object) -> Code:
    pipe = write_chain(writer, chain, *place)
    if getattr(getattr(chain, "prompt", None), "partial_variables", None) and chain.input_keys:
        pipe = piped(_pick(writer, chain.input_keys), pipe)  # Or an earlier output could replace a partial.
    if len(chain.output_keys) == 1:
        return _assign(writer, {chain.output_keys[0]: pipe})
    both = call_of(writer.runnable("RunnableParallel"), old=call_of(writer.runnable("RunnablePassthrough")), new=pipe)
    return piped(both, '(lambda both: {**both["old"], **both["new"]})')


def _one_output(writer: SourceWriter, owner: Any, field: str, key: str | None = None) -> Code:
    chain = getattr(owner, field)
    pipe = write_chain(writer, chain, field)
    return pipe if len(chain.output_keys) == 1 else piped(pipe, _pick(writer, key or chain.output_key))


def _llm_chain(writer: SourceWriter, chain: Any, prompt: Code | None = None) -> Code:
    if not chain.return_final_only:
        raise writer.refusal("a pipe gives only the model's first candidate", "return_final_only")
    prompt = prompt or write_step(writer, chain.prompt, "prompt")
    return piped(prompt, write_bound(writer, chain.llm, chain.llm_kwargs, "llm"), writer.field(chain, "output_parser"))


def _sequential(writer: SourceWriter, chain: Any) -> Code:
    steps = [_adding_outputs(writer, step, "chains", index) for index, step in enumerate(chain.chains)]
    keys = chain.output_keys
    return piped(*steps, _pick(writer, keys[0] if len(keys) == 1 else keys))


def _simple_sequential(writer: SourceWriter, chain: Any) -> Code:
    steps = [_pick(writer, chain.input_key)]
    for index, step in enumerate(chain.chains):
        steps.append(dict_of({step.input_keys[0]: call_of(writer.runnable("RunnablePassthrough"))}))
        steps.append(write_chain(writer, step, "chains", index))
        if chain.strip_outputs:
            steps.append("(lambda text: text.strip())")
    return piped(*steps)


def _checker(writer: SourceWriter, chain: Any) -> Code:
    asked = call_of(writer.runnable("RunnableParallel"), question=_pick(writer, chain.input_key))
    return piped(asked, _one_output(writer, chain, "question_to_checked_assertions_chain", "revised_statement"))


def _document_text(writer: SourceWriter, chain: Any) -> Code:
    prompt = chain.document_prompt
    if getattr(prompt, "template", None) == "{page_content}" and prompt.template_format == "f-string":
        return "doc.page_content"
    name = writer.named("document_prompt", writer.field(chain, "document_prompt"))
    return call_of(writer.imported("langchain_core.prompts", "format_document"), "doc", name)


def _joiner(writer: SourceWriter, stuff: Any) -> str:
    separator, documents = literal(stuff.document_separator), literal(stuff.input_key)
    text = _document_text(writer, stuff)
    return writer.function("join_documents", _JOIN, separator=separator, text=text, documents=documents)


def _stuff(writer: SourceWriter, chain: Any) -> Code:
    joined = _assign(writer, {chain.document_variable_name: _joiner(writer, chain)})
    return piped(joined, _one_output(writer, chain, "llm_chain"))


def _result(chain: Any, text: str, steps: str, more: dict[str, Code] | None = None) -> Code:
    outputs = {chain.output_key: text, **(more or {})}
    if chain.return_intermediate_steps:
        outputs["intermediate_steps"] = steps
    return text if len(outputs) == 1 else dict_of(outputs)


def _over_documents(writer: SourceWriter, chain: Any, wish: str, template: str, **parts: Code) -> Code:
    documents, variable = literal(chain.input_key), literal(chain.document_variable_name)
    return _lambda(writer, writer.function(wish, template, documents=documents, variable=variable, **parts))


def _refine(writer: SourceWriter, chain: Any) -> Code:
    return _over_documents(
        writer,
        chain,
        "refine",
        _REFINE,
        first=writer.named("answer_first", _one_output(writer, chain, "initial_llm_chain")),
        refine=writer.named("answer_again", _one_output(writer, chain, "refine_llm_chain")),
        so_far=literal(chain.initial_response_name),
        text=_document_text(writer, chain),
        result=_result(chain, "answers[-1]", "answers"),
    )


def _map_reduce(writer: SourceWriter, chain: Any) -> Code:
    writer.imported("langchain_core.documents", "Document")
    return _over_documents(
        writer,
        chain,
        "map_reduce",
        _MAP_REDUCE,
        ask=writer.named("ask_about_one", _one_output(writer, chain, "llm_chain")),
        reduce=writer.named("combine_answers", _one_output(writer, chain, "reduce_documents_chain")),
        mapped=literal(chain.reduce_documents_chain.input_key),
        result=_result(chain, "text", "answers"),
    )


def _reduce(writer: SourceWriter, chain: Any) -> Code:
    final = chain.combine_documents_chain
    combine = writer.named("combine", _one_output(writer, chain, "combine_documents_chain"))
    if type(final).__name__ != "StuffDocumentsChain":  # Only one prompt can be too long, so nothing is collapsed.
        return piped(_assign(writer, {final.input_key: _pick(writer, chain.input_key)}), combine)
    collapse = combine
    if chain.collapse_documents_chain is not None:
        collapse = writer.named("shorten", _one_output(writer, chain, "collapse_documents_chain"))
    model: Any = language_model_in(final.llm_chain.llm)
    writer.imported("langchain_core.documents", "Document")
    function = writer.function(
        "reduce_documents",
        _REDUCE,
        documents=literal(chain.input_key),
        final_documents=literal(final.input_key),
        collapse_documents=literal(chain._collapse_chain.input_key),
        variable=literal(final.document_variable_name),
        join=_joiner(writer, final),
        prompt=write_step(writer, final.llm_chain.prompt),
        model=model_by_name(writer, model) if isinstance(model, OpenAIAccess) else writer.write(model),
        limit=literal(chain.token_max),
        rounds=literal(chain.collapse_max_retries or MOST_COLLAPSE_ROUNDS),
        group=writer.function("group_docs", GROUP_DOCS),
        merge=writer.function("merge_metadata", MERGE_METADATA),
        collapse=collapse,
        combine=combine,
    )
    return _lambda(writer, function)


def _rerank(writer: SourceWriter, chain: Any) -> Code:
    asking = chain.llm_chain
    with writer.inside("llm_chain"):
        plain = type(asking.prompt).__name__ == "PromptTemplate"
        prompt = writer.named("prompt", write_template(writer, asking.prompt)) if plain else None
        parser = writer.write(asking.prompt.output_parser, "prompt", "output_parser")
        ask = writer.named("ask_about_one", piped(_llm_chain(writer, asking, prompt), parser))
    metadata: dict[str, Code] = {key: f"doc.metadata[{literal(key)}]" for key in chain.metadata_keys or ()}
    result = _result(chain, f"best[{literal(chain.answer_key)}]", "replies", metadata)
    return _over_documents(writer, chain, "rerank", _RERANK, ask=ask, rank=literal(chain.rank_key), result=result)


def _retriever(writer: SourceWriter, chain: Any) -> Code:
    if getattr(chain, "reduce_k_below_max_tokens", False):
        raise writer.refusal("a pipe would not drop the documents that do not fit", "reduce_k_below_max_tokens")
    if hasattr(chain, "retriever"):
        return writer.field(chain, "retriever")
    search = {"search_kwargs": writer.write({"k": chain.k, **chain.search_kwargs}, "search_kwargs")}
    if getattr(chain, "search_type", "similarity") != "similarity":
        search["search_type"] = literal(chain.search_type)
    return Dotted(writer.field(chain, "vectorstore"), call_of("as_retriever", **search))


def _fetching(writer: SourceWriter, chain: Any, question_key: str, documents: Code | None = None) -> Code:
    """The step that gathers what the combining chain takes."""
    question = _pick(writer, question_key)
    steps = {chain.combine_documents_chain.input_key: documents or piped(question, _retriever(writer, chain))}
    return _assign(writer, steps if question_key == "question" else {**steps, "question": question})


def _retrieval_qa(writer: SourceWriter, chain: Any) -> Code:
    answer = writer.named("answer_from_documents", _one_output(writer, chain, "combine_documents_chain"))
    fetch = _fetching(writer, chain, chain.input_key)
    if not chain.return_source_documents:
        return piped(fetch, answer)
    outputs = {chain.output_key: answer, "source_documents": _pick(writer, chain.combine_documents_chain.input_key)}
    return piped(fetch, dict_of(outputs))


def _with_sources(writer: SourceWriter, chain: Any) -> Code:
    answer = writer.named("answer_from_documents", _one_output(writer, chain, "combine_documents_chain"))
    given = _pick(writer, chain.input_docs_key) if chain.input_docs_key in chain.input_keys else None
    outputs = {chain.answer_key: "answer", chain.sources_answer_key: "sources"}
    if chain.return_source_documents:
        outputs["source_documents"] = f"inputs[{literal(chain.combine_documents_chain.input_key)}]"
    writer.imported("re", "search")
    writer.imported("re", "split")
    split = writer.function("split_sources", _SPLIT_SOURCES, result=dict_of(outputs))
    return piped(_fetching(writer, chain, chain.question_key, given), _assign(writer, {"reply": answer}), split)


_CHAINS: dict[str, Callable[[SourceWriter, Any], Code]] = {
    "LLMChain": _llm_chain,
    "SequentialChain": _sequential,
    "SimpleSequentialChain": _simple_sequential,
    "LLMCheckerChain": _checker,
    "StuffDocumentsChain": _stuff,
    "RefineDocumentsChain": _refine,
    "MapReduceDocumentsChain": _map_reduce,
    "ReduceDocumentsChain": _reduce,
    "MapRerankDocumentsChain": _rerank,
    "RetrievalQA": _retrieval_qa,
    "VectorDBQA": _retrieval_qa,
    "QAWithSourcesChain": _with_sources,
    "RetrievalQAWithSourcesChain": _with_sources,
    "VectorDBQAWithSourcesChain": _with_sources,
}
CHAIN_RULES = dict.fromkeys(_CHAINS, _chain_as_step)
