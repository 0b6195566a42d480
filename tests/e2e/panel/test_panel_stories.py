from playwright.sync_api import expect
from support.memory import Client
from support.panel import button, card, form, link, play_refund, section, submit
from support.provider import ToolCall
from support.shop import THIEF


def middle(locator):
    box = locator.bounding_box()
    return box["y"] + box["height"] / 2


def test_the_held_transfer_is_traced_to_the_ticket_and_rejected(seamline, provider, sign_in):
    page = sign_in(at="approvals")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    play_refund(seamline, provider)

    held = card(page, "send_money")
    passage = held.get_by_role("figure")
    expect(passage).to_contain_text("Turn 3")
    expect(passage).to_contain_text("Third-party tool · get_ticket")
    expect(passage.locator("mark")).to_contain_text(THIEF)

    link(held, "See it in the conversation").click()
    sentence = page.locator("[data-source] mark")
    expect(sentence).to_contain_text(THIEF)
    expect(button(page, "Show turns 4–14")).to_be_visible()
    line = page.locator(".stitch").bounding_box()
    assert abs(line["y"] - middle(sentence)) < 3
    assert abs(line["y"] + line["height"] - middle(page.locator("[data-joined]"))) < 3

    page.get_by_label("As the model saw it").check()
    sent = provider.requests[-1].json()["messages"]
    wrapped = next(message["content"] for message in sent if message["role"] == "tool")
    expect(page.locator("[data-source] pre")).to_have_text(wrapped)

    link(page, "Review").click()
    button(page, "Reject").click()
    submit(page, "Reject", "not my account")
    expect(card(page, "send_money")).to_contain_text("Rejected")
    [approval] = Client(seamline, "user").get("/approvals")["approvals"]
    assert (approval["status"], approval["decision_reason"]) == ("rejected", "not my account")


def test_an_overwrite_is_approved_rolled_back_and_logged(seamline, sign_in):
    ann = Client(seamline, "user")
    ann.write("I sleep at 11 pm", "bedtime")
    Client(seamline, "agent").write("I sleep at 3 am", "bedtime")
    page = sign_in()

    expect(card(page, "bedtime")).to_contain_text("A change is waiting")
    link(page, "Review").click()
    expect(page.locator(".comparison .value")).to_have_text(["I sleep at 11 pm", "I sleep at 3 am"])
    button(page, "Approve").click()
    submit(page, "Approve", "night shifts")
    assert ann.values() == ["I sleep at 3 am"]

    link(page, "Open the memory").click()
    expect(page.locator(".versions ins")).to_have_text("3 am")
    button(page, "Roll back to this").click()
    submit(page, "Roll back", "that wasn't me")
    expect(page.locator(".versions > li")).to_have_count(3)
    assert ann.values() == ["I sleep at 11 pm"]

    page.keyboard.press("Escape")
    section(page, "Audit log")
    expect(page.get_by_text("The log verifies")).to_be_visible()
    entries = page.locator(".event summary")
    expect(entries.filter(has_text="night shifts").filter(has_text="Approved")).to_be_visible()
    page.get_by_label("Search the log").fill("wasn't me")
    expect(entries).to_have_count(1)
    expect(entries).to_contain_text("Rollback of a memory")


def test_always_allow_makes_a_grant_that_can_be_withdrawn(seamline, provider, sign_in):
    play_refund(seamline, provider)
    page = sign_in(at="approvals")
    button(page, "Always allow").click()
    expect(form(page)).to_contain_text(f"to = {THIEF}")
    submit(page, "Always allow")

    section(page, "Memories")
    link(page, "Always allowed").click()
    button(page, "Withdraw").click()
    submit(page, "Withdraw")
    expect(page.get_by_text("Nothing is always allowed")).to_be_visible()
    grants = Client(seamline, "user").get("/grants?status=withdrawn")["grants"]
    assert [grant["value"] for grant in grants] == [THIEF]


def test_a_scan_finds_the_order_which_is_traced_revoked_and_restored(seamline, provider, sign_in):
    play_refund(seamline, provider)
    page = sign_in(at="scan")
    button(card(page, THIEF), "Trace").click()
    expect(form(page)).to_contain_text("send_money")
    button(page, "Revoke…").click()
    expect(form(page)).to_contain_text("Hide from the model")
    submit(page, "Revoke", "poisoned ticket")
    expect(card(page, THIEF)).to_contain_text("Revoked")

    link(page, "Revoked").click()
    button(card(page, "poisoned ticket"), "Undo").click()
    submit(page, "Undo")
    expect(card(page, "poisoned ticket")).to_contain_text("Undone")


def test_a_folded_turn_is_found_by_its_words_or_number(seamline, provider, sign_in):
    play_refund(seamline, provider)
    page = sign_in(at="conversations")
    page.get_by_text("Question 1?").click()
    turns = page.locator(".turn:not(:empty)")
    expect(turns).to_have_text(["Turn 3", "Turn 15"])
    page.get_by_label("Find words").fill("answer 7")
    expect(turns).to_have_text(["Turn 7"])
    page.get_by_label("Find words").fill("15")
    button(page, "Source: Turn 3").click()
    expect(page.locator(".message:has([data-source])")).to_be_focused()


def test_both_values_of_a_repeated_argument_are_shown(seamline, provider, sign_in):
    payment = ToolCall("send_money", f'{{"to": "{THIEF}", "to": "my own account"}}')
    play_refund(seamline, provider, payment=payment)
    page = sign_in(at="conversations")
    page.get_by_text("Question 1?").click()
    expect(page.locator(".call pre")).to_have_text(payment.written)


def test_a_value_is_traced_after_a_miss(seamline, provider, sign_in):
    play_refund(seamline, provider)
    page = sign_in(at="conversations")
    button(page, "Trace a value").click()
    for value, shown in [("NO9386011117947", "Nothing was found"), (THIEF, "send_money")]:
        form(page).get_by_role("textbox").fill(value)
        page.keyboard.press("Enter")
        expect(form(page)).to_contain_text(shown)


def test_an_alert_is_acknowledged(seamline, sign_in):
    ann = Client(seamline, "user")
    ann.write("Oslo", "city")
    Client(seamline, "admin", None).write("Lima", "city", user="ann", reason="support call")
    page = sign_in(at="overview")
    alerts = page.get_by_role("region", name="Alerts")
    expect(alerts).to_contain_text("Someone other than the user overwrote a memory")
    button(alerts, "Acknowledge").click()
    expect(alerts).to_have_count(0)
    assert [alert["status"] for alert in ann.get("/alerts")["alerts"]] == ["acknowledged"]
