"""Decisions that a model writes in XML tags."""

from __future__ import annotations

import re
from typing import Literal

from langchain_compat._seam import AgentAction, OutputParserException
from langchain_compat.agents.base import AgentOutputParser, OneDecision, final_answer

_ESCAPED_TAG = re.compile(r"\[\[(/?(?:tool|tool_input|observation))\]\]")


class XMLAgentOutputParser(AgentOutputParser):
    """Reads `<tool>` and `<tool_input>`, or `<final_answer>`."""

    escape_format: Literal["minimal"] | None = "minimal"
    """Turn `[[tag]]` back into the tag, undoing `format_xml`."""

    @property
    def _type(self) -> str:
        return "xml-agent"

    def parse(self, text: str) -> OneDecision:
        if "<tool>" in text and "</tool>" in text:
            return AgentAction(self._inside("tool", text), self._inside("tool_input", text), text)
        if "<final_answer>" in text:
            return final_answer(self._inside("final_answer", text), text)
        raise OutputParserException(
            "Malformed output: expected either a tool invocation or a final answer in XML format.", llm_output=text
        )

    def _inside(self, tag: str, text: str) -> str:
        # The closing tag may be absent: it is the model's stop sequence.
        content = text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]
        return _ESCAPED_TAG.sub(r"<\1>", content) if self.escape_format else content
