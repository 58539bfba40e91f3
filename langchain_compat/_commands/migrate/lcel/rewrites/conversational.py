"""`ConversationalRetrievalChain`: reword the question to stand alone, search, and answer."""

from __future__ import annotations

import ast

from langchain_compat._commands.export.code import call_of
from langchain_compat._commands.migrate.lcel.construction import Construction, Options
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.plan import Body, Plan, Values, require, stepwise
from langchain_compat._commands.migrate.lcel.prompts import Model, default_prompt, users_model, users_prompt
from langchain_compat._commands.migrate.lcel.rewrites.documents import DOCUMENTS, given_chain
from langchain_compat._commands.migrate.lcel.rewrites.llm import asking
from langchain_compat._commands.migrate.lcel.rewrites.loaders import QA, over_documents
from langchain_compat._commands.migrate.lcel.rewrites.memory import Memory, prompted
from langchain_compat._commands.migrate.lcel.rewrites.retrieval import answering, searching
from langchain_compat._commands.migrate.lcel.rewrites.sequential import finished
from langchain_compat._seam import written_before

_FORMAT_HISTORY = r'''
    def format_history(turns):
        """Write out a conversation, which is a list of messages or of (question, answer) pairs."""
        text = ""
        for turn in turns:
            if not isinstance(turn, BaseMessage):
                text += f"\nHuman: {turn[0]}\nAssistant: {turn[1]}"
            elif turn.content:
                speaker = {"human": "Human", "ai": "Assistant"}.get(turn.type, turn.type)
                text += f"\n{speaker}: {turn.content}"
        return text
'''
_WITHIN_LIMIT = '''
    def within_limit(docs, llm, limit):
        """Drop documents from the end until the rest fit."""
        totals = accumulate(llm.get_num_tokens(doc.page_content) for doc in docs)
        return [doc for doc, total in zip(docs, totals) if total <= limit]
'''


def conversational(made: Construction) -> Plan:
    options = made.arguments(
        "llm vectorstore condense_question_prompt chain_type"
        if "VectorDB" in made.kind
        else "llm retriever condense_question_prompt chain_type verbose"
    )
    counter = limit = None
    if "." in made.kind:
        model, kind = users_model(made, options.need("llm")), options.fixed("chain_type", "stuff")
        condense, combine = _from_llm(made, options, model, kind)
        if (node := options.get("max_tokens_limit")) and kind == "stuff":
            counter, limit = model.code, made.flow.constant(node)
            if not isinstance(limit, int):
                raise StaysError(node, "max_tokens_limit= is only known at run time")
    else:
        condense, combine = (
            given_chain(made, options, "question_generator"),
            given_chain(made, options, "combine_docs_chain"),
        )
    reword, search, answer = (
        stepwise(made, condense, "condense_question"),
        searching(made, options),
        answering(made, combine),
    )
    node = options.get("get_chat_history")
    is_unchanged = node and all(map(_is_identity, made.flow.origins(node)))
    write_out = None if is_unchanged else made.keep(node, "format_history") if node else _formatter(made)
    memory = made.part(options.left["memory"], Memory) if is_unchanged and "memory" in options.left else Memory()
    rephrases = options.fixed("rephrase_question", True)
    outputs = [options.fixed("output_key", "answer")]
    outputs += [key for key in ("source_documents", "generated_question") if options.fixed(f"return_{key}")]

    def steps(body: Body, values: Values) -> Values:
        past = values["chat_history"]
        history = body.assign("history", call_of(write_out, past)) if write_out else body.named("history", past)
        query, given = (
            body.assign("query", values["question"]),
            {"question": values["question"], "chat_history": prompted(made, memory, condense, history)},
        )
        require(made, condense.inputs, given)
        with body.block(f"if {history}:"):
            body.write(f"{query} = ", reword(body, given)[condense.outputs[0]])
        docs = body.assign("docs", search(body, query))
        if limit:
            body.write(f"{docs} = {made.helper(_WITHIN_LIMIT, 'accumulate')}({docs}, {counter}, {limit})")
        given["chat_history"] = prompted(made, memory, combine, history)
        text = answer(body, {DOCUMENTS: docs, **values, **given, **({"question": query} if rephrases else {})})
        return {key: {"source_documents": docs, "generated_question": query}.get(key, text) for key in outputs}

    inputs = dict.fromkeys(["question", "chat_history", *(key for key in combine.inputs if key != DOCUMENTS)])
    reserved = (*combine.reserved, *["vectordbkwargs"] * ("VectorDB" in made.kind))
    plan = Plan(tuple(inputs), tuple(outputs), steps=steps, is_open=combine.is_open, reserved=reserved)
    return finished(made, options, plan)


def _from_llm(made: Construction, options: Options, model: Model, kind: str) -> tuple[Plan, Plan]:
    verbose = "VectorDB" not in made.kind and options.verbosity()
    if node := options.get("condense_question_prompt"):
        prompt = users_prompt(made, node)
    else:
        prompt = default_prompt(made, "CONDENSE_PROMPT", "conversational_retrieval.prompts:CONDENSE_QUESTION_PROMPT")
    other = options.get("condense_question_llm")
    condense = asking(
        made, prompt, users_model(made, other, once=True) if other else model, verbose=verbose, wish="condense_question"
    )
    return condense, over_documents(made, QA, kind, model, options.nested("combine_docs_chain_kwargs"), verbose=verbose)


def _is_identity(function: ast.AST) -> bool:
    match function:
        case ast.Lambda(args=ast.arguments(args=[given]), body=ast.Name(id=name)):
            return given.arg == name
    return False


def _formatter(made: Construction) -> str:
    keeps_empty = written_before("empty_turns_skipped")
    return made.helper(
        _FORMAT_HISTORY.replace("elif turn.content:", "else:") if keeps_empty else _FORMAT_HISTORY, "BaseMessage"
    )
