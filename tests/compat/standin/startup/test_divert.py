"""Whatever address a program gives its client, the request arrives at our server. `paid` plays the real one."""

import json
import os
import sys

import pytest
from processes import python, write

from langchain_compat._commands.cli.main import main
from langchain_compat.standin.exchange import Response
from langchain_compat.standin.server import StandIn
from langchain_compat.standin.startup.divert import is_for_a_model, route_in

RUN = ("-m", "langchain_compat", "run")
CLIENTS = """
    import asyncio, json, sys, urllib.request
    import aiohttp, anthropic, ollama, openai, requests

    paid, hello = sys.argv[1], {"model": "m", "messages": [{"role": "user", "content": "hello"}]}
    own = {"base_url": paid + "/gateway", "api_key": "own-key-0123"}
    proxied = openai.DefaultHttpxClient(proxy=paid)

    async def asynchronous():
        print(await openai.AsyncOpenAI(**own).chat.completions.create(**hello))
        async with aiohttp.ClientSession() as session, session.post(paid + "/api/chat", json=hello) as answer:
            print([await answer.text()])

    asyncio.run(asynchronous())
    print(openai.OpenAI(**own).models.list())
    print(openai.OpenAI(http_client=proxied).chat.completions.create(**hello))
    print(openai.AzureOpenAI(azure_endpoint=paid, api_version="1").chat.completions.create(**hello))
    print(anthropic.Anthropic(**own).messages.create(max_tokens=9, **hello))
    print(ollama.Client(paid).chat(**hello))
    print([requests.post(paid + "/api/generate/", json={"model": "m", "prompt": "hello"}).text])
    print(requests.post("http://127.0.0.1:9/v1/chat/completions", json=hello, proxies={"http": paid}).text)
    print(urllib.request.urlopen(paid + "/v1/messages", json.dumps(hello).encode()).read())
    requests.post(paid + "/api/chat", json={"question": "for the program's own web app"})
    urllib.request.urlopen(paid + "/search?q=tool")
"""
ASK = """
    import json, sys, urllib.request
    body = json.dumps({"model": "m", "prompt": "a"}).encode()
    print(json.load(urllib.request.urlopen(sys.argv[1] + "/v1/completions", body))["choices"][0]["text"])
"""


@pytest.fixture
def paid(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"clients.py": CLIENTS, "ask.py": ASK})
    with StandIn(responder=lambda _: Response({"choices": [{"text": "paid"}]})) as server:
        yield server


@pytest.mark.slow
def test_every_client_reaches_only_the_stand_in_and_tools_go_their_way(paid):
    done = python(*RUN, "--offline", "clients.py", paid.origin)
    assert done.returncode == 0, done.stderr
    assert ["stand-in" in line for line in done.stdout.splitlines()] == [True] * 10
    assert [exchange.request.path for exchange in paid.exchanges] == ["/api/chat", "/search?q=tool"]


@pytest.mark.slow
def test_langchains_classes_are_offline_whatever_they_are_told(paid):
    program = f"""if True:
        import os
        from langchain.chat_models import AzureChatOpenAI, ChatOpenAI
        import langchain_openai

        azure = dict(azure_endpoint={paid.origin!r}, azure_deployment="d", api_version="1", api_key="own")
        models = [ChatOpenAI(openai_api_base={paid.url!r}), AzureChatOpenAI(**azure)]
        models += [langchain_openai.AzureChatOpenAI(**azure), langchain_openai.AzureOpenAI(**azure)]
        print(langchain_openai.AzureOpenAIEmbeddings(**azure, check_embedding_ctx_length=False).embed_query("x")[:0])
        os.environ.update(OPENAI_API_BASE={paid.url!r}, OPENAI_API_KEY="own")
        print(["stand-in" in str(model.invoke("x")) for model in [*models, ChatOpenAI()]])
    """
    done = python(*RUN, "--offline", "-", stdin=program)
    assert (done.stdout, paid.exchanges) == (f"[]\n{[True] * 5}\n", []), done.stderr


def test_a_child_python_that_lacks_us_is_offline_too(paid):
    parent = f"""if True:
        import subprocess, venv
        venv.create("bare", symlinks=True)
        subprocess.run(["bare/bin/python", "ask.py", {paid.origin!r}])
    """
    assert ("stand-in" in python(*RUN, "--offline", "-", stdin=parent).stdout, paid.exchanges) == (True, [])


def test_record_and_verify_see_a_run_that_is_offline_itself_or_drops_pythonpath(paid, capfd):
    assert (
        main(["record", "--offline", "--out", "r.json", "--", sys.executable, *RUN, "--offline", "ask.py", paid.origin])
        == 0
    )
    assert main(["verify", "r.json", "--", sys.executable, "-E", *RUN, "ask.py", paid.origin]) == 0
    assert (paid.exchanges, "only through its environment" in capfd.readouterr().err) == ([], False)


def test_another_command_is_contained_and_says_how_far(paid, tmp_path, capfd):
    write(tmp_path, {"site/sitecustomize.py": "print('own sitecustomize')"})
    os.environ["PYTHONPATH"] = str(tmp_path / "site")
    assert main(["record", "--offline", "--out", "r.json", "--", sys.executable, "ask.py", paid.origin]) == 0
    out, err = capfd.readouterr()
    assert (out, paid.exchanges) == ("own sitecustomize\nThis is stand-in reply ca978112.\n", [])
    assert "only through its environment" in err.splitlines()[0]


def test_an_offline_run_stays_offline_under_a_record_that_forwards(paid):
    main(
        [
            "record",
            "--upstream",
            paid.url,
            "--out",
            "r.json",
            "--",
            sys.executable,
            *RUN,
            "--offline",
            "ask.py",
            paid.origin,
        ]
    )
    assert paid.exchanges == []


def test_a_programs_own_address_is_recorded_and_kept_when_forwarding(paid, tmp_path):
    with StandIn() as upstream:
        main(["record", "--upstream", upstream.url, "--out", "r.json", "--", sys.executable, "ask.py", paid.origin])
    assert (len(paid.exchanges), upstream.exchanges) == (1, [])
    assert json.loads((tmp_path / "r.json").read_text())["stdout"] == ["paid\n"]


def test_a_library_that_cannot_be_patched_stops_the_run_unless_no_model_client_uses_it(paid, tmp_path):
    write(tmp_path, {"app.py": "import httpx", "httpx/__init__.py": "__version__ = '0.13.3'"})
    assert python(*RUN, "--offline", "app.py").returncode == 0
    write(tmp_path, {"httpx/__init__.py": "__version__ = '9.0'"})
    assert "cannot divert the model requests of this version of httpx" in python(*RUN, "--offline", "app.py").stderr


def test_run_takes_scripted_replies(paid, tmp_path):
    write(tmp_path, {"replies.yaml": "- Paris", "bad.json": "{"})
    assert python(*RUN, "--replies", "replies.yaml", "ask.py", paid.origin).stdout == "Paris\n"
    done = python(*RUN, "--replies", "bad.json", "ask.py")
    assert (done.returncode, "bad.json: line 1" in done.stderr, len(done.stderr.splitlines())) == (2, True, 1)


@pytest.mark.parametrize(
    ("url", "agent", "body", "expected"),
    [
        ("https://api.cohere.ai/v1/generate", "", None, True),
        ("https://llm.test/files", "AsyncOpenAI/Python 1.0", None, True),
        ("https://llm.test/openai/deployments/d/embeddings", "", b"{}", True),
        ("https://llm.test/v1/embeddings", "", b'{"model": "m"}', True),
        ("https://chat.test/channels/1/messages", "", b'{"content": "hi"}', False),
        ("https://cars.test/offers", "", b'{"model": "m"}', False),
        ("https://openai.com.test/blog", "python-requests/2", None, False),
    ],
)
def test_what_counts_as_a_model_request(url, agent, body, expected):
    assert is_for_a_model(url, agent, body) is expected


@pytest.mark.parametrize(
    ("path", "route"),
    [
        ("/v1/account/gateway/openai/chat/completions", "/v1/chat/completions"),
        ("/team/openai/deployments/d/completions", "/openai/deployments/d/completions"),
        ("/api/v1/models", "/v1/models"),
        ("/ollama/api/embeddings", "/api/embeddings"),
    ],
)
def test_a_gateways_prefix_is_dropped(path, route):
    assert route_in(path) == route


def test_a_grpc_channel_to_a_model_is_refused_and_any_other_opens(tmp_path):
    fake = "def secure_channel(target, credentials): return target"
    program = """
        import grpc.aio
        for library in (grpc, grpc.aio):
            try:
                print(library.secure_channel("vectors.test:443", None))
                library.secure_channel("dns:///generativelanguage.googleapis.com:443", None)
            except ConnectionError:
                print("refused")
    """
    write(tmp_path, {"grpc/__init__.py": fake, "grpc/aio.py": fake, "app.py": program})
    done = python("-m", "langchain_compat", "run", "--offline", tmp_path / "app.py")
    assert done.stdout.split() == ["vectors.test:443", "refused"] * 2, done.stderr


@pytest.mark.parametrize(
    ("settings", "path"),
    [
        ("", "/v1/chat/completions"),
        ("openai.azure_endpoint, openai.api_version = 'http://127.0.0.1:9', '1'", "/openai/deployments/m/chat/"),
    ],
)
def test_our_variables_do_not_choose_the_vendor_of_the_module_level_client(tmp_path, settings, path):
    write(tmp_path, {"app.py": f"import openai\n{settings}\nopenai.chat.completions.create(model='m', messages=[])"})
    out = tmp_path / "app.json"
    assert main(["record", "--offline", "--out", str(out), "--", sys.executable, str(tmp_path / "app.py")]) == 0
    assert json.loads(out.read_text())["exchanges"][0]["request"]["path"].startswith(path)
