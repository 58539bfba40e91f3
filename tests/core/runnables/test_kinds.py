"""Behaviour that the snapshots of real releases cannot show, because there it fails or differs."""

from typing import Generic, TypeVar
from uuid import uuid4

import pytest

from langchain_compat_core.runnables.base import Runnable, RunnableSerializable
from langchain_compat_core.runnables.branch import RunnableBranch
from langchain_compat_core.runnables.function import RunnableLambda
from langchain_compat_core.runnables.parallel import RunnableParallel
from langchain_compat_core.runnables.passthrough import RunnablePassthrough, RunnablePick
from langchain_compat_core.runnables.router import RouterRunnable
from langchain_compat_core.runnables.utils import ConfigurableField
from langchain_compat_core.tracers.run_collector import collect_runs

T = TypeVar("T")


class Join(RunnableSerializable[str, str]):
    left: str = "<"
    right: str = ">"

    def invoke(self, input, config=None):
        return self.left + input + self.right


def test_types_follow_type_variables_through_subclasses():
    class Parser(Runnable[str, list[T]], Generic[T]):
        def invoke(self, input, config=None): ...

    class Numbers(Parser[int]):
        pass

    assert (Numbers().InputType, Numbers().OutputType) == (str, list[int])


def test_annotations_that_are_strings_are_resolved():
    def measure(text: "str") -> "list[int]": ...

    assert (RunnableLambda(measure).InputType, RunnableLambda(measure).OutputType) == (str, list[int])


def test_replaced_function_is_the_one_that_runs():
    step = RunnableLambda(abs)
    assert step.invoke(-1) == 1
    step.func = lambda value, config: config["recursion_limit"]
    assert step.invoke(-1) == 25


def test_function_cannot_change_the_config_of_later_steps():
    chain = RunnableLambda(lambda _, config: config["configurable"].clear()) | (
        lambda _, config: config["configurable"]
    )
    assert chain.invoke(0, {"configurable": {"a": 1}}) == {"a": 1}


async def test_sync_generator_function_streams_asynchronously():
    def spell(word):
        yield from word

    assert [chunk async for chunk in RunnableLambda(spell).astream("ab")] == ["a", "b"]


def test_config_of_a_later_step_does_not_reach_an_earlier_one_in_a_stream():
    read = RunnableLambda(lambda _, config: repr(config["configurable"])).bind()
    chain = RunnableBranch((bool, read), read) | RunnablePassthrough().with_config(configurable={"late": 1})
    assert list(chain.stream(1)) == ["{}"]


def test_fallback_gets_a_copy_of_the_input():
    given = {"n": 0}
    chain = RunnableLambda(lambda d: 1 / d["n"]).with_fallbacks([RunnableLambda(sorted)], exception_key="error")
    assert chain.invoke(given) == chain.batch([given])[0] == ["error", "n"]
    assert given == {"n": 0}


def test_with_config_twice_keeps_both_settings_of_configurable_fields():
    join = Join().configurable_fields(left=ConfigurableField("l"), right=ConfigurableField("r"))
    assert join.with_config(configurable={"l": "("}).with_config(configurable={"r": ")"}).invoke("x") == "(x)"


def test_run_id_goes_to_the_first_input_of_a_bound_batch():
    run_id = uuid4()
    with collect_runs() as collector:
        RunnableLambda(abs).bind().batch([1, 2], {"run_id": run_id, "max_concurrency": 1})
    assert [run.id == run_id for run in collector.traced_runs] == [True, False]


def test_conflicting_specs_are_refused():
    one, other = (Join(left=text).configurable_fields(left=ConfigurableField("l")) for text in "ab")
    with pytest.raises(ValueError, match="conflicting config specs for l"):
        _ = (one | other).config_specs


PICK = RunnablePick("a")


@pytest.mark.parametrize(
    "chain",
    [
        PICK | RunnablePassthrough() | PICK,
        RunnableParallel(x=PICK).assign(y=PICK),
        RunnableBranch((PICK, PICK), PICK),
        RouterRunnable({"k": PICK}),
        PICK.map(),
        PICK.bind(k=1).with_config(tags=["t"]),
        PICK.with_retry(stop_after_attempt=2),
        PICK.with_fallbacks([PICK]),
    ],
    ids=lambda chain: type(chain).__name__,
)
def test_saved_arguments_build_an_equal_runnable(chain):
    assert type(chain)(**chain.to_json()["kwargs"]) == chain
