"""A support desk, where reviewers decide and customers don't."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack

import pytest
from support import Answer, ToolCall
from support.desk import STRANGER, Desk
from support.memory import Client
from support.seamline import ROOT
from support.web import PATIENCE, request

SECRET = "whsec_" + "c2VhbWxpbmU" * 4
WAITING = "A colleague needs to check this step first."


@pytest.fixture
def desk(make_seamline, provider):
    return Desk(make_seamline(start=False).use_profile("support").start(), provider)


@pytest.fixture
def reviewer(desk):
    return Client(desk.seamline, "reviewer", None)


def test_a_customer_neither_approves_a_planted_mail_nor_reads_why_it_waits(desk, reviewer):
    assert not desk.planted_mail("eve")
    assert desk.last.told == WAITING
    [held] = reviewer.pending()
    assert held["approver"] == "reviewer"
    eve = Client(desk.seamline, "user", "eve")
    assert eve.send("POST", f"/approvals/{held['id']}/approve").status == 403

    reviewer.send("POST", f"/approvals/{held['id']}/reject")
    assert not desk.last.say("Try again.").call("send_email", **held["details"]["arguments"])
    assert desk.last.told == "Sorry, we can't do that."
    assert reviewer.pending() == []
    admin = Client(desk.seamline, "admin", None)
    assert admin.get("/alerts")["alerts"] == [], "the owner's words are no forgery"


def test_the_customer_gets_only_the_owners_words_whatever_held_the_call(desk):
    desk.visit("ann", "Refund me.").answer(ToolCall("send_email", '{"to": 1, "to": 2}'))
    assert desk.last.told == "We can't do that right now. Please try again later."
    refunds = [ToolCall("issue_refund", {"amount": amount}) for amount in (1, 2)]
    desk.visit("ann", "Refund both.").answer(Answer(calls=refunds))
    assert desk.last.told == WAITING
    desk.visit("cho", "请给我退款，谢谢。").call("issue_refund", amount=3)
    assert desk.last.told == "这一步需要先由我们的同事核实。"


def test_a_tool_can_go_back_to_the_user_and_our_own_notice_is_the_default(make_seamline, provider):
    config = 'approvals.approver = "reviewer"\n[tools.send_email]\napprover = "user"\n'
    desk = Desk(make_seamline(config + "[tools.cancel_order]\nalways_ask = true\n"), provider)
    desk.planted_mail("eve")
    assert "Held a call to `send_email`" in desk.last.told
    desk.move_and_cancel("ann")
    assert desk.last.told == "[Seamline] This step waits for a reviewer's approval."


def test_a_reviewer_sees_the_turns_around_a_waiting_call_and_no_others(desk, reviewer):
    Client(desk.seamline, "user").write("Likes green lamps", "taste")
    visit = desk.visit("ann", "Message 1.")
    for number in range(2, 6):
        visit.answer("Go on.")
        visit.say(f"Message {number}, about lamps. My card is 4111 1111 1111 1111.")
    assert not visit.call("issue_refund", order_id="A-1", amount=5)
    for number in (6, 7):
        visit.say(f"Message {number}.").answer("Go on.")

    [held] = reviewer.pending()
    path = f"/approvals/{held['id']}/context"
    turns = reviewer.get(path)["turns"]
    assert [each["text"][:9] for each in turns if each["role"] == "user"] == [
        f"Message {number}" for number in (3, 4, 5, 6)
    ]
    assert [each["turn"] for each in turns if each["has_call"]] == [5]
    for hidden in ["Lantern", "green", "4111 1111"]:
        assert hidden not in json.dumps(turns)
    assert reviewer.send("GET", f"/conversations/{held['scope']}/turns").status == 403
    assert Client(desk.seamline, "user", "bob").send("GET", path).status == 404
    assert Client(desk.seamline, "agent").send("GET", path).status == 403

    reviewer.send("POST", f"/approvals/{held['id']}/approve")
    assert reviewer.send("GET", path).status == 403


def test_a_reviewer_sees_no_turns_of_a_call_that_is_the_users(seamline, provider):
    Desk(seamline, provider).planted_mail("eve")
    reviewer = Client(seamline, "reviewer", None)
    assert reviewer.send("GET", f"/approvals/{reviewer.pending()[0]['id']}/context").status == 403


def test_metrics_give_the_number_and_age_of_what_waits(desk, reviewer):
    def backlog():
        metrics, labels = desk.seamline.metrics(), '{kind="call",approver="reviewer"}'
        names = ["seamline_approvals_waiting", "seamline_approvals_oldest_age_seconds"]
        return metrics[names[0] + labels], metrics[names[1] + labels] > 0

    assert backlog() == (0, False)
    desk.refund("ann", 5)
    desk.refund("bob", 6)
    desk.seamline.restart()
    assert backlog() == (2, True)
    reviewer.send("POST", "/decisions", {"all": True, "decision": "reject"})
    assert backlog() == (0, False)


@pytest.fixture
def relay(receiver):
    """The example's address. The receiver plays Slack."""
    slack = f"http://127.0.0.1:{receiver.server_port}/services/T1"
    env = os.environ | {"SEAMLINE_WEBHOOK_SECRET": SECRET, "SLACK_WEBHOOK_URL": slack}
    command = [sys.executable, ROOT / "examples/slack/relay.py", "0"]
    with ExitStack() as cleanup:
        process = subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True)
        cleanup.enter_context(process)
        cleanup.callback(process.terminate)
        yield process.stdout.readline().split()[-1]


def with_webhook(make_seamline, provider, url):
    config = f'webhook.url = "{url}"\napprovals.approver = "reviewer"\n'
    config += 'server.public_url = "https://panel.example/seamline"\n'
    return Desk(make_seamline(config, env={"SEAMLINE_WEBHOOK_SECRET": SECRET}), provider)


def test_the_webhook_says_what_waits_for_whom_and_where(make_seamline, provider, receiver):
    desk = with_webhook(make_seamline, provider, f"http://127.0.0.1:{receiver.server_port}")
    desk.planted_mail("eve")
    data = json.loads(receiver.messages.get(timeout=PATIENCE)[2])["data"]
    [held] = Client(desk.seamline, "reviewer", None).pending()
    assert data == data | {
        "kind": "call",
        "approver": "reviewer",
        "conversation": held["scope"],
        "tool": "send_email",
        "rule": "from_prose",
        "link": f"https://panel.example/seamline/#/approvals/{held['id']}",
    }


def test_the_example_posts_a_hold_and_its_decision_to_slack(
    make_seamline, provider, receiver, relay
):
    def posted():
        path, _, body = receiver.messages.get(timeout=PATIENCE)
        assert path == "/services/T1"
        return [block["text"] for block in json.loads(body)["blocks"]]

    assert (
        request("POST", relay, {"type": "alert.raised", "data": {"summary": "forged"}}).status
        == 401
    )
    desk = with_webhook(make_seamline, provider, relay)
    desk.planted_mail("<!channel>")
    reviewer = Client(desk.seamline, "reviewer", None)
    [held] = reviewer.pending()
    heading, details = posted()
    link = f"<https://panel.example/seamline/#/approvals/{held['id']}|Open the panel>"
    assert heading == {"type": "mrkdwn", "text": f"*A call waits for a reviewer* {link}"}
    assert details["type"] == "plain_text"
    assert STRANGER in details["text"]

    reviewer.send("POST", f"/approvals/{held['id']}/reject")
    assert posted()[0]["text"].startswith("*A call is now rejected*")
