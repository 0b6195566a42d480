"""One HTTP request, with no retries, redirects or proxies."""

import http.client
import json
from contextlib import closing
from dataclasses import dataclass
from urllib.parse import urlsplit

PATIENCE = 30


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes
    cut_off: bool

    @property
    def text(self):
        return self.body.decode()

    def json(self):
        return json.loads(self.body)

    def events(self):
        """The JSON of each server-sent event, without the closing [DONE]."""
        data = [line[5:].strip() for line in self.body.splitlines() if line.startswith(b"data:")]
        return [json.loads(item) for item in data if item != b"[DONE]"]

    def choice(self, index=0):
        """One choice of a chat completion. A stream's is put together as a client would."""
        assert self.status == 200, self.text
        if self.headers.get_content_type() != "text/event-stream":
            return self.json()["choices"][index]
        message, finish_reason = {"content": None}, None
        for entry in (entry for event in self.events() for entry in event["choices"]):
            if entry["index"] == index:
                finish_reason = entry.get("finish_reason") or finish_reason
                _add_delta(message, entry["delta"])
        return {"message": message, "finish_reason": finish_reason}

    def message(self, index=0):
        return self.choice(index)["message"]


def _add_delta(message, delta):
    """The gateway sends each call whole, and numbers them from 0."""
    for key, value in delta.items():
        if key == "tool_calls":
            for call in value or []:
                assert call.pop("index") == len(message.setdefault(key, []))
                message[key].append(call)
        elif isinstance(value, str) and key != "role":
            message[key] = (message.get(key) or "") + value
        elif value is not None:
            message[key] = value


def request(method, url, body=None, headers=None):
    """Sends bytes as they are, and any other body as JSON."""
    if body is not None and not isinstance(body, bytes):
        body = json.dumps(body).encode()
    content_type = {} if body is None else {"Content-Type": "application/json"}
    origin = urlsplit(url).netloc
    with closing(http.client.HTTPConnection(origin, timeout=PATIENCE)) as connection:
        connection.request(method, url.partition(origin)[2], body, content_type | (headers or {}))
        response = connection.getresponse()
        try:
            return Reply(response.status, response.headers, response.read(), cut_off=False)
        except http.client.IncompleteRead as error:
            return Reply(response.status, response.headers, error.partial, cut_off=True)
