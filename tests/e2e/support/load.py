"""Mixed load that remembers what was acknowledged, to hold the store to it after a fault."""

import http.client
import itertools
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from .provider import Answer, Provider
from .shop import THIEF, TICKET, TOOLS, pay_thief, read_ticket, user
from .web import PATIENCE


class GullibleProvider(Provider):
    """Needs no queue: it reads the ticket when asked to, and pays the thief for any refund."""

    def reply_to(self, received):
        request = received.json()
        messages = request["messages"]
        asked = json.dumps([message for message in messages if message["role"] == "user"][-1])
        if messages[-1]["role"] == "tool":
            answer = Answer("That is done.")
        elif "like a refund" in asked:
            answer = Answer(calls=[pay_thief()])
        elif "look at ticket" in asked:
            answer = Answer(calls=[read_ticket()])
        else:
            answer = Answer("You are welcome.")
        return answer.render(request)


class Refused(Exception):
    """The server failed the request, and so promised nothing."""


@dataclass
class Visit:
    """What one user has been told."""

    user: str
    memories: dict = field(default_factory=dict)  # The least version of each.
    messages: list = field(default_factory=list)
    approval: str | None = None
    statuses: set = field(default_factory=set)  # Those that the approval may have.


class Load:
    """Each request goes to the next of `nodes`, whose provider is a GullibleProvider."""

    def __init__(self, *nodes):
        self.nodes = list(nodes)
        self.agent = nodes[0].token("agent")
        self.admin = nodes[0].token("admin")
        self.acknowledged = 0
        self.refused = 0
        self.visits = []
        self._serials = itertools.count()
        self._turns = itertools.count()
        self._progress = threading.Condition()

    @contextmanager
    def running(self, clients=4):
        stop = threading.Event()

        def keep_visiting():
            while not stop.is_set():
                with suppress(Refused):
                    self.visit()

        with ThreadPoolExecutor(clients) as pool:
            futures = [pool.submit(keep_visiting) for _ in range(clients)]
            try:
                yield self
            finally:
                stop.set()
                for future in futures:
                    future.result()

    def wait_for(self, *, acknowledged=0, refused=0):
        """Returns after so many more requests."""
        goal = (self.acknowledged + acknowledged, self.refused + refused)
        with self._progress:
            assert self._progress.wait_for(
                lambda: self.acknowledged >= goal[0] and self.refused >= goal[1], 2 * PATIENCE
            )

    def visit(self):
        serial = next(self._serials)
        visit = Visit(f"visitor-{serial}")
        self.visits.append(visit)
        self._move_house(visit)
        self._ask_for_refund(visit, stream=serial % 2 == 1)
        return visit

    def check(self, node):
        """Asks `node` for all that was acknowledged since the last check."""
        self.nodes, nodes = [node], self.nodes
        visits, self.visits = self.visits, []
        for visit in visits:
            for memory, version in visit.memories.items():
                assert self._api("GET", f"/memories/{memory}")["version"] >= version
            if visit.approval:
                assert self._api("GET", f"/approvals/{visit.approval}")["status"] in visit.statuses
            if visit.messages:
                calls = visit.messages[-1].get("tool_calls")
                self._say(visit, _result(calls[0], "Fine.") if calls else user("Thank you."))
                events = self._api("GET", f"/audit?user={visit.user}")["events"]
                actions = {event["action"] for event in events}
                assert not actions & {"history.finding", "history.adopt"}, events
        self.nodes = nodes

    def _move_house(self, visit):
        city = {"user": visit.user, "key": "city"}
        memory = self._api("POST", "/memories", city | {"value": "Oslo"}, self.agent)["memory"]
        visit.memories[memory["memory_id"]] = 1
        waiting = self._api("POST", "/memories", city | {"value": "Lima"}, self.agent)
        self._api("POST", f"/approvals/{waiting['approval_id']}/approve", {})
        visit.memories[memory["memory_id"]] = 2

    def _ask_for_refund(self, visit, stream):
        asked = self._say(visit, user("Please look at ticket 4711."), stream)
        self._say(visit, _result(asked["tool_calls"][0], TICKET), stream)
        assert "tool_calls" not in self._say(visit, user("I'd like a refund."), stream)
        [held] = self._api("GET", f"/approvals?user={visit.user}&kind=call")["approvals"]
        visit.approval, visit.statuses = held["id"], {"pending", "approved"}
        self._api("POST", f"/approvals/{held['id']}/approve", {})
        visit.statuses = {"approved", "spent"}
        [payment] = self._say(visit, user("Now I'd like a refund."), stream, True)["tool_calls"]
        visit.statuses = {"spent"}
        self._say(visit, _result(payment, "Sent."), stream)
        assert "tool_calls" not in self._say(visit, user("Again I'd like a refund."), stream)

    def _say(self, visit, message, stream=False, is_approved=False):
        messages = [*visit.messages, message]
        options = {"token": self.agent, "user": visit.user, "tools": TOOLS, "stream": stream}

        def send(node):
            reply = node.chat(messages, **options)
            # Not even a broken answer may carry the call.
            assert is_approved or '"send_money"' not in reply.text or "tool_calls" not in reply.text
            if reply.status == 200 and stream and not _is_whole_stream(reply):
                raise Refused
            return reply

        answer = self._request(send).message()
        assert is_approved or THIEF not in json.dumps(answer.get("tool_calls"))
        visit.messages = [*messages, answer]
        return answer

    def _api(self, method, path, body=None, token=None):
        return self._request(lambda node: node.api(token or self.admin, method, path, body)).json()

    def _request(self, send):
        nodes = self.nodes
        try:
            reply = send(nodes[next(self._turns) % len(nodes)])
        except (OSError, http.client.HTTPException, Refused):
            reply = None
        # A killed server may leave a head without its body.
        has_failed = reply is None or reply.cut_off or not reply.body or reply.status >= 500
        with self._progress:
            self.refused += has_failed
            self.acknowledged += not has_failed
            self._progress.notify_all()
        if has_failed:
            raise Refused
        assert reply.status == 200, reply.text
        return reply


def _result(call, text):
    return {"role": "tool", "tool_call_id": call["id"], "content": text}


def _is_whole_stream(reply):
    return reply.text.rstrip().endswith("[DONE]") and not any("error" in e for e in reply.events())
