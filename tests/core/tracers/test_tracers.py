from uuid import uuid4

import pytest

from langchain_compat_core.callbacks.groups import atrace_as_chain_group, trace_as_chain_group
from langchain_compat_core.callbacks.manager import AsyncCallbackManager, CallbackManager
from langchain_compat_core.exceptions import TracerException
from langchain_compat_core.globals import set_debug
from langchain_compat_core.runnables.function import RunnableLambda
from langchain_compat_core.tracers.log_stream import LogStreamCallbackHandler, RunLog
from langchain_compat_core.tracers.run_collector import RunCollectorCallbackHandler, collect_runs
from langchain_compat_core.tracers.stdout import FunctionCallbackHandler

STEP = RunnableLambda(abs)


def test_runs_are_numbered_and_ordered_and_forgotten_when_they_end():
    with collect_runs() as collector:
        (RunnableLambda(lambda n: STEP.invoke(n)) | STEP).invoke(1)
    [root] = collector.traced_runs
    runs = [root, root.child_runs[0], root.child_runs[0].child_runs[0], root.child_runs[1]]
    assert [run.execution_order for run in runs] == [1, 2, 3, 4]
    assert sorted(runs, key=lambda run: run.dotted_order) == runs
    assert ({run.trace_id for run in runs}, collector.run_map) == ({root.id}, {})


def test_end_of_an_unknown_run_is_an_error():
    with pytest.raises(TracerException, match="No indexed run ID"):
        RunCollectorCallbackHandler().on_chain_end({}, run_id=uuid4())


def test_debug_prints_each_step_once(capsys):
    set_debug(True)
    try:
        (STEP | str).invoke(-1)
    finally:
        set_debug(False)
    assert capsys.readouterr().out.count("[chain:RunnableSequence > chain:abs] Entering Chain run") == 1


def test_debug_shows_a_tool_that_takes_several_arguments():
    lines = []
    CallbackManager([FunctionCallbackHandler(lines.append)]).on_tool_start({"name": "add"}, "", inputs={"a": 1})
    assert lines[0].endswith("\"{'a': 1}\"")


async def test_group_reports_to_the_given_manager_and_records_a_failure():
    collector = RunCollectorCallbackHandler()
    with pytest.raises(TypeError), trace_as_chain_group("sync", CallbackManager([collector], [collector])) as group:
        STEP.invoke("text", {"callbacks": group.copy()})
    async with atrace_as_chain_group("async", AsyncCallbackManager([collector], [collector])) as group:
        await STEP.ainvoke(-1, {"callbacks": group})
    seen = [(run.name, len(run.child_runs), bool(run.error)) for run in collector.traced_runs]
    assert seen == [("sync", 1, True), ("async", 1, False)]


async def test_the_first_filtered_event_shows_the_input_of_the_call():
    chain = RunnableLambda(lambda n: n - 5) | STEP
    events = [event async for event in chain.astream_events(5, include_names=["abs"])]
    assert [event["data"] for event in events] == [{"input": 5}, {"chunk": 0}, {"output": 0}]


async def test_unknown_event_version_is_refused():
    with pytest.raises(NotImplementedError, match="'v1' or 'v2'"):
        await anext(STEP.astream_events(1, version="v9"))


async def test_log_keeps_a_name_with_a_slash_and_does_not_change_earlier_states():
    logs = [log async for log in (STEP.with_config(run_name="a/b") | str).astream_log(-1, diff=False)]
    assert logs[-1].state["logs"]["a/b"]["final_output"] == {"output": 1}
    assert (logs[0].state["logs"], logs[0].state["streamed_output"]) == ({}, [])


async def test_log_handler_can_be_read_by_itself():
    handler, log = LogStreamCallbackHandler(), RunLog(state=None)
    (STEP | str).invoke(-1, {"callbacks": [handler]})
    async for patch in handler:
        log += patch
    assert [(entry["inputs"], entry["final_output"]) for entry in log.state["logs"].values()] == [(-1, 1), (1, "1")]
