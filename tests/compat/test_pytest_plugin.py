from processes import python, write


def test_the_flag_serves_old_paths_even_to_conftest(tmp_path):
    write(tmp_path, {"conftest.py": "import langchain.chains", "test_old.py": "def test_it(): pass"})
    command = ["-m", "pytest", "-q", "-p", "langchain_compat.pytest_plugin"]
    options = {"cwd": tmp_path, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    assert "1 passed" in python(*command, "--langchain-compat", **options).stdout
    assert "No module named 'langchain" in python(*command, **options).stderr
