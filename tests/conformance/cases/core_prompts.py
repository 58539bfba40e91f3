"""The prompts, template languages and parsers of the core."""

import json
import warnings
from typing import List

from kit import digest, raises

PAIRS = [{"q": "hot", "a": "cold"}, {"q": "up", "a": "down"}]


def plain(messages):
    return [[message.type, message.content] for message in messages]


def mustache(text):
    from langchain_core.prompts import PromptTemplate

    return PromptTemplate.from_template(text, template_format="mustache")


def streamed(parser, text, size=3):
    return list(parser.transform(text[i : i + size] for i in range(0, len(text), size)))


def case_mustache_renders_every_kind_of_tag():
    data = {
        "a": "<b> & \"c\" 'd'",
        "n": 0,
        "no": False,
        "none": None,
        "rows": [{"x": 1}, {"x": 2, "a": "own"}],
        "words": ["p", "q"],
        "user": {"name": "Ada", "tags": ["t0", "t1"]},
        "empty": [],
        "yes": True,
    }
    templates = [
        "{{a}}|{{{a}}}|{{& a }}",
        "{{n}} {{no}} [{{none}}] [{{absent}}] [{{empty}}]",
        "{{#rows}}{{x}}:{{{a}}};{{/rows}}",
        "{{#words}}<{{.}}>{{/words}}",
        "{{user.name}} {{user.tags.1}} [{{user.age}}] {{#user}}{{name}}{{/user}}",
        "{{^empty}}nothing{{/empty}}{{^rows}}never{{/rows}}{{#no}}never{{/no}}{{#yes}}{{n}}{{/yes}}",
        "top\n  {{#rows}}\n  - {{x}}\n  {{/rows}}\n{{! remark }}\nend",
        "{{=<% %>=}}<% n %> {{n}}",
        "a {{#yes}}\nb\n{{/yes}} c\n{ single }",
    ]
    return [[mustache(text).input_variables, mustache(text).format(**data)] for text in templates]


def case_mustache_partials_lambdas_and_faults():
    from langchain_core.utils.mustache import render, tokenize

    return [
        render("a\n  {{>part}}\nb", {"x": 1}, {"part": "{{x}}\n{{x}}\n"}),
        render("{{#loud}}hi {{x}}{{/loud}}", {"x": "y", "loud": lambda text, fill: fill(text).upper()}),
        render("{{gone}}", {}, keep=True),
        list(tokenize("a{{#b}}{{{c}}}{{/b}}")),
        [raises(lambda: mustache(text)) for text in ("{{#a}}", "{{/a}}", "{{a", "{{#a}}{{/b}}")],
    ]


def case_mustache_input_schema_is_nested():
    schema = mustache("{{a}} {{b.c}} {{#d}}{{e}}{{/d}}").get_input_jsonschema()
    return sorted(schema["properties"]), {name: sorted(part["properties"]) for name, part in schema["$defs"].items()}


def case_jinja2_templates():
    from langchain_core.prompts import PromptTemplate

    text = "{% for item in items %}{{ item.name | upper }}{{ glue }}{% endfor %}"
    prompt = PromptTemplate.from_template(text, template_format="jinja2")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        PromptTemplate(template="{{ a }}", input_variables=["b"], template_format="jinja2", validate_template=True)
    private = PromptTemplate.from_template("{{ a.__class__.__name__ }}", template_format="jinja2")
    return [
        prompt.input_variables,
        prompt.format(items=[{"name": "a"}, {"name": "b"}], glue=";"),
        [str(warning.message) for warning in caught],
        raises(lambda: private.format(a="x")),
    ]


def case_invoke_explains_bad_input():
    from langchain_core.prompts import PromptTemplate

    two = PromptTemplate.from_template("{a} {b}")
    return [
        PromptTemplate.from_template("{a}!").invoke("bare").text,
        raises(lambda: two.invoke("bare"), "Expected mapping type as input to PromptTemplate"),
        raises(lambda: two.invoke({"a": 1}), "is missing variables {'b'}.  Expected: ['a', 'b'] Received: ['a']"),
    ]


def case_prompt_run_carries_its_tags_and_metadata():
    from langchain_core.callbacks import BaseCallbackHandler
    from langchain_core.prompts import PromptTemplate

    seen = []

    class Spy(BaseCallbackHandler):
        def on_chain_start(self, serialized, inputs, **details):
            seen.append([serialized["id"], inputs, details["tags"], details["metadata"], details["run_type"]])

    prompt = PromptTemplate.from_template("{a}", tags=["own"], metadata={"k": 1})
    prompt.invoke({"a": 1}, {"callbacks": [Spy()], "tags": ["call"]})
    return seen


def case_optional_and_limited_placeholders():
    from langchain_core.prompts import ChatPromptTemplate, MessagesPlaceholder

    prompt = ChatPromptTemplate([("placeholder", "{past}"), MessagesPlaceholder("last", n_messages=1), "{q}"])
    given = {"last": ["one", ("ai", "two")], "q": "why"}
    schema = prompt.get_input_jsonschema()
    return [
        [prompt.input_variables, prompt.optional_variables, prompt.partial_variables],
        plain(prompt.invoke(given).messages),
        plain(prompt.partial(past=[{"role": "system", "content": "s"}]).invoke(given).messages),
        [schema["required"], {name: part["type"] for name, part in schema["properties"].items()}],
    ]


def case_chat_prompts_add_slice_and_show_themselves():
    from langchain_core.messages import AIMessage
    from langchain_core.prompts import ChatPromptTemplate, MessagesPlaceholder

    prompt = ChatPromptTemplate([("system", "{a}")]).partial(a="A") + AIMessage("{raw}") + [("user", "{b}")] + "{c}"
    return [
        [len(prompt), sorted(prompt.input_variables), prompt[2:].input_variables, type(prompt[0]).__name__],
        plain(prompt.format_messages(b="B", c="C")),
        (prompt + MessagesPlaceholder("rest")).pretty_repr(),
    ]


async def case_content_blocks_are_templates():
    from langchain_core.prompts import ChatPromptTemplate

    blocks = [
        "See {what}",
        {"type": "text", "text": "{blank}"},
        {"type": "image_url", "image_url": "data:{data}"},
        {"type": "image_url", "image_url": {"url": "{link}", "detail": "low"}},
        {"type": "text", "text": "{what}", "cache_control": {"type": "ephemeral"}},
    ]
    prompt = ChatPromptTemplate([("human", blocks)])
    values = {"what": "this", "blank": "", "data": "AAAA", "link": "http://127.0.0.1/a.png"}
    return prompt.input_variables, plain(prompt.invoke(values).messages), plain((await prompt.ainvoke(values)).messages)


def case_saved_forms_of_prompts():
    from langchain_core.load import dumpd
    from langchain_core.prompts import ChatMessagePromptTemplate, ChatPromptTemplate

    entries = [("placeholder", "{past}"), ChatMessagePromptTemplate.from_template("{a}", role="r")]
    return dumpd(ChatPromptTemplate([*entries, ("human", [{"image_url": "{link}"}, {"k": "{v}"}])]))


async def case_few_shot_with_templates():
    from langchain_core.prompts import FewShotPromptWithTemplates, PromptTemplate

    prompt = FewShotPromptWithTemplates(
        examples=PAIRS,
        example_prompt=PromptTemplate.from_template("{q}: {a}"),
        prefix=PromptTemplate.from_template("Give {kind}"),
        suffix=PromptTemplate.from_template("{word}:"),
        input_variables=[],
    )
    return prompt.input_variables, prompt.format(kind="opposites", word="in"), await prompt.aformat(kind="k", word="w")


async def case_semantic_selectors_search_a_store():
    from langchain_core import example_selectors as selectors
    from langchain_core.embeddings import Embeddings
    from langchain_core.vectorstores import InMemoryVectorStore

    class Letters(Embeddings):
        def embed_query(self, text):
            return [text.count(letter) + 0.01 for letter in "hotup"]

        def embed_documents(self, texts):
            return [self.embed_query(text) for text in texts]

    near = selectors.SemanticSimilarityExampleSelector.from_examples(
        PAIRS, Letters(), InMemoryVectorStore, k=1, input_keys=["q"], example_keys=["a"]
    )
    varied = await selectors.MaxMarginalRelevanceExampleSelector.afrom_examples(
        PAIRS, Letters(), InMemoryVectorStore, k=2, fetch_k=3, input_keys=["q"]
    )
    await varied.aadd_example({"q": "hoot", "a": "hush"})
    return near.select_examples({"q": "pup", "other": "hot"}), await varied.aselect_examples({"q": "hot"})


def case_list_parsers_stream_whole_items():
    from langchain_core import output_parsers as p

    texts = {
        p.CommaSeparatedListOutputParser: "red, dark green,blue",
        p.NumberedListOutputParser: "Sure:\n1. red\n\n2. dark green\n10. blue",
        p.MarkdownListOutputParser: "Sure:\n- red\n* dark green\n  - blue",
    }
    return [
        [kind().parse(text), streamed(kind(), text), digest(kind().get_format_instructions())]
        for kind, text in texts.items()
    ]


def case_json_patches_reach_into_lists_and_objects():
    from langchain_core.output_parsers import JsonOutputParser

    text = '{"a/b": [1, {"c": "long text"}, true], "d": {"e": null}}'
    return streamed(JsonOutputParser(diff=True), text, 5), digest(JsonOutputParser().get_format_instructions())


def case_pydantic_parser_streams_and_takes_version_1():
    from langchain_core.output_parsers import PydanticOutputParser
    from pydantic import v1

    class Trip(v1.BaseModel):
        city: str = v1.Field(description="Où")
        stops: List[str] = []

    parser = PydanticOutputParser(pydantic_object=Trip)
    growing = streamed(parser, '{"city": "Oslo", "stops": ["a", "b"]}', 6)
    return [trip.dict() for trip in growing], digest(parser.get_format_instructions()), parser.OutputType is Trip


def case_xml_parser():
    from langchain_core.output_parsers import XMLOutputParser

    parser = XMLOutputParser(parser="xml", tags=["a", "b"])
    body = "<a>\n <b>1 &amp; 2</b><c><d/><d>x</d></c></a>"
    return [
        [parser.parse(text) for text in (body, f"Here:\n```xml\n{body}\n```", f'<?xml encoding="UTF-8"?>\n{body}')],
        streamed(parser, f"Here: {body}\n```", 200),
        raises(lambda: parser.parse("<a><b></a>"), "Failed to parse XML format"),
        digest(parser.get_format_instructions()),
    ]


def case_function_call_parsers():
    from langchain_core.messages import AIMessage, AIMessageChunk
    from langchain_core.output_parsers import openai_functions as p
    from pydantic import BaseModel

    class Dog(BaseModel):
        name: str

    def call(arguments, kind=AIMessage, name="dog"):
        return kind(content="", additional_kwargs={"function_call": {"name": name, "arguments": arguments}})

    rex = call('{"name": "Rex"}')
    pieces = [call(part, AIMessageChunk, "") for part in ('{"na', 'me": "R', 'ex"}')]
    return [
        p.OutputFunctionsParser().invoke(rex),
        p.JsonOutputFunctionsParser(args_only=False).invoke(rex),
        list(p.JsonKeyOutputFunctionsParser(key_name="name").transform(iter(pieces))),
        p.PydanticOutputFunctionsParser(pydantic_schema={"dog": Dog}).invoke(rex).name,
        p.PydanticAttrOutputFunctionsParser(pydantic_schema=Dog, attr_name="name").invoke(rex),
        raises(lambda: p.JsonOutputFunctionsParser().invoke(call("{")), "Could not parse function call data"),
        raises(lambda: p.OutputFunctionsParser().invoke(AIMessage("")), "Could not parse function call"),
        raises(lambda: p.OutputFunctionsParser().invoke("text"), "chat generation"),
    ]


def case_tool_call_parsers_stream_and_refuse():
    from langchain_core.messages import AIMessage, AIMessageChunk
    from langchain_core.output_parsers import openai_tools as p

    def piece(arguments, name=None):
        return AIMessageChunk("", tool_call_chunks=[{"name": name, "args": arguments, "id": name, "index": 0}])

    wire = {"id": "1", "function": {"name": "f", "arguments": json.dumps({"a": 1})}}
    broken = {"id": "2", "function": {"name": "g", "arguments": "{]"}}
    return [
        list(p.JsonOutputToolsParser().transform(iter([piece("", "f"), piece('{"a": "x'), piece('y"}')]))),
        [p.parse_tool_call(wire), p.parse_tool_call(wire, return_id=False), p.make_invalid_tool_call(broken, "bad")],
        raises(lambda: p.parse_tool_calls([wire, broken]), "Function g arguments", "are not valid JSON"),
        p.JsonOutputToolsParser(first_tool_only=True).invoke(AIMessage("none")),
    ]
