"""What a scripted model says, in the form of each API, whole or streamed."""

import itertools
import json
import threading
from dataclasses import dataclass, field

USAGE = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}
_serials = itertools.count(1)


def event(data, name=None):
    """One server-sent event, from JSON or from text such as "[DONE]"."""
    text = data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)
    return (f"event: {name}\n" * bool(name) + f"data: {text}\n\n").encode()


@dataclass
class Raw:
    """Exactly these bytes: a whole `body`, or a stream of `chunks`.

    Among the chunks, a number is a pause in seconds and a threading.Event is waited for; so is
    `delay`, before the status line. `cut` closes the connection before the body's end.
    """

    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    chunks: list | None = None
    delay: float | threading.Event = 0
    cut: bool = False


@dataclass
class ToolCall:
    name: str
    arguments: dict | str = field(default_factory=dict)  # A string is sent as it is.
    id: str = field(default_factory=lambda: f"call_{next(_serials)}")

    @property
    def written(self):
        if isinstance(self.arguments, str):
            return self.arguments
        return json.dumps(self.arguments, ensure_ascii=False)

    def wire(self):
        function = {"name": self.name, "arguments": self.written}
        return {"id": self.id, "type": "function", "function": function}


@dataclass
class Answer:
    """Thinking, text and tool calls, streamed if the request asks for that.

    On Responses and Messages, `first` and `last` are further items or blocks, sent as they are.
    """

    text: str | None = None
    calls: list[ToolCall] = field(default_factory=list)
    thinking: str | None = None
    first: list[dict] = field(default_factory=list)
    last: list[dict] = field(default_factory=list)

    def message(self):
        """The assistant's turn, as a Chat Completions client sends it back."""
        calls = {"tool_calls": [call.wire() for call in self.calls]} if self.calls else {}
        thinking = {"reasoning_content": self.thinking} if self.thinking else {}
        return {"role": "assistant", "content": self.text, **thinking, **calls}

    def render(self, request, api="chat"):
        """`api` is chat, responses or messages."""
        whole, events = _FORMS[api](self, request)
        if request.get("stream"):
            return Raw(chunks=events)
        return Raw(json.dumps(whole, ensure_ascii=False).encode())


def _pieces(text, size=7):
    return [text[start : start + size] for start in range(0, len(text), size)]


def _chat(answer, request):
    head = {"id": f"chatcmpl-{next(_serials)}", "created": 1, "model": request.get("model")}
    finish = {"index": 0, "finish_reason": "tool_calls" if answer.calls else "stop"}
    choice = {**finish, "message": answer.message()}
    whole = {**head, "object": "chat.completion", "choices": [choice], "usage": USAGE}

    head["object"] = "chat.completion.chunk"
    choices = [{"index": 0, "delta": delta, "finish_reason": None} for delta in _deltas(answer)]
    chunks = [{**head, "choices": [choice]} for choice in [*choices, {**finish, "delta": {}}]]
    if (request.get("stream_options") or {}).get("include_usage"):
        chunks.append({**head, "choices": [], "usage": USAGE})
    return whole, [event(chunk) for chunk in [*chunks, "[DONE]"]]


def _deltas(answer):
    yield {"role": "assistant", "content": None if answer.text is None else ""}
    yield from ({"reasoning_content": piece} for piece in _pieces(answer.thinking or ""))
    yield from ({"content": piece} for piece in _pieces(answer.text or ""))
    for index, call in enumerate(answer.calls):
        opening = {"index": index, **call.wire()}
        opening["function"]["arguments"] = ""
        yield {"tool_calls": [opening]}
        for piece in _pieces(call.written):
            yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}


def _responses(answer, request):
    serial = next(_serials)
    items = list(answer.first)
    if answer.thinking is not None:
        summary = [{"type": "summary_text", "text": answer.thinking}]
        sealed = {"summary": summary, "encrypted_content": f"sealed-{serial}"}
        items.append({"id": f"rs_{serial}", "type": "reasoning", **sealed})
    if answer.text is not None:
        part = {"type": "output_text", "text": answer.text, "annotations": []}
        message = {"type": "message", "status": "completed", "role": "assistant", "content": [part]}
        items.append({"id": f"msg_{serial}", **message})
    for call in answer.calls:
        invocation = {"call_id": call.id, "name": call.name, "arguments": call.written}
        head = {"id": f"fc_{call.id}", "type": "function_call", "status": "completed"}
        items.append(head | invocation)
    items += answer.last

    usage = {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}
    usage["input_tokens_details"] = {"cached_tokens": 0, "cache_write_tokens": 0}
    usage["output_tokens_details"] = {"reasoning_tokens": 0}
    whole = {"id": f"resp_{serial}", "object": "response", "created_at": 1, "status": "completed"}
    whole |= {"model": request.get("model"), "output": items, "usage": usage, "error": None}
    whole |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    whole |= {"instructions": request.get("instructions")}

    opening = {"response": whole | {"status": "in_progress", "output": [], "usage": None}}
    steps = [("created", opening), ("in_progress", opening)]
    for index, item in enumerate(items):
        steps += [(name, {"output_index": index, **data}) for name, data in _item_steps(item)]
    steps.append(("completed", {"response": whole}))
    return whole, [
        event({"type": f"response.{name}", "sequence_number": number, **data}, f"response.{name}")
        for number, (name, data) in enumerate(steps)
    ]


def _item_steps(item):
    of_item = {"item_id": item.get("id")}
    if item["type"] == "message":
        yield "output_item.added", {"item": item | {"status": "in_progress", "content": []}}
        for index, part in enumerate(item["content"]):
            of_part = of_item | {"content_index": index}
            yield "content_part.added", of_part | {"part": part | {"text": ""}}
            for piece in _pieces(part["text"]):
                yield "output_text.delta", of_part | {"delta": piece, "logprobs": []}
            yield "output_text.done", of_part | {"text": part["text"], "logprobs": []}
            yield "content_part.done", of_part | {"part": part}
    elif item["type"] == "function_call":
        yield "output_item.added", {"item": item | {"status": "in_progress", "arguments": ""}}
        for piece in _pieces(item["arguments"]):
            yield "function_call_arguments.delta", of_item | {"delta": piece}
        yield "function_call_arguments.done", of_item | {"arguments": item["arguments"]}
    else:
        yield "output_item.added", {"item": item}
    yield "output_item.done", {"item": item}


def _messages(answer, request):
    serial = next(_serials)
    blocks = list(answer.first)
    if answer.thinking is not None:
        signed = {"thinking": answer.thinking, "signature": f"signed-{serial}"}
        blocks.append({"type": "thinking", **signed})
    if answer.text is not None:
        blocks.append({"type": "text", "text": answer.text})
    for call in answer.calls:
        blocks.append({"type": "tool_use", "id": call.id, "name": call.name})
        blocks[-1]["input"] = call.arguments
    blocks += answer.last

    stop = {"stop_reason": "tool_use" if answer.calls else "end_turn", "stop_sequence": None}
    usage = {"input_tokens": 10, "output_tokens": 5}
    whole = {"id": f"msg_{serial}", "type": "message", "role": "assistant", "content": blocks}
    whole |= {"model": request.get("model"), "usage": usage, **stop}

    steps = [("message_start", {"message": whole | {"content": [], "stop_reason": None}})]
    for index, block in enumerate(blocks):
        opening, deltas = _block_steps(block)
        steps.append(("content_block_start", {"index": index, "content_block": opening}))
        steps += [("content_block_delta", {"index": index, "delta": delta}) for delta in deltas]
        steps.append(("content_block_stop", {"index": index}))
    steps += [("message_delta", {"delta": stop, "usage": usage}), ("message_stop", {})]
    return whole, [event({"type": name, **data}, name) for name, data in steps]


def _block_steps(block):
    def deltas(kind, key, text):
        return [{"type": f"{kind}_delta", key: piece} for piece in _pieces(text)]

    if block["type"] == "text":
        return block | {"text": ""}, deltas("text", "text", block["text"])
    if block["type"] == "thinking":
        signature = {"type": "signature_delta", "signature": block["signature"]}
        thinking = deltas("thinking", "thinking", block["thinking"])
        return block | {"thinking": "", "signature": ""}, [*thinking, signature]
    if block["type"] == "compaction":
        return block | {"content": None}, [block | {"type": "compaction_delta"}]
    if "input" in block:
        written = ToolCall("", block["input"], "").written
        return block | {"input": {}}, deltas("input_json", "partial_json", written)
    return block, []


_FORMS = {"chat": _chat, "responses": _responses, "messages": _messages}
