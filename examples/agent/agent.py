"""An agent with two tools, as people wrote them in December 2023, for langchain==0.0.354."""

from langchain.agents import AgentType, Tool, initialize_agent
from langchain.llms import OpenAI
from langchain.tools import BaseTool

DEPARTURES = {"island": "09:00", "lighthouse": "11:30"}


class Timetable(BaseTool):
    name = "timetable"
    description = "Gives the time of the next ferry. The input is a destination."

    def _run(self, destination):
        return DEPARTURES.get(destination.strip().lower(), "no ferry goes there")


tools = [Timetable(), Tool(name="fare", func=lambda _: "four euros", description="Gives the price of a ticket.")]
agent = initialize_agent(
    tools, OpenAI(temperature=0), agent=AgentType.ZERO_SHOT_REACT_DESCRIPTION, return_intermediate_steps=True
)

result = agent({"input": "When is the next ferry to the island?"})
for action, observation in result["intermediate_steps"]:
    print(f"{action.tool}({action.tool_input}): {observation}")
print(result["output"])
