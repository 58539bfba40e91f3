import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from langchain_compat._seam import FakeListLLM, PromptTemplate, RunnableLambda
from langchain_compat.chains.llm import LLMChain
from langchain_compat.chains.web import APIChain, LLMRequestsChain


class Pages(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.server.visits.append((self.path, self.headers["X-Key"]))
        _, redirected, target = self.path.partition("/go?")
        self.send_response(302 if redirected else 200)
        self.send_header("Location", target)
        self.end_headers()
        self.wfile.write("<script>x()</script><p>Nine &amp; née</p>".encode())


@pytest.fixture
def sites():
    servers = [HTTPServer(("127.0.0.1", 0), Pages) for _ in range(2)]
    for server in servers:
        server.visits, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield servers
    for server in servers:
        server.shutdown()
        server.server_close()


def asking_for(url, **settings):
    return APIChain.from_llm_and_api_docs(FakeListLLM(responses=[url, "done"]), "docs", {"X-Key": "k"}, **settings)


async def test_an_allowed_site_is_fetched_with_the_headers(sites):
    home, _ = sites
    assert await asking_for(f" {home.url}/a b\n", limit_to_domains=[home.url]).arun("?") == "done"
    assert home.visits == [("/a%20b", "k")]


def test_nothing_is_fetched_until_domains_are_listed(sites):
    with pytest.raises(ValueError, match="limit_to_domains"):
        asking_for(sites[0].url).run("?")
    assert sites[0].visits == []


@pytest.mark.parametrize("url", ["{other}/", "{home}/go?{other}/", "{home}@{other_host}/", "file:///dev/null"])
def test_no_other_site_is_reached(sites, url):
    home, other = sites
    url = url.format(home=home.url, other=other.url, other_host=other.url.removeprefix("http://"))
    with pytest.raises(ValueError, match="not in the allowed domains"):
        asking_for(url, limit_to_domains=[home.url]).run("?")
    assert other.visits == []


def test_headers_do_not_follow_a_redirect_to_another_allowed_site(sites):
    home, other = sites
    asking_for(f"{home.url}/go?{other.url}/b", limit_to_domains=[home.url, other.url]).run("?")
    assert other.visits == [("/b", None)]


@pytest.mark.hosted
def test_redirects_are_checked_for_the_community_wrapper_too(sites):
    from langchain_community.utilities.requests import TextRequestsWrapper

    home, other = sites
    chain = asking_for(f"{home.url}/go?{other.url}/", limit_to_domains=[home.url])
    chain.requests_wrapper = TextRequestsWrapper()
    with pytest.raises(ValueError, match="not in the allowed domains"):
        chain.run("?")
    assert other.visits == []


def test_a_page_reaches_the_prompt_as_its_visible_text(sites):
    echo = LLMChain(
        llm=RunnableLambda(lambda p: p.to_string()), prompt=PromptTemplate.from_template("{requests_result}")
    )
    assert LLMRequestsChain(llm_chain=echo, limit_to_domains=[sites[0].url]).run(sites[0].url) == "Nine & née"
