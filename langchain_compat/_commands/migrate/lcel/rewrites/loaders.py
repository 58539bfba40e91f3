"""`load_qa_chain` and its like, which put a chain over documents together from default prompts."""

from __future__ import annotations

from dataclasses import dataclass, replace

from langchain_compat._commands.export.code import literal
from langchain_compat._commands.migrate.lcel.construction import Construction, Options
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.plan import Body, Plan, Values, stepwise
from langchain_compat._commands.migrate.lcel.prompts import Model, Prompt, default_prompt, users_model, users_prompt
from langchain_compat._commands.migrate.lcel.rewrites.documents import (
    DOCUMENTS,
    joiner,
    layout,
    output_keys,
    plan_over,
    refining,
    stuffing,
)
from langchain_compat._commands.migrate.lcel.rewrites.llm import asking
from langchain_compat._commands.migrate.lcel.rewrites.map_reduce import Limit, Mapper, mapper_of, mapping, reducing
from langchain_compat._commands.migrate.lcel.rewrites.memory import with_memory
from langchain_compat._seam import default_data

QA, SOURCES, SUMMARY = "question_answering", "qa_with_sources", "summarize"
_FAMILIES = {"load_qa_chain": QA, "load_qa_with_sources_chain": SOURCES, "load_summarize_chain": SUMMARY}
# For each chain_type and family: the variables that take the documents, and the default of each prompt argument.
_DEFAULTS = {
    ("stuff", QA): ("context", {"prompt": "stuff_prompt:PROMPT_SELECTOR"}),
    ("stuff", SUMMARY): ("text", {"prompt": "stuff_prompt:PROMPT"}),
    ("stuff", SOURCES): (
        "summaries",
        {"prompt": "stuff_prompt:PROMPT", "document_prompt": "stuff_prompt:EXAMPLE_PROMPT"},
    ),
    ("refine", QA): (
        "context_str",
        {
            "question_prompt": "refine_prompts:QUESTION_PROMPT_SELECTOR",
            "refine_prompt": "refine_prompts:REFINE_PROMPT_SELECTOR",
        },
    ),
    ("refine", SUMMARY): (
        "text",
        {"question_prompt": "refine_prompts:PROMPT", "refine_prompt": "refine_prompts:REFINE_PROMPT"},
    ),
    ("refine", SOURCES): (
        "context_str",
        {
            "question_prompt": "refine_prompts:DEFAULT_TEXT_QA_PROMPT",
            "refine_prompt": "refine_prompts:DEFAULT_REFINE_PROMPT",
            "document_prompt": "refine_prompts:EXAMPLE_PROMPT",
        },
    ),
    ("map_reduce", QA): (
        "context summaries",
        {
            "question_prompt": "map_reduce_prompt:QUESTION_PROMPT_SELECTOR",
            "combine_prompt": "map_reduce_prompt:COMBINE_PROMPT_SELECTOR",
        },
    ),
    ("map_reduce", SUMMARY): (
        "text text",
        {"map_prompt": "map_reduce_prompt:PROMPT", "combine_prompt": "map_reduce_prompt:PROMPT"},
    ),
    ("map_reduce", SOURCES): (
        "context summaries",
        {
            "question_prompt": "map_reduce_prompt:QUESTION_PROMPT",
            "combine_prompt": "map_reduce_prompt:COMBINE_PROMPT",
            "document_prompt": "map_reduce_prompt:EXAMPLE_PROMPT",
        },
    ),
    ("map_rerank", QA): ("context", {}),
    ("map_rerank", SOURCES): ("context", {}),
}
_RERANK_PROMPT = "langchain.chains.question_answering.map_rerank_prompt:PROMPT"
_PARSE_SCORE = """
    def parse_score(reply):
        if match := re.search(PATTERN, reply):
            return {"answer": match[1], "score": match[2]}
        raise ValueError(f"Could not parse output: {reply}")
"""


def loader(made: Construction) -> Plan:
    options = made.arguments("llm chain_type verbose")
    model = users_model(made, options.need("llm"))
    return over_documents(made, _FAMILIES[made.kind], options.fixed("chain_type", "stuff"), model, options)


def over_documents(
    made: Construction, family: str, kind: str, model: Model, options: Options, *, verbose: bool | str = False
) -> Plan:
    """What `load_qa_chain` and its like make of these options."""
    if (kind, family) not in _DEFAULTS:
        raise StaysError(made.call, f"there is no rewrite for chain_type={kind!r}")
    if options.fixed("input_key", DOCUMENTS) != DOCUMENTS:
        raise StaysError(made.call, "input_key= has no counterpart in the code that would be written")
    verbose = options.verbosity() if "verbose" in options.left else verbose
    if isinstance(verbose, str) and kind != "stuff":
        raise StaysError(made.call, "verbose= is only known at run time")
    setup = _Setup(made, family, kind, model, options, verbose)
    build = {"stuff": _stuff, "refine": _refine, "map_reduce": _map_reduce, "map_rerank": _rerank}[kind]
    return with_memory(made, options, build(setup))


@dataclass
class _Setup:
    made: Construction
    family: str
    kind: str
    model: Model
    options: Options
    verbose: bool | str

    def prompt(self, argument: str, holder: str = "llm_chain") -> Prompt:
        """`holder` is the attribute of the old chain that had this prompt."""
        prompt = self._prompt(argument)
        self.made.pieces[f"{holder}.prompt"] = prompt.code
        return prompt

    def _prompt(self, argument: str) -> Prompt:
        if node := self.options.get(argument):
            prompt = users_prompt(self.made, node)
            return prompt._replace(code=self.made.keep(node, argument))
        subject = "SUMMARY" if self.family == SUMMARY else "QA"
        first = {"stuff": subject, "refine": "FIRST", "map_reduce": "MAP"}[self.kind]
        wish = f"{first}_PROMPT" if argument in ("prompt", "question_prompt") else argument.upper()
        return default_prompt(self.made, wish, self.default(argument) or "", self.model)

    def default(self, argument: str) -> str | None:
        key = _DEFAULTS[self.kind, self.family][1].get(argument)
        return key and f"{self.family}.{key}"

    def variable(self, argument: str, place: int = 0) -> str:
        return self.options.fixed(argument, _DEFAULTS[self.kind, self.family][0].split()[place])  # type: ignore[no-any-return]

    def ask(self, prompt: Prompt, wish: str = "answer_chain") -> Plan:
        return asking(self.made, prompt, self.model, verbose=self.verbose, wish=wish)

    def mapper(self, prompt: Prompt, variable: str) -> Mapper:
        return mapper_of(self.made, prompt, self.model, variable, "LLMChain" if self.verbose else None)


def _stuff(setup: _Setup) -> Plan:
    ask, variable = setup.ask(setup.prompt("prompt")), setup.variable("document_variable_name")
    join = joiner(setup.made, setup.options, setup.default("document_prompt"))
    return stuffing(setup.made, ask, variable, join, setup.verbose, setup.options.fixed("output_key", "output_text"))


def _refine(setup: _Setup) -> Plan:
    made, options = setup.made, setup.options
    asks = [
        setup.ask(setup.prompt("question_prompt", "initial_llm_chain"), "first_answer"),
        setup.ask(setup.prompt("refine_prompt", "refine_llm_chain"), "refine_answer"),
    ]
    variables = setup.variable("document_variable_name"), options.fixed("initial_response_name", "existing_answer")
    each = layout(made, options, setup.default("document_prompt"))
    return refining(made, asks, variables, each, output_keys(options), bool(setup.verbose))


def _map_reduce(setup: _Setup) -> Plan:
    made, options, has_metadata = setup.made, setup.options, setup.family == SOURCES
    each = setup.prompt("map_prompt" if setup.family == SUMMARY else "question_prompt")
    together = setup.prompt("combine_prompt", "combine_document_chain.llm_chain")
    join = joiner(made, options if has_metadata else Options(made, {}), setup.default("document_prompt"))
    mapper = setup.mapper(each, setup.variable("map_reduce_document_variable_name"))
    ask, variable = setup.ask(together, "combine_chain"), setup.variable("combine_document_variable_name", 1)
    ask = replace(ask, pipe=None, steps=stepwise(made, ask, "combine_chain"))
    combine, collapse = (stuffing(made, ask, variable, join, verbose) for verbose in (False, setup.verbose))
    tokens = made.keep(most, "token_max") if (most := options.get("token_max")) else "3000"
    reduce = reducing(combine, collapse, Limit(together.code, setup.model.code, tokens), has_metadata=has_metadata)
    return mapping(mapper, reduce, output_keys(options), verbose=bool(setup.verbose), has_metadata=has_metadata)


def _rerank(setup: _Setup) -> Plan:
    """A prompt of the user's is not taken: it needs a `RegexParser`, which today's LangChain lacks."""
    made, options = setup.made, setup.options
    prompt = default_prompt(made, "RERANK_PROMPT", _RERANK_PROMPT)
    made.pieces["llm_chain.prompt"] = prompt.code
    pattern = default_data(_RERANK_PROMPT)["kwargs"]["dict"]["output_parser"]["kwargs"]["dict"]["regex"]
    parse = made.helper(_PARSE_SCORE.replace("PATTERN", f'r"{pattern}"'), "re")
    mapper = setup.mapper(prompt, setup.variable("document_variable_name"))
    metadata = options.words("metadata_keys") if "metadata_keys" in options.left else []
    outputs = (*metadata, *output_keys(options))

    def steps(body: Body, values: Values) -> Values:
        docs = body.named("docs", values[DOCUMENTS])
        # The loader of chains with sources made only the inner chain verbose.
        with body.announced("MapRerankDocumentsChain" if setup.verbose and setup.family == QA else None):
            replies = body.assign("replies", f"[{parse}(it) for it in {mapper.answers(body, docs, values)}]")
            best = body.assign("best", f'max({replies}, key=lambda it: int(it["score"]))')
        found = {key: f"{docs}[{replies}.index({best})].metadata[{literal(key)}]" for key in metadata}
        return {**dict.fromkeys(outputs, replies), **found, outputs[-1]: f'{best}["answer"]'}

    return plan_over([mapper.plan], [mapper.variable], outputs, steps)
