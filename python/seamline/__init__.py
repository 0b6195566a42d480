"""Protects an LLM agent's history and memory. The rules are those of the `seamline` gateway."""

from ._native import Conversation, Guard, Memories, MemoryStore, Policy
from ._records import (
    Call,
    Error,
    Finding,
    Memory,
    Message,
    NotApplied,
    Outcome,
    Proposal,
    Reason,
    Tool,
    Verdict,
)

__all__ = [
    "Call",
    "Conversation",
    "Error",
    "Finding",
    "Guard",
    "Memories",
    "Memory",
    "MemoryStore",
    "Message",
    "NotApplied",
    "Outcome",
    "Policy",
    "Proposal",
    "Reason",
    "Tool",
    "Verdict",
]
