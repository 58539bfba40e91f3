import copy
import pickle

from langchain_compat_core.agents import AgentAction, AgentActionMessageLog, AgentFinish, AgentStep
from langchain_compat_core.messages.ai import AIMessage


def test_the_dataclass_and_named_tuple_of_0_0_240_unpickle_whole():
    action = AgentAction.__new__(AgentAction)
    action.__setstate__({"tool": "t", "tool_input": "i", "log": "l"})
    assert action == AgentAction("t", "i", "l")
    assert AgentFinish.__new__(AgentFinish, {"output": 1}, "l") == AgentFinish(return_values={"output": 1}, log="l")


def test_decisions_can_be_pickled_and_copied():
    decisions = [AgentAction("t", {"a": 1}, "l"), AgentFinish({"output": 1}, "l")]
    assert pickle.loads(pickle.dumps(decisions)) == copy.deepcopy(decisions) == decisions


def test_an_observation_answers_in_the_form_of_its_action():
    actions = [AgentAction("t", "i", "l"), AgentActionMessageLog("t", "i", "l", message_log=[AIMessage("said")])]
    answers = [AgentStep(action=action, observation={"é": 1}).messages[0] for action in actions]
    assert [(answer.type, answer.content) for answer in answers] == [("human", '{"é": 1}'), ("function", '{"é": 1}')]
    assert [action.messages for action in actions] == [[AIMessage("l")], [AIMessage("said")]]
