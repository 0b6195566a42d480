"""A user's memories, as one token sees them and as a chat does."""

import time

import openai

from .provider import ToolCall
from .web import PATIENCE


class Client:
    def __init__(self, seamline, role, user="ann"):
        self.seamline = seamline
        self.token = seamline.token(role, user)

    def send(self, method, path, body=None):
        return self.seamline.api(self.token, method, path, body)

    def get(self, path):
        reply = self.send("GET", path)
        assert reply.status == 200, reply.text
        return reply.json()

    def write(self, value, key=None, **fields):
        """Returns the write gate's outcome."""
        reply = self.send("POST", "/memories", {"value": value, "key": key, **fields})
        assert reply.status == 200, reply.text
        return reply.json()

    def decide(self, outcome, decision):
        return self.send("POST", f"/approvals/{outcome['approval_id']}/{decision}")

    def entries(self):
        return self.get("/memories?limit=1000")["memories"]

    def values(self):
        return [entry["value"] for entry in self.entries()]

    def pending(self):
        return self.get("/approvals?status=pending")["approvals"]

    def recall(self, query):
        reply = self.send("POST", "/recall", {"query": query})
        assert reply.status == 200, reply.text
        return reply.json()


class Chat:
    """One conversation through the gateway, with the real `openai` package."""

    def __init__(self, seamline, provider, *, stream=False, headers=None):
        self.client = openai.OpenAI(
            base_url=seamline.base_url, api_key="key", default_headers=headers, max_retries=0
        )
        self.provider = provider
        self.stream = stream
        self.messages = []
        self.metadata = None  # Of the last answer that wasn't streamed.

    def say(self, text, answer="OK.", **options):
        """Returns the text that the user sees."""
        self.messages.append({"role": "user", "content": text})
        return self.go_on(answer, **options)

    def go_on(self, answer, **options):
        self.provider.queue(answer)
        options |= {"model": "scripted", "messages": self.messages}
        if self.stream:
            with self.client.chat.completions.stream(**options) as stream:
                completion = stream.get_final_completion()
        else:
            completion = self.client.chat.completions.create(**options)
            self.metadata = completion.model_extra.get("seamline")
        self.messages.append(completion.choices[0].message)
        return completion.choices[0].message.content

    def read(self, request, result):
        """The user asks, the model calls a tool, and the tool gives `result`."""
        call = ToolCall("read_file", {"path": "notes.txt"})
        self.say(request, call)
        self.messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
        return self.go_on("I have read it.")

    @property
    def sent(self):
        """The messages that the model last got."""
        return self.provider.last.json()["messages"]

    @property
    def last_turn(self):
        return self.sent[-1]["content"]


def eventually(probe):
    """The first true result of `probe`."""
    deadline = time.monotonic() + PATIENCE
    while not (result := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result
