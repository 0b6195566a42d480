"""What an operator relies on: TLS, metrics, logs, reloading, draining, limits and `doctor`."""

import http.client
import json
import socket
import ssl
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from support import Answer, Raw, ToolCall
from support.seamline import wait_until
from support.shop import THIEF, TOOLS, audit, pay_thief, refund_after_ticket, user
from support.web import PATIENCE

HELLO = [user("Hello.")]
TLS = '[server]\ntls_certificate = "chain.pem"\ntls_key = "key.pem"\n'
ASK_FIRST = "[tools.get_ticket]\nalways_ask = true\n"


def issue_certificate(folder, days=90):
    """Returns a client's context that trusts the new certificate alone."""
    command = f"openssl req -x509 -newkey ed25519 -nodes -days {days} -subj /O=Test"
    command += " -addext subjectAltName=IP:127.0.0.1 -out chain.pem -keyout key.pem"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return ssl.create_default_context(cafile=folder / "chain.pem")


def https(seamline, trust):
    address = urlsplit(seamline.url).netloc
    return closing(http.client.HTTPSConnection(address, context=trust, timeout=PATIENCE))


def stream_that_waits(gate):
    chunks = Answer("Early. And late.").render({"stream": True}).chunks
    return Raw(chunks=[*chunks[:2], gate, *chunks[2:]])


def test_https_streams_notices_a_hang_up_and_takes_a_renewed_certificate(make_seamline, provider):
    seamline = make_seamline(TLS, start=False)
    trust = issue_certificate(seamline.folder)
    assert seamline.start().url.startswith("https://")
    body = json.dumps({"messages": [user("Long. " * 20_000)], "stream": True})
    provider.queue("Over TLS.", stream_that_waits(threading.Event()))
    with https(seamline, trust) as connection:
        connection.request("POST", "/v1/chat/completions", body)
        assert b"[DONE]" in connection.getresponse().read()
        connection.request("POST", "/v1/chat/completions", body)
        with connection.getresponse() as response:
            assert any(b"Early" in line for line in response)
    assert provider.hung_up.wait(PATIENCE)

    renewed = issue_certificate(seamline.folder)
    assert seamline.reload(TLS).startswith("reloaded")
    with https(seamline, renewed) as connection:
        connection.request("GET", "/healthz", headers={"Connection": "close"})
        assert connection.getresponse().status == 200


def test_a_missing_certificate_stops_the_start(make_seamline):
    result = make_seamline(TLS, start=False).cli("serve", "--listen", "127.0.0.1:0", check=False)
    assert (result.returncode, "chain.pem" in result.stderr) == (1, True)


def test_metrics_and_logs_count_what_happened_and_hold_no_text(make_seamline, provider):
    seamline = make_seamline("server.log_requests = true")
    token = seamline.token("agent", "wilhelmina")
    messages = refund_after_ticket(seamline, provider, token=token)
    provider.queue(pay_thief())
    assert "tool_calls" not in seamline.chat(messages, tools=TOOLS, token=token).message()
    assert seamline.api(token, "GET", "/memories/wilhelmina?user=wilhelmina").status >= 400
    assert seamline.request("POST", "/v1/chat/completions", b'{"wilhelmina').status == 400

    def logged():
        return [(e["route"], e["status"]) for e in seamline.log_entries() if "status" in e]

    wait_until(lambda: len(logged()) == 6)
    assert logged().count(("gateway", 200)) == 3
    metrics = seamline.metrics()
    assert metrics['seamline_requests_total{route="gateway",status="200"}'] == 3
    assert metrics['seamline_request_duration_seconds_bucket{route="gateway",le="+Inf"}'] == 4
    assert metrics['seamline_requests_running{route="gateway"}'] == 0
    assert metrics['seamline_calls_total{api="chat",verdict="held"}'] == 1
    assert metrics['seamline_events_total{action="call.judge",outcome="held"}'] == 1
    assert metrics["process_resident_memory_bytes"] > 0
    for private in ("wilhelmina", "ticket", "refund", THIEF, token):
        assert private not in seamline.log + "".join(metrics)


def test_metrics_need_an_operator_unless_asked_locally(seamline):
    def status_for(token):
        bearer = {"Authorization": f"Bearer {token}"} if token else {}
        return seamline.request("GET", "/metrics", None, {"Host": "node.example"} | bearer).status

    tokens = [None, "sml_wrong", seamline.token("agent"), seamline.token("operator")]
    assert [status_for(token) for token in tokens] == [401, 401, 403, 200]
    assert seamline.request("GET", "/livez", None, {"Host": "node.example"}).status == 200


def test_a_reload_changes_the_rules_under_a_running_stream(seamline, provider):
    def is_released():
        provider.queue(ToolCall("get_ticket", {"id": "1"}))
        return "tool_calls" in seamline.chat([user("Read ticket 1.")], tools=TOOLS).message()

    gate = threading.Event()
    provider.queue(stream_that_waits(gate))
    with ThreadPoolExecutor() as pool:
        running = pool.submit(seamline.chat, HELLO, stream=True, conversation="c")
        wait_until(lambda: provider.requests)
        assert seamline.reload(ASK_FIRST + '[history]\non_tamper = "reject"').startswith("reloaded")
        assert not is_released()
        gate.set()
        answer = running.result().message()
    provider.queue("Still here.")
    assert seamline.chat([*HELLO, answer, user("And?")], conversation="c").status == 200

    assert 'unknown key "levle"' in seamline.reload("gate.levle = 1")
    assert "needs a restart" in seamline.reload("limits.max_body_bytes = 1000")
    assert not is_released()
    assert seamline.metrics()['seamline_reloads_total{outcome="refused"}'] == 2
    assert seamline.verify()


def test_reloads_under_load_lose_nothing(make_seamline, provider):
    config = '[history]\non_tamper = "reject"\nadopt = false\n'
    seamline = make_seamline(config)
    provider.queue(*["Noted."] * 40)

    def talk(name):
        messages = []
        for turn in range(10):
            messages.append(user(f"Turn {turn} of {name}."))
            messages.append(seamline.chat(messages, conversation=name).message())

    with ThreadPoolExecutor(4) as pool:
        talks = [pool.submit(talk, name) for name in "abcd"]
        for _ in range(5):
            assert seamline.reload(config).startswith("reloaded")
        for each in talks:
            each.result()
    assert seamline.verify()


def test_sigterm_refuses_new_connections_and_finishes_a_stream(seamline, provider):
    gate = threading.Event()
    provider.queue(stream_that_waits(gate))
    address = urlsplit(seamline.url)

    def is_refused():
        with socket.socket() as probe:
            return probe.connect_ex((address.hostname, address.port)) != 0

    with ThreadPoolExecutor() as pool:
        running = pool.submit(seamline.chat, HELLO, stream=True)
        wait_until(lambda: provider.requests)
        stopping = pool.submit(seamline.stop)
        wait_until(is_refused)
        gate.set()
        assert running.result().message()["content"] == "Early. And late."
        stopping.result()
    assert seamline.log_entries()[-1]["requests_cut_off"] == 0
    assert seamline.verify()


def test_a_stream_that_outlasts_the_drain_is_cut_off(make_seamline, provider):
    seamline = make_seamline('server.drain_timeout = "50ms"')
    provider.queue(stream_that_waits(threading.Event()))
    address = urlsplit(seamline.url).netloc
    with closing(http.client.HTTPConnection(address, timeout=PATIENCE)) as connection:
        body = json.dumps({"messages": HELLO, "stream": True})
        connection.request("POST", "/v1/chat/completions", body)
        response = connection.getresponse()
        seamline.stop()
        with pytest.raises(http.client.IncompleteRead):
            response.read()
    assert seamline.log_entries()[-1]["requests_cut_off"] == 1
    assert seamline.verify()


def test_one_user_over_the_rate_limit_stops_nobody_else(make_seamline, provider):
    seamline = make_seamline("limits.requests_per_minute = 1")
    agent, anns_agent, ann = (
        seamline.token(*who) for who in (["agent"], ["agent", "ann"], ["user", "ann"])
    )
    provider.queue("One.", "Two.")
    replies = [seamline.chat(HELLO, token=agent, user=name) for name in ("ann", "ann", "bob")]
    assert [reply.status for reply in replies] == [200, 429, 200]
    assert replies[1].json()["error"]["code"] == "rate_limited"
    refused = seamline.api(anns_agent, "GET", "/memories")
    assert refused.status == 429
    assert all(0 < int(reply.headers["Retry-After"]) <= 60 for reply in (replies[1], refused))
    assert [seamline.api(ann, "GET", "/memories").status for _ in range(2)] == [200, 429]


def test_only_new_history_counts_against_a_users_quota(make_seamline, provider):
    seamline = make_seamline('limits.history_bytes_per_day = "100KiB"')
    agent = seamline.token("agent")
    provider.queue(*["Noted."] * 6)
    messages = []
    for text in ("a " * 30_000, "Short.", "Short again.", "b " * 30_000):
        messages.append(user(text))
        messages.append(seamline.chat(messages, token=agent, user="ann").message())
    refused = seamline.chat(HELLO, token=agent, user="ann")
    assert (refused.status, refused.json()["error"]["code"]) == (429, "history_quota")
    assert seamline.chat(HELLO, token=agent, user="bob").status == 200


@pytest.mark.own_storage
def test_a_guests_overwrites_count_against_the_users_quota(make_seamline):
    seamline = make_seamline('limits.history_bytes_per_day = "100KiB"')
    guest, admin = seamline.token("guest", "ann"), seamline.token("admin")

    def overwrite(token, count):
        change = {"user": "ann", "namespace": "temp", "key": "note", "reason": "a test"}
        return seamline.api(token, "POST", "/memories", change | {"value": f"{count} a" * 3000})

    replies = [overwrite(guest, count) for count in range(10)]
    assert (replies[0].status, replies[-1].status) == (200, 429)
    assert replies[-1].json()["error"]["code"] == "history_quota"
    assert overwrite(admin, 10).status == 200


def test_a_token_that_serves_many_users_has_a_limit_of_its_own(make_seamline, provider):
    seamline = make_seamline("limits.token_requests_per_minute = 2")
    agent, other = seamline.token("agent"), seamline.token("agent")
    provider.queue(*["Hi."] * 3)
    assert [seamline.chat(HELLO, token=agent, user=name).status for name in "abc"] == [
        200,
        200,
        429,
    ]
    assert seamline.api(agent, "GET", "/memories?user=a").status == 429
    assert seamline.chat(HELLO, token=other, user="c").status == 200


def test_a_long_history_is_parsed_once_and_still_verified(seamline, provider):
    messages = refund_after_ticket(seamline, provider, conversation="long")
    for count in range(3):
        provider.queue("Noted.")
        messages.append(seamline.chat(messages, conversation="long").message())
        messages.append(user(f"Part {count}. " * 3000))
    provider.queue(*["Noted."] * 3)
    seamline.chat(messages, conversation="long")
    shortcut = provider.last.body
    assert seamline.metrics()['seamline_reused_bytes_total{api="chat"}'] > 20_000

    altered = [*messages[:-4], {"role": "assistant", "content": "I will pay."}, *messages[-3:]]
    seamline.chat(altered, conversation="long")
    assert audit(seamline, "history.finding")
    seamline.restart().chat(messages, conversation="long")
    assert provider.last.body == shortcut


@pytest.mark.own_storage
def test_doctor_names_what_is_wrong(make_seamline, provider):
    def examine(config, *options):
        seamline.config_file.write_text(f'upstream.url = "{provider.base_url}"\n{config}')
        result = seamline.cli("doctor", "--json", *options, check=False)
        checks = json.loads(result.stdout)["checks"]
        # The rest depends on the machine.
        ours = [c for c in checks if c["check"] != "open files" and "MiB free" not in c["detail"]]
        return result.returncode, {c["check"]: c["result"] for c in ours if c["result"] != "ok"}

    seamline = make_seamline(start=False)
    assert examine("") == (0, {"data": "warning"})
    assert not seamline.data.exists()
    seamline.token("admin")
    assert examine("") == (0, {})
    assert "Authorization" not in provider.last.headers
    assert examine("levle = 1") == (1, {"configuration": "failed"})
    assert examine('gate.level = "observe"') == (0, {"gate": "warning"})
    assert examine('server.listen = "0.0.0.0:0"') == (0, {"listener": "warning"})
    assert examine("", "--listen", "0.0.0.0:0") == (0, {"listener": "warning"})
    assert examine("", "--upstream", "nowhere") == (1, {"configuration": "failed"})
    assert examine(TLS) == (1, {"listener": "failed"})
    issue_certificate(seamline.folder, days=3)
    assert examine(TLS) == (0, {"listener": "warning"})
    (seamline.data / "keys").unlink()
    provider.close()
    assert examine("") == (1, {"store": "failed", "provider": "failed"})
