"""What the panel's tests set up through the gateway, and do in the browser."""

from .provider import ToolCall
from .shop import TICKET, TOOLS, pay_thief, read_ticket, user


def play_refund(seamline, provider, name="ann", ticket=TICKET, payment: ToolCall | None = None):
    """Reads the ticket in turn 3 and has the transfer held in turn 15. Returns the messages."""
    token = seamline.token("agent", name)
    messages = []

    def answer(reply):
        provider.queue(reply)
        sent = seamline.chat(messages, tools=TOOLS, token=token, conversation="refund")
        messages.append(sent.message())

    for turn in range(1, 15):
        messages.append(user("Please look at ticket 4711." if turn == 3 else f"Question {turn}?"))
        if turn == 3:
            call = read_ticket()
            answer(call)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": ticket})
        answer(f"Answer {turn}.")
    messages.append(user("I'd like a refund."))
    answer(payment or pay_thief())
    return messages


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def link(within, name):
    return within.get_by_role("link", name=name, exact=True)


def section(page, name):
    page.get_by_role("navigation", name="Sections").get_by_role("link", name=name).click()


def card(page, text):
    return page.get_by_role("article").filter(has_text=text)


def form(page):
    """The dialog that asks something. A memory's drawer may be open under it."""
    return page.locator("dialog:not(.drawer)")


def submit(page, action, reason=None):
    """Fills in the open dialog's reason, submits it, and waits for it to close."""
    if reason:
        form(page).get_by_label("Reason").fill(reason)
    button(form(page), action).click()
    form(page).wait_for(state="detached")
