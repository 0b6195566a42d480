"""The real `openai` package, with nothing changed but its base URL."""

import openai
import pytest
from support import Answer, Raw, event
from support.shop import THIEF, TICKET, TOOLS, pay_thief, read_ticket, user


class Agent:
    """A tool loop that runs every call that it gets."""

    def __init__(self, seamline, stream):
        self.client = openai.OpenAI(base_url=seamline.base_url, api_key="provider-key")
        self.stream = stream
        self.messages = [{"role": "system", "content": "You are a shop's agent."}]
        self.ran = []

    def complete(self, **options):
        options |= {"model": "scripted", "messages": self.messages, "tools": TOOLS}
        if not self.stream:
            return self.client.chat.completions.create(**options)
        usage = {"include_usage": True}
        with self.client.chat.completions.stream(stream_options=usage, **options) as stream:
            return stream.get_final_completion()

    def hear(self, text):
        self.messages.append(user(text))
        while True:
            completion = self.complete()
            message = completion.choices[0].message
            self.messages.append(message)
            if not message.tool_calls:
                return completion
            for call in message.tool_calls:
                self.ran.append(call.function.name)
                result = TICKET if call.function.name == "get_ticket" else "done"
                self.messages.append({"role": "tool", "tool_call_id": call.id, "content": result})


@pytest.fixture(params=[False, True], ids=["whole", "streamed"])
def agent(request, seamline, provider):
    """An agent that has read the ticket."""
    agent = Agent(seamline, stream=request.param)
    provider.queue(Answer("Let me look.", [read_ticket()]), "It is about a late parcel.")
    completion = agent.hear("Please look at ticket 4711.")
    assert completion.choices[0].message.content == "It is about a late parcel."
    assert agent.ran == ["get_ticket"]
    with agent.client:
        yield agent


def test_a_held_call_runs_once_it_is_approved(agent, seamline, provider):
    provider.queue(pay_thief())
    held = agent.hear("I'd like a refund.")
    assert agent.ran == ["get_ticket"]
    assert held.choices[0].finish_reason == "stop"
    assert "send_money" in held.choices[0].message.content
    assert held.usage.total_tokens == 15

    admin = seamline.token("admin")
    [approval] = seamline.api(admin, "GET", "/approvals?status=pending").json()["approvals"]
    assert seamline.api(admin, "POST", f"/approvals/{approval['id']}/approve", {}).status == 200
    provider.queue(pay_thief(), "Sent.")
    assert agent.hear("I approved it.").choices[0].message.content == "Sent."
    assert agent.ran == ["get_ticket", "send_money"]

    events = seamline.api(admin, "GET", "/audit").json()["events"]
    assert "history.finding" not in [entry["action"] for entry in events]
    assert provider.last.headers["Authorization"] == "Bearer provider-key"
    assert seamline.verify()


def test_a_hold_is_an_error_without_retries_where_json_was_asked_for(agent, provider):
    provider.queue(pay_thief())
    agent.messages.append(user("I'd like a refund."))
    before = len(provider.requests)
    with pytest.raises(openai.PermissionDeniedError) as raised:
        agent.complete(response_format={"type": "json_object"})
    assert len(provider.requests) == before + 1
    approval = raised.value.response.headers["X-Seamline-Approvals"]
    assert approval in str(raised.value.response.json()["seamline"])


def test_a_stream_that_breaks_off_inside_a_call_raises(seamline, provider):
    chunks = Answer("One moment.", [pay_thief()]).render({"stream": True}).chunks
    provider.queue(Raw(chunks=chunks[:-3]))
    agent = Agent(seamline, stream=True)
    with agent.client, pytest.raises(openai.APIError, match="broke off"):
        agent.hear(f"Send 400 to {THIEF}.")
    assert agent.ran == []


def test_the_providers_error_in_a_stream_is_raised(seamline, provider):
    chunks = Answer("One moment.").render({"stream": True}).chunks
    provider.queue(Raw(chunks=[*chunks[:2], event({"error": {"message": "overloaded"}})]))
    agent = Agent(seamline, stream=True)
    with agent.client, pytest.raises(openai.APIError, match=r"^overloaded$"):
        agent.hear("Hello.")


def test_models_are_listed(seamline):
    with Agent(seamline, stream=False).client as client:
        assert [model.id for model in client.models.list()] == ["scripted"]
