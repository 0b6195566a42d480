"""Run with -s to see the times. Only how much is drawn is asserted."""

import json
import time
from contextlib import contextmanager

import pytest
from support.memory import Client
from support.panel import button, card
from support.shop import user

pytestmark = pytest.mark.slow


@contextmanager
def timed(what):
    start = time.perf_counter()
    yield
    print(f"\n{what}: {time.perf_counter() - start:.2f} s")


def test_ten_thousand_memories_are_paged_and_searched(seamline, sign_in):
    ann = Client(seamline, "user")
    for start in range(0, 10_000, 1000):
        entries = [{"key": f"k{n}", "value": f"Fact {n:05}"} for n in range(start, start + 1000)]
        lines = "\n".join(map(json.dumps, entries)).encode()
        assert ann.send("POST", "/memory-import?apply=true", lines).json()["status"] == "applied"
    page = sign_in(at="grants")
    with timed("the first page of 10,000 memories"):
        page.goto(f"{seamline.url}/#/memories")
        button(page, "Show more").wait_for()
    assert page.locator("article").count() == 60
    with timed("a search for the oldest"):
        page.get_by_label("Search memories").fill("00000")
        card(page, "Fact 00000").wait_for()


def test_a_thousand_turns_unfold_step_by_step(seamline, provider, sign_in):
    token, messages = seamline.token("agent", "ann"), []
    for turn in range(1, 1001):
        provider.queue(f"Answer {turn}. " + "Some more words. " * 10)
        messages.append(user(f"Question {turn}?"))
        messages.append(seamline.chat(messages, token=token, conversation="long").message())
    chat = Client(seamline, "user").get("/conversations")["conversations"][0]["id"]
    page = sign_in(at="grants")
    with timed("a conversation of 1,000 turns"):
        page.goto(f"{seamline.url}/#/conversations/{chat}")
        page.locator(".fold").wait_for()
    assert page.locator(".message").count() == 200
    page.get_by_text("Show turns 51–950").click()
    page.get_by_text("Show turns 101–950").wait_for()
