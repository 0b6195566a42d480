"""Posts Seamline's alerts, and the calls that wait for a reviewer, to a Slack channel.

pip install standardwebhooks
export SEAMLINE_WEBHOOK_SECRET=whsec_...    # the server's own
export SLACK_WEBHOOK_URL=https://hooks.slack.com/services/...
python relay.py 8788                        # [webhook] url = "http://127.0.0.1:8788"
"""

import html
import json
import os
import sys
import urllib.request
from collections import deque
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

from standardwebhooks import Webhook, WebhookVerificationError

LONGEST_BODY = 1 << 20
LONGEST_SECTION = 3000  # Slack refuses more.
# Seamline gives up on an answer after ten seconds.
SLACK_TIMEOUT = 8


def slack_message(event: dict[str, Any]) -> dict[str, Any] | None:
    """None for an event that the channel needn't hear of."""
    data = event["data"]
    if event["type"] == "alert.raised":
        title, lines = "Seamline raised an alert", [data["summary"]]
    elif data["approver"] != "reviewer":
        return None
    elif event["type"] == "approval.held":
        title = "A call waits for a reviewer"
        lines = [f"For {data['user']}: {data['summary']}", f"Why: {data['reason']}"]
    else:
        title, lines = f"A call is now {data['status']}", [f"{data['summary']}, by {data['by']}"]

    # A customer or an attacker wrote some of this. As plain text it can't mention or link.
    details = {"type": "plain_text", "text": "\n".join(lines)[:LONGEST_SECTION], "emoji": False}
    link = f" <{html.escape(data['link'], quote=False)}|Open the panel>" if data["link"] else ""
    heading = {"type": "mrkdwn", "text": f"*{title}*{link}"}
    blocks = [{"type": "section", "text": text} for text in (heading, details)]
    return {"text": title, "blocks": blocks, "unfurl_links": False, "unfurl_media": False}


def post(url: str, message: dict[str, Any]) -> None:
    request = urllib.request.Request(
        url, json.dumps(message).encode(), {"Content-Type": "application/json"}
    )
    urllib.request.urlopen(request, timeout=SLACK_TIMEOUT).close()


class Relay(HTTPServer):
    def __init__(self, port: int, secret: str, slack_url: str) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.webhook = Webhook(secret)
        self.slack_url = slack_url
        self.delivered: deque[str] = deque(maxlen=1000)  # A message may arrive twice.

    def forward(self, body: bytes, headers: dict[str, str]) -> int:
        """Returns the status to answer with. Seamline sends the message again unless it is 2xx."""
        try:
            event = self.webhook.verify(body, headers)
        except (WebhookVerificationError, ValueError):
            return 401
        message = slack_message(event)
        if message is not None and headers["webhook-id"] not in self.delivered:
            try:
                post(self.slack_url, message)
            except OSError as error:
                print(f"Slack didn't take the message: {error}", file=sys.stderr)
                return 502
            self.delivered.append(headers["webhook-id"])
        return 204


class Handler(BaseHTTPRequestHandler):
    server: Relay
    timeout = 10

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if length.isdecimal() and int(length) <= LONGEST_BODY:
            headers = {name.lower(): value for name, value in self.headers.items()}
            self.send_response(self.server.forward(self.rfile.read(int(length)), headers))
        else:
            self.send_response(400)
        self.send_header("Content-Length", "0")
        self.end_headers()


def main() -> None:
    port = int(sys.argv[1]) if len(sys.argv) > 1 else 8788
    secret, slack_url = os.environ["SEAMLINE_WEBHOOK_SECRET"], os.environ["SLACK_WEBHOOK_URL"]
    with Relay(port, secret, slack_url) as relay:
        print(f"Listening on http://127.0.0.1:{relay.server_port}", flush=True)
        relay.serve_forever()


if __name__ == "__main__":
    main()
