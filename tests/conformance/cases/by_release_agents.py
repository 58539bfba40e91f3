"""How agents read a model's reply, where releases differ."""


def read(parser, reply):
    try:
        step = parser.parse(reply)
    except ValueError:
        return "refused"
    return step.return_values if hasattr(step, "return_values") else [step.tool, step.tool_input]


def case_an_answer_that_an_action_follows():
    from langchain.agents.mrkl.output_parser import MRKLOutputParser

    return read(MRKLOutputParser(), "Final Answer: Oslo\n\nQuestion: And Peru?\nAction: atlas\nAction Input: Peru")


def case_a_conversational_agents_input_of_several_lines():
    from langchain.agents.conversational.output_parser import ConvoOutputParser

    replies = "Action: note\nAction Input: one\ntwo", "Action: note\nwhich helps\nAction Input: one"
    return [read(ConvoOutputParser(), reply) for reply in replies]


def case_the_fences_of_a_structured_chat_agent():
    from langchain.agents.structured_chat.output_parser import StructuredChatOutputParser

    blob = '{"action": "atlas", "action_input": "Peru"}'
    return [read(StructuredChatOutputParser(), f"```{start}{blob}```") for start in ("", "\n", "json\n", "json ")]
