"""Seeded programs for the agents that describe their tools in a prompt, and what the model says to them."""

import json
import random
from textwrap import indent

HEADER = '''\
import asyncio

from langchain.agents import {names}
from langchain.chains import LLMChain
from langchain.chat_models import ChatOpenAI
from langchain.llms import OpenAI
from langchain.memory import ConversationBufferMemory
from langchain.prompts import ChatPromptTemplate, MessagesPlaceholder, PromptTemplate, StringPromptTemplate
from langchain.schema import AgentAction, AgentFinish
from langchain.tools import Tool, tool


@tool
def echo(text: str) -> str:
    """Say it again."""
    return "Again " + text


def owner(boat):
    return "Ann owns " + boat


def shown(result):
    steps = [(step.tool, step.tool_input, step.log, seen) for step, seen in result.get("intermediate_steps", ())]
    return result["output"], steps


llm = {model}
tools = [echo, Tool(name="owner", func=owner, description="Give it {{{{boat}}}}.", return_direct=True)]
'''
OWN_PARTS = """\
class Steps(StringPromptTemplate):
    def format(self, **given):
        return given["input"] + "".join(f"{step.log} saw {seen}" for step, seen in given["intermediate_steps"])


class Reader(AgentOutputParser):
    def parse(self, text):
        if "Action: " not in text:
            return AgentFinish({"output": text}, text)
        return AgentAction(text.split()[1], text.split()[-1], text)


chain = LLMChain(llm=llm, prompt=Steps(input_variables=["input", "intermediate_steps"]))
agent = LLMSingleActionAgent(llm_chain=chain, output_parser=Reader(), stop=["\\nSaw:"], allowed_tools=["echo", "owner"])
"""


def blob(name, given):
    return f"```\n{json.dumps({'action': name, 'action_input': given})}\n```"


def lines(name, given):
    return f'Action: {name}\nAction Input: "{given}"'


def bracketed(name, given):
    tool = {"echo": "Search", "owner": "Lookup"}.get(name, name)
    return f"So.\nAction: {tool}[{given}]"


# How a model of each dialect acts, answers, and mumbles.
DIALECTS = {
    "react": (lines, "So.\nFinal Answer: {}".format, "Action: {}".format),
    "talk": (lines, "No.\nAI: {}".format, "{}".format),
    "chat": (blob, "Final Answer: {}".format, "{}".format),
    "json": (blob, lambda text: blob("Final Answer", text), "```\n{}\n```".format),
    "wiki": (bracketed, "Action: Finish[{}]".format, "Action: {}".format),
    "ask": (lambda name, given: f"Follow up: {given}", "So the final answer is: {}".format, "{}".format),
}
TURNS = ["tool", "unknown", "direct", "endless", "mumble", "both"]


def _rules(dialect, act, answer, mumble):
    """A later question comes first, since memory repeats the earlier ones."""
    word = {turn: f"{dialect}-{turn}" for turn in TURNS}
    for when, reply in [
        (f"{word['both']}!", answer("Mended.")),
        (f"{word['both']}?", f"{answer('Early.')}\n\n{act('echo', word['both'] + '!')}"),
        (f"{word['mumble']}!", answer("Sorry.")),
        (f"{word['mumble']}?", mumble(f"{word['mumble']}!")),
        (f"{word['endless']}?", act("echo", "ho")),
        (f"{word['direct']}?", act("owner", "Ida")),
        (f"{word['unknown']}!", answer("None.")),
        (f"{word['unknown']}?", act("oar", f"{word['unknown']}!")),
        (f"{word['tool']}!", answer("Bodø.")),
        (f"{word['tool']}?", act("echo", f"{word['tool']}!")),
    ]:
        yield {"when": when, "reply": reply}


REPLIES = [rule for dialect, ways in DIALECTS.items() for rule in _rules(dialect, *ways)]
_SUFFIX = "'{chat_history} {input} {agent_scratchpad}'"
# By type: its dialect, whether its memory is messages (None if it has none), and arguments that it may be given.
TYPES = {
    "ZERO_SHOT_REACT_DESCRIPTION": ("react", None, "{'prefix': 'Be {{brief}}.', 'system_message': 'Unheard.'}"),
    "CONVERSATIONAL_REACT_DESCRIPTION": ("talk", False, f"{{'suffix': {_SUFFIX}}}"),
    "CHAT_ZERO_SHOT_REACT_DESCRIPTION": ("chat", None, "{'format_instructions': 'Use {tool_names}.'}"),
    "CHAT_CONVERSATIONAL_REACT_DESCRIPTION": ("json", True, "{'system_message': 'Be brief.'}"),
    "STRUCTURED_CHAT_ZERO_SHOT_REACT_DESCRIPTION": ("json", None, "{'suffix': 'Go.'}"),
    "SELF_ASK_WITH_SEARCH": ("ask", None, "{}"),
    "REACT_DOCSTORE": ("wiki", None, "{}"),
}
_LISTS = "'{tools} [{tool_names}] {input}"
CREATED = {
    "create_react_agent": ("react", f"PromptTemplate.from_template({_LISTS} {{agent_scratchpad}}')"),
    "create_structured_chat_agent": ("json", f"ChatPromptTemplate.from_template({_LISTS} {{agent_scratchpad}}')"),
    "create_self_ask_with_search_agent": ("ask", "PromptTemplate.from_template('{input} {agent_scratchpad}')"),
    "create_json_chat_agent": (
        "json",
        f"ChatPromptTemplate.from_messages([('human', {_LISTS}'), MessagesPlaceholder('agent_scratchpad')])",
    ),
}
_AROUND = "agent = %sAgent(llm_chain=LLMChain(llm=llm, prompt=prompt, LOUD), allowed_tools=['echo', 'owner'])\n"
PIPED = """\
from langchain.agents.format_scratchpad import format_log_to_str
from langchain.agents.output_parsers import ReActSingleInputOutputParser

start = {"input": lambda x: x["input"], "agent_scratchpad": lambda x: format_log_to_str(x["intermediate_steps"])}
prompt = PromptTemplate.from_template("{input} {agent_scratchpad}")
agent = start | prompt | llm.bind(stop=["Observation"]) | ReActSingleInputOutputParser()
"""
CLASSES = {
    "ConversationalChatAgent": (
        "json",
        True,
        "agent = ConversationalChatAgent.from_llm_and_tools(llm=llm, tools=tools)\n",
    ),
    "ZeroShotAgent": (
        "react",
        False,
        f"prompt = ZeroShotAgent.create_prompt(tools, prefix='Talk.', suffix={_SUFFIX}, "
        "input_variables=['input', 'chat_history', 'agent_scratchpad'])\n"
        "agent = ZeroShotAgent(llm_chain=LLMChain(llm=llm, prompt=prompt), tools=tools, verbose=True)\n",
    ),
    "ConversationalAgent": (
        "talk",
        False,
        f"prompt = ConversationalAgent.create_prompt(tools, 'Talk.', {_SUFFIX}, human_prefix='Ann')\n"
        + _AROUND % "Conversational",
    ),
    "StructuredChatAgent": (
        "json",
        None,
        f"prompt = StructuredChatAgent.create_prompt(tools=tools, suffix='Go.')\n{_AROUND % 'StructuredChat'}",
    ),
    "AgentType, ConversationalChatAgent": (
        "json",
        True,
        f"prompt = ConversationalChatAgent.create_prompt(tools, 'Be brief.')\n{_AROUND % 'ConversationalChat'}",
    ),
    "AgentOutputParser, LLMSingleActionAgent": ("react", None, OWN_PARTS),
    "AgentType": ("react", None, PIPED),
}


def kinds(release):
    early = [*TYPES, *(kind for kind, (*_, setup) in CLASSES.items() if setup != PIPED or release != "0.0.240")]
    return early if release.startswith("0.0.") else [*early, *CREATED]


def program(seed, release):
    """Each kind in turn."""
    rng, kind = random.Random(seed), kinds(release)[seed % len(kinds(release))]
    loud, has_parser = rng.random() < 0.5, "Parser" in kind
    awaited = not loud and not release.startswith("0.0.") and rng.random() < 0.4
    options = ["max_iterations=3", *["verbose=True"] * loud]
    if not has_parser:
        advice = ["True", "True", "'Check it.'", "lambda error: str(error)[:30]"]
        options += rng.choice([[], *([f"handle_parsing_errors={it}"] for it in advice)])
    if kind in TYPES:
        dialect, messages, more = TYPES[kind]
        options += rng.choice([[], [f"agent_kwargs={more}"], ["handle_errors=True"]])
        options += ["early_stopping_method='generate'"] * (not messages and rng.random() < 0.3)
        names, setup, maker = "AgentType, initialize_agent", "", f"initialize_agent(tools, llm, agent=AgentType.{kind}"
    else:
        dialect, messages, setup = CLASSES.get(kind) or (CREATED[kind][0], None, "")
        if kind in CREATED:
            setup = f"prompt = {CREATED[kind][1]}\nagent = {kind}(llm, tools, prompt)\n"
        names, maker = f"AgentExecutor, {kind}", "AgentExecutor.from_agent_and_tools(agent=agent, tools=tools"
    if dialect == "ask":
        setup = f"tools = [Tool(name='Intermediate Answer', func=owner, description='Ask.')]\n{setup}"
    if dialect == "wiki":
        setup = "tools = [Tool('Search', echo.run, 'Find.'), Tool('Lookup', owner, 'Read.', return_direct=True)]\n"
    if messages is not None:
        setup += f"memory = ConversationBufferMemory(memory_key='chat_history', return_messages={messages})\n"
        options.append("memory=memory")
    else:
        options += rng.choice([[], ["return_intermediate_steps=True"], ["max_execution_time=60"] * (not awaited)])
    call = "await bot.acall" if awaited else "bot"
    body = (
        f"for turn in {TURNS}:\n    try:\n        print(shown({call}({{'input': f'{dialect}-{{turn}}?'}})))\n"
        "    except ValueError:\n        print('refused')\n"
    )
    if awaited:
        body = f"async def main():\n{indent(body, '    ')}\n\nasyncio.run(main())\n"
    setup = setup.replace("LOUD", f"verbose={rng.choice(['False', 'True', 'bool(tools)'])}")
    model = rng.choice(["ChatOpenAI(temperature=0)", "OpenAI(temperature=0)"])
    return {"app.py": f"{HEADER.format(names=names, model=model)}{setup}bot = {maker}, {', '.join(options)})\n{body}"}
