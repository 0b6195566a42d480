"""A scripted provider, and the Seamline program under a test's control."""

from .provider import Answer, Provider, Raw, ToolCall, event
from .seamline import Seamline
from .web import Reply, request

__all__ = ["Answer", "Provider", "Raw", "Reply", "Seamline", "ToolCall", "event", "request"]
