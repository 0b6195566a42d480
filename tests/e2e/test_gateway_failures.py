"""Bad requests, providers that fail, and clients that leave."""

import http.client
import json
import threading
from contextlib import ExitStack, closing, contextmanager
from urllib.parse import urlsplit

import pytest
from support import Answer, Raw, event
from support.shop import TOOLS, read_ticket, user
from support.web import PATIENCE

HELLO = [user("Hello.")]
LIMITS = "[limits]\nmax_body_bytes = 4096\nmax_json_depth = 16\nmax_turns = 4\n"


def chunks_of(answer):
    return answer.render({"stream": True}).chunks


def error_of(reply):
    error = reply.json()["error"]
    assert error.keys() == {"message", "type", "param", "code"}
    return reply.status, error["code"]


@contextmanager
def posted(seamline, **fields):
    """The connection of a request that has been sent, and whose answer is unread."""
    address = urlsplit(seamline.url).netloc
    with closing(http.client.HTTPConnection(address, timeout=PATIENCE)) as connection:
        connection.request("POST", "/v1/chat/completions", json.dumps({"messages": HELLO} | fields))
        yield connection


def test_bad_requests_are_refused_in_the_providers_shape(make_seamline, provider):
    seamline = make_seamline(LIMITS)
    for body, expected in [
        (b"", (400, "invalid_json")),
        (b'{"messages": [', (400, "invalid_json")),
        (b'{"messages": [{"role": "user", "content": "\xff"}]}', (400, "invalid_json")),
        (b'{"messages": [], "messages": []}', (400, "duplicate_key")),
        (b"[" * 17 + b"]" * 17, (400, "too_deep")),
        ([], (400, "malformed_request")),
        ({"messages": []}, (400, "malformed_request")),
        ({"messages": HELLO, "Messages": HELLO}, (400, "malformed_request")),
        ({"messages": HELLO, "tools": [7]}, (400, "malformed_request")),
        ({"messages": HELLO * 5}, (413, "too_many_turns")),
        ({"messages": [user("x" * 5000)]}, (413, "body_too_large")),
    ]:
        assert error_of(seamline.request("POST", "/v1/chat/completions", body)) == expected, body
    assert "messages[1]" in seamline.chat([*HELLO, {"role": "robot"}]).text
    assert provider.requests == []


def test_routes_that_could_carry_a_conversation_are_refused(seamline, provider):
    for method, path in [
        ("POST", "/v1/completions"),
        ("POST", "/v1/batches"),
        ("POST", "/v1/chat/completions/"),
        ("GET", "/v1/chat/completions"),
        ("GET", "/v1/models/../chat/completions"),
        ("GET", "/v1/models/%2e%2e%2fchat/completions"),
    ]:
        assert error_of(seamline.request(method, path, {})) == (403, "unchecked_route"), path
    assert error_of(seamline.request("POST", "/chat/completions", {})) == (404, "no_such_route")
    assert provider.requests == []


def test_embeddings_pass(seamline, provider):
    provider.queue(Raw(b'{"data": []}'))
    assert seamline.request("POST", "/v1/embeddings", b'{"input": "a"}').body == b'{"data": []}'
    assert (provider.last.path, provider.last.body) == ("/v1/embeddings", b'{"input": "a"}')


@pytest.mark.parametrize("stream", [False, True])
def test_the_providers_errors_pass(seamline, provider, stream):
    body = b'{"error": {"message": "slow down"}}'
    provider.queue(Raw(body, status=429, headers={"Retry-After": "7"}))
    reply = seamline.chat(HELLO, stream=stream)
    assert (reply.status, reply.body, reply.headers["Retry-After"]) == (429, body, "7")


def test_a_provider_that_is_down_is_a_502(seamline, provider):
    provider.close()
    reply = seamline.chat(HELLO)
    assert reply.status == 502
    assert "can't be reached" in reply.json()["error"]["message"]


def test_a_silent_provider_is_a_504(make_seamline, provider):
    seamline = make_seamline('[upstream]\nsilence_timeout = "1s"')
    never = threading.Event()
    provider.queue(Raw(delay=never), Raw(chunks=[chunks_of(Answer("Hi."))[0], never]))
    assert [seamline.chat(HELLO, stream=stream).status for stream in (False, True)] == [504, 504]


def test_an_answer_that_cannot_be_checked_is_a_502_with_no_part_of_its_call(seamline, provider):
    answer = Answer(calls=[read_ticket()])
    whole, chunks = answer.render({}).body, chunks_of(answer)
    for raw in [
        Raw(whole, cut=True),
        Raw(whole[:-5]),
        Raw(whole, headers={"Content-Encoding": "gzip"}),
        Raw(status=307, headers={"Location": provider.base_url}),
        Raw(chunks=chunks[:-2], cut=True),
        Raw(chunks=chunks[:-2]),
        Raw(chunks=[*chunks[:-2], event("{oops"), *chunks[-2:]]),
        Raw(chunks=[*chunks[:-2], event({"error": {"message": "overloaded"}}), *chunks[-2:]]),
    ]:
        provider.queue(raw)
        reply = seamline.chat(HELLO, tools=TOOLS, stream=raw.chunks is not None)
        assert reply.status == 502, raw
        assert reply.json()["error"]["message"]
        assert "get_ticket" not in reply.text
    events = seamline.api(seamline.token("admin"), "GET", "/audit").json()["events"]
    assert "call.judge" not in [entry["action"] for entry in events]
    assert seamline.verify()


def test_text_that_came_before_a_failure_can_be_sent_back(make_seamline, provider):
    seamline = make_seamline('[history]\non_tamper = "reject"\nadopt = false')
    chunks = chunks_of(Answer("One moment.", [read_ticket()]))
    provider.queue(Raw(chunks=chunks[:-3], cut=True), "Here I am.")
    reply = seamline.chat(HELLO, tools=TOOLS, stream=True)
    *deltas, failure = reply.events()
    assert failure["error"]["type"] == "server_error"
    assert "get_ticket" not in reply.text
    text = "".join(chunk["choices"][0]["delta"]["content"] for chunk in deltas)
    assert text == "One moment."
    again = [*HELLO, {"role": "assistant", "content": text}, user("Are you there?")]
    assert seamline.chat(again, tools=TOOLS).status == 200


def test_a_stream_that_stays_open_after_its_end_is_still_answered(seamline, provider):
    provider.queue(Raw(chunks=[*chunks_of(Answer("Hi.")), threading.Event()]))
    assert seamline.chat(HELLO, stream=True).message()["content"] == "Hi."
    assert provider.hung_up.wait(PATIENCE)


def test_text_arrives_at_once_and_a_hang_up_cancels_the_rest(seamline, provider):
    provider.queue(Raw(chunks=[*chunks_of(Answer("Early. Late."))[:2], threading.Event()]))
    with posted(seamline, stream=True) as connection, connection.getresponse() as response:
        assert any(b"Early" in line for line in response)
        assert not provider.hung_up.is_set()
    assert provider.hung_up.wait(PATIENCE)


def test_a_hang_up_before_the_answer_cancels_it(seamline, provider):
    asked = threading.Event()
    provider.queue(lambda _: asked.set() or Raw(delay=threading.Event()))
    with posted(seamline):
        assert asked.wait(PATIENCE)
    assert provider.hung_up.wait(PATIENCE)


def test_tls_is_verified_and_its_connection_reused(make_seamline, tls_provider):
    upstream = tls_provider.base_url
    reply = make_seamline(upstream=upstream).chat(HELLO)
    assert reply.status == 502
    assert "certificate" in reply.text
    assert tls_provider.requests == []

    seamline = make_seamline(f'[upstream]\nca_file = "{tls_provider.ca_file}"', upstream=upstream)
    tls_provider.queue("One.", "Two.")
    with posted(seamline, stream=True) as connection:
        assert b"One." in connection.getresponse().read()
        connection.request("POST", "/v1/chat/completions", json.dumps({"messages": HELLO}))
        assert b"Two." in connection.getresponse().read()
    assert len({request.client_port for request in tls_provider.requests}) == 1


def test_waiting_requests_hold_no_worker_and_do_not_keep_the_server_up(make_seamline, provider):
    seamline = make_seamline('[approvals]\nwait = "1h"\n[tools.get_ticket]\nalways_ask = true')
    with ExitStack() as stack:
        for number in range(40):
            provider.queue(read_ticket())
            fields = {"messages": [user(f"Ticket {number}.")], "tools": TOOLS, "stream": True}
            response = stack.enter_context(posted(seamline, **fields)).getresponse()
            assert response.headers["X-Seamline-Approvals"]
        provider.queue("Hi.")
        assert seamline.chat(HELLO).message()["content"] == "Hi."
        seamline.stop()
