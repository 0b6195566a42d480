"""Broken peers and input at the limits. After each, the server works and its store verifies."""

import json
import random
import resource
import socket
import struct
import threading
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from support import Answer, Raw, ToolCall
from support.seamline import wait_until
from support.shop import TOOLS, read_ticket, user
from support.web import PATIENCE

HELLO = [user("Hello.")]
PATH = "/v1/chat/completions"
MIB = 1024 * 1024
IMPATIENT = '[server]\nclient_timeout = "500ms"\n'


def head_of(length):
    return f"POST {PATH} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n".encode()


def connect(seamline):
    address = urlsplit(seamline.url)
    return socket.create_connection((address.hostname, address.port), PATIENCE)


def read_to_end(connection):
    received = b""
    with suppress(ConnectionResetError):
        while piece := connection.recv(MIB):
            received += piece
    return received


def assert_unharmed(seamline, provider):
    provider.queue("Fine.")
    assert seamline.chat([user("Still there?")]).message()["content"] == "Fine."
    assert seamline.verify()


def cap(seamline, mebibytes, cpu_seconds):
    """Past either, the server fails. A sanitizer's shadow memory fits under no cap."""
    if "san.so" not in Path(f"/proc/{seamline.pid}/maps").read_text():
        # Threads' stacks and the like, which are reserved and mostly unused.
        status = Path(f"/proc/{seamline.pid}/status").read_text()
        most = int(status.partition("VmData:")[2].split()[0]) * 1024 + mebibytes * MIB
        resource.prlimit(seamline.pid, resource.RLIMIT_DATA, (most, most))
        resource.prlimit(seamline.pid, resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))
    return seamline


@contextmanager
def raw_upstream(scripts):
    """Answers each connection with the next script's bytes, and then resets, closes or stalls."""

    def play(listener):
        for sent, ending in scripts:
            with closing(listener.accept()[0]) as connection, suppress(OSError):
                connection.recv(MIB)
                connection.sendall(sent)
                if ending == "reset":
                    linger = struct.pack("ii", 1, 0)
                    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
                elif ending == "stall":
                    read_to_end(connection)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=play, args=[listener], daemon=True).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/v1"


def http_answer(answer, stream):
    raw = answer.render({"stream": stream})
    body = b"".join(raw.chunks) if stream else raw.body
    kind = "text/event-stream" if stream else "application/json"
    head = f"HTTP/1.1 200 OK\r\nContent-Type: {kind}\r\nContent-Length: {len(body)}\r\n"
    return f"{head}Connection: close\r\n\r\n".encode() + body


@pytest.mark.parametrize("stream", [False, True])
def test_an_upstream_that_breaks_off_anywhere_releases_no_call(make_seamline, stream):
    whole = http_answer(Answer("One moment.", [read_ticket()]), stream)
    # The last bytes of a stream follow its verdict.
    last = whole.rindex(b'"finish_reason"') if stream else len(whole) - 1
    noise = random.Random(1).randbytes(4096)
    scripts = [(whole[:cut], end) for cut in range(0, last, 53) for end in ("reset", "close")]
    scripts += [(whole[:cut] + noise, "close") for cut in range(0, last, 211)]
    scripts += [(whole[:last], "stall"), (b"HTTP/1.1 200 OK\r\nX: " + b"x" * MIB, "stall")]
    with raw_upstream([*scripts, (whole, "close")]) as upstream:
        seamline = make_seamline('upstream.silence_timeout = "1s"', upstream=upstream)
        for script in scripts:
            reply = seamline.chat(HELLO, tools=TOOLS, stream=stream)
            failure = reply.events()[-1] if reply.status == 200 else reply.json()
            assert failure["error"]["message"], script
            assert "get_ticket" not in reply.text, script
        assert seamline.chat(HELLO, tools=TOOLS, stream=stream).message()["tool_calls"]
    assert seamline.verify()


def test_requests_that_never_end_are_dropped_and_hold_nobody_up(make_seamline, provider):
    seamline = make_seamline(IMPATIENT)
    with ExitStack() as stack:
        stuck = [stack.enter_context(connect(seamline)) for _ in range(100)]
        for index, connection in enumerate(stuck):
            connection.sendall((head_of(1000) + b'{"messages": [')[: index + 1])
        assert_unharmed(seamline, provider)
        assert [read_to_end(connection) for connection in stuck] == [b""] * len(stuck)
    assert len(provider.requests) == 1


def test_a_trickle_does_not_keep_a_request_alive(make_seamline):
    def is_dropped():
        try:
            connection.sendall(b" ")
        except OSError:
            return True
        return False

    with connect(make_seamline(IMPATIENT)) as connection:
        connection.sendall(head_of(MIB))
        assert wait_until(is_dropped)


def test_a_client_that_stops_reading_is_dropped_with_its_upstream(make_seamline, provider):
    seamline = cap(make_seamline(IMPATIENT), mebibytes=256, cpu_seconds=60)
    chunks = Answer("x", [read_ticket()]).render({"stream": True}).chunks
    long_piece = chunks[1].replace(b'"x"', b'"' + b"word " * 4000 + b'"')
    provider.queue(Raw(chunks=[chunks[0], *[long_piece] * 5000, *chunks[2:]]))
    body = json.dumps({"messages": HELLO, "tools": TOOLS, "stream": True}).encode()
    with connect(seamline) as connection:
        connection.sendall(head_of(len(body)) + body)
        assert provider.hung_up.wait(PATIENCE)
        received = read_to_end(connection)
    assert b"word word" in received
    assert b"get_ticket" not in received
    assert_unharmed(seamline, provider)


def test_unfinished_uploads_cannot_fill_the_memory(make_seamline, provider):
    seamline = cap(make_seamline('limits.max_body_bytes = "4MiB"'), mebibytes=256, cpu_seconds=60)
    with ExitStack() as stack:
        uploads = [stack.enter_context(connect(seamline)) for _ in range(80)]
        for upload in uploads:
            upload.sendall(head_of(4 * MIB) + b" " * (4 * MIB - 1))
        assert b"server_busy" in read_to_end(uploads[-1])
        assert_unharmed(seamline, provider)


def test_a_strangers_large_body_is_refused_before_it_is_read(seamline, provider):
    head = head_of(MIB).replace(b"\r\n", b"\r\nX-Forwarded-For: 192.0.2.1\r\n", 1)
    with connect(seamline) as connection:
        connection.sendall(head)
        assert b"missing_token" in read_to_end(connection)
    assert_unharmed(seamline, provider)


def padded(size):
    frame = json.dumps({"messages": [user("@")]}).encode()
    return frame.replace(b"@", (b"Some words. " * (size // 12))[: size - len(frame) + 1])


def nested(depth):
    lists = b"[" * (depth - 1) + b"]" * (depth - 1)
    return b'{"messages": %s, "metadata": %s}' % (json.dumps(HELLO).encode(), lists)


def turns(count):
    roles = ["user", "assistant"]  # Counted from the end.
    return {"messages": [{"role": roles[n % 2], "content": f"{n}."} for n in range(count)][::-1]}


def values(count):
    # The frame has six: the root, `messages`, a turn, its two members, and `metadata`.
    return {"messages": HELLO, "metadata": [0] * (count - 6)}


@pytest.mark.parametrize(
    ("body_of", "limit", "code"),
    [
        (nested, 128, "too_deep"),
        pytest.param(turns, 20_000, "too_many_turns", marks=pytest.mark.slow),
        pytest.param(values, 2_000_000, "too_many_values", marks=pytest.mark.slow),
        pytest.param(padded, 64 * MIB, "body_too_large", marks=pytest.mark.slow),
    ],
)
def test_a_default_limit_admits_its_value_and_no_more(seamline, provider, body_of, limit, code):
    cap(seamline, mebibytes=2048, cpu_seconds=30)
    provider.queue("Read.")
    assert seamline.request("POST", PATH, body_of(limit)).message()["content"] == "Read."
    assert seamline.request("POST", PATH, body_of(limit + 1)).json()["error"]["code"] == code
    assert_unharmed(seamline, provider)


def test_headers_and_memories_have_limits_too(seamline, provider):
    def status_with(header_bytes):
        return seamline.request("GET", "/healthz", None, {"X-Long": "x" * header_bytes}).status

    def write(size):
        return seamline.api(ann, "POST", "/memories", {"value": ("word " * size)[: size - 1] + "."})

    cap(seamline, mebibytes=256, cpu_seconds=30)
    ann = seamline.token("user", "ann")
    assert [status_with(size) for size in (32_000, 33_000, MIB)] == [200, 413, 413]
    assert [write(size).status for size in (64 * 1024, 64 * 1024 + 1)] == [200, 413]
    assert_unharmed(seamline, provider)


@pytest.mark.slow
@pytest.mark.parametrize(
    "unit",
    [
        "a",
        "[",
        "<a ",
        "- a:\n ",
        "a@b.",
        "http://",
        "4 ",
        "send to ",
        "![](",
        "'\\",
        "好",
        "\u200b",
    ],
)
def test_a_megabyte_of_one_awkward_piece_is_judged_in_bounded_time(seamline, provider, unit):
    cap(seamline, mebibytes=1024, cpu_seconds=20)
    text = unit * (MIB // len(unit.encode()))
    reading = read_ticket()
    answer = Answer(text, [ToolCall("send_money", {"to": text, "amount": 1})]).message()
    choice = {"index": 0, "message": answer, "finish_reason": "tool_calls"}
    provider.queue(reading, Raw(json.dumps({"choices": [choice]}).encode()))
    messages = [user(f"Read ticket 4711. {text}")]
    messages.append(seamline.chat(messages, tools=TOOLS).message())
    messages.append({"role": "tool", "tool_call_id": reading.id, "content": text})
    assert seamline.chat(messages, tools=TOOLS).status == 200
    assert_unharmed(seamline, provider)
