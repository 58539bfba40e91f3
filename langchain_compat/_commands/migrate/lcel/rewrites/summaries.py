"""Memories that shorten a conversation become a plain record of it, and a function that adds a turn."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass

from langchain_compat._commands.export.code import Code, call_of, dict_of, flat, piped
from langchain_compat._commands.migrate.lcel.construction import Construction
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.plan import Body, Values
from langchain_compat._commands.migrate.lcel.prompts import default_prompt, users_model, users_prompt
from langchain_compat._commands.migrate.lcel.rewrites.llm import text_parser
from langchain_compat._commands.migrate.lcel.rewrites.memory import Memory, chat_settings
from langchain_compat._commands.migrate.pins import model_named
from langchain_compat._commands.migrate.targets import is_old_openai
from langchain_compat._commands.migrate.usage import keywords_of, last_word
from langchain_compat._seam import written_before

_SUMMARIES = {"ConversationSummaryMemory": "buffer", "ConversationSummaryBufferMemory": "moving_summary_buffer"}
_DEFAULT_PROMPT = "langchain.memory.prompt:SUMMARY_PROMPT"
_TRIM = '''
    def remember(memory, said, answer):
        """Add a turn, and drop the messages that no longer fit."""
        messages = memory.messages
        messages += [HumanMessage(said), AIMessage(answer)]
        messages[:] = trim_messages(messages, max_tokens=memory.limit, token_counter=memory.count)
'''
_SUMMARIZE_TURN = '''
    def remember(memory, said, answer):
        """Add a turn, and have the model work it into the summary."""
        memory.messages += [HumanMessage(said), AIMessage(answer)]
        lines = LINES
        memory.summary = memory.summarize.invoke({"summary": memory.summary, "new_lines": lines})
'''
_SUMMARIZE_OLDEST = '''
    def remember(memory, said, answer):
        """Add a turn, and move the messages that no longer fit into the summary."""
        memory.messages += [HumanMessage(said), AIMessage(answer)]
        recent = trim_messages(memory.messages, max_tokens=memory.limit, token_counter=memory.count)
        if cut := len(memory.messages) - len(recent):
            lines = LINES
            memory.summary = memory.summarize.invoke({"summary": memory.summary, "new_lines": lines})
            del memory.messages[:cut]
'''
_FIRST_SNAPSHOT = "gpt-3.5-turbo"
_RECALL = """
    def recall(memory):
        return [SystemMessage(memory.summary), *memory.messages] if memory.summary else memory.messages
"""
_FORGET = """
    def forget(memory):
        memory.messages.clear()
        memory.summary = ""
"""


@dataclass(frozen=True)
class Shortened(Memory):
    summary: str | None = None
    """The name that the old memory had for its summary, if it kept one."""
    has_limit: bool = True

    @property
    def annotation(self) -> str:
        return "SimpleNamespace"

    @property
    def wish(self) -> str:
        return "memory"

    def messages(self, holder: str) -> str:
        return f"{holder}.messages"

    def shown(self, made: Construction, holder: str, near: ast.AST, *, as_messages: bool) -> Code:
        if not self.has_limit:
            return f"[{made.imported('SystemMessage', near)}({holder}.summary)]" if as_messages else f"{holder}.summary"
        if not self.summary:
            return super().shown(made, holder, near, as_messages=as_messages)
        messages = call_of(made.helper(_RECALL, "SystemMessage", near=near), holder)
        return messages if as_messages else self.as_text(made, messages, near)

    def saving(self, made: Construction, holder: str, near: ast.AST, said: Code, answer: Code) -> Code:
        source = _TRIM
        if self.summary:
            source, part = (_SUMMARIZE_OLDEST, ":cut") if self.has_limit else (_SUMMARIZE_TURN, "-2:")
            source = source.replace("LINES", flat(self.as_text(made, f"memory.messages[{part}]", near)))
        needs = ["AIMessage", "HumanMessage", *["trim_messages"] * self.has_limit]
        return call_of(made.helper(source, *needs, near=near), holder, said, answer)

    def write(self, body: Body, holder: str, given: Values, outputs: Values) -> None:
        if body.is_async:
            raise StaysError(body.made.call, "it is awaited, and only some releases then shortened its memory")
        super().write(body, holder, given, outputs)

    def rewrite_member(self, made: Construction, holder: str, attribute: ast.Attribute) -> bool:
        match attribute.attr, call := made.flow.call_of(attribute):
            case self.summary, None:
                made.draft.replace(attribute, f"{holder}.summary")
            case "buffer", None if self.summary:  # Its messages at first, and later what the model is shown.
                return False
            case "buffer", None if written_before("window_buffer_as_text"):
                made.draft.replace(attribute, self.messages(holder))
            case "clear", ast.Call() if call:
                forget = made.helper(_FORGET, near=call) if self.summary else None
                made.draft.replace(call, call_of(forget, holder) if forget else f"{holder}.messages.clear()")
            case "predict_new_summary", ast.Call(args=[messages, summary]) if call and self.summary:
                given = {"new_lines": self.as_text(made, made.quote(messages), call), "summary": made.quote(summary)}
                made.draft.replace(call, call_of(f"{holder}.summarize.invoke", dict_of(given)))
            case _:
                return super().rewrite_member(made, holder, attribute)
        return True


def shortened(made: Construction) -> Memory:
    """The record carries its model along, since a chain in another scope could not name that."""
    options, summary, has_limit = made.arguments(), _SUMMARIES.get(made.kind), "Buffer" in made.kind
    node = options.need("llm")
    one_more = has_limit and _counted_one_more(made, node)
    model = users_model(made, node, once=not (has_limit and (summary or one_more is not False)))
    fields: Values = {"messages": "[]"}
    if summary:
        given, start = options.get("prompt"), options.get(summary)
        prompt = users_prompt(made, given) if given else default_prompt(made, "MEMORY_PROMPT", _DEFAULT_PROMPT)
        fields["summary"] = made.quote(start) if start else '""'
        fields["summarize"] = piped(prompt.code, model.code, text_parser(made, model))
    if has_limit:
        limit, count = options.get("max_token_limit"), f"{model.code}.get_num_tokens_from_messages"
        fields["limit"] = made.quote(limit) if limit else "2000"
        more = "len(messages)" + f' * ({model.code}.model_name == "{_FIRST_SNAPSHOT}")' * (one_more is None)
        fields["count"] = count if one_more is False else f"lambda messages: {count}(messages) + {more}"
    made.draft.replace(made.call, call_of(made.imported("SimpleNamespace"), **fields))
    return Shortened(summary=summary, has_limit=has_limit, **chat_settings(options))


def _counted_one_more(made: Construction, node: ast.expr) -> bool | None:
    """The old `ChatOpenAI` took plain gpt-3.5-turbo for its first snapshot, which had one more token to a message.

    None if the model's name is only known at run time.
    """
    found: set[object] = set()
    for call in made.flow.origins(node):
        usage, kind = made.flow.usage(call), last_word(call.func) if isinstance(call, ast.Call) else ""
        if not re.fullmatch(r"(?!AzureChat|ChatAnthropic)[A-Z]\w+", kind):
            found.add(...)
        elif kind == "ChatOpenAI" and any(
            is_old_openai(it) and not made.rewriting.keeper.reason(usage, it) for it in usage.names(call.func)
        ):  # One that stays on our class counts as it did.
            name = model_named(usage, call, kind)
            found.add("tiktoken_model_name" not in keywords_of(call) and (name == _FIRST_SNAPSHOT if name else None))
        else:
            found.add(False)
    if ... in found or len(found) > 1:
        raise StaysError(node, "its model is not seen to count tokens as it did; write its class and name out")
    return None if None in found else True in found
