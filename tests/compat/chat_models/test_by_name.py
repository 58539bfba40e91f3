import pytest
from kit import openai_server

from langchain_compat.chat_models import init_chat_model


@pytest.mark.parametrize(("name", "sent"), [("gpt-4o", "gpt-4o"), ("openai:ft:mine", "ft:mine")])
def test_the_provider_is_read_from_the_name(name, sent):
    with openai_server("hello") as server:
        assert init_chat_model(name, temperature=0).invoke("hi").content == "hello"
    body = server.requests[0]["body"]
    assert (body["model"], body["temperature"]) == (sent, 0)


async def test_each_call_may_choose_the_listed_fields():
    def ring(number: int) -> None:
        """Ring a number."""

    with openai_server("hello") as server:
        model = init_chat_model("gpt-a", configurable_fields=["model"], config_prefix="x", temperature=0)
        model.bind_tools([ring]).invoke("hi", {"configurable": {"x_model": "gpt-b", "x_temperature": 1}})
        await model.with_config(configurable={"x_model": "gpt-c"}).ainvoke("hi")
        assert "".join(chunk.content for chunk in model.stream("hi")) == "hello"
    bodies = [request["body"] for request in server.requests]
    sent = [(body["model"], body["temperature"], "tools" in body) for body in bodies]
    assert sent == [("gpt-b", 0, True), ("gpt-c", 0, False), ("gpt-a", 0, False)]


@pytest.mark.parametrize(
    ("use", "error", "message"),
    [
        (lambda: init_chat_model("mystery"), ValueError, "Unable to infer model provider"),
        (lambda: init_chat_model("m", model_provider="acme"), ValueError, "Unsupported model_provider='acme'"),
        (lambda: init_chat_model("grok-2"), ImportError, "pip install langchain-xai"),
        (lambda: init_chat_model().invoke("hi"), TypeError, "No model was named"),
    ],
)
def test_a_model_that_cannot_be_made_says_why(use, error, message):
    with pytest.raises(error, match=message):
        use()
