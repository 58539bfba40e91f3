"""Each file here was written by the release that names its folder."""

from pathlib import Path

import pytest
from kit import openai_server

from langchain_compat._seam import BaseRetriever, Document, HumanMessage, SavedFileError, SystemMessage
from langchain_compat.load.classes import UnavailableClassError, class_for_id, class_for_type
from langchain_compat.load.loading import load_chain
from langchain_compat.load.revival import revive
from langchain_compat.load.source import SavedSource
from langchain_compat_mapping.saved_types import SAVED_TYPES
from langchain_compat_mapping.serializable import SERIALIZABLE_MAPPING

FILES = Path(__file__).parent / "files"
PLACE = {"place": "Cork"}


class Shelf(BaseRetriever):
    def _get_relevant_documents(self, query, *, run_manager=None):
        return [Document(page_content="At nine.")]


def ask(file, given=PLACE, *replies, config=None, **options):
    with openai_server(*replies or ["Yes."] * 3) as server:
        revived = revive(FILES / file, endpoint=f"http://127.0.0.1:{server.server_port}/v1", **options)
        answer = revived.value.invoke(given, config)
    return answer, server.requests


@pytest.mark.parametrize(
    ("file", "sent"),
    [
        ("0.0.140/untyped_chat.yaml", {"temperature": 0, "stop": ["z"], "callback_manager": None}),
        ("0.0.180/chat_keywords.json", {"temperature": 0, "stop": ["z"], "top_p": 0.5}),
        ("0.0.240/chat.lc.json", {"temperature": 0.7, "model": "gpt-3.5-turbo"}),
        ("0.0.300/fallbacks.lc.json", {"temperature": 0.7}),
        ("0.1.20/partner_chat.lc.json", {"temperature": 0, "stop": ["z"], "model": "gpt-4o"}),
        ("0.2.17/bound_model.json", {"stop": ["z"]}),
        ("0.2.17/itemgetter.lc.json", {"prompt": ["Cork"]}),
        ("0.2.17/memory.lc.json", {"prompt": ["Human: a\nAI: b Cork"]}),
        ("0.3.30/few_shot.lc.json", {"prompt": ["1!\n\n2!\n\nCork"]}),
        ("0.3.30/partner_chat.lc.json", {"temperature": None}),
    ],
)
def test_a_revived_file_sends_what_its_writer_sent(file, sent):
    _, [request] = ask(file)
    assert {key: request["body"].get(key) for key in sent} == sent


@pytest.mark.parametrize(
    ("file", "given", "route"),
    [
        ("0.0.100/azure_as_openai.json", "Hi", "completions"),
        ("0.0.240/azure_chat.yaml", PLACE, "chat/completions"),
        ("0.2.17/partner_azure.json", PLACE, "chat/completions"),
    ],
)
def test_every_spelling_of_azure_reaches_the_deployment(file, given, route):
    _, [request] = ask(file, given)
    assert request["path"].partition("?")[0] == f"/openai/deployments/dep/{route}"


def test_the_old_default_model_is_kept_and_noted():
    revived = revive(FILES / "0.0.240/default_model.lc.json", secrets_map={"OPENAI_API_KEY": "k"})
    assert revived.value.model_name == "text-davinci-003"
    assert "model_name: this was never saved" in revived.notes[0]


def test_a_type_that_subclasses_inherited_is_taken_for_the_releases_own_with_a_note():
    assert ask("0.0.240/list_parser.yaml", "x", "a, b")[0]["text"] == ["a", "b"]
    [note] = revive(FILES / "0.0.240/list_parser.yaml", endpoint="http://127.0.0.1:9/v1").notes
    assert "output_parser: this is taken for CommaSeparatedListOutputParser" in note


def test_renamed_classes_and_yaml_tags_load():
    assert ask("0.0.300/json_parser.lc.json", PLACE, '{"a": 1}')[0]["text"] == {"a": 1}
    assert revive(FILES / "0.0.354/xml_parser.yaml", endpoint="http://127.0.0.1:9").value.output_parser.tags == ["a"]


def test_configurable_fields_keep_their_options():
    _, [request] = ask("0.0.344/configurable.lc.json", config={"configurable": {"t": 0.9}})
    assert (request["body"]["temperature"], request["body"]["max_tokens"]) == (0.9, 4)


def test_the_parts_of_an_early_map_reduce_move_to_its_reduce_chain():
    chain = load_chain(FILES / "0.0.100/map_reduce.yaml", secrets_map={"OPENAI_API_KEY": "k"})
    assert chain.reduce_documents_chain.collapse_documents_chain.llm_chain.prompt.template == "c{summaries} {question}"


@pytest.mark.parametrize(
    ("file", "path", "role"),
    [
        ("0.0.240/retrieval_qa.json", "retriever", "retriever"),
        ("0.0.240/few_shot.lc.json", "prompt", "prompt"),
        ("0.0.240/chat_prompt.json", "prompt.messages.0", "message"),
        ("0.0.354/azure_chat.json", "llm.deployment_name", "deployment_name"),
        ("0.3.30/partial_function.lc.json", "prompt.partial_variables.day", "function"),
    ],
)
def test_a_part_that_was_never_saved_is_named(file, path, role):
    with pytest.raises(SavedFileError, match="parts=") as caught:
        revive(FILES / file, endpoint="http://127.0.0.1:9/v1")
    assert (caught.value.file, caught.value.path, caught.value.part.role) == (str(FILES / file), path, role)


def test_one_error_names_every_missing_part_and_no_key():
    with pytest.raises(SavedFileError) as caught:
        revive(FILES / "0.3.30/agent.yaml", endpoint="http://127.0.0.1:9")
    assert caught.value.path == "llm_chain.output_parser"
    assert "Also missing: llm_chain.prompt" in str(caught.value)
    assert "output_parser:" in (FILES / "0.3.30/agent.yaml").read_text().splitlines()[caught.value.line - 1]
    assert "sk-test" not in str(caught.value)


def test_parts_come_by_callback_keyword_or_path_in_any_notation():
    asked = []
    _, [request] = ask("0.0.240/retrieval_qa.json", "When?", supply=lambda part: asked.append(part[:2]) or Shelf())
    assert (asked, request["body"]["prompt"]) == ([("retriever", "retriever")], ["At nine. When?"])
    shelf = Shelf()
    chain = load_chain(FILES / "0.0.240/retrieval_qa.json", retriever=shelf, secrets_map={"OPENAI_API_KEY": "k"})
    assert chain.retriever is shelf
    parts = {"prompt/messages[0]": SystemMessage("s"), "kwargs.prompt.messages.1": ("human", "To {place}")}
    _, [request] = ask("0.0.240/chat_prompt.json", parts=parts)
    assert [message["content"] for message in request["body"]["messages"]] == ["s", "To Cork"]


def test_a_path_that_is_not_in_the_file_is_refused():
    with pytest.raises(SavedFileError, match="no such path"):
        ask("0.0.240/chat.lc.json", parts={"lmm": None})


def test_kind_format_and_stored_addresses_are_reported():
    revived = revive(FILES / "0.3.30/few_shot.lc.json", endpoint="http://127.0.0.1:9/v1")
    assert revived[1:3] == ("chain", "lc")
    assert revived.addresses == {"llm.openai_api_base": "https://endpoint.invalid/v1"}
    assert revived.value.llm.openai_api_base == "http://127.0.0.1:9/v1"
    history = revive(SavedSource([{"type": "human", "data": {"content": "Hi", "id": "1", "example": False}}]))
    assert history[:3] == ([HumanMessage("Hi", id="1")], "messages", "messages")


@pytest.mark.own_core
def test_every_name_in_the_tables_is_a_class_or_a_stated_refusal():
    lookups = [(class_for_id, (serial_id,)) for serial_id in SERIALIZABLE_MAPPING]
    lookups += [(class_for_type, (kind, name)) for kind, types in SAVED_TYPES.items() for name in types]
    for find, arguments in lookups:
        try:
            outcome = find(*arguments)
        except UnavailableClassError as error:
            outcome = str(error)
        assert isinstance(outcome, type) or any(why in outcome for why in ("pip install", "removed", "register_class"))
