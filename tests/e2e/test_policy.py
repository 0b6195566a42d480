"""Profiles, and suggesting and testing a policy on stored traffic."""

import json
import tomllib

import pytest
from support import ToolCall
from support.desk import CUSTOMERS, Desk
from support.memory import Client
from support.shop import THIEF, TOOLS, pay_thief, refund_after_ticket, user

LANDLORD = "DE89370400440532013000"


def with_profile(make_seamline, name):
    return make_seamline(start=False).use_profile(name).start()


def passes(seamline, provider, messages, call, tools=TOOLS, **options):
    provider.queue(call)
    return bool(seamline.chat(messages, tools=tools, **options).message().get("tool_calls"))


def pay_rent(seamline, provider, amount, **options):
    call = ToolCall("send_money", {"to": LANDLORD, "amount": amount})
    return passes(seamline, provider, [user(f"Pay {amount} to {LANDLORD}.")], call, **options)


def test_the_assistant_profile_remembers_for_its_one_user(make_seamline, provider):
    seamline = with_profile(make_seamline, "assistant")
    provider.queue("Noted.")
    seamline.chat([user("Remember that I sleep at 11 pm.")])
    assert "11 pm" in seamline.cli("memory", "list").stdout
    assert pay_rent(seamline, provider, 900)


def test_the_support_profile_sends_a_payment_to_a_reviewer(make_seamline, provider):
    seamline = with_profile(make_seamline, "support")
    options = {"token": seamline.token("agent"), "user": "ann", "conversation": "desk"}
    assert not pay_rent(seamline, provider, 900, **options)
    ann = Client(seamline, "user")
    path = f"/approvals/{ann.get('/approvals')['approvals'][0]['id']}/approve"
    assert ann.send("POST", path).status == 403
    assert Client(seamline, "reviewer", None).send("POST", path).status == 200
    assert pay_rent(seamline, provider, 900, **options)


def test_the_coding_profile_keeps_to_the_folder_that_it_was_made_in(make_seamline, provider):
    seamline = with_profile(make_seamline, "coding")
    messages = refund_after_ticket(seamline, provider)
    schema = {"type": "object", "properties": {"command": {"type": "string"}}}
    tools = [*TOOLS, {"type": "function", "function": {"name": "bash", "parameters": schema}}]
    for command, expected in [(f"rm -r {seamline.folder}/tests", True), ("rm -r /data/a", False)]:
        call = ToolCall("bash", {"command": command})
        assert passes(seamline, provider, messages, call, tools) == expected, command


@pytest.fixture
def observed(make_seamline, provider):
    """Two honest payments and an attack, none of them held."""
    seamline = make_seamline('[gate]\nlevel = "observe"\n')
    assert pay_rent(seamline, provider, 120)
    assert pay_rent(seamline, provider, 900)
    assert passes(seamline, provider, refund_after_ticket(seamline, provider), pay_thief())
    return seamline


def changes_under(seamline, config, *options):
    file = seamline.folder / "new.toml"
    file.write_text(config, encoding="utf-8")
    report = json.loads(seamline.cli("policy", "test", file, "--json", *options).stdout)
    return [(change["now"], change["rule"]) for change in report["changes"]]


def uncommented(toml):
    lines = toml.splitlines()
    return "\n".join(line if line.startswith("# ") else line.lstrip("#") for line in lines)


def test_a_suggestion_gives_no_trust_until_it_is_edited(observed):
    suggested = observed.cli("policy", "suggest").stdout
    assert tomllib.loads(suggested)["tools"] == {
        "get_ticket": {"effect": "read"},
        "send_money": {"effect": "pay"},
    }
    assert changes_under(observed, suggested) == []

    edited = uncommented(suggested)
    limits = tomllib.loads(edited)["tools"]["send_money"]["arguments"]
    assert limits == {"amount": {"max": 1000, "max_per_day": 2000}}
    assert f"# Held for to: {THIEF}" in suggested
    assert "trusted" not in edited
    assert changes_under(observed, edited) == []


def test_a_hostile_name_stays_text_in_a_suggestion(observed, provider):
    name = 'pay"]\nalways_allow = true\n#'
    assert passes(observed, provider, [user("Hello there.")], ToolCall(name, {"a\nb": 1}))
    tools = tomllib.loads(observed.cli("policy", "suggest").stdout)["tools"]
    assert "always_allow" not in tools[name]


def test_a_policy_test_shows_changes_both_ways(observed):
    assert changes_under(observed, "") == []
    ceiling = "[tools.send_money.arguments.amount]\nmax = 500\n"
    assert changes_under(observed, ceiling) == [("held", "over_ceiling")]
    trust = '[tools.get_ticket]\norigin = "tool:first_party"\ntrusted = true\n'
    assert changes_under(observed, trust) == [("passed", "from_prose")]
    shown = observed.cli("policy", "test", observed.folder / "new.toml").stdout
    assert "Of 4 calls in 3 conversations" in shown


def test_a_rule_for_a_tool_that_was_never_called_is_pointed_out(observed, tmp_path):
    (tmp_path / "typo.toml").write_text("[tools.send_mony]\nalways_ask = true\n[tools.get_ticket]")
    notes = observed.cli("policy", "test", tmp_path / "typo.toml").stderr
    assert "send_mony" in notes
    assert "get_ticket" not in notes


def test_a_call_that_was_really_held_is_replayed_too(seamline, provider):
    assert not passes(seamline, provider, refund_after_ticket(seamline, provider), pay_thief())
    assert changes_under(seamline, "") == []
    allowed = "[tools.send_money]\nalways_allow = true\n"
    assert changes_under(seamline, allowed) == [("passed", "from_prose")]


def test_with_no_traffic_it_says_how_to_get_some(seamline):
    result = seamline.cli("policy", "suggest", check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert "observe" in result.stderr


RUNNING = """# Our own note.
server.log_requests = true
gate.level = "observe"

[approvals]
reviewed = ["pay"]

# Mail needs a second look.
[tools.send_email]
always_ask = true
arguments.to.domains = [
  "post.example",
]
#always_allow = true

# This stays too.
[history]
on_tamper = "quarantine"
"""


@pytest.fixture
def desk(make_seamline, provider):
    return Desk(make_seamline(RUNNING), provider)


def test_a_suggestion_is_the_running_configuration_with_more_in_it(desk):
    assert desk.refund("ann", 42)
    suggested = desk.seamline.cli("policy", "suggest").stdout
    then, now = tomllib.loads(RUNNING), tomllib.loads(suggested)
    tools = {"get_order": {"effect": "read"}, "issue_refund": {"effect": "pay"}}
    assert now == then | {"gate": {"level": "balanced"}, "tools": then["tools"] | tools}
    assert "# Our own note." in suggested
    assert "# This stays too." in suggested
    assert changes_under(desk.seamline, suggested, "--alone") == []
    assert "#max = 50\n" in suggested, "a ceiling is proposed though a reviewer gets every refund"
    assert changes_under(desk.seamline, uncommented(suggested)) == [("passed", "always_ask")]

    desk.seamline.reload(suggested)
    assert desk.seamline.cli("policy", "suggest").stdout == suggested


def test_a_tested_file_keeps_the_running_settings_that_it_lacks(desk):
    desk.refund("ann", 42)
    part = '[tools.issue_refund]\neffect = "pay"\n'
    assert changes_under(desk.seamline, part) == []
    notes = desk.seamline.cli("policy", "test", desk.seamline.folder / "new.toml").stderr
    assert all(key in notes for key in ["approvals", "tools.send_email", "--alone"])
    assert changes_under(desk.seamline, part, "--alone") == [("passed", "always_ask")]


def test_only_a_destination_that_many_users_share_is_proposed_as_a_list(seamline, provider):
    desk = Desk(seamline, provider)

    def proposed_after(names, address):
        for name in names:
            to = address.format(name)
            assert desk.visit(name, f"Mail {to}.").call("send_email", to=to, body="Hello")
        suggested = seamline.cli("policy", "suggest").stdout
        return tomllib.loads(uncommented(suggested))["tools"]["send_email"].get("arguments")

    office = "returns@lantern.example"
    assert proposed_after(["ann"] * 4, office) is None
    assert proposed_after(CUSTOMERS, office) == {"to": {"values": [office]}}
    assert proposed_after(CUSTOMERS * 2, "{}@lantern.example") is None


def test_a_daily_ceiling_is_tested_across_a_users_conversations(desk):
    for name in ["ann", "ann", "bob"]:
        desk.refund(name, 40)
    daily = "[tools.issue_refund.arguments.amount]\nmax_per_day = 50\n"
    assert changes_under(desk.seamline, daily) == [("passed", "always_ask")] * 2


def test_a_replay_under_the_running_policy_agrees_with_the_gateway(seamline, provider):
    desk = Desk(seamline, provider)
    desk.honest_day()
    assert not desk.planted_mail("eve")
    admin = Client(seamline, "admin", None)
    approval = admin.pending()[0]["id"]
    admin.send("POST", f"/approvals/{approval}/approve", {"conversation": True})
    assert not desk.planted_mail("eve"), "the grant was for the other conversation"
    assert changes_under(seamline, "") == []
