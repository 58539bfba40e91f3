"""`ConversationEntityMemory` becomes a record of the messages and of a summary for each name, and two functions."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from typing import Any

from langchain_compat._commands.export.code import Code, call_of, dict_of, flat, piped
from langchain_compat._commands.migrate.lcel.construction import Construction
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.plan import Body, Plan, Values
from langchain_compat._commands.migrate.lcel.prompts import default_prompt, users_model, users_prompt
from langchain_compat._commands.migrate.lcel.rewrites.llm import text_parser
from langchain_compat._commands.migrate.lcel.rewrites.memory import (
    Memory,
    arguments_of,
    chat_settings,
    entry_of,
    remembering,
)
from langchain_compat._commands.migrate.lcel.rewrites.shared_memory import ReadOnly

_RECALL = '''
    def recall_entities(memory, said):
        """Ask which people, places and things are meant, and return what is known of each."""
        history = HISTORY
        reply = memory.extract.invoke({"history": history, "input": said})
        memory.names = [] if reply.strip() == "NONE" else [name.strip() for name in reply.split(",")]
        return {name: memory.entities.get(name, "") for name in memory.names}
'''
_REMEMBER = '''
    def remember_entities(memory, said, answer):
        """Add a turn, and bring the summaries of the names that were last recalled up to date."""
        memory.messages += [HumanMessage(said), AIMessage(answer)]
        turn = {"history": HISTORY, "input": said}
        for name in memory.names:
            known = {"entity": name, "summary": memory.entities.get(name, "")}
            memory.entities[name] = memory.summarize.invoke({**turn, **known}).strip()
'''
_PROMPTS = {"extract": "entity_extraction_prompt", "summarize": "entity_summarization_prompt"}


class _LastTurns(Memory):
    def messages(self, holder: str) -> str:
        return f"{holder}.messages[-2 * {holder}.k :]"


@dataclass(frozen=True)
class Entities(Memory):
    recent: Memory = field(kw_only=True)

    @property
    def annotation(self) -> str:
        return "SimpleNamespace"

    def messages(self, holder: str) -> str:
        return f"{holder}.messages"

    def attach(self, made: Construction, plan: Plan, node: ast.expr) -> Plan:
        holder = made.keep(node, "memory")
        recent = ReadOnly(key=self.recent.key, as_messages=self.recent.as_messages, parts=(self.recent,))
        return remembering(made, remembering(made, plan, holder, recent), holder, self)

    def read(self, body: Body, holder: str, given: Values) -> Code:
        made = body.made
        return body.assign(self.key, call_of(self._function(made, _RECALL, made.call), holder, self.said(made, given)))

    def write(self, body: Body, holder: str, given: Values, outputs: Values) -> None:
        if body.is_async:
            raise StaysError(body.made.call, "it is awaited, and its memory would hold up the event loop")
        super().write(body, holder, given, outputs)

    def saving(self, made: Construction, holder: str, near: ast.AST, said: Code, answer: Code) -> Code:
        return call_of(self._function(made, _REMEMBER, near, "AIMessage", "HumanMessage"), holder, said, answer)

    def rewrite_member(self, made: Construction, holder: str, attribute: ast.Attribute) -> bool:
        parent: Any = made.flow.parents[attribute]
        match attribute.attr, parent:
            case "entity_store", ast.Attribute(attr="store", ctx=ast.Load()):
                made.draft.replace(parent, f"{holder}.entities")
            case "buffer", _ if isinstance(attribute.ctx, ast.Load):
                made.draft.replace(attribute, self.messages(holder))
            case "load_memory_variables", ast.Call() if given := arguments_of(parent, "inputs"):
                if not (said := entry_of(made, given[0], self.input_key)):
                    return False
                recent = self.recent.shown(made, holder, attribute, as_messages=self.recent.as_messages)
                known = call_of(self._function(made, _RECALL, attribute), holder, said)
                made.draft.replace(parent, dict_of({self.recent.key: recent, self.key: known}))
            case _:
                return attribute.attr in ("save_context", "chat_memory") and super().rewrite_member(
                    made, holder, attribute
                )
        return True

    def _function(self, made: Construction, source: str, near: ast.AST, *needs: str) -> str:
        history = flat(self.recent.shown(made, "memory", near, as_messages=False))
        return made.helper(source.replace("HISTORY", history), *needs, near=near)


def entities(made: Construction) -> Memory:
    options = made.arguments()
    model, size = users_model(made, options.need("llm")), options.get("k")
    fields: Values = {"messages": "[]", "k": made.quote(size) if size else "3", "entities": "{}", "names": "[]"}
    for step, name in _PROMPTS.items():
        given, default = options.get(name), name.upper()
        prompt = (
            users_prompt(made, given) if given else default_prompt(made, default, f"langchain.memory.prompt:{default}")
        )
        fields[step] = piped(prompt.code, model.code, text_parser(made, model))
    made.draft.replace(made.call, call_of(made.imported("SimpleNamespace"), **fields))
    settings = chat_settings(options)
    recent = _LastTurns(**settings | {"key": options.fixed("chat_history_key", "history")})
    settings.update(key="entities", as_messages=False)  # Its own variable is a dict.
    return Entities(recent=recent, **settings)
