"""`LLMChain`: fill a prompt, ask a model, parse the answer."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pydantic import ConfigDict, Field
from typing_extensions import Self

from langchain_compat import _seam
from langchain_compat._seam import (
    ASYNC,
    IO,
    SYNC,
    BaseLanguageModel,
    Callbacks,
    Steps,
    StrOutputParser,
    answer_directly,
    ensure_config,
    hides_secrets,
    run_sync,
)
from langchain_compat.chains.base import Chain, ChainRun, Values, start_chain_run
from langchain_compat.protocols import AnyModel, AnyParser, AnyPrompt

if TYPE_CHECKING:
    from langchain_compat._seam import (
        AsyncCallbackManagerForChainRun,
        CallbackManagerForChainRun,
        LLMResult,
        PromptValue,
        Runnable,
        hides_secrets,
    )


@hides_secrets
class LLMChain(Chain):
    """Fills a prompt, asks a model and parses the answer. Its inputs are the prompt's variables, and optionally `stop`.

    Args:
        prompt: A text or chat prompt template.
        llm: A model, or a Runnable around one, such as `model.bind(…)`.
        output_key: The name of the answer among the outputs.
        output_parser: Turns the model's text into the answer. By default it stays text.
        return_final_only: When false, the model's candidates are returned too, as `full_generation`.
        llm_kwargs: Further arguments for each call of the model.

    Example:
        >>> chain = LLMChain(llm=llm, prompt=PromptTemplate.from_template("Describe a {fruit}."))
        >>> chain.predict(fruit="fig")
        'Sweet.'
    """

    model_config = ConfigDict(extra="forbid")

    prompt: AnyPrompt
    llm: AnyModel
    output_key: str = "text"
    output_parser: AnyParser = Field(default_factory=StrOutputParser)
    return_final_only: bool = True
    llm_kwargs: Values = Field(default_factory=dict)

    @classmethod
    def from_string(cls, llm: AnyModel, template: str) -> Self:
        return cls(llm=llm, prompt=_seam.PromptTemplate.from_template(template))

    @classmethod
    def is_lc_serializable(cls) -> bool:
        return True

    @classmethod
    def get_lc_namespace(cls) -> list[str]:
        return ["langchain", "chains", "llm"] if cls is LLMChain else super().get_lc_namespace()

    @property
    def _chain_type(self) -> str:
        return "llm_chain"

    @property
    def input_keys(self) -> list[str]:
        return self.prompt.input_variables

    @property
    def output_keys(self) -> list[str]:
        return [self.output_key] if self.return_final_only else [self.output_key, "full_generation"]

    @property
    def _run_output_key(self) -> str:
        return self.output_key

    def _call(self, inputs: Values, run_manager: CallbackManagerForChainRun | None = None) -> Values:
        if _BATCH_STEPS.can_skip(self) and not self.llm_kwargs:
            answer = answer_directly(False, self.llm, self.prompt, inputs, run_manager)
            if answer is not None:
                return _outputs_of(self, answer)
        return self.create_outputs(self.generate([inputs], run_manager=run_manager))[0]

    async def _acall(self, inputs: Values, run_manager: AsyncCallbackManagerForChainRun | None = None) -> Values:
        if _BATCH_STEPS.can_skip(self) and not self.llm_kwargs:
            answer = answer_directly(True, self.llm, self.prompt, inputs, run_manager)
            if answer is not None:
                return _outputs_of(self, await answer)
        return self.create_outputs(await self.agenerate([inputs], run_manager=run_manager))[0]

    def predict(self, callbacks: Callbacks = None, **kwargs: Any) -> Any:
        """Run the chain on keywords, and return the parsed answer."""
        return self.__call__(kwargs, callbacks=callbacks)[self.output_key]

    async def apredict(self, callbacks: Callbacks = None, **kwargs: Any) -> Any:
        return (await self.acall(kwargs, callbacks=callbacks))[self.output_key]

    def to_runnable(self) -> Runnable[Any, Any]:
        """Return `prompt | llm | output_parser`, which sends the same requests and can stream tokens.

        It gives the answer itself, not a dict. The chain's memory is loaded before each call and saved after it. The
        chain's own callbacks, and a subclass's overrides of `_call` or `generate`, play no part.

        Example:
            >>> "".join(LLMChain.from_string(llm, "Describe a {fruit}.").to_runnable().stream({"fruit": "fig"}))
            'Sweet.'
        """
        from langchain_compat.chains.pipes import pipe_of

        return pipe_of(self)

    # The steps of a call

    def prep_prompts(
        self, input_list: list[Values], run_manager: CallbackManagerForChainRun | None = None
    ) -> tuple[list[PromptValue], list[str] | None]:
        """Fill the prompt for each input, and find the stop sequences that they share."""
        prompts, stop = _filled_all(self.prompt, input_list)
        if run_manager is not None:
            run_sync(self._report_prompts(SYNC, prompts, run_manager))
        return prompts, stop

    async def aprep_prompts(
        self, input_list: list[Values], run_manager: AsyncCallbackManagerForChainRun | None = None
    ) -> tuple[list[PromptValue], list[str] | None]:
        prompts, stop = _filled_all(self.prompt, input_list)
        if run_manager is not None:
            await self._report_prompts(ASYNC, prompts, run_manager)
        return prompts, stop

    async def _report_prompts(self, io: IO, prompts: list[PromptValue], run: ChainRun) -> None:
        for prompt in prompts:
            text = "Prompt after formatting:\n" + _seam.get_colored_text(prompt.to_string(), "green")
            await io.wait(run.on_text(text, end="\n", verbose=self.verbose))

    def generate(self, input_list: list[Values], run_manager: CallbackManagerForChainRun | None = None) -> LLMResult:
        """Ask the model about all inputs together, and return its answers unparsed."""
        prompts, stop = self.prep_prompts(input_list, run_manager=run_manager)
        llm, callbacks = self.llm, None if run_manager is None else run_manager.get_child()
        if isinstance(llm, BaseLanguageModel):
            return llm.generate_prompt(prompts, stop, callbacks=callbacks, **self.llm_kwargs)
        return run_sync(self._ask_runnable(SYNC, prompts, stop, callbacks))

    async def agenerate(
        self, input_list: list[Values], run_manager: AsyncCallbackManagerForChainRun | None = None
    ) -> LLMResult:
        prompts, stop = await self.aprep_prompts(input_list, run_manager=run_manager)
        llm, callbacks = self.llm, None if run_manager is None else run_manager.get_child()
        if isinstance(llm, BaseLanguageModel):
            return await llm.agenerate_prompt(prompts, stop, callbacks=callbacks, **self.llm_kwargs)
        return await self._ask_runnable(ASYNC, prompts, stop, callbacks)

    async def _ask_runnable(
        self, io: IO, prompts: list[PromptValue], stop: list[str] | None, callbacks: Callbacks
    ) -> LLMResult:
        # 0.3 always binds `stop`, and so erases the one that a bound model already has.
        settings = self.llm_kwargs if stop is None else {"stop": stop, **self.llm_kwargs}
        answers = await io.call(self.llm, "batch", prompts, {"callbacks": callbacks}, **settings)
        return _seam.LLMResult(generations=[[_as_generation(answer)] for answer in answers])

    def create_outputs(self, llm_result: LLMResult) -> list[Values]:
        """Parse the model's answer to each input."""
        return [_outputs_of(self, candidates) for candidates in llm_result.generations]

    def _get_num_tokens(self, text: str) -> int:
        return language_model_in(self.llm).get_num_tokens(text)

    # Many inputs as one run

    def apply(self, input_list: list[Values], callbacks: Callbacks = None) -> list[Values]:
        """Answer all inputs in one call to the model. Memory plays no part, and only outputs are returned."""
        return run_sync(self._apply(SYNC, input_list, callbacks))

    async def aapply(self, input_list: list[Values], callbacks: Callbacks = None) -> list[Values]:
        return await self._apply(ASYNC, input_list, callbacks)

    async def _apply(self, io: IO, input_list: list[Values], callbacks: Callbacks) -> list[Values]:
        run = await io.wait(
            start_chain_run(io, self, {"input_list": input_list}, ensure_config({"callbacks": callbacks}), "apply")
        )
        try:
            outputs = self.create_outputs(await io.call(self, "generate", input_list, run_manager=run))
        except BaseException as error:
            await io.wait(run.on_chain_error(error))
            raise
        await io.wait(run.on_chain_end({"outputs": outputs}))
        return outputs

    # With the prompt's own parser, which only these methods use

    def predict_and_parse(self, callbacks: Callbacks = None, **kwargs: Any) -> Any:
        return self._parse_by_prompt(self.predict(callbacks=callbacks, **kwargs))

    async def apredict_and_parse(self, callbacks: Callbacks = None, **kwargs: Any) -> Any:
        return self._parse_by_prompt(await self.apredict(callbacks=callbacks, **kwargs))

    def apply_and_parse(self, input_list: list[Values], callbacks: Callbacks = None) -> list[Any]:
        return self._parse_generation(self.apply(input_list, callbacks=callbacks))

    async def aapply_and_parse(self, input_list: list[Values], callbacks: Callbacks = None) -> list[Any]:
        return self._parse_generation(await self.aapply(input_list, callbacks=callbacks))

    def _parse_by_prompt(self, text: Any) -> Any:
        parser = getattr(self.prompt, "output_parser", None)
        return text if parser is None else parser.parse(text)

    def _parse_generation(self, generation: list[Values]) -> list[Any]:
        if getattr(self.prompt, "output_parser", None) is None:
            return generation
        return [self._parse_by_prompt(outputs[self.output_key]) for outputs in generation]


_BATCH_STEPS = Steps(LLMChain, "prep_prompts", "aprep_prompts", "generate", "agenerate", "create_outputs")
_PARSER_STEPS = Steps(StrOutputParser, "parse_result", "parse")


def _filled_all(prompt: AnyPrompt, input_list: list[Values]) -> tuple[list[PromptValue], list[str] | None]:
    stop = input_list[0].get("stop") if input_list else None
    if any(inputs.get("stop", stop) != stop for inputs in input_list):
        raise ValueError("If `stop` is present in any inputs, should be present in all.")
    return [prompt.format_prompt(**{key: inputs[key] for key in prompt.input_variables}) for inputs in input_list], stop


def _outputs_of(chain: LLMChain, candidates: list[Any] | str) -> Values:
    parser = chain.output_parser
    if isinstance(candidates, str):  # The text of the only one, from our own core.
        if type(parser) is StrOutputParser and chain.return_final_only and _PARSER_STEPS.can_skip(parser):
            return {chain.output_key: candidates}
        candidates = [_seam.Generation(text=candidates)]
    parsed = parser.parse_result(candidates)
    # Without the hook, the real core's text is a kind of `str` that `yaml.safe_dump` refuses.
    outputs = {chain.output_key: str(parsed) if type(parsed).__name__ == "TextAccessor" else parsed}
    if not chain.return_final_only:
        outputs["full_generation"] = candidates
    return outputs


def _as_generation(answer: Any) -> Any:
    if isinstance(answer, _seam.BaseMessage):
        return _seam.ChatGeneration(message=answer)
    return _seam.Generation(text=answer)


def language_model_in(runnable: object) -> BaseLanguageModel[Any]:
    """Find the model inside a binding, a retry, a fallback, a branch or a configurable Runnable."""
    inner = runnable
    while not isinstance(inner, BaseLanguageModel):
        fields = getattr(inner, "__dict__", {})
        inner = next((fields[name] for name in ("bound", "runnable", "default") if name in fields), None)
        if inner is None:
            raise ValueError(f"Unable to extract BaseLanguageModel from llm_like object of type {type(runnable)}")
    return inner
