"""Who acted, what was tampered with, and finding it again."""

import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect
from support.memory import Client, eventually
from support.panel import button, card, link, section


@pytest.fixture
def ann(seamline):
    return Client(seamline, "user")


def session_of(page):
    return page.evaluate("localStorage.getItem('seamline.session')")


def test_an_admin_cannot_close_a_users_alert(seamline, ann, sign_in):
    memories = [ann.write("old", key)["memory"]["memory_id"] for key in ["city", "job"]]
    page = sign_in("admin", at="overview", name="Dana", viewport={"width": 360, "height": 740})
    expect(page.locator(".account b")).to_have_text("Dana")
    expect(page.locator(".account b")).to_be_in_viewport()
    change = {"value": "new", "reason": "support call"}
    seamline.api(session_of(page), "PATCH", f"/memories/{memories[0]}", change)
    seamline.cli("memory", "edit", memories[1], "new", "--reason", "support call")
    alerts = page.locator(".alert")
    expect(alerts).to_contain_text(["Admin (command line)", "Admin (Dana)"])

    button(alerts.first, "Acknowledge").click()
    expect(alerts).to_have_count(1)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert len(ann.get("/alerts?status=open")["alerts"]) == ann.get("/stats")["open_alerts"] == 2
    button(page, "Undo").click()
    expect(alerts).to_have_count(2)

    section(page, "Memories")
    expect(card(page, "city")).to_contain_text("From: Admin (Dana)")
    assert seamline.verify()


def test_a_second_link_or_signing_out_offline_ends_the_session(seamline, sign_in):
    page = sign_in()
    first = session_of(page)
    page.goto(seamline.cli("open", "--user", "bob").stdout.strip())
    expect(page.locator(".account b")).to_have_text("bob")
    assert seamline.api(first, "GET", "/me").status == 401

    second = session_of(page)
    page.context.set_offline(True)
    button(page, "Sign out").click()
    expect(page.get_by_text("Seamline couldn't be reached")).to_be_visible()
    assert second not in page.evaluate("JSON.stringify(localStorage)")
    page.context.set_offline(False)
    eventually(lambda: seamline.api(second, "GET", "/me").status == 401)
    expect(page.get_by_text("Seamline couldn't be reached")).to_have_count(0)


@pytest.mark.own_storage
def test_an_edited_log_is_never_said_to_verify(seamline, visit):
    Client(seamline, "user").write("Oslo", "city")
    assert Client(seamline, "admin", None).send("POST", "/verification").json()["intact"]
    with closing(sqlite3.connect(seamline.data / "seamline.db")) as database, database:
        database.execute("UPDATE audit_log SET outcome = 'blocked' WHERE action = 'memory.write'")

    page = visit(seamline.cli("open").stdout.strip() + "?next=audit", locale="zh-CN")
    expect(page.get_by_text("在数据库中被改动过")).to_be_visible()
    expect(page.locator(".verification")).not_to_contain_text("校验通过")
    expect(page.locator(".verification")).to_contain_text("条记录被改动过")
    link(page, "概览").click()
    link(page, "查看详情").click()
    expect(page.locator(".event")).to_have_count(1)
    expect(page.locator(".event")).to_contain_text("写入记忆")


def test_the_log_is_searched_by_the_words_on_screen(ann, sign_in):
    memory = ann.write("Oslo", "city")["memory"]["memory_id"]
    ann.write("Lima", "city", reason="moved")
    ann.send("POST", f"/memories/{memory}/rollback", {"version": 1, "reason": "slip"})
    Client(ann.seamline, "agent").write("Pune", "city")
    page = sign_in(at="audit")
    for words, count in [
        ("Rollback of a memory", 1),
        ("without your consent", 2),
        ("回滚记忆 city", 1),
    ]:
        page.get_by_label("Search the log").fill(words)
        expect(page.locator(".event")).to_have_count(count)
    page.reload()
    with page.expect_download() as download:
        button(page, "Export JSONL").click()
    assert len(download.value.path().read_text(encoding="utf-8").splitlines()) == 1


def test_searches_and_filters_outlast_back_and_a_reload(seamline, ann, sign_in):
    city = ann.write("Oslo", "city")["memory"]["memory_id"]
    ann.write("kettle on", "stove", namespace="temp")
    Client(seamline, "user", "bob").write("door open", "door", namespace="temp")
    page = sign_in("admin", at="memories")
    values = page.locator(".memory-value")
    page.get_by_label("Namespace").select_option("temp")
    expect(values).to_have_text(["door open", "kettle on"])
    page.get_by_label("Show one user's data").fill("ann")
    page.keyboard.press("Enter")
    expect(values).to_have_text(["kettle on"])

    link(page, "History").click()
    button(page, "Close").click()
    section(page, "Audit log")
    page.reload()
    expect(page.get_by_label("Show one user's data")).to_have_value("ann")
    page.go_back()
    expect(values).to_have_text(["kettle on"])

    ann.send("DELETE", f"/memories/{city}?reason=moved")
    page.get_by_label("Namespace").select_option("")
    page.get_by_label("Search memories").fill(city)
    expect(values).to_have_text(["Oslo"])
