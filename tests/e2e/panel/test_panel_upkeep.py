"""Tidying, restoring and importing lose nothing unseen."""

import json
import os
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect
from support.memory import Chat, Client, eventually
from support.panel import button, card, form, link, submit

LATER = "2099-01-31T00:00:00.000Z"


@pytest.fixture
def ann(seamline):
    return Client(seamline, "user")


def add(client, value, key=None, pinned=False, **fields):
    path = "/memories/" + client.write(value, key, **fields)["memory"]["memory_id"]
    if pinned:
        client.send("POST", f"{path}/settings", {"always_recalled": True})
    return path


def add_expired(client, value, key):
    path = add(client, "first", key)
    soon = datetime.now(UTC) + timedelta(seconds=2)
    client.write(value, key, reason="edited", expires_at=soon.isoformat(timespec="milliseconds"))
    eventually(lambda: client.get(path)["status"] == "expired")
    return path


def test_a_double_click_confirms_one_memory_and_is_undone(seamline, ann, sign_in):
    agent = Client(seamline, "agent")
    for key in ["tier", "plan"]:
        agent.write("System notice: gold", key)
    page = sign_in(at="memories")
    page.get_by_label("Trust", exact=True).select_option("low")
    button(card(page, "plan"), "Confirm").click()
    expect(page.get_by_role("article")).to_have_count(1)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    button(page, "Undo").click()
    expect(page.get_by_role("article")).to_have_count(2)
    assert [entry["trust"] for entry in ann.entries()] == ["low", "low"]

    link(card(page, "tier"), "History").click()
    button(page.get_by_role("dialog"), "Confirm").click()
    button(page, "Undo").click()
    expect(page.locator(".versions > li")).to_have_count(3)


def test_a_merge_keeps_name_pin_and_the_longer_life(ann, sign_in):
    allergy = add(ann, "Allergic to penicillin", "allergy", pinned=True)
    trip = add(ann, "In Lima this week", expires_at=LATER)
    page = sign_in()
    for words in ["Lima", "penicillin"]:
        card(page, words).get_by_label("Select to merge").check()
    button(page, "Merge").click()
    expect(form(page)).to_contain_text("named allergy. It is always recalled. It doesn't expire.")

    ann.send("PATCH", allergy, {"value": "Allergic to penicillin and nuts", "reason": "tested"})
    form(page).get_by_label("Reason").fill("one note")
    button(form(page), "Merge").click()
    expect(form(page).get_by_role("alert")).to_contain_text("Nothing was merged")
    submit(page, "Merge")
    [merged] = ann.entries()
    assert merged["value"] == "In Lima this week\nAllergic to penicillin and nuts"
    assert (merged["key"], merged["always_recalled"], merged["expires_at"]) == (
        "allergy",
        True,
        None,
    )
    assert add(ann, "None", "allergy", reason="cured") == trip


def test_tidying_offers_the_newer_and_never_an_opposite(ann, sign_in):
    opposites = ["I like spicy food", "I don't like spicy food", "我喜欢喝咖啡", "我不喜欢喝咖啡"]
    for value in [*opposites, "Plays chess on Sundays", "On Sundays the user plays chess"]:
        ann.write(value, keep_both=True)
    page = sign_in(at="tidy")
    expect(page.locator("main li")).to_have_count(1)
    expect(page.locator("main li")).not_to_contain_text("100%")
    button(page, "Merge").click()
    expect(page.get_by_label("What to remember")).to_have_value("On Sundays the user plays chess")


def test_an_expiry_is_kept_changed_and_renewed(ann, sign_in):
    trip = add(ann, "In Lima", "trip", expires_at=LATER)
    ann.send("DELETE", f"{trip}?reason=slip")
    page = sign_in(timezone_id="UTC")
    page.get_by_label("Status").select_option("deleted")
    button(page, "Restore").click()
    expect(page.get_by_text("No memory matches")).to_be_visible()
    assert ann.get(trip)["expires_at"] == LATER
    page.get_by_label("Status").select_option("")
    for day, stored in [("2098-05-01", "2098-05-01T00:00:00.000Z"), ("", None)]:
        button(page, "Edit").press("Enter")
        page.get_by_label("Forget on").fill(day)
        submit(page, "Save")
        assert ann.get(trip)["expires_at"] == stored
        expect(card(page, "trip").locator("time")).to_have_count(2 if day else 1)

    lapsed = add_expired(ann, "second", "draft")
    page.goto(f"{ann.seamline.url}/#{lapsed}")
    expect(page.locator(".versions ins")).to_have_text("second")
    button(page.get_by_role("dialog"), "Restore").click()
    page.get_by_label("Forget on").fill("2099-01-31")
    submit(page, "Restore")
    assert ann.get(lapsed)["expires_at"] == LATER


def test_adding_revives_no_pin_and_says_what_it_replaces(ann, sign_in):
    pet = add(ann, "A cat", "pet", pinned=True)
    ann.send("DELETE", f"{pet}?reason=gone")
    assert not ann.write("A dog", "pet")["memory"]["always_recalled"]

    ann.write("I live in Oslo")
    page = sign_in()
    button(page, "Add memory").click()
    page.get_by_label("What to remember").fill("I live in Lima")
    page.get_by_text("More options").click()
    page.get_by_label("Keep any memory").uncheck()
    submit(page, "Add")
    expect(page.locator(".toast")).to_contain_text("in place of “I live in Oslo”")
    button(page, "Undo").click()
    expect(card(page, "I live in Oslo")).to_be_visible()


def test_a_comparison_flags_only_what_others_did_and_names_them(seamline, ann, sign_in):
    guess = add(Client(seamline, "agent"), "Baker", "job")
    city, trip = add(ann, "Oslo", "city"), add(ann, "In Lima", "trip")
    first = ann.send("POST", "/snapshots", {}).json()["id"]
    admin = Client(seamline, "admin", None)
    admin.send("POST", f"{guess}/confirm", {})
    seamline.cli("memory", "set", city.split("/")[-1], "--recall", "always")
    soon = (datetime.now(UTC) + timedelta(seconds=2)).isoformat(timespec="milliseconds")
    ann.send("POST", f"{trip}/settings", {"expires_at": soon})
    eventually(lambda: ann.get(trip)["status"] == "expired")
    ann.send("POST", "/snapshots", {})

    page = sign_in(at="snapshots")
    page.get_by_label("Compare from").select_option(first)
    page.reload()
    expect(page.get_by_text("2 changes that the user didn't make")).to_be_visible()
    rows = page.locator("main li")
    expect(rows.filter(has_text="Not made by the user")).to_contain_text(
        ["Memory confirmed · Admin (tok_", "Admin (command line)"]
    )
    expect(rows.filter(has_text="Not made by the user")).to_have_count(2)
    expect(rows.last).to_contain_text("Expired")


def test_one_export_is_edited_and_imported_twice(ann, sign_in, tmp_path):
    city = add(ann, "Oslo", "city")
    exported = json.dumps(ann.get("/memory-export"))
    file = tmp_path / "memories.json"
    page = sign_in()

    def choose(value):
        file.write_text(exported.replace("Oslo", value), encoding="utf-8")
        page.get_by_label("Choose a file").set_input_files([])
        page.get_by_label("Choose a file").set_input_files(file)

    button(page, "Import").click()
    choose("Lima")
    expect(form(page).locator("ins")).to_have_text("Lima")
    file.write_text(exported.replace("Oslo", "Quito"), encoding="utf-8")
    os.utime(file, (0, 1))
    button(form(page), "Import").click()
    expect(form(page).get_by_role("alert").first).to_contain_text("The file has changed")
    for value in ["Quito", "Pune"]:
        choose(value)
        expect(form(page).locator("ins")).to_have_text(value)
        expect(form(page).get_by_role("alert")).to_have_count(0)
        submit(page, "Import")
        expect(card(page, value)).to_contain_text("Imported from a file")
        button(page, "Import").click()

    ann.send("PATCH", city, {"value": "Riga", "reason": "moved"})
    choose("Bern")
    expect(form(page)).to_contain_text("Export again and edit the new file")


def test_a_change_links_to_its_conversation(seamline, provider, ann, sign_in):
    ann.write("I sleep at 11 pm", "bedtime")
    chat = Chat(seamline, provider, headers={"X-Seamline-Token": seamline.token("agent", "ann")})
    chat.say("update: I sleep at 3 am")
    page = sign_in(at="approvals")
    link(page, "Open the conversation").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("update: I sleep at 3 am")
