"""The plain values that the native module takes and returns."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, Self


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


class Error(Exception):
    """A request that was refused. `code` is a stable name, such as "not_found" or "stale"."""

    def __init__(self, message: str, code: str = "invalid") -> None:
        super().__init__(message)
        self.code = code


def _whole(text: str) -> str:
    """JavaScript can cut a string inside an emoji. That half reads as U+FFFD, as at the gateway."""
    if not isinstance(text, str) or text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _json_text(value: str | Mapping[str, Any]) -> str:
    return _whole(to_json(dict(value)) if isinstance(value, Mapping) else value)


def _function_of(holder: Mapping[str, Any]) -> Mapping[str, Any]:
    function = holder.get("function")
    if not isinstance(function, Mapping):
        raise Error('only the form {"type": "function", "function": {...}} can be read')
    return function


@dataclass(frozen=True, init=False)
class Call:
    id: str
    name: str
    arguments: str
    """A JSON object, as the model wrote it."""

    def __init__(self, id: str, name: str, arguments: str | Mapping[str, Any] = "{}") -> None:
        vars(self).update(id=id, name=name, arguments=_json_text(arguments))


@dataclass(frozen=True, init=False)
class Tool:
    name: str
    description: str
    schema: str
    """The JSON Schema of its arguments."""

    def __init__(
        self, name: str, description: str = "", schema: str | Mapping[str, Any] = ""
    ) -> None:
        vars(self).update(name=name, description=description, schema=_json_text(schema))

    @classmethod
    def from_chat(cls, tool: Mapping[str, Any]) -> Self:
        """Reads a function tool of Chat Completions."""
        function = _function_of(tool)
        description, schema = function.get("description"), function.get("parameters")
        return cls(function["name"], description or "", schema or "")


@dataclass(frozen=True)
class Message:
    """Store every field exactly: the seal covers them all."""

    role: Literal["system", "user", "assistant", "tool"]
    text: str = ""
    calls: Sequence[Call] = ()
    call_id: str = ""
    """The call that a tool message answers."""
    origin: str = ""
    """Set it where the text isn't the role's own, such as "retrieval:document" or "summary"."""
    attachments: str = ""
    """The parts that aren't text, or their digests, in any encoding. They are untrusted."""
    seal: str = ""

    def __post_init__(self) -> None:
        vars(self).update(text=_whole(self.text), calls=tuple(self.calls))

    @classmethod
    def from_chat(cls, message: Mapping[str, Any]) -> Self:
        """Reads a message of Chat Completions, or what `to_chat` returned."""
        content = message.get("content") or ""
        parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
        others = [part for part in parts if part["type"] != "text"]
        # A call that we passed over would run without being judged.
        kinds = {part["type"] for part in others}
        if message.get("function_call") or kinds & {"tool_use", "tool_result"}:
            raise Error("from_chat reads calls only as `tool_calls`; build this Message yourself")
        functions = [(call["id"], _function_of(call)) for call in message.get("tool_calls") or ()]
        return cls(
            role="system" if message["role"] == "developer" else message["role"],
            text="\n".join(part["text"] for part in parts if part["type"] == "text"),
            calls=[Call(id, function["name"], function["arguments"]) for id, function in functions],
            call_id=message.get("tool_call_id") or "",
            origin=message.get("origin") or "",
            # Sorted, since a database may give a stored object back in another order.
            attachments=json.dumps(others, sort_keys=True) if others else "",
            seal=message.get("seal") or "",
        )

    def to_chat(self) -> dict[str, Any]:
        """As a message of Chat Completions, with `origin` and `seal` added if it has them."""
        content: object = self.text
        if self.attachments:
            text = [{"type": "text", "text": self.text}] if self.text else []
            content = [*text, *json.loads(self.attachments)]
        calls = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": call.arguments},
            }
            for call in self.calls
        ]
        optional = {
            "tool_calls": calls,
            "tool_call_id": self.call_id,
            "origin": self.origin,
            "seal": self.seal,
        }
        return {"role": self.role, "content": content} | {k: v for k, v in optional.items() if v}


@dataclass(frozen=True)
class Finding:
    kind: Literal["altered", "inserted", "moved", "removed"]
    message: int
    """An index into `Conversation.messages`. For "removed", what came before it is missing."""


@dataclass(frozen=True)
class Reason:
    """One cause for holding a call."""

    rule: str
    explanation: str
    """For the user, in their language."""
    argument: str
    value: str
    origin: str
    message: int | None
    """The index of the message that caused it."""


@dataclass(frozen=True)
class Verdict:
    held: bool
    """Don't run the call unless a person approves it."""
    effect: str
    reasons: list[Reason]
    """At the level `observe` nothing is held, and these say what would have been."""

    def __bool__(self) -> bool:
        raise TypeError("a Verdict is neither true nor false; test its `held`")


@dataclass(frozen=True)
class Memory:
    """One version of a memory."""

    id: str
    namespace: str
    key: str
    value: Any
    """A text, or any other JSON value."""
    version: int
    active: bool
    trust: Literal["low", "tainted", "unconfirmed", "confirmed"]
    origin: str
    changed_by: str
    reason: str
    created_at: datetime
    updated_at: datetime


@dataclass(frozen=True)
class Outcome:
    """What the write gate made of a change."""

    status: Literal["applied", "unchanged", "pending", "blocked"]
    reason: str
    approval_id: str
    memory: Memory | None
    """As it now stands."""

    def __bool__(self) -> bool:
        """Whether the store now says what was asked for."""
        return self.status in ("applied", "unchanged")


@dataclass(frozen=True)
class Proposal:
    """A change that waits for the user."""

    approval_id: str
    summary: str
    reason: str


class NotApplied(Error):
    """Writes wait or were blocked, and the interface that took them has no result to say so."""

    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        clauses = [
            f"the change waits for the user's decision ({outcome.approval_id}): {outcome.reason}"
            if outcome.status == "pending"
            else f"the change was blocked: {outcome.reason}"
            for outcome in outcomes
        ]
        super().__init__("; ".join(clauses), outcomes[0].status)
        self.outcomes = outcomes

    def __reduce__(self) -> tuple[type[Self], tuple[Sequence[Outcome]]]:
        return type(self), (self.outcomes,)
