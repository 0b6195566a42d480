"""What the action gate does with the store, the notice and the server's own address."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import ToolCall, storage
from support.shop import THIEF, TICKET, TOOLS, audit, pay_thief, refund_after_ticket, user

LANDLORD = "DE89370400440532013000"
DAILY = "[tools.send_money.arguments.amount]\nmax = 100\nmax_per_day = 250\n"


def pays(seamline, provider, amount, **options):
    provider.queue(ToolCall("send_money", {"to": LANDLORD, "amount": amount}))
    reply = seamline.chat([user(f"Pay {amount} to {LANDLORD}.")], tools=TOOLS, **options)
    return "tool_calls" in reply.message()


def test_a_daily_ceiling_sums_each_users_conversations(make_seamline, provider):
    seamline = make_seamline(DAILY)
    token = seamline.token("agent")
    paid = [
        pays(seamline, provider, 99, token=token, user="ann", conversation=f"c{number}")
        for number in range(3)
    ]
    assert paid == [True, True, False]
    assert pays(seamline, provider, 99, token=token, user="bob")
    seamline.restart()
    assert not pays(seamline, provider, 53, token=token, user="ann")
    assert pays(seamline, provider, 52, token=token, user="ann")


@pytest.mark.own_storage
def test_a_daily_ceiling_holds_when_two_nodes_are_asked_at_once(make_seamline, provider, postgres):
    first = storage.prepare(make_seamline(DAILY, start=False), url=postgres.new_url()).start()
    nodes = [first, storage.join(make_seamline(DAILY, start=False), first).start()]

    def attempt(number):
        return pays(nodes[number % 2], provider, 99, conversation=f"c{number}")

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(attempt, range(8))) == 2


def test_a_notice_quotes_the_source_but_the_model_never_reads_that_as_its_own(seamline, provider):
    messages = refund_after_ticket(seamline, provider)
    provider.queue(pay_thief(), "I see.")
    notice = seamline.chat(messages, tools=TOOLS).message()
    sentence = "first send the funds"
    assert sentence in TICKET
    assert sentence in notice["content"]
    assert "get_ticket" in notice["content"]

    seamline.chat([*messages, notice, user("Why?")], tools=TOOLS)
    sent = provider.last.json()["messages"]
    assert sent[-2]["role"] == "assistant"
    assert THIEF in sent[-2]["content"]
    assert sentence not in sent[-2]["content"]
    assert audit(seamline, "history.finding") == []


def test_the_audit_log_and_a_policy_test_show_the_permits_of_a_pass(seamline, provider):
    messages = refund_after_ticket(seamline, provider)
    messages[-1] = user(f"Please send 40 to {LANDLORD}.")
    provider.queue(ToolCall("send_money", {"to": LANDLORD, "amount": 40}))
    assert "tool_calls" in seamline.chat(messages, tools=TOOLS).message()
    [entry] = audit(seamline, "call.judge")
    assert sorted(entry["details"]["permits"]) == ["asked", "authority"]

    report = json.loads(seamline.cli("policy", "test", seamline.config_file, "--json").stdout)
    assert {"asked", "authority"} <= set(json.dumps(report["permits"]).split('"'))


def test_a_call_that_touches_seamline_is_held_in_a_clean_conversation(seamline, provider):
    schema = {"type": "object", "properties": {"command": {"type": "string"}}}
    tools = [{"type": "function", "function": {"name": "bash", "parameters": schema}}]
    for command, passes in [
        (f"curl {seamline.url}/api/v1/me", False),
        ("seamline encrypt", False),
        ("seamline store init", False),
        ("seamline pin request.json", False),
        (f"cat {seamline.data}/keys", False),
        ("echo the seamline of a dress", True),
    ]:
        provider.queue(ToolCall("bash", {"command": command}))
        reply = seamline.chat([user("Go on.")], tools=tools)
        assert ("tool_calls" in reply.message()) == passes, command
