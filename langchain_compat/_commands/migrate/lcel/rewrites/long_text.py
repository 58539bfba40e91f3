"""Chains that take one long text, and split it themselves."""

from __future__ import annotations

from langchain_compat._commands.export.code import call_of, list_of
from langchain_compat._commands.migrate.lcel.construction import Construction, Options
from langchain_compat._commands.migrate.lcel.plan import Body, Plan, Values, stepwise
from langchain_compat._commands.migrate.lcel.prompts import default_prompt, users_model, users_prompt
from langchain_compat._commands.migrate.lcel.rewrites.documents import DOCUMENTS, given_chain, others
from langchain_compat._commands.migrate.lcel.rewrites.map_reduce import mapper_of
from langchain_compat._commands.migrate.lcel.rewrites.sequential import finished


def analyze_document(made: Construction) -> Plan:
    options = made.arguments()
    inner, splitter = given_chain(made, options, "combine_docs_chain"), _splitter(made, options)
    key, combine = options.fixed("input_key", "input_document"), stepwise(made, inner, "combine")

    def steps(body: Body, values: Values) -> Values:
        docs = body.assign("docs", call_of(f"{splitter}.create_documents", list_of([values[key]])))
        return combine(body, {DOCUMENTS: docs, **others(values, key)})

    inputs = (key, *(name for name in inner.inputs if name != DOCUMENTS))
    return finished(made, options, Plan(inputs, inner.outputs, steps=steps, reserved=inner.reserved))


def qa_generation(made: Construction) -> Plan:
    options = made.arguments("llm prompt")
    model, splitter = users_model(made, options.need("llm")), _splitter(made, options, chunk_overlap="500")
    if node := options.get("prompt"):
        prompt = users_prompt(made, node)._replace(code=made.keep(node, "prompt"))
    else:
        prompt = default_prompt(made, "QUESTION_PROMPT", "qa_generation.prompt:PROMPT_SELECTOR", model)
    mapper = mapper_of(made, prompt, model, "text", "QAGenerationChain" if options.fixed("verbose") else None)
    key, output = options.fixed("input_key", "text"), options.fixed("output_key", "questions")

    def steps(body: Body, values: Values) -> Values:
        docs = body.assign("docs", call_of(f"{splitter}.create_documents", list_of([values[key]])))
        return {output: f"[{made.imported('json')}.loads(it) for it in {mapper.answers(body, docs, {})}]"}

    return finished(made, options, Plan((key,), (output,), steps=steps))


def _splitter(made: Construction, options: Options, **defaults: str) -> str:
    if node := options.get("text_splitter"):
        return made.keep(node, "splitter")
    return made.bind("splitter", call_of(made.imported("RecursiveCharacterTextSplitter"), **defaults))
