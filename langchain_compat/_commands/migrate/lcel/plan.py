"""What a chain does, in terms of today's LangChain: a pipe, or else the steps of a function."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

from langchain_compat._commands.export.code import TAB, Bracketed, Code, call_of, dict_of, laid_out, literal
from langchain_compat._commands.migrate.lcel.construction import Construction
from langchain_compat._commands.migrate.lcel.editing import StaysError, spellings
from langchain_compat._seam import written_before, written_since

Values = dict[str, Code]
"""The code for each input or output of a chain, by its key."""

UNKNOWN_KEY = "\1"
"""Stands for an `output_key` that is only known at run time. Most callers never name it."""

_BANNER = r'''
    @contextmanager
    def verbose(name):
        """Print where a step begins and ends."""
        print(f"\n\n\033[1m> Entering new {name} chain...\033[0m")
        yield
        print("\n\033[1m> Finished chain.\033[0m")
'''


class Body:
    """The lines of a function in the making."""

    def __init__(self, made: Construction, *, is_async: bool = False, config: bool = False) -> None:
        self.made, self.is_async = made, is_async
        self.lines: list[str] = []
        self.locals: set[str] = set()
        self.config = self.local("config") if config else None
        self.wanted: tuple[str, ...] = ()
        """The keys that the function returns."""
        self._depth = 1

    def local(self, wish: str) -> str:
        name = next(it for it in spellings(wish) if it not in self.locals and it not in self.made.draft.names)
        self.locals.add(name)
        return name

    def write(self, start: str, code: Code = "") -> None:
        self.lines.append(TAB * self._depth + start + laid_out(code, self._depth, len(start) + self.made.margin))

    def assign(self, wish: str, code: Code) -> str:
        name = self.local(wish)
        self.write(f"{name} = ", code)
        return name

    def named(self, wish: str, code: Code) -> str:
        return code if isinstance(code, str) and code.isidentifier() else self.assign(wish, code)

    def invoke(self, runnable: str, given: Code, method: str = "invoke") -> Code:
        start = f"await {runnable}.a{method}" if self.is_async else f"{runnable}.{method}"
        return call_of(start, given, *filter(None, [self.config]))

    @contextmanager
    def block(self, start: str) -> Iterator[None]:
        self.write(start)
        self._depth += 1
        yield
        self._depth -= 1

    @contextmanager
    def announced(self, name: str | None, when: bool | str = True) -> Iterator[None]:
        """With a name, print what `verbose=True` did. `when` may be a variable that decides this at run time."""
        if name is None or not when:
            yield
        else:
            banner = _BANNER
            if written_since("chain_start_without_serialized") and written_before("stdout_handler_reads_name"):
                banner = "".join(line for line in _BANNER.splitlines(keepends=True) if "Entering" not in line)
            manager = f"{self.made.helper(banner, 'contextmanager')}({literal(name)})"
            if isinstance(when, str):
                manager += f" if {when} else {self.made.imported('nullcontext')}()"
            with self.block(f"with {manager}:"):
                yield


@dataclass(frozen=True)
class Plan:
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    pipe: Code | None = None
    """Takes a dict of the inputs, and gives the only output."""
    steps: Callable[[Body, Values], Values] | None = None
    """Writes what leads from the inputs to the outputs, which follow any values from memory. Outputs may be calls."""
    is_open: bool = False
    """Whether it may need further inputs, because a prompt cannot be seen."""
    takes_bare: bool = False
    """Whether the pipe also takes a lone input that is not in a dict."""
    remembered: tuple[str, ...] = ()
    reserved: tuple[str, ...] = ()
    """Keys that the old chain passed over, but that would change what a pipe does."""
    takes_stop: bool = False

    def select(self, values: Values) -> Values:
        return {key: code for key, code in values.items() if self.is_open or key in self.inputs}


def stepwise(made: Construction, plan: Plan, wish: str) -> Callable[[Body, Values], Values]:
    """A plan's steps. A pipe is given a name, and is one step."""
    if plan.pipe is None:
        return plan.steps  # type: ignore[return-value]
    name = made.bind(wish, plan.pipe)
    return lambda body, values: {plan.outputs[0]: body.invoke(name, dict_of(plan.select(values)))}


def announcing(made: Construction, plan: Plan, name: str, wish: str, when: bool | str = True) -> Plan:
    """The plan of a chain with `verbose`."""
    inner = stepwise(made, plan, wish)

    def steps(body: Body, values: Values) -> Values:
        with body.announced(name, when):
            return settled(body, inner(body, values))

    return replace(plan, pipe=None, steps=steps)


def settled(body: Body, values: Values) -> Values:
    """Run what is still a call, so that each value can be used twice, or later."""
    return {key: body.named("answer" if key == UNKNOWN_KEY else key, code) for key, code in values.items()}


class Shape(NamedTuple):
    """How a rewritten chain is called."""

    plan: Plan
    parameters: dict[str, str] | None = None
    """A function's parameter for each input. None for a pipe."""
    returns: tuple[str, ...] | str = ""
    """The keys of the dict that it returns, or the one whose value it returns bare."""
    is_async: bool = False
    takes_config: bool = False
    has_async_form: bool = False
    """Whether a function that is also awaited has its async form in the attribute `aio`."""
    takes_more: bool = False
    """Whether a function passes any further keywords on, to a prompt that cannot be seen."""

    def facts(self) -> object:
        """What must be the same for two chains to be called by the same code."""
        return self.plan.inputs, self.plan.is_open, self.plan.takes_bare, len(self.plan.outputs), *self[1:]

    def call(self, callee: str, values: Values, *, by_place: bool = False, **more: Code) -> Bracketed:
        parameters = self.parameters or {}
        given = {parameters[key]: code for key, code in values.items() if key in parameters}
        if self.takes_more:
            more |= {key: code for key, code in values.items() if key not in parameters}
        places = []
        for name, expected in zip(list(given), parameters.values(), strict=False):
            if name != expected or not (by_place or given[name] == name):
                break
            places.append(given.pop(name))
        return call_of(callee, *places, **given, **more)

    def as_steps(self, callee: str) -> Callable[[Body, Values], Values]:
        """For a chain that calls this one."""

        def steps(body: Body, values: Values) -> Values:
            if self.parameters is None:
                return {self.plan.outputs[0]: body.invoke(callee, dict_of(self.plan.select(values)))}
            function = f"{callee}.aio" if body.is_async and self.has_async_form else callee
            if (body.is_async != self.is_async and not self.has_async_form) or (body.config and not self.takes_config):
                raise StaysError(body.made.call, "it is awaited or given callbacks, and a chain inside it cannot be")
            require(body.made, self.parameters, values)
            taken = {"config", *self.parameters.values()} - self.parameters.keys()
            if self.takes_more and (clash := taken & values.keys()):
                raise StaysError(
                    body.made.call, f"one of its keys has the name of {min(clash)}, which the new code needs"
                )
            config = {"config": body.config} if body.config else {}
            call = self.call("await " * body.is_async + function, values, by_place=False, **config)
            if isinstance(self.returns, str):
                return {self.returns: call}
            result = body.assign("result", call)
            return {key: f"{result}[{literal(key)}]" for key in self.plan.outputs}

        return steps


def require(made: Construction, keys: Iterable[str], values: Iterable[str]) -> None:
    if missing := [key for key in keys if key not in values and key != "stop"]:
        raise StaysError(made.call, f"nothing is seen to give it the input {missing[0]!r}")
