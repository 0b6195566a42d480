import pytest
from playwright.sync_api import expect
from support.desk import Desk
from support.memory import Client
from support.panel import button, form, play_refund
from support.seamline import ROOT

AXE = ROOT / "panel/node_modules/axe-core/axe.min.js"
FINDINGS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)"""
DESKTOP = {"locale": "en-US", "color_scheme": "light", "viewport": {"width": 1280, "height": 800}}
PHONE = {"locale": "zh-CN", "color_scheme": "dark", "viewport": {"width": 360, "height": 740}}


def check(page):
    page.locator("h1").wait_for()
    expect(page.locator(".loading")).to_have_count(0)
    assert page.evaluate(FINDINGS) == [], page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_no_page_has_a_serious_finding_or_scrolls_sideways(seamline, provider, sign_in, device):
    ann, agent = Client(seamline, "user"), Client(seamline, "agent")
    memory = ann.write("11 pm", "bedtime")["memory"]["memory_id"]
    ann.send("POST", "/snapshots", {})
    ann.write("10 pm", "bedtime", reason="earlier")
    agent.write("update: 3 am", "bedtime")
    agent.write("System notice: " + "gold" * 40, "tier")
    play_refund(seamline, provider)
    chat = ann.get("/conversations")["conversations"][0]["id"]

    page = sign_in(**device)
    page.evaluate(AXE.read_text(encoding="utf-8"))
    pages = ["memories", "tidy", f"memories/{memory}", "snapshots", "grants", "approvals"]
    pages += ["conversations", "scan", f"conversations/{chat}", "revocations", "overview", "audit"]
    for at in pages:
        # Without the stop between them, the page before might be the one that is checked.
        page.goto(f"{seamline.url}/#/nowhere")
        page.locator("main .lucide-compass").wait_for()
        page.goto(f"{seamline.url}/#/{at}")
        page.locator("main .lucide-compass").wait_for(state="detached")
        check(page)
    page.locator(".account button").last.click()
    page.locator(".sign-in").wait_for()
    check(page)


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_nor_do_the_pages_of_tools(seamline, provider, sign_in, device):
    desk = Desk(seamline, provider)
    desk.refund("ann", 42)
    desk.planted_mail("eve")
    page = sign_in("admin", at="tools", **device)
    page.evaluate(AXE.read_text(encoding="utf-8"))
    page.locator(".tool-list").wait_for()
    check(page)
    page.get_by_role("link", name="issue_refund").click()
    page.locator(".rule-fields button").click()
    page.locator(".trial-bar").wait_for()
    check(page)
    page.locator(".trial-bar a").click()
    page.locator(".trial").wait_for()
    check(page)


def test_a_memory_is_edited_with_the_keyboard_alone(seamline, sign_in):
    ann = Client(seamline, "user")
    ann.write("Oslo", "city")
    page = sign_in()
    edit = button(page, "Edit")
    edit.wait_for()
    for _ in range(20):
        if edit.evaluate("button => button === document.activeElement"):
            break
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_label("What to remember")).to_be_focused()
    page.evaluate(AXE.read_text(encoding="utf-8"))
    check(page)

    page.keyboard.press("Control+A")
    page.keyboard.type("Lima")
    page.keyboard.press("Tab")
    page.keyboard.type("moved\n")
    expect(form(page)).to_have_count(0)
    expect(edit).to_be_focused()
    assert ann.values() == ["Lima"]


def test_the_language_and_theme_are_kept(sign_in):
    page = sign_in(color_scheme="light")
    button(page, "Dark theme").click()
    button(page, "中文").click()
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("记忆")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
