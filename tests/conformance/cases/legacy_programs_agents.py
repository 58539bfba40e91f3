"""Agents as courses and public repositories built them."""

import json
import re
from typing import List, Type

from kit import digest, openai_server, pinned


def tools():
    from langchain.agents import Tool

    return [Tool(name="Search", func=lambda q: f"found {q}", description="finds"), Tool("Up", str.upper, "shouts")]


def chat():
    from langchain.chat_models import ChatOpenAI

    return ChatOpenAI(temperature=0)


def sent(server):
    keys = ("messages", "prompt", "stop", "functions", "tools")
    return [digest(json.dumps([r["body"].get(key) for key in keys], sort_keys=True)) for r in server.requests]


def blob(action, value):
    return "```json\n" + json.dumps({"action": action, "action_input": value}) + "\n```"


def call(name, **arguments):
    return {"function_call": {"name": name, "arguments": json.dumps(arguments)}}


def case_custom_llm_agent_from_the_documentation():
    from langchain import LLMChain
    from langchain.agents import AgentExecutor, AgentOutputParser, LLMSingleActionAgent, Tool
    from langchain.memory import ConversationBufferWindowMemory
    from langchain.prompts import BaseChatPromptTemplate
    from langchain.schema import AgentAction, AgentFinish, HumanMessage

    class Prompt(BaseChatPromptTemplate):
        template: str
        tools: List[Tool]

        def format_messages(self, **kwargs):
            steps = kwargs.pop("intermediate_steps")
            notes = "".join(f"{action.log}\nSaw: {seen}\n" for action, seen in steps)
            return [
                HumanMessage(content=self.template.format(notes=notes, names=[t.name for t in self.tools], **kwargs))
            ]

    class Parser(AgentOutputParser):
        def parse(self, llm_output):
            if "Done:" in llm_output:
                return AgentFinish(return_values={"output": llm_output.split(":")[-1]}, log=llm_output)
            tool, text = re.match(r"(\w+) (.*)", llm_output).groups()
            return AgentAction(tool=tool, tool_input=text, log=llm_output)

    prompt = Prompt(
        template="{names}{history}{input}{notes}",
        tools=tools(),
        input_variables=["input", "intermediate_steps", "history"],
    )
    with openai_server("Search a", "Up b", "Done: c") as server:
        agent = LLMSingleActionAgent(
            llm_chain=LLMChain(llm=chat(), prompt=prompt),
            output_parser=Parser(),
            stop=["\nSaw:"],
            allowed_tools=["Search"],
        )
        executor = AgentExecutor.from_agent_and_tools(
            agent=agent, tools=tools(), verbose=True, memory=ConversationBufferWindowMemory(k=2)
        )
        return executor.run("q"), executor.run("r"), sent(server)


def case_system_message_is_swapped_through_create_prompt():
    from langchain.agents import initialize_agent
    from langchain.chains.conversation.memory import ConversationBufferWindowMemory

    memory = ConversationBufferWindowMemory(memory_key="chat_history", k=5, return_messages=True)
    with openai_server(blob("Up", "a"), blob("Final Answer", "b")) as server:
        agent = initialize_agent(
            agent="chat-conversational-react-description",
            tools=tools(),
            llm=chat(),
            verbose=True,
            max_iterations=3,
            early_stopping_method="generate",
            memory=memory,
        )
        agent.agent.llm_chain.prompt = agent.agent.create_prompt(system_message="Be brief.", tools=tools()[1:])
        agent.tools = tools()[1:]
        return agent("q")["output"], agent.agent.llm_chain.prompt.messages[0].prompt.template, sent(server)


def case_template_of_an_agent_is_edited():
    from langchain.agents import AgentType, initialize_agent
    from langchain.memory import ConversationBufferMemory

    with openai_server("Action: Up\nAction Input: a", "Bot: b") as server:
        agent = initialize_agent(
            tools(),
            chat(),
            AgentType.CONVERSATIONAL_REACT_DESCRIPTION,
            memory=ConversationBufferMemory(memory_key="chat_history"),
            agent_kwargs={"ai_prefix": "Bot", "prefix": "P", "suffix": "{chat_history}{input}{agent_scratchpad}"},
            handle_parsing_errors="Again",
        )
        agent.agent.llm_chain.prompt.template = "Hi. " + agent.agent.llm_chain.prompt.template
        return agent.run(input="q"), agent.memory.buffer, sent(server)


def case_tool_is_appended_later():
    from langchain.agents import initialize_agent

    with openai_server("Action: Up\nAction Input: a", "Final Answer: b"):
        agent = initialize_agent(tools()[:1], chat(), return_intermediate_steps=True)
        agent.tools.append(tools()[1])
        agent.tools[0].name = "Other"
        steps = agent({"input": "q"})["intermediate_steps"]
    return steps[0][0].tool, steps[0][1], agent.lookup_tool("Up").description, agent.agent.allowed_tools


def case_zero_shot_agent_with_memory():
    from langchain import LLMChain, OpenAI
    from langchain.agents import AgentExecutor, ZeroShotAgent
    from langchain.memory import ConversationBufferMemory, ReadOnlySharedMemory

    prompt = ZeroShotAgent.create_prompt(
        tools(),
        prefix="P",
        suffix="{chat_history}{input}{agent_scratchpad}",
        input_variables=["input", "chat_history", "agent_scratchpad"],
    )
    memory = ConversationBufferMemory(memory_key="chat_history")
    with openai_server('Action: Up\nAction Input: "a"', "Final Answer: b") as server:
        agent = ZeroShotAgent(
            llm_chain=LLMChain(llm=OpenAI(model_name="m"), prompt=prompt), tools=tools(), verbose=True
        )
        executor = AgentExecutor.from_agent_and_tools(agent=agent, tools=tools(), verbose=True, memory=memory)
        return executor.run(input="q"), ReadOnlySharedMemory(memory=memory).load_memory_variables({}), sent(server)


def case_functions_agent_with_memory_and_a_class_tool():
    from langchain.agents import AgentType, initialize_agent
    from langchain.memory import ConversationBufferMemory
    from langchain.prompts import MessagesPlaceholder
    from langchain.schema import SystemMessage
    from langchain.tools import BaseTool
    from pydantic import BaseModel, Field

    class Args(BaseModel):
        url: str = Field(..., description="where")
        goal: str = Field(description="why")

    class Scrape(BaseTool):
        name = "scrape"
        description = "reads"
        args_schema: Type[BaseModel] = Args

        def _run(self, url: str, goal: str):
            return {"url": url, "é": goal}

        def _arun(self, url: str):
            raise NotImplementedError

    settings = {
        "extra_prompt_messages": [MessagesPlaceholder(variable_name="memory")],
        "system_message": SystemMessage(content="S"),
    }
    with openai_server(call("scrape", url="u", goal="g"), call("Up", __arg1="x"), "done") as server:
        agent = initialize_agent(
            [Scrape(), *tools()],
            chat(),
            agent=AgentType.OPENAI_FUNCTIONS,
            verbose=True,
            agent_kwargs=settings,
            memory=ConversationBufferMemory(memory_key="memory", return_messages=True),
        )
        return (
            agent({"input": "q"})["output"],
            agent.run("r"),
            [[m["content"] or "" for m in r["body"]["messages"]] for r in server.requests],
        )


def case_structured_chat_with_history():
    from langchain.agents import AgentType, initialize_agent
    from langchain.memory import ConversationBufferMemory
    from langchain.prompts import MessagesPlaceholder
    from langchain.tools import StructuredTool

    def multiply(a: float, b: float = 2) -> float:
        """Multiply."""
        return a * b

    settings = {
        "memory_prompts": [MessagesPlaceholder(variable_name="chat_history")],
        "input_variables": ["input", "agent_scratchpad", "chat_history"],
    }
    with openai_server(blob("multiply", {"a": 2}), blob("Final Answer", "4")) as server:
        agent = initialize_agent(
            [StructuredTool.from_function(multiply)],
            chat(),
            agent=AgentType.STRUCTURED_CHAT_ZERO_SHOT_REACT_DESCRIPTION,
            verbose=True,
            agent_kwargs=settings,
            memory=ConversationBufferMemory(memory_key="chat_history", return_messages=True),
        )
        return agent.run("q"), sent(server)


def case_parse_failure_is_caught_by_its_text():
    from langchain.agents import initialize_agent

    with openai_server("Just words"):
        try:
            initialize_agent(tools(), chat(), agent="chat-zero-shot-react-description").run("q")
        except ValueError as error:
            return str(error).split("\n")[0]


def case_agent_built_with_pipes():
    from langchain.agents import AgentExecutor, tool
    from langchain.agents.format_scratchpad import format_to_openai_functions
    from langchain.agents.output_parsers import OpenAIFunctionsAgentOutputParser
    from langchain.memory import ConversationBufferMemory
    from langchain.prompts import ChatPromptTemplate, MessagesPlaceholder
    from langchain.schema.runnable import RunnablePassthrough
    from langchain.tools.render import format_tool_to_openai_function

    @tool
    def length(word: str) -> int:
        """Count letters."""
        return len(word)

    prompt = ChatPromptTemplate.from_messages(
        [
            ("system", "S"),
            MessagesPlaceholder(variable_name="chat_history"),
            ("user", "{input}"),
            MessagesPlaceholder(variable_name="agent_scratchpad"),
        ]
    )
    with openai_server(call("length", word="abc"), "three") as server:
        model = chat().bind(functions=[format_tool_to_openai_function(length)])
        chain = (
            RunnablePassthrough.assign(agent_scratchpad=lambda x: format_to_openai_functions(x["intermediate_steps"]))
            | prompt
            | model
            | OpenAIFunctionsAgentOutputParser()
        )
        executor = AgentExecutor(
            agent=chain,
            tools=[length],
            verbose=True,
            memory=ConversationBufferMemory(return_messages=True, memory_key="chat_history"),
        )
        return executor.invoke({"input": "q"})["output"], sent(server)


def case_own_agent_class():
    from langchain.agents import AgentExecutor, BaseMultiActionAgent
    from langchain.schema import AgentAction, AgentFinish

    class Both(BaseMultiActionAgent):
        @property
        def input_keys(self):
            return ["input"]

        def plan(self, intermediate_steps, **kwargs):
            if intermediate_steps:
                return AgentFinish({"output": [seen for _, seen in intermediate_steps]}, "")
            return [AgentAction(name, kwargs["input"], "") for name in ("Search", "Up")]

        async def aplan(self, intermediate_steps, **kwargs):
            raise NotImplementedError

    return AgentExecutor.from_agent_and_tools(agent=Both(), tools=tools(), verbose=True).run("q")


def case_executor_subclass_watches_each_step():
    from langchain.agents import AgentExecutor, ZeroShotAgent

    seen = []

    class Watching(AgentExecutor):
        limit = 2

        def _take_next_step(self, name_to_tool_map, color_mapping, inputs, intermediate_steps, run_manager=None):
            step = super()._take_next_step(name_to_tool_map, color_mapping, inputs, intermediate_steps, run_manager)
            seen.append(type(step).__name__)
            return step

        def _should_continue(self, iterations, time_elapsed):
            return iterations < self.limit

    with openai_server("Action: Up\nAction Input: a"):
        return Watching.from_agent_and_tools(ZeroShotAgent.from_llm_and_tools(chat(), tools()), tools()).run("q"), seen


def case_agent_subclass_changes_its_prefixes():
    from langchain.agents import AgentExecutor, ZeroShotAgent

    class Polish(ZeroShotAgent):
        @property
        def observation_prefix(self):
            return "Obserwacja: "

        def _construct_scratchpad(self, intermediate_steps):
            return super()._construct_scratchpad(intermediate_steps[-1:]) + "!"

    with openai_server("Action: Up\nAction Input: a", "Final Answer: b") as server:
        agent = Polish.from_llm_and_tools(chat(), tools())
        return AgentExecutor(agent=agent, tools=tools(), verbose=True).run("q"), sent(server)


def case_math_tool_and_decorated_tools():
    from langchain.agents import initialize_agent, load_tools, tool

    @tool("Today", return_direct=True)
    def today(text: str) -> str:
        """Gives the date."""
        return "Monday"

    with openai_server(
        "Action: Calculator\nAction Input: 2^3", "```text\n2**3\n```", "Action: Today\nAction Input: x"
    ) as server:
        llm = chat()
        agent = initialize_agent(load_tools(["llm-math"], llm=llm) + [today], llm, verbose=True)
        return agent("q"), sent(server)


def case_docstore_agent():
    from langchain.agents import Tool, initialize_agent
    from langchain.agents.react.base import DocstoreExplorer
    from langchain.docstore import InMemoryDocstore
    from langchain.docstore.document import Document

    explorer = DocstoreExplorer(InMemoryDocstore({"a": Document(page_content="One.\n\nTwo b.")}))
    both = [Tool("Search", explorer.search, "s"), Tool("Lookup", explorer.lookup, "l")]
    with openai_server("T\nAction: Search[a]", "T\nAction: Lookup[b]", "T\nAction: Finish[c]") as server:
        return initialize_agent(both, chat(), agent="react-docstore", verbose=True).run("q"), sent(server)


def case_steps_are_dumped():
    from langchain.agents import initialize_agent
    from langchain.load.dump import dumps

    with openai_server("Action: Up\nAction Input: a", "Final Answer: b"):
        steps = initialize_agent(tools(), chat(), return_intermediate_steps=True)("q")["intermediate_steps"]
    print(steps)
    return json.loads(dumps(steps, pretty=True))


def case_tool_with_state_and_errors():
    from langchain.tools import BaseTool
    from langchain.tools.base import ToolException

    class Counter(BaseTool):
        name = "count"
        description = "d"
        calls = 0
        seen = []
        handle_tool_error = True

        def _run(self, query: str, run_manager=None) -> str:
            self.calls += 1
            self.seen.append(query)
            raise ToolException(f"failed {self.calls}")

        async def _arun(self, query):
            raise NotImplementedError

    counter = Counter(verbose=True)
    return (
        counter("a"),
        counter.run({"query": "b"}),
        counter.seen,
        Counter().seen,
        counter.args,
        counter.is_single_input,
    )


@pinned("0.3.30")
def case_chains_as_tools_are_listed_for_the_model():
    from langchain.agents import Tool
    from langchain.chains import LLMChain
    from langchain.tools.render import render_text_description

    with openai_server():
        chain = LLMChain.from_string(chat(), "{a}")
    return render_text_description([Tool("t", func, "d") for func in (chain.run, chain, chain.invoke)])
