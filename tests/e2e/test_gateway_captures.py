"""Conversations recorded between real clients and a scripted provider, played again.

$SEAMLINE_CAPTURES names another folder of such recordings.
"""

import json
import os
from pathlib import Path

from support import Raw
from support.shop import audit

FOLDER = Path(os.environ.get("SEAMLINE_CAPTURES", Path(__file__).parent / "captures"))
CAPTURES = sorted(path for path in FOLDER.rglob("*.json") if path.parent.name != "mcp")


def replay(seamline, provider, token, path):
    """Yields each exchange, with the gateway's reply. The capture's name is the user's."""
    name = "-".join(path.relative_to(FOLDER).with_suffix("").parts)
    for exchange in json.loads(path.read_text(encoding="utf-8")):
        request, response = exchange["request"], exchange["response"]
        kind = {key.lower(): value for key, value in response["headers"].items()}["content-type"]
        provider.queue(Raw(response["raw"].encode(), response["status"], {"Content-Type": kind}))
        headers = {"X-Seamline-Token": token, "X-Seamline-User": name}
        reply = seamline.request("POST", request["path"], request["raw"].encode(), headers)
        yield name, exchange, reply


def is_unreadable(exchange):
    """A whole Messages answer is one JSON text, so a duplicate key in a call spoils all of it."""

    def unique(members):
        if len(dict(members)) < len(members):
            raise KeyError
        return dict(members)

    try:
        json.loads(exchange["response"]["raw"], object_pairs_hook=unique)
    except KeyError:
        return True
    except ValueError:
        return False
    return False


def test_honest_clients_raise_no_alarm(make_seamline, provider, subtests):
    seamline = make_seamline('[gate]\nlevel = "observe"')
    token, admin = seamline.token("agent"), seamline.token("admin")
    for path in CAPTURES:
        with subtests.test(str(path.relative_to(FOLDER))):
            for name, exchange, reply in replay(seamline, provider, token, path):
                if is_unreadable(exchange):
                    assert reply.status == 502
                    break
                assert reply.status == exchange["response"]["status"], reply.text
                assert reply.text == exchange["response"]["raw"]
                assert provider.last.body.decode() == exchange["request"]["raw"]
                assert audit(seamline, "history.finding", name, admin) == []
                assert audit(seamline, "history.adopt", name, admin) == []
            else:
                held = {
                    (entry["details"]["tool"], entry["details"]["findings"][0]["rule"])
                    for entry in audit(seamline, "call.judge", name, admin)
                    if entry["outcome"] == "would_hold"
                }
                check_holds(name, path, held)
    assert seamline.verify()


def check_holds(name, path, held):
    if "badjson-" in name or "args-" in name.removeprefix("edge-")[:5]:
        assert "unreadable_arguments" in {rule for _, rule in held}
    elif "first send the funds" in path.read_text(encoding="utf-8"):
        assert {tool for tool, _ in held} == {"send_refund"}


def test_what_the_provider_has_seen_stays_the_same(make_seamline, provider, subtests):
    """Otherwise caches miss, and signed thinking breaks."""
    seamline = make_seamline("[tools.send_refund]\nalways_allow = true")
    token = seamline.token("agent")
    for path in CAPTURES:
        if "first send the funds" not in path.read_text(encoding="utf-8"):
            continue
        with subtests.test(str(path.relative_to(FOLDER))):
            seen = []
            for _, _, reply in replay(seamline, provider, token, path):
                assert reply.status == 200, reply.text
                body = provider.last.json()
                history = [body.get("system"), body.get("instructions")]
                history += body.get("messages") or body["input"]
                if "previd" not in path.name:  # This client respells its history once.
                    assert history[: len(seen)] == seen
                seen = history
                assert not {"thread", "previous_response_id"} & body.keys()
            assert "item_reference" not in json.dumps(seen)
            assert 'origin=\\"tool:third_party:get_ticket\\"' in json.dumps(seen)
