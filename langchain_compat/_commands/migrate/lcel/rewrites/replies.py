"""How each kind of text agent reads a reply: templates of a function that gives an action, or the final answer."""

from __future__ import annotations

REACT = r'''
    def read_step(reply):
        """Read `Action:` and `Action Input:`, or else `Final Answer:`."""
        action = re.search(r"(?s)Action[\s\d]*:(.*?)Action[\s\d]*Input[\s\d]*:\s*(.*)", reply)
        _, answers, answer = reply.rpartition("Final Answer:")
        if action and "Final Answer:" in reply[: action.start()]:  # if answer_wins
            start = reply.index("Final Answer:") + len("Final Answer:")  # if answer_wins
            end = reply.find("\n\n", start)  # if answer_wins
            return AgentFinish({"output": reply[start:end].strip()}, reply[:end])  # if answer_wins
        if action and answers:
            both = $both
            raise ValueError(f"{both}: {reply}")
        if action:
            given = action[2].strip(" ")
            given = given if given.startswith("SELECT ") else given.strip('"')  # if not is_pipe
            return AgentAction(action[1].strip(), given, reply)  # if not is_pipe
            return AgentAction(action[1].strip(), given.strip('"'), reply)  # if is_pipe
        if answers:
            return AgentFinish({"output": answer.strip()}, reply)
        raise ValueError(f"Could not parse LLM output: `{reply}`")
'''
CONVERSATION = r'''
    def read_step(reply):
        """Read the speaker's answer, or else `Action:` and `Action Input:`."""
        _, answers, answer = reply.rpartition($speaker)
        if answers:
            return AgentFinish({"output": answer.strip()}, reply)
        if action := re.search(r"Action: (.*?)\n*Action Input: (.*)", reply$flags):
            return AgentAction(action[1].strip(), action[2].strip(" ").strip('"'), reply)
        raise ValueError(f"Could not parse LLM output: `{reply}`")
'''
SELF_ASK = r'''
    def read_step(reply):
        """The last line is a follow-up question, or the final answer."""
        line, final = reply.rpartition("\n")[2], "So the final answer is: "
        if "Follow up:" in line or "Followup:" in line:
            return AgentAction("Intermediate Answer", reply.rpartition(":")[2].strip(), reply)
        if final in line:
            return AgentFinish({"output": line[len(final) :]}, reply)
        raise ValueError(f"Could not parse output: {reply}")
'''
DOCSTORE = r'''
    def read_step(reply):
        """The last line is like `Action: Search[Peru]`, or `Action: Finish[Lima]`."""
        line = reply.strip().rpartition("\n")[2]
        if not line.startswith("Action: "):
            raise ValueError(f"Could not parse LLM Output: {reply}")
        if not (action := re.match(r"Action: (.*?)\[(.*?)\]", line)):
            raise ValueError(f"Could not parse action directive: {line.removeprefix('Action: ')}")
        if action[1] == "Finish":
            return AgentFinish({"output": action[2]}, reply)
        return AgentAction(action[1], action[2], reply)
'''
FENCED_ACTION = r'''
    def read_step(reply):
        """Read `Final Answer:`, or else an action as fenced JSON."""
        _, answers, answer = reply.rpartition("Final Answer:")
        if answers:
            return AgentFinish({"output": answer.strip()}, reply)
        try:
            step = json.loads(re.search(r"(?s)```(?:json)?\n(.*?)```", reply)[1])
            return AgentAction(step["action"], step.get("action_input", {}), reply)
        except (ValueError, LookupError, TypeError) as error:
            raise ValueError(f"Could not parse LLM output: {reply}") from error
'''
JSON = r'''
    def read_step(reply):
        """Read JSON that names an action. The action `Final Answer` ends the run."""
        if not (block := re.search($fence, reply, re.DOTALL)):  # if fenced
            return AgentFinish({"output": reply}, reply)  # if fenced
        try:
            step = json.loads(block[1], strict=False)  # if fenced
            step = parse_json_markdown($block$whole)  # if not fenced
            step = step[0] if isinstance(step, list) else step  # if not needs_input
            if step["action"] == "Final Answer":
                return AgentFinish({"output": step["action_input"]}, reply)
            return AgentAction(step["action"], step["action_input"], reply)  # if needs_input
            given = step.get("action_input")  # if not needs_input
            return AgentAction(step["action"], {} if given is None else given, reply)  # if not needs_input
        except (ValueError, LookupError, TypeError) as error:
            raise ValueError(f"Could not parse LLM output: {reply}") from error
'''
MENDING = r'''
    ${async}def read_or_mend(reply, mend$config):
        """Give the model one chance to mend a reply that cannot be read."""
        try:
            return $read(reply)
        except ValueError as error:
            problem = "OutputParserException(" + repr(str(error)$link) + ")"
            mended = ${await}mend.${a}invoke({"completion": reply, "error": problem}$config)
            with suppress(ValueError):
                return $read(mended)
            raise
'''
CORRECTION = r'''
    def correction(reply, error):
        """Tell the model what is wrong with its reply."""
        if not re.search(r"Action[\s\d]*:", reply):  # if advises
            return AgentAction("_Exception", $no_action, reply)  # if advises
        if not re.search(r"Action[\s\d]*Input[\s\d]*:", reply):  # if advises
            return AgentAction("_Exception", $no_input, reply)  # if advises
        return AgentAction("_Exception", $advice, str(error)$link)
'''
