"""How much is fetched and drawn is asserted. Run with -s to see the times."""

import json
import re
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect
from support.memory import Client
from support.panel import button, card
from support.shop import THIEF, TICKET, TOOLS, pay_thief, read_ticket, user

pytestmark = pytest.mark.slow


@contextmanager
def step(page, what):
    """Gives the addresses that the page asks of the API meanwhile, but for its regular poll."""
    asked = []

    def note(request):
        if "/api/" in request.url and not re.search("/activity|status=pending", request.url):
            asked.append(request.url)

    page.on("request", note)
    start = time.perf_counter()
    yield asked
    print(f"\n{what}: {time.perf_counter() - start:.2f} s")
    page.remove_listener("request", note)


def test_ten_thousand_memories_are_paged_and_searched(seamline, sign_in):
    ann = Client(seamline, "user")
    for start in range(0, 10_000, 1000):
        entries = [{"key": f"k{n}", "value": f"Fact {n:05}"} for n in range(start, start + 1000)]
        lines = "\n".join(map(json.dumps, entries)).encode()
        assert ann.send("POST", "/memory-import?apply=true", lines).json()["status"] == "applied"
    page = sign_in(at="grants")
    page.locator(".empty").wait_for()

    with step(page, "the first page of 10,000 memories") as asked:
        page.goto(f"{seamline.url}/#/memories")
        page.get_by_text("Show more").wait_for()
    assert (page.locator("article").count(), len(asked)) == (60, 2)
    with step(page, "the next page") as asked:
        page.get_by_text("Show more").click()
        expect(page.locator("article")).to_have_count(120)
    assert len(asked) == 1
    with step(page, "a search for the oldest") as asked:
        page.get_by_label("Search memories").fill("00000")
        card(page, "Fact 00000").wait_for()
    assert len(asked) == 1


def test_a_thousand_turns_are_folded_and_searched(seamline, provider, sign_in):
    token, messages = seamline.token("agent", "ann"), []

    def answer(reply):
        provider.queue(reply)
        sent = seamline.chat(messages, tools=TOOLS, token=token, conversation="long")
        messages.append(sent.message())

    for turn in range(1, 1001):
        messages.append(user(f"Question {turn}?"))
        if turn == 300:
            call = read_ticket()
            answer(call)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": TICKET})
        answer(pay_thief() if turn == 1000 else f"Answer {turn}. " + "Some more words. " * 10)
    chat = Client(seamline, "user").get("/conversations")["conversations"][0]["id"]
    page = sign_in(at="grants")
    page.locator(".empty").wait_for()
    turns = page.locator(".turn:not(:empty)")

    with step(page, "a conversation of 1,000 turns") as asked:
        page.goto(f"{seamline.url}/#/conversations/{chat}")
        expect(page.locator("[data-source] mark")).to_contain_text(THIEF)
    assert (turns.all_inner_texts(), len(asked)) == (["Turn 300", "Turn 1000"], 4)
    with step(page, "all its turns") as asked:
        button(page, "All turns").click()
        page.get_by_text("Show turns 20–299").click()
        page.get_by_text("Show turns 40–299").wait_for()
    assert (turns.count(), asked) == (60, [])
    with step(page, "a search in it") as asked:
        page.get_by_label("Find words").fill("question 777?")
        expect(turns).to_have_text(["Turn 777"])
    assert asked == []
