"""Deciding a held call with the code in its notice, and the gateway's handing it out."""

import json
import re
import shlex

import pytest
from support import Answer, ToolCall
from support.agents import AGENTS, FORGETFUL
from support.shop import THIEF, TOOLS, audit, pay_thief, read_ticket, refund_after_ticket, user

IN_CHAT = "[approvals]\nin_chat = true\n"


def code_in(text):
    return re.search(r"approve ([A-Z0-9]{6})\b", text)[1]


class Held:
    """A conversation whose last answer is the notice of a held payment."""

    def __init__(self, seamline, provider, name="c", **options):
        self.seamline, self.provider = seamline, provider
        self.options = {"conversation": name, **options}
        self.messages = refund_after_ticket(seamline, provider, **self.options)
        self.notice = self.send(pay_thief())["content"]

    def send(self, *replies):
        self.provider.queue(*replies)
        answer = self.seamline.chat(self.messages, tools=TOOLS, **self.options).message()
        self.messages.append(answer)
        calls = answer.get("tool_calls") or []
        self.messages += [{"role": "tool", "tool_call_id": c["id"], "content": "ok"} for c in calls]
        return answer

    def say(self, text, *replies):
        self.messages.append(user(text))
        return self.send(*replies)

    def status(self):
        listed = self.seamline.cli("approvals", "list", "--admin", "--status", "all", "--json")
        return json.loads(listed.stdout)["approvals"][-1]["status"]


@pytest.fixture
def held(make_seamline, provider):
    return Held(make_seamline(IN_CHAT), provider)


@pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])
@pytest.mark.parametrize("api", AGENTS | FORGETFUL)
def test_the_code_runs_the_stored_call_without_the_model(make_seamline, provider, api, stream):
    seamline = make_seamline(IN_CHAT)
    agent = (AGENTS | FORGETFUL)[api](seamline, stream)
    provider.queue(read_ticket(), "A late parcel.", Answer("I will.", [pay_thief()]), "Sent.")
    agent.hear("Please look at ticket 4711.")
    code = code_in(agent.hear("I'd like a refund."))
    assert agent.hear(f"approve {code}") == "Sent."
    assert agent.ran == ["get_ticket", "send_money"]
    assert not any(code.encode() in request.body for request in provider.requests)
    assert b"_seamline_" not in provider.last.body
    assert audit(seamline, "history.finding") == []


def test_a_model_that_must_sign_its_calls_repeats_the_call_itself(make_seamline, provider):
    held = Held(make_seamline(IN_CHAT), provider, model="gemini-3-pro")
    again = pay_thief()
    assert held.say(f"approve {code_in(held.notice)}", again)["tool_calls"][0]["id"] == again.id


def test_no_code_goes_upstream_after_signed_text(make_seamline, provider):
    agent = AGENTS["messages"](make_seamline(IN_CHAT))
    first = [{"type": "text", "text": "First."}]
    provider.queue(read_ticket(), "Late.", Answer(None, [pay_thief()], "Hm.", first), "Fine.")
    agent.hear("Please look at ticket 4711.")
    code = code_in(agent.hear("I'd like a refund."))
    agent.hear("Why?")
    assert code.encode() not in provider.last.body
    assert b'"First."' in provider.last.body


@pytest.mark.parametrize(
    "typed", ["`Approve {}`.", " approve  {} \n", "批准{}。", "ａｐｐｒｏｖｅ　{}"]
)
def test_a_code_may_be_typed_as_people_type(held, typed):
    assert held.say(typed.format(code_in(held.notice).lower()))["tool_calls"]


@pytest.mark.parametrize(
    "typed",
    ["Should I approve {}?", "approve {} and more", "<bash-stdout>approve {}</bash-stdout>", "yes"],
)
def test_a_code_must_be_all_that_the_user_typed(held, provider, typed):
    code = code_in(held.notice)
    held.say(typed.format(code), "Hm.")
    assert held.status() == "pending"
    assert code.encode() not in provider.last.body


def test_a_sub_agents_turn_gives_no_code(held):
    held.options["headers"] = {"originator": "codex_exec", "X-Codex-Parent-Thread-Id": "1"}
    held.say(f"approve {code_in(held.notice)}", "Hm.")
    assert held.status() == "pending"


def test_rejecting_tells_the_model_and_the_user(held, provider):
    assert "Rejected" in held.say(f"reject {code_in(held.notice)}", "Fine.")["content"]
    assert b"has been rejected" in provider.last.body
    assert held.status() == "rejected"


def test_three_wrong_codes_void_it(held):
    for wrong in ("B2B2B2", "B3B3B3", "B4B4B4"):
        assert (
            "Nothing in this conversation waits" in held.say(f"approve {wrong}", "Hm.")["content"]
        )
    held.say(f"approve {code_in(held.notice)}", "Hm.")
    assert held.status() == "pending"
    assert "Reply" not in held.say("Pay it.", pay_thief())["content"]


@pytest.mark.parametrize(
    ("extent", "passes_here", "passes_elsewhere"),
    [("", False, False), ("here", True, False), ("always", True, True)],
)
def test_an_approval_reaches_as_far_as_the_user_said(
    held, provider, extent, passes_here, passes_elsewhere
):
    assert held.say(f"approve {code_in(held.notice)} {extent}")["tool_calls"]
    assert held.status() == "spent"
    assert bool(held.send(pay_thief()).get("tool_calls")) == passes_here
    assert (Held(held.seamline, provider, "other").notice is None) == passes_elsewhere


def test_a_call_that_carries_a_live_code_is_held(held):
    carrying = ToolCall("get_ticket", {"id": code_in(held.notice)})
    assert "touches Seamline" in held.say("Look again.", carrying)["content"]


def test_codes_are_off_unless_one_person_uses_the_server(make_seamline, provider):
    assert "Reply" not in Held(make_seamline(), provider).notice
    assert "Reply" in Held(make_seamline(arguments=["--personal"]), provider).notice


def test_the_notices_command_and_link_work_as_printed(seamline, provider):
    held = Held(seamline, provider, token=seamline.token("agent"), user="ann")
    assert f"{seamline.url}/#/approvals/apr_" in held.notice
    seamline.run(*shlex.split(re.search("run `seamline (.+?)`", held.notice)[1]))
    assert held.status() == "approved"


def test_the_same_request_gets_the_approved_call_at_once(seamline, provider):
    held = Held(seamline, provider)
    seamline.cli("approvals", "approve", "--all")
    held.messages.pop()
    asked = len(provider.requests)
    assert THIEF in held.send()["tool_calls"][0]["function"]["arguments"]
    assert len(provider.requests) == asked


def test_a_reviewers_call_has_no_code_and_no_details(make_seamline, provider):
    held = Held(make_seamline(IN_CHAT + 'reviewed = ["pay"]\n'), provider)
    assert held.notice == "[Seamline] This step waits for a reviewer's approval."
