"""Chains that ask about each document alone, and shorten the answers until they fit in one prompt."""

from __future__ import annotations

import ast
from typing import NamedTuple

from langchain_compat._commands.export.code import Code, call_of, dict_of, flat, piped
from langchain_compat._commands.export.helpers import GROUP_DOCS, MERGE_METADATA, MOST_COLLAPSE_ROUNDS
from langchain_compat._commands.migrate.lcel.callers import is_pure
from langchain_compat._commands.migrate.lcel.construction import Construction, Options
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.plan import Body, Plan, Shape, Values, require, stepwise
from langchain_compat._commands.migrate.lcel.prompts import Model, Prompt, users_model
from langchain_compat._commands.migrate.lcel.rewrites.documents import (
    DOCUMENTS,
    Stuffing,
    document_variable,
    given_chain,
    is_verbose,
    others,
    output_keys,
    plan_over,
)
from langchain_compat._commands.migrate.lcel.rewrites.llm import asking, shown, text_parser
from langchain_compat._commands.migrate.lcel.rewrites.memory import with_memory
from langchain_compat._commands.migrate.lcel.rewrites.sequential import finished


class Mapper(NamedTuple):
    """The pipe that is asked about each document."""

    name: str
    plan: Plan
    variable: str
    is_chat: bool | None
    banner: str | None = None
    shown: str = "{}"
    """With a banner, all prompts were shown before any was sent. This is the code that shows one."""

    def answers(self, body: Body, docs: str, values: Values) -> str:
        doc = body.local("doc")
        given = {self.variable: f"{doc}.page_content", **others(values, self.variable)}
        require(body.made, self.plan.inputs, given)
        one = flat(dict_of(self.plan.select(given)))
        with body.announced(self.banner):
            inputs = body.assign("inputs", f"[{self.shown.replace('{}', one)} for {doc} in {docs}]")
            if self.is_chat and not body.is_async:  # `batch` would ask about all documents at once.
                return body.assign("answers", f"[{flat(body.invoke(self.name, doc))} for {doc} in {inputs}]")
            return body.assign("answers", body.invoke(self.name, inputs, "batch"))


class Limit(NamedTuple):
    """The code for the final prompt, for the model that counts its tokens, and for the most that it may have."""

    prompt: str
    model: str
    tokens: str


def map_reduce_class(made: Construction) -> Plan:
    options = made.arguments()
    node = options.need("llm_chain")
    ask = made.part(node, Shape, Shape.facts)
    if ask.parameters is not None or any(it.kind != "LLMChain" for it in made.parts[node]):
        raise StaysError(node, "the chain for each document is verbose, has memory or is no plain LLMChain")
    is_chat = all(users_model(it, it.options[0].given["llm"], once=True).is_chat for it in made.parts[node])
    mapper = Mapper(made.keep(node, "map_chain"), ask.plan, document_variable(made, options, ask.plan), is_chat)
    if "combine_document_chain" in options.left:
        reduce = _reducing_by(made, options, "combine_document_chain", "collapse_document_chain")
    else:
        reduce = _quiet_chain(made, options, "reduce_documents_chain")
    plan = mapping(mapper, reduce, output_keys(options), verbose=bool(options.fixed("verbose")), has_metadata=True)
    return with_memory(made, options, plan)


def reduce_class(made: Construction) -> Plan:
    options = made.arguments()
    return finished(made, options, _reducing_by(made, options, "combine_documents_chain", "collapse_documents_chain"))


def mapper_of(made: Construction, prompt: Prompt, model: Model, variable: str, banner: str | None) -> Mapper:
    """`banner` names the chain that was verbose, if one was."""
    plan = asking(made, prompt, model)
    if banner is None:
        return Mapper(made.bind("map_chain", plan.pipe or ""), plan, variable, model.is_chat)
    name, (show,) = made.bind("map_chain", piped(model.code, text_parser(made, model))), shown(made, True)
    return Mapper(name, plan, variable, model.is_chat, banner, f"{show}({prompt.code}.invoke({{}}))")


def mapping(mapper: Mapper, reduce: Plan, outputs: tuple[str, ...], *, verbose: bool, has_metadata: bool) -> Plan:
    def steps(body: Body, values: Values) -> Values:
        docs, document = body.named("docs", values[DOCUMENTS]), body.made.imported("Document")
        with body.announced("MapReduceDocumentsChain" if verbose else None):
            answers, answer = mapper.answers(body, docs, values), body.local("answer")
            if has_metadata:
                mapped = f"{document}({answer}, metadata=it.metadata) for {answer}, it in zip({answers}, {docs})"
            else:
                mapped = f"{document}({answer}) for {answer} in {answers}"
            text = _answer(body, reduce, {**others(values, mapper.variable), DOCUMENTS: f"[{mapped}]"})
            text = body.named("text", text) if verbose else text
        return {**dict.fromkeys(outputs, answers), outputs[-1]: text}

    return plan_over([mapper.plan, reduce], [mapper.variable], outputs, steps)


def reducing(combine: Stuffing, collapse: Plan, limit: Limit, *, has_metadata: bool) -> Plan:
    def steps(body: Body, values: Values) -> Values:
        made, docs = body.made, body.assign("parts", values[DOCUMENTS])
        fits, group, groups = map(body.local, ("fits", "group", "groups"))
        body.lines.append("")
        with body.block(f"def {fits}({group}):"):
            filled = combine.filled({**values, DOCUMENTS: group})
            prompt = body.assign("text", call_of(f"{limit.prompt}.format", **filled))
            body.write(f"return {limit.model}.get_num_tokens({prompt}) <= {limit.tokens}")
        body.lines.append("")
        with body.block(f"for _ in range({MOST_COLLAPSE_ROUNDS}):"):
            with body.block(f"if {fits}({docs}):"):
                body.write("break")
            body.write(f"{groups}, {docs} = {made.helper(GROUP_DOCS)}({docs}, {fits}), []")
            with body.block(f"for {group} in {groups}:"):
                text = body.named("shorter", _answer(body, collapse, {**values, DOCUMENTS: group}))
                metadata = {"metadata": f"{made.helper(MERGE_METADATA)}({group})"} if has_metadata else {}
                body.write(f"{docs}.append({flat(call_of(made.imported('Document'), text, **metadata))})")
        with body.block("else:"):
            body.write('raise ValueError("The summaries do not get short enough.")')
        return {"output_text": _answer(body, combine, {**values, DOCUMENTS: docs})}

    return plan_over([combine, collapse], [], ("output_text",), steps)


def _answer(body: Body, plan: Plan, values: Values) -> Code:
    require(body.made, plan.inputs, values)
    return stepwise(body.made, plan, "combine")(body, plan.select(values))[plan.outputs[-1]]


def _reducing_by(made: Construction, options: Options, final: str, shorter: str) -> Plan:
    """What a `ReduceDocumentsChain` does with the chains in these two arguments."""
    node, other = options.left.get(final), options.left.get(shorter)
    combine = collapse = _quiet_chain(made, options, final)
    assert node
    if other and isinstance(node, ast.Name) and ast.dump(other) == ast.dump(node):
        made.part(options.need(shorter), Shape, Shape.facts)
    elif other:
        collapse = _quiet_chain(made, options, shorter)
    stuff = _made_beside(made, node, "StuffDocumentsChain")
    given = stuff.options[0].given
    inner = _made_beside(stuff, given["llm_chain"], "LLMChain")
    named = {key: inner.options[0].given[key] for key in ("prompt", "llm")}
    if not all(map(is_pure, named.values())):
        raise StaysError(inner.call, "its prompt and its model are needed to count tokens; give each a name")
    prompt, model = (inner.keep(it, key) for key, it in named.items())
    made.draft.names |= {prompt, model, *stuff.draft.names}
    tokens = made.keep(most, "token_max") if (most := options.get("token_max")) else "3000"
    has_metadata = any("document_prompt" in it.options[0].given for parts in made.parts.values() for it in parts)
    assert isinstance(combine, Stuffing)
    return reducing(combine, collapse, Limit(prompt, model, tokens), has_metadata=has_metadata)


def _quiet_chain(made: Construction, options: Options, name: str) -> Plan:
    """The old chain went around this one's `verbose` and memory, which its function cannot."""
    plan, node = given_chain(made, options, name), options.given[name]
    if plan.remembered or len(plan.outputs) > 1 or is_verbose(made, node):
        raise StaysError(node, "a chain inside it is verbose, has memory or returns its steps; take that out")
    return plan


def _made_beside(made: Construction, node: ast.expr, kind: str) -> Construction:
    """The one chain in an argument. It is made in the same scope, so the names that it uses can be seen."""
    (part, *more), variables = made.parts[node], made.flow.variables(made.call)
    is_near = made.flow.variables(part.call) is variables and variables.scope(part.call) is variables.scope(made.call)
    if more or part.kind != kind or not is_near:
        raise StaysError(node, f"this is not one {kind} that is made in the same function")
    return part
