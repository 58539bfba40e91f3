import importlib

import pytest
from processes import output_of


def test_a_name_is_served_where_langchain_core_has_it():
    from langchain_compat_core.runnables import RunnableSequence as from_package
    from langchain_compat_core.runnables.base import RunnableSequence

    assert (
        from_package
        is RunnableSequence
        is vars(importlib.import_module(RunnableSequence.__module__))["RunnableSequence"]
    )


def test_a_function_keeps_its_name_when_its_module_is_imported():
    module = importlib.import_module("langchain_compat_core.load.load")
    from langchain_compat_core.load import load

    assert load is module.load


def test_serializable_mapping_is_served_by_the_core():
    from langchain_compat_core.load.mapping import SERIALIZABLE_MAPPING

    from langchain_compat_mapping import serializable

    assert SERIALIZABLE_MAPPING is serializable.SERIALIZABLE_MAPPING


def test_a_name_that_no_release_had_is_an_import_error():
    with pytest.raises(ImportError, match="cannot import name 'Telegram'"):
        from langchain_compat_core.messages import Telegram  # noqa: F401


def test_the_core_works_without_the_legacy_layer():
    source = """
        import sys
        from langchain_compat_core.messages import *
        print(AIMessage("hi").type, "langchain_compat" in sys.modules)
    """
    assert output_of(source) == "ai False"
