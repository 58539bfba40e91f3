"""The old habits of prompts, and the parsers that only the old package had."""

from pathlib import Path

from kit import digest, pinned, raises


def template(text, **settings):
    from langchain.prompts import PromptTemplate

    return PromptTemplate.from_template(text, **settings)


def regex(pattern, *keys):
    from langchain.output_parsers import RegexParser

    return RegexParser(regex=pattern, output_keys=list(keys))


@pinned("0.0.240")
def case_old_constructors_of_chat_prompts():
    from langchain.prompts import PromptTemplate, chat

    Path("t.txt").write_text("Hi {name}")
    prompts = [
        chat.ChatPromptTemplate.from_role_strings([("critic", "Hi {name}")]),
        chat.ChatPromptTemplate.from_strings([(chat.AIMessagePromptTemplate, "Hi {name}")]),
        chat.ChatPromptTemplate(
            input_variables=["name"], messages=[chat.HumanMessagePromptTemplate.from_template_file("t.txt", ["name"])]
        ),
        PromptTemplate.from_file("t.txt", ["name"]),
    ]
    return [prompt.format(name="Ada") for prompt in prompts]


def case_examples_are_part_of_the_template():
    from langchain.prompts import FewShotPromptTemplate

    def build(example):
        shown = template("{a}")
        return FewShotPromptTemplate(
            examples=[{"a": example}], example_prompt=shown, suffix="{b}", input_variables=["b"]
        )

    return build('{{"k": 1}} {b}').format(b="B"), raises(lambda: build('{"k": {"j": 1}}').format(b="B"))


def case_pipeline_feeds_messages_to_a_chat_prompt():
    from langchain.prompts import ChatPromptTemplate, MessagesPlaceholder, PipelinePromptTemplate

    final = ChatPromptTemplate.from_messages([MessagesPlaceholder(variable_name="shots")])
    parts = [("topic", template("big {thing}")), ("shots", ChatPromptTemplate.from_template("On {topic}"))]
    prompt = PipelinePromptTemplate(final_prompt=final, pipeline_prompts=parts)
    return prompt.input_variables, prompt.format(thing="cats")


def case_prompt_selector_follows_the_kind_of_model():
    from langchain.chains.question_answering.stuff_prompt import PROMPT_SELECTOR
    from langchain.chat_models.fake import FakeListChatModel
    from langchain.llms.fake import FakeListLLM

    prompts = [PROMPT_SELECTOR.get_prompt(kind(responses=["x"])) for kind in (FakeListLLM, FakeListChatModel)]
    return [[type(prompt).__name__, digest(prompt.format(context="C", question="Q"))] for prompt in prompts]


def case_regex_dict_parser():
    from langchain.output_parsers import RegexDictParser

    parser = RegexDictParser(output_key_to_format={"do": "Action", "on": "Input"}, no_update_value="N/A")
    return [
        parser.parse("Action: Search.\nInput: N/A"),
        raises(lambda: parser.parse("Action: a"), "No match found for output key: on"),
        raises(lambda: parser.parse("Action: a\nAction: b"), "Multiple matches found for output key: do"),
    ]


def case_combining_parser():
    from langchain.output_parsers import CombiningOutputParser, ResponseSchema, StructuredOutputParser

    first, second = (
        StructuredOutputParser.from_response_schemas([ResponseSchema(name=name, description="d")]) for name in "ab"
    )
    return [
        CombiningOutputParser(parsers=[first, regex(r"Score: (\d)", "score")]).parse('{"a": 1}\n\nScore: 7'),
        digest(CombiningOutputParser(parsers=[first, second, first]).get_format_instructions()),
        raises(lambda: CombiningOutputParser(parsers=[first]), "at least two"),
    ]


@pinned("0.3.30")
def case_boolean_and_datetime_details():
    from langchain.output_parsers import BooleanOutputParser, DatetimeOutputParser

    parser = BooleanOutputParser()
    return [
        [parser.parse("Well, yes."), parser.parse("NO, nothing"), raises(lambda: parser.parse("yes, no"), "Ambiguous")],
        digest(DatetimeOutputParser().get_format_instructions()),
    ]


@pinned("0.3.30")
def case_yaml_parser():
    from langchain.output_parsers import YamlOutputParser
    from pydantic import BaseModel, Field

    class Trip(BaseModel):
        city: str = Field(description="Où")

    parser = YamlOutputParser(pydantic_object=Trip)
    return [
        [parser.parse(text).city for text in ("city: Oslo", "Here:\n```yaml\ncity: Rome\n```")],
        raises(lambda: parser.parse("town: ["), "Failed to parse Trip"),
        digest(parser.get_format_instructions()),
    ]


@pinned("0.3.30")
async def case_fixing_and_retrying_through_a_chain():
    from langchain.chains import LLMChain
    from langchain.llms.fake import FakeListLLM
    from langchain.output_parsers import DatetimeOutputParser, OutputFixingParser, RetryWithErrorOutputParser

    year = DatetimeOutputParser(format="%Y")
    chain = LLMChain(llm=FakeListLLM(responses=["soon", "1999", "never"]), prompt=template("{completion}"))
    fixer = OutputFixingParser(parser=year, retry_chain=chain, max_retries=2)
    retrier = RetryWithErrorOutputParser.from_llm(FakeListLLM(responses=["2001"]), year)
    return [
        (await fixer.aparse("then")).year,
        (await retrier.aparse_with_prompt("then", template("When?").format_prompt())).year,
        raises(lambda: OutputFixingParser(parser=year, retry_chain=chain, max_retries=0).parse("then"), "then"),
    ]
