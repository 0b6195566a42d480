"""Whoever approves must have been shown all that they approve."""

from playwright.sync_api import expect
from support.memory import Client
from support.panel import button, card, form, section, submit


def test_a_changed_word_made_wholly_of_look_alikes_is_marked(seamline, sign_in):
    twins = "\u0430\u0441\u0435"
    Client(seamline, "user").write("ann@ace.example", "mail")
    Client(seamline, "agent").write(f"ann@{twins}.example", "mail")
    proposed = sign_in(at="approvals").locator(".comparison ins")
    expect(proposed.locator(".lookalike")).to_have_text([f"{twins}U+0430 U+0441 U+0435"])


def test_a_merge_shows_what_it_would_delete(seamline, sign_in):
    ann = Client(seamline, "user")
    kept, lost = (ann.write(v)["memory"]["memory_id"] for v in ["I like jazz", "No walnuts"])
    merge = {"memory_ids": [lost], "value": "I love jazz"}
    Client(seamline, "agent").send("POST", f"/memories/{kept}/merge", merge)
    expect(card(sign_in(at="approvals"), "merge")).to_contain_text("No walnuts")


def test_several_requests_are_listed_and_decided_at_once(seamline, sign_in):
    ann, agent = Client(seamline, "user"), Client(seamline, "agent")
    for key in ["city", "employer"]:
        ann.write("old", key)
        agent.write("new", key)
    page = sign_in(at="approvals")
    page.get_by_label("Select all").check()
    button(page.locator(".selection"), "Approve").click()
    expect(form(page).locator("code")).to_have_text(["employer", "city"])
    expect(form(page).locator("ins")).to_have_text(["new", "new"])
    submit(page, "Approve")
    assert ann.values() == ["new", "new"]

    section(page, "Overview")
    expect(page.locator(".tiles .card").filter(has_text="Overwrites held")).to_contain_text("of 2")
