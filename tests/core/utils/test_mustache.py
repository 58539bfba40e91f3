from types import SimpleNamespace

from langchain_compat_core.utils.mustache import render


def test_private_attributes_and_methods_are_not_data():
    data = {"user": SimpleNamespace(_key="k"), "words": ["a"], "title": "T"}
    assert render("{{user._key}}{{user.__class__}}|{{#words}}{{title}}{{/words}}", data) == "|T"


def test_falsy_items_of_a_list_are_kept():
    assert render("{{#ns}}{{.}},{{/ns}}", {"ns": [0, 1]}) == "0,1,"
