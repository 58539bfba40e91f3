"""`VectorStoreRetrieverMemory` becomes its retriever, with a function that stores a turn and one that finds some."""

from __future__ import annotations

import ast

from langchain_compat._commands.export.code import Code, call_of, dict_of
from langchain_compat._commands.migrate.lcel.construction import Construction
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.plan import UNKNOWN_KEY, Body, Values
from langchain_compat._commands.migrate.lcel.rewrites.memory import Memory, arguments_of, entry_of

_STORE = r'''
    def store_turn(retriever, inputs, outputs):
        """Keep a turn as one document, for later questions to find."""
        lines = [f"{key}: {value}" for key, value in [*inputs.items(), *outputs.items()]]
        retriever.add_documents([Document("\n".join(lines))])
'''
_FIND = r"""
    def similar_turns(retriever, said):
        return "\n".join(doc.page_content for doc in retriever.invoke(said))
"""


class Recalled(Memory):
    @property
    def annotation(self) -> str:
        return "VectorStoreRetriever"

    @property
    def wish(self) -> str:
        return "memory"

    def read(self, body: Body, holder: str, given: Values) -> Code:
        return body.assign(self.key, call_of(body.made.helper(_FIND), holder, self.said(body.made, given)))

    def write(self, body: Body, holder: str, given: Values, outputs: Values) -> None:
        made = body.made
        # It stored every key of a call, in the call's order. With no `input_key` there could be only one.
        is_seen = made.is_only_called and all(it.is_by_key and [*it.given] == [*given] for it in made.callers)
        is_alone = all(it.kind != "CombinedMemory" for parts in made.parts.values() for it in parts)
        has_one_output = len(outputs) == 1 and UNKNOWN_KEY not in outputs
        if body.is_async or not (is_alone and has_one_output and (is_seen or not self.input_key)):
            raise StaysError(made.call, "its memory stores all keys of a turn, and they are not seen to stay the same")
        body.write("", call_of(made.helper(_STORE, "Document"), holder, dict_of(given), dict_of(outputs)))

    def rewrite_member(self, made: Construction, holder: str, attribute: ast.Attribute) -> bool:
        if (call := made.flow.call_of(attribute)) is None:
            return False
        match attribute.attr, arguments_of(call, "inputs") or arguments_of(call, "inputs", "outputs"):
            case "save_context", [ast.Dict() as inputs, outputs] if all(
                it and made.flow.constant(it) not in (self.key, ...) for it in inputs.keys
            ):
                store = made.helper(_STORE, "Document", near=call)
                made.draft.replace(call, call_of(store, holder, made.quote(inputs), made.quote(outputs)))
            case "load_memory_variables", [inputs] if said := entry_of(made, inputs, self.input_key):
                self.put_loaded(made, call, call_of(made.helper(_FIND, near=call), holder, said))
            case _:
                return False
        return True


def vector_store(made: Construction) -> Memory:
    options = made.arguments()
    if options.fixed("return_docs"):
        raise StaysError(made.call, "return_docs= has no counterpart in the code that would be written")
    options.pass_over("return_messages", "output_key", "llm")
    made.draft.replace(made.call, made.quote(options.need("retriever"), operand=True))
    return Recalled(key=options.fixed("memory_key", "history"), input_key=options.fixed("input_key"))
