"""Every provider's content as standard blocks, and as OpenAI's messages."""

import copy
import re

from kit import pinned, raises

URL = "https://example.com/a"
PNG = "data:image/png;base64,QUJD"
PDF = "data:application/pdf;base64,QUJD"
CALL = {"name": "add", "args": {"a": 1}, "id": "c1"}
OTHER_CALL = {"name": "sub", "args": {}, "id": "c2"}
PIECE = {"name": "add", "args": '{"a"', "id": "c1", "index": 2}


def stable(value):
    if isinstance(value, list):
        return [stable(item) for item in value]
    if isinstance(value, dict):
        return {k: stable(v) for k, v in value.items() if not (k == "id" and re.fullmatch("lc_.{36}", str(v)))}
    return value


def as_input(*blocks):
    from langchain_core.messages import HumanMessage

    return [stable(HumanMessage([block]).content_blocks) for block in blocks]


def answer(provider, content, metadata=None, **fields):
    from langchain_core.messages import AIMessage, AIMessageChunk

    kind = AIMessageChunk if "tool_call_chunks" in fields else AIMessage
    metadata = {"model_provider": provider, **(metadata or {})}
    return stable(kind(copy.deepcopy(content), response_metadata=metadata, **fields).content_blocks)


def whole_and_streamed(provider, content, **more):
    return [
        answer(provider, content, tool_calls=[CALL, OTHER_CALL], **more),
        answer(provider, content, tool_call_chunks=[], **more),
        answer(provider, content, tool_call_chunks=[PIECE], **more),
        answer(provider, content, tool_call_chunks=[PIECE], chunk_position="last", **more),
    ]


@pinned("1.x")
def case_input_of_release_0_3():
    return as_input(
        {"type": "image", "source_type": "url", "url": URL, "id": "i", "alt": "x", "empty": None},
        {"type": "audio", "source_type": "id", "id": "f", "mime_type": "audio/wav"},
        {"type": "file", "source_type": "text", "url": "words", "mime_type": "text/markdown"},
        {"type": "file", "source_type": "text", "text": "words", "id": "t"},
        {"type": "file", "source_type": "base64"},
        {"type": "video", "source_type": "url", "url": URL},
    )


@pinned("1.x")
def case_input_for_openai():
    return as_input(
        {"type": "image_url", "image_url": PNG},
        {"type": "image_url", "image_url": {"url": URL, "size": 3}, "detail": "low"},
        {"type": "image_url", "image_url": {"url": URL}, "odd": 1},
        {"type": "input_audio", "input_audio": {"data": "QUJD", "format": "wav", "rate": 8}, "note": "n"},
        {"type": "file", "file": {"file_id": "f", "filename": "a.pdf"}},
        {"type": "file", "file": {"file_data": "not a uri"}},
        {"type": "input_image", "image_url": PNG, "detail": "low"},
        {"type": "input_image", "file_id": "f"},
        {"type": "input_file", "file_data": "raw", "file_url": URL},
        {"type": "input_file", "file_data": PDF, "filename": "a.pdf"},
        {"type": "input_file"},
        {"type": "reasoning", "id": "r", "summary": [], "encrypted_content": "e", "index": 1},
        {"type": "reasoning", "summary": [{"text": "a"}, {"text": "b", "index": 1}], "status": "s", "index": 0},
    )


@pinned("1.x")
def case_input_for_anthropic_google_and_bedrock():
    return as_input(
        {"type": "image", "source": {"type": "file", "file_id": "f"}, "cache_control": {"type": "ephemeral"}},
        {"type": "image", "source": {"type": "base64"}},
        {"type": "document", "source": {"type": "url", "url": URL}},
        {"type": "document", "source": {"type": "content", "content": []}},
        {"type": "thinking", "thinking": "hm", "signature": "s", "index": 0},
        {"type": "code_execution_result", "outcome": 2},
        {"type": "non_standard", "value": {"text": "inside"}},
        {"document": {"format": "csv", "source": {"text": "a,b"}}},
        {"image": {"format": "png", "source": {"bytes": "QUJD"}, "name": "n"}},
        {"text": ""},
    )


@pinned("1.x")
def case_anthropic_answers():
    citations = [
        {"type": "char_location", "cited_text": "t", "document_title": None, "start_char_index": 0},
        {"type": "search_result_location", "cited_text": "t", "title": "T"},
        {"type": "web_search_result_location", "url": URL},
    ]
    content = [
        {"type": "text", "text": "a", "citations": citations, "index": 0},
        {"type": "tool_use", "id": "c1", "name": "add", "input": {}, "caller": {"type": "direct"}, "index": 1},
        {"type": "input_json_delta", "partial_json": "{", "index": 1},
        {"type": "server_tool_use", "name": "code_execution", "input": {}, "id": "s", "index": 2, "odd": 1},
        {"type": "mcp_tool_use", "name": "n", "input": {}, "partial_json": '{"q": 1}', "id": "m", "server_name": "v"},
        {"type": "web_search_tool_result", "tool_use_id": "s", "content": {"error_code": "busy"}, "index": 3},
        {"type": "mcp_tool_result", "tool_use_id": "m", "content": [], "is_error": False},
        {"type": "redacted_thinking", "data": "x", "index": 4},
    ]
    refused = {"stop_reason": "refusal", "stop_details": {"category": "c", "explanation": "No."}}
    return whole_and_streamed("anthropic", content), answer("anthropic", "", refused)


@pinned("1.x")
def case_bedrock_answers():
    content = [
        {"type": "text", "text": "a", "citations": [{"title": "T", "source_content": [{"text": "x"}], "location": 1}]},
        {"type": "reasoning_content", "reasoning_content": {"redacted_content": "r"}, "index": 1, "odd": 2},
        {"type": "tool_use", "id": "c1", "name": "add", "input": "", "index": 2},
        {"type": "input_json_delta", "index": 2},
    ]
    return [
        whole_and_streamed("bedrock_converse", content),
        whole_and_streamed("bedrock-converse", ""),
        whole_and_streamed("bedrock", "", metadata={"model_name": "Claude-x"}),
        whole_and_streamed("bedrock", "a"),
    ]


@pinned("1.x")
def case_google_answers():
    grounding = {
        "grounding_chunks": [{"web": {"uri": URL, "title": "T"}}, {"maps": {"uri": URL, "placeId": "p"}}],
        "grounding_supports": [{"segment": {"text": "a", "end_index": 1}, "grounding_chunk_indices": [0, 1, 5]}],
    }
    content = [
        "a",
        {"type": "thinking", "thinking": "hm", "signature": "s", "index": 0},
        *({"type": "image_url", "image_url": {"url": url}} for url in (PNG, "QUJD", URL)),
        {"type": "file_data", "file_uri": URL},
        {"type": "executable_code", "executable_code": "1"},
        {"type": "code_execution_result", "code_execution_result": "1", "index": 3},
        {"type": "odd", "index": 4},
    ]
    more = {
        "metadata": {"grounding_metadata": grounding, "finish_reason": "FinishReason.SAFETY"},
        "additional_kwargs": {"audio": b"ABC"},
    }
    blocked = answer("google_genai", "", {"prompt_feedback": {"block_reason": "OTHER"}})
    return (
        whole_and_streamed("google_genai", content, **more)[::2],
        whole_and_streamed("google_vertexai", "a", **more)[0],
        blocked,
    )


@pinned("1.x")
def case_groq_and_unknown_providers():
    executed = [
        {"type": "search", "arguments": '{"q": 1}', "output": "o", "search_results": [1]},
        {"type": "python", "arguments": '{"code": "print("x")"}', "output": "x"},
        {"type": "function", "name": "python", "arguments": "1 + 1"},
    ]
    extras = {"reasoning_content": "hm", "executed_tools": executed}
    return answer("groq", "a", additional_kwargs=extras, tool_calls=[CALL]), whole_and_streamed("acme", "")


@pinned("1.x")
def case_openai_responses():
    notes = [{"type": "file_citation", "filename": "f", "file_id": "i", "index": 3}, {"type": "odd"}]
    calls = [
        {"type": "function_call", "call_id": "c1", "id": "fc", "status": "completed", "index": 1},
        {"type": "function_call", "call_id": "none"},
    ]
    items = [
        {"type": "text", "annotations": notes, "index": 0},
        {"type": "refusal", "refusal": "No.", "id": "m", "odd": 1},
        {"type": "image_generation_call", "result": "QUJD", "output_format": "png", "id": "g", "index": 2},
        {
            "type": "web_search_call",
            "id": "w",
            "action": {"query": "q", "sources": [1]},
            "status": "failed",
            "index": 3,
        },
        {"type": "file_search_call", "id": "f", "queries": ["q"], "results": [1], "status": "searching", "odd": 1},
        {"type": "code_interpreter_call", "id": "i", "code": "1", "outputs": [], "status": "completed", "box": "b"},
        {"type": "mcp_call", "id": "m", "name": "n", "arguments": '{"a": 1}', "server_label": "s", "output": "o"},
        {"type": "mcp_call", "id": "m", "arguments": "{", "error": "e", "status": "failed", "index": 4},
        {"type": "mcp_list_tools", "id": "l", "tools": [1], "server_label": "s", "index": 5},
        {"type": "tool_search_call", "id": "t", "execution": "server", "arguments": {"q": 1}, "index": 6},
        {"type": "tool_search_output", "id": "t", "execution": "server", "status": "completed", "tools": [1]},
        {"type": "computer_call", "index": 7},
    ]
    return answer("openai", items), whole_and_streamed("openai", calls)


@pinned("1.x")
def case_openai_completions_and_the_layout_of_release_0_3():
    extras = {
        "reasoning": {"id": "r", "summary": [{"text": "hm"}]},
        "refusal": "No.",
        "tool_outputs": [{"type": "odd"}, {"type": "computer_call"}],
        "__openai_function_call_ids__": {"c1": "fc"},
    }
    return (
        whole_and_streamed("openai", "a", additional_kwargs={"refusal": "No."}),
        whole_and_streamed("openai", [{"type": "text", "text": "a"}], additional_kwargs=extras, id="msg_1")[::2],
    )


@pinned("1.x")
def case_factories():
    from langchain_core.messages import content as c

    made = [
        c.create_text_block("t", index=0, type="x", empty=None),
        c.create_image_block(base64="QUJD", id="i"),
        c.create_plaintext_block("t", title="T"),
        c.create_tool_call("add", {}),
        c.create_reasoning_block(),
        c.create_citation(url=URL, start_index=0),
        c.create_non_standard_block({"a": 1}),
    ]
    refused = [raises(c.create_video_block, "Must provide"), raises(lambda: c.create_audio_block(base64="x"), "mime")]
    return stable(made), made[0]["id"][:3], refused


@pinned("1.x")
def case_any_block_converts_to_openai():
    from langchain_core.messages import AIMessage, convert_to_openai_messages

    def convert(block, **options):
        try:
            return convert_to_openai_messages([AIMessage([block], name="n", id="i")], **options)
        except ValueError as error:
            return str(error)[:50]

    blocks = [
        {"type": "text", "text": "a", "odd": 1},
        {"type": "image", "url": URL, "extras": {"detail": "low"}},
        {"type": "image", "source_type": "base64", "data": "QUJD", "mime_type": "image/png"},
        {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "QUJD"}},
        {"type": "image"},
        {"image": {"format": "png", "source": {"bytes": b"ABC"}}},
        {"type": "audio", "base64": "QUJD", "mime_type": "audio/wav"},
        {"type": "file", "base64": "QUJD", "mime_type": "application/pdf", "extras": {"filename": "a.pdf"}},
        {"type": "file", "source_type": "id", "id": "f"},
        {"type": "file", "url": URL},
        {"type": "file", "file": {"file_data": PDF}},
        {"type": "video", "url": URL},
        {"type": "tool_use", "id": "c", "name": "n", "input": {"é": 1}},
        {"type": "function_call", "call_id": "c", "name": "n", "arguments": "{}"},
        {"type": "tool_result", "tool_use_id": "c", "content": [{"type": "text", "text": "r"}]},
        {"json": {"a": 1}},
        {"guard_content": {"text": {"text": "g"}}},
        {"type": "media", "mime_type": "image/png", "data": b"ABC"},
        {"type": "refusal", "refusal": "No."},
        {"type": "thinking", "thinking": "hm"},
        {"type": "odd"},
    ]
    strict = {"text_format": "block", "include_id": True, "pass_through_unknown_blocks": False}
    return [convert(block) for block in blocks], [convert(block, **strict) for block in blocks[-9:]]


@pinned("1.x")
def case_transcripts_and_token_estimates():
    from langchain_core import messages as m
    from langchain_core.messages.utils import count_tokens_approximately as count

    blocks = [
        "a<b",
        {"type": "reasoning", "reasoning": "r&"},
        {"type": "image_url", "image_url": {"url": URL}},
        {"type": "image", "url": PNG},
        {"type": "audio", "file_id": 'f"'},
        {"type": "server_tool_call", "id": "s", "name": "n", "args": {"q": "é"}},
        {"type": "server_tool_result", "tool_call_id": "s", "status": "success", "output": [1]},
    ]
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 900}
    talk = [
        m.HumanMessage(blocks, name="ann"),
        m.AIMessage("x", tool_calls=[CALL], usage_metadata=usage, response_metadata={"model_provider": "p"}),
        m.ToolMessage("</message>", tool_call_id="c1"),
        m.ChatMessage("hm", role="Critic"),
        m.AIMessage("", additional_kwargs={"function_call": {"name": "f", "arguments": "{}"}}),
    ]
    counts = [
        count(talk),
        count(talk[:4], use_usage_metadata_scaling=True),
        count(talk, count_name=False, tools=[CALL]),
    ]
    return m.get_buffer_string(talk), m.get_buffer_string(talk, format="xml"), counts, talk[1].pretty_repr(html=True)
