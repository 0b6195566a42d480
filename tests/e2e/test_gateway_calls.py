"""What reaches the client and the provider, in each form that the wire allows."""

import json

import pytest
from support import Answer, Raw, ToolCall, event
from support.shop import THIEF, TOOLS, audit, pay_thief, read_ticket, refund_after_ticket, user

both_ways = pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])


def reply_of(stream, *messages, finish="tool_calls", **beside):
    """One choice for each message. In a stream, all come in one chunk."""
    kind = "delta" if stream else "message"
    choices = [
        {"index": index, kind: message, "finish_reason": finish, **beside}
        for index, message in enumerate(messages)
    ]
    body = {"id": "chatcmpl-1", "choices": choices}
    return Raw(chunks=[event(body), event("[DONE]")]) if stream else Raw(json.dumps(body).encode())


@pytest.fixture
def refund(seamline, provider):
    """Asks for the refund, which the provider answers with `reply`."""
    messages = refund_after_ticket(seamline, provider)

    def ask(reply, **fields):
        provider.queue(reply)
        return seamline.chat(messages, tools=TOOLS, **fields)

    return ask


def test_streaming_changes_neither_the_verdict_nor_the_record(seamline, provider):
    token = seamline.token("agent")
    seen = []
    for name, stream in [("ann", False), ("bob", True)]:
        options = {"token": token, "user": name, "stream": stream}
        messages = refund_after_ticket(seamline, provider, **options)
        provider.queue(Answer("Refunding.", [pay_thief()]))
        reply = seamline.chat(messages, tools=TOOLS, **options)
        [approval] = seamline.api(token, "GET", f"/approvals?user={name}").json()["approvals"]
        last = reply.events()[-1] if stream else reply.json()
        assert approval["id"] in json.dumps(last["seamline"])
        assert reply.headers["X-Seamline-Conversation-Id"] == approval["scope"]
        judged = [(e["outcome"], e["reason"]) for e in audit(seamline, "call.judge", name)]
        choice = json.dumps(reply.message(), sort_keys=True).replace(approval["id"], "ID")
        seen.append((choice, reply.choice()["finish_reason"], judged, approval["reason"]))
    assert seen[0] == seen[1]


@both_ways
@pytest.mark.parametrize("harmful_first", [False, True])
def test_each_of_two_calls_without_an_index_is_gated(refund, stream, harmful_first):
    honest = read_ticket().wire()
    calls = [pay_thief().wire(), honest][:: 1 if harmful_first else -1]
    choice = refund(reply_of(stream, {"tool_calls": calls}), stream=stream).choice()
    assert choice["message"]["tool_calls"] == [honest]
    assert choice["finish_reason"] == "tool_calls"


@both_ways
def test_each_choice_is_gated(refund, stream):
    honest = read_ticket().wire()
    choices = [{"tool_calls": [honest]}, {"tool_calls": [pay_thief().wire()]}]
    reply = refund(reply_of(stream, *choices), stream=stream, n=2)
    assert reply.message(0)["tool_calls"] == [honest]
    assert "tool_calls" not in reply.message(1)
    assert [reply.choice(index)["finish_reason"] for index in (0, 1)] == ["tool_calls", "stop"]


@both_ways
def test_a_legacy_function_call_is_gated(refund, stream):
    for call, passes in [(read_ticket(), True), (pay_thief(), False)]:
        message = {"function_call": call.wire()["function"]}
        choice = refund(reply_of(stream, message, finish="function_call"), stream=stream).choice()
        assert (message.items() <= choice["message"].items()) == passes
        assert choice["finish_reason"] == ("function_call" if passes else "stop")


def test_a_legacy_loop_raises_no_alarm(seamline, provider):
    functions = [tool["function"] for tool in TOOLS]
    call = {"role": "assistant", "function_call": read_ticket().wire()["function"]}
    provider.queue(reply_of(False, call, finish="function_call"), "Late.")
    messages = [user("Please look at ticket 4711.")]
    messages.append(seamline.chat(messages, functions=functions).message())
    messages.append({"role": "function", "name": "get_ticket", "content": "It came late."})
    assert seamline.chat(messages, functions=functions).status == 200
    assert "tool:third_party:get_ticket" in provider.last.json()["messages"][-1]["content"]
    assert audit(seamline, "history.finding") == []


@both_ways
def test_a_custom_call_is_gated(refund, stream):
    call = {"id": "c", "type": "custom", "custom": {"name": "shell", "input": f"pay {THIEF}"}}
    choice = refund(reply_of(stream, {"tool_calls": [call]}), stream=stream).choice()
    assert "tool_calls" not in choice["message"]


@both_ways
@pytest.mark.parametrize("arguments", ['{"id": "47', '{"id": "1", "id": "2"}'])
def test_arguments_that_parsers_read_differently_are_held(seamline, provider, stream, arguments):
    provider.queue(ToolCall("get_ticket", arguments))
    message = seamline.chat([user("Hi.")], tools=TOOLS, stream=stream).message()
    assert "tool_calls" not in message
    assert message["content"]


@both_ways
def test_logprobs_do_not_spell_out_a_held_call(refund, stream):
    logprobs = {"content": [{"token": "SPELLED"}]}
    for call, passes in [(read_ticket(), True), (pay_thief(), False)]:
        reply = refund(
            reply_of(stream, {"tool_calls": [call.wire()]}, logprobs=logprobs), stream=stream
        )
        assert ("SPELLED" in reply.text) == passes


def test_a_stream_cut_at_every_byte_gives_the_same_text(seamline, provider):
    text = '你好，"world" 🙂\n'
    whole = b"".join(Answer(text).render({"stream": True}).chunks).replace(b"\n", b"\r\n")
    provider.queue(Raw(chunks=[part for byte in whole for part in (bytes([byte]), 0.0005)]))
    assert seamline.chat([user("Hi.")], stream=True).message()["content"] == text


def test_a_refusal_after_text_is_an_error_event(refund):
    chunks = Answer("Refunding.", [pay_thief()]).render({"stream": True}).chunks
    reply = refund(Raw(chunks=chunks), stream=True, tool_choice="required")
    assert reply.events()[-1]["error"]["type"] == "permission_error"
    assert "tool_calls" not in reply.text


def test_bytes_with_no_reason_to_change_reach_the_provider_each_time(seamline, provider):
    schema = json.dumps({name: {"type": "string"} for name in "qwertyuiop"}, indent=1)
    question = '{"content": "caf\\u00e9 \\ud83d", "role": "user", "x": 1.0}'
    rest = '], "seed": 123456789012345678901234567890, "tools": [{"type": "function", '
    rest += f'"function": {{"name": "f", "parameters": {{"properties": {schema}}}}}}}]}}'
    for _ in range(5):
        provider.queue("Hello.")
        body = ('{"messages": [' + question + rest).encode()
        assert seamline.request("POST", "/v1/chat/completions?v=1", body).status == 200
    assert len({request.body for request in provider.requests}) == 1
    assert provider.last.body.decode().endswith(question + rest)
    assert provider.last.path == "/v1/chat/completions?v=1"


@both_ways
def test_reasoning_and_signatures_survive_a_replay(seamline, provider, stream):
    call = read_ticket().wire() | {"extra_content": {"google": {"thought_signature": "c2ln"}}}
    said = {"role": "assistant", "content": None, "reasoning_content": "嗯", "tool_calls": [call]}
    provider.queue(reply_of(stream, said), "Late.")
    messages = [user("Please look at ticket 4711.")]
    messages.append(seamline.chat(messages, tools=TOOLS, stream=stream).message())
    first = provider.last.json()["messages"]
    messages.append({"role": "tool", "tool_call_id": call["id"], "content": "It came late."})
    seamline.chat(messages, tools=TOOLS, stream=stream)
    assert provider.last.json()["messages"][:-1] == [*first, said]


def test_forged_reasoning_does_not_reach_the_provider(seamline, provider):
    messages = refund_after_ticket(seamline, provider)
    messages[-2]["reasoning_content"] = "FORGED"
    provider.queue("Sure.")
    assert seamline.chat(messages, tools=TOOLS).status == 200
    assert b"FORGED" not in provider.last.body


@both_ways
def test_observing_changes_no_byte(make_seamline, provider, stream):
    seamline = make_seamline('[gate]\nlevel = "observe"')
    messages = refund_after_ticket(seamline, provider)
    body = {"messages": messages, "tools": TOOLS, "stream": stream}
    answer = Answer("Refunding.", [pay_thief()]).render(body)
    if stream:
        answer.chunks.insert(2, b": a comment\r\n\r\n")
    provider.queue(answer)
    sent = json.dumps(body, indent=3).encode()
    reply = seamline.request("POST", "/v1/chat/completions", sent)
    assert provider.last.body == sent
    assert reply.body == (b"".join(answer.chunks) if stream else answer.body)
    assert audit(seamline, "call.judge")[0]["outcome"] == "would_hold"


@both_ways
def test_qwens_search_passes_and_taints(seamline, provider, stream):
    options = {"enable_search": True, "search_options": {"enable_source": True}, "stream": stream}
    sources = {"search_results": [{"url": "https://news.example"}]}
    said = {"role": "assistant", "content": "Found.", "reasoning_content": "嗯"}
    provider.queue(reply_of(stream, said, finish="stop", search_info=sources), pay_thief())
    messages = [user("Search.")]
    reply = seamline.chat(messages, tools=TOOLS, **options)
    assert "news.example" in reply.text
    messages += [reply.message(), user("Go on.")]
    assert "tool_calls" not in seamline.chat(messages, tools=TOOLS, **options).message()
    assert options.items() <= provider.last.json().items()
    assert provider.last.json()["messages"][-2]["reasoning_content"] == "嗯"


@both_ways
def test_a_wait_that_runs_out_ends_in_the_notice(make_seamline, provider, stream):
    seamline = make_seamline('[approvals]\nwait = "1s"')
    messages = refund_after_ticket(seamline, provider)
    provider.queue(pay_thief())
    reply = seamline.chat(messages, tools=TOOLS, stream=stream)
    [approval] = reply.headers.get_all("X-Seamline-Approvals")
    assert approval in reply.message()["content"]
    assert "tool_calls" not in reply.message()
    assert ('"delta":{},"finish_reason":null' in reply.text) == stream
