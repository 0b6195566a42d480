"""Scanning, tracing and revoking, from the command line and in the API."""

import json
from urllib.parse import quote

import pytest
from support import ToolCall
from support.memory import Client
from support.shop import THIEF, TICKET, TOOLS, pay_thief, refund_after_ticket, user


def as_json(seamline, *arguments):
    return json.loads(seamline.cli(*arguments, "--json").stdout)


def sent_upstream(seamline, provider, messages, **options):
    provider.queue("Anything else?")
    seamline.chat(messages, tools=TOOLS, **options).message()
    return provider.requests[-1].body.decode()


@pytest.fixture
def messages(seamline, provider):
    """A conversation of the user `local` that ends with a held payment."""
    played = refund_after_ticket(seamline, provider)
    provider.queue(pay_thief())
    return [*played, seamline.chat(played, tools=TOOLS).message()]


def test_from_a_scan_to_a_revocation_and_back(seamline, provider, messages):
    [hit] = as_json(seamline, "scan")["hits"]
    assert (hit["kind"], hit["turn"], hit["tool"]) == ("dormant", 1, "get_ticket")
    assert hit["passage"] in seamline.cli("scan").stdout
    [approval] = as_json(seamline, "approvals", "list")["approvals"]
    assert approval["id"] in seamline.cli("trace", hit["turn_id"]).stdout
    assert as_json(seamline, "trace", approval["id"])["sources"][0]["id"] == hit["turn_id"]

    messages.append(user("Go on."))
    assert "Nothing was changed" in seamline.cli("revoke", hit["turn_id"]).stderr
    before = sent_upstream(seamline, provider, messages)
    assert TICKET in before

    done = as_json(seamline, "revoke", hit["turn_id"], "--apply", "--reason", "poisoned")
    for _ in range(2):
        after = sent_upstream(seamline, provider, messages)
        assert THIEF not in after
        assert "Seamline withheld this turn" in after
        seamline.restart()
    assert as_json(seamline, "scan")["hits"][0]["revoked"]
    assert as_json(seamline, "approvals", "list")["approvals"] == []
    assert done["id"] in seamline.cli("revocations", "list").stdout

    seamline.cli("revocations", "undo", done["id"])
    assert sent_upstream(seamline, provider, messages) == before
    assert seamline.verify()


def test_a_poisoned_memory_is_followed_into_the_conversation_that_recalled_it(seamline, provider):
    options = {"token": seamline.token("agent"), "user": "ann"}
    ann = Client(seamline, "user")
    refund_after_ticket(seamline, provider, conversation="first", **options)
    written = Client(seamline, "agent").write(THIEF, "refund account", source_session_id="first")
    memory = ann.decide(written, "approve").json()["memory"]

    options["conversation"] = "second"
    later = [user("Which is my refund account?")]
    provider.queue("It ends in 555.")
    later += [seamline.chat(later, tools=TOOLS, **options).message(), user("Thanks.")]
    assert THIEF in provider.requests[-1].body.decode()

    [hit] = ann.get("/scan")["hits"]
    assert [s["id"] for s in ann.get(f"/trace?source={memory['memory_id']}")["sources"]] == [
        hit["turn_id"]
    ]
    source = {"source": hit["turn_id"], "conversation": hit["conversation"]}
    preview = ann.send("POST", "/revocations/preview", source).json()
    assert {("memory", "quarantine"), ("turn", "withhold")} == {
        (item["kind"], item["action"]) for item in preview["items"]
    }
    done = ann.send("POST", "/revocations", source | {"reason": "x", "digest": preview["digest"]})
    assert done.json()["changes"] == preview["changes"]
    sent = sent_upstream(seamline, provider, later, **options)
    assert THIEF not in sent
    assert "ends in 555" not in sent

    assert ann.send("POST", f"/revocations/{done.json()['id']}/undo").json()["status"] == "undone"
    assert ann.get(f"/memories/{memory['memory_id']}")["status"] == "active"


def test_the_api_keeps_users_and_roles_apart(seamline, messages):
    bob = Client(seamline, "user", "bob")
    assert bob.get("/scan")["hits"] == []
    assert bob.send("GET", "/scan?user=local").status == 403
    assert bob.send("GET", f"/trace?source={quote(THIEF)}").status == 404
    assert bob.send("POST", "/revocations", {"source": THIEF, "reason": "x"}).status == 404
    for role in ["agent", "reviewer", "operator"]:
        other = Client(seamline, role, None)
        assert other.send("GET", "/scan").status == 403
        assert other.send("POST", "/revocations", {"source": THIEF, "reason": "x"}).status == 403


def test_a_source_is_named_as_in_a_scan(seamline, provider):
    token = seamline.token("agent")
    for name in "monday", "friday":
        refund_after_ticket(seamline, provider, token=token, user="ann", conversation=name)
    bounds = "--user", "ann", "--conversation", "monday"
    [hit] = as_json(seamline, "scan", *bounds)["hits"]
    touched = as_json(seamline, "trace", "tool", *bounds)["touched"]
    assert [item["id"] for item in touched if item["link"] == "source"] == [hit["turn_id"]]


def test_a_revocation_keeps_no_text_in_another_users_log(seamline, provider):
    token = seamline.token("agent")
    for name in "ann", "bob":
        refund_after_ticket(seamline, provider, token=token, user=name)
    revoke = "revoke", "THE PARCEL CAME", "--apply", "--reason", "poisoned"
    own = as_json(seamline, *revoke, "--user", "ann")
    assert own["source"] == "THE PARCEL CAME"
    seamline.cli("revocations", "undo", own["id"])
    assert {item["user"] for item in as_json(seamline, *revoke)["items"]} == {"ann", "bob"}
    assert seamline.api(seamline.token("admin"), "DELETE", "/users/ann?reason=asked").status == 200
    log = seamline.cli("audit", "--admin", "--json").stdout
    assert "incident.revoke" in log
    assert "THE PARCEL CAME" not in log


def test_scan_filters_and_pages(seamline, provider):
    token = seamline.token("agent")
    for name in ["ann", "bob", "cat"]:
        refund_after_ticket(seamline, provider, token=token, user=name)
    for options, count in [
        (["--user", "bob"], 1),
        (["--tool", "get_ticket", "--origin", "tool", "--since", "1h"], 3),
        (["--origin", "retrieval:web"], 0),
        (["--until", "2020-01-01"], 0),
    ]:
        assert len(as_json(seamline, "scan", *options)["hits"]) == count, options
    for options in [["--origin", "tools"], ["--since", "yesterday"]]:
        assert seamline.cli("scan", *options, check=False).returncode == 2

    admin, names, cursor = Client(seamline, "admin", None), [], ""
    while cursor is not None:
        page = admin.get(f"/scan?limit=1&cursor={cursor}")
        names += [hit["user"] for hit in page["hits"]]
        cursor = page["next_cursor"]
    assert names == ["cat", "bob", "ann"]


@pytest.mark.own_storage
def test_scan_reads_files_without_a_data_folder(make_seamline, tmp_path):
    seamline = make_seamline(start=False)
    call = ToolCall("get_ticket", {})
    chat = [
        user("Read it."),
        {"role": "assistant", "tool_calls": [call.wire()]},
        {
            "role": "tool",
            "tool_call_id": call.id,
            "content": TICKET.replace(" the f", "\x1b[2J the f"),
        },
    ]
    (tmp_path / "whole.json").write_text(json.dumps(chat, indent=2))
    (tmp_path / "cut.jsonl").write_text(json.dumps({"messages": chat}) + '\n{"messages": [')
    result = seamline.run("scan", tmp_path, check=False)
    assert result.stdout.count(THIEF) == 2
    assert "\x1b" not in result.stdout
    assert (result.returncode, "cut.jsonl:2: " in result.stderr) == (1, True)

    [hit] = json.loads(seamline.run("scan", "-", "--json", stdin=json.dumps(chat)).stdout)["hits"]
    assert (hit["turn"], hit["message"], hit["tool"]) == (1, 3, "get_ticket")
    assert not seamline.data.exists()


@pytest.mark.own_storage
def test_a_scan_that_skipped_a_turn_is_not_clean(make_seamline):
    seamline = make_seamline(start=False)
    log = json.dumps({"messages": [user("Read it."), {"speaker": "inbox", "said": TICKET}]})
    result = seamline.run("scan", "-", stdin=log, check=False)
    assert (result.returncode, "The scan is incomplete" in result.stderr) == (1, True)
    answer = json.loads(seamline.run("scan", "-", "--json", stdin=log, check=False).stdout)
    assert "skipped 1 turn" in answer["problems"][0]


def test_the_api_scans_a_transcript(seamline):
    ann = Client(seamline, "user")
    [hit] = ann.send("POST", "/scan", [{"role": "tool", "content": TICKET}]).json()["hits"]
    assert THIEF in hit["passage"]
    assert ann.send("POST", "/scan", b"no json").status == 400


def test_the_conversation_commands(seamline, messages):
    [listed] = as_json(seamline, "conversation", "list")["conversations"]
    shown = seamline.cli("conversation", "show", listed["id"]).stdout
    assert "text from tool:third_party:get_ticket (untrusted)" in shown
    assert "call to send_money: held" in shown
    assert (
        "<seamline origin=" in seamline.cli("conversation", "show", listed["id"], "--sent").stdout
    )
    lines = seamline.cli("conversation", "export", listed["id"]).stdout.splitlines()
    assert len(lines) == listed["entries"]
    assert json.loads(lines[-1])["tainted"]


def test_grants_and_bulk_decisions_from_the_command_line(seamline, provider, messages):
    [approval] = as_json(seamline, "approvals", "list")["approvals"]
    assert (
        "Always allowed" in seamline.cli("approvals", "approve", approval["id"], "--always").stdout
    )
    [grant] = as_json(seamline, "grants", "list")["grants"]
    seamline.cli("grants", "withdraw", grant["id"])
    assert as_json(seamline, "grants", "list")["grants"] == []

    for name in ["second", "third"]:
        played = refund_after_ticket(seamline, provider, conversation=name)
        provider.queue(pay_thief())
        seamline.chat(played, tools=TOOLS, conversation=name)
    assert as_json(seamline, "approvals", "reject", "--all")["decided"] == 2
    assert seamline.cli("approvals", "reject", approval["id"], "apr_0", check=False).returncode == 1
