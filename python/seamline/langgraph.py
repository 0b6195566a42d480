"""A LangGraph store behind Seamline's write gate."""

import asyncio
import operator
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any
from urllib.parse import unquote

from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    MatchCondition,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
)

from . import Memories, Memory, NotApplied, Outcome

__all__ = ["Store"]

Namespace = tuple[str, ...]

_REASON = "asked for through the LangGraph store"
_ORDERINGS: dict[str, Callable[[Any, Any], Any]] = {
    "$gt": operator.gt,
    "$gte": operator.ge,
    "$lt": operator.lt,
    "$lte": operator.le,
}


class Store(BaseStore):
    """Keeps each item as a memory, which its user can see, correct and undo.

    `memories` is one user's, or a function that picks them by namespace. `put` and `delete` can't
    return "this waits", so they raise `NotApplied`, or call `on_not_applied` if that is given.
    """

    def __init__(
        self,
        memories: Memories | Callable[[Namespace], Memories],
        on_not_applied: Callable[[PutOp, Outcome], object] | None = None,
    ) -> None:
        self._memories_for = (lambda _: memories) if isinstance(memories, Memories) else memories
        self._on_not_applied = on_not_applied

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        results: list[Result] = []
        refused: list[Outcome] = []
        for op in ops:
            if isinstance(op, PutOp):
                refused += self._put(op)
                results.append(None)
            else:
                results.append(self._read(op))
        # Raised last, so that one write that waits doesn't lose the others.
        if refused:
            raise NotApplied(refused)
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    def _put(self, op: PutOp) -> list[Outcome]:
        memories, name = self._memories_for(op.namespace), _join(op.namespace)
        if op.value is not None:
            outcome = memories.remember(dict(op.value), key=op.key, namespace=name, reason=_REASON)
        elif found := memories.find(op.key, name):
            outcome = memories.forget(found.id, _REASON)
        else:
            return []
        if outcome:
            return []
        if self._on_not_applied is None:
            return [outcome]
        self._on_not_applied(op, outcome)
        return []

    def _read(self, op: GetOp | SearchOp | ListNamespacesOp) -> Result:
        if isinstance(op, ListNamespacesOp):
            return self._list_namespaces(op)
        if isinstance(op, SearchOp):
            return list(islice(self._search(op), op.offset, op.offset + op.limit))
        found = self._memories_for(op.namespace).find(op.key, _join(op.namespace))
        return None if found is None else Item(**_fields_of(found))

    def _search(self, op: SearchOp) -> Iterator[SearchItem]:
        prefix = op.namespace_prefix
        memories = self._memories_for(prefix)
        for memory in _ranked(memories, op.query) if op.query else memories.list():
            item = SearchItem(**_fields_of(memory))
            if item.namespace[: len(prefix)] == prefix and _has(item.value, op.filter or {}):
                yield item

    def _list_namespaces(self, op: ListNamespacesOp) -> list[Namespace]:
        conditions = op.match_conditions or ()
        prefix = next((c.path for c in conditions if c.match_type == "prefix"), ())
        names = {_split(memory.namespace) for memory in self._memories_for(prefix).list()}
        fitting = {
            name[: op.max_depth] for name in names if all(_fits(name, c) for c in conditions)
        }
        return sorted(fitting)[op.offset : op.offset + op.limit]


def _ranked(memories: Memories, query: str) -> Iterator[Memory]:
    """Every match, best first. More are fetched only if the caller reads on."""
    seen: set[str] = set()
    limit = 50
    while True:
        found = memories.recall(query, limit)
        yield from (memory for memory in found if memory.id not in seen)
        if len(found) < limit:
            return
        seen.update(memory.id for memory in found)
        limit *= 4


def _escape(character: str) -> str:
    """Seamline folds case and width in a namespace, and ("Ann",) must not be ("ann",)."""
    is_plain = character in "abcdefghijklmnopqrstuvwxyz0123456789_-@:" or unicodedata.name(
        character, ""
    ).startswith("CJK UNIFIED")
    return character if is_plain else "".join(f"%{byte:02x}" for byte in character.encode())


def _join(namespace: Namespace) -> str:
    # The empty name would stand for the default namespace.
    return ".".join("".join(map(_escape, label)) for label in namespace) or "."


def _split(name: str) -> Namespace:
    return tuple(map(unquote, name.split(".")))


def _fields_of(memory: Memory) -> dict[str, Any]:
    return {
        "namespace": _split(memory.namespace),
        "key": memory.key or memory.id,
        # The user may have written a plain text, here or in the panel.
        "value": memory.value if isinstance(memory.value, dict) else {"content": memory.value},
        "created_at": memory.created_at,
        "updated_at": memory.updated_at,
    }


def _fits(namespace: Namespace, condition: MatchCondition) -> bool:
    size = len(condition.path)
    part = namespace[:size] if condition.match_type == "prefix" else namespace[::-1][:size][::-1]
    return len(part) == size and all(
        wanted in ("*", label) for label, wanted in zip(part, condition.path, strict=True)
    )


def _has(value: object, wanted: Mapping[str, Any]) -> bool:
    return all(_meets(value, name, operand) for name, operand in wanted.items())


def _meets(value: object, name: str, operand: object) -> bool:
    if name in ("$eq", "$ne"):
        return (value == operand) == (name == "$eq")
    if name in _ORDERINGS:
        are_alike = any(
            isinstance(value, kind) and isinstance(operand, kind) for kind in (str, (int, float))
        )
        return are_alike and bool(_ORDERINGS[name](value, operand))
    if name.startswith("$"):
        raise ValueError(f"a filter has no operator {name}; use $eq, $ne, {', '.join(_ORDERINGS)}")
    if not isinstance(value, dict):
        return False
    member = value.get(name)
    return _has(member, operand) if isinstance(operand, Mapping) else bool(member == operand)
