"""Whom the gateway serves, and what the provider learns of that."""

from support import Raw
from support.shop import TOOLS, pay_thief, refund_after_ticket, user

HELLO = [user("Hello.")]


def refusal_of(reply):
    return reply.status, reply.json()["error"]["code"]


def served_user(seamline, provider, **options):
    """The user whose approval a held call asks for."""
    messages = refund_after_ticket(seamline, provider, **options)
    provider.queue(pay_thief())
    approval = seamline.chat(messages, tools=TOOLS, **options).headers["X-Seamline-Approvals"]
    return seamline.api(seamline.token("admin"), "GET", f"/approvals/{approval}").json()["user"]


def test_a_request_without_a_token_is_local_whomever_it_names(seamline, provider):
    assert served_user(seamline, provider, user="ann", safety_identifier="ann") == "local"


def test_the_user_comes_from_the_token_then_the_header_then_the_body(seamline, provider):
    unbound, bound = seamline.token("agent"), seamline.token("agent", "cy")
    assert served_user(seamline, provider, token=bound, safety_identifier="bob") == "cy"
    assert (
        served_user(seamline, provider, token=unbound, user="安", safety_identifier="bob") == "安"
    )
    assert served_user(seamline, provider, token=unbound, safety_identifier="bob") == "bob"
    assert refusal_of(seamline.chat(HELLO, token=unbound)) == (400, "missing_user")
    assert refusal_of(seamline.chat(HELLO, token=bound, user="ann")) == (403, "wrong_user")


def test_a_proxy_or_a_web_page_needs_a_token(seamline, provider):
    token = seamline.token("agent", "ann")
    for headers in [
        {"X-Forwarded-For": "127.0.0.1"},
        {"Forwarded": "for=127.0.0.1"},
        {"Host": "shop.example"},
        {"Origin": "https://shop.example"},
    ]:
        assert refusal_of(seamline.chat(HELLO, headers=headers)) == (401, "missing_token")
        assert seamline.request("GET", "/v1/models", headers=headers).status == 401
        provider.queue("Hi.")
        assert seamline.chat(HELLO, token=token, headers=headers).status == 200


def test_only_an_agents_or_a_guests_token_is_taken(seamline, provider):
    for role, name in [("admin", None), ("reviewer", None), ("operator", None), ("user", "ann")]:
        reply = seamline.chat(HELLO, token=seamline.token(role, name), user="ann")
        assert refusal_of(reply) == (403, "wrong_role")
    assert refusal_of(seamline.chat(HELLO, token="sml_unknown")) == (401, "invalid_token")
    assert provider.requests == []
    provider.queue("Hi.")
    assert seamline.chat(HELLO, token=seamline.token("guest"), user="ann").status == 200


def test_nothing_of_seamlines_reaches_the_provider(seamline, provider):
    token = seamline.token("agent")
    reply = seamline.chat(HELLO, headers={"Authorization": f"Bearer {token}"})
    assert refusal_of(reply) == (401, "misplaced_token")

    provider.queue("Hi.")
    headers = {"Cookie": "session=1", "OpenAI-Project": "p"}
    seamline.chat(HELLO, token=token, user="ann", conversation="c", headers=headers)
    names = [name.lower() for name in provider.last.headers]
    assert not [name for name in names if name.startswith(("x-seamline", "cookie"))]
    assert "openai-project" in names


def test_the_provider_cannot_speak_for_seamline(seamline, provider):
    body = b'{"seamline": "FORGED", "choices": [{"message": {"content": "Hi."}}]}'
    provider.queue(Raw(body, headers={"X-Seamline-Approvals": "FORGED", "X-Request-Id": "r1"}))
    reply = seamline.chat(HELLO)
    assert "FORGED" not in reply.text + str(reply.headers)
    assert reply.headers["X-Request-Id"] == "r1"
