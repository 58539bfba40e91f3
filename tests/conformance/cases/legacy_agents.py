"""Agents: default prompts, verbose output, stepping and streaming, parsers, and subclasses."""

import asyncio
import json

from kit import digest, openai_server, pinned, raises

LOOK_UP = "Let me see.\nAction: Tide\nAction Input: Brest"
FINISH = "Got it.\nFinal Answer: noon"
REACT = "{tools}\n{tool_names}\n{input}\n{agent_scratchpad}"


def scripted(*replies):
    from langchain.llms.base import LLM

    asked = []

    class Scripted(LLM):
        @property
        def _llm_type(self):
            return "scripted"

        def _call(self, prompt, stop=None, run_manager=None, **kwargs):
            asked.append([prompt, stop])
            return replies[min(len(asked), len(replies)) - 1]

        async def _acall(self, prompt, stop=None, run_manager=None, **kwargs):
            return self._call(prompt, stop)

    return Scripted(), asked


def digests(asked):
    return [[digest(prompt), stop] for prompt, stop in asked]


def tide(name="Tide", **options):
    from langchain.agents import Tool

    return Tool(name=name, func=lambda port: f"high at {port}", description="Gives the tide.", **options)


def zero_shot(*replies, tools=None, **options):
    from langchain.agents import initialize_agent

    return initialize_agent(tools or [tide()], scripted(*replies)[0], **options)


def blob(action, action_input):
    return f"```json\n{json.dumps({'action': action, 'action_input': action_input})}\n```"


def chat_prompt(system="Help."):
    from langchain.prompts import ChatPromptTemplate, MessagesPlaceholder

    steps = MessagesPlaceholder(variable_name="agent_scratchpad")
    return ChatPromptTemplate.from_messages([("system", system), ("human", "{input}"), steps])


def sent(request):
    keys = ("role", "content", "name", "function_call")
    return [{key: digest(str(m[key])) for key in keys if m.get(key)} for m in request["body"]["messages"]]


def decisions(parser, *replies):
    def read(reply):
        try:
            found = parser.parse(reply)
        except ValueError as error:
            return [
                "error",
                str(error).partition("\nFor troubleshooting")[0],
                digest(str(getattr(error, "observation", None))),
            ]
        return [found.tool, found.tool_input] if hasattr(found, "tool") else [found.return_values, found.log]

    return [read(reply) for reply in replies]


def case_each_other_text_agent_has_its_default_prompt_and_verbose_output():
    from langchain.agents import initialize_agent

    scripts = {
        "react-docstore": (["Search", "Lookup"], "Hm.\nAction: Search[Brest]", "Action: Finish[noon]"),
        "self-ask-with-search": (["Intermediate Answer"], "Follow up: Brest?", "So the final answer is: noon"),
        "conversational-react-description": (["Tide"], LOOK_UP, "AI: noon"),
        "chat-zero-shot-react-description": (["Tide"], blob("Tide", "Brest"), FINISH),
        "chat-conversational-react-description": (["Tide"], blob("Tide", "Brest"), blob("Final Answer", "noon")),
        "structured-chat-zero-shot-react-description": (["Tide"], blob("Tide", "Brest"), blob("Final Answer", "noon")),
    }
    seen = {}
    for kind, (names, *replies) in scripts.items():
        llm, asked = scripted(*replies)
        agent = initialize_agent([tide(name) for name in names], llm, agent=kind, verbose=True)
        history = [] if kind.startswith("chat") else ""
        seen[kind] = agent({"input": "When?", "chat_history": history})["output"], digests(asked), agent.tags
    return seen


def case_verbose_output_of_mistakes_direct_answers_and_stops():
    tools = [tide("A"), tide("B"), tide("C"), tide("D"), tide("Last", return_direct=True)]
    replies = [f"Action: {name}\nAction Input: x" for name in ("C", "D", "Nowhere", "Last")]
    first = zero_shot("Musing.", *replies, tools=tools, verbose=True, handle_parsing_errors="Again.").run("When?")
    return first, zero_shot(LOOK_UP, verbose=True, max_iterations=1).run("When?")


async def case_verbose_output_of_an_async_run():
    return await zero_shot("Musing.", LOOK_UP, FINISH, verbose=True, handle_parsing_errors="Again.").arun("When?")


def case_functions_agents_send_their_default_message_and_schema():
    from langchain.agents import initialize_agent
    from langchain.chat_models import ChatOpenAI

    actions = [{"action_name": "Tide", "action": {"tool_input": port}} for port in ("Brest", "Cork")]
    calls = {
        "openai-functions": {"name": "Tide", "arguments": '{"__arg1": "Brest"}'},
        "openai-multi-functions": {"name": "tool_selection", "arguments": json.dumps({"actions": actions})},
    }
    seen = []
    for kind, call in calls.items():
        with openai_server({"function_call": call, "content": "Wait."}, "noon") as server:
            answer = initialize_agent([tide()], ChatOpenAI(), agent=kind, verbose=True).run("When?")
        offered = json.dumps(server.requests[0]["body"]["functions"], sort_keys=True)
        seen.append([answer, digest(offered), [[m["role"], m["content"]] for m in sent(server.requests[1])]])
    return seen


def case_functions_agent_generates_its_last_answer_without_functions():
    from langchain.agents import initialize_agent
    from langchain.chat_models import ChatOpenAI

    with openai_server({"function_call": {"name": "Tide", "arguments": '{"__arg1": "Brest"}'}}, "noon") as server:
        options = {"max_iterations": 1, "early_stopping_method": "generate"}
        answer = initialize_agent([tide()], ChatOpenAI(), agent="openai-functions", **options).run("When?")
    return answer, ["functions" in request["body"] for request in server.requests]


def case_conversational_retrieval_agent_remembers_its_steps():
    from langchain.agents.agent_toolkits import create_conversational_retrieval_agent
    from langchain.chat_models import ChatOpenAI

    class Counted(ChatOpenAI):
        def get_num_tokens_from_messages(self, messages):
            return len(messages)

    with openai_server({"function_call": {"name": "Tide", "arguments": '{"__arg1": "Brest"}'}}, "noon") as server:
        agent = create_conversational_retrieval_agent(Counted(), [tide()], max_token_limit=5)
        answers = [agent({"input": question})["output"] for question in ("When?", "Sure?")]
    kept = [[message.type, message.content] for message in agent.memory.buffer]
    return answers, kept, [[m["role"], m.get("content")] for m in sent(server.requests[-1])]


def case_iter_gives_each_turn_and_then_the_outputs():
    def outline(agent):
        iterator = agent.iter("When?")
        chunks = [
            [[action.tool, seen] for action, seen in chunk["intermediate_step"]]
            if "intermediate_step" in chunk
            else [sorted(chunk), chunk["output"]]
            for chunk in iterator
        ]
        return chunks, iterator.iterations

    return (
        outline(zero_shot(LOOK_UP, LOOK_UP, FINISH, verbose=True, return_intermediate_steps=True)),
        outline(zero_shot(LOOK_UP, max_iterations=1)),
        outline(zero_shot(LOOK_UP, tools=[tide(return_direct=True)])),
    )


async def case_astream_gives_actions_steps_and_mistakes():
    agent = zero_shot("Musing.", LOOK_UP, FINISH, handle_parsing_errors="Again.")
    return [[sorted(c), [m.content for m in c["messages"]]] async for c in agent.astream({"input": "When?"})]


@pinned("0.3.30")
async def case_astream_events_of_a_runnable_agent():
    from langchain.agents import AgentExecutor, create_react_agent
    from langchain.prompts import PromptTemplate

    agent = create_react_agent(scripted(LOOK_UP, FINISH)[0], [tide()], PromptTemplate.from_template(REACT))
    events = AgentExecutor(agent=agent, tools=[tide()]).astream_events({"input": "When?"}, version="v2")
    return [
        [event["event"], event["name"], event["data"].get("output") if event["name"] == "Tide" else None]
        async for event in events
        if event["name"] in ("AgentExecutor", "Tide")
    ]


async def case_async_time_limit_cancels_a_slow_tool():
    async def slow(port):
        await asyncio.sleep(30)

    return await zero_shot(LOOK_UP, tools=[tide(coroutine=slow)], max_execution_time=0.05).arun("When?")


def case_steps_are_trimmed_for_the_agent_alone():
    from langchain.agents import initialize_agent

    seen = []
    for trim in (1, lambda steps: steps[:0]):
        llm, asked = scripted(LOOK_UP, LOOK_UP, FINISH)
        result = initialize_agent([tide()], llm, trim_intermediate_steps=trim, return_intermediate_steps=True)("When?")
        seen.append([len(result["intermediate_steps"]), [prompt.count("high at") for prompt, _ in asked]])
    return seen


def case_executor_subclass_overrides_private_methods():
    from langchain.agents import AgentExecutor

    seen = []

    class Watching(AgentExecutor):
        def _should_continue(self, iterations, time_elapsed):
            return iterations < 2

        def _take_next_step(self, name_to_tool_map, color_mapping, inputs, intermediate_steps, run_manager=None):
            seen.append([list(name_to_tool_map), color_mapping, inputs, len(intermediate_steps)])
            return super()._take_next_step(name_to_tool_map, color_mapping, inputs, intermediate_steps, run_manager)

        def _perform_agent_action(self, name_to_tool_map, color_mapping, agent_action, run_manager=None):
            step = super()._perform_agent_action(name_to_tool_map, color_mapping, agent_action, run_manager)
            seen.append(step.observation)
            return step

        def _return(self, output, intermediate_steps, run_manager=None):
            return {**super()._return(output, intermediate_steps, run_manager), "turns": len(intermediate_steps)}

    return Watching(agent=zero_shot(LOOK_UP).agent, tools=[tide()])("When?"), seen


def case_agent_subclass_with_own_prefixes_and_a_prompt_that_lacks_the_scratchpad():
    from langchain.agents import Agent, AgentExecutor
    from langchain.agents.mrkl.output_parser import MRKLOutputParser
    from langchain.prompts import PromptTemplate

    class Pilot(Agent):
        @property
        def observation_prefix(self):
            return "Seen: "

        @property
        def llm_prefix(self):
            return "So:"

        @classmethod
        def create_prompt(cls, tools):
            return PromptTemplate.from_template("Pilot: {input}")

        @classmethod
        def _get_default_output_parser(cls, **kwargs):
            return MRKLOutputParser()

    llm, asked = scripted(LOOK_UP, FINISH)
    return AgentExecutor(agent=Pilot.from_llm_and_tools(llm, [tide()]), tools=[tide()]).run("When?"), asked


def case_agent_describes_itself_and_its_executor_refuses_to_be_saved():
    executor = zero_shot(FINISH)
    described = executor.agent.dict()
    refused = raises(lambda: executor.save("agent.json"), "save_agent")
    return sorted(described), described["_type"], described["allowed_tools"], refused


def case_react_chain_explores_a_docstore():
    from langchain.agents import ReActChain
    from langchain.docstore import InMemoryDocstore
    from langchain.schema import Document

    moves = ["Search[Cork]", "Search[Brest]", "Lookup[PORT]", "Lookup[port]", "Lookup[port]", "Lookup[x]", "Finish[ok]"]
    llm, asked = scripted(*[f"Action: {move}" for move in moves])
    store = InMemoryDocstore({"Brest": Document(page_content="A port.\n\nIt rains.\n\nThe port is deep.")})
    result = ReActChain(llm=llm, docstore=store, return_intermediate_steps=True)("Where?")
    return result["output"], [seen for _, seen in result["intermediate_steps"]], digests(asked[-1:])


@pinned("0.3.30")
def case_line_parsers_on_awkward_replies():
    from langchain.agents.conversational.output_parser import ConvoOutputParser
    from langchain.agents.mrkl.output_parser import MRKLOutputParser
    from langchain.agents.output_parsers import ReActSingleInputOutputParser, SelfAskOutputParser
    from langchain.agents.react.output_parser import ReActOutputParser

    replies = [
        'Action 1 : Tide \n\nAction 1 Input 2:\n "Brest" ',
        'Action: sql\nAction Input: SELECT "a"',
        "Action: Tide\nAction Input: two\nlines\n",
        "Final Answer: one\n\nAction: Tide\nAction Input: x",
        "Final Answer: one\nFinal Answer: two ",
        "Action Input: x\nAction: Tide",
        "Action: Tide",
        "Action: Search[a[b]] c",
        "x\nFollowup: a: b",
        "AI: a AI: b",
        "",
    ]
    kinds = MRKLOutputParser, ReActSingleInputOutputParser, ConvoOutputParser, ReActOutputParser, SelfAskOutputParser
    return [decisions(kind(), *replies) for kind in kinds]


@pinned("0.3.30")
def case_json_parsers_on_awkward_replies():
    from langchain.agents.chat.output_parser import ChatOutputParser
    from langchain.agents.conversational_chat.output_parser import ConvoOutputParser
    from langchain.agents.output_parsers import JSONAgentOutputParser, ReActJsonSingleInputOutputParser
    from langchain.agents.structured_chat.output_parser import StructuredChatOutputParser

    replies = [
        "So:\n" + blob("Tide", {"port": "Brest"}) + "\nDone",
        blob("Final Answer", {"at": 12}),
        blob("Tide", "x") + "\nFinal Answer: noon",
        '```\n{"action": "Tide"}\n```',
        '```{"action": "Tide", "action_input": "x"}```',
        '```json\n[{"action": "Tide", "action_input": "x"}]\n```',
        '{"action": "Tide", "action_input": "x"}',
        '```json\n{"tool": 1}\n```',
        "words",
    ]
    kinds = ChatOutputParser, ConvoOutputParser, JSONAgentOutputParser, ReActJsonSingleInputOutputParser
    return [decisions(kind(), *replies) for kind in (*kinds, StructuredChatOutputParser)]


@pinned("0.3.30")
def case_constructors_for_text_models():
    from langchain import agents
    from langchain.prompts import PromptTemplate

    text, answer = PromptTemplate.from_template, blob("Final Answer", "noon")
    xml = "<tool>Tide</tool><tool_input>Brest</tool_input>", "<final_answer>noon</final_answer>"
    asking = "Follow up: Brest?", "So the final answer is: noon"
    seen = []
    for create, name, prompt, replies in [
        (agents.create_structured_chat_agent, "Tide", text(REACT), (blob("Tide", "Brest"), answer)),
        (agents.create_json_chat_agent, "Tide", chat_prompt("{tools}{tool_names}"), (blob("Tide", "Brest"), answer)),
        (agents.create_xml_agent, "Tide", text("{tools}{input}{agent_scratchpad}"), xml),
        (agents.create_self_ask_with_search_agent, "Intermediate Answer", text("{input}{agent_scratchpad}"), asking),
    ]:
        llm, asked = scripted(*replies)
        executor = agents.AgentExecutor(agent=create(llm, [tide(name)], prompt), tools=[tide(name)], verbose=True)
        seen.append([executor.invoke({"input": "When?"}), digests(asked)])
    return seen


def case_xml_agent_class_and_its_default_prompt():
    from langchain.agents import AgentExecutor, XMLAgent
    from langchain.chains import LLMChain

    llm, asked = scripted("<tool>Tide</tool><tool_input>Brest", "<final_answer>noon")
    chain = LLMChain(llm=llm, prompt=XMLAgent.get_default_prompt(), output_parser=XMLAgent.get_default_output_parser())
    return AgentExecutor(agent=XMLAgent(tools=[tide()], llm_chain=chain), tools=[tide()]).run("When?"), digests(asked)


@pinned("0.3.30")
def case_tool_agent_is_multi_action_and_its_actions_serialize():
    from langchain.agents import AgentExecutor, create_openai_tools_agent
    from langchain.load import dumpd
    from langchain_openai import ChatOpenAI

    call = {"id": "c1", "type": "function", "function": {"name": "Tide", "arguments": '{"__arg1": "Brest"}'}}
    with openai_server({"tool_calls": [call]}):
        agent = create_openai_tools_agent(ChatOpenAI(), [tide()], chat_prompt())
        executor = AgentExecutor(agent=agent, tools=[tide()], max_iterations=1, return_intermediate_steps=True)
        result = executor.invoke({"input": "When?"})
    saved = dumpd(result["intermediate_steps"][0][0])
    facts = type(executor.agent).__name__, result["output"], saved["id"], sorted(saved["kwargs"])
    return facts, saved["kwargs"]["tool_call_id"]


def case_load_tools_builds_a_calculator_and_asks_a_person():
    from langchain.agents import load_tools

    calculator, human = load_tools(["llm-math", "human"], llm=scripted("Answer: 4")[0], input_func=lambda: "yes")
    refused = raises(lambda: load_tools(["llm-math"]), "requires an LLM"), raises(lambda: load_tools(["x"]), "unknown")
    return calculator.name, calculator.run("2+2?"), human.name, human.run("Go on?"), refused
