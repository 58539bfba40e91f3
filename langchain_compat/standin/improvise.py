"""What the stand-in says when nobody scripted it: a sentence, in the form that the prompt's parser expects."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Callable
from typing import Any

from langchain_compat.standin.samples import sample_of


def _fenced(value: Any, language: str = "json") -> str:
    return f"```{language}\n{json.dumps(value)}\n```"


def _from_schema(match: re.Match[str], sentence: str) -> str:
    try:
        return json.dumps(sample_of(json.loads(match[1])))
    except ValueError:
        return sentence


def _from_listed_keys(match: re.Match[str], sentence: str) -> str:
    return _fenced(dict.fromkeys(re.findall(r'^\s*"([^"]+)":', match[1], re.MULTILINE), sentence))


# The markers that LangChain's output parsers look for, as its prompts announce them. The first that occurs decides.
_FORMS: list[tuple[str, Callable[[re.Match[str], str], str]]] = [
    # The structured chat agent of 0.0.240 cannot read a fence that names its language.
    (r'"action": "Final Answer"', lambda _, said: _fenced({"action": "Final Answer", "action_input": said}, "")),
    (r"Final Answer:", lambda _, said: f"Final Answer: {said}"),
    (r"use a tool\? No\n([^\n:]+):", lambda match, said: f"{match[0]} {said}"),
    (r"So the final answer is:", lambda match, said: f" No.\n{match[0]} {said}"),
    (r"Action(?: \d+)?: Finish\[", lambda _, said: f"Action: Finish[{said}]"),
    (r"<final_answer>", lambda _, said: f"<final_answer>{said}</final_answer>"),
    (r'"next_inputs": ', lambda _, said: _fenced({"destination": "DEFAULT", "next_inputs": said})),
    (r"\bNO_FILTER\b", lambda _, said: _fenced({"query": said, "filter": "NO_FILTER"})),
    (r"schema:\n```\n(\{.*\})\n```", _from_schema),
    (r'```json\n\{\n((?:\t"[^\n]*\n)+)\}', _from_listed_keys),
    (r"SQLQuery:\s*\Z", lambda _, said: f"SELECT '{said}'"),
    (r"numexpr\.evaluate", lambda _, said: f"Answer: {said}"),
    (r"\nScore: \[", lambda _, said: f"{said}\nScore: 100"),
    (r"\(YES / NO\):\s*\Z", lambda _, said: f"YES. {said}"),
]


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:8]


def improvise_text(prompt: str) -> str:
    """The same prompt gets the same reply. Others get other replies, so a reply that goes astray is noticed."""
    sentence = _sentence(prompt)
    for marker, form in _FORMS:
        if match := re.search(marker, prompt):
            return form(match, sentence)
    return sentence


def improvise_message(prompt: str, fields: dict[str, Any]) -> dict[str, Any]:
    """Answer a chat request. A function is called only if the request demands it, so that agents finish."""
    demanded = fields.get("function_call")
    if isinstance(demanded, dict):
        return {"function_call": _call(demanded["name"], fields.get("functions") or [])}
    functions = [tool["function"] for tool in fields.get("tools") or () if "function" in tool]
    choice = fields.get("tool_choice")
    if isinstance(choice, dict) and "function" in choice:
        return {"tool_calls": [_call(choice["function"]["name"], functions)]}
    if choice == "required" and functions:
        return {"tool_calls": [_call(functions[0]["name"], functions)]}
    wanted = fields.get("response_format") or {}
    if wanted.get("type") == "json_schema":
        return {"content": json.dumps(sample_of(wanted["json_schema"].get("schema", {"type": "object"})))}
    text = improvise_text(prompt)
    if wanted.get("type") == "json_object":
        text = text.splitlines()[1] if text.startswith("```") else text
        return {"content": text if text.startswith("{") else json.dumps({"answer": text})}
    return {"content": text}


def _sentence(prompt: str) -> str:
    return f"This is stand-in reply {fingerprint(prompt)}."


def _call(name: str, functions: list[dict[str, Any]]) -> dict[str, Any]:
    schema = next((function.get("parameters") for function in functions if function["name"] == name), None)
    return {"name": name, "arguments": sample_of({"type": "object", **(schema or {})})}
