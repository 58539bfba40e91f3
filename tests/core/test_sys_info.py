import pydantic

from langchain_compat_core.sys_info import print_sys_info


def test_the_report_names_versions_and_what_is_absent(capsys):
    print_sys_info(additional_pkgs=["No_Such_Package"])
    lines = capsys.readouterr().out.splitlines()
    assert {f"> pydantic: {pydantic.VERSION}", "> no-such-package: not installed"} <= set(lines)
