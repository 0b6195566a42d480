"""The REST API over HTTP: tokens, errors, limits and the audit log."""

import json
from datetime import datetime, timedelta

from support.memory import Client


def test_a_token_works_from_its_creation_until_it_is_revoked(seamline):
    refused = seamline.api(None, "GET", "/me")
    assert (refused.status, refused.headers["WWW-Authenticate"]) == (401, "Bearer")
    ann = Client(seamline, "user")
    me = ann.get("/me")
    assert (me["role"], me["user"]) == ("user", "ann")
    assert not [file for file in seamline.data.iterdir() if ann.token.encode() in file.read_bytes()]
    seamline.cli("token", "revoke", me["token_id"])
    assert ann.send("GET", "/me").status == 401


def test_another_users_data_is_out_of_reach(seamline):
    ann, bob = Client(seamline, "user"), Client(seamline, "user", "bob")
    path = f"/memories/{ann.write('Oslo', 'city')['memory']['memory_id']}"
    waiting = Client(seamline, "agent").write("Lima", "city")
    for collection in ("memories", "approvals", "audit"):
        assert bob.send("GET", f"/{collection}?user=ann").status == 403
    assert bob.send("POST", "/memories", {"user": "ann", "value": "x"}).status == 403
    assert bob.send("GET", path).status == 404
    assert bob.send("DELETE", f"{path}?reason=spite").status == 404
    assert bob.decide(waiting, "approve").status == 404
    assert ann.values() == ["Oslo"]


def test_a_bad_body_gets_its_cause_and_stores_nothing(seamline):
    ann = Client(seamline, "user")
    for body, status, cause in [
        (b'{"value": "cut', 400, "invalid_json"),
        (b'{"value": "a", "value": "b"}', 400, "duplicate_key"),
        (b'{"value": "caf\xe9"}', 400, "invalid_json"),
        (b'{"value": ' + b"[" * 5000 + b"]" * 5000 + b"}", 400, "too_deep"),
        ({"vaule": "a"}, 400, "unknown_field"),
        ({"value": "a", "trust": "confirmed"}, 400, "unknown_field"),
        ({"key": "city"}, 400, "missing_field"),
        ({"value": "a" * 70_000}, 413, "value_too_large"),
    ]:
        reply = ann.send("POST", "/memories", body)
        assert (reply.status, reply.json()["error"]["code"]) == (status, cause)
    assert ann.values() == []


def test_one_users_quota_leaves_the_others_alone(make_seamline):
    seamline = make_seamline("memory.max_entries = 2\napprovals.max_pending = 1")
    ann, bob = Client(seamline, "agent"), Client(seamline, "agent", "bob")
    ann.write("Oslo", "city")
    ann.write("oolong", "drink")
    assert ann.send("POST", "/memories", {"value": "Has a cat"}).status == 429
    assert ann.write("Lima", "city")["status"] == "pending"
    assert ann.send("POST", "/memories", {"value": "Pune", "key": "city"}).status == 429
    assert bob.write("Riga", "city")["status"] == "applied"
    assert bob.write("Kyiv", "city")["status"] == "pending"


def test_pages_cover_a_list_once(seamline):
    ann = Client(seamline, "user", "安 a&b")
    for number in range(7):
        ann.write({"n": number})
    seen, cursor = [], ""
    while cursor is not None:
        page = ann.get(f"/memories?user=%E5%AE%89+a%26b&limit=3&cursor={cursor}")
        seen += [entry["value"]["n"] for entry in page["memories"]]
        cursor = page["next_cursor"]
    assert seen == [6, 5, 4, 3, 2, 1, 0]


def test_the_audit_log_tells_who_changed_what_and_why(seamline):
    agent, ann = Client(seamline, "agent"), Client(seamline, "user")
    memory = agent.write("Oslo", "city")["memory"]["memory_id"]
    ann.decide(agent.write("Lima", "city", source_session_id="s2", reason="said so"), "approve")
    events = ann.get(f"/audit?subject={memory}")["events"]
    assert [event["outcome"] for event in events] == ["applied", "pending", "applied"]
    last, details = events[0], events[0]["details"]
    assert (details["old_value"], details["new_value"]) == ("Oslo", "Lima")
    assert (details["source_session"], last["reason"]) == ("s2", "said so")
    assert last["changed_by"].startswith("agent")
    assert details["approved_by"].startswith("user ann")
    assert agent.send("GET", "/audit").status == 403
    printed = seamline.cli("audit", "--user", "ann", "--subject", memory, "--json").stdout
    assert json.loads(printed)["events"] == events


def test_a_backend_issues_short_lived_tokens_for_its_users(seamline):
    backend = Client(seamline, "admin", None)
    issued = backend.send("POST", "/tokens", {"user": "ann"}).json()
    lifetime = datetime.fromisoformat(issued["expires_at"]) - datetime.fromisoformat(
        issued["created_at"]
    )
    assert lifetime == timedelta(minutes=15)
    me = seamline.api(issued["token"], "GET", "/me").json()
    assert (me["role"], me["user"]) == ("user", "ann")
    assert issued["token"] not in backend.send("GET", "/tokens").text

    for too_much in ({"role": "admin"}, {"expires_in_seconds": 86_401}):
        assert backend.send("POST", "/tokens", {"user": "ann"} | too_much).status == 400
    for token in (issued["token"], seamline.token("agent")):
        assert seamline.api(token, "POST", "/tokens", {"user": "ann"}).status == 403
    backend.send("DELETE", f"/tokens/{issued['id']}")
    assert seamline.api(issued["token"], "GET", "/me").status == 401
