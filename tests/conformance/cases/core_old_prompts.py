"""What prompts did in 0.0.240 that our core still does, and the real core of today does not."""

from types import SimpleNamespace


def case_templates_read_attributes_and_items():
    from langchain.prompts import Prompt

    prompt = Prompt(template="{user.name} {row[0]:>{width}}", input_variables=["user"], validate_template=False)
    return prompt.format(user=SimpleNamespace(name="Ada"), row=["x"], width=3)


def case_dict_names_the_type_of_nested_parts():
    from langchain.output_parsers import RegexParser
    from langchain.prompts import FewShotPromptTemplate, PromptTemplate

    example = PromptTemplate.from_template("{a}", output_parser=RegexParser(regex="(.)", output_keys=["first"]))
    saved = FewShotPromptTemplate(examples=[], example_prompt=example, suffix="{b}", input_variables=["b"]).dict()
    return saved["_type"], saved["example_prompt"]["_type"], saved["example_prompt"]["output_parser"]["_type"]


def case_role_templates_share_the_string_base():
    from langchain.prompts import chat

    return issubclass(chat.HumanMessagePromptTemplate, chat.BaseStringMessagePromptTemplate)
