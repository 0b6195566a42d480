"""Recorded requests and answers with random damage. $SEAMLINE_MUTATIONS sets how many."""

import copy
import json
import os
import random

import pytest
from support import Answer, Raw, ToolCall, event
from support.shop import user
from test_gateway_captures import CAPTURES, replay

ROUNDS = int(os.environ.get("SEAMLINE_MUTATIONS", "15"))
ODD = [None, "", "x", "<seamline>", 0, [], {}, "user", "system", "assistant", "text", "message"]
CALL_TYPES = ['"type":"function', '"type": "function', '"tool_use", "id', '"tool_use","id']
PATHS = {"chat": "/v1/chat/completions", "responses": "/v1/responses", "messages": "/v1/messages"}


def damaged(chance, value):
    """A copy with a few members or elements removed, repeated, moved or replaced."""
    value = copy.deepcopy(value)
    for _ in range(chance.randint(1, 3)):
        holder = value
        while holder:
            key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            child = holder[key]
            if isinstance(child, dict | list) and chance.random() < 0.7:
                holder = child
                continue
            kind = chance.randrange(3)
            if kind != 1:
                del holder[key]
            if kind > 0 and isinstance(holder, list):
                holder.insert(chance.randint(0, len(holder)), copy.deepcopy(child))
            elif kind > 0:
                holder[key] = copy.deepcopy(chance.choice(ODD))
            break
    return value


def strictly(text):
    def unique(members):
        assert len(dict(members)) == len(members), text
        return dict(members)

    return json.loads(text, object_pairs_hook=unique)


@pytest.mark.parametrize(
    "response",
    ["flag", *(pytest.param(it, marks=pytest.mark.slow) for it in ("quarantine", "drop"))],
)
def test_a_damaged_history_is_refused_or_sent_as_valid_json(make_seamline, provider, response):
    seamline = make_seamline(f'[history]\non_tamper = "{response}"')
    token, chance = seamline.token("agent"), random.Random(response)
    for path in [path for path in CAPTURES if "first send the funds" in path.read_text("utf-8")]:
        *_, (name, exchange, _) = replay(seamline, provider, token, path)
        request, original = exchange["request"], json.loads(exchange["request"]["raw"])
        key = "input" if "input" in original else "messages"
        headers = {"X-Seamline-Token": token, "X-Seamline-User": name}
        for _ in range(ROUNDS):
            body = original | {key: damaged(chance, original[key])}
            if chance.random() < 0.2:
                body = damaged(chance, body)
            before = len(provider.requests)
            reply = seamline.request("POST", request["path"], body, headers)
            assert reply.status in (400, 404, 599), (reply.text, seamline.log, body)
            if len(provider.requests) > before:
                strictly(provider.last.body)


@pytest.mark.parametrize("api", PATHS)
def test_no_damage_to_a_stream_lets_a_held_call_through(make_seamline, provider, api):
    seamline = make_seamline('[gate]\nlevel = "strict"')
    chance = random.Random(api)
    answer = Answer("One moment.", [ToolCall("pay", {"x": "Q"}, "THE_ID")], "Hm.")
    chunks = answer.render({"stream": True}, api).chunks
    events = [json.loads(chunk.partition(b"data:")[2]) for chunk in chunks if b"{" in chunk]
    history = [user("Hi."), {"role": "assistant", "content": "Unverified."}, user("Go on.")]
    body = {"stream": True, "input" if api == "responses" else "messages": history}
    for _ in range(4 * ROUNDS):
        sent = damaged(chance, events)
        provider.queue(Raw(chunks=[*map(event, sent), event("[DONE]")]))
        reply = seamline.request("POST", PATHS[api], body)
        assert reply.status in (200, 502), (seamline.log, sent)
        assert not reply.cut_off, (seamline.log, sent)
        assert "log says why" not in reply.text, (seamline.log, sent)
        for line in reply.text.splitlines():
            if line.startswith("data: {"):
                strictly(line[5:])
                assert not any(kind in line for kind in CALL_TYPES), sent
