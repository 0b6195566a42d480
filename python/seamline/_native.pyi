import builtins
from collections.abc import Sequence
from os import PathLike
from typing import overload

from ._records import Call, Finding, Memory, Message, Outcome, Proposal, Tool, Verdict

class Policy:
    """The owner's rules, in the format of seamline.toml. `Policy()` has the defaults."""

    def __init__(self) -> None: ...
    @staticmethod
    def parse(toml: str) -> Policy: ...
    @staticmethod
    def load(file: str | PathLike[str]) -> Policy: ...

class Guard:
    """One agent's keys, tools and policy. The first key seals, and all of them verify."""

    def __init__(
        self,
        keys: str | bytes | Sequence[str | bytes],
        tools: Sequence[Tool] = (),
        policy: Policy | None = None,
    ) -> None: ...
    @staticmethod
    def generate_key() -> str: ...

class Conversation:
    """A history that carries its own proof. Making one verifies the messages that were stored."""

    def __init__(
        self, guard: Guard, user: str, id: str, stored: Sequence[Message] = ()
    ) -> None: ...
    @property
    def messages(self) -> list[Message]: ...
    @property
    def findings(self) -> list[Finding]:
        """Empty if what was stored is intact."""
    def add(self, message: Message) -> Message:
        """Seals a new message, appends it and returns it."""
    def wrap(self) -> list[Message]:
        """What to send to the model: the messages with origins marked, and without seals."""
    def judge(self, call: Call) -> Verdict:
        """Ask before adding the answer that makes the call."""
    def filter(self, answer: str) -> str:
        """The text, with links and images that could carry data out disabled."""

class Memories:
    """One user's memories. An agent's overwrites and deletions wait; the user's need a reason."""

    def remember(
        self,
        value: object,
        *,
        key: str = "",
        namespace: str = "",
        reason: str = "",
        copy_of: str = "",
    ) -> Outcome:
        """`value` is a text or any other JSON value. A copy gets no more trust than its source."""
    def change(self, id: str, value: object, reason: str) -> Outcome: ...
    def forget(self, id: str, reason: str) -> Outcome: ...
    def rollback(self, id: str, version: int, reason: str) -> Outcome: ...
    def find(self, key: str, namespace: str = "") -> Memory | None: ...
    def recall(self, query: str, limit: int = 10, namespace: str = "") -> builtins.list[Memory]:
        """Best first."""
    def list(self, namespace: str = "") -> builtins.list[Memory]:
        """Newest first."""
    def history(self, id: str) -> builtins.list[Memory]:
        """Oldest first."""
    def pending(self) -> builtins.list[Proposal]: ...
    def approve(self, approval_id: str, reason: str = "") -> Memory: ...
    def reject(self, approval_id: str, reason: str = "") -> None: ...

class MemoryStore:
    """A data folder, which servers and other processes may have open too."""

    def __init__(self, folder: str | PathLike[str], policy: Policy | None = None) -> None:
        """Without a policy, it follows the configuration that a server last read there."""
    @overload
    def for_agent(self, user: str, session: str = "") -> Memories:
        """For what a model asks. `session` is the conversation's id at the gateway."""
    @overload
    def for_agent(self, conversation: Conversation) -> Memories:
        """The same, judged by what the conversation holds at the time of each write."""
    def for_user(self, user: str) -> Memories:
        """For what the user does in person. Never give it to a model: it can approve."""
