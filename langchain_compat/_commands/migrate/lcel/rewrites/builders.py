"""The `create_*_chain` functions. What they made was a pipe already, so its callers stay as they are."""

from __future__ import annotations

import ast

from langchain_compat._commands.export.code import Dotted, call_of, flat, list_of, literal, piped
from langchain_compat._commands.migrate.lcel.construction import Construction
from langchain_compat._commands.migrate.lcel.prompts import users_model
from langchain_compat._commands.migrate.lcel.rewrites.documents import joiner
from langchain_compat._commands.migrate.usage import last_word

_PIPES = ("create_history_aware_retriever", "RunnableLambda", "RunnableBranch")


def stuff_documents(made: Construction) -> bool:
    options = made.arguments("llm prompt")
    model, prompt = users_model(made, options.need("llm"), once=True), made.quote(options.need("prompt"), operand=True)
    variable, parser = options.fixed("document_variable_name", "context"), options.get("output_parser")
    joined = flat(joiner(made, options)(f"inputs[{literal(variable)}]"))
    fill = call_of(f"{made.imported('RunnablePassthrough')}.assign", **{variable: f"lambda inputs: {joined}"})
    last = made.quote(parser, operand=True) if parser else call_of(made.imported("StrOutputParser"))
    made.become(piped(fill, prompt, model.code, last), "answer_chain")
    return True


def retrieval(made: Construction) -> bool:
    options = made.arguments("retriever combine_docs_chain")
    node, combine = options.need("retriever"), options.need("combine_docs_chain")
    kinds = {_takes_text(made, it) for it in made.flow.origins(node) if getattr(it, "value", ...) is not None}
    if kinds in ({True}, {False}):
        search = piped(_input(made), made.quote(node, operand=True)) if True in kinds else made.quote(node)
    else:  # A retriever takes the text, and a pipe all the inputs.
        name = node.id if isinstance(node, ast.Name) else made.keep(node, "retriever")
        search = made.bind(
            "search", f"{_input(made)} | {name} if isinstance({name}, {made.imported('BaseRetriever')}) else {name}"
        )
    with_context = call_of(f"{made.imported('RunnablePassthrough')}.assign", context=search)
    made.become(Dotted(with_context, call_of("assign", answer=made.quote(combine))), "rag_chain")
    return True


def history_aware(made: Construction) -> bool:
    options = made.arguments("llm retriever prompt")
    model, node = users_model(made, options.need("llm"), once=True), options.need("retriever")
    retriever = node.id if isinstance(node, ast.Name) else made.keep(node, "retriever")
    reword = piped(
        made.quote(options.need("prompt"), operand=True), model.code, call_of(made.imported("StrOutputParser"))
    )
    follow_up = list_of(['lambda inputs: inputs.get("chat_history")', piped(reword, retriever)], "()")
    made.become(call_of(made.imported("RunnableBranch"), follow_up, piped(_input(made), retriever)), "search")
    return True


def _input(made: Construction) -> str:
    return f'{made.imported("itemgetter")}("input")'


def _takes_text(made: Construction, origin: object) -> bool | None:
    if isinstance(origin, ast.BinOp):
        return False
    if isinstance(origin, ast.arg):
        return True if origin.annotation and last_word(origin.annotation).endswith("Retriever") else None
    if not isinstance(origin, ast.Call):
        return None
    words = ast.unparse(origin.func).split(".")
    for maker in made.flow.origins(origin.func):
        words += map(last_word, maker.bases) if isinstance(maker, ast.ClassDef) else ()
    if last_word(origin.func) in _PIPES:
        return False
    changed = last_word(origin.func).startswith(("with_", "configurable_", "bind"))
    return True if not changed and any(it.endswith("Retriever") or it == "as_retriever" for it in words) else None
