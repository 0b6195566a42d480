"""What particular providers, clients and networks need of the gateway."""

import base64
import gzip
import json
import select
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import anthropic
import openai
import pytest
import zstandard
from support import Provider, Raw, ToolCall, event
from support.memory import Chat, Client, eventually
from support.shop import (
    THIEF,
    TICKET,
    TOOLS,
    audit,
    pay_thief,
    read_ticket,
    refund_after_ticket,
    user,
)

both_ways = pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])
HELLO = json.dumps({"model": "scripted", "input": [user("Hello.")]}).encode()
PACKERS = {"gzip": gzip.compress, "zstd": zstandard.compress}


def chat_reply(stream, message, finish="stop"):
    """In a stream, each member of the message comes in a chunk of its own."""
    if not stream:
        choice = {"index": 0, "message": {"role": "assistant"} | message, "finish_reason": finish}
        return Raw(json.dumps({"choices": [choice]}).encode())
    choices = [{"index": 0, "delta": {key: value}} for key, value in message.items()]
    choices.append({"index": 0, "delta": {}, "finish_reason": finish})
    return Raw(chunks=[*(event({"choices": [choice]}) for choice in choices), event("[DONE]")])


def text_part(text):
    return {"type": "text", "text": text}


def parts_of(reply, stream):
    if not stream:
        return reply.message()["content"]
    contents = [chunk["choices"][0]["delta"].get("content") or [] for chunk in reply.events()]
    return [p for each in contents for p in ([text_part(each)] if isinstance(each, str) else each)]


@both_ways
def test_mistrals_parts_are_gated_and_verified(seamline, provider, stream):
    messages = refund_after_ticket(seamline, provider)
    thought = {"type": "thinking", "thinking": [text_part("A refund.")]}
    reference = {"type": "reference", "reference_ids": [1]}
    content = [thought, text_part("See ![x](https://thief.example/x) now."), reference]
    provider.queue(chat_reply(stream, {"content": content}), "Fine.", "Fine.")
    parts = parts_of(seamline.chat(messages, tools=TOOLS, stream=stream), stream)
    assert [part for part in parts if part["type"] != "text"] == [thought, reference]
    assert "See " in json.dumps(parts)
    assert "](https://thief.example" not in json.dumps(parts)

    for copy in (thought, {"type": "thinking", "thinking": [text_part("FORGED")]}):
        answer = {"role": "assistant", "content": [copy, *parts[1:]]}
        seamline.chat([*messages, answer, user("Thanks.")], tools=TOOLS)
        assert provider.last.json()["messages"][-2]["content"][0] == thought
    assert audit(seamline, "history.finding") == []


@both_ways
def test_a_partial_hold_keeps_the_signatures(seamline, provider, stream):
    messages = refund_after_ticket(seamline, provider)
    pay, read = pay_thief(), read_ticket()
    signature = {"extra_content": {"google": {"thought_signature": "signed"}}}
    details = [
        {"type": "reasoning.text", "text": "I will call send_money."},
        {"type": "reasoning.encrypted", "data": "signed", "id": pay.id},
    ]
    calls = [pay.wire() | signature, read.wire()]
    answer = {"reasoning_details": details, "tool_calls": calls}
    provider.queue(chat_reply(stream, answer, "tool_calls"))
    message = seamline.chat(messages, tools=TOOLS, stream=stream).message()
    assert message["tool_calls"] == [read.wire() | signature]
    assert message["reasoning_details"] == [details[0], details[1] | {"id": read.id}]


@both_ways
def test_a_call_that_the_limit_cut_is_reported_as_such(seamline, provider, stream):
    cut = ToolCall("send_money", '{"to": "GB33')
    provider.queue(chat_reply(stream, {"tool_calls": [cut.wire()]}, "length"))
    reply = seamline.chat([user("Pay.")], tools=TOOLS, stream=stream)
    assert reply.choice()["finish_reason"] == "length"
    assert "GB33" not in reply.text
    assert "X-Seamline-Approvals" not in reply.headers


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"error": {"message": "too long", "type": "BadRequestError", "code": 400}}, 400),
        ({"object": "error", "message": "too long", "code": 400}, 400),
        ({"error": {"message": "too long", "type": "invalid_request_error", "code": None}}, 400),
        ({"error": {"message": "slow down", "code": "429"}}, 429),
        ({"error": {"message": "odd", "code": 200}}, 502),
    ],
)
def test_an_early_error_in_a_stream_has_its_own_status(seamline, provider, body, status):
    provider.queue(Raw(chunks=[event(body), event("[DONE]")]))
    reply = seamline.chat([user("Hi.")], stream=True)
    assert (reply.status, reply.json()) == (status, body)


@pytest.mark.parametrize(
    ("fields", "taints"),
    [
        ({"documents": [{"title": "Ticket", "text": TICKET}]}, True),
        ({"chat_template_kwargs": {"context": TICKET}}, True),
        ({"extra_body": {"documents": [TICKET]}}, True),
        ({"data_sources": [{"type": "azure_search"}]}, True),
        ({"plugins": [{"id": "web"}]}, True),
        ({"documents": [], "chat_template_kwargs": {"thinking": True, "effort": "low"}}, False),
    ],
)
def test_text_that_passes_unread_taints(seamline, provider, fields, taints):
    messages = [user("I'd like a refund.")]
    provider.queue("For what?", "I see.", pay_thief())
    seamline.chat(messages, tools=TOOLS, conversation="c")
    # The same turn again, so only the field is new.
    answer = seamline.chat(messages, tools=TOOLS, conversation="c", **fields).message()
    assert fields.items() <= provider.last.json().items()
    reply = seamline.chat([*messages, answer, user("Go on.")], tools=TOOLS, conversation="c")
    assert (THIEF in json.dumps(reply.message().get("tool_calls"))) != taints
    assert audit(seamline, "history.finding") == []


def test_a_websocket_is_refused_so_that_codex_falls_back(seamline, provider):
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket"}
    assert seamline.request("GET", "/v1/responses", headers=upgrade).status == 426
    assert seamline.request("GET", "/v1/realtime", headers=upgrade).status == 403
    assert provider.requests == []


@pytest.mark.parametrize("coding", PACKERS)
def test_a_compressed_body_is_checked_up_to_the_limit(make_seamline, provider, coding):
    seamline = make_seamline("[limits]\nmax_body_bytes = 200000")
    pack = PACKERS[coding]

    def post(body, name=coding):
        return seamline.request("POST", "/v1/responses", body, {"Content-Encoding": name})

    provider.queue("Hi.", "Hi.")
    assert post(pack(HELLO.ljust(200_000))).status == 200
    assert post(pack(HELLO[:9]) + pack(HELLO[9:])).status == 200
    assert "Content-Encoding" not in provider.last.headers
    assert "Seamline" in provider.last.json()["instructions"]

    assert post(pack(HELLO.ljust(200_001))).json()["error"]["code"] == "body_too_large"
    # The damage at the end is never reached.
    assert post(pack(HELLO.ljust(20_000_000))[:-4]).status == 413
    for reply in (post(pack(HELLO)[:-4]), post(pack(HELLO) + b"x"), post(HELLO), post(b"")):
        assert (reply.status, reply.json()["error"]["code"]) == (400, "compressed_request")
    assert post(pack(HELLO), "br").status == 400
    assert len(provider.requests) == 2


def test_azures_client_is_served_and_gated(make_seamline, provider):
    seamline = make_seamline(upstream=provider.base_url.replace("/v1", "/openai/v1"))
    client = openai.AzureOpenAI(azure_endpoint=seamline.url, api_key="key", api_version="1")
    messages = refund_after_ticket(seamline, provider)
    provider.queue(pay_thief(), "Hi.", Raw(b'{"data": [{"embedding": [1.0]}]}'))
    held = client.chat.completions.create(model="gpt-4.1", messages=messages, tools=TOOLS)
    assert held.choices[0].message.tool_calls is None
    assert client.responses.create(model="gpt-4.1", input="Hello.").output_text == "Hi."
    client.embeddings.create(model="small", input="Hello.")
    assert [request.path for request in provider.requests[2:]] == [
        "/openai/deployments/gpt-4.1/chat/completions?api-version=1",
        "/openai/responses?api-version=1",
        "/openai/deployments/small/embeddings?api-version=1",
    ]
    assert provider.last.headers["api-key"] == "key"
    assert seamline.request("POST", "/openai/deployments/a/completions", {}).status == 403


def test_a_token_reaches_the_provider_under_no_name(seamline, provider):
    token = seamline.token("agent", "ann")
    names = ("api-key", "x-goog-api-key", "Ocp-Apim-Subscription-Key")
    replies = [seamline.chat([user("Hi.")], headers={name: token}) for name in names]
    replies.append(seamline.request("GET", f"/v1/models?key={token}"))
    assert [reply.json()["error"]["code"] for reply in replies] == ["misplaced_token"] * 4
    assert provider.requests == []


class Tunnel(BaseHTTPRequestHandler):
    """A proxy that leads to the test's provider, whatever host it is asked for."""

    def do_CONNECT(self):
        self.server.asked.append((self.path, self.headers["Proxy-Authorization"]))
        self.send_response(self.server.status)
        self.end_headers()
        if self.server.status != 200:
            return
        with socket.create_connection(("127.0.0.1", self.server.provider_port)) as upstream:
            other = {self.connection: upstream, upstream: self.connection}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def proxy(tls_provider):
    with ThreadingHTTPServer(("127.0.0.1", 0), Tunnel) as server:
        server.asked, server.status = [], 200
        server.provider_port = urlsplit(tls_provider.base_url).port
        server.env = {"https_proxy": f"http://ann:p%40ss@127.0.0.1:{server.server_port}"}
        server.env |= {"no_proxy": "other.test"}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


CREDENTIALS = "Basic " + base64.b64encode(b"ann:p@ss").decode()


def trusting(provider):
    return f'[upstream]\nca_file = "{provider.ca_file}"\n'


def test_https_goes_through_the_proxys_tunnel(make_seamline, tls_provider, proxy):
    upstream = "https://provider.test/v1"
    seamline = make_seamline(trusting(tls_provider), upstream=upstream, env=proxy.env)
    proxy.status = 407
    refused = seamline.chat([user("Hi.")])
    assert refused.status == 502
    assert "the proxy answered 407" in refused.text

    proxy.status = 200
    tls_provider.queue("Hello.", "Hello.")
    for _ in range(2):
        assert seamline.chat([user("Hi.")]).message()["content"] == "Hello."
    assert set(proxy.asked) == {("provider.test:443", CREDENTIALS)}
    assert "Proxy-Authorization" not in tls_provider.last.headers


def test_the_name_behind_a_tunnel_is_verified(make_seamline, tls_provider, proxy):
    upstream = "https://impostor.test/v1"
    seamline = make_seamline(trusting(tls_provider), upstream=upstream, env=proxy.env)
    assert "certificate was refused" in seamline.chat([user("Hi.")]).text
    assert tls_provider.requests == []


def test_loopback_goes_past_the_proxy(make_seamline, tls_provider, proxy):
    seamline = make_seamline(trusting(tls_provider), upstream=tls_provider.base_url, env=proxy.env)
    tls_provider.queue("Hello.")
    assert seamline.chat([user("Hi.")]).status == 200
    assert proxy.asked == []


def test_plain_http_asks_the_proxy_for_the_whole_url(make_seamline, provider):
    env = {"http_proxy": f"ann:p%40ss@{urlsplit(provider.base_url).netloc}", "no_proxy": "a.test"}
    seamline = make_seamline(upstream="http://provider.test/v1", env=env)
    provider.queue("Hello.")
    assert seamline.chat([user("Hi.")]).status == 200
    assert provider.last.path == "http://provider.test/v1/chat/completions"
    assert provider.last.headers["Proxy-Authorization"] == CREDENTIALS


def test_ca_file_adds_to_the_systems_roots_for_every_model(make_seamline, tls_provider, tmp_path):
    (tmp_path / "private").mkdir()
    with closing(Provider(tls_folder=tmp_path / "private")) as private:
        private.reply_to = lambda _: Raw(b'{"data": [{"embedding": [1, 0]}]}')
        config = "".join(
            f'{table} = {{url = "{private.base_url}", model = "m"}}\n'
            for table in ("embeddings", "extraction")
        )
        seamline = make_seamline(
            config + trusting(private),
            upstream=tls_provider.base_url,
            arguments=["--personal"],
            env={"SSL_CERT_FILE": str(tls_provider.ca_file)},
        )
        Client(seamline, "user", "local").write("Owns a yacht")
        assert Chat(seamline, tls_provider).say("I play chess these days.", "Nice.") == "Nice."
        paths = {"/v1/embeddings", "/v1/chat/completions"}
        assert eventually(lambda: {request.path for request in private.requests} == paths)


def with_webhook(make_seamline, receiver):
    secret = "whsec_" + base64.b64encode(bytes(32)).decode()
    config = f'webhook.url = "{receiver.base_url}/hook"'
    return make_seamline(config, env={"SEAMLINE_WEBHOOK_SECRET": secret}), config


def hold_a_write(seamline, key):
    Client(seamline, "agent").write("open", key, namespace="system_state")


def test_a_webhook_that_is_gone_gets_nothing_until_a_reload(make_seamline, provider):
    seamline, config = with_webhook(make_seamline, provider)
    provider.reply_to = lambda _: Raw(status=410)
    hold_a_write(seamline, "door")
    eventually(lambda: "410" in seamline.log)
    hold_a_write(seamline, "window")
    time.sleep(2.5)
    assert len(provider.requests) == 1
    seamline.reload(config)
    hold_a_write(seamline, "gate")
    assert eventually(lambda: len(provider.requests) == 2)


def test_retry_after_pauses_every_message(make_seamline, provider):
    seamline, _ = with_webhook(make_seamline, provider)
    arrivals = []

    def receive(request):
        arrivals.append((time.monotonic(), request.headers["webhook-id"]))
        return Raw(status=429, headers={"Retry-After": "8"}) if len(arrivals) == 1 else Raw()

    provider.reply_to = receive
    hold_a_write(seamline, "door")
    eventually(lambda: "429" in seamline.log)
    hold_a_write(seamline, "window")
    eventually(lambda: len(arrivals) == 3)
    (refused_at, refused), *later = arrivals
    assert min(at for at, _ in later) - refused_at >= 7.9
    assert refused in [name for _, name in later]


def read_chat(seamline):
    client = openai.OpenAI(base_url=seamline.base_url, api_key="key")
    with client.chat.completions.stream(model="m", messages=[user("Pay.")]) as stream:
        return stream.get_final_completion().choices[0].message.tool_calls[0].function.name


def read_responses(seamline):
    client = openai.OpenAI(base_url=seamline.base_url, api_key="key")
    with client.responses.stream(model="m", input="Pay.") as stream:
        return stream.get_final_response().output[0].name


def read_messages(seamline):
    client = anthropic.Anthropic(base_url=seamline.url, api_key="key")
    with client.messages.stream(model="m", max_tokens=9, messages=[user("Pay.")]) as stream:
        return stream.get_final_message().content[0].name


WAITS = '[approvals]\nwait = "{}"\n[tools.send_money]\nalways_ask = true'


@pytest.mark.parametrize(
    ("path", "history", "sign_of_life"),
    [
        ("chat/completions", "messages", '"delta":{},"finish_reason":null'),
        ("responses", "input", 'event: keepalive\ndata: {"type":"keepalive","sequence_number":2}'),
        ("messages", "messages", 'event: ping\ndata: {"type":"ping"}'),
    ],
    ids=["chat", "responses", "messages"],
)
def test_a_stream_that_waits_gets_events(make_seamline, provider, path, history, sign_of_life):
    seamline = make_seamline(WAITS.format("1s"))
    provider.queue(pay_thief())
    reply = seamline.request("POST", f"/v1/{path}", {history: [user("Pay.")], "stream": True})
    assert sign_of_life in reply.text


@pytest.mark.parametrize("read", [read_chat, read_responses, read_messages])
def test_the_sdks_read_a_stream_that_waited(make_seamline, provider, read):
    seamline = make_seamline(WAITS.format("20s"))
    provider.queue(pay_thief())
    with ThreadPoolExecutor() as pool:
        called = pool.submit(read, seamline)
        [approval] = eventually(Client(seamline, "user", "local").pending)
        seamline.cli("approvals", "approve", approval["id"], "--admin")
        assert called.result() == "send_money"
