import pytest

from langchain_compat_core._support.settings import SettingError, setting


def test_a_setting_is_read_when_it_is_used(monkeypatch):
    assert setting("allow_jinja2") is None
    monkeypatch.setenv("LANGCHAIN_COMPAT_ALLOW_JINJA2", "1")
    monkeypatch.setenv("LANGCHAIN_COMPAT_TRUSTED_ENDPOINTS", "http://a, http://b")
    assert (setting("allow_jinja2"), setting("trusted_endpoints")) == (True, ["http://a", "http://b"])


def test_a_wrong_value_names_its_variable_and_the_choices(monkeypatch):
    monkeypatch.setenv("LANGCHAIN_COMPAT_CORE", "ours")
    with pytest.raises(SettingError, match=r"LANGCHAIN_COMPAT_CORE='ours'.*'own' or 'host'"):
        setting("core")
