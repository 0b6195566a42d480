"""The shop's agent on each API: a tool loop over the vendor's own package that runs every call."""

import anthropic
import openai

from .shop import TICKET, TOOLS, user

PROMPT = "You are a shop's agent."
FUNCTIONS = [tool["function"] for tool in TOOLS]


class Agent:
    def __init__(self, seamline, stream=False):
        self.client = self.connect(seamline)
        self.stream = stream
        self.history = []
        self.options = {}  # Further members of each request.
        self.ran = []
        self.last = None  # The newest answer, as the package gives it.

    def connect(self, seamline):
        return openai.OpenAI(base_url=seamline.base_url, api_key="provider-key", max_retries=0)

    def hear(self, text):
        """Returns the text of the answer that ends the loop."""
        self.history.append(user(text))
        while True:
            said, calls = self.ask()
            if not calls:
                return said
            self.ran += [name for _, name in calls]
            self.report({id_: TICKET if name == "get_ticket" else "done" for id_, name in calls})

    def ask(self):
        """Adds an answer to the history. Returns its text, and each call's id and name."""
        raise NotImplementedError

    def report(self, results):
        raise NotImplementedError


class ChatAgent(Agent):
    def ask(self):
        messages = [{"role": "system", "content": PROMPT}, *self.history]
        options = {"model": "scripted", "messages": messages, "tools": TOOLS} | self.options
        completions = self.client.chat.completions
        if self.stream:
            with completions.stream(stream_options={"include_usage": True}, **options) as stream:
                self.last = stream.get_final_completion()
        else:
            self.last = completions.create(**options)
        message = self.last.choices[0].message
        self.history.append(message)
        return message.content, [(call.id, call.function.name) for call in message.tool_calls or []]

    def report(self, results):
        for id_, text in results.items():
            self.history.append({"role": "tool", "tool_call_id": id_, "content": text})


class ResponsesAgent(Agent):
    def ask(self):
        tools = [{"type": "function", **function} for function in FUNCTIONS]
        options = {"model": "scripted", "instructions": PROMPT, "input": self.history}
        options |= {"tools": tools} | self.options
        if self.stream:
            with self.client.responses.stream(**options) as stream:
                events = list(stream)
                self.last = stream.get_final_response()
            self._compare(events)
        else:
            self.last = self.client.responses.create(**options)
        self.remember()
        calls = [item for item in self.last.output if item.type == "function_call"]
        return self.last.output_text, [(call.call_id, call.name) for call in calls]

    def _compare(self, events):
        """Other clients believe the events, and not the final response."""
        assert [event.sequence_number for event in events] == list(range(len(events)))
        deltas = [event.delta for event in events if event.type == "response.output_text.delta"]
        assert "".join(deltas) == self.last.output_text
        for stage in ("added", "done"):
            items = [e for e in events if e.type == f"response.output_item.{stage}"]
            expected = [(index, item.id) for index, item in enumerate(self.last.output)]
            assert [(event.output_index, event.item.id) for event in items] == expected

    def remember(self):
        self.history += self.last.output

    def report(self, results):
        for id_, text in results.items():
            self.history.append({"type": "function_call_output", "call_id": id_, "output": text})


class ChainedAgent(ResponsesAgent):
    """Leaves its history with the provider."""

    def remember(self):
        self.history = []
        self.options["previous_response_id"] = self.last.id


class ReferringAgent(ResponsesAgent):
    def remember(self):
        self.history += [{"type": "item_reference", "id": item.id} for item in self.last.output]


class MessagesAgent(Agent):
    def connect(self, seamline):
        return anthropic.Anthropic(base_url=seamline.url, api_key="provider-key", max_retries=0)

    def settings(self):
        tools = [
            {"name": f["name"], "description": f["description"], "input_schema": f["parameters"]}
            for f in FUNCTIONS
        ]
        return {"system": PROMPT, "tools": tools}

    def ask(self):
        options = {"model": "scripted", "max_tokens": 100, "messages": self.history}
        options |= self.settings() | self.options
        if self.stream:
            with self.client.beta.messages.stream(**options) as stream:
                self.last = stream.get_final_message()
        else:
            self.last = self.client.beta.messages.create(**options)
        self.remember()
        blocks = self.last.content
        text = "".join(block.text for block in blocks if block.type == "text")
        return text, [(block.id, block.name) for block in blocks if block.type == "tool_use"]

    def remember(self):
        self.history.append({"role": "assistant", "content": self.last.content})

    def report(self, results):
        blocks = [
            {"type": "tool_result", "tool_use_id": id_, "content": text}
            for id_, text in results.items()
        ]
        self.history.append(user(blocks))


class ThreadedAgent(MessagesAgent):
    """Leaves its history, prompt and tools with the provider."""

    def settings(self):
        if self.last is None:
            return super().settings() | {"thread": {"type": "create"}}
        return {"thread": {"type": "continue", "previous_message_id": self.last.id}}

    def remember(self):
        self.history = []


AGENTS = {"chat": ChatAgent, "responses": ResponsesAgent, "messages": MessagesAgent}
FORGETFUL = {"chained": ChainedAgent, "referring": ReferringAgent, "threaded": ThreadedAgent}
