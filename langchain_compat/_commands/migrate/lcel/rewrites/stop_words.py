"""A model whose reply ends at stop words: the server ends it, or for today's OpenAI models, the program does."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from langchain_compat._commands.export.code import Code, Dotted, call_of, flat, list_of, literal
from langchain_compat._commands.migrate.lcel.construction import Construction
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.prompts import Model, users_model
from langchain_compat._commands.migrate.lcel.rewrites.llm import text_parser
from langchain_compat._commands.migrate.pins import model_named
from langchain_compat._commands.migrate.usage import last_word
from langchain_compat._openai.today.choice import answering_model
from langchain_compat._seam import setting
from langchain_compat_mapping.models import REASONING_IS_OPTIONAL

_CUT = '''
    def until_stop(reply):
        """This model refuses `stop`, so its reply is cut here."""
        for word in {}:
            reply = reply.partition(word)[0]
        return reply
'''
_NEEDS_STOP = "it still sends `stop`, which today's OpenAI models refuse; create_agent needs none"


def is_of_today(made: Construction, node: ast.expr) -> bool:
    """Whether a model is one of those that refuse `stop` and `functions`, once `models` has been applied."""
    verdicts = {_is_of_today(made, it) for it in made.flow.origins(node) if getattr(it, "value", ...) is not None}
    if verdicts != {True} and (True in verdicts or (None in verdicts and setting("models"))):
        raise StaysError(node, "its model may be one of today's, which needs other requests; write its name out")
    return verdicts == {True}


def _is_of_today(made: Construction, node: ast.AST) -> bool | None:
    if not isinstance(node, ast.Call) or not made.flow.usage(node).names(node.func):
        return None
    if last_word(node.func) != "ChatOpenAI":
        return False
    model = model_named(made.flow.usage(node), node, "ChatOpenAI")
    return answering_model(model) in REASONING_IS_OPTIONAL if model else None


def answering(made: Construction, node: ast.expr, stop: Sequence[str], model: Model | None = None) -> list[Code]:
    """The steps of a pipe from a prompt's value to the reply's text."""
    model, words = model or users_model(made, node, once=True), list_of(map(literal, stop))
    if not stop:
        return [model.code, text_parser(made, model)]
    if is_of_today(made, node):
        return [model.code, text_parser(made, model), made.helper(_CUT.format(flat(words)))]
    made.draft.note(made.call, _NEEDS_STOP)
    return [Dotted(model.code, call_of("bind", stop=words)), text_parser(made, model)]
